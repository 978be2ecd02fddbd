#include "paint/brush.h"

namespace emberbox::editor {
namespace {

/// How far one stroke of shade or lighten goes towards black or white, in percent.
constexpr int kToneStep = 15;

/// Each colour counts by its alpha, so that a clear texel lends none.
QRgb Mix(QRgb from, QRgb to, int percent) {
  const int from_share = qAlpha(from) * (100 - percent);
  const int to_share = qAlpha(to) * percent;
  const int total = from_share + to_share;
  const int alpha = (total + 50) / 100;
  if (alpha == 0) return 0;
  const auto mix = [&](int a, int b) {
    return (a * from_share + b * to_share + total / 2) / total;
  };
  return qRgba(mix(qRed(from), qRed(to)), mix(qGreen(from), qGreen(to)),
               mix(qBlue(from), qBlue(to)), alpha);
}

QRgb WithAlpha(QRgb color, int alpha) {
  return qRgba(qRed(color), qGreen(color), qBlue(color), alpha);
}

}  // namespace

QRgb Brush::Over(QRgb under) const {
  const int alpha = qAlpha(under);
  if (kind == BrushKind::kPicker) return under;
  if (kind == BrushKind::kEraser) return keep_alpha || alpha == 0 ? under : Mix(under, 0, strength);
  const bool tones = kind == BrushKind::kShade || kind == BrushKind::kLighten;
  if (!tones && !keep_alpha) return Mix(under, color, strength);
  if (alpha == 0) return under;
  const QRgb limit = WithAlpha(kind == BrushKind::kShade ? 0 : 0xff'ffffU, alpha);
  return Mix(under, tones ? Mix(under, limit, kToneStep) : WithAlpha(color, alpha), strength);
}

bool Brush::Touches(int dx, int dy) const {
  const int x = 2 * dx + 1 - size;
  const int y = 2 * dy + 1 - size;
  return x * x + y * y <= size * size;
}

}  // namespace emberbox::editor
