#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <tuple>

#include "emberbox/texture.h"
#include "frame.h"
#include "gl.h"

namespace emberbox::render {

/// GPU copies of textures. An entry watches the storage of its pixels, so new pixels at an old
/// address are never mistaken for the old. Pixels with no `storage` are copied again each frame.
class TextureCache {
 public:
  explicit TextureCache(const Gl& gl);

  /// Frees the copies of pixels that are gone.
  void Sweep();
  /// Null is plain white, as is a texture that the GPU cannot take, which sets `frame.error`.
  GLuint Find(const Texture* texture, Frame& frame);
  /// To texture unit 0.
  void Bind(GLuint texture, bool smooth, bool wrap) const;

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    explicit Entry(const Gl& gl) : object(gl, GlObject::Kind::kTexture) {}

    GlObject object;
    std::weak_ptr<const void> storage;
    bool owned = false;
  };
  using Key = std::tuple<const std::uint8_t*, std::uint32_t, std::uint32_t>;

  void Upload(GLuint id, std::uint32_t width, std::uint32_t height, const void* rgba) const;

  const Gl& gl_;
  std::uint32_t max_side_;
  GlObject white_;
  std::array<GlObject, 4> samplers_;  // Bit 0 is smooth and bit 1 is wrap.
  std::map<Key, Entry> entries_;
};

}  // namespace emberbox::render
