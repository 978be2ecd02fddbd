#include "sim/state.h"

#include <cmath>
#include <cstring>
#include <functional>
#include <utility>

#include "emberbox/internal/molang.h"
#include "emberbox/internal/random.h"

namespace emberbox::fx {
namespace {

/// Within this many metres of its anchor, a float is good to a thirtieth of a millimetre.
constexpr double kAnchorReach = 256;

}  // namespace

std::int64_t StepsIn(double time, double tick_rate) {
  return static_cast<std::int64_t>(std::floor(time * tick_rate + 1e-4));
}

bool IsUsable(std::span<const float> values) {
  return std::ranges::all_of(values, [](float x) { return std::isfinite(x); });
}

bool IsUsable(const Placement& placement) {
  return IsUsable(placement.position) &&
         std::ranges::all_of(placement.rotation, [](const Vec3& row) { return IsUsable(row); });
}

Pool::Pool(const EmitterData& emitter)
    : data(&emitter),
      stored(emitter.stored),
      local(stored->local()),
      particles(stored->particle_columns()),
      values(stored->emitter_columns()) {}

void Pool::Disown(std::span<const std::uint32_t> indices) {
  if (clocks.size() == 1) {
    clocks[0].alive -= static_cast<std::uint32_t>(indices.size());
  } else {
    for (const std::uint32_t index : indices) --clocks[OwnerOf(index)].alive;
  }
}

void Pool::FillHoles(std::span<const std::uint32_t> holes, std::size_t end) {
  const std::size_t stride = particles.stride();
  float* const end_of_columns = particles[particles.columns()];
  for (const std::size_t hole : holes) {
    --end;
#pragma GCC unroll 4
    for (float* column = particles[0]; column < end_of_columns; column += stride)
      column[hole] = column[end];
  }
}

void Pool::Remove(std::span<const std::uint32_t> indices) {
  const std::size_t size = indices.size();
  if (size == 0) return;
  Disown(indices);
  if (!stored->ordered()) return FillHoles(indices, std::exchange(count, count - size));
  const std::size_t stride = particles.stride();
  float* const end_of_columns = particles[particles.columns()];
  for (float* column = particles[0]; column < end_of_columns; column += stride) {
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t first = indices[size - 1 - i] + 1;
      const std::size_t end = i + 1 < size ? indices[size - 2 - i] : count;
      if (end > first)
        std::memmove(column + first - i - 1, column + first, (end - first) * sizeof(float));
    }
  }
  count -= size;
}

System::System(const EffectData& effect_data, std::uint32_t group_index, std::uint32_t system_index)
    : effect(&effect_data),
      data(&effect_data.systems[system_index]),
      group(group_index),
      index(system_index),
      values(instance::kParams + data->params.size()),
      uniforms(world::kColors + 4 * data->color_count()),
      pools(data->emitters.begin(), data->emitters.end()) {}

std::uint32_t System::Add(const SpawnOptions& options) {
  auto row = static_cast<std::uint32_t>(instances.size());
  if (free_rows.empty()) {
    const std::size_t room = row < values.capacity() ? row + 1 : std::size_t{row} * 2 + 1;
    instances.emplace_back();
    values.Reserve(room, row);
    for (Pool& pool : pools) {
      pool.values.Reserve(room, row);
      pool.clocks.resize(instances.size());
    }
  } else {
    std::ranges::pop_heap(free_rows, std::greater());
    row = free_rows.back();
    free_rows.pop_back();
  }
  live.push_back(row);
  pending.push_back(row);

  instances[row] = {.seed = options.seed,
                    .keep = options.keep,
                    .surface = options.surface,
                    .object = options.object,
                    .from_object = options.placement,
                    .anchor = options.placement.position};
  for (Pool& pool : pools) {
    pool.clocks[row] = {};
    for (std::size_t c = 0; c < pool.values.columns(); ++c) pool.values[c][row] = 0;
    pool.values.SetBits(emitter::kKey, row,
                        random::Hash(random::KeyFromSeed(options.seed), pool.data->name_hash));
  }
  const bool was_still = still;
  SetTarget(row, options.placement);
  Arrive(row);
  still = was_still && !options.object;
  values.Set3(instance::kAddedVelocity, row, options.velocity);
  values.Set3(instance::kBox, row, options.box);
  values[instance::kPower][row] = options.power;
  values[instance::kScale][row] = options.scale;
  for (std::size_t c = 0; c < 4; ++c) values[instance::kTint + c][row] = options.color[c];
  for (std::size_t i = 0; i < data->params.size(); ++i) {
    const EffectParam& param = data->params[i];
    values[instance::kParams + i][row] = param.declared ? param.initial : molang::kUnset;
  }
  for (const auto& [param, value] : options.params) SetParam(row, param, value);
  return row;
}

void System::Release(std::uint32_t row) {
  instances[row].surface.reset();
  free_rows.push_back(row);
  std::ranges::push_heap(free_rows, std::greater());
  if (free_rows.size() < instances.size()) return;
  free_rows.clear();
  instances.clear();
}

void System::SetParam(std::uint32_t row, std::uint32_t param, float value) {
  values[instance::kParams + param][row] =
      std::clamp(value, data->params[param].min, data->params[param].max);
}

void System::SetColors(const ColorTable& colors) {
  for (std::uint32_t i = 0; i < data->color_count(); ++i) {
    const stored::Color& color = *data->stored->colors()->Get(i);
    const auto replacement = colors.find(TextOf(color.name()));
    for (std::uint32_t c = 0; c < 4; ++c) {
      uniforms[world::kColors + 4 * i + c] =
          replacement != colors.end() ? replacement->second[c] : color.rgba()->Get(c);
    }
  }
}

void System::SetTarget(std::uint32_t row, const Placement& placement) {
  still = false;
  instances[row].target = placement;
  for (std::size_t r = 0; r < 3; ++r)
    values.Set3(instance::kRotation + 3 * r, row, placement.rotation[r]);
}

void System::EndAdvance() {
  if (still) return;
  still = !data->has_weather;
  for (const std::uint32_t row : live) {
    Instance& instance = instances[row];
    instance.departure = instance.target.position;
    still =
        still && instance.stride == 0 && instance.current == instance.departure && !instance.object;
  }
}

void System::Arrive(std::uint32_t row) {
  Instance& instance = instances[row];
  instance.departure = instance.previous = instance.current = instance.target.position;
  instance.stride = 0;
  Settle(row);
}

void System::Travel(std::uint32_t row, double share) {
  Instance& instance = instances[row];
  const Position& target = instance.target.position;
  if (instance.stride == 0 && instance.current == target && instance.departure == target) return;
  instance.previous = instance.current;
  double squared = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    instance.current[axis] = target[axis] + (instance.departure[axis] - target[axis]) * (1 - share);
    const double moved = instance.current[axis] - instance.previous[axis];
    squared += moved * moved;
  }
  instance.stride = std::sqrt(squared);
  instance.distance += instance.stride;
  Settle(row);
}

/// Writes the instance's place to its columns, first bringing the anchor along if it is far behind.
void System::Settle(std::uint32_t row) {
  Instance& instance = instances[row];
  Vec3 shift{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double away = instance.current[axis] - instance.anchor[axis];
    if (std::abs(away) > kAnchorReach) shift[axis] = static_cast<float>(std::trunc(away));
    instance.anchor[axis] += shift[axis];
  }
  for (Pool& pool : pools) {
    if (shift == Vec3{} || pool.clocks[row].alive == 0) continue;
    for (const stored::Anchored& anchored : Items(pool.stored->anchored())) {
      float* column = pool.particles[anchored.column()];
      for (std::size_t i = 0; i < pool.count; ++i) {
        if (pool.OwnerOf(i) == row) column[i] -= shift[anchored.axis()];
      }
    }
  }
  values.Set3(instance::kPosition, row, Offset(instance.current, instance.anchor));
  Vec3 velocity = Offset(instance.current, instance.previous);
  for (float& component : velocity) component *= static_cast<float>(data->tick_rate);
  values.Set3(instance::kVelocity, row, velocity);
}

void System::ToWorld(const Pool& pool, std::uint32_t column, std::size_t first,
                     std::span<Position> points) const {
  const float* const owners = pool.particles[particle::kOwner] + first;
  const float* const xs = pool.particles[column] + first;
  const float* const ys = pool.particles[column + 1] + first;
  const float* const zs = pool.particles[column + 2] + first;
  if (pool.local) {
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = ToWorld(pool, std::bit_cast<std::uint32_t>(owners[i]), {xs[i], ys[i], zs[i]});
    return;
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Position& anchor = instances[std::bit_cast<std::uint32_t>(owners[i])].anchor;
    points[i] = {anchor[0] + xs[i], anchor[1] + ys[i], anchor[2] + zs[i]};
  }
}

Vec3 System::DirectionToWorld(const Pool& pool, std::uint32_t row, const Vec3& direction) const {
  if (!pool.local) return direction;
  Vec3 turned{};
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 3; ++c)
      turned[r] += instances[row].target.rotation[r][c] * direction[c];
  }
  return turned;
}

Vec3 System::DirectionFromWorld(const Pool& pool, std::uint32_t row, const Vec3& direction) const {
  if (!pool.local) return direction;
  Vec3 turned{};
  for (std::size_t c = 0; c < 3; ++c) {
    float squared = 0;  // The axis may be scaled.
    for (std::size_t r = 0; r < 3; ++r) {
      const float entry = instances[row].target.rotation[r][c];
      turned[c] += entry * direction[r];
      squared += entry * entry;
    }
    turned[c] = squared > 0 ? turned[c] / squared : 0;
  }
  return turned;
}

Vec3 System::FromWorld(const Pool& pool, std::uint32_t row, const Position& point) const {
  if (!pool.local) return Offset(point, instances[row].anchor);
  return DirectionFromWorld(pool, row, Offset(point, instances[row].current));
}

}  // namespace emberbox::fx
