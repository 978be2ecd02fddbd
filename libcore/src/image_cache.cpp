#include "emberbox/internal/image_cache.h"

#include <utility>

#include "emberbox/internal/image.h"

namespace emberbox {

Result<Texture> ImageCache::Decode(ByteView file, std::string name) {
  std::string key(AsText(file));
  std::unique_lock lock(mutex_);
  if (const auto known = entries_.find(key); known != entries_.end()) {
    Texture texture = known->second.texture;
    texture.storage = known->second.storage.lock();
    texture.name = name;
    if (texture.storage) return texture;
  }
  lock.unlock();
  Result<Texture> decoded = DecodeImage(file, std::move(name));
  if (!decoded) return decoded;
  Entry entry{*decoded, decoded->storage};
  entry.texture.storage.reset();

  lock.lock();
  if (entries_.size() > 2 * size_after_sweep_) {
    std::erase_if(entries_, [](const auto& each) { return each.second.storage.expired(); });
    size_after_sweep_ = entries_.size();
  }
  entries_.insert_or_assign(std::move(key), std::move(entry));
  return decoded;
}

}  // namespace emberbox
