#include "viewport/view_input.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "document/document.h"

namespace emberbox::editor {
namespace {

constexpr double kDegreesPerPixel = 0.4;
constexpr double kZoomPerNotch = 1.15;
constexpr double kClickSlack = 3;  // Pixels.

}  // namespace

void ViewInput::Press(const ToolContext& context, const Pointer& pointer, Qt::MouseButton button) {
  if (held()) return Cancel(context);
  button_ = button;
  last_ = pointer.at;
  moved_ = false;
  if (button != Qt::LeftButton) return;
  const auto taker = std::ranges::find_if(
      tools_, [&](ViewportTool* tool) { return tool->Press(context, pointer); });
  if (taker != tools_.end()) holder_ = *taker;
}

void ViewInput::Drag(const ToolContext& context, const Pointer& pointer) {
  if (held()) return holder_->Drag(context, pointer);
  const QPointF move = pointer.at - last_;
  if (button_ == Qt::NoButton || (!moved_ && move.manhattanLength() <= kClickSlack)) return;
  moved_ = true;
  last_ = pointer.at;
  OrbitCamera camera = context.document.camera();
  if (button_ == Qt::LeftButton && !pointer.modifiers.testFlag(Qt::ShiftModifier)) {
    camera.Orbit(-move.x() * kDegreesPerPixel, move.y() * kDegreesPerPixel);
  } else {
    const double height = context.lens.size().height();
    camera.Pan(-move.x() / height, move.y() / height);
  }
  context.document.SetCamera(camera);
}

bool ViewInput::Release(const ToolContext& context, const Pointer& pointer,
                        Qt::MouseButton button) {
  if (button != button_) return false;
  button_ = Qt::NoButton;
  if (held()) {
    std::exchange(holder_, nullptr)->Release(context, pointer);
    return false;
  }
  if (moved_) return false;
  // A click may change the tools.
  return button != Qt::LeftButton ||
         std::ranges::none_of(std::vector(tools_),
                              [&](ViewportTool* tool) { return tool->Click(context, pointer); });
}

void ViewInput::Cancel(const ToolContext& context) {
  button_ = Qt::NoButton;
  if (held()) std::exchange(holder_, nullptr)->Cancel(context);
}

bool ViewInput::Hover(const ToolContext& context, const Pointer* pointer) {
  bool changed = false;
  for (ViewportTool* tool : tools_) changed |= tool->Hover(context, pointer);
  return changed;
}

void ViewInput::Wheel(const ToolContext& context, QPointF at, double notches) {
  OrbitCamera camera = context.document.camera();
  const double before = camera.distance;
  camera.Zoom(std::pow(kZoomPerNotch, notches));
  const QSizeF size = context.lens.size();
  const double slide = (before / camera.distance - 1) / size.height();
  camera.Pan((at.x() - size.width() / 2) * slide, (size.height() / 2 - at.y()) * slide);
  context.document.SetCamera(camera);
}

QCursor ViewInput::cursor() const {
  for (const ViewportTool* tool : tools_) {
    if (const std::optional<QCursor> cursor = tool->cursor()) return *cursor;
  }
  return Qt::ArrowCursor;
}

}  // namespace emberbox::editor
