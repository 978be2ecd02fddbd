#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace emberbox::fx {

using LightCurve = std::array<float, 16>;

/// Luanti's curve at its default settings.
inline constexpr LightCurve kDefaultLightCurve = [] {
  LightCurve curve{0, 6, 15, 30, 50, 73, 98, 120, 139, 155, 168, 181, 196, 213, 234, 255};
  for (float& brightness : curve) brightness /= 255;
  return curve;
}();

/// Within 0 to 15; NaN is 0.
inline float ClampLevel(float level) { return level > 0 ? std::min(level, 15.0F) : 0; }

inline float SampleLightCurve(const LightCurve& curve, float level) {
  level = ClampLevel(level);
  const auto below = static_cast<std::size_t>(level);
  const float rise = curve[std::min<std::size_t>(below + 1, 15)] - curve[below];
  return curve[below] + rise * (level - static_cast<float>(below));
}

}  // namespace emberbox::fx
