#pragma once

#include <array>
#include <numbers>

#include "emberbox/geometry.h"

namespace emberbox::render {

[[nodiscard]] constexpr double Radians(double degrees) { return degrees * std::numbers::pi / 180; }

template <typename A, typename B>
[[nodiscard]] constexpr auto Dot(const std::array<A, 3>& a, const std::array<B, 3>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

[[nodiscard]] constexpr Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <typename T>
[[nodiscard]] constexpr std::array<T, 3> Minus(const std::array<T, 3>& a,
                                               const std::array<T, 3>& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

[[nodiscard]] constexpr Position Along(const Position& from, const Vec3& direction, double length) {
  return {from[0] + direction[0] * length, from[1] + direction[1] * length,
          from[2] + direction[2] * length};
}

[[nodiscard]] constexpr Position ToPosition(const Vec3& v) { return {v[0], v[1], v[2]}; }

}  // namespace emberbox::render
