#pragma once

#include "panels/panel.h"

class QListWidget;

namespace emberbox::editor {

/// The errors and warnings of the last load, each with its file, line and column.
class ProblemsPanel final : public Panel {
 public:
  ProblemsPanel();

  [[nodiscard]] QSize sizeHint() const override { return {400, 64}; }

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;

  QListWidget* list_;
};

}  // namespace emberbox::editor
