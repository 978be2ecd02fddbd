#include "emberbox/camera.h"

#include <algorithm>
#include <cmath>

#include "emberbox/framing.h"
#include "vectors.h"

namespace emberbox {

using render::Along;
using render::Radians;

Vec3 Camera::forward() const { return render::Cross(up, right); }

View Camera::ToView() const {
  return {.eye = eye, .right = right, .up = up, .orthographic = orthographic};
}

std::array<float, 16> Camera::ViewProjection(float aspect) const {
  const Vec3 ahead = forward();
  const float depth = far_plane - near_plane;
  const float zoom =
      orthographic ? 2 / height : static_cast<float>(1 / std::tan(Radians(field_of_view) / 2));
  std::array<float, 16> matrix{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    matrix[axis * 4] = right[axis] * zoom / aspect;
    matrix[axis * 4 + 1] = up[axis] * zoom;
    matrix[axis * 4 + 2] = ahead[axis] * (orthographic ? 2 : far_plane + near_plane) / depth;
    matrix[axis * 4 + 3] = orthographic ? 0 : ahead[axis];
  }
  matrix[14] = -(orthographic ? far_plane + near_plane : 2 * far_plane * near_plane) / depth;
  matrix[15] = orthographic ? 1 : 0;
  return matrix;
}

void OrbitCamera::Orbit(double yaw_change, double pitch_change) {
  yaw = std::remainder(yaw + yaw_change, 360.0);
  pitch = std::clamp(pitch + pitch_change, -90.0, 90.0);
}

void OrbitCamera::Pan(double rightwards, double upwards) {
  const Camera camera = ToCamera();
  target = Along(Along(target, camera.right, rightwards * ViewHeight()), camera.up,
                 upwards * ViewHeight());
}

void OrbitCamera::Zoom(double factor) {
  if (factor > 0) distance = std::clamp(distance / factor, 1e-3, 1e9);
}

void OrbitCamera::Frame(const WorldBounds& bounds, double aspect) {
  Silhouette silhouette;
  silhouette.Add(bounds);
  *this = silhouette.Fit(*this, {.aspect = aspect});
}

double OrbitCamera::ViewHeight() const {
  return 2 * distance * std::tan(Radians(field_of_view) / 2);
}

Camera OrbitCamera::ToCamera() const {
  const auto sin_yaw = static_cast<float>(std::sin(Radians(yaw)));
  const auto cos_yaw = static_cast<float>(std::cos(Radians(yaw)));
  const auto sin_pitch = static_cast<float>(std::sin(Radians(pitch)));
  const auto cos_pitch = static_cast<float>(std::cos(Radians(pitch)));
  // The constant leaves room for a stage around something tiny.
  const auto reach = static_cast<float>(distance * 20 + 60);
  Camera camera{.right = {cos_yaw, 0, -sin_yaw},
                .up = {-sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch},
                .orthographic = orthographic,
                .field_of_view = static_cast<float>(field_of_view),
                .height = static_cast<float>(ViewHeight()),
                .near_plane = orthographic ? -reach : static_cast<float>(distance / 25),
                .far_plane = reach};
  camera.eye = Along(target, camera.forward(), -distance);
  return camera;
}

}  // namespace emberbox
