#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "emberbox/geometry.h"
#include "emberbox/internal/json.h"

namespace emberbox::editor {

/// The value of a key or a stop, in whichever form that is written.
[[nodiscard]] const Json& ValueOfKey(const Json& key);

/// The keys of a curve or the stops of a gradient, to draw and to edit. Edits change only the keys
/// that they touch, and keep those in the short form where that can say it.
class CurveKeys {
 public:
  enum class Segment : std::uint8_t { kLinear, kStep, kCubic };

  /// Values that are not plain numbers count as their typical ones.
  struct Key {
    std::size_t item = 0;  ///< Its place in the file's list.
    double time = 0;
    std::array<double, 4> value{};
    std::array<double, 4> left{};
    std::array<double, 4> slope{};
    std::array<double, 4> left_slope{};
    Segment to_next = Segment::kLinear;
    bool plain = true;  ///< Its value is made of numbers, or is a hex colour.
  };

  CurveKeys() = default;
  /// `table` is the file's `colors`, for a gradient.
  explicit CurveKeys(Json curve, Json table = {});

  /// With a shorthand or bare stops written out as keys.
  [[nodiscard]] const Json& json() const { return json_; }
  /// By time. The indices below are into this.
  [[nodiscard]] std::span<const Key> keys() const { return keys_; }
  [[nodiscard]] const Json& written(std::size_t index) const {
    return json_[list_name()][keys_[index].item];
  }
  [[nodiscard]] const char* list_name() const { return is_gradient_ ? "gradient" : "curve"; }
  [[nodiscard]] std::size_t channels() const { return channels_; }
  [[nodiscard]] double Sample(double time, std::size_t channel) const;
  [[nodiscard]] Vec4 SampleColor(double time) const;

  /// Held between its neighbours, so indices stay as they are.
  void SetTime(std::size_t index, double time);
  /// Does nothing to a key that is not plain.
  void SetValue(std::size_t index, std::size_t channel, double value);
  /// Any value or colour of the format.
  void SetWritten(std::size_t index, Json value);
  void SetColor(std::size_t index, const Vec4& color);
  enum class Side : std::uint8_t { kBoth, kLeft, kRight };
  /// A `smooth` curve first becomes a `cubic` one of the same shape.
  void SetSlope(std::size_t index, std::size_t channel, double slope, Side side);
  void SetSegment(std::size_t index, Segment segment);
  /// Of all segments. Going from `smooth` to `cubic` keeps the shape.
  void SetInterpolation(const std::string& name);
  /// A key on the curve as it is. Returns its index.
  std::size_t Insert(double time);
  /// The last key stays.
  void Remove(std::size_t index);
  /// Mirrors it between its first and last key.
  void Reverse();
  /// Takes the keys and interpolation of `preset`, a curve's scaled to the present height.
  void Apply(const Json& preset);

 private:
  void Read();
  void BakeSlopes();
  Json::Array& List();
  Json& MutableValue(std::size_t index);
  Json& FullKey(std::size_t index);
  [[nodiscard]] Json Write(const std::array<double, 4>& numbers) const;

  Json json_;
  Json table_;
  bool is_gradient_ = false;
  std::size_t channels_ = 1;
  std::vector<Key> keys_;
};

struct CurvePreset {
  std::string_view name;
  Json curve;
};

/// Curves from 0 to 1 on both axes.
[[nodiscard]] std::vector<CurvePreset> CurvePresets();
[[nodiscard]] std::vector<CurvePreset> GradientPresets();

}  // namespace emberbox::editor
