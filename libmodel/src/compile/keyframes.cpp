#include "compile/keyframes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "emberbox/internal/curve.h"
#include "emberbox/internal/easing.h"
#include "emberbox/internal/node_math.h"

namespace emberbox::model {
namespace {

using vm::CurveKey;
using vm::Interpolation;
using vm::Node;

/// The Catmull-Rom tangents, per whole stretch, at both ends of the stretch after key `i`. As in
/// Blockbench, a curve does not look across a jump, and a loop's last key stands for its first.
std::array<Node, 2> Tangents(std::span<const Keyframe> keys, std::size_t i, bool loops) {
  const bool wraps = loops && keys.size() >= 3;
  const Keyframe& from = keys[i];
  const Keyframe& to = keys[i + 1];
  Node before = from.post;
  Node after = to.pre;
  if (!from.split && (i > 0 || wraps)) before = keys[i > 0 ? i - 1 : keys.size() - 2].post;
  if (!to.split && (i + 2 < keys.size() || wraps))
    after = keys[i + 2 < keys.size() ? i + 2 : 1].pre;
  return {(to.pre - before) * 0.5F, (after - from.post) * 0.5F};
}

/// For keys that are all steps, lines or Catmull-Rom: a cubic in time.
Node SampleDirectly(std::span<const Keyframe> keys, bool loops, Node time) {
  const Node zero = time.graph->Constant(0);
  std::vector<CurveKey> curve;
  curve.reserve(keys.size());
  for (const Keyframe& key : keys) curve.push_back({key.time, key.pre, key.post, zero, zero});
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    const KeyMode mode = ModeBetween(keys[i], keys[i + 1]);
    if (mode == KeyMode::kStep) curve[i].to_next = Interpolation::kStep;
    if (mode != KeyMode::kCatmullRom) continue;
    const float width = keys[i + 1].time - keys[i].time;
    const auto [leaving, arriving] = Tangents(keys, i, loops);
    curve[i].to_next = Interpolation::kCubic;
    curve[i].right_slope = leaving / width;
    curve[i + 1].left_slope = arriving / width;
  }
  return SampleCurve(curve, time);
}

/// Fits cubics to the inverse of a Bezier stretch's time, so that playing it solves nothing.
class BezierTiming {
 public:
  BezierTiming(const Keyframe& from, const Keyframe& to, vm::Graph& graph)
      : graph_(graph),
        start_(from.time),
        width_(double{to.time} - from.time),
        first_(std::clamp<double>(from.right_time, 0, width_)),
        second_(width_ + std::clamp<double>(to.left_time, -width_, 0)) {}

  /// `curve` ends with the stretch's first key. Appends the keys after it, up to its last.
  void Fit(std::vector<CurveKey>& curve, double low = 0, double high = 1, int depth = 0) const {
    constexpr double kTolerance = 4e-6;
    constexpr int kMaxDepth = 12;
    const double begin = curve.back().time;
    const double end = TimeAt(high);
    const double width = Exact(high) - Exact(low);
    const double chord = (high - low) / width;
    const auto slope = [&](double s) { return 1 / std::max(Rate(s), 1 / (3 * chord)); };
    const double leaving = slope(low);
    const double arriving = slope(high);

    double error = 0;
    for (const double fraction : {0.25, 0.5, 0.75}) {
      const double s = low + (high - low) * fraction;
      const double u = (Exact(s) - Exact(low)) / width;
      const double bow = u * (1 - u) * ((leaving - chord) * (1 - u) - (arriving - chord) * u);
      error = std::max(error, std::abs(low + (high - low) * u + bow * width - s));
    }
    const double middle = (low + high) / 2;
    if (error > kTolerance && depth < kMaxDepth && begin < TimeAt(middle) && TimeAt(middle) < end) {
      Fit(curve, low, middle, depth + 1);
      Fit(curve, middle, high, depth + 1);
      return;
    }
    const auto constant = [&](double value) { return graph_.Constant(static_cast<float>(value)); };
    curve.back().to_next = Interpolation::kCubic;
    curve.back().right_slope = constant(leaving);
    curve.push_back({static_cast<float>(end), constant(high), constant(high), constant(arriving)});
  }

 private:
  [[nodiscard]] double Exact(double s) const {
    const double r = 1 - s;
    return 3 * r * r * s * first_ + 3 * r * s * s * second_ + s * s * s * width_;
  }
  [[nodiscard]] double TimeAt(double s) const { return static_cast<float>(start_ + Exact(s)); }
  [[nodiscard]] double Rate(double s) const {
    const double r = 1 - s;
    return 3 * (r * r * first_ + 2 * r * s * (second_ - first_) + s * s * (width_ - second_));
  }

  vm::Graph& graph_;
  double start_;
  double width_;
  double first_;
  double second_;
};

/// A curve that holds `values[i]` from key i on, and `before` until the first.
Node Steps(std::span<const Keyframe> keys, std::span<const Node> values, Node before, Node time) {
  std::vector<CurveKey> curve;
  curve.reserve(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    curve.push_back({keys[i].time, before, values[i], {}, {}, Interpolation::kStep});
  }
  return SampleCurve(curve, time);
}

/// How far along its stretch the curve is, from 0 to 1.
Node Progress(std::span<const Keyframe> keys, Node time) {
  vm::Graph& graph = *time.graph;
  const Node zero = graph.Constant(0);
  const Node one = graph.Constant(1);
  std::vector<CurveKey> curve = {{keys[0].time, zero, zero}};
  std::vector<std::string_view> easings;
  std::vector<Node> which(keys.size(), zero);
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    const KeyMode mode = ModeBetween(keys[i], keys[i + 1]);
    if (mode == KeyMode::kBezier) {
      BezierTiming(keys[i], keys[i + 1], graph).Fit(curve);
    } else {
      curve.push_back({keys[i + 1].time, one});
    }
    curve.back().time = keys[i + 1].time;
    curve.back().right = zero;
    if (mode != KeyMode::kEased) continue;
    const auto known = std::ranges::find(easings, keys[i].easing);
    which[i] = graph.Constant(static_cast<float>(known - easings.begin() + 1));
    if (known == easings.end()) easings.push_back(keys[i].easing);
  }
  const Node even = SampleCurve(curve, time);
  const Node chosen = Steps(keys, which, zero, time);
  Node progress = even;
  for (std::size_t i = 0; i < easings.size(); ++i) {
    progress = Select(Equal(chosen, i + 1), *vm::Ease(easings[i], Clamp(even, 0, 1)), progress);
  }
  return progress;
}

/// The stretch after key `i` as a cubic in its progress, the constant term first.
std::array<Node, 4> Terms(std::span<const Keyframe> keys, std::size_t i, bool loops) {
  const Keyframe& from = keys[i];
  const Node zero = from.post.graph->Constant(0);
  const KeyMode mode = i + 1 < keys.size() ? ModeBetween(from, keys[i + 1]) : KeyMode::kStep;
  if (mode == KeyMode::kStep) return {from.post, zero, zero, zero};
  const Keyframe& to = keys[i + 1];
  const Node change = to.pre - from.post;
  if (mode == KeyMode::kLinear || mode == KeyMode::kEased) return {from.post, change, zero, zero};
  const auto [leaving, arriving] = mode == KeyMode::kCatmullRom
                                       ? Tangents(keys, i, loops)
                                       : std::array{3 * from.right_value, -3 * to.left_value};
  const Node square = 3 * change - (2 * leaving + arriving);
  return {from.post, leaving, square, change - leaving - square};
}

}  // namespace

KeyMode ModeBetween(const Keyframe& from, const Keyframe& to) {
  if (from.mode == KeyMode::kStep) return KeyMode::kStep;
  if (!from.easing.empty()) return KeyMode::kEased;
  for (const KeyMode mode : {KeyMode::kCatmullRom, KeyMode::kBezier}) {
    if (from.mode == mode || to.mode == mode) return mode;
  }
  return KeyMode::kLinear;
}

Node KeySampler::Sample(std::span<const Keyframe> keys) {
  const auto warps_time = [](const Keyframe& from, const Keyframe& to) {
    return ModeBetween(from, to) >= KeyMode::kBezier;
  };
  if (std::ranges::adjacent_find(keys, warps_time) == keys.end()) {
    return SampleDirectly(keys, loops_, time_);
  }
  std::array<std::vector<Node>, 4> terms;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::array<Node, 4> stretch = Terms(keys, i, loops_);
    for (std::size_t power = 0; power < 4; ++power) terms[power].push_back(stretch[power]);
  }
  std::vector<float> handles;
  for (const Keyframe& key : keys) handles.insert(handles.end(), {key.left_time, key.right_time});
  if (handles != handles_) progress_ = Progress(keys, time_);
  handles_ = std::move(handles);
  const Node zero = time_.graph->Constant(0);
  Node value = zero;
  for (std::size_t power = 4; power-- > 0;) {
    const Node term = Steps(keys, terms[power], power == 0 ? keys[0].pre : zero, time_);
    value = value * progress_ + term;
  }
  return value;
}

}  // namespace emberbox::model
