#include "effects/gradient_editor.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "effects/color_button.h"
#include "effects/value_kinds.h"
#include "paint/pixel_canvas.h"
#include "panels/widgets.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

constexpr double kReach = 8;  // Pixels.

void PaintGradient(QPainter& painter, const QRect& bar, const CurveKeys& gradient,
                   std::pair<double, double> times) {
  painter.fillRect(bar, Chequerboard(6));
  for (int x = 0; x < bar.width(); ++x) {
    const double time = std::lerp(times.first, times.second, (x + 0.5) / bar.width());
    painter.fillRect(bar.left() + x, bar.top(), 1, bar.height(),
                     ToQColor(gradient.SampleColor(time)));
  }
}

}  // namespace

GradientEditor::GradientEditor() {
  setAccessibleName(tr("Gradient"));
  setToolTip(
      tr("Double-click to add a stop, or on a stop to pick its colour.\nDrag a dot up or "
         "down for alpha."));
}

QRect GradientEditor::Bar() const { return rect().adjusted(8, 6, -8, -20); }

QPointF GradientEditor::AlphaAt(double time, double alpha) const {
  const QRectF bar = Bar();
  return {bar.left() + (time - times_.first) / (times_.second - times_.first) * bar.width(),
          bar.bottom() - alpha * bar.height()};
}

QPointF GradientEditor::StopAt(double time) const { return AlphaAt(time, 0) + QPointF(0, 12); }

double GradientEditor::TimeAt(double x) const {
  const double share = std::clamp((x - Bar().left()) / Bar().width(), 0.0, 1.0);
  return Tidy(std::lerp(times_.first, times_.second, share), 0.01);
}

QPixmap GradientEditor::Picture(const CurveKeys& preset) const {
  QPixmap picture(32, 32);
  QPainter painter(&picture);
  PaintGradient(painter, picture.rect(), preset, {0, 1});
  return picture;
}

void GradientEditor::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme::kDeep);
  PaintGradient(painter, Bar(), curve_, times_);
  painter.setRenderHint(QPainter::Antialiasing);
  QPolygonF line;
  for (int x = 0; x <= Bar().width(); ++x) {
    const double time = std::lerp(times_.first, times_.second, double(x) / Bar().width());
    line << AlphaAt(time, curve_.SampleColor(time)[3]);
  }
  for (const QPen& pen : {QPen(QColor(0, 0, 0, 110), 3), QPen(Qt::white, 1)}) {
    painter.setPen(pen);
    painter.drawPolyline(line);
  }
  for (int i = 0; i < std::ssize(curve_.keys()); ++i) {
    const CurveKeys::Key& key = curve_.keys()[i];
    const bool chosen = i == selected();
    painter.setPen(theme::kDeep);
    painter.setBrush(chosen ? theme::kAccent : Qt::white);
    if (key.plain) painter.drawEllipse(AlphaAt(key.time, key.value[3]), 3.5, 3.5);
    painter.setPen(QPen(chosen ? theme::kAccent : theme::kDimText, chosen ? 2 : 1,
                        key.plain ? Qt::SolidLine : Qt::DotLine));
    painter.setBrush(QColor::fromRgbF(static_cast<float>(key.value[0]),
                                      static_cast<float>(key.value[1]),
                                      static_cast<float>(key.value[2])));
    painter.drawPolygon(
        QPolygonF{{0, -8}, {6, -3}, {6, 6}, {-6, 6}, {-6, -3}}.translated(StopAt(key.time)));
  }
}

bool GradientEditor::Pick(QPointF point) {
  int nearest = -1;
  double least = kReach;
  for (int i = 0; i < std::ssize(curve_.keys()); ++i) {
    const CurveKeys::Key& key = curve_.keys()[i];
    for (const bool alpha : {false, true}) {
      const QPointF at = alpha ? AlphaAt(key.time, key.value[3]) : StopAt(key.time);
      const double distance = QLineF(point, at).length();
      if (distance >= least || (alpha && !key.plain)) continue;
      least = distance;
      nearest = i;
      holds_alpha_ = alpha;
    }
  }
  Select(nearest);
  return nearest >= 0;
}

void GradientEditor::mousePressEvent(QMouseEvent* event) {
  pressed_ = event->position();
  moved_ = false;
  if (event->button() == Qt::LeftButton && Pick(pressed_)) BeginDrag();
}

void GradientEditor::mouseMoveEvent(QMouseEvent* event) {
  const QPointF point = event->position();
  moved_ = moved_ || QLineF(point, pressed_).length() >= 3;
  if (!dragging_ || !moved_) return;
  if (holds_alpha_) {
    Vec4 color{};
    std::ranges::transform(curve_.keys()[selected()].value, color.begin(),
                           [](double channel) { return static_cast<float>(channel); });
    color[3] = static_cast<float>((AlphaAt(0, 0).y() - point.y()) / Bar().height());
    curve_.SetColor(selected(), color);
  } else {
    curve_.SetTime(selected(), TimeAt(point.x()));
  }
  Commit();
}

void GradientEditor::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  if (Pick(event->position())) {
    if (stop_opened) stop_opened();
    return;
  }
  const std::size_t index = curve_.Insert(TimeAt(event->position().x()));
  Commit();
  Select(static_cast<int>(index));
}

void GradientEditor::contextMenuEvent(QContextMenuEvent* event) {
  QMenu* menu = MakePopup(this);
  if (Pick(event->pos())) {
    menu->addAction(tr("Delete Stop"), this, [this] { RemoveSelected(); });
  } else {
    AddPresets(*menu);
  }
  menu->popup(event->globalPos());
}

}  // namespace emberbox::editor
