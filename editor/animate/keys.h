#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "document/definition.h"

/// A clip's keys and events, as they are written.
namespace emberbox::editor::animate {

/// The channels of three values.
inline constexpr std::array<const char*, 3> kMotions{"pos", "rot", "scale"};
inline constexpr std::array<const char*, 5> kChannels{"pos", "rot", "scale", "visible",
                                                      "hideBoxes"};

/// One channel of one part, or a clip's events. A channel holds either a list of keys or a formula:
/// numbers or expressions that stand for the whole clip.
struct Lane {
  std::string part;  ///< As the clip names it.
  std::string channel;

  [[nodiscard]] static Lane Events() { return {{}, "events"}; }
  [[nodiscard]] bool is_events() const { return channel == "events"; }
  [[nodiscard]] bool is_motion() const {
    return channel == "pos" || channel == "rot" || channel == "scale";
  }
  friend auto operator<=>(const Lane&, const Lane&) = default;
};

/// A key or an event, by its place in the file.
struct KeyRef {
  static constexpr std::size_t kFormula = PathStep::kNone;

  Lane lane;
  std::size_t index = 0;

  friend auto operator<=>(const KeyRef&, const KeyRef&) = default;
};
using KeySet = std::set<KeyRef>;

[[nodiscard]] inline JsonPath ClipPath(const std::string& clip) { return {"animations", clip}; }
[[nodiscard]] JsonPath PathOf(const std::string& clip, const Lane& lane);
[[nodiscard]] JsonPath PathOf(const std::string& clip, const KeyRef& key);

/// The channels that `clip` sets, in the order of its parts.
[[nodiscard]] std::vector<Lane> LanesOf(const Json& clip);
[[nodiscard]] bool IsFormula(const Json& channel);
/// None for a formula.
[[nodiscard]] std::span<const Json> KeysOf(const Json& channel);
/// 0 if it is an expression.
[[nodiscard]] inline double TimeOf(const Json& key) { return key["time"].number(); }
[[nodiscard]] bool SameTime(double a, double b);
/// Of two that make a jump, the later.
[[nodiscard]] std::optional<std::size_t> KeyAt(const Json& channel, double time);
/// The times, in order, at which any of `lanes` has a key.
[[nodiscard]] std::vector<double> KeyTimes(const Definition& definition, const std::string& clip,
                                           std::span<const Lane> lanes);
/// The field that gives the value at the key's own time.
[[nodiscard]] const char* ValueField(const Json& key);
/// "step", "linear", "catmullRom" or "bezier": the key's own, or else its clip's.
[[nodiscard]] std::string InterpolationOf(const Json& key, const Json& clip);
/// Whether the handles of two neighbours shape the way between them.
[[nodiscard]] bool IsBezier(const Json& from, const Json& to, const Json& clip);

/// For three values, or one that stands for all three.
[[nodiscard]] const Json& AxisOf(const Json& value, int axis);
[[nodiscard]] Json WithAxis(const Json& value, int axis, Json item);
/// -1 where the clip's `axes` make its values the opposite of the model's, else 1.
[[nodiscard]] double SignOf(const Json& clip, std::string_view channel, int axis);

// A key or an event that these put past the clip's `length` makes it longer.

/// Changes the key at `time`, or adds one that interpolates like the one before. A formula makes
/// way for it.
KeyRef SetKey(Definition& definition, const std::string& clip, const Lane& lane, double time,
              Json value);
/// Adds keys or events to a lane, in place of any keys at their times, and returns them.
KeySet PlaceKeys(Definition& definition, const std::string& clip, const Lane& lane,
                 const Json::Array& added);
/// Moves them, or copies of them, by `seconds`, and returns them as they are afterwards.
KeySet MoveKeys(Definition& definition, const std::string& clip, const KeySet& keys, double seconds,
                bool copy = false);
/// A lane or a part that this leaves empty goes too.
void DeleteKeys(Definition& definition, const std::string& clip, const KeySet& keys);
/// With no `easing`, any that they have is taken off.
void SetInterpolation(Definition& definition, const std::string& clip, const KeySet& keys,
                      const std::string& interpolation, const std::string& easing = {});

}  // namespace emberbox::editor::animate
