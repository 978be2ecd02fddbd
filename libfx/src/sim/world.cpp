// Which instances there are: groups, handles, spawning and removal.

#include "sim/world.h"

#include <cmath>

#include "emberbox/internal/molang.h"

namespace emberbox::fx {

bool Group::empty() const {
  return std::ranges::all_of(systems, [](const System& system) { return system.live.empty(); });
}

void World::ApplyLayerCaps(System& system) const {
  const auto& layers = environment_.limits.layers;
  for (Pool& pool : system.pools) {
    const auto layer = layers.find(TextOf(pool.stored->layer()));
    pool.layer_cap = layer != layers.end() ? layer->second : WorldLimits::kNone;
  }
}

void World::SetLimits(const WorldLimits& limits) {
  environment_.limits = limits;
  for (Group& group : groups_) {
    for (System& system : group.systems) ApplyLayerCaps(system);
  }
}

void World::SetColors(const ColorTable& colors) {
  colors_ = colors;
  for (Group& group : groups_) {
    for (System& system : group.systems) system.SetColors(colors_);
  }
}

std::uint32_t World::GroupFor(const EffectPtr& effect) {
  const bool warms = effect->data().stored->prewarm() > 0;
  if (const auto shared = shared_groups_.find(effect.get()); shared != shared_groups_.end())
    return shared->second;
  const auto index_of = [&](const auto& suits) {
    return static_cast<std::uint32_t>(std::ranges::find_if(groups_, suits) - groups_.begin());
  };
  std::uint32_t index = index_of([&](const Group& g) { return g.effect == effect && g.warming; });
  if (index == groups_.size())
    index = index_of([&](const Group& g) { return g.effect == effect && g.empty(); });
  if (index == groups_.size()) {
    index = index_of([](const Group& g) { return g.effect == nullptr; });
    Group& group = index == groups_.size() ? groups_.emplace_back() : groups_[index];
    group.effect = effect;
    for (std::uint32_t i = 0; i < effect->data().systems.size(); ++i) {
      System& system = group.systems.emplace_back(effect->data(), index, i);
      system.SetColors(colors_);
      ApplyLayerCaps(system);
    }
    if (!warms) shared_groups_[effect.get()] = index;
  }
  groups_[index].warming = warms;
  return index;
}

/// An empty group keeps its memory for the next instance, until no one else holds its effect.
void World::DropUnusedGroups() {
  for (Group& group : groups_) {
    if (group.effect == nullptr || !group.empty()) continue;
    const bool warms = group.effect->data().stored->prewarm() > 0;
    if (!warms && group.effect.use_count() > 1) continue;
    shared_groups_.erase(group.effect.get());
    group = {};
  }
}

std::optional<std::uint32_t> World::AddInstance(SystemId id, const SpawnOptions& options,
                                                std::uint32_t family, double now) {
  System& system = At(id);
  // An instance takes memory even with no particles, so the budget for those bounds these too.
  const std::size_t most = std::min(environment_.limits.emitters,
                                    std::max<std::size_t>(environment_.limits.particles / 4, 1024));
  if (emitters_ + system.pools.size() > most) {
    ++dropped_effects_;
    return std::nullopt;
  }
  if (system.live.empty()) {
    system.step = StepsIn(now, system.data->tick_rate);
    active_.push_back(id);
  }
  const std::uint32_t row = system.Add(options);
  system.instances[row].serial = next_serial_++;
  system.instances[row].handle = family;
  emitters_ += system.pools.size();
  ++families_[family].members;
  return row;
}

void World::LeaveFamily(std::uint32_t slot) {
  Family& family = families_[slot];
  if (--family.members > 0) return;
  family.generation = family.generation % kNowhere + 1;
  free_families_.push_back(slot);
}

void World::ReleaseInstance(System& system, std::uint32_t row) {
  const std::uint32_t slot = system.instances[row].handle;
  Family& family = families_[slot];
  if (system.index == 0 && family.row == row) family.row = kNowhere;
  LeaveFamily(slot);
  emitters_ -= system.pools.size();
  system.Release(row);
}

EffectHandle World::Spawn(const EffectPtr& effect, SpawnOptions options) {
  if (options.seed == kNextSeed) options.seed = next_seed_++;
  if (free_families_.empty()) {
    free_families_.push_back(static_cast<std::uint32_t>(families_.size()));
    families_.emplace_back();
  }
  const std::uint32_t slot = free_families_.back();
  const std::uint32_t group = GroupFor(effect);
  const std::optional<std::uint32_t> row = AddInstance({group, 0}, options, slot, time_);
  if (!row) return {};
  free_families_.pop_back();
  families_[slot].group = group;
  families_[slot].row = *row;
  return {slot, families_[slot].generation};
}

const Family* World::Find(EffectHandle handle) const {
  if (handle.slot >= families_.size()) return nullptr;
  const Family& family = families_[handle.slot];
  return family.generation == handle.generation && family.members > 0 ? &family : nullptr;
}

EffectHandle World::HandleOf(const Instance& instance) const {
  return {instance.handle, families_[instance.handle].generation};
}

bool World::Belongs(const Instance& instance, EffectHandle handle) const {
  return !handle || HandleOf(instance) == handle;
}

void World::Remove(EffectHandle handle) {
  for (const SystemId id : active_) {
    if (handle && id.group != families_[handle.slot].group) continue;
    System& system = At(id);
    const auto gone = [&](std::uint32_t row) {
      return !handle || system.instances[row].handle == handle.slot;
    };
    IndexList& doomed = environment_.work.doomed;
    for (Pool& pool : system.pools) {
      doomed.Clear();
      for (auto i = static_cast<std::uint32_t>(pool.count); i-- > 0;) {
        if (gone(pool.OwnerOf(i))) doomed.Add(i);
      }
      RemoveDoomed({environment_, system, pool});
      std::erase_if(pool.births, [&](const Birth& birth) { return gone(birth.row); });
    }
    std::erase_if(system.pending, gone);
    Retire(system, gone);
  }
  std::erase_if(active_, [&](SystemId id) { return At(id).live.empty(); });
}

void World::Restart(std::uint32_t slot, const EffectPtr& after) {
  Family& family = families_[slot];
  const System& root = RootOf(family);
  const std::uint32_t row = family.row;
  const Instance old = root.instances[row];
  std::vector<ParamValue> params;
  for (std::size_t i = 0; i < root.data->params.size(); ++i) {
    const EffectParam& param = root.data->params[i];
    const float value = root.values[instance::kParams + i][row];
    const std::optional<std::uint32_t> same = after->FindParam(param.name);
    if (same && value != (param.declared ? param.initial : molang::kUnset) && !std::isnan(value))
      params.push_back({*same, value});
  }
  SpawnOptions options{.placement = old.from_object,
                       .seed = old.seed,
                       .velocity = root.values.Get3(instance::kAddedVelocity, row),
                       .power = root.values[instance::kPower][row],
                       .scale = root.values[instance::kScale][row],
                       .box = root.values.Get3(instance::kBox, row),
                       .params = params,
                       .object = old.object,
                       .keep = old.keep,
                       .surface = old.surface};
  for (std::size_t c = 0; c < 4; ++c) options.color[c] = root.values[instance::kTint + c][row];

  ++family.members;  // Keeps the handle alive while the family is empty.
  Remove({slot, family.generation});
  family.group = GroupFor(after);
  family.row = AddInstance({family.group, 0}, options, slot, time_).value_or(kNowhere);
  if (family.row != kNowhere) {
    RootOf(family).instances[family.row].paused = old.paused;
    RootOf(family).instances[family.row].hidden = old.hidden;
  }
  LeaveFamily(slot);
}

void World::Replace(const EffectPtr& before, const EffectPtr& after) {
  for (std::uint32_t slot = 0; slot < families_.size(); ++slot) {
    const Family& family = families_[slot];
    if (family.row != kNowhere && AssetOf(family) == before.get() &&
        !RootOf(family).instances[family.row].stopped)
      Restart(slot, after);
  }
}

void World::ClearParticles() {
  for (const SystemId id : active_) {
    for (Pool& pool : At(id).pools) {
      pool.count = 0;
      for (Clock& clock : pool.clocks) clock.alive = 0;
    }
  }
  environment_.particles = 0;
}

}  // namespace emberbox::fx
