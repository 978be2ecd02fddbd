#pragma once

#include <cmath>
#include <span>

#include "emberbox/geometry.h"

namespace emberbox::model {

inline Vec3 Add(const Vec3& a, const Vec3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Vec3 Subtract(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Vec3 Scale(const Vec3& a, float s) { return {a[0] * s, a[1] * s, a[2] * s}; }
inline float Dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// In doubles, so that no square overflows.
inline double Length(const Vec3& a) {
  const double x = a[0];
  const double y = a[1];
  const double z = a[2];
  return std::sqrt(x * x + y * y + z * z);
}

/// Zero stays zero, and no component is -0.
inline Vec3 Normalize(const Vec3& a) {
  const double length = Length(a);
  if (!(length > 0)) return {};
  const auto unit = [&](float v) { return static_cast<float>(v / length) + 0.0F; };
  return {unit(a[0]), unit(a[1]), unit(a[2])};
}

/// Along the normal of a triangle or a quad, and as long as twice its area.
inline Vec3 AreaVector(std::span<const Vec3> corners) {
  return Cross(Subtract(corners[2], corners[0]),
               Subtract(corners[corners.size() == 4 ? 3 : 0], corners[1]));
}

}  // namespace emberbox::model
