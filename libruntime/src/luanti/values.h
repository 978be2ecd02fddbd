#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "emberbox/internal/json.h"
#include "emberbox/luanti.h"

/// Luanti's tweens as our values.
namespace emberbox::luanti {

inline Json AsValue(float value) { return value; }
inline Json AsValue(const Vec2& value) {
  return value[0] == value[1] ? Json(value[0]) : Json(value);
}
inline Json AsValue(const Vec3& value) { return value; }

/// `curve`, with the tween's start, repeats and style.
template <typename T>
Json Paced(Json curve, const Tween<T>& tween) {
  constexpr std::array<std::string_view, 4> kModes{"forward", "reverse", "pulse", "flicker"};
  if (tween.start > 0) curve.Set("start", std::min(tween.start, 1.0F));
  if (tween.reps != 1) curve.Set("repeat", tween.reps);
  if (tween.style != TweenStyle::kForward) curve.Set("mode", kModes[static_cast<int>(tween.style)]);
  return curve;
}

/// A straight line between two values as `input` goes from 0 to 1.
inline Json Line(Json first, Json last, std::string_view input) {
  const Json::Array keys{Json::Array{0, std::move(first)}, Json::Array{1, std::move(last)}};
  return Json::Object{{"curve", keys}, {"input", input}};
}

/// Leaves out a value that is empty or is the default.
inline void SetUnless(Json& object, std::string_view key, Json value, const Json& usual = {}) {
  if (!value.is_null() && value != usual) object.Set(key, std::move(value));
}

}  // namespace emberbox::luanti
