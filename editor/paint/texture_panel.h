#pragma once

#include <vector>

#include "paint/canvas_brush.h"
#include "paint/paint_tools.h"
#include "panels/panel.h"
#include "uv/uv_tool.h"

class QBoxLayout;
class QComboBox;
class QLabel;

namespace emberbox::editor {

class Shell;

/// A document's images, one at a time, to paint on and to lay faces out on.
class TexturePanel final : public Panel {
 public:
  /// For `sprites` it leaves out what concerns faces.
  TexturePanel(Shell& shell, Easel& easel, bool sprites);

  void AddToHeader(QWidget* widget);

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;
  void AddButtons(const std::vector<EaselButton>& buttons, QBoxLayout& row);
  /// The layout of faces is costly, so it is kept unless `layout` may have changed.
  void Refresh(bool layout);
  void FollowSelection();
  void UseTool();
  void ShowTrouble();

  Easel& easel_;
  bool sprites_;
  SheetView view_;
  std::vector<Sheet> sheets_;
  QComboBox* choice_;
  QBoxLayout* header_;
  PixelCanvas* canvas_;
  QLabel* trouble_;
  CanvasBrush brush_;
  UvTool uv_tool_;
};

}  // namespace emberbox::editor
