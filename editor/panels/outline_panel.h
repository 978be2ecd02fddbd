#pragma once

#include <QTimer>
#include <vector>

#include "panels/panel.h"

class QTreeWidget;
class QTreeWidgetItem;

namespace emberbox::editor {

/// The tree of a model's parts, or of an effect's emitters with their live counts.
class OutlinePanel final : public Panel {
 public:
  OutlinePanel();

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;
  void AddParts(const Model& model);
  void AddEmitters(const Effect& effect);
  void ShowSelection();
  void ShowState();

  QTreeWidget* tree_;
  std::vector<QTreeWidgetItem*> items_;  // By part or emitter.
  QTimer refresh_;                       // Counts that changed every frame could not be read.
};

}  // namespace emberbox::editor
