#pragma once

#include "emberbox/particle_draw.h"
#include "frame.h"
#include "gl.h"
#include "surface.h"
#include "texture_cache.h"

namespace emberbox::render {

/// Draws each batch as instances of one quad, straight from the runtime's streams.
class ParticlePass {
 public:
  ParticlePass(const Gl& gl, TextureCache& textures);

  void Draw(const ParticleDrawList& list, DrawPass pass, Frame& frame);

 private:
  void Feed(const ParticleDrawList& list, const ParticleBatch& batch) const;

  const Gl& gl_;
  TextureCache& textures_;
  Surfaces surfaces_;
  GlObject array_;
  GlObject instances_;
  GlObject uvs_;
  GlObject axes_;
};

}  // namespace emberbox::render
