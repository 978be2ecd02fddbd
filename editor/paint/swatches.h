#pragma once

#include <QWidget>
#include <functional>

#include "paint/palette.h"

namespace emberbox::editor {

/// Rows of colours to click.
class Swatches final : public QWidget {
 public:
  /// `chosen` hears of each click, and the button that made it.
  explicit Swatches(std::function<void(QRgb, Qt::MouseButton)> chosen);

  void SetColors(Palette colors);
  [[nodiscard]] const Palette& colors() const { return colors_; }
  /// Rings this colour, if it is here.
  void Mark(QRgb color);
  [[nodiscard]] QRect CellOf(int index) const;

  [[nodiscard]] bool hasHeightForWidth() const override { return true; }
  [[nodiscard]] int heightForWidth(int width) const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  std::function<void(QRgb, Qt::MouseButton)> chosen_;
  Palette colors_;
  QRgb marked_ = 0;
};

}  // namespace emberbox::editor
