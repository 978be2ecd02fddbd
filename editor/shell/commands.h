#pragma once

#include <functional>
#include <vector>

#include "panels/panel.h"

class QAction;
class QMenu;

namespace emberbox::editor {

class MainWindow;

/// Fills the window's menus and keeps their items enabled and ticked. As a widget, it is the row of
/// buttons for the most used of them.
class Commands final : public Panel {
 public:
  /// The window has its docks already.
  explicit Commands(MainWindow& window);

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;
  void AddFileMenu(QMenu& menu);
  void AddCameraItems(QMenu& menu);
  void AddLookItems(QMenu& menu);
  void AddWindowMenu(QMenu& menu);
  void AddHelpMenu(QMenu& menu);
  /// An item that needs a document, and with `needs_asset` one that has loaded.
  QAction* AddFor(QMenu& menu, const QString& text, const QKeySequence& keys, bool needs_asset,
                  const std::function<void(Document&)>& run);
  void AddButton(QAction* action, const char* name, const QIcon& icon);

  MainWindow& window_;
  std::vector<QAction*> need_document_;
  std::vector<QAction*> need_asset_;
  QAction* orthographic_ = nullptr;
};

}  // namespace emberbox::editor
