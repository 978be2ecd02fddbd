#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "emberbox/draw_data.h"
#include "frame.h"
#include "gl.h"

namespace emberbox::render {

/// GPU copies of textures.
class TextureCache {
 public:
  explicit TextureCache(const Gl& gl);

  /// The batch's texture and sampler, to unit 0. One that the GPU cannot take is plain white, and
  /// sets `frame.error`.
  void Bind(const ebx_batch& batch, Frame& frame);
  void Release(std::uint64_t id) { entries_.erase(id); }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  GLuint Find(const ebx_texture& texture, Frame& frame);
  void Upload(GLuint id, std::uint32_t width, std::uint32_t height, const void* rgba) const;

  const Gl& gl_;
  std::uint32_t max_side_;
  GlObject white_;
  std::array<GlObject, 4> samplers_;  // Bit 0 is smooth and bit 1 is wrap.
  std::map<std::uint64_t, GlObject> entries_;
};

}  // namespace emberbox::render
