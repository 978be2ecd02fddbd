// Births, steps and deaths. Every stage runs over one block before the next block begins, so a
// particle's columns come from memory once a step.

#include <functional>
#include <utility>

#include "emberbox/internal/molang.h"
#include "emberbox/internal/random.h"
#include "sim/emitter.h"
#include "sim/kernels.h"
#include "sim/runner.h"

namespace emberbox::fx {
namespace {

/// An effect's own estimate sizes its pool up to this; past it, the pool grows as it fills.
constexpr std::size_t kMostReserved = 65'536;

constexpr std::size_t kMostLeftDead = 8;
/// Removing fewer takes less time than waking the workers again.
constexpr std::size_t kFewestToShare = 512;
constexpr std::uint32_t kPartialSite = random::HashName("partial");

std::span<const std::uint32_t> LanesWhere(Workspace& work, const stored::Port& port,
                                          const Block& block) {
  return {work.lanes.data(),
          FindNonZero(work.simd(), Lanes(work.scratch, port), block.count, 0, work.lanes.data())};
}

void Collide(const EmitterRef& emitter, const Block& block, const stored::Port& enabled,
             const stored::Port& radius) {
  const auto& [environment, system, pool] = emitter;
  Workspace& work = environment.work;
  const stored::Collide& collide = *pool.stored->collide();
  for (std::uint32_t axis = 0; axis < 3; ++axis)
    std::fill_n(work.scratch[scratch::kNormal + axis], block.count, 0.0F);
  if (environment.game == nullptr) return;
  const std::span<const std::uint32_t> lanes = LanesWhere(work, enabled, block);
  if (lanes.empty()) return;
  system.ToWorld(pool, collide.previous(), block.first,
                 std::span(work.departures).first(block.count));
  system.ToWorld(pool, particle::kPosition, block.first, std::span(work.points).first(block.count));
  for (const Collider::Hit& hit : work.collider.Sweep(
           {*environment.game, collide.objects(), work.simd(), lanes, work.departures.data(),
            work.points.data(), Lanes(work.scratch, radius)})) {
    const std::size_t i = block.first + hit.lane;
    pool.particles.Set3(particle::kPosition, i,
                        system.FromWorld(pool, pool.OwnerOf(i), hit.position));
    work.scratch.Set3(scratch::kNormal, hit.lane, hit.normal);
  }
}

void AskMedium(const EmitterRef& emitter, const Block& block, std::string_view medium,
               std::uint32_t column) {
  if (medium.empty()) return;
  Workspace& work = emitter.environment.work;
  std::array<std::uint8_t, vm::kBlock> inside{};
  emitter.environment.host().FindMedium(medium,
                                        LocateBlock(work, emitter.system, emitter.pool, block),
                                        std::span(inside).first(block.count));
  std::copy_n(inside.begin(), block.count, work.scratch[column]);
}

/// Queues the block's events, and notes who is to be removed.
void Conclude(const EmitterRef& emitter, const Block& block, const ActionList& actions,
              const stored::Port& dead) {
  const auto& [environment, system, pool] = emitter;
  Workspace& work = environment.work;
  for (std::uint32_t number = 0; number < actions.size(); ++number) {
    for (const std::uint32_t lane : LanesWhere(work, *actions[number]->count(), block)) {
      const std::size_t i = block.first + lane;
      Event* event = QueueEvent(emitter, *actions[number], work.scratch, lane, pool.OwnerOf(i));
      if (event == nullptr) continue;
      const std::uint32_t index = pool.particles.GetBits(particle::kIndex, i);
      const std::uint32_t key = random::Hash(pool.values.GetBits(emitter::kKey, event->row), index);
      event->order[2] = index;
      event->seed =
          random::Hash(random::Hash(key, number), ToCount(pool.particles[particle::kTicks][i]));
      event->position = system.PositionOf(pool, i);
      event->velocity =
          system.DirectionToWorld(pool, event->row, pool.particles.Get3(particle::kVelocity, i));
      if (const std::int32_t column = pool.stored->depth_column(); column >= 0) {
        event->depth = ToCount(pool.particles[column][i]);
      }
    }
  }
  work.doomed.Keep(FindNonZero(work.simd(), Lanes(work.scratch, dead), block.count,
                               static_cast<std::uint32_t>(block.first),
                               work.doomed.Room(block.count + 1)));
}

std::size_t MostAlive(const EmitterRef& emitter, std::uint32_t row) {
  return ToCount(emitter.pool.values.Get(*emitter.pool.stored->spawn()->max(), row),
                 emitter.environment.limits.particles_per_emitter);
}

/// Cuts `birth` down to what the limits allow, and returns the index of its first particle.
std::uint32_t Admit(const EmitterRef& emitter, Birth& birth) {
  const auto& [environment, system, pool] = emitter;
  Clock& clock = pool.clocks[birth.row];
  const auto room = [](std::size_t most, std::size_t used) { return most - std::min(most, used); };
  const bool evict = pool.stored->spawn()->evict();
  const std::size_t wanted = birth.count;
  const std::size_t most = MostAlive(emitter, birth.row);
  const std::size_t fitting = evict ? wanted : std::min(wanted, room(most, clock.alive));
  // Where the oldest make room, the first of these would at once be evicted by the last.
  const std::size_t skipped = room(fitting, std::min(most, pool.layer_cap));
  const std::size_t admitted =
      std::min(fitting - skipped, room(environment.limits.particles, environment.particles));
  const auto first = static_cast<std::uint32_t>(clock.born + skipped);
  if (!birth.random) birth.partial -= birth.spacing * static_cast<float>(skipped);
  clock.born += birth.count;
  birth.count = static_cast<std::uint32_t>(admitted);
  clock.alive += birth.count;
  environment.particles += admitted;
  environment.dropped_particles += wanted - skipped - admitted;
  return first;
}

void Grow(const EmitterRef& emitter, std::size_t needed) {
  Pool& pool = emitter.pool;
  if (needed <= pool.particles.capacity()) return;
  const WorldLimits& limits = emitter.environment.limits;
  const std::size_t expected =
      std::min<std::size_t>(pool.stored->expected_particles(), kMostReserved);
  const std::size_t wish = std::max({limits.initial_pool, expected, pool.particles.capacity() * 2});
  const std::size_t cap =
      std::min(limits.particles, limits.particles_per_emitter * emitter.system.live.size());
  pool.particles.Reserve(std::max(needed, std::min(wish, cap)), pool.count,
                         emitter.environment.memory);
}

void PlaceOnSurface(const EmitSurface* surface, std::uint32_t key, Columns& inputs,
                    std::size_t lane) {
  const SurfacePoint point = surface != nullptr ? surface->Pick(key) : SurfacePoint();
  inputs.Set3(scratch::kSurfacePosition, lane, point.position);
  inputs.Set3(scratch::kSurfaceNormal, lane, point.normal);
  for (std::uint32_t c = 0; c < 4; ++c) inputs[scratch::kSurfaceColor + c][lane] = point.color[c];
  for (std::uint32_t c = 0; c < 2; ++c) {
    inputs[scratch::kSurfaceUv + c][lane] = point.uv[c];
    inputs[scratch::kSurfaceTexel + c][lane] = point.texel[c];
  }
}

/// Appends `count` particles of `birth` from its `k`th on, and writes what the birth program starts
/// from to the lanes from `lane` on.
void Conceive(const EmitterRef& emitter, const Birth& birth, std::uint32_t k, std::uint32_t count,
              std::size_t lane) {
  const auto& [environment, system, pool] = emitter;
  Columns& inputs = environment.work.scratch;
  const std::size_t first = std::exchange(pool.count, pool.count + count);
  const std::uint32_t key = pool.values.GetBits(emitter::kKey, birth.row);
  Vec3 origin{};
  Vec3 pace{};  // Of the emitter, in metres a step.
  if (birth.place) {
    origin = system.FromWorld(pool, birth.row, *birth.place);
  } else if (!pool.local) {
    origin = system.values.Get3(instance::kPosition, birth.row);
    pace = system.values.Get3(instance::kVelocity, birth.row);
    for (float& component : pace) component /= static_cast<float>(system.data->tick_rate);
  }
  const Vec3 velocity =
      pool.local ? system.DirectionFromWorld(pool, birth.row, birth.velocity) : birth.velocity;

  float* const partials = inputs[scratch::kPartial] + lane;
  float* const depths = inputs[scratch::kDepth] + lane;
  float* const owners = pool.particles[particle::kOwner] + first;
  float* const indices = pool.particles[particle::kIndex] + first;
  float* const positions = pool.particles[particle::kPosition] + first;  // For its light.
  float* const origins = inputs[scratch::kOrigin] + lane;
  float* const velocities = inputs[scratch::kBaseVelocity] + lane;
  const std::size_t pool_stride = pool.particles.stride();
  const std::size_t stride = inputs.stride();
  const Birth given = birth;  // A copy, which the stores cannot alias.
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t index = given.first_index + k + i;
    const float later = given.random ? random::Uniform(random::Hash(key, index), kPartialSite)
                                     : static_cast<float>(k + i);
    const float partial = std::clamp(given.partial - given.spacing * later, 0.0F, 1.0F);
    owners[i] = std::bit_cast<float>(given.row);
    indices[i] = std::bit_cast<float>(index);
    partials[i] = partial;
    depths[i] = static_cast<float>(given.depth);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      positions[axis * pool_stride + i] = origins[axis * stride + i] =
          origin[axis] - pace[axis] * partial;
      velocities[axis * stride + i] = velocity[axis];
    }
  }
  for (std::uint32_t i = 0; i < count && pool.data->reads_surface; ++i) {
    PlaceOnSurface(system.instances[birth.row].surface.get(),
                   random::Hash(key, birth.first_index + k + i), inputs, lane + i);
  }
  for (std::uint32_t a = 0; a < pool.data->arguments; ++a) {
    std::fill_n(inputs[scratch::kArguments + a] + lane, count,
                birth.arguments ? (*birth.arguments)[a] : molang::kUnset);
  }
}

/// The pool is in birth order, so an instance's first particles are its oldest.
void EvictOldest(const EmitterRef& emitter) {
  Pool& pool = emitter.pool;
  Workspace& work = emitter.environment.work;
  std::vector<std::uint32_t>& excess = work.excess;
  excess.resize(std::max(excess.size(), pool.clocks.size()));
  std::size_t total = 0;
  for (const Birth& birth : pool.births) {
    const std::size_t alive = pool.clocks[birth.row].alive;
    if (excess[birth.row] != 0) continue;
    excess[birth.row] =
        static_cast<std::uint32_t>(alive - std::min(alive, MostAlive(emitter, birth.row)));
    total += excess[birth.row];
  }
  work.doomed.Clear();
  for (std::uint32_t i = 0; work.doomed.items().size() < total; ++i) {
    if (excess[pool.OwnerOf(i)] == 0) continue;
    --excess[pool.OwnerOf(i)];
    work.doomed.Add(i);
  }
  std::ranges::reverse(work.doomed.items());
  RemoveDoomed(emitter);
}

/// The last block goes first. Then, if `alone`, the dead can be replaced from the end while they
/// are still in the cache, and a draw begins with the particles that were stepped last.
void StepRange(const EmitterRef& emitter, std::size_t begin, std::size_t end, bool alone) {
  const auto& [environment, system, pool] = emitter;
  const stored::Emitter& stored = *pool.stored;
  const ParticleRunner step(environment, system, pool, kStepJob, end - begin, {.backwards = true});
  std::optional<ParticleRunner> settle;
  if (!pool.data->settle.program.code.empty())
    settle.emplace(environment, system, pool, kSettleJob, end - begin);
  const stored::Port dead = *stored.dead();
  const bool removes = alone && !stored.ordered();
  while (end > begin) {
    const std::size_t first = (end - 1) / vm::kBlock * vm::kBlock;
    const Block block{first, std::exchange(end, first) - first};
    step.Run(block);
    if (settle) {
      if (const stored::Collide* collide = stored.collide()) {
        Collide(emitter, block, *collide->enabled(), *collide->radius());
      }
      AskMedium(emitter, block, TextOf(stored.inside()), scratch::kInside);
      AskMedium(emitter, block, TextOf(stored.outside()), scratch::kOutside);
      settle->Run(block);
    }
    Conclude(emitter, block, pool.data->step_actions, dead);
    if (removes && environment.work.doomed.items().size() >= kMostLeftDead) RemoveDoomed(emitter);
  }
}

/// RemoveDoomed after a shared step. Each worker fills the holes of the part that is in its cache.
void RemoveDoomedTogether(const EmitterRef& emitter) {
  Environment& environment = emitter.environment;
  Pool& pool = emitter.pool;
  const std::span<const std::uint32_t> holes = environment.work.doomed.items();
  const std::size_t left = pool.count - holes.size();
  const auto fill = [&](std::size_t first, std::size_t end) {
    const auto above = [&](std::size_t edge) {
      return static_cast<std::size_t>(
          std::ranges::partition_point(holes, [&](std::uint32_t hole) { return hole >= edge; }) -
          holes.begin());
    };
    const std::size_t skipped = above(end);
    pool.FillHoles(holes.subspan(skipped, above(first) - skipped), pool.count - skipped);
  };
  pool.Disown(holes);
  fill(left, pool.count);  // The rest are filled from here, so these go first.
  environment.crew.Run(
      [&](const Crew::Part& part) { fill(std::min(part.first, left), std::min(part.end, left)); });
  pool.count = left;
  environment.particles -= holes.size();
  environment.work.doomed.Clear();
}

}  // namespace

Event* QueueEvent(const EmitterRef& emitter, const stored::Action& action, const Columns& results,
                  std::size_t lane, std::uint32_t row) {
  const auto& [environment, system, pool] = emitter;
  if (environment.events_left == 0) {
    ++environment.dropped_events;
    return nullptr;
  }
  --environment.events_left;
  const Instance& instance = system.instances[row];
  const std::size_t found = environment.events.size();
  Event& event = environment.events.emplace_back(Event{
      .action = &action,
      .group = system.group,
      .system = system.index,
      .row = row,
      .order = {instance.serial, static_cast<std::uint64_t>(&pool - system.pools.data()), 0, found},
      .count = ToCount(results.Get(*action.count(), lane)),
      .depth = instance.depth,
      .position = instance.current,
      .velocity = system.values.Get3(instance::kVelocity, row),
      .inherit = results.Get(*action.inherit(), lane)});
  std::size_t next = 0;
  for (const stored::Argument& argument : Items(action.arguments())) {
    event.arguments[next++] = results.Get(argument.value(), lane);
  }
  return &event;
}

void RemoveDoomed(const EmitterRef& emitter) {
  IndexList& doomed = emitter.environment.work.doomed;
  emitter.pool.Remove(doomed.items());
  emitter.environment.particles -= doomed.items().size();
  doomed.Clear();
}

void StepParticles(const EmitterRef& emitter) {
  Environment& environment = emitter.environment;
  const Pool& pool = emitter.pool;
  if (pool.count == 0) return;
  environment.work.doomed.Clear();
  const bool asks_host = pool.data->step.reads_light || !pool.data->settle.program.code.empty();
  if (environment.crew.Split(environment, pool.count, asks_host) > 1) {
    environment.crew.Run([&](const Crew::Part& part) {
      StepRange({part.environment, emitter.system, emitter.pool}, part.first, part.end, false);
    });
    environment.crew.Merge(environment);
    if (!pool.stored->ordered() && environment.work.doomed.items().size() >= kFewestToShare)
      RemoveDoomedTogether(emitter);
  } else {
    StepRange(emitter, 0, pool.count, true);
  }
  RemoveDoomed(emitter);
}

void BearParticles(const EmitterRef& emitter) {
  Environment& environment = emitter.environment;
  Pool& pool = emitter.pool;
  if (pool.births.empty()) return;
  std::size_t total = 0;
  for (Birth& birth : pool.births) {
    birth.first_index = Admit(emitter, birth);
    total += birth.count;
  }
  Grow(emitter, pool.count + total);

  const ParticleRunner runner(environment, emitter.system, pool, kBirthJob, total);
  Block block{pool.count, 0};
  const auto deliver = [&] {
    runner.Run(block);
    if (const stored::Collide* collide = pool.stored->collide()) {
      Collide(emitter, block, *collide->birth_enabled(), *collide->birth_radius());
    }
    Conclude(emitter, block, pool.data->birth_actions, *pool.stored->stillborn());
    block = {pool.count, 0};
  };
  environment.work.doomed.Clear();
  for (const Birth& birth : pool.births) {
    for (std::uint32_t k = 0; k < birth.count;) {
      const auto count = static_cast<std::uint32_t>(
          std::min<std::size_t>(birth.count - k, vm::kBlock - block.count));
      Conceive(emitter, birth, k, count, block.count);
      k += count;
      block.count += count;
      if (block.count == vm::kBlock) deliver();
    }
  }
  if (block.count > 0) deliver();
  if (!environment.work.doomed.items().empty()) {
    std::ranges::sort(environment.work.doomed.items(), std::greater());
    RemoveDoomed(emitter);
  }
  if (pool.stored->spawn()->evict()) EvictOldest(emitter);
  pool.births.clear();
}

}  // namespace emberbox::fx
