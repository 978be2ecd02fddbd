#pragma once

#include <QObject>
#include <QVariantMap>
#include <optional>
#include <vector>

#include "shell/shell.h"

class QDockWidget;
class QSplitter;

namespace emberbox::editor {

/// The window's docks, with an arrangement of them for each workspace.
class DockLayout final : public QObject {
 public:
  /// Panels that go beside the view are put first in `middle`.
  DockLayout(Shell& shell, QSplitter& middle);

  /// `panel` is `content`, or null if that follows no document.
  QDockWidget* Add(const PanelInfo& info, QWidget* content, Panel* panel);
  [[nodiscard]] QDockWidget* Find(const QString& id) const;
  void Show(const QString& id);
  void SetDocument(Document* document);

  /// Remembers the present arrangement, and takes up that of `workspace`.
  void Enter(Workspace workspace);
  /// Goes back to how this workspace was at first.
  void Reset();
  [[nodiscard]] QVariantMap Save();
  /// Before the first Enter.
  void Restore(QVariantMap saved) { saved_ = std::move(saved); }

 private:
  struct Entry {
    PanelInfo info;
    QDockWidget* dock;
    Panel* panel;
    bool in_sight = false;
    Document* shown = nullptr;
  };

  void Remember();
  [[nodiscard]] bool Recall();
  [[nodiscard]] int Version() const;
  void Feed(Entry& entry);
  /// A dock that has a tab needs no title too.
  void TrimTitles();

  Shell& shell_;
  QSplitter& middle_;
  std::vector<Entry> entries_;
  Document* document_ = nullptr;
  std::optional<Workspace> workspace_;
  QVariantMap saved_;
};

}  // namespace emberbox::editor
