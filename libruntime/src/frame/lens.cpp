#include "frame/lens.h"

#include <algorithm>
#include <numbers>

namespace emberbox::frame {

Lens::Lens(const ebx_view& given)
    : view(given), forward(Cross(ToVec3(given.up), ToVec3(given.right))) {
  const bool flat = view.orthographic;
  const Vec3 right = ToVec3(view.right);
  const Vec3 up = ToVec3(view.up);
  const float zoom =
      flat ? 2 / view.height
           : static_cast<float>(1 / std::tan(view.field_of_view * std::numbers::pi / 180 / 2));
  const auto side = [&](const Vec3& axis, float reach) {
    return flat ? Side{axis, reach} : Side{axis, 0, reach, std::sqrt(1 + reach * reach)};
  };
  sides = {side(right, view.aspect / zoom), side(up, 1 / zoom)};

  const float depth = view.far_plane - view.near_plane;
  const float sum = view.far_plane + view.near_plane;
  std::array<float, 16>& matrix = view_projection;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    matrix[axis * 4] = right[axis] * zoom / view.aspect;
    matrix[axis * 4 + 1] = up[axis] * zoom;
    matrix[axis * 4 + 2] = forward[axis] * (flat ? 2 : sum) / depth;
    matrix[axis * 4 + 3] = flat ? 0 : forward[axis];
  }
  matrix[14] = -(flat ? sum : 2 * view.far_plane * view.near_plane) / depth;
  matrix[15] = flat ? 1 : 0;
  for (std::size_t column = 0; column < 4 && view.depth_zero_to_one; ++column)
    matrix[column * 4 + 2] = (matrix[column * 4 + 2] + matrix[column * 4 + 3]) / 2;
}

bool Lens::Sees(const ebx_quad& quad, const ebx_axes& axes) const {
  const Vec3 right = ToVec3(axes.right);
  const Vec3 up = ToVec3(axes.up);
  // Axes may be scaled, and need not be square to each other.
  const float stretch = std::max(Dot(right, right), Dot(up, up)) + std::abs(Dot(right, up));
  const float diagonal = quad.size[0] * quad.size[0] + quad.size[1] * quad.size[1];
  return Sees(ToVec3(quad.position), std::sqrt(diagonal * stretch) / 2);
}

}  // namespace emberbox::frame
