#pragma once

#include <vector>

#include "model/transform_tool.h"

/// The four tools of the Model workspace.
namespace emberbox::editor {

class MoveTool final : public TransformTool {
 public:
  [[nodiscard]] std::vector<Handle> Handles(const ToolContext& context) override;
  /// The arrow keys move by a pixel, along the axis that runs most nearly that way on screen.
  bool KeyPress(const ToolContext& context, const QKeyEvent& event) override;
};

class RotateTool final : public TransformTool {
 public:
  [[nodiscard]] std::vector<Handle> Handles(const ToolContext& context) override;
};

class PivotTool final : public TransformTool {
 public:
  [[nodiscard]] std::vector<Handle> Handles(const ToolContext& context) override;
};

/// Moves the faces of a box, or of a part's only box. Any other part is scaled.
class ResizeTool final : public TransformTool {
 public:
  [[nodiscard]] std::vector<Handle> Handles(const ToolContext& context) override;

 private:
  [[nodiscard]] std::vector<Target> Choose(const Document& document) const override;
  void AddFaceHandles(const ToolContext& context, const Target& box, std::vector<Handle>& handles);
  void AddScaleHandles(const Target& part, std::vector<Handle>& handles);
};

}  // namespace emberbox::editor
