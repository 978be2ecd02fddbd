#pragma once

#include <vector>

#include "viewport/tool.h"

namespace emberbox::editor {

/// Shares the mouse out between the tools and the camera.
class ViewInput {
 public:
  /// The first is asked first, and draws last.
  void SetTools(std::vector<ViewportTool*> tools) { tools_ = std::move(tools); }
  [[nodiscard]] const std::vector<ViewportTool*>& tools() const { return tools_; }
  /// Whether a tool has the button.
  [[nodiscard]] bool held() const { return holder_ != nullptr; }

  void Press(const ToolContext& context, const Pointer& pointer, Qt::MouseButton button);
  /// With a button down.
  void Drag(const ToolContext& context, const Pointer& pointer);
  /// True if it was a click that no tool had a use for.
  bool Release(const ToolContext& context, const Pointer& pointer, Qt::MouseButton button);
  void Cancel(const ToolContext& context);
  /// As ViewportTool::Hover.
  bool Hover(const ToolContext& context, const Pointer* pointer);
  /// Zooms about the point under the mouse.
  static void Wheel(const ToolContext& context, QPointF at, double notches);

  [[nodiscard]] QCursor cursor() const;

 private:
  std::vector<ViewportTool*> tools_;
  ViewportTool* holder_ = nullptr;
  Qt::MouseButton button_ = Qt::NoButton;
  QPointF last_;
  bool moved_ = false;
};

}  // namespace emberbox::editor
