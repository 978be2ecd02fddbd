#pragma once

#include <filesystem>
#include <vector>

namespace emberbox {

struct LoadOptions {
  /// Where to look for a texture, base or child effect that is not beside the file that names it.
  std::vector<std::filesystem::path> search;
  /// The folder behind "emberbox:NAME". If empty, ../share/emberbox from the running code.
  std::filesystem::path shipped;
  /// Makes a missing texture an error instead of a warning and a placeholder.
  bool require_textures = false;
};

}  // namespace emberbox
