#include "playback.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace emberbox::model {

float Playback::WeightAt(double now) const {
  if (now >= fade_start + fade) return to_weight;
  if (now <= fade_start) return from_weight;
  const auto progress = static_cast<float>((now - fade_start) / fade);
  return from_weight * (1 - progress) + to_weight * progress;
}

void Playback::FadeTo(float weight, float seconds, double now) {
  from_weight = WeightAt(now);
  to_weight = weight;
  fade = std::max(seconds, 0.0F);
  fade_start = now;
}

std::optional<float> Playback::Wrap(const Clip& clip, double at) const {
  constexpr double kLargest = std::numeric_limits<float>::max();
  const double length = clip.length;
  if (length <= 0) return static_cast<float>(std::clamp(at, -kLargest, kLargest));
  // Lengths are floats, so three loops of 0.1 seconds end a little after 0.3.
  const double slack = std::min(std::abs(at) * std::numeric_limits<float>::epsilon(), 1e-4);
  if (loop == LoopMode::kLoop) {
    const double period = length + clip.loop_delay;
    at -= std::floor((at + slack) / period) * period;
  } else if (loop == LoopMode::kOnce && at > length + slack) {
    return std::nullopt;
  }
  return static_cast<float>(std::clamp(at, 0.0, length));
}

}  // namespace emberbox::model
