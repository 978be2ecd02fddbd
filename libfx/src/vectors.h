#pragma once

#include <cmath>

#include "emberbox/geometry.h"

namespace emberbox::fx {

inline Vec3 Minus(const Vec3& a, const Vec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline float Dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

inline Vec3 Along(const Vec3& from, const Vec3& way, float distance) {
  return {from[0] + way[0] * distance, from[1] + way[1] * distance, from[2] + way[2] * distance};
}

inline Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline Vec3 UnitOr(const Vec3& v, const Vec3& otherwise) {
  const float length = std::sqrt(Dot(v, v));
  return length > 1e-12F && std::isfinite(length) ? Along({}, v, 1 / length) : otherwise;
}

}  // namespace emberbox::fx
