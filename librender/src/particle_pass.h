#pragma once

#include "emberbox/draw_data.h"
#include "frame.h"
#include "gl.h"
#include "surface.h"
#include "texture_cache.h"

namespace emberbox::render {

/// Draws a batch of quads, a strip, weather or ready-made triangles, straight from the streams.
class ParticlePass {
 public:
  ParticlePass(const Gl& gl, TextureCache& textures);

  /// Copies the frame's ready-made triangles to the GPU.
  void Prepare(const ebx_frame& data) const;
  void Draw(const ebx_batch& batch, const ebx_frame& data, Frame& frame);

 private:
  void DrawQuads(const ebx_batch& batch, const ebx_frame& data) const;
  void DrawStrip(const ebx_batch& batch, const ebx_frame& data) const;
  void DrawWeather(const ebx_batch& batch, const Program& program, const Camera& camera) const;

  const Gl& gl_;
  TextureCache& textures_;
  Surfaces quads_;
  Surfaces strips_;
  Surfaces weather_;
  Surfaces triangles_;
  GlObject quad_array_;
  GlObject strip_array_;
  GlObject weather_array_;
  GlObject triangle_array_;
  GlObject vertices_;
  GlObject indices_;
  GlObject instances_;
  GlObject uvs_;
  GlObject axes_;
};

}  // namespace emberbox::render
