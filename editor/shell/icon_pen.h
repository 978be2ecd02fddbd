#pragma once

#include <QIcon>
#include <QPainter>
#include <QPainterPath>
#include <functional>

namespace emberbox::editor {

/// Draws an icon in a square of 16 units. It starts in the colour of text, or of the accent while
/// its button is on.
class IconPen {
 public:
  IconPen(QPainter& painter, const QColor& color) : painter_(painter) { Use(color); }

  void Use(const QColor& color) {
    color_ = color;
    painter_.setPen(QPen(color, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  }
  void Line(const QPolygonF& points) { painter_.drawPolyline(points); }
  void Outline(const QPolygonF& points) { painter_.drawPolygon(points); }
  void Fill(const QPolygonF& points) {
    QPainterPath path;
    path.addPolygon(points);
    painter_.fillPath(path, color_);
  }
  void Ring(double x, double y, double radius) { painter_.drawEllipse({x, y}, radius, radius); }
  void Disc(double x, double y, double radius) {
    QPainterPath path;
    path.addEllipse({x, y}, radius, radius);
    painter_.fillPath(path, color_);
  }
  void Star(double x, double y, double r) {
    const double n = r * 0.28;
    Fill({{x, y - r},
          {x + n, y - n},
          {x + r, y},
          {x + n, y + n},
          {x, y + r},
          {x - n, y + n},
          {x - r, y},
          {x - n, y - n}});
  }
  void Cube(const QColor& top) {
    Use(top);
    Fill({{8, 1.5}, {14, 4.7}, {8, 8}, {2, 4.7}});
    Use(top.darker(130));
    Fill({{2, 4.7}, {8, 8}, {8, 14.7}, {2, 11.4}});
    Use(top.darker(175));
    Fill({{14, 4.7}, {8, 8}, {8, 14.7}, {14, 11.4}});
  }

  [[nodiscard]] QPainter& painter() const { return painter_; }

 private:
  QPainter& painter_;
  QColor color_;
};

/// A feature's own icon: `MakeIcon([](IconPen& pen) { pen.Ring(8, 8, 5); })`.
[[nodiscard]] QIcon MakeIcon(std::function<void(IconPen&)> draw);

}  // namespace emberbox::editor
