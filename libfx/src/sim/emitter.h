#pragma once

#include <cstdint>
#include <span>

#include "sim/workspace.h"

namespace emberbox::fx {

/// One emitter of one system, with its world.
struct EmitterRef {
  Environment& environment;
  System& system;
  Pool& pool;
};

/// Begins the first loop of the instances in `rows`, and bears what is due at time 0.
void StartClocks(const EmitterRef& emitter, std::span<const std::uint32_t> rows);

/// Takes every running instance's clock one step on, and bears what falls due.
void TickClocks(const EmitterRef& emitter);

/// Moves every particle one step on, and removes the dead.
void StepParticles(const EmitterRef& emitter);

/// Bears the pool's waiting `births`, as far as the limits allow.
void BearParticles(const EmitterRef& emitter);

/// Removes the workspace's `doomed`, which descend, and empties that list.
void RemoveDoomed(const EmitterRef& emitter);

/// Queues `action`, whose ports are at `lane` of `results`, for instance `row`. Returns the event,
/// placed at the emitter, or null if the step's budget is spent.
Event* QueueEvent(const EmitterRef& emitter, const stored::Action& action, const Columns& results,
                  std::size_t lane, std::uint32_t row);

}  // namespace emberbox::fx
