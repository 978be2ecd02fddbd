#pragma once

#include <filesystem>
#include <memory>
#include <vector>

namespace emberbox {

class ImageCache;
struct FileOverlay;

struct LoadOptions {
  /// Where to look for a texture, base or child effect that is not beside the file that names it.
  std::vector<std::filesystem::path> search;
  /// The folder behind "emberbox:NAME". If empty, ../share/emberbox from the running code.
  std::filesystem::path shipped;
  /// Makes a missing texture an error instead of a warning and a placeholder.
  bool require_textures = false;
  /// For the editor and the C API: what to read in place of the disk.
  std::shared_ptr<const FileOverlay> overlay;
  /// For the tools: loads that share one decode an image file once between them.
  std::shared_ptr<ImageCache> images;
};

}  // namespace emberbox
