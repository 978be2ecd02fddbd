#include "document/recovery.h"

#include <QDataStream>
#include <QDir>
#include <QSaveFile>
#include <QUuid>
#include <utility>

#include "document/storage.h"
#include "document/strings.h"
#include "emberbox/internal/image.h"

namespace emberbox::editor {
namespace {

constexpr quint32 kSignature = 0x45425831;  // "EBX1"

/// Null if a living editor has it.
std::unique_ptr<QLockFile> Lock(const QString& folder) {
  auto lock = std::make_unique<QLockFile>(folder + "/lock");
  lock->setStaleLockTime(0);  // Only its owner's death frees it, never its age.
  return lock->tryLock() ? std::move(lock) : nullptr;
}

/// Why not, or empty.
QString Write(const QString& path, const Location& location, const Draft& draft) {
  QSaveFile file(path);
  if (!file.open(QIODevice::WriteOnly)) return file.errorString();
  QDataStream out(&file);
  out.setVersion(QDataStream::Qt_6_0);
  out << kSignature << FromPath(location.path) << QByteArray::fromStdString(draft.text)
      << static_cast<quint32>(draft.images.size());
  for (const auto& [name, image] : draft.images) {
    out << FromPath(name) << QByteArray::fromStdString(std::string(AsText(EncodePng(*image))));
  }
  return file.commit() ? QString() : file.errorString();
}

std::optional<LostWork> Read(const QFileInfo& info) {
  QFile file(info.filePath());
  if (!file.open(QIODevice::ReadOnly)) return std::nullopt;
  QDataStream in(&file);
  in.setVersion(QDataStream::Qt_6_0);
  quint32 signature = 0;
  quint32 count = 0;
  QString path;
  QByteArray bytes;
  in >> signature;
  if (signature != kSignature) return std::nullopt;
  in >> path >> bytes >> count;
  LostWork work{{ToPath(path)}, {bytes.toStdString()}, info.lastModified()};
  for (; count > 0 && in.status() == QDataStream::Ok; --count) {
    in >> path >> bytes;
    Result<Texture> image = DecodeImage(AsBytes(bytes.toStdString()), {});
    if (image) work.draft.images[ToPath(path)] = std::make_shared<const Texture>(std::move(*image));
  }
  return in.status() == QDataStream::Ok ? std::optional(std::move(work)) : std::nullopt;
}

}  // namespace

Recovery::Recovery(const QString& folder)
    : root_(folder), folder_(folder + '/' + QUuid::createUuid().toString(QUuid::Id128)) {
  writer_.setMaxThreadCount(1);
  pause_.setSingleShot(true);
  pause_.setInterval(700);
  connect(&pause_, &QTimer::timeout, this, &Recovery::WriteChanged);
}

Recovery::~Recovery() {
  writer_.waitForDone();
  if (!lock_) return;
  for (const QFileInfo& file : QDir(folder_).entryInfoList({"*.draft"}))
    QFile::remove(file.filePath());
  lock_.reset();
  QDir().rmdir(folder_);
}

void Recovery::Track(Document& document) {
  files_[&document] = QString("%1/%2.draft").arg(folder_).arg(next_number_++);
  const auto note = [this, &document] {
    changed_.insert(&document);
    if (!pause_.isActive()) pause_.start();  // Steady work must not put it off.
  };
  connect(&document, &Document::StatusChanged, this, note);
  note();
}

void Recovery::Forget(const Document& document) {
  document.disconnect(this);
  changed_.erase(&document);
  writer_.start([path = files_.extract(&document).mapped()] { QFile::remove(path); });
}

void Recovery::WriteChanged() {
  for (const Document* document : std::exchange(changed_, {})) {
    const QString path = files_.at(document);
    if (!document->modified()) {
      writer_.start([path] { QFile::remove(path); });
      continue;
    }
    if (!lock_ && QDir().mkpath(folder_)) lock_ = Lock(folder_);
    writer_.start(
        [this, path, location = document->location(), draft = document->storage().draft()] {
          const QString problem = Write(path, location, draft);
          if (problem.isEmpty()) return;
          QMetaObject::invokeMethod(this, [this, problem] {
            if (on_failure) on_failure(problem);
          });
        });
  }
}

std::vector<LostWork> Recovery::FindLost() {
  std::vector<LostWork> found;
  for (const QFileInfo& folder :
       QDir(root_).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
    std::unique_ptr<QLockFile> lock =
        folder.filePath() != folder_ ? Lock(folder.filePath()) : nullptr;
    if (!lock) continue;
    lost_[folder.filePath()] = std::move(lock);
    for (const QFileInfo& file : QDir(folder.filePath()).entryInfoList({"*.draft"})) {
      if (std::optional<LostWork> work = Read(file)) found.push_back(std::move(*work));
    }
  }
  return found;
}

void Recovery::DropLost() {
  WriteChanged();
  writer_.waitForDone();
  for (auto& [folder, lock] : std::exchange(lost_, {})) {
    lock.reset();
    QDir(folder).removeRecursively();
  }
}

}  // namespace emberbox::editor
