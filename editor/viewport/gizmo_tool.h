#pragma once

#include <optional>
#include <vector>

#include "document/edit.h"
#include "viewport/handle.h"
#include "viewport/tool.h"

namespace emberbox::editor {

/// A tool made of handles. It draws them, lights the one under the mouse, and makes all the edits
/// of one drag a single step to undo, or none if the drag is cancelled.
class GizmoTool : public ViewportTool {
 public:
  /// The handles as things stand. Later ones are drawn over earlier ones.
  [[nodiscard]] virtual std::vector<Handle> Handles(const ToolContext& context) = 0;

  /// One that draws more should call this last.
  void Draw(const ToolContext& context, Overlay& overlay) override;
  bool Press(const ToolContext& context, const Pointer& pointer) override;
  void Drag(const ToolContext& context, const Pointer& pointer) override;
  void Release(const ToolContext& context, const Pointer& pointer) override;
  void Cancel(const ToolContext& context) override;
  bool Hover(const ToolContext& context, const Pointer* pointer) override;
  [[nodiscard]] std::optional<QCursor> cursor() const override;

 protected:
  /// For a handle to give to Document::Change.
  [[nodiscard]] DragId drag_id() const { return drag_id_; }

 private:
  [[nodiscard]] std::optional<Handle> HandleAt(const ToolContext& context, QPointF pixel);

  std::optional<HandleTracker> tracker_;
  DragId drag_id_ = kNoDrag;
  QString lit_;
  QString note_;
  QPointF mouse_;
};

}  // namespace emberbox::editor
