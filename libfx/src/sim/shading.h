#pragma once

#include <array>
#include <optional>

#include "emberbox/particle_draw.h"
#include "sim/runner.h"

namespace emberbox::fx {

/// Sets what the pool's draw program reads of the view. `lag` is how many steps, from 0 to 1, the
/// picture is behind the state.
void Aim(const System& system, const Pool& pool, const View& view, float lag);

/// Whether all of a pool's particles are drawn, and with the surface of its first material.
[[nodiscard]] bool HasOneSurface(const System& system, const Pool& pool);

/// Works out how an aimed pool's particles look, a block at a time: it runs the draw program, then
/// brings in the host's tiles and light.
class Shader {
 public:
  Shader(const Environment& environment, const System& system, const Pool& pool, bool apply_light);

  void Shade(const Block& block);
  /// Shade, for a block whose program has just been run.
  void Complete(const Block& block);
  /// Turns the coordinates that Shade left, which are in the source images, into those of the
  /// textures that are drawn.
  void MapToAtlas(const Block& block);

  /// A result for the last block; `name` is from fx::look.
  [[nodiscard]] const float* operator[](std::size_t name) const { return results_[name]; }
  [[nodiscard]] bool has_one_surface() const { return one_surface_; }
  [[nodiscard]] Simd simd() const { return environment_.work.simd(); }
  [[nodiscard]] const DrawPlan& plan() const { return plan_; }
  /// The bits of ParticleInstance::light.
  [[nodiscard]] const float* light() const { return light_; }
  [[nodiscard]] const Surface& surface(std::size_t lane) const {
    return surfaces_[one_surface_ ? 0 : lane];
  }

 private:
  [[nodiscard]] std::size_t MaterialIndex(std::size_t lane) const;
  float* Own(std::size_t name, const Block& block);
  void Fill(std::size_t name, float value);
  void FillOwn(std::size_t name, float value);
  void PickSurfaces(const Block& block);
  void ApplyLight(const Block& block);

  const Environment& environment_;
  const System& system_;
  const Pool& pool_;
  const DrawPlan& plan_;
  bool apply_light_;
  bool one_surface_;
  bool by_instance_;  // A particle's surface may depend on whose it is.
  std::optional<ParticleRunner> runner_;
  Columns& own_;  // Constants, and what the host has changed; then the light.
  std::array<const float*, look::kCount> results_;
  const float* light_;
  std::array<Surface, vm::kBlock>& surfaces_;
};

}  // namespace emberbox::fx
