#include "document/file_watcher.h"

#include <QSet>

#include "document/strings.h"

namespace emberbox::editor {

namespace fs = std::filesystem;

FileWatcher::FileWatcher() : system_(this), pause_(this) {
  pause_.setSingleShot(true);
  pause_.setInterval(60);
  connect(&pause_, &QTimer::timeout, this, &FileWatcher::Settle);
  connect(&system_, &QFileSystemWatcher::fileChanged, this, [this] {
    touched_ = true;
    pause_.start();
  });
  // A busy folder must not put the reload off for ever.
  connect(&system_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!pause_.isActive()) pause_.start();
  });
}

void FileWatcher::Watch(std::vector<fs::path> files) {
  files_ = std::move(files);
  Subscribe();
  stamps_ = Stamps();
}

std::vector<FileWatcher::Stamp> FileWatcher::Stamps() const {
  std::vector<Stamp> stamps;
  stamps.reserve(files_.size());
  std::error_code missing;  // Then both calls give a value that no file has.
  for (const fs::path& file : files_) {
    stamps.emplace_back(fs::last_write_time(file, missing), fs::file_size(file, missing));
  }
  return stamps;
}

// The system watches a file, not its name, and forgets one that a save by rename has replaced. So
// the nearest folder that exists is watched too, and every change renews the subscriptions.
void FileWatcher::Subscribe() {
  QSet<QString> wanted;
  std::error_code ignored;
  for (const fs::path& file : files_) {
    fs::path place = fs::absolute(file, ignored);
    if (fs::is_regular_file(place, ignored)) wanted.insert(FromPath(place));
    do {
      place = place.parent_path();
    } while (place.has_relative_path() && !fs::is_directory(place, ignored));
    if (!place.empty()) wanted.insert(FromPath(place));
  }
  for (const QString& path : system_.files() + system_.directories()) {
    if (!wanted.remove(path)) system_.removePath(path);
  }
  if (!wanted.empty()) system_.addPaths(wanted.values());
}

void FileWatcher::Settle() {
  Subscribe();
  const std::vector<Stamp> before = std::exchange(stamps_, Stamps());
  if (std::exchange(touched_, false) || before != stamps_) Q_EMIT Changed();
}

}  // namespace emberbox::editor
