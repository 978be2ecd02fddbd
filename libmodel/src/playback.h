#pragma once

#include <optional>

#include "emberbox/model.h"

namespace emberbox::model {

/// How one instance plays one clip. Times called `now` are on the instance's clock. A position is
/// on the clip's, after the start delay and before loops are wrapped.
struct Playback {
  bool started = false;
  bool stopped = false;
  LoopMode loop = LoopMode::kOnce;
  float speed = 1;
  double start = 0;

  float from_weight = 0;
  float to_weight = 0;
  float fade = 0;
  double fade_start = 0;

  /// Where it was when time last moved; nothing if it has not moved yet.
  std::optional<double> position;
  double position_time = 0;
  std::optional<float> scrubbed;

  [[nodiscard]] float WeightAt(double now) const;
  void FadeTo(float weight, float seconds, double now);

  /// The position of a clip that has no clock. It is negative until the clip begins.
  [[nodiscard]] double Elapsed(const Clip& clip, double now) const {
    return (now - start) * speed - clip.start_delay;
  }

  /// The time within the clip; nothing once it has played once to its end.
  [[nodiscard]] std::optional<float> Wrap(const Clip& clip, double at) const;
};

}  // namespace emberbox::model
