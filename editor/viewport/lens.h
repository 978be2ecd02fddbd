#pragma once

#include <QPointF>
#include <QSizeF>
#include <optional>

#include "emberbox/camera.h"
#include "viewport/space.h"

namespace emberbox::editor {

struct Ray {
  Point origin{0};
  Point direction{0, 0, -1};  ///< A unit vector.

  [[nodiscard]] Point At(double distance) const { return origin + direction * distance; }
  /// Nothing if the plane is behind the ray or along it.
  [[nodiscard]] std::optional<Point> MeetPlane(const Point& point, const Point& normal) const;
};

/// A camera and the size of its view: the way between the world and the widget's pixels.
class Lens {
 public:
  Lens(const OrbitCamera& camera, QSizeF size);

  [[nodiscard]] QSizeF size() const { return size_; }
  [[nodiscard]] const Point& right() const { return right_; }
  [[nodiscard]] const Point& up() const { return up_; }
  [[nodiscard]] const Point& forward() const { return forward_; }

  /// It starts at the near plane.
  [[nodiscard]] Ray RayAt(QPointF pixel) const;
  /// Nothing for a point that is not in front of the camera.
  [[nodiscard]] std::optional<QPointF> Project(const Point& point) const;
  /// The metres that one pixel spans at `point`, for things that keep their size on screen.
  [[nodiscard]] double PixelSize(const Point& point) const;
  /// The unit vector along which `point` is seen.
  [[nodiscard]] Point Sight(const Point& point) const;

 private:
  QSizeF size_;
  Point eye_;
  Point right_;
  Point up_;
  Point forward_;
  bool orthographic_;
  double near_;
  double pixel_;  // Metres; in perspective, at a depth of one metre.
};

}  // namespace emberbox::editor
