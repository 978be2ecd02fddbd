#pragma once

#include <QThread>
#include <QTimer>
#include <QWidget>
#include <functional>
#include <list>
#include <memory>

#include "document/job.h"

class QLabel;
class QProgressBar;

namespace emberbox::editor {

/// Runs long work on other threads, and shows the oldest of it in the status line.
class JobBar final : public QWidget {
 public:
  JobBar();
  /// Cancels what is left, and waits for it.
  ~JobBar() override;

  void Run(const QString& title, std::function<void(Job&)> work, std::function<void()> done);
  [[nodiscard]] bool busy() const { return !running_.empty(); }

 private:
  struct Running {
    QString title;
    Job job;
    std::function<void()> done;
    std::unique_ptr<QThread> thread;
  };

  void ShowProgress();
  void Finish(std::list<Running>::iterator running);

  std::list<Running> running_;
  QLabel* title_;
  QProgressBar* progress_;
  QTimer refresh_;
};

}  // namespace emberbox::editor
