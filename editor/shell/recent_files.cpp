#include "shell/recent_files.h"

#include <QDir>
#include <QFileInfo>
#include <QSettings>
#include <QStandardPaths>

#include "document/references.h"
#include "document/strings.h"

namespace emberbox::editor {
namespace {

constexpr const char* kKey = "recent";
constexpr int kMost = 12;

}  // namespace

QStringList RecentFiles() {
  QStringList files = QSettings().value(kKey).toStringList();
  files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
  return files;
}

void NoteRecentFile(const QString& path) {
  if (IsShipped(ToPath(path), {}) || !QFileInfo::exists(path)) return;
  QStringList files = QStringList{QFileInfo(path).absoluteFilePath()} + RecentFiles();
  files.removeDuplicates();
  QSettings().setValue(kKey, files.mid(0, kMost));
}

void ClearRecentFiles() { QSettings().remove(kKey); }

QString WorkFolder() {
  const QStringList files = RecentFiles();
  if (!files.empty()) return QFileInfo(files[0]).isDir() ? files[0] : QFileInfo(files[0]).path();
  const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
  return QFileInfo::exists(documents) ? documents : QDir::homePath();
}

}  // namespace emberbox::editor
