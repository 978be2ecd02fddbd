#pragma once

#include <QImage>
#include <map>
#include <memory>
#include <vector>

#include "emberbox/preview.h"
#include "panels/panel.h"
#include "viewport/tool.h"
#include "viewport/view_style.h"

class QLabel;

namespace emberbox::editor {

class Viewport;

/// The middle of the window: the viewport, or why there is none, with any notice on top of it. It
/// owns the tools. `workspaces` are as in shell/shell.h.
class ViewArea final : public Panel {
 public:
  ViewArea();
  ~ViewArea() override;

  /// Why nothing can be drawn; empty if it can.
  [[nodiscard]] const QString& failure() const { return failure_; }

  /// The background, grid, shading and anti-aliasing, which all documents share.
  [[nodiscard]] const PreviewOptions& look() const { return look_; }
  void SetLook(const PreviewOptions& look);

  [[nodiscard]] const ViewStyle& view_style() const { return style_; }
  void SetViewStyle(const ViewStyle& style);

  /// Adds a tool that is always in use in `workspaces`. The last added is asked first.
  void AddLayer(unsigned workspaces, std::unique_ptr<ViewportTool> layer);
  /// Adds one to choose, without the button that AddViewportTool gives it. A workspace uses one at
  /// a time, at first the first, and asks it before the layers.
  void AddTool(unsigned workspaces, std::unique_ptr<ViewportTool> tool);
  void ChooseTool(ViewportTool* tool);
  /// Null if the workspace has none.
  [[nodiscard]] ViewportTool* tool() const;
  void SetWorkspace(unsigned workspace);

  /// Null if nothing can be drawn.
  [[nodiscard]] Viewport* viewport() const { return viewport_; }
  /// The tool in use, and then the layers.
  [[nodiscard]] std::vector<ViewportTool*> tools() const;
  /// Where the handle `id` of one of those can be pressed, in the viewport's pixels.
  [[nodiscard]] std::optional<QPointF> FindHandle(const QString& id) const;
  void Redraw();

  /// As in Viewport, and null if there is none.
  [[nodiscard]] QImage Thumbnail(Player& player, int side);
  [[nodiscard]] QImage Picture();

 private:
  struct Entry {
    unsigned workspaces;
    bool layer;
    std::unique_ptr<ViewportTool> tool;
  };

  void Subscribe(Document& document) override;
  void Rebuild() override;
  void ShowNotice();
  void UseTools();

  QString failure_;
  PreviewOptions look_{.grid = true};
  ViewStyle style_;
  std::vector<Entry> entries_;
  std::map<unsigned, ViewportTool*> chosen_;  // By workspace.
  unsigned workspace_ = 1;
  Viewport* viewport_ = nullptr;
  QLabel* notice_;
};

}  // namespace emberbox::editor
