#include "animate/keys.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "document/rewrite.h"
#include "document/values.h"

namespace emberbox::editor::animate {
namespace {

bool IsAt(const Json& key, double time) {
  return !IsExpression(key["time"]) && SameTime(TimeOf(key), time);
}

void Lengthen(Definition& definition, const std::string& clip, double time) {
  const JsonPath length = ClipPath(clip) / "length";
  const double seconds = definition.Get(length).number();
  if (seconds > 0 && time > seconds) definition.Set(length, Tidy(time));
}

/// Makes the lane `kept` and `added`, in order of time, and returns the latter.
KeySet Write(Definition& definition, const std::string& clip, const Lane& lane,
             const Json::Array& kept, const Json::Array& added) {
  std::vector<std::pair<const Json*, bool>> order;
  for (const Json& key : kept) {
    const auto covers = [&](const Json& other) { return IsAt(key, TimeOf(other)); };
    if (lane.is_events() || std::ranges::none_of(added, covers)) order.emplace_back(&key, false);
  }
  for (const Json& key : added) order.emplace_back(&key, true);
  std::ranges::stable_sort(order, {}, [](const auto& entry) { return TimeOf(*entry.first); });
  Json::Array list;
  KeySet placed;
  for (const auto& [key, is_added] : order) {
    if (is_added) placed.insert({lane, list.size()});
    list.push_back(*key);
  }
  definition.Set(PathOf(clip, lane), std::move(list));
  for (const Json& key : added) Lengthen(definition, clip, TimeOf(key));
  return placed;
}

}  // namespace

JsonPath PathOf(const std::string& clip, const Lane& lane) {
  return lane.is_events() ? ClipPath(clip) / "events"
                          : ClipPath(clip) / "parts" / lane.part / lane.channel;
}

JsonPath PathOf(const std::string& clip, const KeyRef& key) {
  const JsonPath lane = PathOf(clip, key.lane);
  return key.index == KeyRef::kFormula ? lane : lane / key.index;
}

std::vector<Lane> LanesOf(const Json& clip) {
  std::vector<Lane> lanes;
  for (const JsonMember& part : clip["parts"].members()) {
    for (const char* channel : kChannels) {
      if (!part.value[channel].is_null()) lanes.push_back({part.key, channel});
    }
  }
  return lanes;
}

bool IsFormula(const Json& channel) {
  if (!channel.is_array()) return !channel.is_null();
  return !channel.items().empty() && !channel.items()[0].is_object();
}

std::span<const Json> KeysOf(const Json& channel) {
  return IsFormula(channel) ? std::span<const Json>() : channel.items();
}

bool SameTime(double a, double b) { return std::abs(a - b) < 5e-4; }

std::optional<std::size_t> KeyAt(const Json& channel, double time) {
  const std::span<const Json> keys = KeysOf(channel);
  for (std::size_t i = keys.size(); i-- > 0;) {
    if (IsAt(keys[i], time)) return i;
  }
  return std::nullopt;
}

std::vector<double> KeyTimes(const Definition& definition, const std::string& clip,
                             std::span<const Lane> lanes) {
  std::vector<double> times;
  for (const Lane& lane : lanes) {
    for (const Json& key : KeysOf(definition.Get(PathOf(clip, lane)))) times.push_back(TimeOf(key));
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end(), SameTime), times.end());
  return times;
}

const char* ValueField(const Json& key) {
  for (const char* field : {"post", "value", "pre"}) {
    if (key.Has(field)) return field;
  }
  return "value";
}

std::string InterpolationOf(const Json& key, const Json& clip) {
  const std::string& name = (key.Has("interpolation") ? key : clip)["interpolation"].string();
  if (name == "catmullrom") return "catmullRom";
  return name.empty() ? "linear" : name;
}

bool IsBezier(const Json& from, const Json& to, const Json& clip) {
  const std::string first = InterpolationOf(from, clip);
  const std::string second = InterpolationOf(to, clip);
  if (first == "step" || from.Has("easing")) return false;
  if (first == "catmullRom" || second == "catmullRom") return false;
  return first == "bezier" || second == "bezier";
}

const Json& AxisOf(const Json& value, int axis) {
  return value.is_array() ? value[static_cast<std::size_t>(axis)] : value;
}

Json WithAxis(const Json& value, int axis, Json item) {
  if (AxisOf(value, axis) == item) return value;
  Json::Array items{AxisOf(value, 0), AxisOf(value, 1), AxisOf(value, 2)};
  items[axis] = std::move(item);
  return WithoutSpans(std::move(items));
}

double SignOf(const Json& clip, std::string_view channel, int axis) {
  const std::string& axes = clip["axes"].string();
  if (axes == "bedrock") return channel == "pos" && axis == 1 ? -1 : 1;
  return axes == "blockbench" && (channel == "pos" || channel == "rot") && axis < 2 ? -1 : 1;
}

KeyRef SetKey(Definition& definition, const std::string& clip, const Lane& lane, double time,
              Json value) {
  const JsonPath path = PathOf(clip, lane);
  const Json channel = definition.Get(path);
  if (const std::optional<std::size_t> index = KeyAt(channel, time)) {
    definition.Set(path / *index / ValueField(channel[*index]), std::move(value));
    return {lane, *index};
  }
  const std::span<const Json> keys = KeysOf(channel);
  const auto next = std::ranges::find_if(keys, [&](const Json& key) { return TimeOf(key) > time; });
  const auto index = static_cast<std::size_t>(next - keys.begin());
  Json key;
  key.Set("time", Tidy(time));
  key.Set("value", WithoutSpans(std::move(value)));
  if (keys.empty()) {
    definition.Set(path, Json::Array{std::move(key)});
  } else {
    const Json& before = keys[index > 0 ? index - 1 : 0];
    if (before.Has("interpolation")) key.Set("interpolation", before["interpolation"].string());
    definition.Insert(path, std::move(key), index);
  }
  Lengthen(definition, clip, time);
  return {lane, index};
}

KeySet PlaceKeys(Definition& definition, const std::string& clip, const Lane& lane,
                 const Json::Array& added) {
  const std::span<const Json> keys = KeysOf(definition.Get(PathOf(clip, lane)));
  return Write(definition, clip, lane, Json::Array(keys.begin(), keys.end()), added);
}

KeySet MoveKeys(Definition& definition, const std::string& clip, const KeySet& keys, double seconds,
                bool copy) {
  std::set<Lane> lanes;
  for (const KeyRef& key : keys) {
    const Json& written = definition.Get(PathOf(clip, key));
    if (!written.is_object() || IsExpression(written["time"])) continue;
    lanes.insert(key.lane);
    seconds = std::max(seconds, -TimeOf(written));
  }
  if (SameTime(seconds, 0)) return keys;
  KeySet moved;
  for (const Lane& lane : lanes) {
    Json::Array kept;
    Json::Array added;
    const std::span<const Json> list = KeysOf(definition.Get(PathOf(clip, lane)));
    for (std::size_t i = 0; i < list.size(); ++i) {
      const bool moves = keys.contains({lane, i}) && !IsExpression(list[i]["time"]);
      if (!moves || copy) kept.push_back(list[i]);
      if (!moves) continue;
      added.push_back(copy ? WithoutSpans(list[i]) : list[i]);
      added.back().Set("time", Offset(list[i]["time"], seconds));
    }
    moved.merge(Write(definition, clip, lane, kept, added));
  }
  return moved;
}

void DeleteKeys(Definition& definition, const std::string& clip, const KeySet& keys) {
  for (const auto& key : std::views::reverse(keys)) {
    const JsonPath lane = PathOf(clip, key.lane);
    const bool exists = IsFormula(definition.Get(lane)) == (key.index == KeyRef::kFormula);
    if (!exists || !definition.Remove(PathOf(clip, key))) continue;
    if (definition.Get(lane).items().empty()) definition.Remove(lane);
    if (definition.Get(lane.Parent()).members().empty() && !key.lane.is_events())
      definition.Remove(lane.Parent());
  }
}

void SetInterpolation(Definition& definition, const std::string& clip, const KeySet& keys,
                      const std::string& interpolation, const std::string& easing) {
  const Json owner = definition.Get(ClipPath(clip));
  const Json name = InterpolationOf({}, owner) == interpolation ? Json() : Json(interpolation);
  for (const KeyRef& key : keys) {
    const JsonPath path = PathOf(clip, key);
    if (!key.lane.is_motion() || !definition.Get(path).is_object()) continue;
    definition.Set(path / "interpolation", name);
    definition.Set(path / "easing", easing.empty() ? Json() : Json(easing));
    if (interpolation != "bezier") continue;
    // A smooth neighbour would overrule the handle that faces it.
    for (std::size_t i = key.index > 0 ? key.index - 1 : 0; i <= key.index + 1; ++i) {
      const Json& other = definition.Get(path.Parent() / i);
      if (other.is_object() && InterpolationOf(other, owner) == "catmullRom")
        definition.Set(path.Parent() / i / "interpolation", name);
    }
  }
}

}  // namespace emberbox::editor::animate
