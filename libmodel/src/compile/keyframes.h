#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "emberbox/internal/graph.h"

namespace emberbox::model {

enum class KeyMode : std::uint8_t { kStep, kLinear, kCatmullRom, kBezier, kEased };

/// One axis of a key.
struct Keyframe {
  float time = 0;
  vm::Node pre;
  vm::Node post;
  bool split = false;  ///< The file gives it two values, on some axis.
  KeyMode mode = KeyMode::kLinear;
  std::string_view easing;
  /// Bezier handles, from the key.
  float left_time = 0;
  float right_time = 0;
  vm::Node left_value;
  vm::Node right_value;
};

/// How the curve gets from one key to the next.
[[nodiscard]] KeyMode ModeBetween(const Keyframe& from, const Keyframe& to);

/// Samples the axes of one channel, which mostly share their timing.
class KeySampler {
 public:
  KeySampler(vm::Node time, bool loops) : time_(time), loops_(loops) {}

  /// `keys` is not empty, and its times rise strictly.
  [[nodiscard]] vm::Node Sample(std::span<const Keyframe> keys);

 private:
  vm::Node time_;
  bool loops_;
  std::vector<float> handles_;  // The handle times that `progress_` was made for.
  vm::Node progress_;
};

}  // namespace emberbox::model
