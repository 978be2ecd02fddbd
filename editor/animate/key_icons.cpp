#include "animate/key_icons.h"

#include "shell/icon_pen.h"
#include "shell/theme.h"

namespace emberbox::editor::animate {
namespace {

QPolygonF Diamond(double x, double r) { return {{x, 8 - r}, {x + r, 8}, {x, 8 + r}, {x - r, 8}}; }

void Curve(IconPen& pen, QPointF from, QPointF first, QPointF second, QPointF to) {
  QPainterPath path(from);
  path.cubicTo(first, second, to);
  pen.painter().drawPath(path);
}

void Draw(KeyIcon icon, IconPen& pen) {
  switch (icon) {
    case KeyIcon::kAutoKey:
      pen.Ring(8, 8, 6.3);
      return pen.Fill(Diamond(8, 4));
    case KeyIcon::kBezier:
      Curve(pen, {2, 14}, {3, 2}, {13, 2}, {14, 14});
      pen.Line({{2.5, 4.6}, {13.5, 4.6}});
      pen.Disc(2.2, 4.6, 1.6);
      return pen.Disc(13.8, 4.6, 1.6);
    case KeyIcon::kEvent:
      pen.Line({{4.5, 2}, {4.5, 14}});
      return pen.Fill({{4.5, 2}, {13.5, 5.5}, {4.5, 9}});
    case KeyIcon::kKey:
      return pen.Fill(Diamond(8, 5.5));
    case KeyIcon::kLinear:
      return pen.Line({{2, 13}, {8, 3}, {14, 11}});
    case KeyIcon::kNextKey:
      pen.Line({{2, 5}, {5, 8}, {2, 11}});
      return pen.Fill(Diamond(11, 4));
    case KeyIcon::kNoKey:
      pen.Use(theme::kDimText);
      return pen.Outline(Diamond(8, 4.6));
    case KeyIcon::kPreviousKey:
      pen.Line({{14, 5}, {11, 8}, {14, 11}});
      return pen.Fill(Diamond(5, 4));
    case KeyIcon::kSmooth:
      return Curve(pen, {1.5, 10}, {6, -7}, {10, 23}, {14.5, 6});
    case KeyIcon::kStep:
      return pen.Line({{2, 13}, {6, 13}, {6, 3}, {10, 3}, {10, 9}, {14, 9}});
    case KeyIcon::kUnkeyed:
      pen.Use(theme::kWarning);
      pen.Outline(Diamond(8, 5));
      return pen.Disc(8, 8, 1.5);
  }
}

}  // namespace

QIcon MakeKeyIcon(KeyIcon icon) {
  return MakeIcon([icon](IconPen& pen) { Draw(icon, pen); });
}

}  // namespace emberbox::editor::animate
