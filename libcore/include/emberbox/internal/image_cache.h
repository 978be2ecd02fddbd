#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "emberbox/internal/result.h"
#include "emberbox/texture.h"

namespace emberbox {

/// Finds the pixels of an image file that is decoded already, by the file's bytes. It keeps no
/// pixels alive, and threads may share it.
class ImageCache {
 public:
  /// As DecodeImage.
  [[nodiscard]] Result<Texture> Decode(ByteView file, std::string name);

 private:
  struct Entry {
    Texture texture;  ///< With no storage.
    std::weak_ptr<const void> storage;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::size_t size_after_sweep_ = 0;
};

}  // namespace emberbox
