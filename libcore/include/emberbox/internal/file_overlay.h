#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "emberbox/internal/result.h"
#include "emberbox/texture.h"

namespace emberbox {

/// What an editor holds in place of files on disk, which need not exist. The keys are weakly
/// canonical paths.
struct UnsavedFiles {
  std::map<std::filesystem::path, std::string> texts;
  std::map<std::filesystem::path, TexturePtr> images;
  /// A game's own file system. With one, the disk is not read at all.
  std::function<Result<Bytes>(const std::filesystem::path&)> read;
};

}  // namespace emberbox
