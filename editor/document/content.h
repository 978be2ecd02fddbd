#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "document/definition.h"
#include "emberbox/internal/source.h"
#include "emberbox/load_options.h"
#include "emberbox/texture.h"

namespace emberbox::editor {

using Images = std::map<std::filesystem::path, TexturePtr>;

[[nodiscard]] bool SamePixels(const TexturePtr& a, const TexturePtr& b);

/// A document's present text, parsed, and its images. It knows nothing of history.
class Content {
 public:
  /// The references in the text start at `path`.
  Content(std::filesystem::path path, AssetKind kind);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const Source& source() const { return *source_; }
  [[nodiscard]] std::string_view text() const { return source_->text(); }
  /// Whether definition() is of this text, rather than an earlier one.
  [[nodiscard]] bool parsed() const { return parsed_source_ == source_; }
  [[nodiscard]] const Definition& definition() const { return definition_; }

  void SetText(std::string_view text);
  void MoveTo(std::filesystem::path path);
  /// Reads what the text extends, if that is news or `again` is set.
  void LoadBases(const LoadOptions& options, bool again);

  /// These take a file's identity. Null for one that does not exist or cannot be read.
  [[nodiscard]] TexturePtr Image(const std::filesystem::path& file) const;
  void SetImage(const std::filesystem::path& file, TexturePtr image);
  /// Those that differ from their files.
  [[nodiscard]] const Images& unsaved_images() const { return unsaved_; }
  /// Every one that has been asked for, as it was last read or saved.
  [[nodiscard]] const Images& disk_images() const { return on_disk_; }
  /// Changes what the file is known to hold, and not what Image gives.
  void SetDiskImage(const std::filesystem::path& file, TexturePtr image);
  /// Drops all that is known of a file, unsaved or not.
  void ForgetImage(const std::filesystem::path& file);
  [[nodiscard]] static TexturePtr ReadImage(const std::filesystem::path& file);

 private:
  [[nodiscard]] TexturePtr DiskImage(const std::filesystem::path& file) const;

  std::filesystem::path path_;
  std::shared_ptr<const Source> source_;
  std::shared_ptr<const Source> parsed_source_;
  Definition definition_;
  std::string extends_;
  Images unsaved_;
  mutable Images on_disk_;
};

}  // namespace emberbox::editor
