#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/asset.h"
#include "emberbox/converters/formats.h"
#include "emberbox/converters/inputs.h"
#include "emberbox/diagnostics.h"
#include "emberbox/load_options.h"
#include "emberbox/player.h"

namespace emberbox::converters {

struct Origin;

/// The outcome of reading one asset. Copies are cheap.
struct OpenedAsset {
  std::optional<Asset> asset;  ///< Nothing after an error.
  std::filesystem::path path;
  const FileFormat* format = nullptr;
  /// The files to watch, also after an error: `path`, all that was read, and the places of those
  /// that were not found. Sorted.
  std::vector<std::filesystem::path> dependencies;
  /// What exports to editable formats start from. Null for an asset from a pack.
  std::shared_ptr<const Origin> origin;
};

/// Reads and compiles an asset of any readable format. Threads may do so at once, each with its own
/// diagnostics.
[[nodiscard]] OpenedAsset OpenAsset(const AssetSource& source, const LoadOptions& options,
                                    Diagnostics& diagnostics);

/// The same by path. `name` chooses within a pack, and may be empty if that holds one asset.
[[nodiscard]] OpenedAsset OpenFile(const std::filesystem::path& path, std::string_view name,
                                   const LoadOptions& options, Diagnostics& diagnostics);

/// The same for the unsaved text of a model or effect file, whose references start at `path`.
[[nodiscard]] OpenedAsset OpenText(std::string_view text, const std::filesystem::path& path,
                                   const LoadOptions& options, Diagnostics& diagnostics);

/// Player::Create for an asset that opened, with its file's name on any problem.
[[nodiscard]] std::optional<Player> MakePlayer(const OpenedAsset& opened,
                                               const PlayerOptions& options,
                                               Diagnostics& diagnostics);

}  // namespace emberbox::converters
