#pragma once

#include <span>
#include <vector>

#include "frame.h"
#include "gl.h"

namespace emberbox::render {

/// Draws lines as quads, since a core context need not offer wide lines.
class LinePass {
 public:
  explicit LinePass(const Gl& gl);

  void Draw(std::span<const Line> lines, bool on_top, Frame& frame);

 private:
  struct Instance {
    Vec3 from;
    Vec3 to;
    Vec4 from_color;
    Vec4 to_color;
    float width;
  };

  const Gl& gl_;
  Program program_;
  GlObject array_;
  GlObject buffer_;
  std::vector<Instance> instances_;
};

}  // namespace emberbox::render
