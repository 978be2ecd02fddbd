// Loading, and following the disk. storage_save.cpp writes.

#include "document/storage.h"

#include <QUndoStack>
#include <utility>

#include "document/references.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::editor {

namespace fs = std::filesystem;

Storage::Storage(Document& document, Location location)
    : document_(document), location_(std::move(location)) {
  watcher_.setParent(&document);
  QObject::connect(&watcher_, &FileWatcher::Changed, &document, [this] { CheckDisk(); });
}

void Storage::Identify() {
  Diagnostics ignored;
  const converters::FileFormat* format = converters::DetectFormat(location_.path, ignored);
  const AssetKind kind =
      format != nullptr ? format->kind.value_or(AssetKind::kModel) : AssetKind::kModel;
  fs::path path = location_.path;
  if (format == nullptr) {
    source_ = path.extension() == ".json" ? Kind::kOurs : Kind::kReadOnly;
  } else if (format->name == "model" || format->name == "fx") {
    source_ = Kind::kOurs;
  } else {
    const bool extendable = format->readable() && !format->is_pack() && location_.entry.empty();
    source_ = extendable ? Kind::kForeign : Kind::kReadOnly;
    const std::string name = location_.entry.empty() ? converters::NameOfFile(path)
                                                     : converters::SafeWord(location_.entry);
    path.replace_filename(PathFromUtf8(
        name + std::string((kind == AssetKind::kModel ? kShippedModel : kShippedEffect).suffix)));
  }
  document_.content_ = std::make_unique<Content>(path, kind);
}

void Storage::Load(std::optional<Draft> draft) {
  Identify();
  Content& content = *document_.content_;
  if (source_ == Kind::kForeign) {
    saved_text_ =
        "{\n  \"extends\": " + WriteJsonLine(PathToUtf8(location_.path.filename())) + "\n}\n";
  } else if (const Result<Bytes> bytes = is_ours() ? ReadFile(location_.path) : Failure("")) {
    NoteBytes(std::string(AsText(*bytes)));
  } else if (is_ours() && draft) {
    is_new_ = true;
    saved_text_ = std::move(draft->text);
    for (const auto& [file, image] : draft->images)
      content.SetImage(converters::FileIdentity(file), image);
    draft.reset();
  }
  content.SetText(saved_text_);
  document_.Update(true);
  if (draft) document_.Recover(*draft);
}

bool Storage::NoteBytes(std::string bytes) {
  vanished_ = false;
  if (disk_bytes_ == bytes) return false;
  Diagnostics ignored;
  const Source source(location_.path, bytes, ignored);
  saved_text_ = source.text();
  encoding_ = source.encoding();
  marked_ = source.has_byte_order_mark();
  disk_bytes_ = std::move(bytes);
  return true;
}

bool Storage::reads_file() const {
  if (is_ours()) return !disk_bytes_ && !is_new_ && document_.text().empty();
  return !text_modified();
}

bool Storage::can_save_in_place() const {
  return is_ours() && !is_new_ && !IsShipped(location_.path, document_.options_);
}

bool Storage::text_modified() const { return document_.text() != saved_text_; }

bool Storage::modified() const {
  return is_new_ || vanished_ || text_modified() || !document_.content_->unsaved_images().empty();
}

const fs::path& Storage::text_path() const { return document_.content_->path(); }

Draft Storage::draft() const {
  return {std::string(document_.text()), document_.content_->unsaved_images()};
}

void Storage::Watch(std::vector<fs::path> files) {
  files.push_back(location_.path);
  watcher_.Watch(std::move(files));
}

void Storage::CheckDisk() {
  Content& content = *document_.content_;
  const std::size_t known_conflicts = conflicts_.size();
  bool take_text = false;
  if (is_ours() && !is_new_) {
    const bool had_edits = text_modified();
    const Result<Bytes> bytes = ReadFile(location_.path);
    vanished_ = !bytes && disk_bytes_;
    if (bytes && NoteBytes(std::string(AsText(*bytes))) && text_modified()) {
      take_text = !had_edits;
      if (had_edits) conflicts_.insert(location_.path);
    }
  }
  Images taken;
  for (const auto& [file, known] : Images(content.disk_images())) {
    const TexturePtr image = Content::ReadImage(file);
    if (!image || SamePixels(image, known)) continue;
    const bool had_strokes = content.unsaved_images().contains(file);
    content.SetDiskImage(file, image);
    if (!had_strokes) {
      taken[file] = image;
    } else if (content.unsaved_images().contains(file)) {
      conflicts_.insert(file);
    }
  }
  TakeDisk(take_text, taken);
  if (conflicts_.size() > known_conflicts) Q_EMIT document_.Conflicted();
}

void Storage::TakeDisk(bool text, const Images& images) {
  Content& content = *document_.content_;
  content.LoadBases(document_.load_options(), true);
  // Earlier steps are splices of what was there before, so this has to be one too.
  const bool has_history = document_.history().count() > 0 || !conflicts_.empty();
  std::vector<fs::path> files;
  for (const auto& [file, image] : images) files.push_back(file);
  if (has_history) {
    document_.Push(Document::tr("Reload from disk"),
                   text ? std::optional(saved_text_) : std::nullopt, images, {}, kNoDrag);
  } else {
    if (text) content.SetText(saved_text_);
    for (const auto& [file, image] : images) content.SetImage(file, image);
  }
  document_.Update(true, files);
}

void Storage::Resolve(bool take_disk) {
  if (take_disk) {
    Images images;
    for (const auto& [file, image] : document_.content_->disk_images()) {
      if (conflicts_.contains(file)) images[file] = image;
    }
    TakeDisk(conflicts_.contains(location_.path), images);
  }
  conflicts_.clear();
}

}  // namespace emberbox::editor
