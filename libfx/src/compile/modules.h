#pragma once

#include "compile/values.h"

/// The parts of an emitter's compiler, in the order that CompileEmitter calls them.
namespace emberbox::fx {

/// The most that an emitter bears, as far as that can be told.
struct BirthBound {
  double steady = 0;  ///< A second.
  double sudden = 0;  ///< At once.
  double most = 0;    ///< Alive.
};

/// The emitter's own programs, from `clock`, `spawn` and its events.
BirthBound CompileClock(EmitterBuild& build);

/// Sets every attribute from `shape`, `init` and the first part of a step. The pass stays open,
/// since what it must store depends on the later ones.
void CompileBirth(Pass& pass);

/// What moved a particle on one step.
struct Move {
  Node3 acceleration;  ///< With jitter.
  Node3 kept;          ///< The share of velocity that drag leaves.
  Node speed_scale;
  Node3 dragged;   ///< The velocity after drag,
  Node3 jittered;  ///< and after jitter too.
};

/// Moves the particle on by `dt`, and turns it. Its age has been set already.
Move Integrate(Pass& pass, Node dt);

/// The sum of `motion.forces` on the particle as it is now.
[[nodiscard]] Node3 SumForces(const Fields& motion);

/// The attribute that holds a trail's point, newest first, and how many there are.
inline std::string TrailPoint(int index) { return "trail" + std::to_string(index); }
[[nodiscard]] int TrailPoints(const format::Record& emitter);
/// `look.facing`, or what the look's other fields make the default.
[[nodiscard]] std::string FacingOf(const format::Record& emitter);

/// The results in fx::weather, and after them the births a second that keep its box full.
[[nodiscard]] std::vector<Node> WeatherValues(Pass& clock);
/// Gives a drop its life, size, place and velocity, in place of `shape` and `init`.
void LaunchDrop(Pass& birth);
/// How far a drop has swung aside.
[[nodiscard]] Node3 DropSway(Pass& draw);

/// Whether a step changes the angle, so that it cannot be worked out from age and spin.
[[nodiscard]] bool StepsAngle(const format::Record& emitter);
/// Whether the last position must be stored, because the velocity does not lead back to it.
[[nodiscard]] bool KeepsPrevious(const format::Record& emitter);
/// Whether the look follows the way that the particle last moved.
[[nodiscard]] bool KeepsHeading(const format::Record& emitter);

/// Returns a box around where particles can get to, if one can be told.
std::optional<Bounds> CompileStep(EmitterBuild& build);

/// Picks the particle's sprite, in the birth pass.
void PickSprite(Pass& birth);
/// Returns the largest half-diagonal that a quad can have.
double CompileLook(EmitterBuild& build);

}  // namespace emberbox::fx
