#include "editable/keys.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bake/key_fitter.h"
#include "emberbox/internal/molang_text.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::editable {
namespace {

bool Is(const Json& key, std::string_view mode) { return key["interpolation"].string() == mode; }

/// `this` is in the signs of the values that it stands among, so it turns round with them.
void MultiplyAxes(Json& values, const Vec3& factors) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Json& value = values.MutableItems()[axis];
    if (value.is_string() && factors[axis] < 0) {
      value = molang::ReplaceWords(value.string(), [](std::string_view word) {
        return std::string(ToLower(word) == "this" ? "(-this)" : word);
      });
    }
    value = molang::Multiply(value, factors[axis]);
  }
}

/// A held value as a straight line to a key that jumps.
void SpellOutSteps(Json::Array& keys) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!Is(keys[i], "step")) continue;
    keys[i].Set("interpolation", "linear");
    if (i + 1 < keys.size()) keys[i + 1].Set("pre", keys[i]["post"]);
  }
}

Json Rounded(const Vec4& value) {
  Json out;
  for (std::size_t axis = 0; axis < 3; ++axis) out.Push(std::round(value[axis] * 1e4) / 1e4 + 0.0);
  return out;
}

}  // namespace

Result<Json> TranslateKeys(const outline::Track& track, const Vec3& factors,
                           const Dialect& dialect) {
  if (!track.obstacle.empty()) return Failure(track.obstacle);
  Json out = track.value;
  Json::Array& keys = out.MutableItems();
  for (Json& key : keys) {
    if (key.Has("easing") && &key != &keys.back()) return Failure("easing");
    key.Erase("easing");
    if (Is(key, "bezier") && !dialect.has_steps_and_bezier) return Failure("Bezier keys");
    for (const char* handle : {"leftValue", "rightValue"}) {
      if (!std::ranges::all_of(key[handle].items(), &Json::is_number)) {
        return Failure("Molang in a Bezier handle");
      }
    }
    for (const char* field : {"pre", "post", "leftValue", "rightValue"}) {
      MultiplyAxes(*key.Find(field), factors);
    }
  }
  if (!dialect.has_steps_and_bezier) SpellOutSteps(keys);
  return out;
}

Json BakeKeys(const bake::Series<Vec3>& series, Channel channel,
              std::span<const bake::Sample> samples, const Json& original, bool loops,
              const Dialect& dialect) {
  std::vector<float> wanted;
  for (const Json& key : original.items()) wanted.push_back(key["time"].real());
  const float tolerance = kBakingTolerances.at(static_cast<std::size_t>(channel));
  const bake::Keys fitted = bake::FitLines(series, tolerance, samples, wanted, loops);
  Json::Array keys;
  for (std::size_t i = 0; i < (series.constant() ? 1 : fitted.times.size()); ++i) {
    Json key;
    key.Set("time", fitted.times[i]);
    key.Set("pre", Rounded(fitted.values[i]));
    key.Set("post", key["pre"]);
    key.Set("interpolation", fitted.stepped ? "step" : "linear");
    // A jump was sampled on each side, and becomes one key again.
    const auto sample = std::ranges::lower_bound(samples, fitted.times[i], {}, &bake::Sample::time);
    if (i > 1 && !fitted.stepped && sample->after_jump && sample[-1].time == fitted.times[i - 1]) {
      key.Set("pre", keys.back()["pre"]);
      keys.pop_back();
    }
    keys.push_back(std::move(key));
  }
  if (!dialect.has_steps_and_bezier) SpellOutSteps(keys);
  return keys;
}

Json ToOurKeys(Json keys) {
  for (Json& key : keys.MutableItems()) {
    if (key["pre"] != key["post"]) continue;
    key.Set("value", key["pre"]);
    key.Erase("pre");
    key.Erase("post");
  }
  return keys;
}

}  // namespace emberbox::converters::editable
