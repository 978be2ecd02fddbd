#pragma once

#include <array>
#include <vector>

#include "emberbox/draw_data.h"

namespace emberbox::test {

/// Draws ready-made triangles on the processor. It knows only what docs/any-renderer.md says, and
/// shares no code with librender.
class PlainRenderer {
 public:
  using Rgba = std::array<float, 4>;

  struct Pixel {
    Rgba color;
    double depth = 1;
    const ebx_batch* batch = nullptr;  ///< The last to touch it.
  };

  PlainRenderer(int side, const Rgba& background);

  void Draw(const ebx_frame& frame);
  /// Rows from the top.
  [[nodiscard]] const std::vector<Pixel>& pixels() const { return pixels_; }

 private:
  void DrawTriangle(const ebx_frame& frame, const ebx_batch& batch, const std::uint32_t* indices);

  int side_;
  std::vector<Pixel> pixels_;
};

}  // namespace emberbox::test
