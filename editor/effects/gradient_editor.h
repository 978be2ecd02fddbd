#pragma once

#include "effects/key_editor.h"

namespace emberbox::editor {

/// A gradient over a chequerboard. Its stops drag along it, and above each a dot drags its alpha.
class GradientEditor final : public KeyEditor {
 public:
  GradientEditor();

  /// Called for a double click on a stop, which is then the selected one.
  std::function<void()> stop_opened;

  [[nodiscard]] QPointF StopAt(double time) const;
  [[nodiscard]] QPointF AlphaAt(double time, double alpha) const;
  [[nodiscard]] QSize sizeHint() const override { return {200, 70}; }

 protected:
  [[nodiscard]] std::vector<CurvePreset> Presets() const override { return GradientPresets(); }
  [[nodiscard]] QPixmap Picture(const CurveKeys& preset) const override;
  void Refit() override { times_ = TimeRange(); }

  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  [[nodiscard]] QRect Bar() const;
  [[nodiscard]] double TimeAt(double x) const;
  bool Pick(QPointF point);

  std::pair<double, double> times_{0, 1};
  bool holds_alpha_ = false;
  bool moved_ = false;
  QPointF pressed_;
};

}  // namespace emberbox::editor
