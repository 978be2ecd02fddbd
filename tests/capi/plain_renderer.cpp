#include "plain_renderer.h"

#include <algorithm>
#include <cmath>

namespace emberbox::test {
namespace {

using Rgba = PlainRenderer::Rgba;

struct Corner {
  double x, y, depth, w;  // In pixels from the top left.
  const ebx_vertex* vertex;
};

double Edge(const Corner& a, const Corner& b, double x, double y) {
  return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

float Texel(const ebx_batch& batch, double x, double y, int channel) {
  const auto fit = [&](double at, int size) {
    const int i = static_cast<int>(std::floor(at));
    return batch.wrap ? (i % size + size) % size : std::clamp(i, 0, size - 1);
  };
  const int width = static_cast<int>(batch.texture->width);
  const int at = fit(y, static_cast<int>(batch.texture->height)) * width + fit(x, width);
  return static_cast<float>(batch.texture->pixels[at * 4 + channel]) / 255;
}

float Sample(const ebx_batch& batch, double u, double v, int c) {
  const double x = u * batch.texture->width;
  const double y = v * batch.texture->height;
  if (!batch.smooth) return Texel(batch, x, y, c);
  const auto share = [](double at) { return static_cast<float>(at + 0.5 - std::floor(at + 0.5)); };
  const auto row = [&](double at) {
    return std::lerp(Texel(batch, x - 0.5, at, c), Texel(batch, x + 0.5, at, c), share(x));
  };
  return std::lerp(row(y - 0.5), row(y + 0.5), share(y));
}

float Blend(ebx_blend blend, float s, float as, float d) {
  switch (blend) {
    case EBX_BLEND_MULTIPLY:
      return s * d + d * (1 - as);
    case EBX_BLEND_ALPHA:
      return s * as + d * (1 - as);
    case EBX_BLEND_PREMULTIPLIED:
      return s + d * (1 - as);
    case EBX_BLEND_SUBTRACT:
      return d - s * as;
    case EBX_BLEND_SCREEN:
      return s + d * (1 - s);
    case EBX_BLEND_ADD:
      return s * as + d;
    default:
      return s;
  }
}

}  // namespace

PlainRenderer::PlainRenderer(int side, const Rgba& background)
    : side_(side), pixels_(side * side, {background}) {}

void PlainRenderer::Draw(const ebx_frame& frame) {
  for (std::uint32_t b = 0; b < frame.batch_count; ++b) {
    const ebx_batch& batch = *frame.batches[b];
    for (std::uint32_t i = 0; i < batch.count; i += 3)
      DrawTriangle(frame, batch, frame.indices + batch.first + i);
  }
}

void PlainRenderer::DrawTriangle(const ebx_frame& frame, const ebx_batch& batch,
                                 const std::uint32_t* indices) {
  std::array<Corner, 3> corners{};
  for (int i = 0; i < 3; ++i) {
    const ebx_vertex& vertex = frame.vertices[indices[i]];
    std::array<double, 4> clip{};
    for (int k = 0; k < 16; ++k)
      clip[k % 4] += double{frame.view_projection[k]} * (k < 12 ? vertex.position[k / 4] : 1);
    if (clip[2] < -clip[3]) return;  // It does not clip: these tests keep off the near plane.
    // Corners snap to a grid, as a GPU's do.
    const auto place = [&](double ndc) { return std::round((ndc + 1) * side_ * 128) / 256; };
    corners[i] = {place(clip[0] / clip[3]), place(-clip[1] / clip[3]), clip[2] / clip[3], clip[3],
                  &vertex};
  }
  const auto& [a, b, c] = corners;
  const double area = Edge(a, b, c.x, c.y);
  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
  for (int y = std::max(static_cast<int>(top), 0); area != 0 && y < side_ && y <= bottom; ++y) {
    for (int x = std::max(static_cast<int>(left), 0); x < side_ && x <= right; ++x) {
      // Slightly off centre, so that a shared edge belongs to one triangle.
      const double px = x + 0.5 + 1e-7;
      const double py = y + 0.5 - 1e-10;
      const double shares[3] = {Edge(b, c, px, py) / area, Edge(c, a, px, py) / area,
                                Edge(a, b, px, py) / area};
      if (shares[0] < 0 || shares[1] < 0 || shares[2] < 0) continue;
      Pixel& pixel = pixels_[y * side_ + x];
      const double depth = shares[0] * a.depth + shares[1] * b.depth + shares[2] * c.depth;
      if (depth - (batch.depth_bias ? 3e-7 : 1e-7) > pixel.depth) continue;
      const auto mix = [&](const auto& value) {
        const double wa = shares[0] / a.w;
        const double wb = shares[1] / b.w;
        const double wc = shares[2] / c.w;
        return (wa * value(*a.vertex) + wb * value(*b.vertex) + wc * value(*c.vertex)) /
               (wa + wb + wc);
      };
      const auto uv = [&](int i) {
        return std::clamp<double>(mix([&](const ebx_vertex& v) { return v.uv[i]; }),
                                  a.vertex->uv_limits[i], a.vertex->uv_limits[i + 2]);
      };
      const double u = uv(0);
      const double v = uv(1);
      Rgba s{};
      for (int i = 0; i < 4; ++i) {
        s[i] = Sample(batch, u, v, i) *
               static_cast<float>(mix([&](const ebx_vertex& own) { return own.color[i]; }) / 255);
      }
      if (s[3] < batch.alpha_cutoff) continue;
      for (int i = 0; i < 3; ++i) {
        const float blended =
            std::clamp(Blend(batch.blend, s[i], s[3], pixel.color[i]), 0.0F, 1.0F);
        pixel.color[i] = std::round(blended * 255) / 255;
      }
      if (batch.depth_write) pixel.depth = depth;
      pixel.batch = &batch;
    }
  }
}

}  // namespace emberbox::test
