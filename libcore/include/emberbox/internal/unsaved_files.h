#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "emberbox/texture.h"

namespace emberbox {

/// What an editor holds in place of files on disk, which need not exist. The keys are weakly
/// canonical paths.
struct UnsavedFiles {
  std::map<std::filesystem::path, std::string> texts;
  std::map<std::filesystem::path, TexturePtr> images;
};

}  // namespace emberbox
