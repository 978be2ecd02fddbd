#include "viewport/space.h"

#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/trigonometric.hpp>

namespace emberbox::editor {

Matrix Compose(const Point& pos, const Point& rot, const Point& scale) {
  Matrix matrix = glm::translate(Matrix(1), pos);
  for (int axis = 2; axis >= 0; --axis) {
    if (rot[axis] != 0) matrix = glm::rotate(matrix, glm::radians(rot[axis]), Axis(axis));
  }
  return glm::scale(matrix, scale);
}

Point AnglesOf(const glm::dmat3& rotation, const Point& guess) {
  const auto angle = [](double sine, double cosine) {
    return glm::degrees(std::atan2(sine, cosine));
  };
  const auto unwrap = [&](Point angles) {
    for (int axis = 0; axis < 3; ++axis) {
      angles[axis] = guess[axis] + std::remainder(angles[axis] - guess[axis], 360.0);
    }
    return angles;
  };
  const double cos_y = std::hypot(rotation[0].x, rotation[0].y);
  const double y = angle(-rotation[0].z, cos_y);
  if (cos_y < 1e-6) {
    // X and Z now turn about one line, so Z can stay as it was.
    const double both = angle(-rotation[2].y, rotation[1].y);
    return unwrap({y > 0 ? both + guess.z : both - guess.z, y, guess.z});
  }
  const double x = angle(rotation[1].z, rotation[2].z);
  const double z = angle(rotation[0].y, rotation[0].x);
  const Point first = unwrap({x, y, z});
  const Point second = unwrap({x + 180, 180 - y, z + 180});
  return glm::distance(first, guess) <= glm::distance(second, guess) + 1e-6 ? first : second;
}

}  // namespace emberbox::editor
