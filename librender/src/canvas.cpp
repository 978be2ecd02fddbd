#include "canvas.h"

#include <algorithm>
#include <cstddef>

namespace emberbox::render {
namespace {

// Half a gigabyte of colour and depth.
constexpr std::int64_t kMaxSamples = std::int64_t{1} << 26;

void Unpremultiply(std::span<std::uint8_t> rgba) {
  for (std::size_t i = 0; i < rgba.size(); i += 4) {
    const int alpha = std::max({rgba[i], rgba[i + 1], rgba[i + 2], rgba[i + 3]});
    rgba[i + 3] = static_cast<std::uint8_t>(alpha);
    if (alpha == 0 || alpha == 255) continue;
    for (std::size_t c = i; c < i + 3; ++c) {
      rgba[c] = static_cast<std::uint8_t>((rgba[c] * 255 + alpha / 2) / alpha);
    }
  }
}

}  // namespace

Canvas::Level::Level(const Gl& gl, int level_width, int level_height, bool with_depth)
    : width(level_width),
      height(level_height),
      framebuffer(gl, GlObject::Kind::kFramebuffer),
      color(gl, GlObject::Kind::kRenderbuffer),
      depth(gl, GlObject::Kind::kRenderbuffer) {
  gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer.id());
  const auto attach = [&](const GlObject& buffer, GLenum format, GLenum attachment) {
    gl.BindRenderbuffer(GL_RENDERBUFFER, buffer.id());
    gl.RenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.id());
  };
  attach(color, GL_RGBA8, GL_COLOR_ATTACHMENT0);
  if (with_depth) attach(depth, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
}

std::optional<Viewport> Canvas::Begin(int width, int height, int antialias, const Vec4& background,
                                      std::string& error) {
  const std::int64_t max_side = gl_.Integer(GL_MAX_RENDERBUFFER_SIZE);
  int scale = 4;
  while (scale > 1 && (scale > antialias || std::max(width, height) > max_side / scale ||
                       std::int64_t{width} * height > kMaxSamples / scale / scale)) {
    scale /= 2;
  }
  if (levels_.empty() || levels_.back().width != width || levels_.back().height != height ||
      levels_.front().width != width * scale) {
    levels_.clear();
    for (int s = scale; s >= 1; s /= 2) {
      levels_.emplace_back(gl_, width * s, height * s, s == scale);
      if (gl_.CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) continue;
      levels_.clear();
      error = "this GPU cannot draw a picture of " + std::to_string(width) + "x" +
              std::to_string(height) + " px";
      return std::nullopt;
    }
  }
  gl_.BindFramebuffer(GL_FRAMEBUFFER, levels_.front().framebuffer.id());
  for (const GLenum capability :
       {GL_DITHER, GL_FRAMEBUFFER_SRGB, GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST}) {
    gl_.Disable(capability);
  }
  gl_.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  gl_.DepthMask(GL_TRUE);
  const float alpha = background[3];
  gl_.ClearColor(background[0] * alpha, background[1] * alpha, background[2] * alpha, alpha);
  gl_.ClearDepth(1);
  gl_.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  return Viewport{.width = width * scale, .height = height * scale};
}

void Canvas::Copy(const Level& from, GLuint to, int width, int height) const {
  gl_.Disable(GL_SCISSOR_TEST);
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, from.framebuffer.id());
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  // At exactly half the size, a linear filter is the mean of four pixels.
  gl_.BlitFramebuffer(0, 0, from.width, from.height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                      from.width == width ? GL_NEAREST : GL_LINEAR);
}

void Canvas::Resolve() {
  for (std::size_t i = 1; i < levels_.size(); ++i) {
    Copy(levels_[i - 1], levels_[i].framebuffer.id(), levels_[i].width, levels_[i].height);
  }
}

void Canvas::Present(GLuint framebuffer) {
  if (!levels_.empty()) {
    Resolve();
    Copy(levels_.back(), framebuffer, levels_.back().width, levels_.back().height);
  }
  gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

std::vector<std::uint8_t> Canvas::Read() {
  if (levels_.empty()) return {};
  Resolve();
  const Level& level = levels_.back();
  const std::ptrdiff_t row = std::ptrdiff_t{4} * level.width;
  std::vector<std::uint8_t> rgba(row * level.height);
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, level.framebuffer.id());
  gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  gl_.PixelStorei(GL_PACK_ALIGNMENT, 4);
  for (const GLenum name : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS}) {
    gl_.PixelStorei(name, 0);
  }
  gl_.ReadPixels(0, 0, level.width, level.height, GL_RGBA, GL_UNSIGNED_BYTE, rgba.data());
  for (int y = 0; y < level.height / 2; ++y) {
    const auto top = rgba.begin() + y * row;
    std::swap_ranges(top, top + row, rgba.end() - (y + 1) * row);
  }
  Unpremultiply(rgba);
  return rgba;
}

}  // namespace emberbox::render
