#include "weather_export.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "bedrock_particle/term.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/format.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters {
namespace {

using bedrock_particle::Term;
using bedrock_particle::Term3;

/// Seconds, as in the runtime: the life of a drop that hardly falls.
constexpr double kLongestCrossing = 60;
/// The cap where the count is a formula.
constexpr double kMostDrops = 16'000;

const format::Type& WeatherType() {
  for (const format::Type* type : format::NamedTypes(EffectFormat())) {
    if (type->name == "Weather") return *type;
  }
  return EffectFormat();
}

class WeatherLowering {
 public:
  WeatherLowering(Json weather, std::string_view tool, Diagnostics& diagnostics)
      : json_(std::move(weather)),
        weather_(json_, WeatherType()),
        tool_(tool),
        diagnostics_(diagnostics) {}

  void Apply(Json& emitter) const {
    Warn(json_, "has none that follows the camera, so drops fall at one speed round the emitter");
    if (weather_["sway"].number() != 0) Warn(json_["sway"], "drops cannot sway");
    const Json& area = weather_["area"];
    const Term3 velocity{Formula("velocity", 0), Formula("velocity", 1), Formula("velocity", 2)};
    const double height = area[1].number();
    const Term lifetime =
        height / Term::Call("max", {Term::Call("abs", {velocity[1]}), height / kLongestCrossing});
    const Term count = Formula("count", 0);

    // Half a life upwind, so that the middle of each drop's way is level with the emitter.
    Set(emitter, "shape",
        Json::Object{{"type", "box"},
                     {"size", Json::Array{area[0], 0, area[2]}},
                     {"offset", ToJson(velocity * (lifetime * -0.5))}});
    Set(emitter, "init",
        Json::Object{{"lifetime", lifetime.ToJson()},
                     {"velocity", ToJson(velocity)},
                     {"size", Copy("size")}});
    Json spawn = emitter["spawn"];
    if (spawn.Has("rate")) Warn(spawn["rate"], "gets only the weather's own rate");
    spawn.Set("rate", (count / lifetime).ToJson());
    if (!spawn.Has("max")) spawn.Set("max", std::ceil(count.constant().value_or(kMostDrops)) + 1);
    Set(emitter, "spawn", std::move(spawn));

    Json look = emitter["look"];
    if (json_.Has("color") && look.Has("color")) {
      Warn(look["color"], "gets the weather's colour, and not the look's too");
    }
    if (json_.Has("color")) look.Set("color", json_["color"]);
    if (weather_["streak"].boolean() && !look.Has("facing")) look.Set("facing", "lookAtDirection");
    if (!look.is_null()) Set(emitter, "look", std::move(look));
  }

 private:
  void Warn(const Json& place, std::string_view text) const {
    diagnostics_.Warning(place.span(), fmt::format("weather: {} {}", tool_, text));
  }

  static Json ToJson(const Term3& v) {
    return Json::Array{v[0].ToJson(), v[1].ToJson(), v[2].ToJson()};
  }

  /// A default has no place in the user's file, so it is given the weather's.
  [[nodiscard]] Json Copy(std::string_view field) const {
    return json_.Has(field) ? json_[field] : Json(weather_[field]).At(json_.span());
  }

  void Set(Json& emitter, std::string_view key, Json module) const {
    if (module.span().source == nullptr) module = std::move(module).At(json_.span());
    InheritSpans(module);
    emitter.Set(key, std::move(module));
  }

  /// One component of a field, as something that can be calculated with.
  [[nodiscard]] Term Formula(std::string_view field, std::size_t axis) const {
    const auto component = [&](const Json& value) -> const Json& {
      return value.is_array() ? value[axis] : value;
    };
    const Json& value = component(weather_[field]);
    if (value.is_string() && value.string().find(';') == std::string::npos) {
      return Term::Of(value.string());
    }
    if (!value.is_string() && !value.is_object()) return value.number();
    Warn(value,
         fmt::format("needs a number or one formula for {}, so it is the default", Quote(field)));
    return component(WeatherType().FindField(field)->fallback_value).number();
  }

  Json json_;
  format::Record weather_;
  std::string_view tool_;
  Diagnostics& diagnostics_;
};

}  // namespace

Json WithoutWeather(Json effect, std::string_view tool, Diagnostics& diagnostics) {
  if (!effect.Has("emitters")) return effect;
  for (Json& emitter : effect.Find("emitters")->MutableItems()) {
    if (!emitter.Has("weather")) continue;
    WeatherLowering(emitter["weather"], tool, diagnostics).Apply(emitter);
    emitter.Erase("weather");
  }
  return effect;
}

}  // namespace emberbox::converters
