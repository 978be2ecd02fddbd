#include "texture_cache.h"

#include <string>

namespace emberbox::render {

TextureCache::TextureCache(const Gl& gl)
    : gl_(gl),
      max_side_(gl.Integer(GL_MAX_TEXTURE_SIZE)),
      white_(gl, GlObject::Kind::kTexture),
      samplers_{{{gl, GlObject::Kind::kSampler},
                 {gl, GlObject::Kind::kSampler},
                 {gl, GlObject::Kind::kSampler},
                 {gl, GlObject::Kind::kSampler}}} {
  constexpr std::array<std::uint8_t, 4> kWhite{255, 255, 255, 255};
  Upload(white_.id(), 1, 1, kWhite.data());
  for (std::size_t bits = 0; bits < samplers_.size(); ++bits) {
    const GLuint sampler = samplers_[bits].id();
    const GLint filter = (bits & 1) != 0 ? GL_LINEAR : GL_NEAREST;
    const GLint wrap = (bits & 2) != 0 ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    gl.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap);
  }
}

void TextureCache::Sweep() {
  std::erase_if(entries_, [](const auto& entry) { return entry.second.storage.expired(); });
}

GLuint TextureCache::Find(const Texture* texture, Frame& frame) {
  if (texture == nullptr || texture->width == 0 || texture->height == 0) return white_.id();
  if (texture->width > max_side_ || texture->height > max_side_) {
    frame.error = "the texture \"" + texture->name + "\" is larger than this GPU's limit of " +
                  std::to_string(max_side_) + " px a side";
    return white_.id();
  }
  if (texture->rgba.size() < std::size_t{4} * texture->width * texture->height) {
    frame.error = "the texture \"" + texture->name + "\" has fewer pixels than its size says";
    return white_.id();
  }
  const auto [place, added] =
      entries_.try_emplace({texture->rgba.data(), texture->width, texture->height}, gl_);
  Entry& entry = place->second;
  if (added || (entry.owned && entry.storage.expired())) {
    Upload(entry.object.id(), texture->width, texture->height, texture->rgba.data());
    entry.storage = texture->storage;
    entry.owned = !entry.storage.expired();
    ++frame.stats.uploads;
  }
  return entry.object.id();
}

void TextureCache::Bind(GLuint texture, bool smooth, bool wrap) const {
  gl_.ActiveTexture(GL_TEXTURE0);
  gl_.BindTexture(GL_TEXTURE_2D, texture);
  gl_.BindSampler(0, samplers_[(smooth ? 1 : 0) + (wrap ? 2 : 0)].id());
}

void TextureCache::Upload(GLuint id, std::uint32_t width, std::uint32_t height,
                          const void* rgba) const {
  gl_.ActiveTexture(GL_TEXTURE0);
  gl_.BindTexture(GL_TEXTURE_2D, id);
  gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  gl_.PixelStorei(GL_UNPACK_ALIGNMENT, 4);
  for (const GLenum name : {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}) {
    gl_.PixelStorei(name, 0);
  }
  gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
  gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(width),
                 static_cast<GLsizei>(height), 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
}

}  // namespace emberbox::render
