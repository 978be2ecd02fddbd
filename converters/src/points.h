#pragma once

#include <array>
#include <cstddef>

/// Vectors of doubles, which keep a file's decimals as they were typed.
namespace emberbox::converters {

template <std::size_t N>
using Numbers = std::array<double, N>;
using Point = Numbers<3>;

inline Point Add(const Point& a, const Point& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

inline Point Subtract(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Point Cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double Dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

}  // namespace emberbox::converters
