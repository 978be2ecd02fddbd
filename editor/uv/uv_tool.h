#pragma once

#include "paint/sheet_tool.h"
#include "uv/uv_drag.h"

namespace emberbox::editor {

/// Selects boxes and faces on the texture, and drags them.
class UvTool final : public SheetTool {
 public:
  UvTool(const SheetView& view, Easel& easel, const PixelCanvas& canvas)
      : SheetTool(view, easel), canvas_(canvas) {}

  void Press(const QPointF& at, Qt::KeyboardModifiers keys) override;
  void DoubleClick(const QPointF& at, Qt::KeyboardModifiers keys) override;
  void Drag(const QPointF& at, Qt::KeyboardModifiers keys) override;
  void Release() override;
  void Cancel() override;
  void Nudge(const QPoint& step) override;
  [[nodiscard]] Qt::CursorShape Cursor(const QPointF& at) const override;
  void Draw(QPainter& painter, const PixelCanvas& canvas) const override;

 private:
  /// Around the face, if just one is selected.
  [[nodiscard]] std::optional<QRectF> LoneFace() const;
  /// The sides that the grip at `at` moves; none if there is no grip.
  [[nodiscard]] Qt::Edges GripAt(const QPointF& at) const;
  void SelectWithin(const QRectF& area);

  const PixelCanvas& canvas_;
  QPointF start_;
  Qt::Edges grip_;
  std::optional<UvDrag> drag_;
  std::optional<JsonPath> clicked_;  // What to select alone, if the press turns out to be a click.
  std::optional<QRectF> band_;
  Selection kept_;  // What the band adds to.
};

}  // namespace emberbox::editor
