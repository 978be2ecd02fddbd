// Saving.

#include <QStringEncoder>
#include <QUndoStack>
#include <utility>

#include "document/inheritance.h"
#include "document/references.h"
#include "document/rewrite.h"
#include "document/storage.h"
#include "document/strings.h"
#include "emberbox/converters/export.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/format_match.h"
#include "emberbox/internal/image.h"

namespace emberbox::editor {
namespace {

namespace fs = std::filesystem;
using converters::FileIdentity;

/// Nothing if the text has a character that Windows-1252 lacks.
std::optional<std::string> ToWindows1252(const QString& text) {
  std::string high;
  for (int byte = 0x80; byte < 0x100; ++byte) high += static_cast<char>(byte);
  Diagnostics ignored;
  const QString table = FromUtf8(Source({}, high, ignored).text());
  std::string bytes;
  for (const QChar c : text) {
    const qsizetype code = c.unicode() < 0x80  ? c.unicode()
                           : table.contains(c) ? 0x80 + table.indexOf(c)
                                               : -1;
    if (code < 0) return std::nullopt;
    bytes += static_cast<char>(code);
  }
  return bytes;
}

std::string Encode(const std::string& text, Encoding encoding, bool marked) {
  if (encoding == Encoding::kUtf8) return marked ? "\xEF\xBB\xBF" + text : text;
  if (encoding == Encoding::kWindows1252) return ToWindows1252(FromUtf8(text)).value_or(text);
  QStringEncoder encoder(
      encoding == Encoding::kUtf16Le ? QStringEncoder::Utf16LE : QStringEncoder::Utf16BE,
      marked ? QStringEncoder::Flag::WriteBom : QStringEncoder::Flag::Default);
  return QByteArray(encoder(FromUtf8(text))).toStdString();
}

}  // namespace

bool Storage::Save(Diagnostics& diagnostics) {
  return WriteAs(location_.path, std::string(document_.text()), {}, {}, diagnostics);
}

std::map<fs::path, fs::path> Storage::Relocate(Json& own, const fs::path& path,
                                               std::set<fs::path> taken) const {
  const LoadOptions options = document_.load_options();
  const fs::path from = FileIdentity(text_path().parent_path());
  const fs::path to = FileIdentity(path.parent_path());
  const std::string old_name = converters::NameOfFile(text_path());
  std::map<fs::path, fs::path> moves;
  std::error_code ignored;
  for (Json* reference : format::FindPaths(own, FormatOf(document_.kind()))) {
    if (reference->string().empty() || reference->string().starts_with(kShippedPrefix)) continue;
    const fs::path file = editor::Resolve(reference->string(), from, options);
    if (!document_.content_->unsaved_images().contains(file)) {
      if (from != to) Assign(*reference, Reference(file, to, options));
      continue;
    }
    fs::path& target = moves[file];
    std::string stem = PathToUtf8(file.stem());
    if (stem.starts_with(old_name)) stem.replace(0, old_name.size(), converters::NameOfFile(path));
    for (int number = 1; target.empty(); ++number) {
      const fs::path free =
          to / PathFromUtf8(stem + (number > 1 ? '-' + std::to_string(number) : "") + ".png");
      if (!fs::exists(free, ignored) && taken.insert(free).second) target = free;
    }
    Assign(*reference, PathToUtf8(target.filename()));
  }
  return moves;
}

bool Storage::SaveAs(const fs::path& path, Diagnostics& diagnostics) {
  const bool same = FileIdentity(path) == FileIdentity(location_.path);
  if (same && is_ours()) return Save(diagnostics);
  const bool is_own_name = FileIdentity(path) == FileIdentity(text_path());
  if (same || (document_.DependsOn(path) && !is_own_name)) {
    diagnostics.Add(FileError(path, "cannot write: this document is built on that file"));
    return false;
  }
  if (!document_.editable())
    return WriteAs(path, std::string(document_.text()), {}, {}, diagnostics);
  const Json& own = document_.definition().own();
  Json moved = own;
  const auto moves = Relocate(moved, path, {});
  return WriteAs(path, Rewrite(document_.text(), own, moved), moves, {}, diagnostics);
}

bool Storage::SaveConverted(const fs::path& path, Diagnostics& diagnostics) {
  Diagnostics reading;  // Only errors are news.
  const converters::OpenedAsset original =
      converters::OpenFile(location_.path, location_.entry, document_.load_options(), reading);
  auto files = converters::PrepareExport(original, path, {}, diagnostics);
  if (!files) return false;
  std::string text(AsText(files->back().bytes));
  files->pop_back();
  std::map<fs::path, fs::path> moves;
  if (text_modified()) {
    if (!document_.editable()) {
      diagnostics.Add(FileError(path, "cannot write: the source has a syntax error"));
      return false;
    }
    const Source source(path, text, reading);
    auto bases = std::make_shared<Bases>();
    bases->Add(document_.kind(),
               ParseJson(source, DuplicateKeys::kAllow, reading).value_or(Json()));
    std::set<fs::path> taken;
    for (const OutputFile& file : *files) taken.insert(FileIdentity(file.path));
    Json own = document_.definition().own();
    own.Erase("extends");
    moves = Relocate(own, path, std::move(taken));
    text = WriteJson(Definition(document_.kind(), std::move(own), std::move(bases)).Flattened());
  }
  // The export has made copies of the other painted images, and the originals stay as they are.
  for (const auto& [file, image] : document_.content_->unsaved_images()) moves.try_emplace(file);
  return WriteAs(path, text, moves, std::move(*files), diagnostics);
}

bool Storage::WriteAs(const fs::path& path, const std::string& text,
                      const std::map<fs::path, fs::path>& moves, std::vector<OutputFile> files,
                      Diagnostics& diagnostics) {
  Content& content = *document_.content_;
  Images written;
  for (const auto& [file, image] : content.unsaved_images()) {
    const fs::path& target = moves.contains(file) ? moves.at(file) : file;
    if (target.empty()) continue;
    files.push_back({target, EncodePng(*image)});
    written[target] = image;
  }
  const bool in_place = path == location_.path;
  const bool as_read = disk_bytes_ && text == saved_text_;
  const std::string bytes = as_read ? *disk_bytes_ : Encode(text, encoding_, marked_);
  // A file that would not change keeps its date, so that build systems leave it alone.
  if (!in_place || (is_ours() && (!as_read || vanished_)))
    files.push_back({path, Bytes(bytes.begin(), bytes.end())});
  if (!WriteFiles(files, diagnostics)) return false;

  bool rewritten = text != content.text();
  for (const auto& [file, target] : moves) {
    rewritten |= file != target;
    content.ForgetImage(file);
  }
  for (const auto& [file, image] : written) {
    content.ForgetImage(file);
    content.SetDiskImage(file, image);
  }
  if (!in_place || is_ours()) {
    location_ = {path};
    source_ = Kind::kOurs;
    is_new_ = false;
    NoteBytes(bytes);
  }
  conflicts_.clear();
  if (rewritten) document_.history().clear();
  if (!in_place || rewritten) {
    content.SetText(text);
    content.MoveTo(path);
    document_.Reload();
  }
  Watch(document_.dependencies_);
  Q_EMIT document_.StatusChanged();
  return true;
}

}  // namespace emberbox::editor
