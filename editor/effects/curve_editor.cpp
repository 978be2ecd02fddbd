#include "effects/curve_editor.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "effects/value_kinds.h"
#include "panels/widgets.h"
#include "shell/theme.h"
#include "timeline/round_step.h"

namespace emberbox::editor {
namespace {

using Segment = CurveKeys::Segment;
using Side = CurveKeys::Side;

constexpr double kReach = 8;  // Pixels.
constexpr double kHandle = 30;

QColor ChannelColor(std::size_t channel, std::size_t channels) {
  constexpr std::array kAxes{QColor(236, 104, 104), QColor(124, 204, 120), QColor(104, 156, 244),
                             theme::kDimText};
  return channels == 1 ? theme::kAccent : kAxes.at(channel);
}

double Distance(QPointF a, QPointF b) { return QLineF(a, b).length(); }

}  // namespace

CurveEditor::CurveEditor() {
  setAccessibleName(tr("Curve"));
  setToolTip(
      tr("Double-click to add a key, and right-click for its shape.\nShift keeps a drag to "
         "one axis, Ctrl snaps it, and Alt moves one handle alone."));
}

QRectF CurveEditor::Plot() const { return QRectF(rect()).adjusted(32, 9, -9, -18); }

QPointF CurveEditor::PointAt(double time, double value) const {
  const QRectF plot = Plot();
  return {plot.left() + (time - shown_.x()) / shown_.width() * plot.width(),
          plot.bottom() - (value - shown_.y()) / shown_.height() * plot.height()};
}

QPointF CurveEditor::ValueAt(QPointF point) const {
  const QRectF plot = Plot();
  return {shown_.x() + (point.x() - plot.left()) / plot.width() * shown_.width(),
          shown_.y() + (plot.bottom() - point.y()) / plot.height() * shown_.height()};
}

void CurveEditor::Refit() {
  const auto [first, last] = TimeRange();
  double low = 0;
  double high = 0;
  for (std::size_t c = 0; c < curve_.channels(); ++c) {
    const auto include = [&](double value) {
      low = std::min(low, std::max(value, -1e30));
      high = std::max(high, std::min(value, 1e30));
    };
    for (const CurveKeys::Key& key : curve_.keys()) include(key.value[c]);
    for (int i = 0; i <= 32; ++i) include(curve_.Sample(std::lerp(first, last, i / 32.0), c));
  }
  if (high - low < 1e-9) high = 1;
  const double room = (high - low) / 5;  // To drag into.
  if (low < -room / 20) low -= room;
  shown_ = QRectF(QPointF(first, low), QPointF(last, high + room));
  channel_ = std::min(channel_, curve_.channels() - 1);
}

std::optional<QPointF> CurveEditor::HandleAt(Side side) const {
  const bool left = side == Side::kLeft;
  const int segment = left ? selected() - 1 : selected();
  if (segment < 0 || segment + 1 >= std::ssize(curve_.keys()) ||
      curve_.keys()[segment].to_next != Segment::kCubic) {
    return std::nullopt;
  }
  const CurveKeys::Key& key = curve_.keys()[selected()];
  const double value = (left ? key.left : key.value)[channel_];
  QLineF line(PointAt(key.time, value),
              PointAt(key.time + 1, value + (left ? key.left_slope : key.slope)[channel_]));
  line.setLength(left ? -kHandle : kHandle);
  return line.p2();
}

QPixmap CurveEditor::Picture(const CurveKeys& preset) const {
  QPixmap picture(32, 32);
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme::kAccent, 2.5));
  QPolygonF line;
  for (int x = 0; x <= 28; ++x) line << QPointF(x + 2, 28 - 24 * preset.Sample(x / 28.0, 0));
  painter.drawPolyline(line);
  return picture;
}

void CurveEditor::PaintGrid(QPainter& painter) const {
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.82);
  painter.setFont(small);
  const QRectF plot = Plot();
  const auto rule = [&](double from, double to, double step, bool across) {
    for (auto i = static_cast<std::int64_t>(std::ceil(from / step - 1e-6));; ++i) {
      const double at = static_cast<double>(i) * step;
      if (at > to + step * 1e-6) return;
      const QPoint point = PointAt(across ? at : shown_.x(), across ? shown_.y() : at).toPoint();
      painter.setPen(i == 0 ? theme::kFaintText : theme::kWindow);
      painter.drawLine(point, across ? QPoint(point.x(), qRound(plot.top()))
                                     : QPoint(qRound(plot.right()), point.y()));
      painter.setPen(theme::kDimText);
      painter.drawText(across ? QRect(point.x() - 20, point.y() + 3, 40, 14)
                              : QRect(0, point.y() - 7, point.x() - 6, 14),
                       across ? Qt::AlignCenter : Qt::AlignRight | Qt::AlignVCenter,
                       QStringLiteral("%L1").arg(at, 0, 'g', 4));
    }
  };
  rule(shown_.left(), shown_.right(), RoundStep(shown_.width() * 36 / std::max(plot.width(), 36.0)),
       true);
  rule(shown_.top(), shown_.bottom(), RoundStep(shown_.height() / 5), false);
}

void CurveEditor::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme::kDeep);
  PaintGrid(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  for (std::size_t c = 0; c < curve_.channels(); ++c) {
    const QColor color = ChannelColor(c, curve_.channels());
    QPolygonF line;
    for (int x = qRound(Plot().left()); x <= Plot().right(); ++x) {
      const double time = ValueAt(QPointF(x, 0)).x();
      line << PointAt(time, curve_.Sample(time, c));
    }
    painter.setPen(QPen(color, 1.6));
    painter.drawPolyline(line);
    for (const CurveKeys::Key& key : curve_.keys()) {
      painter.setBrush(key.plain ? color : theme::kDeep);
      painter.drawEllipse(PointAt(key.time, key.value[c]), 3, 3);
    }
  }
  if (selected() < 0) return;
  const CurveKeys::Key& key = curve_.keys()[selected()];
  const QPointF centre = PointAt(key.time, key.value[channel_]);
  painter.setPen(theme::kText);
  painter.setBrush(theme::kDeep);
  for (const Side side : {Side::kLeft, Side::kRight}) {
    const std::optional<QPointF> handle = HandleAt(side);
    if (!handle) continue;
    painter.drawLine(side == Side::kLeft ? PointAt(key.time, key.left[channel_]) : centre, *handle);
    painter.drawRect(QRectF(*handle - QPointF(3, 3), QSizeF(6, 6)));
  }
  painter.setBrush(key.plain ? theme::kText : theme::kDeep);
  painter.drawEllipse(centre, 4, 4);
}

bool CurveEditor::Pick(QPointF point) {
  int nearest = -1;
  double least = kReach;
  for (int i = 0; i < std::ssize(curve_.keys()); ++i) {
    const CurveKeys::Key& key = curve_.keys()[i];
    for (std::size_t c = 0; c < curve_.channels(); ++c) {
      const double distance = Distance(point, PointAt(key.time, key.value[c]));
      if (distance >= least) continue;
      least = distance;
      nearest = i;
      channel_ = c;
    }
  }
  Select(nearest);
  return nearest >= 0;
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  pressed_ = event->position();
  moved_ = false;
  handle_.reset();
  for (const Side side : {Side::kLeft, Side::kRight}) {
    if (const auto end = HandleAt(side); end && Distance(*end, pressed_) < kReach) handle_ = side;
  }
  if (!handle_ && !Pick(pressed_)) return;
  const CurveKeys::Key& key = curve_.keys()[selected()];
  held_ = {key.time, key.value[channel_]};
  BeginDrag();
}

void CurveEditor::MoveKey(QPointF point, Qt::KeyboardModifiers modifiers) {
  QPointF way = point - pressed_;
  if (modifiers.testFlag(Qt::ShiftModifier)) {
    (std::abs(way.x()) < std::abs(way.y()) ? way.rx() : way.ry()) = 0;
  }
  const QPointF to = held_ + ValueAt(pressed_ + way) - ValueAt(pressed_);
  const double share = modifiers.testFlag(Qt::ControlModifier) ? 0.12 : 0.01;
  // Only a curve on another input than life has any use for times past 1.
  const double latest = curve_.json().Has("input") ? to.x() : shown_.right();
  const double time = std::max(std::min(Tidy(to.x(), shown_.width() * share), latest), shown_.x());
  // Zero is sticky, since a size or an alpha is so often meant to end there.
  const bool zero = std::abs(to.y()) < shown_.height() / 40;
  const double value = zero ? 0 : Tidy(to.y(), shown_.height() * share);
  curve_.SetTime(selected(), way.x() == 0 ? held_.x() : time);
  curve_.SetValue(selected(), channel_, way.y() == 0 ? held_.y() : value);
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
  moved_ = moved_ || Distance(event->position(), pressed_) >= 3;
  if (!dragging_ || !moved_) return;
  if (handle_) {
    const CurveKeys::Key& key = curve_.keys()[selected()];
    const QPointF way = ValueAt(event->position()) - held_;
    const double least = shown_.width() / 200;
    const double run =
        handle_ == Side::kLeft ? std::min(way.x(), -least) : std::max(way.x(), least);
    const bool alone = event->modifiers().testFlag(Qt::AltModifier) ||
                       key.slope[channel_] != key.left_slope[channel_];
    curve_.SetSlope(selected(), channel_, Tidy(way.y() / run, shown_.height() / 100),
                    alone ? *handle_ : Side::kBoth);
  } else {
    MoveKey(event->position(), event->modifiers());
  }
  Commit();
}

void CurveEditor::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || Pick(event->position())) return;
  const QPointF at = ValueAt(event->position());
  const double time = Tidy(std::clamp(at.x(), shown_.left(), shown_.right()), shown_.width() / 100);
  const std::size_t index = curve_.Insert(time);
  if (curve_.channels() == 1) curve_.SetValue(index, 0, Tidy(at.y(), shown_.height() / 100));
  Commit();
  Select(static_cast<int>(index));
}

void CurveEditor::contextMenuEvent(QContextMenuEvent* event) {
  QMenu* menu = MakePopup(this);
  if (Pick(event->pos())) {
    for (const auto& [segment, title] : {std::pair(Segment::kLinear, tr("Straight to the Next")),
                                         {Segment::kCubic, tr("Curved to the Next")},
                                         {Segment::kStep, tr("Hold Until the Next")}}) {
      QAction* action = menu->addAction(title, this, [this, chosen = segment] {
        curve_.SetSegment(selected(), chosen);
        Commit();
      });
      action->setCheckable(true);
      action->setChecked(curve_.keys()[selected()].to_next == segment);
    }
    menu->addAction(tr("Level the Handles"), this, [this] {
      curve_.SetSlope(selected(), channel_, 0, Side::kBoth);
      Commit();
    });
    menu->addAction(tr("Delete Key"), this, [this] { RemoveSelected(); });
  } else {
    AddPresets(*menu);
  }
  menu->popup(event->globalPos());
}

}  // namespace emberbox::editor
