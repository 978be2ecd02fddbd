#pragma once

#include <QImage>

#include "emberbox/preview.h"
#include "panels/panel.h"

class QLabel;

namespace emberbox::editor {

class Viewport;

/// The middle of the window: the viewport, or why there is none, with any notice on top of it.
class ViewArea final : public Panel {
 public:
  ViewArea();
  ~ViewArea() override;

  /// Why nothing can be drawn; empty if it can.
  [[nodiscard]] const QString& failure() const { return failure_; }

  /// The background, grid, shading and anti-aliasing, which all documents share.
  [[nodiscard]] const PreviewOptions& look() const { return look_; }
  void SetLook(const PreviewOptions& look);

  /// As in Viewport, and null if there is none.
  [[nodiscard]] QImage Thumbnail(Player& player, int side);
  [[nodiscard]] QImage Picture();

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;
  void Redraw();
  void ShowNotice();

  QString failure_;
  PreviewOptions look_{.grid = true};
  Viewport* viewport_ = nullptr;
  QLabel* notice_;
};

}  // namespace emberbox::editor
