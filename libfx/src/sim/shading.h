#pragma once

#include <array>
#include <vector>

#include "emberbox/particle_draw.h"
#include "sim/runner.h"

namespace emberbox::fx {

/// Works out how a pool's particles look from one view, a block at a time: it runs the draw
/// program, then brings in the host's tiles and light.
class Shader {
 public:
  /// `lag` is how many steps, from 0 to 1, the picture is behind the state.
  Shader(const Environment& environment, const System& system, const Pool& pool, const View& view,
         float lag);

  void Shade(const Block& block);
  /// Turns the coordinates that Shade left, which are in the source images, into those of the
  /// textures that are drawn.
  void MapToAtlas(const Block& block);

  /// A result for the last block; `name` is from fx::look.
  [[nodiscard]] const float* operator[](std::size_t name) const { return results_[name]; }
  /// The bits of ParticleInstance::light.
  [[nodiscard]] const float* light() const { return light_; }
  [[nodiscard]] const Surface& surface(std::size_t lane) const {
    return surfaces_[one_surface_ ? 0 : lane];
  }

  [[nodiscard]] bool has_one_surface() const { return one_surface_; }
  [[nodiscard]] bool has_uvs() const { return has_uvs_; }

 private:
  [[nodiscard]] Surface SurfaceOf(const stored::Material& material) const;
  [[nodiscard]] const Sprite* SpriteOf(const stored::Material& material) const;
  [[nodiscard]] const stored::Material& MaterialAt(std::size_t lane) const;
  float* Own(std::size_t name, const Block& block);
  void Fill(std::size_t name, float value);
  void FillOwn(std::size_t name, float value);
  void PickSurfaces(const Block& block);
  void ApplyLight(const Block& block);

  const Environment& environment_;
  const System& system_;
  const Pool& pool_;
  const stored::Look& look_;
  bool apply_light_;
  bool one_surface_ = true;
  bool has_uvs_ = false;
  bool in_atlas_ = false;
  ParticleRunner runner_;
  Columns& own_;  // Constants, and what the host has changed; then the light.
  std::array<const float*, look::kCount> results_;
  const float* light_;
  std::array<Surface, vm::kBlock>& surfaces_;
};

}  // namespace emberbox::fx
