#include "compile/predict.h"

#include <algorithm>
#include <cmath>

namespace emberbox::fx {
namespace {

using vm::Interval;

constexpr double kFarthest = 1e9;

Interval Exactly(double value) { return {value, value}; }
bool Within(const Interval& range, double low, double high) {
  return range.low >= low && range.high <= high;
}

Interval OfInstance(const SystemDefinition& system, std::uint32_t column) {
  if (column >= instance::kParams)
    return Exactly(system.out.params[column - instance::kParams]->initial);
  if (column >= instance::kDrawAnchor) return {};
  const bool on_diagonal = column < instance::kPosition && column % 4 == 0;
  return Exactly(on_diagonal || (column >= instance::kPower && column < instance::kBox) ? 1 : 0);
}

Interval OfScratch(std::uint32_t column) {
  if (column == scratch::kPartial) return {0, 1};
  if (column >= scratch::kSurfaceNormal && column < scratch::kFixed) return {-1, 1};
  if (column < scratch::kDepth) return Exactly(0);
  return column == scratch::kSky || column == scratch::kBlockLight ? Interval{0, 15} : Interval();
}

/// Attributes that no step changes keep the range that they were born with.
std::map<std::uint32_t, Interval> OfParticles(EmitterBuild& build) {
  const Prediction at_birth(*build.birth);
  std::map<std::uint32_t, Interval> ranges;
  for (const auto& [name, column] : build.attribute_columns) {
    const bool changes = name.starts_with("position") || name.starts_with("velocity") ||
                         name.starts_with("previous") || name.starts_with("trail") ||
                         build.stepped_attributes.contains(name);
    if (!changes) ranges[column] = at_birth(build.birth->Get(name));
  }
  ranges[particle::kTicks] = {0, ranges[particle::kLifetime].high * build.tick_rate()};
  return ranges;
}

}  // namespace

Prediction::Prediction(Pass& pass) {
  EmitterBuild& build = pass.build();
  std::map<std::uint32_t, Interval> particles;
  if (pass.phase() == Phase::kStep || pass.phase() == Phase::kDraw) particles = OfParticles(build);
  intervals_ = pass.graph().Intervals([&](std::uint32_t slot) {
    const std::uint32_t column = ColumnOf(slot);
    if (TableOf(slot) == Table::kInstance) return OfInstance(build.system, column);
    if (TableOf(slot) == Table::kScratch) return OfScratch(column);
    if (slot == SlotId(Table::kWorld, world::kLag)) return Interval{0, 1};
    return TableOf(slot) == Table::kParticle ? particles[column] : Interval();
  });
}

std::optional<Bounds> PredictTravel(Pass& step, const Move& move, Pass& settle,
                                    const Aftermath& after) {
  Pass& birth = *step.build().birth;
  const Node3 position = step.Get3("position");
  const Prediction at_birth(birth);
  const Prediction on_step(step);
  const Prediction on_settle(settle);
  const bool follows_path = step.build().definition.Child("motion").Has("position");
  // Drag, damping and friction only shrink each step's share of the velocity, and a bounce only
  // mirrors it, so free flight bounds them all.
  const double life = std::max(at_birth(birth.Get("lifetime")).high, 0.0) + step.dt();
  const Interval bounce = on_settle(after.bounce);
  Bounds bounds;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Interval travel = at_birth(birth.Get3("birth_velocity")[axis]) * Interval{0, life} +
                      on_step(move.acceleration[axis]) * Interval{0, life * (life + step.dt()) / 2};
    if (bounce.high > 0) travel = travel * Interval{-1, 1};
    Interval reach = at_birth(birth.Get3("birth_position")[axis]) +
                     travel * Hull(on_step(move.speed_scale), Exactly(0));
    const bool never_gains = Within(on_step(move.kept[axis]), 0, 1) && Within(bounce, 0, 1) &&
                             Within(on_settle(after.damping[axis]), 0, 1) &&
                             Within(on_settle(after.ground_friction), 0, 1);
    if (follows_path) reach = Hull(on_step(position[axis]), at_birth(birth.Get3("position")[axis]));
    if ((!follows_path && !never_gains) || !Within(reach, -kFarthest, kFarthest))
      return std::nullopt;
    bounds.min[axis] = static_cast<float>(reach.low);
    bounds.max[axis] = static_cast<float>(reach.high);
  }
  return bounds;
}

}  // namespace emberbox::fx
