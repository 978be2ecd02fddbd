#pragma once

#include <QTimer>

#include "panels/panel.h"

class QLabel;
class QToolButton;

namespace emberbox::editor {

class JobBar;
class Shell;

/// The right of the status bar: running jobs, the asset's sizes, and a count of its problems that
/// opens their list.
class StatusLine final : public Panel {
 public:
  explicit StatusLine(Shell& shell);

  [[nodiscard]] JobBar& jobs() const { return *jobs_; }

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;
  void ShowCounts();

  JobBar* jobs_;
  QLabel* counts_;
  QToolButton* problems_;
  QTimer refresh_;
};

}  // namespace emberbox::editor
