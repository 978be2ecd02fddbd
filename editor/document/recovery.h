#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QObject>
#include <QThreadPool>
#include <QTimer>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "document/document.h"

namespace emberbox::editor {

/// Unsaved work that an editor left behind.
struct LostWork {
  Location location;
  Draft draft;
  QDateTime time;
};

/// Keeps a copy of all unsaved work on disk, within a second of each change. Each running editor
/// has a folder of its own, which it locks; one that nobody has locked was left by a crash.
class Recovery final : public QObject {
 public:
  explicit Recovery(const QString& folder);
  /// Removes its copies, as the user has by now saved or discarded the work.
  ~Recovery() override;

  void Track(Document& document);
  void Forget(const Document& document);

  /// Finds and locks what dead editors left. It stays on disk until DropLost.
  [[nodiscard]] std::vector<LostWork> FindLost();
  /// First makes sure that this editor's own copies are written.
  void DropLost();

  /// Why the last copy could not be written, or empty.
  std::function<void(const QString& problem)> on_failure;

 private:
  void WriteChanged();

  QString root_;
  QString folder_;
  std::unique_ptr<QLockFile> lock_;
  std::map<const Document*, QString> files_;
  std::set<const Document*> changed_;
  int next_number_ = 0;
  std::map<QString, std::unique_ptr<QLockFile>> lost_;  // By folder.
  QTimer pause_;
  QThreadPool writer_;  // One thread, so that writes and removals keep their order.
};

}  // namespace emberbox::editor
