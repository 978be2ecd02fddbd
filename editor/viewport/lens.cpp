#include "viewport/lens.h"

#include <algorithm>
#include <cmath>

namespace emberbox::editor {

std::optional<Point> Ray::MeetPlane(const Point& point, const Point& normal) const {
  const double slope = glm::dot(direction, normal);
  if (!(std::abs(slope) > 1e-6 * glm::length(normal))) return std::nullopt;
  const double distance = glm::dot(point - origin, normal) / slope;
  return distance >= 0 ? std::optional(At(distance)) : std::nullopt;
}

Lens::Lens(const OrbitCamera& camera, QSizeF size)
    : size_(size.expandedTo({1, 1})), orthographic_(camera.orthographic) {
  const Camera lens = camera.ToCamera();
  eye_ = ToPoint(lens.eye);
  right_ = ToPoint(lens.right);
  up_ = ToPoint(lens.up);
  forward_ = ToPoint(lens.forward());
  near_ = lens.near_plane;
  pixel_ = camera.ViewHeight() / size_.height() / (orthographic_ ? 1 : camera.distance);
}

Ray Lens::RayAt(QPointF pixel) const {
  const Point aside =
      (right_ * (pixel.x() - size_.width() / 2) + up_ * (size_.height() / 2 - pixel.y())) * pixel_;
  if (orthographic_) return {eye_ + aside + forward_ * near_, forward_};
  return {eye_ + (forward_ + aside) * near_, glm::normalize(forward_ + aside)};
}

std::optional<QPointF> Lens::Project(const Point& point) const {
  const Point offset = point - eye_;
  if (!(glm::dot(offset, forward_) >= near_)) return std::nullopt;
  const double pixel = PixelSize(point);
  return QPointF(size_.width() / 2 + glm::dot(offset, right_) / pixel,
                 size_.height() / 2 - glm::dot(offset, up_) / pixel);
}

double Lens::PixelSize(const Point& point) const {
  return orthographic_ ? pixel_ : pixel_ * std::max(glm::dot(point - eye_, forward_), near_);
}

Point Lens::Sight(const Point& point) const {
  return orthographic_ || point == eye_ ? forward_ : glm::normalize(point - eye_);
}

}  // namespace emberbox::editor
