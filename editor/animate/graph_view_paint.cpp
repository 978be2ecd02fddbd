#include <QPainter>
#include <cmath>

#include "animate/graph_view.h"
#include "shell/theme.h"
#include "timeline/round_step.h"
#include "viewport/overlay.h"

namespace emberbox::editor::animate {

void GraphView::PaintScales(QPainter& painter) const {
  const QPointF first = PlaceAt({kScale, static_cast<double>(height())});
  const QPointF last = PlaceAt({static_cast<double>(width()), kRuler});
  const QColor faint(222, 226, 234, 16);
  const auto each_step = [](double from, double to, double least, const auto& draw) {
    const double step = RoundStep(least);
    const double begin = std::ceil(from / step);
    for (int i = 0; i < 1000 && (begin + i) * step <= to; ++i) draw((begin + i) * step + 0.0);
  };
  each_step(first.y(), last.y(), 24 * window_.height() / Plot().height(), [&](double value) {
    const int y = qRound(PointAt(0, value).y());
    painter.setPen(value == 0 ? theme::kRaised : faint);
    painter.drawLine(kScale, y, width(), y);
    painter.setPen(theme::kDimText);
    painter.drawText(QRect(0, y - 10, kScale - 4, 20), Qt::AlignRight | Qt::AlignVCenter,
                     QStringLiteral("%L1").arg(value));
  });
  painter.fillRect(0, 0, width(), kRuler, theme::kDeep);
  each_step(first.x(), last.x(), 70 * window_.width() / Plot().width(), [&](double time) {
    const int x = qRound(PointAt(time, 0).x());
    painter.setPen(faint);
    painter.drawLine(x, kRuler, x, height());
    painter.setPen(theme::kFaintText);
    painter.drawLine(x, kRuler - 12, x, kRuler - 1);
    painter.setPen(theme::kDimText);
    painter.drawText(x + 4, kRuler - 7, QStringLiteral("%L1").arg(time));
  });
}

void GraphView::PaintGrips(QPainter& painter) const {
  for (const GraphGrip& grip : Grips()) {
    const QPointF at = PointOf(grip);
    const QColor& color = kAxisColors[grip.axis];
    if (grip.handle) {
      painter.setPen(QPen(color.darker(130), 1));
      painter.drawLine(PointOf({grip.key, grip.axis}), at);
      painter.setPen(QPen(color, 1.4));
      painter.setBrush(theme::kBase);
      painter.drawEllipse(at, 3.5, 3.5);
      continue;
    }
    const bool selected = graph_.keys[grip.key].selected;
    painter.setPen(QPen(selected ? Qt::white : theme::kDeep, selected ? 1.6 : 1));
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF{{0, -5}, {5, 0}, {0, 5}, {-5, 0}}.translated(at));
  }
}

void GraphView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme::kBase);
  PaintScales(painter);
  painter.setClipRect(kScale, kRuler, width(), height());
  painter.fillRect(QRectF(PointAt(graph_.length, 0).x(), 0, 2e5, height()),
                   QColor(24, 26, 32, 150));
  painter.setRenderHint(QPainter::Antialiasing);
  for (int axis = 2; axis >= 0; --axis) {
    if (!shown_[axis]) continue;
    QPolygonF line;
    for (const GraphSample& sample : graph_.curve) line << PointAt(sample.time, sample.value[axis]);
    painter.setPen(QPen(kAxisColors[axis], 1.6));
    painter.drawPolyline(line);
  }
  PaintGrips(painter);
  painter.setPen(theme::kFaintText);
  painter.drawText(Plot(), Qt::AlignCenter, graph_.note);
  if (gesture_ == Gesture::kBand) {
    painter.setPen(theme::kAccent);
    painter.setBrush(QColor(245, 148, 66, 30));
    painter.drawRect(QRectF(pressed_, mouse_).normalized());
  }

  painter.setClipRect(kScale, 0, width(), height());
  const double x = std::round(PointAt(time_, 0).x()) + 0.5;
  painter.setPen(theme::kAccent);
  painter.setBrush(theme::kAccent);
  painter.drawLine(QPointF(x, kRuler - 4), QPointF(x, height()));
  painter.drawPolygon(QPolygonF{{x - 5, kRuler - 9}, {x + 5, kRuler - 9}, {x, kRuler - 2}});
  if (gesture_ == Gesture::kDrag && !drag_.grip.handle) {
    PaintLabel(painter, mouse_,
               QString("%1 %2")
                   .arg(QChar('X' + drag_.grip.axis))
                   .arg(QString::asprintf("%+g", drag_.value)));
  }
}

}  // namespace emberbox::editor::animate
