#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "emberbox/converters/formats.h"
#include "emberbox/converters/open.h"
#include "emberbox/diagnostics.h"
#include "emberbox/internal/files.h"
#include "emberbox/player.h"

namespace emberbox::converters {

struct ExportOptions {
  const FileFormat* format = nullptr;  ///< If null, the path's extension decides.
  /// Mesh formats: the settings and seed, and with `time` the pose.
  PlayerOptions player;
  double time = 0;
  float scale = 1;            ///< Mesh formats: units to the metre.
  bool face_minus_z = false;  ///< Mesh formats: turns the model round, as Blockbench exports it.
  /// Our JSON formats: also copies the shipped files that it names, so that all can be edited.
  bool copy_shipped = false;
};

/// Makes the file at `path` in memory, last, after the textures and other files that go with it.
/// They all lie in or below its folder, and none replaces an input or a file that belongs to
/// something else. Nothing after an error.
[[nodiscard]] std::optional<std::vector<OutputFile>> PrepareExport(
    const OpenedAsset& opened, const std::filesystem::path& path, const ExportOptions& options,
    Diagnostics& diagnostics);

/// PrepareExport, then writes all of the files or none.
bool ExportAsset(const OpenedAsset& opened, const std::filesystem::path& path,
                 const ExportOptions& options, Diagnostics& diagnostics);

/// Whether writing `output` would replace one of `inputs`, by whatever name. If so, reports it.
[[nodiscard]] bool ReplacesInput(const std::filesystem::path& output,
                                 std::span<const std::filesystem::path> inputs,
                                 Diagnostics& diagnostics);

}  // namespace emberbox::converters
