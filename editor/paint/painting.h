#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "paint/sheet.h"
#include "paint/stroke.h"
#include "paint/symmetry.h"
#include "paint/trace.h"

namespace emberbox::editor {

/// A stroke on a document's sheet, which is one step of undo. The canvas and the viewport differ
/// only in how they trace a line of theirs onto the image.
class Painting {
 public:
  /// A crossing of kNoIndex is not held within any face.
  using Tracer = std::function<std::vector<Crossing>(const QPointF& from, const QPointF& to)>;

  /// `shift` is as in Stroke::Options. With `wide`, a fill takes the whole box, or the colour
  /// wherever it is.
  Painting(Document& document, Sheet sheet, const Brush& brush, const QPoint& shift,
           const QPointF& start, bool wide = false);
  Painting(const Painting&) = delete;
  Painting& operator=(const Painting&) = delete;

  /// Paints on to `point`, and changes the document.
  void Extend(const QPointF& point, const Tracer& trace);
  void Cancel() { document_.CancelDrag(drag_); }

  [[nodiscard]] const Sheet& sheet() const { return sheet_; }
  [[nodiscard]] const Stroke& stroke() const { return stroke_; }

 private:
  [[nodiscard]] Stroke::Options OptionsFor(const Brush& brush, const QPoint& shift);
  void Paint(const Crossing& crossing);
  void FillFace(std::uint32_t face);

  Document& document_;
  Sheet sheet_;
  ModelPtr model_;
  std::optional<Symmetry> symmetry_;
  std::uint32_t face_ = kNoIndex;  // The one that is being painted.
  Stroke stroke_;
  QImage stored_;
  QPointF from_;
  bool wide_;
  bool begun_ = false;
  DragId drag_;
};

/// What a step of undo, and a button, calls it.
[[nodiscard]] QString NameOf(BrushKind kind);

}  // namespace emberbox::editor
