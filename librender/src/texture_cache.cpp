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

GLuint TextureCache::Find(const ebx_texture& texture, Frame& frame) {
  const auto refuse = [&](const std::string& why) {
    frame.error = "the texture \"" + std::string(texture.name) + "\" " + why;
    return white_.id();
  };
  if (texture.width > max_side_ || texture.height > max_side_)
    return refuse("is larger than this GPU's limit of " + std::to_string(max_side_) + " px a side");
  if (texture.pixels == nullptr) return refuse("has fewer pixels than its size says");
  const auto [place, added] =
      entries_.try_emplace(texture.resource.id, gl_, GlObject::Kind::kTexture);
  if (added) {
    Upload(place->second.id(), texture.width, texture.height, texture.pixels);
    ++frame.stats.uploads;
  }
  return place->second.id();
}

void TextureCache::Bind(const ebx_batch& batch, Frame& frame) {
  const GLuint texture = Find(*batch.texture, frame);
  gl_.ActiveTexture(GL_TEXTURE0);
  gl_.BindTexture(GL_TEXTURE_2D, texture);
  gl_.BindSampler(0, samplers_[(batch.smooth ? 1 : 0) + (batch.wrap ? 2 : 0)].id());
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
