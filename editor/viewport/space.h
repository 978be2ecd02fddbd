#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/vec3.hpp>

#include "emberbox/geometry.h"

/// The editor's vector arithmetic, and the way to it from the runtime's plain arrays.
namespace emberbox::editor {

/// A place or a direction. Unless something says otherwise it is in world space, in metres.
using Point = glm::dvec3;
/// An affine transform. Columns 0 to 2 are its axes, and column 3 is its origin.
using Matrix = glm::dmat4;

inline Point ToPoint(const Vec3& v) { return {v[0], v[1], v[2]}; }
inline Point ToPoint(const Position& p) { return {p[0], p[1], p[2]}; }
inline Position ToPosition(const Point& p) { return {p.x, p.y, p.z}; }

inline Matrix ToMatrix(const Affine& affine) {
  Matrix matrix(1);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) matrix[column][row] = affine.rows[row][column];
  }
  return matrix;
}

inline Point Transform(const Matrix& m, const Point& point) { return {m * glm::dvec4(point, 1)}; }
inline Point Turn(const Matrix& m, const Point& direction) { return glm::dmat3(m) * direction; }

/// The unit vector along axis 0, 1 or 2.
inline Point Axis(int axis) {
  Point unit(0);
  unit[axis] = 1;
  return unit;
}

/// T(pos) * Rz * Ry * Rx * S(scale), as for a part. Angles are in degrees.
[[nodiscard]] Matrix Compose(const Point& pos, const Point& rot, const Point& scale = Point(1));

/// The angles that Compose needs to make `rotation`: of all that would do, the nearest to `guess`.
[[nodiscard]] Point AnglesOf(const glm::dmat3& rotation, const Point& guess = Point(0));

}  // namespace emberbox::editor
