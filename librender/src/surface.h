#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "emberbox/effect.h"
#include "gl.h"

namespace emberbox::render {

[[nodiscard]] constexpr bool IsSolid(ParticleBlend blend) {
  return blend == ParticleBlend::kOpaque || blend == ParticleBlend::kCutout;
}

/// How textured faces meet the framebuffer, for models and particles alike: one program for each
/// blend, all with the same vertex shader. That gives them `uv`, `color` and `uv_limits`, a
/// rectangle that no sample leaves even where anti-aliasing shades a pixel outside its triangle.
class Surfaces {
 public:
  Surfaces(const Gl& gl, std::string_view vertex_shader, float alpha_cutoff);

  /// Sets the program, the blending and the writing of depth. Null if `error` has been set.
  const Program* Use(ParticleBlend blend, std::string& error);

 private:
  const Gl& gl_;
  std::string vertex_shader_;
  float alpha_cutoff_;
  std::map<ParticleBlend, Program> programs_;
};

}  // namespace emberbox::render
