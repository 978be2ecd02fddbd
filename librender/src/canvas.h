#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "gl.h"

namespace emberbox::render {

/// An off-screen picture that is drawn large and averaged down. Unlike multisampling, that also
/// smooths the edges of texels and cut-outs, which is most of what pixel art has.
class Canvas {
 public:
  explicit Canvas(const Gl& gl) : gl_(gl) {}

  /// Binds and clears it, and says where to draw. `background` has straight alpha.
  std::optional<Viewport> Begin(int width, int height, int antialias, const Vec4& background,
                                std::string& error);
  /// See Preview.
  void Present(GLuint framebuffer);
  [[nodiscard]] std::vector<std::uint8_t> Read();

 private:
  struct Level {
    Level(const Gl& gl, int level_width, int level_height, bool with_depth);

    int width;
    int height;
    GlObject framebuffer;
    GlObject color;
    GlObject depth;
  };

  /// Averages the first level down into the last.
  void Resolve();
  void Copy(const Level& from, GLuint to, int width, int height) const;

  const Gl& gl_;
  std::deque<Level> levels_;  // Each is half as wide and high as the one before.
};

}  // namespace emberbox::render
