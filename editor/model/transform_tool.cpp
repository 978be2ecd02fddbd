#include "model/transform_tool.h"

#include <utility>

#include "document/document.h"
#include "model/selection_layer.h"

namespace emberbox::editor {

TransformTool::TransformTool() {
  rest_.setInterval(250);
  QObject::connect(&rest_, &QTimer::timeout, [this] { Commit(); });
}

void TransformTool::Draw(const ToolContext& context, Overlay& overlay) {
  if (rest_.isActive() && marker_) {
    overlay.AddDot(*marker_, Qt::white);
  } else if (rest_.isActive()) {
    for (const Matrix& frame : forecast_->Frames(plan_)) {
      overlay.AddBox(frame, {QColor(70, 205, 235), 1.5F, Behind::kShown});
    }
  }
  GizmoTool::Draw(context, overlay);
}

std::vector<Target> TransformTool::Choose(const Document& document) const {
  return SelectedTargets(document);
}

bool TransformTool::Press(const ToolContext& context, const Pointer& pointer) {
  if (!GizmoTool::Press(context, pointer)) return false;
  document_ = &context.document;
  document_->playback().SetPlaying(false);
  dragged_ = Choose(context.document);
  nudger_ = {};
  plan_.clear();
  forecast_.reset();
  const ModelPose& pose = *context.shown.pose();
  if (pose.model->shapes().size() > kMostLiveShapes) forecast_.emplace(pose, dragged_);
  return true;
}

void TransformTool::Apply(const QString& label, Nudges plan, const std::optional<Point>& marker) {
  if (plan == plan_) return;  // Most moves of the mouse stay within one snap.
  label_ = label;
  plan_ = std::move(plan);
  marker_ = marker;
  forecast_ ? rest_.start() : Commit();
}

void TransformTool::Commit() {
  rest_.stop();
  document_->Change(label_, [this](Edit& edit) { nudger_.Apply(edit, plan_); }, drag_id());
  Redraw();
}

void TransformTool::Release(const ToolContext& context, const Pointer& pointer) {
  if (rest_.isActive()) Commit();
  GizmoTool::Release(context, pointer);
}

void TransformTool::Cancel(const ToolContext& context) {
  rest_.stop();
  GizmoTool::Cancel(context);
}

}  // namespace emberbox::editor
