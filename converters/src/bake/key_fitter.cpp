#include "bake/key_fitter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bake/quaternion.h"

namespace emberbox::converters::bake {
namespace {

/// A player takes the short way between two keys, so they must be well under half a turn apart.
/// This near, one that blends quaternions in a straight line, as Blender does, is 0.04 degrees off.
constexpr float kLargestTurn = 30;

class Fitter {
 public:
  Fitter(const Series<Vec3>& series, bool rotation, float tolerance,
         std::span<const Sample> samples)
      : series_(series),
        samples_(samples),
        rotation_(rotation),
        tolerance_(tolerance),
        kept_(samples.size()) {
    values_.reserve(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const Vec3 v = series[i];
      if (i > 0 && v == series[i - 1]) {
        values_.push_back(values_.back());
      } else if (rotation_) {
        values_.push_back(Nearest(QuaternionOf(v), i > 0 ? values_.back() : Vec4{0, 0, 0, 1}));
      } else {
        values_.push_back({v[0], v[1], v[2], 0});
      }
    }
    kept_.front() = kept_.back() = true;
  }

  Keys Fit(std::span<const float> wanted, bool loops) {
    Keys keys{.stepped = !series_.constant() && ChangesOnlyAtJumps()};
    if (keys.stepped) {
      for (std::size_t i = 1; i < kept_.size(); ++i) kept_[i] = kept_[i] || Changes(i);
    } else if (!series_.constant()) {
      KeepTimes(wanted);
      if (rotation_) SplitTurns();
      Refine();
    }
    if (loops && Distance(values_.front(), values_.back()) < tolerance_ / 2) {
      values_.back() = rotation_ ? Nearest(values_.front(), values_.back()) : values_.front();
    }
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      if (!kept_[i]) continue;
      keys.times.push_back(samples_[i].time);
      keys.values.push_back(values_[i]);
    }
    return keys;
  }

 private:
  [[nodiscard]] bool Changes(std::size_t i) const { return series_[i] != series_[i - 1]; }

  [[nodiscard]] bool ChangesOnlyAtJumps() const {
    for (std::size_t i = 1; i < samples_.size(); ++i) {
      if (Changes(i) && !samples_[i].after_jump) return false;
    }
    return true;
  }

  void KeepTimes(std::span<const float> wanted) {
    for (const float time : wanted) {
      const auto found = std::ranges::lower_bound(samples_, time, {}, &Sample::time);
      if (found != samples_.end()) kept_[found - samples_.begin()] = true;
    }
  }

  void SplitTurns() {
    float turned = 0;
    for (std::size_t i = 1; i < kept_.size(); ++i) {
      float step = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        step += std::abs(series_[i][axis] - series_[i - 1][axis]);
      }
      if (turned + step > kLargestTurn) kept_[i - 1] = true;
      turned = (kept_[i - 1] ? 0 : turned) + step;
    }
  }

  [[nodiscard]] float Distance(const Vec4& a, const Vec4& b) const {
    if (rotation_) return SmallAngleBetween(a, b);
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
  }

  [[nodiscard]] float ErrorAt(std::size_t i, std::size_t from, std::size_t to) const {
    const float start = samples_[from].time;
    const float u = (samples_[i].time - start) / (samples_[to].time - start);
    if (rotation_) return Distance(values_[i], Slerp(values_[from], values_[to], u));
    Vec4 between{};
    for (std::size_t c = 0; c < 3; ++c) between[c] = std::lerp(values_[from][c], values_[to][c], u);
    return Distance(values_[i], between);
  }

  /// Douglas and Peucker's method: keep the worst sample of a stretch, then look at each side.
  void Refine() {
    // On a long wave it peels off one crest at a time, so long stretches are halved instead.
    constexpr std::size_t kLongStretch = 2048;
    std::vector<std::pair<std::size_t, std::size_t>> stretches;
    for (std::size_t from = 0, to = 1; to < kept_.size(); ++to) {
      if (kept_[to]) stretches.emplace_back(std::exchange(from, to), to);
    }
    while (!stretches.empty()) {
      const auto [from, to] = stretches.back();
      stretches.pop_back();
      std::size_t worst = from;
      float worst_error = tolerance_;
      for (std::size_t i = from + 1; i < to; ++i) {
        const float error = ErrorAt(i, from, to);
        if (error > worst_error) std::tie(worst, worst_error) = std::pair(i, error);
      }
      if (worst == from) continue;
      if (to - from > kLongStretch) worst = (from + to) / 2;
      kept_[worst] = true;
      stretches.emplace_back(from, worst);
      stretches.emplace_back(worst, to);
    }
  }

  const Series<Vec3>& series_;
  std::span<const Sample> samples_;
  bool rotation_;
  float tolerance_;
  std::vector<Vec4> values_;
  std::vector<bool> kept_;
};

}  // namespace

Keys FitKeys(const Series<Vec3>& series, Channel channel, std::span<const Sample> samples,
             std::span<const float> wanted, bool loops) {
  const float tolerance = channel == Channel::kRot   ? kDegreeTolerance
                          : channel == Channel::kPos ? kPixelTolerance
                                                     : kScaleTolerance;
  return Fitter(series, channel == Channel::kRot, tolerance, samples).Fit(wanted, loops);
}

Keys FitLines(const Series<Vec3>& series, float tolerance, std::span<const Sample> samples,
              std::span<const float> wanted, bool loops) {
  return Fitter(series, false, tolerance, samples).Fit(wanted, loops);
}

Keys FitVisibility(const Series<bool>& drawn, std::span<const Sample> samples) {
  Keys keys{.stepped = true};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (i > 0 && i + 1 < samples.size() && drawn[i] == drawn[i - 1]) continue;
    const float scale = drawn[i] ? 1 : 0;
    keys.times.push_back(samples[i].time);
    keys.values.push_back({scale, scale, scale, 0});
  }
  return keys;
}

}  // namespace emberbox::converters::bake
