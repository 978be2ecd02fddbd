#pragma once

#include <cstddef>

namespace emberbox::cli {

/// A bar on the last line of stderr, if that is a terminal and there are several things to do. It
/// is gone again when this is.
class Progress {
 public:
  explicit Progress(std::size_t total);
  ~Progress() { Hide(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void Show(std::size_t done, std::size_t failed);
  /// Call it before anything else is printed.
  void Hide();

 private:
  std::size_t total_;
  bool enabled_;
  std::size_t columns_ = 0;  // That the bar takes up now.
};

}  // namespace emberbox::cli
