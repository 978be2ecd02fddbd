#include "sim/shading.h"

#include <utility>

#include "draw_plan.h"
#include "sim/kernels.h"

namespace emberbox::fx {
namespace {

/// A block of one value.
template <std::uint32_t kBits>
alignas(kCacheLine) constexpr auto kRepeated = [] {
  std::array<float, vm::kBlock> values{};
  values.fill(std::bit_cast<float>(kBits));
  return values;
}();
constexpr std::uint32_t kOne = std::bit_cast<std::uint32_t>(1.0F);

bool AnyHidden(const System& system) {
  return std::ranges::any_of(system.live,
                             [&](std::uint32_t row) { return system.instances[row].hidden; });
}

}  // namespace

void Aim(const System& system, const Pool& pool, const View& view, float lag) {
  system.uniforms[world::kLag] = lag;
  std::ranges::copy(view.right, &system.uniforms[world::kViewRight]);
  std::ranges::copy(view.up, &system.uniforms[world::kViewUp]);
  system.uniforms[world::kOrthographic] = view.orthographic ? 1 : 0;
  const bool needs_frame = pool.local || pool.data->plan.batch.has_axes;
  for (const std::uint32_t row : system.live) {
    const Instance& instance = system.instances[row];
    system.values.Set3(instance::kDrawAnchor, row, Offset(instance.anchor, view.eye));
    if (!needs_frame) continue;
    // Local particles are where their emitter is now, not where it was at the last step.
    const Placement& frame = instance.shown ? *instance.shown : instance.target;
    system.values.Set3(instance::kDrawOrigin, row, Offset(frame.position, view.eye));
    for (std::size_t r = 0; r < 3; ++r)
      system.values.Set3(instance::kDrawRotation + 3 * r, row, frame.rotation[r]);
  }
}

bool HasOneSurface(const System& system, const Pool& pool) {
  return !pool.data->plan.from_host && pool.data->plan.materials.size() == 1 && !AnyHidden(system);
}

Shader::Shader(const Environment& environment, const System& system, const Pool& pool,
               bool apply_light)
    : environment_(environment),
      system_(system),
      pool_(pool),
      plan_(pool.data->plan),
      apply_light_(apply_light),
      one_surface_(HasOneSurface(system, pool)),
      by_instance_(
          !one_surface_ &&
          (AnyHidden(system) || std::ranges::any_of(plan_.materials, &MaterialPlan::from_surface))),
      own_(environment.work.shading),
      surfaces_(environment.work.surfaces) {
  own_.Widen(look::kCount + 1);
  environment.work.scratch.Widen(pool.stored->scratch_columns());
  const std::span<const stored::Port> ports = plan_.ports;
  for (std::size_t name = 0; name < look::kCount; ++name) {
    if (ports[name].column() < 0) {
      Fill(name, ports[name].value());
    } else {
      results_[name] = environment.work.scratch[ports[name].column()];
    }
  }
  light_ = kRepeated<kFullLight>.data();
  surfaces_[0] = plan_.materials[0].surface;
}

inline void Shader::Fill(std::size_t name, float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  if (bits != 0 && bits != kOne) return FillOwn(name, value);
  results_[name] = (bits == 0 ? kRepeated<0> : kRepeated<kOne>).data();
}

void Shader::FillOwn(std::size_t name, float value) {
  const std::size_t lanes = vm::Padded(std::clamp<std::size_t>(pool_.count, 1, vm::kBlock));
  std::size_t& filled = environment_.work.filled[name];
  if (filled < lanes || own_.GetBits(name, 0) != std::bit_cast<std::uint32_t>(value)) {
    for (float* at = own_[name]; at != own_[name] + lanes; at += vm::kVector)
      std::fill_n(at, vm::kVector, value);
    filled = lanes;
  }
  results_[name] = own_[name];
}

inline std::size_t Shader::MaterialIndex(std::size_t lane) const {
  const std::size_t last = plan_.materials.size() - 1;
  return last > 0 ? ToCount(results_[look::kMaterial][lane], last) : 0;
}

/// A result in memory where it can be changed, since ports may share theirs.
inline float* Shader::Own(std::size_t name, const Block& block) {
  environment_.work.filled[name] = 0;
  if (results_[name] != own_[name]) std::copy_n(results_[name], block.count, own_[name]);
  results_[name] = own_[name];
  return own_[name];
}

void Shader::PickSurfaces(const Block& block) {
  struct Answer {
    std::optional<TileId> id;
    std::optional<Tile> tile;
  };
  std::array<Answer, 8> answers;    // Enough for the faces of one block.
  std::array<float*, 8> changed{};  // The colour, then the texture coordinates.
  static_assert(look::kUv == look::kColor + 4);
  for (std::size_t i = 0; i < block.count; ++i) {
    const MaterialPlan& material = plan_.materials[MaterialIndex(i)];
    Surface& surface = surfaces_[i] = material.surface;
    if (by_instance_) {
      const Instance& instance = system_.instances[pool_.OwnerOf(block.first + i)];
      if (material.from_surface && instance.surface && instance.surface->texture())
        surface.texture = instance.surface->texture().get();
      if (instance.hidden) {
        surface.texture = nullptr;
        continue;
      }
    }
    if (!material.tile) continue;
    const auto part = [&](std::size_t which, float most) {
      return static_cast<std::int32_t>(
          std::min(most, std::max(0.0F, results_[look::kTile + which][i])));
    };
    const TileId id{part(0, 0x1p24F), part(1, 0x1p24F), part(2, 5)};
    auto& [asked, tile] = answers[static_cast<std::size_t>(id.id + id.face) % answers.size()];
    if (asked != id) {
      tile = environment_.host().FindTile(id);
      asked = id;
    }
    if (material.tile_decides_blend)
      surface.blend = tile && tile->translucent ? ParticleBlend::kAlpha : ParticleBlend::kCutout;
    if (!tile) continue;
    surface.texture = tile->texture;
    for (std::size_t c = 0; changed.back() == nullptr; ++c)
      changed[c] = Own(look::kColor + c, block);
#pragma GCC unroll 4
    for (std::size_t c = 0; c < 4; ++c) {
      changed[c][i] *= tile->tint[c];
      float& coordinate = changed[4 + c][i];
      coordinate = tile->uv[c % 2] + (tile->uv[c % 2 + 2] - tile->uv[c % 2]) * coordinate;
    }
  }
}

void Shader::ApplyLight(const Block& block) {
  if (!pool_.data->draw.reads_light) LightBlock(environment_, system_, pool_, block);
  const Columns& scratch = environment_.work.scratch;
  LightLanes lanes{scratch[scratch::kSky], scratch[scratch::kBlockLight], results_[look::kGlow],
                   results_[look::kEmissive], apply_light_ ? &environment_.light_curve : nullptr};
  for (std::size_t c = 0; c < 3 && apply_light_; ++c) lanes.color[c] = Own(look::kColor + c, block);
  light_ = lanes.bits = own_[look::kCount];
  fx::ApplyLight(environment_.work.simd(), lanes, block.count);
}

void Shader::Shade(const Block& block) {
  if (!runner_) runner_.emplace(environment_, system_, pool_, kShadeJob, pool_.count);
  runner_->Run(block);
  Complete(block);
}

void Shader::Complete(const Block& block) {
  const std::span<const stored::Port> ports = plan_.ports;
  const bool host_changes = !one_surface_ || plan_.batch.lit;
  // Only these are ever changed after the program.
  for (std::size_t name = look::kColor; name < look::kAxes && (host_changes || plan_.in_atlas);
       ++name) {
    if (ports[name].column() >= 0) {
      results_[name] = environment_.work.scratch[ports[name].column()];
    } else if (host_changes) {
      Fill(name, ports[name].value());
    }
  }
  if (!one_surface_) PickSurfaces(block);
  if (plan_.batch.lit) ApplyLight(block);
}

void Shader::MapToAtlas(const Block& block) {
  if (!plan_.in_atlas) return;
  const std::span<const stored::Port> ports = plan_.ports;
  const bool one_sprite = plan_.materials.size() == 1;
  for (std::size_t c = 0; c < 4; ++c) {
    const std::size_t name = look::kUv + c;
    if (!one_sprite) {
      float* lanes = Own(name, block);
      for (std::size_t i = 0; i < block.count; ++i) {
        if (const Sprite* sprite = plan_.materials[MaterialIndex(i)].sprite)
          lanes[i] = sprite->Map(c % 2, lanes[i]);
      }
    } else if (const Sprite& sprite = *plan_.materials[0].sprite; ports[name].column() < 0) {
      Fill(name, sprite.Map(c % 2, ports[name].value()));
    } else {
      const float* source = std::exchange(results_[name], own_[name]);
      environment_.work.filled[name] = 0;
      std::transform(source, source + block.count, own_[name],
                     [&](float value) { return sprite.Map(c % 2, value); });
    }
  }
}

}  // namespace emberbox::fx
