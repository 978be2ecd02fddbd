// Reads a world's state for tools and tests.

#include <xxhash.h>

#include <cmath>
#include <memory>
#include <ranges>

#include "sim/world.h"

namespace emberbox::fx {
namespace {

class Hasher {
 public:
  Hasher() { XXH3_64bits_reset(state_.get()); }

  void Add(std::uint32_t word) {
    buffer_[size_++] = word;
    if (size_ == buffer_.size()) Flush();
  }
  void Add(std::uint64_t word) {
    Add(static_cast<std::uint32_t>(word));
    Add(static_cast<std::uint32_t>(word >> 32));
  }
  void Add(double value) { Add(std::bit_cast<std::uint64_t>(value)); }
  /// Processors make different NaNs from the same sum, so all count as one.
  void Add(float value) { Add(std::isnan(value) ? kNowhere : std::bit_cast<std::uint32_t>(value)); }

  std::uint64_t Finish() {
    Flush();
    return XXH3_64bits_digest(state_.get());
  }

 private:
  void Flush() {
    XXH3_64bits_update(state_.get(), buffer_.data(), size_ * sizeof(std::uint32_t));
    size_ = 0;
  }

  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(),
                                                                  XXH3_freeState};
  std::array<std::uint32_t, 1024> buffer_{};
  std::size_t size_ = 0;
};

/// The order of the columns after the `fixed` ones must not count. They are numbered as the
/// effect's compiler first meets them, and C++ leaves the order of a call's arguments to the
/// platform.
template <typename Rows>
std::uint64_t HashColumns(const Columns& columns, std::size_t fixed, const Rows& rows) {
  std::uint64_t sum = 0;
  for (std::size_t c = 0; c < columns.columns(); ++c) {
    Hasher hasher;
    hasher.Add(std::uint64_t{std::min(c, fixed)});
    for (const std::size_t row : rows) hasher.Add(columns[c][row]);
    sum += hasher.Finish();
  }
  return sum;
}

void HashPool(const System& system, const Pool& pool, Hasher& hasher) {
  for (const std::uint32_t row : system.live) {
    const Clock& clock = pool.clocks[row];
    hasher.Add(static_cast<std::uint64_t>(clock.ticks));
    for (const double value : {clock.owed, clock.wait, clock.next_scatter}) hasher.Add(value);
    for (const double value : clock.fallen) hasher.Add(value);
    for (const std::uint32_t value :
         {clock.born, clock.loop, clock.scatter_left, std::uint32_t{clock.ended}})
      hasher.Add(value);
  }
  hasher.Add(HashColumns(pool.values, emitter::kFixed, system.live));
  hasher.Add(std::uint64_t{pool.count});
  hasher.Add(
      HashColumns(pool.particles, particle::kFixed, std::views::iota(std::size_t{0}, pool.count)));
}

ParticleState Describe(const System& system, const Pool& pool, std::size_t i, const Shader& shader,
                       std::size_t lane) {
  const Columns& particles = pool.particles;
  ParticleState state{
      .emitter = pool.data->name,
      .index = particles.GetBits(particle::kIndex, i),
      .position = system.PositionOf(pool, i),
      .velocity =
          system.DirectionToWorld(pool, pool.OwnerOf(i), particles.Get3(particle::kVelocity, i)),
      .age = particles[particle::kTicks][i] / static_cast<float>(system.data->tick_rate),
      .lifetime = particles[particle::kLifetime][i],
      .size = {shader[look::kSize][lane], shader[look::kSize + 1][lane]},
      .angle = shader[look::kAngle][lane]};
  for (std::size_t c = 0; c < 4; ++c) {
    state.color[c] = std::clamp(shader[look::kColor + c][lane], 0.0F, 1.0F);
    state.uv[c] = shader[look::kUv + c][lane];
  }
  return state;
}

/// Calls `visit(particle, shader, lane)` for each particle of `pool`.
template <typename Visitor>
void ShadeAll(const Environment& environment, const System& system, const Pool& pool,
              const View& view, float lag, const Visitor& visit) {
  if (pool.count == 0) return;
  Aim(system, pool, view, lag);
  Shader shader(environment, system, pool, view.apply_light);
  for (std::size_t first = 0; first < pool.count; first += vm::kBlock) {
    const Block block{first, std::min(vm::kBlock, pool.count - first)};
    shader.Shade(block);
    for (std::size_t lane = 0; lane < block.count; ++lane) visit(first + lane, shader, lane);
  }
}

void IncludeBall(const Position& centre, double radius, WorldBounds& bounds) {
  for (const double r : {-radius, radius})
    bounds.Include({centre[0] + r, centre[1] + r, centre[2] + r});
}

}  // namespace

WorldStats World::Stats(bool by_name) const {
  WorldStats stats{.effects = families_.size() - free_families_.size(),
                   .emitters = emitters_,
                   .particles = environment_.particles,
                   .dropped_particles = environment_.dropped_particles,
                   .dropped_effects = dropped_effects_,
                   .dropped_events = environment_.dropped_events};
  for (const auto& [layer, cap] : environment_.limits.layers) {
    if (by_name) stats.layers[layer] = 0;
  }
  for (const Group& group : groups_) {
    for (const System& system : group.systems) {
      stats.bytes += system.values.bytes() + system.instances.capacity() * sizeof(Instance);
      for (const Pool& pool : system.pools) {
        stats.bytes +=
            pool.particles.bytes() + pool.values.bytes() + pool.clocks.capacity() * sizeof(Clock);
        if (system.live.empty() || !by_name) continue;
        stats.layers[std::string(TextOf(pool.stored->layer()))] += pool.count;
        stats.by_emitter[std::string(pool.data->name)] += pool.count;
      }
    }
  }
  return stats;
}

std::vector<EmitterState> World::Emitters() const {
  std::map<std::pair<std::uint64_t, const Pool*>, EmitterState> found;
  for (const SystemId id : active_) {
    for (const std::uint32_t row : At(id).live) {
      const Instance& instance = At(id).instances[row];
      for (const Pool& pool : At(id).pools) {
        const Clock& clock = pool.clocks[row];
        found[{instance.serial, &pool}] = {
            .effect = HandleOf(instance),
            .name = pool.data->name,
            .layer = TextOf(pool.stored->layer()),
            .position = instance.current,
            .particles = clock.alive,
            .emitting = !instance.paused && !instance.stopped && !clock.ended && !clock.idle};
      }
    }
  }
  std::vector<EmitterState> states;
  states.reserve(found.size());
  for (const auto& [order, state] : found) states.push_back(state);
  return states;
}

std::vector<ParticleState> World::Particles(EffectHandle handle, const View& view) const {
  std::vector<std::pair<std::array<std::uint64_t, 3>, ParticleState>> found;
  for (const SystemId id : active_) {
    const System& system = At(id);
    for (std::size_t number = 0; number < system.pools.size(); ++number) {
      const Pool& pool = system.pools[number];
      ShadeAll(environment_, system, pool, view, 0,
               [&](std::size_t i, const Shader& shader, std::size_t lane) {
                 const Instance& instance = system.instances[pool.OwnerOf(i)];
                 if (!Belongs(instance, handle)) return;
                 ParticleState state = Describe(system, pool, i, shader, lane);
                 state.effect = HandleOf(instance);
                 found.push_back({{instance.serial, number, state.index}, state});
               });
    }
  }
  std::ranges::sort(found, {}, [](const auto& entry) { return entry.first; });
  std::vector<ParticleState> states;
  states.reserve(found.size());
  for (const auto& entry : found) states.push_back(entry.second);
  return states;
}

WorldBounds World::LiveBounds(EffectHandle handle) const {
  WorldBounds bounds;
  for (const SystemId id : active_) {
    const System& system = At(id);
    const auto first = std::ranges::find_if(
        system.live, [&](std::uint32_t row) { return Belongs(system.instances[row], handle); });
    if (first == system.live.end()) continue;
    const View view{.eye = system.instances[*first].anchor, .apply_light = false};
    for (const Pool& pool : system.pools) {
      const auto include = [&](std::size_t i, const Shader& shader, std::size_t lane) {
        const double width = shader[look::kSize][lane];
        const double height = shader[look::kSize + 1][lane];
        if (!Belongs(system.instances[pool.OwnerOf(i)], handle)) return;
        const stored::Trail* trail = pool.stored->look()->trail();
        for (std::uint32_t k = 0; trail != nullptr && k < trail->points(); ++k) {
          const Position point = system.ToWorld(
              pool, pool.OwnerOf(i), pool.particles.Get3(trail->first_column() + 3 * k, i));
          if (IsUsable(point)) IncludeBall(point, height / 2, bounds);
        }
        Position centre = view.eye;
        for (std::size_t axis = 0; axis < 3; ++axis)
          centre[axis] += shader[look::kPosition + axis][lane];
        const bool is_model = pool.stored->look()->form() == stored::Form::Model;
        const double radius = is_model ? width * pool.stored->look()->model_reach()
                                       : std::sqrt(width * width + height * height) / 2;
        if (IsUsable(centre) && std::isfinite(radius)) IncludeBall(centre, radius, bounds);
      };
      if (!pool.stored->look()->visible()) continue;
      for (const float lag : {0.0F, 1.0F}) ShadeAll(environment_, system, pool, view, lag, include);
    }
  }
  return bounds;
}

std::uint64_t World::Hash() const {
  Hasher hasher;
  for (const SystemId id : active_) {
    const System& system = At(id);
    for (const std::uint32_t row : system.live) {
      const Instance& instance = system.instances[row];
      for (const double coordinate : instance.anchor) hasher.Add(coordinate);
      for (std::size_t c = 0; c < system.values.columns(); ++c) {
        if (c < instance::kDrawAnchor || c >= instance::kParams) hasher.Add(system.values[c][row]);
      }
    }
    for (const Pool& pool : system.pools) HashPool(system, pool, hasher);
  }
  return hasher.Finish();
}

}  // namespace emberbox::fx
