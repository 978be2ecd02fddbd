#pragma once

#include <QRgb>
#include <cstdint>

namespace emberbox::editor {

enum class BrushKind : std::uint8_t {
  kPencil,
  kEraser,
  kLine,
  kFillFace,
  kFillColor,
  kShade,
  kLighten,
  kPicker,
};

struct Brush {
  static constexpr int kLargest = 32;

  BrushKind kind = BrushKind::kPencil;
  QRgb color = qRgb(214, 110, 52);  ///< Straight alpha, which replaces the texel's.
  int size = 1;                     ///< Pixels of the image across. From 4 up it is round.
  int strength = 100;               ///< Percent of the way from the old colour to the new.
  bool mirror = false;
  bool keep_alpha = false;  ///< Changes colour only, so clear texels stay clear.
  bool selection_only = false;

  /// What becomes of a texel that the brush touches.
  [[nodiscard]] QRgb Over(QRgb under) const;
  /// Whether a dab touches the texel `dx`, `dy` from the top left of its square.
  [[nodiscard]] bool Touches(int dx, int dy) const;
  [[nodiscard]] bool has_size() const {
    return kind != BrushKind::kFillFace && kind != BrushKind::kFillColor &&
           kind != BrushKind::kPicker;
  }
};

}  // namespace emberbox::editor
