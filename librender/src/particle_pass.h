#pragma once

#include "emberbox/particle_draw.h"
#include "frame.h"
#include "gl.h"
#include "surface.h"
#include "texture_cache.h"

namespace emberbox::render {

/// A range of distances along the camera's line of sight.
struct Slab {
  static constexpr float kFar = 1e9F;
  float nearest = -kFar;
  float farthest = kFar;
};

/// Draws each batch of quads, strips or weather in one call, straight from the runtime's streams.
class ParticlePass {
 public:
  ParticlePass(const Gl& gl, TextureCache& textures);

  void Draw(const ParticleDrawList& list, DrawPass pass, const Slab& slab, Frame& frame);

 private:
  void DrawQuads(const ParticleDrawList& list, const ParticleBatch& batch) const;
  void DrawStrip(const ParticleDrawList& list, const ParticleBatch& batch) const;
  void DrawWeather(const ParticleBatch& batch, const Program& program, const Camera& camera) const;

  const Gl& gl_;
  TextureCache& textures_;
  Surfaces quads_;
  Surfaces strips_;
  Surfaces weather_;
  GlObject quad_array_;
  GlObject strip_array_;
  GlObject weather_array_;
  GlObject instances_;
  GlObject uvs_;
  GlObject axes_;
};

/// Whether all that `batch` uses lies within the streams of `list`.
[[nodiscard]] bool Fits(const ParticleDrawList& list, const ParticleBatch& batch);

}  // namespace emberbox::render
