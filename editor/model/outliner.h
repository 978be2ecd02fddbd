#pragma once

#include <map>
#include <vector>

#include "model/outline_rows.h"
#include "model/outline_tree.h"
#include "panels/panel.h"

class QLineEdit;
class QMenu;

namespace emberbox::editor {

/// A model's parts and what is on them, to select, rename, re-parent, hide and lock.
class Outliner final : public Panel {
 public:
  /// `buttons` go above the tree, and `menu` is shown for a right click.
  Outliner(const QList<QAction*>& buttons, QMenu* menu);

  /// Starts typing a new name for the last selected node.
  void RenameCurrent();

 private:
  /// A Document::State: the rows that the user has folded or unfolded.
  struct Folds {
    std::map<JsonPath, bool> open;
  };

  void Subscribe(Document& document) override;
  void Rebuild() override;
  void Refresh();
  void Fill();
  void ShowSelection();
  void ShowMarks();
  void Filter();
  void TakeSelection();
  void Rename(const QTreeWidgetItem& item);
  void Reparent(const OutlineTree::Drop& drop);
  [[nodiscard]] const OutlineRow& RowOf(const QTreeWidgetItem& item) const;

  OutlineTree* tree_;
  QLineEdit* search_;
  std::vector<OutlineRow> rows_;
  std::vector<QTreeWidgetItem*> items_;  // One for each row.
  std::map<JsonPath, QTreeWidgetItem*> by_path_;
  bool busy_ = false;  // The tree and the document are being brought into step.
};

}  // namespace emberbox::editor
