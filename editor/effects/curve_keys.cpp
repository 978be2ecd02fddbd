#include "effects/curve_keys.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "effects/value_kinds.h"

namespace emberbox::editor {
namespace {

using Segment = CurveKeys::Segment;

constexpr double kFinest = 1e-4;

Json Sloped(double time, double value, double slope) {
  return Json::Object{{"time", time}, {"value", value}, {"slope", slope}};
}

Json Pairs(std::initializer_list<std::pair<double, Json>> keys) {
  Json list;
  for (const auto& [time, value] : keys) list.Push(Json::Array{time, value});
  return list;
}

Json Curve(Json keys, const char* interpolation = nullptr) {
  Json curve = Json::Object{{"curve", std::move(keys)}};
  if (interpolation != nullptr) curve.Set("interpolation", interpolation);
  return curve;
}

/// t, 1 − t, t² or 1 − t².
Json Shorthand(const std::string& name) {
  const double to = name.ends_with("In") ? 1 : 0;
  if (!name.starts_with("ease")) return Curve(Pairs({{0, 1 - to}, {1, to}}));
  return Curve(Json::Array{Sloped(0, 1 - to, 0), Sloped(1, to, 4 * to - 2)}, "cubic");
}

Segment SegmentNamed(const std::string& name) {
  if (name == "step") return Segment::kStep;
  return name == "cubic" || name == "smooth" ? Segment::kCubic : Segment::kLinear;
}

bool IsPlain(const Json& value) {
  return value.is_array() ? std::ranges::all_of(value.items(), IsPlain)
                          : value.ToNumber().has_value();
}

std::array<double, 4> Typical(const Json& value) {
  return {TypicalValue(value, 0), TypicalValue(value, 1), TypicalValue(value, 2),
          TypicalValue(value, 3)};
}

}  // namespace

const Json& ValueOfKey(const Json& key) {
  if (key.items().size() == 2) return key[1];
  return key.Has("time") ? key["value"] : key;
}

CurveKeys::CurveKeys(Json curve, Json table)
    : json_(std::move(curve)), table_(std::move(table)), is_gradient_(json_.Has("gradient")) {
  if (const Json name = json_["curve"]; name.is_string()) {
    json_.Erase("interpolation");
    const Json written = Shorthand(name.string());
    for (const JsonMember& member : written.members()) json_.Set(member.key, member.value);
  }
  if (json_[list_name()].items().empty()) {
    json_.Set(list_name(), Pairs({{0, is_gradient_ ? Json("#ffffff") : Json(0)}}));
  }
  Json::Array& list = List();
  const auto last = static_cast<double>(std::max<std::size_t>(list.size() - 1, 1));
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i].items().size() == 2 || list[i].Has("time")) continue;
    list[i] = Json::Array{Tidy(static_cast<double>(i) / last, kFinest), list[i]};
  }
  Read();
}

Json::Array& CurveKeys::List() { return json_.Find(list_name())->MutableItems(); }

void CurveKeys::Read() {
  keys_.clear();
  channels_ = is_gradient_ ? 4 : 1;
  for (const Json& item : List()) {
    const Json& value = ValueOfKey(item);
    Key key{.item = keys_.size(), .time = (item.is_array() ? item[0] : item["time"]).number()};
    if (is_gradient_) {
      std::ranges::copy(TypicalColor(value, table_), key.value.begin());
      key.plain = KindOfColor(value) == ColorKind::kSolid;
    } else {
      key.value = Typical(value);
      key.plain = IsPlain(value);
      channels_ = std::clamp<std::size_t>(value.items().size(), channels_, 4);
    }
    key.left = item.Has("left") ? Typical(item["left"]) : key.value;
    key.slope = Typical(item["slope"]);
    key.left_slope = item.Has("leftSlope") ? Typical(item["leftSlope"]) : key.slope;
    key.to_next =
        SegmentNamed((item.Has("interpolation") ? item : json_)["interpolation"].string());
    keys_.push_back(key);
  }
  std::ranges::stable_sort(keys_, {}, &Key::time);
  if (json_["interpolation"].string() != "smooth") return;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const Key& before = keys_[i > 0 ? i - 1 : i];
    const Key& after = keys_[std::min(i + 1, keys_.size() - 1)];
    for (std::size_t c = 0; c < 4; ++c) {
      keys_[i].left_slope[c] = keys_[i].slope[c] =
          after.time > before.time ? (after.left[c] - before.value[c]) / (after.time - before.time)
                                   : 0;
    }
  }
}

double CurveKeys::Sample(double time, std::size_t channel) const {
  const auto to = std::ranges::upper_bound(keys_, time, {}, &Key::time);
  if (to == keys_.begin()) return keys_.empty() ? 0 : to->left[channel];
  const Key& from = *std::prev(to);
  if (to == keys_.end() || from.to_next == Segment::kStep) return from.value[channel];
  const double width = to->time - from.time;
  const double u = (time - from.time) / width;
  if (from.to_next == Segment::kLinear) return std::lerp(from.value[channel], to->left[channel], u);
  return std::lerp(from.value[channel], to->left[channel], u * u * (3 - 2 * u)) +
         width * u * (1 - u) * (from.slope[channel] * (1 - u) - to->left_slope[channel] * u);
}

Vec4 CurveKeys::SampleColor(double time) const {
  Vec4 color{};
  for (std::size_t c = 0; c < 4; ++c) {
    color[c] = static_cast<float>(std::clamp(Sample(time, c), 0.0, 1.0));
  }
  return color;
}

Json CurveKeys::Write(const std::array<double, 4>& numbers) const {
  if (channels_ == 1) return Tidy(numbers[0], kFinest);
  Json list;
  for (std::size_t c = 0; c < channels_; ++c) list.Push(Tidy(numbers[c], kFinest));
  return list;
}

Json& CurveKeys::MutableValue(std::size_t index) {
  Json& item = List()[keys_[index].item];
  if (item.is_array()) return item.MutableItems()[1];
  if (!item.Has("value")) item.Set("value", 0);
  return *item.Find("value");
}

Json& CurveKeys::FullKey(std::size_t index) {
  Json& item = List()[keys_[index].item];
  if (item.is_array()) item = Json::Object{{"time", item[0]}, {"value", item[1]}};
  return item;
}

void CurveKeys::SetTime(std::size_t index, double time) {
  // Keys at one time are ordered as in the file, so a key may meet only a neighbour that agrees.
  const auto gap = [&](std::size_t a) { return keys_[a].item < keys_[a + 1].item ? 0 : kFinest; };
  if (index > 0) time = std::max(time, keys_[index - 1].time + gap(index - 1));
  if (index + 1 < keys_.size()) time = std::min(time, keys_[index + 1].time - gap(index));
  Json& item = List()[keys_[index].item];
  (item.is_array() ? item.MutableItems()[0] : *item.Find("time")) = time;
  Read();
}

void CurveKeys::SetValue(std::size_t index, std::size_t channel, double value) {
  if (!keys_[index].plain) return;
  Json& written = MutableValue(index);
  if (channels_ > 1 && written.items().size() != channels_) written = Write(keys_[index].value);
  (channels_ > 1 ? written.MutableItems()[channel] : written) = value;
  Read();
}

void CurveKeys::SetWritten(std::size_t index, Json value) {
  MutableValue(index) = std::move(value);
  Read();
}

void CurveKeys::SetColor(std::size_t index, const Vec4& color) { SetWritten(index, HexOf(color)); }

void CurveKeys::BakeSlopes() {
  if (json_["interpolation"].string() != "smooth") return;
  json_.Set("interpolation", "cubic");
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    FullKey(i).Set("slope", Write(keys_[i].slope));
    FullKey(i).Erase("leftSlope");
  }
}

void CurveKeys::SetSlope(std::size_t index, std::size_t channel, double slope, Side side) {
  BakeSlopes();
  Key key = keys_[index];
  if (side != Side::kLeft) key.slope[channel] = slope;
  if (side != Side::kRight) key.left_slope[channel] = slope;
  Json& item = FullKey(index);
  item.Set("slope", Write(key.slope));
  if (key.slope == key.left_slope) {
    item.Erase("leftSlope");
  } else {
    item.Set("leftSlope", Write(key.left_slope));
  }
  Read();
}

void CurveKeys::SetSegment(std::size_t index, Segment segment) {
  constexpr std::array kNames{"linear", "step", "cubic"};
  FullKey(index).Set("interpolation", kNames.at(static_cast<std::size_t>(segment)));
  Read();
}

void CurveKeys::SetInterpolation(const std::string& name) {
  if (name == "cubic") BakeSlopes();
  for (Json& key : List()) {
    if (key.is_object()) key.Erase("interpolation");
  }
  json_.Set("interpolation", name);
  if (name == "linear") json_.Erase("interpolation");
  Read();
}

std::size_t CurveKeys::Insert(double time) {
  const auto index = static_cast<std::size_t>(
      std::ranges::upper_bound(keys_, time, {}, &Key::time) - keys_.begin());
  std::array<double, 4> value{};
  std::array<double, 4> slope{};
  for (std::size_t c = 0; c < channels_; ++c) {
    value[c] = Sample(time, c);
    slope[c] = (Sample(time + 1e-6, c) - value[c]) / 1e-6;
  }
  const Segment segment = keys_[index > 0 ? index - 1 : 0].to_next;
  const std::size_t item = index > 0 ? keys_[index - 1].item + 1 : 0;
  List().insert(List().begin() + static_cast<std::ptrdiff_t>(item),
                Json::Array{time, is_gradient_ ? Json(HexOf(SampleColor(time))) : Write(value)});
  Read();
  if (is_gradient_) return index;
  if (keys_[index].to_next != segment) SetSegment(index, segment);
  if (segment == Segment::kCubic && json_["interpolation"].string() != "smooth") {
    FullKey(index).Set("slope", Write(slope));
    Read();
  }
  return index;
}

void CurveKeys::Remove(std::size_t index) {
  if (keys_.size() < 2) return;
  List().erase(List().begin() + static_cast<std::ptrdiff_t>(keys_[index].item));
  Read();
}

void CurveKeys::Reverse() {
  const auto negated = [&](std::array<double, 4> slope) {
    for (double& component : slope) component = -component;
    return Write(slope);
  };
  const double sum = keys_.front().time + keys_.back().time;
  Json::Array mirrored;
  for (std::size_t i = keys_.size(); i-- > 0;) {
    const Key& key = keys_[i];
    const Json& item = List()[key.item];
    Json full = Json::Object{{"time", Tidy(sum - key.time, kFinest)},
                             {"value", item.Has("left") ? item["left"] : ValueOfKey(item)}};
    if (item.Has("left")) full.Set("left", item["value"]);
    if (item.Has("slope") || item.Has("leftSlope")) full.Set("slope", negated(key.left_slope));
    if (item.Has("leftSlope")) full.Set("leftSlope", negated(key.slope));
    if (i > 0 && List()[keys_[i - 1].item].Has("interpolation")) {
      full.Set("interpolation", List()[keys_[i - 1].item]["interpolation"]);
    }
    mirrored.push_back(full.members().size() > 2 ? full : Json::Array{full["time"], full["value"]});
  }
  List() = std::move(mirrored);
  Read();
}

void CurveKeys::Apply(const Json& preset) {
  std::array<double, 4> height{};
  for (std::size_t c = 0; c < channels_; ++c) height[c] = TypicalValue(json_, c);
  if (height == std::array<double, 4>{}) height.fill(1);
  const auto scale = [&](Json& number) {
    std::array<double, 4> scaled = height;
    for (double& component : scaled) component *= number.number();
    number = Write(scaled);
  };
  List() = {preset[list_name()].items().begin(), preset[list_name()].items().end()};
  for (Json& key : List()) {
    if (is_gradient_) break;
    scale(key.is_array() ? key.MutableItems()[1] : *key.Find("value"));
    if (Json* slope = key.Find("slope")) scale(*slope);
  }
  json_.Erase("interpolation");
  if (preset.Has("interpolation")) json_.Set("interpolation", preset["interpolation"]);
  Read();
}

std::vector<CurvePreset> CurvePresets() {
  return {
      {"Flat", Curve(Pairs({{0, 1}, {1, 1}}))},
      {"Rise", Shorthand("fadeIn")},
      {"Fall", Shorthand("fadeOut")},
      {"Slow rise", Shorthand("easeIn")},
      {"Slow fall", Shorthand("easeOut")},
      {"Quick rise", Curve(Json::Array{Sloped(0, 0, 3), Sloped(1, 1, 0)}, "cubic")},
      {"Quick fall", Curve(Json::Array{Sloped(0, 1, -3), Sloped(1, 0, 0)}, "cubic")},
      {"Swell", Curve(Pairs({{0, 0}, {0.5, 1}, {1, 0}}), "cubic")},
      {"Pop", Curve(Pairs({{0, 0}, {0.15, 1}, {1, 0}}), "cubic")},
      {"In, hold, out", Curve(Pairs({{0, 0}, {0.15, 1}, {0.7, 1}, {1, 0}}))},
      {"Blink", Curve(Pairs({{0, 1}, {0.25, 0}, {0.5, 1}, {0.75, 0}}), "step")},
  };
}

std::vector<CurvePreset> GradientPresets() {
  const auto stops = [](std::initializer_list<std::pair<double, Json>> list) {
    return Json(Json::Object{{"gradient", Pairs(list)}});
  };
  return {
      {"Fire", stops({{0, "#fff2b0"}, {0.25, "#ffb030"}, {0.65, "#e04812c0"}, {1, "#50100000"}})},
      {"Embers", stops({{0, "#ffe080"}, {0.6, "#ff6018"}, {1, "#a0180000"}})},
      {"Smoke", stops({{0, "#50505000"}, {0.2, "#686868a0"}, {1, "#a8a8a800"}})},
      {"Steam", stops({{0, "#ffffff00"}, {0.15, "#f0f6ff90"}, {1, "#dce8f400"}})},
      {"Water", stops({{0, "#e8f8ff"}, {0.5, "#58a8f0d0"}, {1, "#2860c800"}})},
      {"Magic", stops({{0, "#ffffff"}, {0.25, "#70e0ff"}, {0.7, "#a050ffc0"}, {1, "#5010a000"}})},
      {"Poison", stops({{0, "#e0ff70"}, {0.5, "#58c830c0"}, {1, "#18582800"}})},
      {"Rainbow", stops({{0, "#ff4040"},
                         {0.25, "#ffe040"},
                         {0.5, "#40e060"},
                         {0.75, "#40a0ff"},
                         {1, "#c050ff"}})},
      {"Fade out", stops({{0, "#ffffff"}, {1, "#ffffff00"}})},
  };
}

}  // namespace emberbox::editor
