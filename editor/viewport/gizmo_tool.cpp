#include "viewport/gizmo_tool.h"

#include <QPainter>
#include <utility>

#include "document/document.h"

namespace emberbox::editor {

void GizmoTool::Draw(const ToolContext& context, Overlay& overlay) {
  if (tracker_) {
    const Handle& held = tracker_->handle();
    if (held.kind != Handle::Kind::kFree && held.kind != Handle::Kind::kPlane) {
      const Point reach = glm::normalize(held.axis) * context.lens.PixelSize(held.origin) * 600.0;
      overlay.AddLine(held.origin - reach, held.origin + reach, {held.color, 1});
    }
  }
  overlay.AddPainting([handles = Handles(context), lens = context.lens, lit = lit_, note = note_,
                       mouse = mouse_, dragging = tracker_.has_value()](QPainter& painter) {
    for (const Handle& handle : handles) {
      if (dragging && handle.id != lit) continue;
      painter.save();
      PaintHandle(painter, handle, lens, handle.id == lit);
      painter.restore();
    }
    if (!note.isEmpty()) PaintLabel(painter, mouse, note);
  });
}

std::optional<Handle> GizmoTool::HandleAt(const ToolContext& context, QPointF pixel) {
  std::optional<Handle> nearest;
  double least = 0;
  for (Handle& handle : Handles(context)) {
    const std::optional<double> distance = DistanceTo(handle, context.lens, pixel);
    if (!distance || (nearest && *distance > least)) continue;
    least = *distance;
    nearest = std::move(handle);
  }
  return nearest;
}

bool GizmoTool::Press(const ToolContext& context, const Pointer& pointer) {
  std::optional<Handle> handle = HandleAt(context, pointer.at);
  if (!handle) return false;
  if (!handle->drag) return true;
  drag_id_ = context.document.NewDrag();
  lit_ = handle->id;
  note_.clear();
  tracker_.emplace(std::move(*handle), context.lens, pointer.at);
  return true;
}

void GizmoTool::Drag(const ToolContext& /*context*/, const Pointer& pointer) {
  if (!tracker_) return;
  mouse_ = pointer.at;
  note_ = tracker_->handle().drag(tracker_->MoveTo(pointer.at, pointer.modifiers));
}

void GizmoTool::Release(const ToolContext& /*context*/, const Pointer& /*pointer*/) {
  tracker_.reset();
  note_.clear();
}

void GizmoTool::Cancel(const ToolContext& context) {
  if (tracker_) context.document.CancelDrag(drag_id_);
  tracker_.reset();
  note_.clear();
}

bool GizmoTool::Hover(const ToolContext& context, const Pointer* pointer) {
  const std::optional<Handle> handle =
      pointer != nullptr ? HandleAt(context, pointer->at) : std::nullopt;
  if (std::exchange(lit_, handle ? handle->id : QString()) == lit_) return false;
  note_ = handle ? handle->tip : QString();
  if (handle) mouse_ = pointer->at;
  return true;
}

std::optional<QCursor> GizmoTool::cursor() const {
  return lit_.isEmpty() ? std::nullopt : std::optional(QCursor(Qt::PointingHandCursor));
}

}  // namespace emberbox::editor
