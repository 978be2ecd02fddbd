#include "bake/recording.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "emberbox/animator.h"

namespace emberbox::converters::bake {
namespace {

constexpr auto kRot = static_cast<std::size_t>(Channel::kRot);
/// Enough to be past a key's time whichever way the runtime rounds it, as a fraction of that time.
constexpr double kPastJump = 3e-7;

bool Alike(const Vec3& a, const Vec3& b, std::size_t channel) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float difference = a[axis] - b[axis];
    const bool near = channel == kRot ? std::abs(std::remainder(difference, 360.0F)) < 0.05F
                                      : std::abs(difference) < 0.002F;
    if (!near) return false;
  }
  return true;
}

}  // namespace

Recording::Recording(ModelInstance instance, std::uint32_t clip, std::vector<Sample> at, bool scrub)
    : samples(std::move(at)),
      parts(instance.model()->parts().size()),
      bones_drawn(instance.model()->bones().size()) {
  Animator animator;
  ModelPose pose;
  std::vector<MaterialPose> first_materials;
  instance.Play(clip, {.loop = LoopMode::kHold});
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double time = samples[i].time * (samples[i].after_jump ? 1 + kPastJump : 1);
    animator.Advance(instance, time - instance.time());
    if (scrub) instance.Scrub(clip, static_cast<float>(time));
    animator.Pose(instance, pose);
    for (std::size_t p = 0; p < parts.size(); ++p) {
      parts[p][0].Add(i, pose.parts[p].pos);
      parts[p][1].Add(i, pose.parts[p].rot);
      parts[p][2].Add(i, pose.parts[p].scale);
    }
    for (std::size_t b = 0; b < bones_drawn.size(); ++b) {
      bones_drawn[b].Add(i, pose.bones[b] != kHiddenBone);
    }
    if (i == 0) first_materials = pose.materials;
    colors_change |= !std::ranges::equal(first_materials, pose.materials, {}, &MaterialPose::color,
                                         &MaterialPose::color);
  }
}

bool Recording::still() const {
  const auto constant = [](const auto& series) { return series.constant(); };
  return std::ranges::all_of(bones_drawn, constant) &&
         std::ranges::all_of(parts,
                             [&](const auto& part) { return std::ranges::all_of(part, constant); });
}

float Recording::LargestTurn() const {
  float largest = 0;
  for (const auto& part : parts) {
    if (part[kRot].constant()) continue;
    for (std::size_t i = 1; i < samples.size(); ++i) {
      if (samples[i].after_jump) continue;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        largest = std::max(largest, std::abs(part[kRot][i][axis] - part[kRot][i - 1][axis]));
      }
    }
  }
  return largest;
}

bool Recording::RepeatsAfter(std::size_t lag) const {
  for (std::size_t i = lag; i < samples.size(); ++i) {
    for (const auto& part : parts) {
      for (std::size_t channel = 0; channel < part.size(); ++channel) {
        if (!Alike(part[channel][i], part[channel][i - lag], channel)) return false;
      }
    }
    for (const Series<bool>& drawn : bones_drawn) {
      if (drawn[i] != drawn[i - lag]) return false;
    }
  }
  return true;
}

}  // namespace emberbox::converters::bake
