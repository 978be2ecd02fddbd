#pragma once

#include <QTimer>
#include <optional>
#include <vector>

#include "model/forecast.h"
#include "viewport/gizmo_tool.h"

namespace emberbox::editor {

/// A gizmo on the last selected node, whose drag changes all that are selected.
///
/// Each step of a drag is an edit, except in a model too large to compile at the pace of the mouse.
/// There outlines follow the mouse, and the edit is made when that rests or lets go.
class TransformTool : public GizmoTool {
 public:
  static constexpr std::size_t kMostLiveShapes = 1500;

  TransformTool();

  void Draw(const ToolContext& context, Overlay& overlay) override;
  bool Press(const ToolContext& context, const Pointer& pointer) override;
  void Release(const ToolContext& context, const Pointer& pointer) override;
  void Cancel(const ToolContext& context) override;

 protected:
  /// The nodes that the drag changes, as they were when it began.
  [[nodiscard]] const std::vector<Target>& Dragged() const { return dragged_; }
  /// Makes `plan` all that the drag has done so far. A `marker` is drawn in place of outlines.
  void Apply(const QString& label, Nudges plan, const std::optional<Point>& marker = {});

 private:
  [[nodiscard]] virtual std::vector<Target> Choose(const Document& document) const;
  void Commit();

  Document* document_ = nullptr;  // During a drag.
  std::vector<Target> dragged_;
  Nudger nudger_;
  QString label_;
  Nudges plan_;
  std::optional<Forecast> forecast_;
  std::optional<Point> marker_;
  QTimer rest_;  // Runs while `plan_` is yet to be carried out.
};

}  // namespace emberbox::editor
