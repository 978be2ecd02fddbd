#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::converters::bedrock {

/// The root of the resource pack that `file` lies in: the folder with the manifest, or else the one
/// above "particles", "models", "entity" or the like. Nothing for a loose file.
[[nodiscard]] std::optional<std::filesystem::path> FindPackRoot(const std::filesystem::path& file);

/// The ".json" files at any depth below `folder`, sorted. Links to folders are not followed.
[[nodiscard]] std::vector<std::filesystem::path> JsonFilesBelow(
    const std::filesystem::path& folder);

/// Finds what one Bedrock file names: in its pack, beside it, then in the search folders, each of
/// which may be a pack's root or just a folder of files. Nothing here reports a problem.
class ResourcePack {
 public:
  /// `context` must outlive this.
  ResourcePack(const std::filesystem::path& file, LoadContext& context);

  /// The folders that paths are measured from, in order of preference.
  [[nodiscard]] const std::vector<std::filesystem::path>& roots() const { return roots_; }

  /// By a path such as "textures/particle/smoke", with or without an extension and in any letter
  /// case; failing that, by its last step alone. A path that is absolute, a URL or has a ".." is
  /// looked for only by its last step. The place of a missing one becomes a dependency.
  [[nodiscard]] std::optional<std::filesystem::path> FindTexture(std::string_view path) const;

  /// By an identifier such as "pack:smoke", in any letter case. Where several files have it, one
  /// that is named after it wins, and then the first by path.
  [[nodiscard]] std::optional<std::filesystem::path> FindParticle(std::string_view identifier);

  /// The value for a path field of ours that leads to `target`. `place` must lie in the file that
  /// this was made for, since the loader follows paths from the file that they stand in.
  [[nodiscard]] Json Reference(const std::filesystem::path& target, const Span& place) const;

 private:
  using Index = std::map<std::string, std::filesystem::path>;

  [[nodiscard]] std::vector<std::filesystem::path> ListParticleFiles() const;

  std::filesystem::path folder_;
  LoadContext* context_;
  std::vector<std::filesystem::path> roots_;
  // Both are made when first needed.
  std::optional<std::vector<std::filesystem::path>> particle_files_;
  Index named_;  // The first particle file of each name, less its extensions.
  std::optional<Index> identifiers_;
};

}  // namespace emberbox::converters::bedrock
