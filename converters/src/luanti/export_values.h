#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "emberbox/diagnostics.h"
#include "emberbox/luanti.h"
#include "luanti/probe.h"

namespace emberbox::luanti {

/// Every value is read with three components; a single number fills them all.
using Ranged = Tween<Range<Vec3>>;

/// A value that is constant, or a straight line in some input.
struct Line {
  enum class Input : std::uint8_t { kNone, kEmitter, kLife };

  Tween<Vec3> tween;
  Input input = Input::kNone;
  bool has_slack = false;  ///< The input is Luanti's own, which never quite reaches 1.
};

/// The even range with the mean and the spread of `samples`, which are not empty.
[[nodiscard]] Range<Vec3> FitRange(std::span<const Vec3> samples);
[[nodiscard]] Tween<Range<float>> FirstComponent(const Ranged& value);
[[nodiscard]] inline bool IsConstant(const Ranged& value) {
  return value.first == value.last && value.first.min == value.first.max;
}

/// Reads one emitter's values as Luanti's, and warns of those that it must approximate.
class ValueExporter {
 public:
  ValueExporter(const Json& emitter, Probe& probe, Diagnostics& diagnostics)
      : emitter_(emitter), probe_(probe), diagnostics_(diagnostics) {}

  [[nodiscard]] const Json& emitter() const { return emitter_; }
  [[nodiscard]] Probe& probe() const { return probe_; }

  /// The seconds that tweens follow the emitter's progress for; at 0 they cannot.
  void set_duration(float seconds) { duration_ = seconds; }

  /// `path` is like "init.size". `per_step` says that a curve there follows life by default.
  [[nodiscard]] Ranged Value(std::string_view path, float otherwise, bool per_step = false);
  [[nodiscard]] Ranged Value(const Json& value, std::string_view path, float otherwise,
                             bool per_step);
  /// For a field of Luanti's that cannot vary: the value's mean.
  [[nodiscard]] float Number(const Json& value, std::string_view path, float otherwise);
  [[nodiscard]] std::optional<Line> AsLine(const Json& value, bool per_step);

  /// The field at `path`, or null.
  [[nodiscard]] const Json& Field(std::string_view path) const;
  /// "PATH: Luanti " and `text`, at the field's place.
  void Warn(std::string_view path, std::string_view text) const;
  /// Warns of each member of `object` that is not among `handled`.
  void WarnOfOthers(const Json& object, std::string_view path,
                    std::initializer_list<std::string_view> handled) const;

 private:
  std::optional<Vec3> AsConstant(const Json& value);
  std::optional<Ranged> AsRanged(const Json& value, bool per_step);
  std::optional<Tween<Vec3>> AsBirthTween(const Json& value, bool per_step);
  std::optional<Range<Vec3>> Measure(const Json& value);
  [[nodiscard]] const Json& Pacer(const Json& curve) const;

  const Json& emitter_;
  Probe& probe_;
  Diagnostics& diagnostics_;
  float duration_ = 0;
};

}  // namespace emberbox::luanti
