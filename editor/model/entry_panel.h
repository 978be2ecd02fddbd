#pragma once

#include <functional>

#include "inspector/control.h"
#include "panels/panel.h"

class QLabel;
class QScrollArea;
class QTreeWidget;

namespace emberbox::editor {

struct EntryOptions {
  std::string field;  ///< A map or a list at the top of the file. Its widgets are named after it.
  QString hint;       ///< Shown while there are no entries.
  /// Adds one, and gives its path.
  std::function<JsonPath(Document&)> add;
  std::function<void(Edit&, const JsonPath&)> remove;
  /// What stands beside an entry's name.
  std::function<QString(const Definition&, const JsonPath&)> summary;
  /// Makes what edits an entry.
  Controls::Factory control;
  /// If given, a button that does something with the chosen entry.
  QString use_text;
  std::function<void(Document&, const JsonPath&)> use;
  /// The entries are nodes, and choosing one selects it.
  bool selects = false;
};

/// The entries of one of a file's maps or lists, to add, rename and remove, above the fields of the
/// one that is chosen.
class EntryPanel final : public Panel {
 public:
  EntryPanel(const Controls& controls, EntryOptions options);

  void Rename();
  void Remove();

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;
  void Refresh();
  void ShowEntries();
  void Choose(const JsonPath& entry);
  [[nodiscard]] QWidget* MakeButtons();

  const Controls& controls_;
  EntryOptions options_;
  QTreeWidget* list_;
  QLabel* hint_;
  QScrollArea* scroll_;
  std::vector<QWidget*> need_entry_;
  Control* control_ = nullptr;
  Selection entries_;
  JsonPath chosen_;
};

}  // namespace emberbox::editor
