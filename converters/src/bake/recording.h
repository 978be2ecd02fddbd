#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "emberbox/model_instance.h"

namespace emberbox::converters::bake {

/// A moment at which to look at a clip.
struct Sample {
  float time = 0;
  bool after_jump = false;  ///< The sample before this one is just ahead of a jump at `time`.
};

/// A value at each sample. One that never changes takes no room.
template <typename T>
class Series {
 public:
  void Add(std::size_t sample, const T& value) {
    if (sample == 0) first_ = value;
    if (values_.empty() && value == first_) return;
    values_.resize(sample, first_);
    values_.push_back(value);
  }

  [[nodiscard]] bool constant() const { return values_.empty(); }
  [[nodiscard]] T operator[](std::size_t sample) const {
    return constant() ? first_ : values_[sample];
  }

 private:
  T first_{};
  std::vector<T> values_;
};

/// What the runtime's own evaluator gives for one clip, on top of the automatic ones.
struct Recording {
  /// The samples `at` are in order of time. With `scrub` they are on the clip's own timeline,
  /// whatever its clock says.
  Recording(ModelInstance instance, std::uint32_t clip, std::vector<Sample> at, bool scrub);

  /// Whether nothing moves at all.
  [[nodiscard]] bool still() const;
  /// The largest change of an angle from one sample to the next, jumps aside, in degrees.
  [[nodiscard]] float LargestTurn() const;
  /// Whether every sample is like the one `lag` after it.
  [[nodiscard]] bool RepeatsAfter(std::size_t lag) const;

  std::vector<Sample> samples;
  std::vector<std::array<Series<Vec3>, 3>> parts;  ///< By Channel: pos, rot and scale.
  std::vector<Series<bool>> bones_drawn;
  bool colors_change = false;
};

}  // namespace emberbox::converters::bake
