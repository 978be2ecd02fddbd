#pragma once

#include <QWidget>
#include <functional>

namespace emberbox::editor {

/// A square of saturation and value, with strips for hue and alpha.
class ColorPicker final : public QWidget {
 public:
  /// `chosen` is called as the user drags.
  explicit ColorPicker(std::function<void(QRgb)> chosen);

  void SetColor(QRgb color);

  [[nodiscard]] QSize sizeHint() const override { return {170, 110}; }
  [[nodiscard]] QSize minimumSizeHint() const override { return {120, 70}; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  enum Area : std::uint8_t { kSquare, kHue, kAlpha };

  [[nodiscard]] QRectF RectOf(Area area) const;
  [[nodiscard]] QColor color() const { return QColor::fromHsvF(hue_, saturation_, value_, alpha_); }

  std::function<void(QRgb)> chosen_;
  // Kept apart from the colour, as grey has no hue and black no saturation.
  float hue_ = 0;
  float saturation_ = 0;
  float value_ = 0;
  float alpha_ = 1;
  Area held_ = kSquare;
};

}  // namespace emberbox::editor
