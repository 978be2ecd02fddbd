#include "viewport/overlay.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "viewport/picking.h"

namespace emberbox::editor {

void Overlay::AddLine(const Point& from, const Point& to, const LineStyle& style) {
  constexpr double kLiftPixels = 2.5;
  constexpr float kFaintness = 0.22F;
  const auto lift = [&](const Point& point) {
    return ToPosition(point - lens_.Sight(point) * (lens_.PixelSize(point) * kLiftPixels));
  };
  const Vec4 color{style.color.redF(), style.color.greenF(), style.color.blueF(),
                   style.color.alphaF()};
  Line line{lift(from), lift(to), color, color, style.width};
  if (style.behind != Behind::kShown) lines_.push_back(line);
  if (style.behind == Behind::kFaint) line.from_color[3] = line.to_color[3] *= kFaintness;
  if (style.behind != Behind::kHidden) lines_on_top_.push_back(line);
}

void Overlay::AddPath(std::span<const Point> points, bool closed, const LineStyle& style) {
  for (std::size_t i = 1; i < points.size(); ++i) AddLine(points[i - 1], points[i], style);
  if (closed && points.size() > 2) AddLine(points.back(), points.front(), style);
}

void Overlay::AddEllipse(const Point& centre, const Point& a, const Point& b,
                         const LineStyle& style) {
  std::array<Point, 64> points{};
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / points.size();
    points[i] = centre + a * std::cos(angle) + b * std::sin(angle);
  }
  AddPath(points, true, style);
}

void Overlay::AddArrow(const Point& from, const Point& to, const LineStyle& style) {
  AddLine(from, to, style);
  const Point aside = glm::cross(to - from, lens_.Sight(to));
  if (!(glm::length(aside) > 0)) return;
  const double size = std::min(10 * lens_.PixelSize(to), glm::distance(from, to) / 2);
  const Point neck = to - glm::normalize(to - from) * size;
  for (const double side : {-0.45, 0.45}) {
    AddLine(to, neck + glm::normalize(aside) * (size * side), style);
  }
}

void Overlay::AddBox(const Matrix& frame, const LineStyle& style) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int edge = 0; edge < 4; ++edge) {
      Point corner(0);
      corner[(axis + 1) % 3] = edge & 1;
      corner[(axis + 2) % 3] = edge >> 1;
      const Point from = Transform(frame, corner);
      AddLine(from, from + Point(frame[axis]), style);
    }
  }
}

void Overlay::AddWire(const ModelPose& pose, const LineStyle& style,
                      const std::function<bool(const Face&)>& filter) {
  for (const Face& face : pose.model->faces()) {
    if (!pose.IsDrawn(face) || (filter && !filter(face))) continue;
    for (std::uint32_t i = 0; i < face.corners; ++i) {
      AddLine(CornerOf(pose, face, i), CornerOf(pose, face, i + 1), style);
    }
  }
}

void Overlay::AddFill(std::span<const Point> polygon, const QColor& color) {
  QPolygonF pixels;
  for (const Point& point : polygon) {
    const std::optional<QPointF> pixel = lens_.Project(point);
    if (!pixel) return;
    pixels << *pixel;
  }
  AddPainting([pixels, color](QPainter& painter) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(pixels);
  });
}

void Overlay::AddDot(const Point& at, const QColor& color, double radius) {
  const std::optional<QPointF> pixel = lens_.Project(at);
  if (!pixel) return;
  AddPainting([centre = *pixel, color, radius](QPainter& painter) {
    painter.setPen(QPen(QColor(0, 0, 0, 170), 1.25));
    painter.setBrush(color);
    painter.drawEllipse(centre, radius, radius);
  });
}

void Overlay::AddLabel(const Point& at, const QString& text) {
  if (const std::optional<QPointF> pixel = lens_.Project(at)) {
    AddPainting([at = *pixel, text](QPainter& painter) { PaintLabel(painter, at, text); });
  }
}

void Overlay::AddPainting(std::function<void(QPainter&)> paint) {
  paintings_.push_back(std::move(paint));
}

void Overlay::Paint(QPainter& painter) const {
  painter.setRenderHint(QPainter::Antialiasing);
  for (const auto& paint : paintings_) {
    painter.save();
    paint(painter);
    painter.restore();
  }
}

void PaintLabel(QPainter& painter, QPointF at, const QString& text) {
  const QSizeF size = painter.fontMetrics().size(0, text) + QSize(12, 6);
  const QRectF room = painter.window();
  const QRectF plate({std::max(std::min(at.x() + 12, room.right() - size.width()), 0.0),
                      std::max(std::min(at.y() + 12, room.bottom() - size.height()), 0.0)},
                     size);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(20, 22, 28, 215));
  painter.drawRoundedRect(plate, 4, 4);
  painter.setPen(QColor(236, 238, 242));
  painter.drawText(plate, Qt::AlignCenter, text);
}

}  // namespace emberbox::editor
