#pragma once

#include <QPolygonF>
#include <QRect>

#include "emberbox/model.h"

namespace emberbox::editor {

/// The texels that a face shows.
class Patch {
 public:
  Patch() = default;
  explicit Patch(const QRect& texels) : Patch(QPolygonF(QRectF(texels)).mid(0, 4)) {}
  /// `corners` are in texels and go round a convex shape, either way.
  explicit Patch(QPolygonF corners);
  /// On an image of which one frame has this size.
  Patch(const Model& model, const Face& face, const QSizeF& size);

  [[nodiscard]] const QPolygonF& corners() const { return corners_; }
  /// A face with no width or height in UV still shows one texel.
  [[nodiscard]] const QRect& bounds() const { return bounds_; }
  /// Whether any of the texel is on the face.
  [[nodiscard]] bool Covers(const QPoint& texel) const;
  /// The texel at `point`, which may lie on the far edge, where it would round to the next face's.
  [[nodiscard]] QPoint TexelAt(const QPointF& point) const;
  /// Whether some area is on both.
  [[nodiscard]] bool Overlaps(const Patch& other) const;
  /// Whether both are in the same place, however turned or flipped.
  [[nodiscard]] bool Coincides(const Patch& other) const;

 private:
  /// Whether one of the edges has all of `points` outside it.
  [[nodiscard]] bool Excludes(std::span<const QPointF> points) const;

  QPolygonF corners_;
  QRect bounds_;
  double winding_ = 0;  // 1 or -1; 0 with no area.
};

[[nodiscard]] QPoint Floor(const QPointF& point);

}  // namespace emberbox::editor
