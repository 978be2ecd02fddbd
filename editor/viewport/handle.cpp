#include "viewport/handle.h"

#include <QLineF>
#include <QPainter>
#include <QPainterPath>
#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <utility>

#include "viewport/overlay.h"

namespace emberbox::editor {
namespace {

using Kind = Handle::Kind;

// In pixels.
constexpr double kArrowStart = 14;
constexpr double kArrowEnd = 82;
constexpr double kPlaneStart = 22;
constexpr double kPlaneEnd = 38;
constexpr double kRingRadius = 72;
constexpr double kDotRadius = 5.5;
constexpr double kReach = 8;

/// Below this sine or cosine, a line is seen end on or a plane edge on.
constexpr double kGrazing = 0.2;

double Dot(QPointF a, QPointF b) { return QPointF::dotProduct(a, b); }
double Length(QPointF a) { return std::sqrt(Dot(a, a)); }

/// The nearer half of a ring, or all of it if it faces the camera.
std::vector<Point> RingPoints(const Handle& handle, const Point& sight, double pixel) {
  constexpr int kPieces = 48;
  const Point axis = glm::normalize(handle.axis);
  const bool whole = std::abs(glm::dot(axis, sight)) > 0.94;
  const Point aside =
      glm::normalize(glm::cross(axis, whole ? Axis(std::abs(axis.x) < 0.7 ? 0 : 1) : sight));
  const Point towards = glm::cross(axis, aside);
  std::vector<Point> points;
  for (int i = 0; i <= kPieces; ++i) {
    const double angle = (1.0 * i / kPieces - 0.5) * std::numbers::pi * (whole ? 2 : 1.15);
    points.push_back(handle.origin +
                     (towards * std::cos(angle) + aside * std::sin(angle)) * (kRingRadius * pixel));
  }
  return points;
}

/// The handle on screen: a point, a line, a square or an arc. Empty if it cannot be dragged.
QPolygonF OutlineOf(const Handle& handle, const Lens& lens) {
  const double pixel = lens.PixelSize(handle.origin);
  const Point sight = lens.Sight(handle.origin);
  if (!(glm::length(handle.axis) > 0 && glm::length(handle.second) > 0)) return {};
  const Point axis = glm::normalize(handle.axis);
  const Point second = glm::normalize(handle.second);
  const auto at = [&](double a, double b) {
    return handle.origin + (axis * a + second * b) * pixel;
  };
  std::vector<Point> points{handle.origin};
  if (handle.kind == Kind::kRing) {
    points = RingPoints(handle, sight, pixel);
  } else if (handle.kind == Kind::kPlane) {
    if (std::abs(glm::dot(glm::cross(axis, second), sight)) < kGrazing) return {};
    points = {at(kPlaneStart, kPlaneStart), at(kPlaneEnd, kPlaneStart), at(kPlaneEnd, kPlaneEnd),
              at(kPlaneStart, kPlaneEnd)};
  } else if (handle.kind != Kind::kFree) {
    if (glm::length(glm::cross(axis, sight)) < kGrazing) return {};
    if (handle.kind != Kind::kKnob) points = {at(kArrowStart, 0), at(kArrowEnd, 0)};
  }
  QPolygonF outline;
  for (const Point& point : points) {
    const std::optional<QPointF> projected = lens.Project(point);
    if (!projected) return {};
    outline << *projected;
  }
  return outline;
}

double DistanceToSegment(QPointF pixel, QPointF from, QPointF to) {
  const QPointF run = to - from;
  const double share = std::clamp(Dot(pixel - from, run) / std::max(Dot(run, run), 1e-9), 0.0, 1.0);
  return Length(pixel - from - run * share);
}

/// The multiples of `a` and `b` whose sum is nearest to `offset`.
std::pair<double, double> Resolve(const Point& offset, const Point& a, const Point& b) {
  const Point normal = glm::cross(a, b);
  const double area = glm::dot(normal, normal);
  if (!(area > 0)) return {};
  return {glm::dot(glm::cross(offset, b), normal) / area,
          glm::dot(glm::cross(a, offset), normal) / area};
}

}  // namespace

std::optional<double> DistanceTo(const Handle& handle, const Lens& lens, QPointF pixel) {
  const QPolygonF outline = OutlineOf(handle, lens);
  if (outline.isEmpty()) return std::nullopt;
  double distance = Length(pixel - outline.front()) - (outline.size() == 1 ? kDotRadius / 2 : 0);
  for (qsizetype i = 1; i < outline.size(); ++i) {
    distance = std::min(distance, DistanceToSegment(pixel, outline[i - 1], outline[i]));
  }
  if (handle.kind == Kind::kPlane) {
    distance = outline.containsPoint(pixel, Qt::OddEvenFill) ? 0 : distance + kReach / 2;
  }
  return distance <= kReach ? std::optional(distance) : std::nullopt;
}

std::optional<QPointF> GripOf(const Handle& handle, const Lens& lens) {
  const QPolygonF outline = OutlineOf(handle, lens);
  if (outline.isEmpty()) return std::nullopt;
  if (handle.kind == Kind::kPlane) return (outline[0] + outline[2]) / 2;
  return handle.kind == Kind::kRing ? outline[outline.size() * 5 / 12] : outline.back();
}

void PaintHandle(QPainter& painter, const Handle& handle, const Lens& lens, bool lit) {
  const QPolygonF outline = OutlineOf(handle, lens);
  if (outline.isEmpty()) return;
  QColor color = lit ? QColor(255, 236, 140) : handle.color;
  if (!handle.drag) color = QColor(150, 154, 162);
  const QPen rim(QColor(0, 0, 0, color.alpha() * 3 / 5), 1.25);
  const QPointF tip = outline.back();
  if (handle.kind == Kind::kPlane) {
    painter.setPen(QPen(color, 1.25));
    color.setAlpha(lit ? 190 : 95);
    painter.setBrush(color);
    return painter.drawPolygon(outline);
  }
  if (outline.size() > 1) {
    painter.setPen(QPen(QColor(0, 0, 0, 90), 4.5, Qt::SolidLine, Qt::RoundCap));
    painter.drawPolyline(outline);
    painter.setPen(QPen(color, 2.5, Qt::SolidLine, Qt::RoundCap));
    painter.drawPolyline(outline);
  }
  painter.setPen(rim);
  painter.setBrush(color);
  if (handle.kind == Kind::kArrow) {
    const QPointF run = (tip - outline.front()) / std::max(Length(tip - outline.front()), 1e-9);
    const QPointF aside(-run.y() * 5.5, run.x() * 5.5);
    painter.drawPolygon(QPolygonF({tip + run * 8, tip - run * 8 + aside, tip - run * 8 - aside}));
  } else if (handle.kind == Kind::kFree) {
    painter.drawEllipse(tip, kDotRadius, kDotRadius);
  } else if (handle.kind != Kind::kRing) {
    const QPointF half(kDotRadius, kDotRadius);
    painter.drawRoundedRect(QRectF(tip - half, tip + half), 2, 2);
  }
}

HandleTracker::HandleTracker(Handle handle, const Lens& lens, QPointF pressed)
    : handle_(std::move(handle)), lens_(lens), pressed_(pressed), last_(pressed) {}

const HandleDrag& HandleTracker::MoveTo(QPointF pixel, Qt::KeyboardModifiers modifiers) {
  drag_.modifiers = modifiers;
  handle_.kind == Kind::kRing ? Spin(pixel) : Slide(pixel);
  last_ = pixel;
  return drag_;
}

void HandleTracker::Slide(QPointF pixel) {
  const Point& axis = handle_.axis;
  const bool on_line = handle_.kind != Kind::kPlane && handle_.kind != Kind::kFree;
  Point normal = handle_.kind == Kind::kPlane ? glm::cross(axis, handle_.second) : lens_.forward();
  // A line is followed in the plane through it that most nearly faces the camera.
  if (on_line) normal = glm::cross(axis, glm::cross(lens_.Sight(handle_.origin), axis));
  const std::optional<Point> from = lens_.RayAt(pressed_).MeetPlane(handle_.origin, normal);
  const std::optional<Point> to = lens_.RayAt(pixel).MeetPlane(handle_.origin, normal);
  if (!from || !to) return;
  drag_.offset = *to - *from;
  if (on_line) {
    drag_.along = glm::dot(drag_.offset, axis) / glm::dot(axis, axis);
    drag_.offset = axis * drag_.along;
  } else {
    std::tie(drag_.along, drag_.along_second) = Resolve(drag_.offset, axis, handle_.second);
  }
}

void HandleTracker::Spin(QPointF pixel) {
  const Point axis = glm::normalize(handle_.axis);
  const Point sight = lens_.Sight(handle_.origin);
  if (std::abs(glm::dot(axis, sight)) < 2 * kGrazing) {
    // Seen nearly edge on, it rolls like a wheel under the mouse.
    const Point roll = glm::normalize(glm::cross(sight, axis));
    const QPointF way(glm::dot(roll, lens_.right()), -glm::dot(roll, lens_.up()));
    drag_.along = glm::degrees(Dot(pixel - pressed_, way) / kRingRadius);
    return;
  }
  const std::optional<Point> from = lens_.RayAt(last_).MeetPlane(handle_.origin, axis);
  const std::optional<Point> to = lens_.RayAt(pixel).MeetPlane(handle_.origin, axis);
  if (!from || !to) return;
  const Point a = *from - handle_.origin;
  const Point b = *to - handle_.origin;
  drag_.along += glm::degrees(std::atan2(glm::dot(glm::cross(a, b), axis), glm::dot(a, b)));
}

void AddMoveHandles(std::vector<Handle>& handles, const QString& id, const Matrix& frame,
                    const std::function<QString(const Point&, Qt::KeyboardModifiers)>& move) {
  if (!(std::abs(glm::determinant(frame)) > 0)) return;
  const auto add = [&](Kind kind, const QString& name, int a, int b, const QColor& color) {
    Handle handle{kind, id + '.' + name, Point(frame[3]), Point(frame[a]), Point(frame[b]), color};
    if (move) {
      handle.drag = [=, inverse = glm::inverse(frame)](const HandleDrag& drag) {
        return move(kind == Kind::kFree ? Turn(inverse, drag.offset)
                                        : Axis(a) * drag.along + Axis(b) * drag.along_second,
                    drag.modifiers);
      };
    }
    handles.push_back(std::move(handle));
  };
  add(Kind::kPlane, "yz", 1, 2, kAxisColors[0]);
  add(Kind::kPlane, "xz", 0, 2, kAxisColors[1]);
  add(Kind::kPlane, "xy", 0, 1, kAxisColors[2]);
  for (int axis = 0; axis < 3; ++axis) {
    add(Kind::kArrow, QChar('x' + axis), axis, (axis + 1) % 3, kAxisColors[axis]);
  }
  add(Kind::kFree, "free", 0, 1, Qt::white);
}

void AddRotateHandles(std::vector<Handle>& handles, const QString& id, const Point& origin,
                      const Matrix& parent, const Point& rot,
                      const std::function<QString(int, double, Qt::KeyboardModifiers)>& turn) {
  // In a mirrored frame, angles run the other way.
  const double hand = glm::determinant(parent) < 0 ? -1 : 1;
  for (int axis = 0; axis < 3; ++axis) {
    // Each angle turns about its axis as the later angles have left it.
    const Point later(0, axis < 1 ? rot.y : 0, axis < 2 ? rot.z : 0);
    Handle handle{.kind = Kind::kRing,
                  .id = id + '.' + QChar('x' + axis),
                  .origin = origin,
                  .axis = Turn(parent * Compose(Point(0), later), Axis(axis)) * hand,
                  .color = kAxisColors[axis]};
    if (turn) {
      handle.drag = [=](const HandleDrag& drag) { return turn(axis, drag.along, drag.modifiers); };
    }
    handles.push_back(std::move(handle));
  }
}

double Snap(double value, double step, Qt::KeyboardModifiers modifiers) {
  if (modifiers.testFlag(Qt::ControlModifier)) {
    step /= 100;
  } else if (modifiers.testFlag(Qt::ShiftModifier)) {
    step /= 4;
  }
  // The second rounding makes 3 * 0.1 the 0.3 that a person would write.
  return std::round(std::round(value / step) * step * 1e6) / 1e6 + 0.0;
}

double SnapAngle(double degrees, Qt::KeyboardModifiers modifiers) {
  if (modifiers.testFlag(Qt::ControlModifier)) return Snap(degrees, 0.1, {});
  return Snap(degrees, modifiers.testFlag(Qt::ShiftModifier) ? 1 : 5, {});
}

}  // namespace emberbox::editor
