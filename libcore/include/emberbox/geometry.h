#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>

namespace emberbox {

using Vec2 = std::array<float, 2>;
using Vec3 = std::array<float, 3>;
using Vec4 = std::array<float, 4>;

/// A place in the world, in metres. Doubles keep it exact far from the origin.
using Position = std::array<double, 3>;

/// The top three rows of a 4x4 matrix that acts on column vectors. Column 3 is the translation.
struct Affine {
  std::array<Vec4, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

  [[nodiscard]] constexpr Vec3 Direction(const Vec3& v) const {
    Vec3 out{};
    for (std::size_t r = 0; r < 3; ++r) {
      out[r] = rows[r][0] * v[0] + rows[r][1] * v[1] + rows[r][2] * v[2];
    }
    return out;
  }

  [[nodiscard]] constexpr Vec3 Point(const Vec3& p) const {
    const Vec3 d = Direction(p);
    return {d[0] + rows[0][3], d[1] + rows[1][3], d[2] + rows[2][3]};
  }

  /// The transform that applies `b` first and then `a`.
  friend constexpr Affine operator*(const Affine& a, const Affine& b) {
    Affine out;
    for (std::size_t r = 0; r < 3; ++r) {
      for (std::size_t c = 0; c < 4; ++c) {
        out.rows[r][c] =
            a.rows[r][0] * b.rows[0][c] + a.rows[r][1] * b.rows[1][c] + a.rows[r][2] * b.rows[2][c];
      }
      out.rows[r][3] += a.rows[r][3];
    }
    return out;
  }

  friend bool operator==(const Affine&, const Affine&) = default;
};

/// An axis-aligned box. It starts empty.
template <typename T>
struct BasicBounds {
  static constexpr T kFar = std::numeric_limits<T>::infinity();
  std::array<T, 3> min{kFar, kFar, kFar};
  std::array<T, 3> max{-kFar, -kFar, -kFar};

  [[nodiscard]] constexpr bool empty() const { return !(min[0] <= max[0]); }

  constexpr void Include(const std::array<T, 3>& point) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      min[axis] = std::min(min[axis], point[axis]);
      max[axis] = std::max(max[axis], point[axis]);
    }
  }

  constexpr void Merge(const BasicBounds& other) {
    if (other.empty()) return;
    Include(other.min);
    Include(other.max);
  }
};

using Bounds = BasicBounds<float>;
using WorldBounds = BasicBounds<double>;

}  // namespace emberbox
