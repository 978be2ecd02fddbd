#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "emberbox/draw_data.h"
#include "gl.h"

namespace emberbox::render {

/// How textured faces meet the framebuffer, for models and particles alike: one program for each
/// blend, all with the same vertex shader. That gives them `uv`, `color` and `uv_limits`, a
/// rectangle that no sample leaves even where anti-aliasing shades a pixel outside its triangle.
class Surfaces {
 public:
  Surfaces(const Gl& gl, std::string_view vertex_shader);

  /// Sets the program, the blending and the writing of depth. Null if `error` has been set.
  const Program* Use(const ebx_batch& batch, std::string& error);

 private:
  const Gl& gl_;
  std::string vertex_shader_;
  std::map<ebx_blend, Program> programs_;
};

}  // namespace emberbox::render
