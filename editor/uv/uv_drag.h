#pragma once

#include <QImage>
#include <QRect>
#include <set>

#include "paint/sheet.h"
#include "uv/unwrap.h"

namespace emberbox::editor {

/// Moves the selected boxes and faces over a sheet by whole texels, as one step of undo.
class UvDrag {
 public:
  /// With `carry`, the pixels of the faces go with them.
  UvDrag(Document& document, const Sheet& sheet, bool carry);

  /// From where they started. They stop at the edges of the texture.
  void MoveBy(const QPointF& pixels);
  /// Moves these sides of the selected face instead.
  void StretchBy(const QPointF& pixels, Qt::Edges edges);
  void Cancel();

  /// The pixels that one of the dragged faces' texels spans.
  [[nodiscard]] const QSizeF& texel() const { return texel_; }

 private:
  [[nodiscard]] bool Moves(const UvBox& box, const UvFace& face) const;
  /// Nothing if there is no more to do, as that is where they are already or where they started.
  [[nodiscard]] std::optional<QPoint> Step(const QPointF& pixels, const QRect& range);

  Document& document_;
  Definition start_;
  Unwrap unwrap_;
  std::set<JsonPath> islands_;
  std::vector<std::pair<Sheet, QImage>> carried_;
  QString obstacle_;
  QSizeF texel_{1, 1};
  QRect bounds_;  // Of what moves, in its texels.
  QRect room_;
  DragId drag_;
  QPoint by_;
};

}  // namespace emberbox::editor
