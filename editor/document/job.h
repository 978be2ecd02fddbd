#pragma once

#include <atomic>

#include "emberbox/diagnostics.h"

namespace emberbox::editor {

/// What long work on another thread shares with the window.
class Job {
 public:
  /// From 0 to 1. Until it is called the bar only shows that something is going on.
  void Report(double fraction) { progress_ = fraction; }
  [[nodiscard]] double progress() const { return progress_; }

  /// Work should look often, and always before it writes a file.
  [[nodiscard]] bool cancelled() const { return cancelled_; }
  void Cancel() { cancelled_ = true; }

  /// The working thread's, until it ends.
  [[nodiscard]] Diagnostics& diagnostics() { return diagnostics_; }

 private:
  std::atomic<double> progress_ = -1;
  std::atomic<bool> cancelled_ = false;
  Diagnostics diagnostics_;
};

}  // namespace emberbox::editor
