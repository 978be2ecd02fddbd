#include <QPainter>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "shell/theme.h"
#include "timeline/round_step.h"
#include "timeline/track_view.h"

namespace emberbox::editor {
namespace {

using Shape = TrackItem::Shape;

QColor Faded(QColor color, int alpha) {
  color.setAlpha(alpha);
  return color;
}

/// About the origin.
QPolygonF Outline(Shape shape) {
  if (shape == Shape::kDiamond) return {{0, -5.5}, {5.5, 0}, {0, 5.5}, {-5.5, 0}};
  if (shape == Shape::kSquare) return {{-4, -4}, {4, -4}, {4, 4}, {-4, 4}};
  if (shape == Shape::kFlag) return {{-1, 7}, {-1, -7}, {8, -3}, {1.5, 1}, {1.5, 7}};
  QPolygonF points;
  for (int i = 0; i < 16; ++i) {
    const double radius = shape == Shape::kCircle ? 4.6 : i % 2 == 0 ? 7.5 : 3.8;
    const double angle = i * std::numbers::pi / 8;
    points << QPointF(std::sin(angle), std::cos(angle)) * radius;
  }
  return points;
}

}  // namespace

void TrackView::PaintItem(QPainter& painter, const TrackItem& item, int track) const {
  const QRectF box = BoxOf(item, track);
  if (box.right() < kNames || box.left() > viewport()->width()) return;
  const bool selected = selection_.contains(item.id);
  const QColor color = item.color.isValid() ? item.color : theme::kText;
  painter.setOpacity(item.id.empty() || tracks_[track].dimmed ? 0.35 : 1);
  if (item.shape == TrackItem::Shape::kSpan) {
    painter.setPen(
        QPen(selected ? theme::kText : color, 1, item.locked ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(Faded(color, item.locked ? 30 : 85));
    painter.drawRoundedRect(box.adjusted(0, 0.5, 0, -0.5), 3, 3);
    painter.setPen(theme::kText);
    QRectF room = box.adjusted(0, 0, -8, 0);
    room.setLeft(std::max<double>(box.left(), kNames) + 12);
    painter.drawText(room, Qt::AlignVCenter | Qt::AlignRight,
                     fontMetrics().elidedText(item.label, Qt::ElideRight, qRound(room.width())));
  } else {
    const QColor fill = selected ? theme::kAccent : color;
    painter.setPen(QPen(selected ? Qt::white : item.locked ? color : theme::kDeep, 1));
    painter.setBrush(item.locked ? theme::kBase : fill);
    painter.drawPolygon(Outline(item.shape).translated(box.center()));
    painter.setPen(theme::kText);
    painter.drawText(QRectF(box.right() + 4, RowTop(track), 200, kRow), Qt::AlignVCenter,
                     item.label);
  }
  painter.setOpacity(1);
}

void TrackView::PaintRuler(QPainter& painter) const {
  const int width = viewport()->width();
  const int height = viewport()->height();
  painter.fillRect(kNames, 0, width, kRuler, theme::kDeep);
  if (loop_) {
    const QRectF range(QPointF(X(loop_->from), 0), QPointF(X(loop_->to), height));
    painter.fillRect(range, Faded(theme::kGood, 22));
    painter.fillRect(QRectF(range.left(), 0, range.width(), 3), theme::kGood);
    for (const double x : {range.left(), range.right() - 3}) {
      painter.fillRect(QRectF(x, 0, 3, kRuler / 2.0), theme::kGood);
    }
  }
  const double minor = RoundStep(70 / Scale()) / 5;
  for (auto i = static_cast<std::int64_t>(first_ / minor);; ++i) {
    const double time = static_cast<double>(i) * minor;
    const int x = qRound(X(time));
    if (x > width) break;
    painter.setPen(theme::kFaintText);
    painter.drawLine(x, kRuler - (i % 5 == 0 ? 12 : 4), x, kRuler - 1);
    if (i % 5 != 0) continue;
    painter.setPen(Faded(theme::kText, 16));
    painter.drawLine(x, kRuler, x, height);
    painter.setPen(theme::kDimText);
    const QString label = QStringLiteral("%L1").arg(time);
    if (x + 4 + fontMetrics().horizontalAdvance(label) <= width)
      painter.drawText(x + 4, kRuler - 7, label);
  }
}

void TrackView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  const int width = viewport()->width();
  const int height = viewport()->height();
  painter.fillRect(viewport()->rect(), theme::kBase);
  painter.fillRect(0, 0, kNames, height, theme::kWindow);
  const int first = std::max(-RowTop(0) / kRow, 0);
  const int end = std::min(first + height / kRow + 3, static_cast<int>(tracks_.size()));
  painter.setClipRect(0, kRuler, width, height);
  for (int row = first; row < end; ++row) {
    const TrackRow& track = tracks_[row];
    if (track.highlighted) {
      painter.fillRect(0, RowTop(row), kNames, kRow, theme::kSelection);
      painter.fillRect(kNames, RowTop(row), width, kRow, Faded(theme::kSelection, 50));
    }
    painter.fillRect(0, RowTop(row) + kRow - 1, width, 1, Faded(theme::kDeep, 160));
    const int indent = 8 + 12 * track.depth;
    const QRect room(indent, RowTop(row), kNames - indent - 4, kRow);
    painter.setPen(track.dimmed      ? theme::kFaintText
                   : track.depth > 0 ? theme::kDimText
                                     : theme::kText);
    painter.drawText(room, Qt::AlignVCenter,
                     fontMetrics().elidedText(track.name, Qt::ElideRight, room.width()));
  }

  painter.setClipRect(kNames, 0, width, height);
  painter.fillRect(QRectF(X(length_), kRuler, 2e5, height), Faded(theme::kDeep, 150));
  PaintRuler(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setClipRect(kNames, kRuler, width, height);
  for (int row = first; row < end; ++row) {
    for (const TrackItem& item : tracks_[row].items) PaintItem(painter, item, row);
  }
  if (tracks_.empty()) {
    painter.setPen(theme::kFaintText);
    painter.drawText(QRect(kNames, kRuler, width - kNames, height - kRuler), Qt::AlignCenter,
                     placeholder_);
  }
  if (gesture_ == Gesture::kBand) {
    painter.setPen(theme::kAccent);
    painter.setBrush(Faded(theme::kAccent, 30));
    painter.drawRect(QRectF(pressed_, mouse_).normalized());
  }

  painter.setClipRect(kNames, 0, width, height);
  const double x = std::round(X(time_)) + 0.5;
  painter.setPen(theme::kAccent);
  painter.setBrush(theme::kAccent);
  painter.drawLine(QPointF(x, kRuler - 4), QPointF(x, height));
  painter.drawPolygon(QPolygonF{{x - 5, kRuler - 9}, {x + 5, kRuler - 9}, {x, kRuler - 2}});
}

}  // namespace emberbox::editor
