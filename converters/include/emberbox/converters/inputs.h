#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "emberbox/converters/formats.h"
#include "emberbox/diagnostics.h"
#include "emberbox/pack.h"

namespace emberbox::converters {

/// Where one asset is: a file, or an entry of a pack.
struct AssetSource {
  std::filesystem::path path;
  /// Its path below the folder that it was found in, without the format's extension, or its name
  /// in the pack.
  std::string name;
  const FileFormat* format = nullptr;
  std::optional<Pack> pack;  ///< Set if `path` is a pack.
  /// Files to merge into it. An image replaces a model's texture, and animations add clips.
  std::vector<std::filesystem::path> companions;
  std::string entry;  ///< Which of the file's geometries. Empty for the first.
};

struct Inputs {
  std::vector<AssetSource> assets;  ///< In the order of the arguments; by name within each.
  /// Folders, lists, skipped JSON and bad arguments: a change to one can change `assets`.
  std::vector<std::filesystem::path> listings;
  bool has_folder = false;
  std::size_t failures = 0;  ///< Arguments that could not be used.
};

struct FindOptions {
  /// Overrides the detection of files that are named, and in a folder picks those of this format.
  const FileFormat* format = nullptr;
  /// A folder not to go down into, because it holds this run's output.
  std::filesystem::path skip;
  /// Makes a named image a companion of a named model, as an animation file always is: of the one
  /// with its name, or else the one before it.
  bool companions = false;
};

/// Expands arguments to assets. Each is a file, a pack, a folder, "emberbox:NAME" or "@FILE", which
/// lists one argument a line. In a folder, packs, hidden files and whatever is not an asset are
/// skipped. A bad argument is reported and skipped.
[[nodiscard]] Inputs FindAssets(std::span<const std::string> arguments, const FindOptions& options,
                                Diagnostics& diagnostics);

/// The asset or geometry called `name`, or with an empty name the only asset or a lone file's first
/// geometry. Otherwise an error about `where` says what there is to choose from.
[[nodiscard]] std::optional<AssetSource> ChooseAsset(const Inputs& inputs, std::string_view name,
                                                     const std::filesystem::path& where,
                                                     Diagnostics& diagnostics);

/// The models and effects that come with Emberbox, named as in "emberbox:NAME".
[[nodiscard]] std::vector<AssetSource> ShippedAssets();

}  // namespace emberbox::converters
