#include "paint/color_picker.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <utility>

#include "paint/pixel_canvas.h"

namespace emberbox::editor {
namespace {

constexpr int kStrip = 14;
constexpr int kGap = 5;

QLinearGradient Fade(const QPointF& start, const QPointF& end, const QColor& from,
                     const QColor& to) {
  QLinearGradient fade(start, end);
  fade.setStops({{0, from}, {1, to}});
  return fade;
}

}  // namespace

ColorPicker::ColorPicker(std::function<void(QRgb)> chosen) : chosen_(std::move(chosen)) {
  setCursor(Qt::CrossCursor);
}

void ColorPicker::SetColor(QRgb color) {
  if (color == this->color().rgba()) return;
  const QColor given = QColor::fromRgba(color);
  if (given.hsvHueF() >= 0) hue_ = given.hsvHueF();
  if (given.valueF() > 0) saturation_ = given.hsvSaturationF();
  value_ = given.valueF();
  alpha_ = given.alphaF();
  update();
}

QRectF ColorPicker::RectOf(Area area) const {
  const int square = width() - 2 * (kStrip + kGap);
  if (area == kSquare) return QRect(0, 0, square, height());
  return QRect(area == kHue ? square + kGap : width() - kStrip, 0, kStrip, height());
}

void ColorPicker::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRectF square = RectOf(kSquare);
  const QPointF bottom = square.bottomLeft();
  painter.fillRect(square, Fade({}, square.topRight(), Qt::white, QColor::fromHsvF(hue_, 1, 1)));
  painter.fillRect(square, Fade({}, bottom, Qt::transparent, Qt::black));
  QLinearGradient hues({}, bottom);
  for (int i = 0; i <= 6; ++i) hues.setColorAt(i / 6.0, QColor::fromHsv(i % 6 * 60, 255, 255));
  painter.fillRect(RectOf(kHue), hues);
  painter.fillRect(RectOf(kAlpha), Chequerboard(kStrip / 2));
  painter.fillRect(RectOf(kAlpha), Fade({}, bottom, QColor(color().rgb()), Qt::transparent));

  painter.setRenderHint(QPainter::Antialiasing);
  for (const QPen& pen : {QPen(Qt::black, 3), QPen(Qt::white, 1.4)}) {
    painter.setPen(pen);
    painter.drawEllipse({saturation_ * square.width(), (1 - value_) * square.height()}, 4.0, 4.0);
    for (const auto& [area, share] : {std::pair(kHue, hue_), {kAlpha, 1 - alpha_}}) {
      const double y = 2 + share * (square.height() - 4);
      painter.drawLine(QLineF(RectOf(area).left() + 1, y, RectOf(area).right() - 1, y));
    }
  }
}

void ColorPicker::mousePressEvent(QMouseEvent* event) {
  const double x = event->position().x() + kGap / 2.0;
  held_ = x >= RectOf(kAlpha).left() ? kAlpha : x >= RectOf(kHue).left() ? kHue : kSquare;
  mouseMoveEvent(event);
}

void ColorPicker::mouseMoveEvent(QMouseEvent* event) {
  const auto share = [](double at, double size) {
    return static_cast<float>(std::clamp(at / (size - 1), 0.0, 1.0));
  };
  const float down = share(event->position().y(), height());
  if (held_ == kSquare) {
    saturation_ = share(event->position().x(), RectOf(kSquare).width());
    value_ = 1 - down;
  } else if (held_ == kHue) {
    hue_ = down;
  } else {
    alpha_ = 1 - down;
  }
  update();
  chosen_(color().rgba());
}

}  // namespace emberbox::editor
