// Moves a world through time. Each system steps at its own rate on the world's one clock; after
// each instant at which any has stepped, events and evictions resolve in a fixed order.

#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "emberbox/internal/molang.h"
#include "emberbox/internal/random.h"
#include "sim/world.h"

namespace emberbox::fx {
namespace {

Placement Compose(const Placement& outer, const Placement& inner) {
  Placement result{outer.position, {}};
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t k = 0; k < 3; ++k) {
      result.position[r] += outer.rotation[r][k] * inner.position[k];
      for (std::size_t c = 0; c < 3; ++c)
        result.rotation[r][c] += outer.rotation[r][k] * inner.rotation[k][c];
    }
  }
  return result;
}

bool IsFinished(const System& system, std::uint32_t row) {
  for (const Pool& pool : system.pools) {
    const Clock& clock = pool.clocks[row];
    if (clock.alive != 0 || !(clock.ended || clock.idle)) return false;
  }
  return !system.instances[row].keep || system.instances[row].stopped;
}

}  // namespace

void World::FollowObjects() {
  for (const SystemId id : active_) {
    System& system = At(id);
    if (system.still) continue;
    for (const std::uint32_t row : system.live) {
      Instance& instance = system.instances[row];
      instance.shown.reset();
      if (system.data->has_weather && environment_.viewer)
        system.SetTarget(row, {*environment_.viewer});
      if (instance.object) {
        const std::optional<Placement> object = environment_.host().FindObject(*instance.object);
        const Placement placement = Compose(object.value_or(Placement()), instance.from_object);
        const bool was_present = std::exchange(instance.present, object && IsUsable(placement));
        if (instance.present) system.SetTarget(row, placement);
        if (!was_present) system.Arrive(row);
      }
      if (instance.pending && instance.current != instance.target.position) system.Arrive(row);
    }
  }
}

void World::AdvanceTo(double time) {
  environment_.draw_lead = 0;
  notices_.clear();
  DropUnusedGroups();
  environment_.work.collider.Forget();
  environment_.crew.ForgetSolids();
  FollowObjects();
  for (std::uint32_t group = 0; group < groups_.size(); ++group) {
    if (groups_[group].warming) Warm(group);
  }
  Run(time_, time, kNowhere);
  time_ = time;
  for (const SystemId id : active_) At(id).EndAdvance();
}

void World::Warm(std::uint32_t group) {
  groups_[group].warming = false;
  System& root = groups_[group].systems[0];
  const double rate = root.data->tick_rate;
  root.step -= StepsIn(root.effect->stored->prewarm(), rate);
  Run(static_cast<double>(root.step) / rate, time_, group);
  notices_.clear();  // The game is not told of a past that never was.
}

void World::Run(double from, double to, std::uint32_t only) {
  const auto is_due = [&](SystemId id, double time) {
    return (only == kNowhere || id.group == only) &&
           At(id).step < StepsIn(time, At(id).data->tick_rate);
  };
  environment_.events_left = environment_.limits.events_per_step;
  EndStep(from, only);
  while (true) {
    double now = std::numeric_limits<double>::infinity();
    for (const SystemId id : active_) {
      if (is_due(id, to))
        now = std::min(now, static_cast<double>(At(id).step + 1) / At(id).data->tick_rate);
    }
    if (std::isinf(now)) return;
    environment_.events_left = environment_.limits.events_per_step;
    const double share = to > from ? std::clamp((now - from) / (to - from), 0.0, 1.0) : 1;
    for (const SystemId id : active_) {
      System& system = At(id);
      if (is_due(id, to) && static_cast<double>(system.step + 1) / system.data->tick_rate <= now)
        StepSystem(system, share);
    }
    EndStep(now, only);
  }
}

void World::StepSystem(System& system, double share) {
  ++system.step;
  if (!system.still) {
    for (const std::uint32_t row : system.live) system.Travel(row, share);
  }
  for (Pool& pool : system.pools) {
    StepParticles({environment_, system, pool});
    TickClocks({environment_, system, pool});
  }
}

void World::EndStep(double now, std::uint32_t only) {
  const auto for_each_system = [&](const auto& visit) {
    for (const SystemId id : active_) {
      if (only == kNowhere || id.group == only) visit(At(id));
    }
  };
  // Each round is one generation of events, so the limit on their depth ends this.
  for (std::uint32_t round = 0; round == 0 || !environment_.events.empty(); ++round) {
    resolving_.assign(environment_.events.begin(), environment_.events.end());
    environment_.events.clear();
    std::ranges::sort(resolving_, {}, &Event::order);
    for (const Event& event : resolving_) Resolve(event, now);
    for_each_system([&](System& system) {
      for (const std::uint32_t row : system.pending) system.instances[row].pending = false;
      for (Pool& pool : system.pools) {
        if (!system.pending.empty()) StartClocks({environment_, system, pool}, system.pending);
        BearParticles({environment_, system, pool});
      }
      system.pending.clear();
    });
  }
  if (only == kNowhere) {
    for (const auto& [layer, cap] : environment_.limits.layers) EvictLayer(layer, cap);
  }
  for_each_system([&](System& system) {
    Retire(system, [&](std::uint32_t row) { return IsFinished(system, row); });
  });
  std::erase_if(active_, [&](SystemId id) { return At(id).live.empty(); });
}

void World::Resolve(const Event& event, double now) {
  const stored::Action& action = *event.action;
  System& source = At({event.group, event.system});
  const Instance parent = source.instances[event.row];  // A copy, since adding a child may move it.
  const bool spawns = action.system() >= 0 || action.emitter() >= 0;
  const bool allowed =
      spawns ? event.depth < kMaxEventDepth : notices_.size() < environment_.limits.events_per_step;
  Vec3 velocity = event.velocity;
  for (float& component : velocity) component *= event.inherit;
  if (!allowed || !IsUsable(event.position) || !IsUsable(velocity)) {
    ++environment_.dropped_events;
    return;
  }
  if (!spawns) {
    notices_.push_back({HandleOf(parent), TextOf(action.notice()), event.position, event.velocity});
    return;
  }

  const std::span<const stored::Argument> arguments = Items(action.arguments());
  Birth birth{.row = event.row, .count = event.count, .depth = event.depth + 1};
  if (action.system() < 0) {
    birth.place = event.position;
    birth.velocity = velocity;
    birth.arguments.emplace().fill(molang::kUnset);
    for (std::size_t i = 0; i < arguments.size(); ++i)
      (*birth.arguments)[arguments[i].target()] = event.arguments[i];
    source.pools[action.emitter()].births.push_back(birth);
    return;
  }

  std::array<ParamValue, kMaxArguments> params;
  for (std::size_t i = 0; i < arguments.size(); ++i)
    params[i] = {arguments[i].target(), event.arguments[i]};
  const SystemId child{event.group, static_cast<std::uint32_t>(action.system())};
  // The first child was paid for with the event, and each further one costs another.
  const std::size_t wanted = action.emitter() >= 0 ? 1 : event.count;
  const std::size_t children = std::min(wanted, environment_.events_left + 1);
  environment_.events_left -= std::max<std::size_t>(children, 1) - 1;
  environment_.dropped_events += wanted - children;
  for (std::uint32_t i = 0; i < children; ++i) {
    const SpawnOptions options{.placement = {event.position, parent.target.rotation},
                               .seed = random::Hash(event.seed, i),
                               .velocity = velocity,
                               .params = std::span(params).first(arguments.size())};
    const std::optional<std::uint32_t> row = AddInstance(child, options, parent.handle, now);
    if (!row) continue;
    At(child).instances[*row].depth = birth.depth;
    birth.row = *row;
    if (action.emitter() >= 0) At(child).pools[action.emitter()].births.push_back(birth);
  }
}

void World::EvictLayer(std::string_view layer, std::size_t cap) {
  layer_pools_.clear();
  std::size_t total = 0;
  for (const SystemId id : active_) {
    for (Pool& pool : At(id).pools) {
      if (pool.count == 0 || TextOf(pool.stored->layer()) != layer) continue;
      layer_pools_.emplace_back(id, &pool);
      total += pool.count;
    }
  }
  if (total <= cap) return;

  elders_.clear();
  for (std::uint32_t number = 0; number < layer_pools_.size(); ++number) {
    const auto [id, pool] = layer_pools_[number];
    for (std::uint32_t i = 0; i < pool->count; ++i) {
      const float ticks = pool->particles[particle::kTicks][i];
      elders_.push_back({std::isnan(ticks) ? 0 : ticks / At(id).data->tick_rate,
                         {At(id).instances[pool->OwnerOf(i)].serial, number,
                          pool->particles.GetBits(particle::kIndex, i)},
                         number,
                         i});
    }
  }
  const auto end = elders_.begin() + static_cast<std::ptrdiff_t>(total - cap);
  std::nth_element(elders_.begin(), end, elders_.end(), [](const Elder& a, const Elder& b) {
    return std::tie(b.age, a.order) < std::tie(a.age, b.order);
  });
  std::sort(elders_.begin(), end, [](const Elder& a, const Elder& b) {
    return std::tie(a.pool, b.index) < std::tie(b.pool, a.index);
  });
  IndexList& doomed = environment_.work.doomed;
  for (auto elder = elders_.begin(); elder != end;) {
    const std::uint32_t number = elder->pool;
    for (doomed.Clear(); elder != end && elder->pool == number; ++elder) doomed.Add(elder->index);
    RemoveDoomed({environment_, At(layer_pools_[number].first), *layer_pools_[number].second});
  }
}

}  // namespace emberbox::fx
