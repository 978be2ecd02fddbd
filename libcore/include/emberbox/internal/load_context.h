#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/format.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/result.h"
#include "emberbox/internal/source.h"
#include "emberbox/load_options.h"
#include "emberbox/texture.h"

namespace emberbox {

inline constexpr std::string_view kShippedPrefix = "emberbox:";

/// Where "emberbox:NAME" points for one kind of file: FOLDER/NAME + SUFFIX.
struct ShippedKind {
  std::string_view folder;
  std::string_view suffix;
};
inline constexpr ShippedKind kShippedModel{"models", ".model.json"};
inline constexpr ShippedKind kShippedEffect{"effects", ".fx.json"};

/// The files of one load. It owns their text, so it must outlive every Json read through it.
class LoadContext {
 public:
  /// Turns a file of any format into a definition in ours. Without one, files are read as ours.
  using Importer = std::function<std::optional<Json>(const std::filesystem::path&, LoadContext&)>;

  LoadContext(LoadOptions options, Diagnostics& diagnostics, Importer importer = {});

  [[nodiscard]] Diagnostics& diagnostics() const { return *diagnostics_; }
  [[nodiscard]] const LoadOptions& options() const { return options_; }

  /// Every file that was read, and the place beside its referrer of each that was not found.
  [[nodiscard]] const std::set<std::filesystem::path>& dependencies() const {
    return dependencies_;
  }
  /// Adds a place where an importer looked in vain.
  void Watch(std::filesystem::path path) { dependencies_.insert(std::move(path)); }

  /// These report their own failures.
  std::optional<Bytes> ReadBytes(const std::filesystem::path& path);
  const Source& AddSource(std::filesystem::path path, std::string_view bytes);
  std::optional<Json> ReadJson(const std::filesystem::path& path, DuplicateKeys duplicates);
  std::optional<Json> ReadDefinition(const std::filesystem::path& path);

  /// Finds the file that the string `reference` names: beside the file that it is written in, then
  /// in the search folders. Backslashes are accepted, and the wrong letter case with a warning.
  std::optional<std::filesystem::path> Find(const Json& reference, const ShippedKind& kind);

  /// `definition` and all that it `extends`, the furthest base first, each conformed to `type`.
  /// Empty if a base cannot be read. Refuses a `version` newer than `version`.
  std::vector<Json> ReadChain(Json definition, const format::Type& type, const ShippedKind& kind,
                              int version);

  /// Makes `name`, where `source` uses it as a texture, mean this image file.
  void Embed(const Source& source, std::string name, Bytes image_file);
  [[nodiscard]] const Bytes* FindEmbedded(const Json& reference) const;

  /// Never null: a texture that is missing or unreadable is reported and becomes a placeholder.
  /// One file is decoded once.
  TexturePtr LoadTexture(const Json& reference);

  [[nodiscard]] std::filesystem::path ShippedFolder() const;

 private:
  TexturePtr Decode(const Json& reference, ByteView file, std::string name);

  LoadOptions options_;
  Diagnostics* diagnostics_;
  Importer importer_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::set<std::filesystem::path> dependencies_;
  std::map<std::pair<const Source*, std::string>, Bytes> embedded_;
  std::map<const Bytes*, TexturePtr> embedded_textures_;
  std::map<std::filesystem::path, TexturePtr> textures_;
};

}  // namespace emberbox
