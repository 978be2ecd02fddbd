#pragma once

#include <optional>
#include <vector>

#include "compile/modules.h"

namespace emberbox::fx {

/// The values that a pass's nodes can take, for an unturned emitter that stands at the origin with
/// its params at their defaults. It covers the nodes that exist when it is made.
class Prediction {
 public:
  explicit Prediction(Pass& pass);

  vm::Interval operator()(Node node) const { return intervals_[node.id]; }

 private:
  std::vector<vm::Interval> intervals_;
};

/// What a step does to the velocity after the move.
struct Aftermath {
  Node3 damping;
  Node bounce;
  Node ground_friction;
};

/// A box around every place that a particle can reach, given the nodes of its step.
[[nodiscard]] std::optional<Bounds> PredictTravel(Pass& step, const Move& move, Pass& settle,
                                                  const Aftermath& after);

}  // namespace emberbox::fx
