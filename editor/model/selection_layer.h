#pragma once

#include <optional>
#include <string>

#include "model/targets.h"
#include "shell/shell.h"
#include "viewport/tool.h"

namespace emberbox::editor {

/// A Document::State: the compiled part that was last clicked, whose copy of a repeated node gets
/// the gizmo.
struct LastClicked {
  std::string part;
};

/// Those of `nodes` that tools may change: not hidden, locked or read-only.
[[nodiscard]] std::vector<Target> TargetsInReach(const Document& document, const Selection& nodes);
/// The same of the selected nodes that nothing else selected carries.
[[nodiscard]] std::vector<Target> SelectedTargets(const Document& document);
/// The last selected node, unless it is locked. It costs little however much is selected.
[[nodiscard]] std::optional<Target> CurrentTarget(const Document& document);

/// Outlines what is selected in a model, and selects what is clicked or dragged over with Ctrl.
class SelectionLayer final : public ViewportTool {
 public:
  /// In Model a click takes a part, and a second its box. Paint takes boxes, and Animate parts.
  explicit SelectionLayer(Workspace workspace) : workspace_(workspace) {}

  void Draw(const ToolContext& context, Overlay& overlay) override;
  bool Press(const ToolContext& context, const Pointer& pointer) override;
  void Drag(const ToolContext& context, const Pointer& pointer) override;
  void Release(const ToolContext& context, const Pointer& pointer) override;
  void Cancel(const ToolContext& context) override;
  bool Click(const ToolContext& context, const Pointer& pointer) override;

 private:
  [[nodiscard]] JsonPath NodeAt(const ToolContext& context, const Pointer& pointer) const;
  void SelectWithin(const ToolContext& context, const QRectF& area) const;

  Workspace workspace_;
  std::optional<QRectF> marquee_;
};

}  // namespace emberbox::editor
