#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "emberbox/internal/json.h"
#include "emberbox/load_options.h"

namespace emberbox::converters::java {

/// Finds what a file of a Java resource pack names, as "namespace:path" or just "path".
class AssetFolders {
 public:
  AssetFolders(const std::filesystem::path& file, const LoadOptions& options);

  /// assets/NAMESPACE/`kind`/PATH + `extension`, in the file's pack or a search folder. A location
  /// that is absolute or has a ".." is never found.
  [[nodiscard]] std::optional<std::filesystem::path> Find(std::string_view location,
                                                          std::string_view kind,
                                                          std::string_view extension) const;

  /// For files that have been taken out of their pack: by the path or its last step, beside the
  /// file or in a search folder. Never the file itself.
  [[nodiscard]] std::optional<std::filesystem::path> FindLoose(std::string_view location,
                                                               std::string_view extension) const;

 private:
  std::filesystem::path file_;
  std::optional<std::filesystem::path> namespace_folder_;
  std::vector<std::filesystem::path> search_;
};

/// The value of a `texture` field for the image that `name` was found at. Without one it is a bare
/// file name, which the loader reports as missing.
[[nodiscard]] Json TextureField(const Json& name,
                                const std::optional<std::filesystem::path>& image);

}  // namespace emberbox::converters::java
