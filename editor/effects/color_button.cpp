#include "effects/color_button.h"

#include <QMenu>
#include <QPainter>
#include <QWidgetAction>
#include <utility>

#include "paint/color_picker.h"
#include "paint/pixel_canvas.h"
#include "panels/widgets.h"
#include "shell/theme.h"

namespace emberbox::editor {

QColor ToQColor(const Vec4& color) {
  return QColor::fromRgbF(color[0], color[1], color[2], color[3]);
}

ColorButton::ColorButton(std::function<void(const Vec4&, bool)> chosen)
    : chosen_(std::move(chosen)) {
  setAccessibleName(tr("Pick a colour"));
  setCursor(Qt::PointingHandCursor);
  connect(this, &QAbstractButton::clicked, this, &ColorButton::OpenPicker);
}

void ColorButton::SetColor(const Vec4& color) {
  color_ = color;
  update();
}

void ColorButton::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRect swatch = rect().adjusted(1, 1, -1, -1);
  painter.fillRect(rect(), hasFocus() ? theme::kAccent : theme::kRaised);
  painter.fillRect(swatch, Chequerboard(5));
  painter.fillRect(swatch, ToQColor(color_));
  painter.fillRect(swatch.adjusted(0, 0, -swatch.width() / 2, 0),
                   ToQColor({color_[0], color_[1], color_[2], 1}));
}

void ColorButton::OpenPicker() {
  continues_ = false;
  auto* picker = new ColorPicker([this](QRgb rgba) {
    const QColor color = QColor::fromRgba(rgba);
    chosen_({color.redF(), color.greenF(), color.blueF(), color.alphaF()},
            std::exchange(continues_, true));
  });
  picker->SetColor(ToQColor(color_).rgba());
  picker->setFixedSize(230, 150);
  QMenu* menu = MakePopup(this);
  auto* holder = new QWidgetAction(menu);
  holder->setDefaultWidget(picker);
  menu->addAction(holder);
  menu->popup(mapToGlobal(QPoint(0, height())));
}

}  // namespace emberbox::editor
