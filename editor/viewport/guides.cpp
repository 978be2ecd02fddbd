#include "viewport/guides.h"

#include <QPainter>
#include <algorithm>

namespace emberbox::editor {

void AddGround(Overlay& overlay) {
  const LineStyle edge{QColor(255, 255, 255, 130), 1.5F, Behind::kHidden};
  const LineStyle rule{QColor(255, 255, 255, 26), 1, Behind::kHidden};
  const bool ruled = overlay.lens().PixelSize(Point(0)) < 1.0 / 16 / 5;
  for (int pixel = -8; pixel <= 8; ++pixel) {
    const bool outer = pixel == -8 || pixel == 8;
    if (!outer && !ruled) continue;
    const double at = pixel / 16.0;
    overlay.AddLine({at, 0, -0.5}, {at, 0, 0.5}, outer ? edge : rule);
    overlay.AddLine({-0.5, 0, at}, {0.5, 0, at}, outer ? edge : rule);
  }
  const std::array<Point, 3> front{{{-0.09, 0, 0.54}, {0, 0, 0.63}, {0.09, 0, 0.54}}};
  overlay.AddPath(front, true, edge);
}

void AddCompass(Overlay& overlay, bool model_space) {
  overlay.AddPainting([lens = overlay.lens(), model_space](QPainter& painter) {
    constexpr double kReach = 24;
    constexpr double kRadius = 7.5;
    const auto way = [&](int axis) { return Axis(axis) * (model_space && axis > 0 ? -1.0 : 1.0); };
    std::array axes{0, 1, 2};
    std::ranges::sort(axes, {}, [&](int axis) { return -glm::dot(way(axis), lens.forward()); });
    const QPointF centre(kReach + 16, lens.size().height() - kReach - 16);
    QFont font = painter.font();
    font.setPixelSize(10);
    font.setBold(true);
    painter.setFont(font);
    for (const int axis : axes) {
      const QPointF end =
          centre +
          QPointF(glm::dot(way(axis), lens.right()), -glm::dot(way(axis), lens.up())) * kReach;
      const QRectF ball(end - QPointF(kRadius, kRadius), end + QPointF(kRadius, kRadius));
      painter.setPen(QPen(kAxisColors[axis], 2));
      painter.drawLine(centre, end);
      painter.setPen(Qt::NoPen);
      painter.setBrush(kAxisColors[axis]);
      painter.drawEllipse(ball);
      painter.setPen(QColor(20, 22, 28));
      painter.drawText(ball, Qt::AlignCenter, QChar('X' + axis));
    }
  });
}

}  // namespace emberbox::editor
