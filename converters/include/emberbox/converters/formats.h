#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/pack.h"

namespace emberbox::converters {

class ExportJob;
struct AssetSource;

/// A kind of file that we read, write or both. To add one, give it a row in src/formats.cpp.
struct FileFormat {
  /// What a file is taken for in a folder.
  enum class Role : std::uint8_t {
    kSource,     ///< An asset.
    kExport,     ///< An asset, unless a source has its name.
    kCompanion,  ///< Part of another asset.
  };

  std::string_view name;       ///< As --from and --to spell it.
  std::string_view title;      ///< For file dialogs and messages.
  std::string_view extension;  ///< With its dot, in lower case.
  /// What a file of this format holds. Nothing for a pack, which holds both kinds.
  std::optional<AssetKind> kind;
  /// Whether the content of a plain ".json" file is of this format. May be null.
  bool (*recognize)(const Json& content) = nullptr;
  /// Turns a file into a definition in our format, reporting problems. Null if there is no way to.
  std::optional<Json> (*read)(const std::filesystem::path& path, LoadContext& context) = nullptr;
  /// Adds its files to the job, reporting problems. Null if we do not write it.
  void (*write)(ExportJob& job) = nullptr;
  /// In place of `read`, for a format that needs to know the source's entry or companions.
  std::optional<Json> (*read_source)(const AssetSource& source, LoadContext& context) = nullptr;
  /// The names of a file's entries, if it may hold several assets.
  std::vector<std::string> (*list)(const std::filesystem::path& path) = nullptr;
  /// Whether a file that is not JSON, and whose extension says nothing, is of this format.
  bool (*sniff)(std::string_view text) = nullptr;
  std::span<const std::string_view> other_extensions;
  Role role = Role::kSource;
  /// For an extension that unrelated files have too: whether one in a folder is an asset.
  bool (*is_asset)(const std::filesystem::path& path) = nullptr;

  [[nodiscard]] bool is_pack() const { return !kind; }
  [[nodiscard]] bool readable() const {
    return read != nullptr || read_source != nullptr || is_pack();
  }
  [[nodiscard]] bool writable() const { return write != nullptr; }
  [[nodiscard]] bool Holds(AssetKind asset) const { return !kind || *kind == asset; }
};

[[nodiscard]] std::span<const FileFormat> AllFormats();

/// By name or extension, in any letter case: "glb", ".GLB", "model" or "model.json".
[[nodiscard]] const FileFormat* FindFormat(std::string_view name);

/// By extension alone. Null for a plain ".json".
[[nodiscard]] const FileFormat* FormatOfPath(const std::filesystem::path& path);

/// By extension, or else by content. Null if it is none of ours; then `problems` says why, if the
/// file could not even be parsed.
[[nodiscard]] const FileFormat* DetectFormat(const std::filesystem::path& path,
                                             Diagnostics& problems);

[[nodiscard]] std::vector<std::string> ReadableFormatNames();
[[nodiscard]] std::vector<std::string> WritableFormatNames();

/// The file's name without its folder and its format's extension.
[[nodiscard]] std::string NameOfFile(const std::filesystem::path& path);

/// A LoadContext::Importer for every format, so that `extends` and carried models may name any.
[[nodiscard]] std::optional<Json> ImportDefinition(const std::filesystem::path& path,
                                                   LoadContext& context);

}  // namespace emberbox::converters
