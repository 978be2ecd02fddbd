#pragma once

#include "paint/painting.h"
#include "paint/sheet_tool.h"

namespace emberbox::editor {

/// Paints on the flat image.
class CanvasBrush final : public SheetTool {
 public:
  using SheetTool::SheetTool;

  void Press(const QPointF& at, Qt::KeyboardModifiers keys) override;
  void Drag(const QPointF& at, Qt::KeyboardModifiers keys) override;
  void Release() override { painting_.reset(); }
  void Cancel() override;
  void Draw(QPainter& painter, const PixelCanvas& canvas) const override;

 private:
  [[nodiscard]] std::vector<Crossing> Cross(const QPointF& from, const QPointF& to) const;

  std::optional<Painting> painting_;
  QPoint top_;                   // Of the frame that is being painted.
  std::optional<QPointF> last_;  // Where a Shift-click draws a line from.
};

}  // namespace emberbox::editor
