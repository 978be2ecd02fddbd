#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "emberbox/internal/result.h"
#include "emberbox/texture.h"

namespace emberbox {

/// What to read in place of the disk.
struct FileOverlay {
  /// An editor's unsaved work, by weakly canonical path. The files need not exist.
  std::map<std::filesystem::path, std::string> texts;
  std::map<std::filesystem::path, TexturePtr> images;
  /// A game's own file system. With one, the disk is not read at all.
  std::function<Result<Bytes>(const std::filesystem::path&)> read;
};

}  // namespace emberbox
