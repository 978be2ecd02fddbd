#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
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
  /// glTF: the seconds to bake of a clip that has no length. At 0, its period is looked for.
  double duration = 0;
  float scale = 1;            ///< Mesh formats: units to the metre.
  bool face_minus_z = false;  ///< Mesh formats: turns the model round, as Blockbench exports it.
  bool skinned = false;       ///< glTF: one mesh on a skeleton, in place of a mesh on each node.
  /// Our JSON formats: also copies the shipped textures that it names, so that they can be painted.
  bool copy_shipped = false;
};

/// Makes the file at `path` in memory, last, after the textures and other files that go with it.
/// They lie beside it and are named after it, and none replaces an input or a file that belongs to
/// something else. Nothing after an error.
[[nodiscard]] std::optional<std::vector<OutputFile>> PrepareExport(
    const OpenedAsset& opened, const std::filesystem::path& path, const ExportOptions& options,
    Diagnostics& diagnostics);

/// PrepareExport, then writes all of the files or none.
bool ExportAsset(const OpenedAsset& opened, const std::filesystem::path& path,
                 const ExportOptions& options, Diagnostics& diagnostics);

/// Files that must not be written over, under whatever names they are reached.
class ProtectedFiles {
 public:
  explicit ProtectedFiles(std::span<const std::filesystem::path> files = {});

  void Add(const std::filesystem::path& file);
  [[nodiscard]] bool Contains(const std::filesystem::path& file) const;
  /// False, with an error, if `output` is one of them.
  bool CheckOutput(const std::filesystem::path& output, Diagnostics& diagnostics) const;

 private:
  std::set<std::filesystem::path> identities_;
};

}  // namespace emberbox::converters
