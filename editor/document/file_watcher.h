#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>
#include <cstdint>
#include <filesystem>
#include <utility>
#include <vector>

namespace emberbox::editor {

/// Says when any of some files is written, replaced, removed or made. The files, and their folders,
/// need not exist yet.
class FileWatcher final : public QObject {
  Q_OBJECT

 public:
  FileWatcher();

  /// Replaces the list, and takes the files as they are now to be unchanged.
  void Watch(std::vector<std::filesystem::path> files);

 Q_SIGNALS:
  /// Comes once the changes have paused, since a save is often several steps.
  void Changed();

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  [[nodiscard]] std::vector<Stamp> Stamps() const;
  void Subscribe();
  void Settle();

  QFileSystemWatcher system_;
  QTimer pause_;
  std::vector<std::filesystem::path> files_;
  std::vector<Stamp> stamps_;
  bool touched_ = false;  // A file itself was reported, which counts even if its stamp is the same.
};

}  // namespace emberbox::editor
