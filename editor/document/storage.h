#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "document/content.h"
#include "document/document.h"
#include "document/file_watcher.h"
#include "emberbox/internal/files.h"

namespace emberbox::editor {

/// What lies between a document and the disk. Every save writes all of its files or none.
class Storage {
 public:
  Storage(Document& document, Location location);

  [[nodiscard]] const Location& location() const { return location_; }
  /// In our own format, as opposed to another tool's or a pack.
  [[nodiscard]] bool is_ours() const { return source_ == Kind::kOurs; }
  /// Whether there is a text to edit: its own, or one that extends another tool's file.
  [[nodiscard]] bool has_text() const { return source_ != Kind::kReadOnly; }
  /// It has never been saved.
  [[nodiscard]] bool is_new() const { return is_new_; }
  /// Whether Save would do, or else it needs another name: it is new, shipped or not ours.
  [[nodiscard]] bool can_save_in_place() const;
  [[nodiscard]] bool text_modified() const;
  [[nodiscard]] bool modified() const;
  /// Where its text would go: for another tool's file, beside it.
  [[nodiscard]] const std::filesystem::path& text_path() const;
  [[nodiscard]] Draft draft() const;

  bool Save(Diagnostics& diagnostics);
  /// Makes the document that file. Paths in it are changed to lead from there, and painted images
  /// are saved as copies beside it; if the text changes for that, the history ends.
  bool SaveAs(const std::filesystem::path& path, Diagnostics& diagnostics);
  /// The same for another tool's file, but as a whole model or effect that no longer needs it.
  bool SaveConverted(const std::filesystem::path& path, Diagnostics& diagnostics);

  /// Takes in what other programs have changed, apart from conflicts. Watching calls it.
  void CheckDisk();
  /// Files that have changed both here and on disk. Saving would replace what is there.
  [[nodiscard]] const std::set<std::filesystem::path>& conflicts() const { return conflicts_; }
  /// Takes the disk's side of them, as a step that can be undone, or keeps this one.
  void Resolve(bool take_disk);

 private:
  friend class Document;
  enum class Kind : std::uint8_t { kOurs, kForeign, kReadOnly };

  void Load(std::optional<Draft> draft);
  void Identify();
  /// Whether to compile the file itself, since there is no text of it or none that says more.
  [[nodiscard]] bool reads_file() const;
  void Watch(std::vector<std::filesystem::path> files);
  /// Records what the file holds. False if that is no news.
  bool NoteBytes(std::string bytes);
  void TakeDisk(bool text, const Images& images);
  /// Points the paths of `own` from `path`'s folder, and says where each unsaved image goes.
  [[nodiscard]] std::map<std::filesystem::path, std::filesystem::path> Relocate(
      Json& own, const std::filesystem::path& path, std::set<std::filesystem::path> taken) const;
  bool WriteAs(const std::filesystem::path& path, const std::string& text,
               const std::map<std::filesystem::path, std::filesystem::path>& moves,
               std::vector<OutputFile> files, Diagnostics& diagnostics);

  Document& document_;
  Location location_;
  Kind source_ = Kind::kOurs;
  bool is_new_ = false;
  std::optional<std::string> disk_bytes_;  // Nothing while the file cannot be read.
  std::string saved_text_;                 // Those, decoded; or the text that it started with.
  Encoding encoding_ = Encoding::kUtf8;
  bool marked_ = false;  // With a byte order mark.
  bool vanished_ = false;
  std::set<std::filesystem::path> conflicts_;
  FileWatcher watcher_;
};

}  // namespace emberbox::editor
