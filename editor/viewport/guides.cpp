#include "viewport/guides.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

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

void AddBackdrop(Overlay& overlay) {
  constexpr double kDepth = 50;  // Metres behind the origin.
  const Lens& lens = overlay.lens();
  const double pixel = lens.PixelSize(Point(0));
  const double step = std::pow(4, std::max(std::ceil(std::log2(pixel * 8) / 2), -2.0));
  const Point low = lens.RayAt({0, lens.size().height()}).origin;
  const Point high = lens.RayAt({lens.size().width(), 0}).origin;
  for (const auto& [across, along] :
       {std::pair(lens.right(), lens.up()), {lens.up(), lens.right()}}) {
    const double first = std::ceil(glm::dot(low, across) / step);
    const int count = static_cast<int>(glm::dot(high - low, across) / step);
    for (int i = 0; i <= count; ++i) {
      const double index = first + i;
      const Point line = lens.forward() * kDepth + across * (index * step);
      const int alpha = index == 0 ? 90 : std::fmod(index, 4) == 0 ? 34 : 14;
      overlay.AddLine(line + along * glm::dot(low, along), line + along * glm::dot(high, along),
                      {QColor(255, 255, 255, alpha), 1, Behind::kHidden});
    }
  }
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
      painter.drawLine(centre + (end - centre) * (kRadius / kReach), end);
      painter.setPen(Qt::NoPen);
      painter.setBrush(kAxisColors[axis]);
      painter.drawEllipse(ball);
      painter.setPen(QColor(20, 22, 28));
      painter.drawText(ball, Qt::AlignCenter, QChar('X' + axis));
    }
  });
}

}  // namespace emberbox::editor
