#include "import/keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "emberbox/internal/easing.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters {
namespace {

/// GeckoLib's "in" curve of `t.x`, or nothing where it is the same as ours.
std::string CurveOf(std::string_view family, bool both_ways, std::optional<double> argument) {
  if (family == "step") {
    return fmt::format("math.floor(t.x * {0}) / {0}",
                       std::max(std::floor(argument.value_or(2)), 2.0));
  }
  if (family == "back" && (both_ways || argument.value_or(1) != 1)) {
    return fmt::format("t.x * t.x * (t.x + {} * (t.x - 1))", Tidy(1.70158 * argument.value_or(1)));
  }
  if (family == "elastic") {
    return fmt::format("1 - math.pow(math.cos(t.x * 90), 3) * math.cos(t.x * {})",
                       Tidy(180 * argument.value_or(1)));
  }
  if (family != "bounce") return "";
  // The lowest of a fall and three arcs, each of which dips `argument` times as far as the last.
  std::string curve = "7.5625 * t.x * t.x";
  double dip = 1;
  for (const auto& [middle, half] : {std::pair(6.0, 2.0), {9.0, 1.0}, {10.5, 0.5}}) {
    dip *= argument.value_or(0.5);
    curve = fmt::format("math.min({}, 1 + {} * (math.pow((11 * t.x - {}) / {}, 2) - 1))", curve,
                        Tidy(dip), middle, half);
  }
  return curve;
}

/// Molang that leaves the eased fraction of the way in `t.x`.
std::string Progress(double from, double to, std::string_view direction, std::string_view curve) {
  const std::string start =
      fmt::format("t.x = math.clamp((q.anim_time - {}) / {}, 0, 1); ", from, Tidy(to - from));
  if (direction == "out") return fmt::format("{}t.x = 1 - t.x; t.x = 1 - ({}); ", start, curve);
  if (direction != "in_out") return fmt::format("{}t.x = {}; ", start, curve);
  return fmt::format(
      "{}t.late = t.x > 0.5; t.x = 2 * math.min(t.x, 1 - t.x); t.x = ({}) / 2; "
      "t.x = t.late ? 1 - t.x : t.x; ",
      start, curve);
}

const Json& Axis(const Json& value, std::size_t axis) {
  return value.is_array() ? value[axis] : value;
}

std::string AsOperand(const Json& value) {
  return value.is_string() ? value.string() : WriteJsonLine(value);
}

/// Makes `key` hold a formula that follows the curve to the next key's value.
Result<> SetFormula(const std::string& progress, const Span& place, Json& key, const Json& next) {
  const Json& from = key.Has("post") ? key["post"] : key["value"];
  const Json& to = next.Has("pre") ? next["pre"] : next["value"];
  if (from == to) return {};
  Json formulas;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string ends = AsOperand(Axis(from, axis)) + ", " + AsOperand(Axis(to, axis));
    if (ends.find(';') != std::string::npos) return Failure("a value has several statements");
    formulas.Push(
        Axis(from, axis) == Axis(to, axis)
            ? Axis(from, axis)
            : Json(fmt::format("{}return math.lerp({}, t.x);", progress, ends)).At(place));
  }
  if (!key.Has("pre")) key.Set("pre", from);
  key.Erase("value");
  key.Set("post", std::move(formulas));
  key.Set("interpolation", "step");
  return {};
}

}  // namespace

bool IsBlank(const Json& value) {
  return value.is_null() || (value.is_string() && Trim(value.string()).empty());
}

Json Expression(const Json& value) {
  if (IsBlank(value) || value.ToNumber()) return Json(Tidy(value.number())).At(value.span());
  // Blockbench and GeckoLib let "v.t = 2; v.t * 3" end in its value. Bedrock has no such form.
  const std::string& text = value.string();
  const std::size_t end = text.rfind(';');
  if (end == std::string::npos) return value;
  const std::string last(Trim(std::string_view(text).substr(end + 1)));
  const bool assigns = std::ranges::any_of(molang::FindNames(last), &molang::NameUse::assigned);
  if (last.empty() || assigns || last.find_first_of("{}'") != std::string::npos ||
      ToLower(last).find("return") != std::string::npos) {
    return value;
  }
  return Json(text.substr(0, end + 1) + " return " + last + ";").At(value.span());
}

Json Seconds(const Json& value) {
  return value.ToNumber() ? Json(std::max(value.real(), 0.0F)).At(value.span()) : value;
}

void SetClipTiming(const Json& animation, Json& clip) {
  for (const auto& [theirs, ours] :
       {std::pair("anim_time_update", "clock"), std::pair("blend_weight", "weight"),
        std::pair("start_delay", "startDelay"), std::pair("loop_delay", "loopDelay")}) {
    if (!IsBlank(animation[theirs])) clip.Set(ours, Expression(animation[theirs]));
  }
}

void SetInstruction(const Json& text, Json& event) {
  const bool assigns =
      std::ranges::any_of(molang::FindNames(text.string()), &molang::NameUse::assigned);
  event.Set(assigns ? "script" : "name", assigns ? text : Json(Trim(text.string())));
}

Result<> SetEasing(const Json& theirs, Json& key, const Json& next) {
  std::string family = ToLower(theirs["easing"].string());
  if (family.empty() || family == "linear" || family == "none") return {};
  if (family == "catmullrom") {
    key.Set("interpolation", "catmullRom");
    return {};
  }
  std::string direction;
  for (const auto& [prefix, ours] :
       {std::pair<std::string_view, const char*>("easeinout", "in_out"),
        {"easein", "in"},
        {"easeout", "out"}}) {
    if (!family.starts_with(prefix)) continue;
    family.erase(0, prefix.size());
    direction = ours;
    break;
  }
  const std::string name = direction + "_" + family;
  if (name != "_step" && std::ranges::count(vm::EasingNames(), name) == 0) {
    return Failure("it is unknown");
  }
  const std::string curve =
      CurveOf(family, direction == "in_out", theirs["easingArgs"][0].ToNumber());
  const double from = key["time"].number();
  const double to = next["time"].number();
  if (curve.empty()) {
    key.Set("easing", name);
  } else if (Tidy(to - from) > 0) {
    return SetFormula(Progress(from, to, direction, curve), theirs["easing"].span(), key, next);
  }
  return {};
}

}  // namespace emberbox::converters
