#pragma once

#include <QObject>
#include <functional>

#include "paint/brush.h"

namespace emberbox::editor {

struct PaintSettings {
  Brush brush;
  bool moves_uv = false;  ///< The mouse selects and moves faces, in place of the brush.
  bool carries_pixels = false;
  bool shows_unwrap = true;
  bool shows_overlaps = true;
  bool shows_grid = true;
};

/// The tool in hand and its settings, which all documents and panels share.
class Easel final : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  [[nodiscard]] const PaintSettings& settings() const { return settings_; }
  [[nodiscard]] const Brush& brush() const { return settings_.brush; }

  void Change(const std::function<void(PaintSettings&)>& change) {
    change(settings_);
    Q_EMIT Changed();
  }
  void SetColor(QRgb color) {
    Change([&](PaintSettings& settings) { settings.brush.color = color; });
  }
  /// Takes a colour from an image, unless it is clear.
  void Pick(QRgb color) {
    if (qAlpha(color) != 0) SetColor(color);
  }
  /// Whether a press with these keys down picks a colour.
  [[nodiscard]] bool Picks(Qt::KeyboardModifiers keys) const {
    return brush().kind == BrushKind::kPicker || keys.testFlag(Qt::AltModifier);
  }

 Q_SIGNALS:
  void Changed();

 private:
  PaintSettings settings_;
};

}  // namespace emberbox::editor
