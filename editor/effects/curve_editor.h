#pragma once

#include <optional>

#include "effects/key_editor.h"

namespace emberbox::editor {

/// A graph whose keys and slope handles drag. A double click adds a key.
class CurveEditor final : public KeyEditor {
 public:
  CurveEditor();

  [[nodiscard]] QPointF PointAt(double time, double value) const;
  /// The end of a slope handle of the selected key, if it has one on that side.
  [[nodiscard]] std::optional<QPointF> HandleAt(CurveKeys::Side side) const;
  [[nodiscard]] QSize sizeHint() const override { return {200, 124}; }

 protected:
  [[nodiscard]] std::vector<CurvePreset> Presets() const override { return CurvePresets(); }
  [[nodiscard]] QPixmap Picture(const CurveKeys& preset) const override;
  void Refit() override;

  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  [[nodiscard]] QRectF Plot() const;
  /// Time and value.
  [[nodiscard]] QPointF ValueAt(QPointF point) const;
  /// Selects the key near `point`, or none.
  bool Pick(QPointF point);
  void MoveKey(QPointF point, Qt::KeyboardModifiers modifiers);
  void PaintGrid(QPainter& painter) const;

  QRectF shown_{0, 0, 1, 1};  // Times across and values up.
  std::size_t channel_ = 0;
  std::optional<CurveKeys::Side> handle_;
  QPointF pressed_;
  QPointF held_;  // The key's time and value as the drag began.
  bool moved_ = false;
};

}  // namespace emberbox::editor
