#include "effects/value_kinds.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "document/values.h"
#include "effects/curve_keys.h"
#include "emberbox/internal/color.h"

namespace emberbox::editor {
namespace {

struct WideField {
  std::string_view object;
  std::string_view field;
  std::size_t width;
  bool vector;
};

constexpr std::array<WideField, 26> kWideFields{{
    {"Shape", "offset", 3, true},    {"Shape", "radius", 3, false},
    {"Shape", "axis", 3, true},      {"Shape", "normal", 3, true},
    {"Shape", "size", 3, true},      {"Shape", "from", 3, true},
    {"Shape", "to", 3, true},        {"Init", "direction", 3, true},
    {"Init", "velocity", 3, true},   {"Init", "size", 2, false},
    {"Aim", "origin", 3, true},      {"Aim", "direction", 3, true},
    {"Force", "position", 3, true},  {"Force", "axis", 3, true},
    {"Force", "velocity", 3, true},  {"Weather", "velocity", 3, true},
    {"Weather", "size", 2, false},   {"Motion", "acceleration", 3, true},
    {"Motion", "drag", 3, false},    {"Motion", "jitter", 3, false},
    {"Motion", "damping", 3, false}, {"Motion", "position", 3, true},
    {"Look", "size", 2, false},      {"Look", "direction", 3, true},
    {"Ribbon", "across", 3, true},   {"Sprite", "scale", 2, false},
}};

WideField FindWide(std::string_view object, std::string_view field) {
  for (const WideField& wide : kWideFields) {
    if (wide.object == object && wide.field == field) return wide;
  }
  return {object, field, 1, false};
}

bool HasComponents(const Json& value) {
  const auto wide = [](const Json& key) { return ValueOfKey(key).is_array(); };
  return value.is_array() || value["min"].is_array() || value["max"].is_array() ||
         std::ranges::any_of(value["curve"].items(), wide);
}

/// The typical numbers of `value`, each passed through `change`, in a list if it has components.
template <typename Change>
Json Numbers(const Json& value, std::size_t width, bool as_list, const Change& change) {
  const auto number = [&](std::size_t i) { return Tidy(change(TypicalValue(value, i)), 1e-6); };
  if (!as_list) return number(0);
  Json list;
  for (std::size_t i = 0; i < width; ++i) list.Push(number(i));
  return list;
}

std::string ExpressionOf(const Json& value) {
  if (value.is_string()) return value.string();
  if (value.Has("min")) {
    return fmt::format("math.random({}, {})", ExpressionOf(value["min"]),
                       ExpressionOf(value["max"]));
  }
  return fmt::format("{}", TypicalValue(value));
}

Vec4 NamedColor(const std::string& name, double index, const Json& table) {
  const Json& entry = table[name];
  const double last = static_cast<double>(entry.items().size()) - 1;
  const Json& hex =
      last >= 0 ? entry[static_cast<std::size_t>(std::clamp(index, 0.0, last))] : entry;
  return ParseHexColor(hex.string()).value_or(Vec4{1, 1, 1, 1});
}

/// A range or a curve, with `change` made to each value in it.
template <typename Change>
Json WithEachValue(Json value, const Change& change) {
  if (!value.Has("curve")) {
    for (const char* end : {"min", "max"}) value.Set(end, change(value[end]));
    return value;
  }
  CurveKeys curve(std::move(value));
  for (std::size_t i = 0; i < curve.keys().size(); ++i) {
    curve.SetWritten(i, change(ValueOfKey(curve.written(i))));
  }
  return curve.json();
}

}  // namespace

Json Shifted(const Json& value, double delta) {
  const auto shift = [delta](const Json& part) { return Shifted(part, delta); };
  if (delta == 0 && !value.is_null()) return value;
  if (value.is_object()) return WithEachValue(value, shift);
  if (!value.is_array()) return Offset(value.is_null() ? Json(0) : value, delta);
  Json list;
  for (const Json& item : value.items()) list.Push(shift(item));
  return list;
}

Json Shifted(const Json& value, const Position& delta, std::size_t width) {
  if (value.is_object()) {
    return WithEachValue(value, [&](const Json& part) { return Shifted(part, delta, width); });
  }
  Json list;
  for (std::size_t i = 0; i < std::max(width, value.items().size()); ++i) {
    list.Push(Shifted(value.is_array() ? value[i] : value, i < delta.size() ? delta[i] : 0));
  }
  return list;
}

double Tidy(double value, double precision) {
  const double scale = std::pow(10.0, -std::floor(std::log10(precision) + 1e-9));
  return std::round(value * scale) / scale + 0.0;
}

std::size_t WidthOfField(std::string_view object, std::string_view field) {
  return FindWide(object, field).width;
}

bool IsVectorField(std::string_view object, std::string_view field) {
  return FindWide(object, field).vector;
}

ValueKind KindOfValue(const Json& value) {
  if (value.is_array()) return ValueKind::kComponents;
  if (value.is_object()) return value.Has("curve") ? ValueKind::kCurve : ValueKind::kRange;
  return value.is_string() ? ValueKind::kExpression : ValueKind::kConstant;
}

double TypicalValue(const Json& value, std::size_t component) {
  switch (KindOfValue(value)) {
    case ValueKind::kComponents:
      return TypicalValue(value[component]);
    case ValueKind::kRange:
      return (TypicalValue(value["min"], component) + TypicalValue(value["max"], component)) / 2;
    case ValueKind::kCurve: {
      double largest = value["curve"].is_string() ? 1 : 0;
      for (const Json& key : value["curve"].items()) {
        const double here = TypicalValue(ValueOfKey(key), component);
        if (std::abs(here) > std::abs(largest)) largest = here;
      }
      return largest;
    }
    case ValueKind::kExpression: {
      double leading = 1;
      const std::string& text = value.string();
      std::from_chars(text.data(), text.data() + text.size(), leading);
      return std::isfinite(leading) ? leading : 1;
    }
    case ValueKind::kConstant:
      break;
  }
  return value.number(value.boolean() ? 1 : 0);
}

Json ConvertValue(const Json& value, ValueKind kind, std::size_t width) {
  if (KindOfValue(value) == kind) return value;
  const bool wide = width > 1 && HasComponents(value);
  const auto same = [](double x) { return x; };
  const auto scaled = [&](double factor) {
    return Numbers(value, width, wide, [&](double x) { return x * factor; });
  };
  const bool zero = scaled(1) == scaled(0);
  const auto shifted = [&](double by) {
    return Numbers(value, width, wide, [&](double x) { return x + by; });
  };
  switch (kind) {
    case ValueKind::kRange:
      if (zero)
        return Json::Object{{"min", shifted(wide ? -0.5 : 0)}, {"max", shifted(wide ? 0.5 : 1)}};
      return Json::Object{{"min", scaled(0.75)}, {"max", scaled(1.25)}};
    case ValueKind::kCurve:
      return Json::Object{
          {"curve", Json::Array{Json::Array{0, scaled(1)}, Json::Array{1, scaled(1)}}}};
    case ValueKind::kExpression:
      return ExpressionOf(wide ? Json(TypicalValue(value)) : value);
    case ValueKind::kComponents:
      return wide ? scaled(1) : Json(Json::Array(width, value.is_null() ? Json(0) : value));
    case ValueKind::kConstant:
      break;
  }
  return Numbers(value, 1, false, same);
}

ColorKind KindOfColor(const Json& color) {
  if (color.is_array()) return ColorKind::kChannels;
  if (color.Has("gradient")) return ColorKind::kGradient;
  if (color.Has("entry")) return ColorKind::kEntry;
  if (color.Has("fadeIn")) return ColorKind::kFadeIn;
  if (color.Has("fadeOut")) return ColorKind::kFadeOut;
  if (color.is_object()) return ColorKind::kRange;
  return color.is_string() && !color.string().starts_with('#') ? ColorKind::kNamed
                                                               : ColorKind::kSolid;
}

Vec4 TypicalColor(const Json& color, const Json& table) {
  Vec4 rgba{1, 1, 1, 1};
  switch (KindOfColor(color)) {
    case ColorKind::kSolid:
      return ParseHexColor(color.string()).value_or(rgba);
    case ColorKind::kGradient:
      rgba[3] = -1;  // The first of the most opaque stops.
      for (const Json& stop : color["gradient"].items()) {
        const Vec4 here = TypicalColor(ValueOfKey(stop), table);
        if (here[3] > rgba[3]) rgba = here;
      }
      rgba[3] = std::abs(rgba[3]);
      return rgba;
    case ColorKind::kRange:
      return TypicalColor(color["min"], table);
    case ColorKind::kFadeIn:
      return TypicalColor(color["fadeIn"], table);
    case ColorKind::kFadeOut:
      return TypicalColor(color["fadeOut"], table);
    case ColorKind::kNamed:
      return NamedColor(color.string(), 0, table);
    case ColorKind::kEntry:
      return NamedColor(color["entry"].string(), TypicalValue(color["index"]), table);
    case ColorKind::kChannels:
      break;
  }
  for (std::size_t c = 0; c < std::min<std::size_t>(color.items().size(), 4); ++c) {
    rgba[c] = static_cast<float>(std::clamp(TypicalValue(color[c]), 0.0, 1.0));
  }
  return rgba;
}

Json ConvertColor(const Json& color, ColorKind kind, const Json& table) {
  if (KindOfColor(color) == kind) return color;
  const Vec4 rgba = TypicalColor(color, table);
  const Json hex = HexOf(rgba);
  const std::string entry = table.members().empty() ? "tint" : table.members()[0].key;
  switch (kind) {
    case ColorKind::kGradient: {
      const Json clear = HexOf({rgba[0], rgba[1], rgba[2], 0});
      const bool rises = color.Has("fadeIn");
      return Json::Object{{"gradient", Json::Array{Json::Array{0, rises ? clear : hex},
                                                   Json::Array{1, rises ? hex : clear}}}};
    }
    case ColorKind::kRange:
      return Json::Object{{"min", hex},
                          {"max", HexOf({rgba[0] / 2, rgba[1] / 2, rgba[2] / 2, rgba[3]})}};
    case ColorKind::kFadeIn:
      return Json::Object{{"fadeIn", hex}};
    case ColorKind::kFadeOut:
      return Json::Object{{"fadeOut", hex}};
    case ColorKind::kChannels:
      return Json::Array{Tidy(rgba[0], 1e-3), Tidy(rgba[1], 1e-3), Tidy(rgba[2], 1e-3),
                         Tidy(rgba[3], 1e-3)};
    case ColorKind::kNamed:
      return entry;
    case ColorKind::kEntry:
      return Json::Object{{"entry", entry}};
    case ColorKind::kSolid:
      break;
  }
  return HexOf(rgba);
}

std::string HexOf(const Vec4& color) {
  std::string text = "#";
  for (const float channel : color) {
    text += fmt::format("{:02x}", std::lround(std::clamp(channel, 0.0F, 1.0F) * 255));
  }
  return text.ends_with("ff") ? text.substr(0, 7) : text;
}

}  // namespace emberbox::editor
