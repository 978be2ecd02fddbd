#include "bedrock/atlas.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "emberbox/internal/image.h"

namespace emberbox::converters::bedrock {
namespace {

constexpr double kLargestSide = 16384;
constexpr double kMostPixels = 1 << 26;

struct Tile {
  TexturePtr image;
  Vec2 size{};
  std::uint32_t frames = 1;
  float top = 0;

  [[nodiscard]] std::uint32_t frame_height() const { return std::max(image->height / frames, 1U); }
};

/// Copies the tile's first frame, at `density` pixels to the unit, taking the nearest texel.
void Paste(const Tile& tile, double density, std::size_t stride, Bytes& rgba) {
  const auto pixels = [&](float units) { return static_cast<std::size_t>(units * density); };
  const std::size_t width = pixels(tile.size[0]);
  const std::size_t height = pixels(tile.size[1]);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      std::uint8_t* to = &rgba[4 * ((pixels(tile.top) + y) * stride + x)];
      if (!tile.image) {
        std::fill_n(to, 4, 255);
        continue;
      }
      const std::size_t row = (2 * y + 1) * tile.frame_height() / (2 * height);
      const std::size_t column = (2 * x + 1) * tile.image->width / (2 * width);
      std::copy_n(&tile.image->rgba[4 * (row * tile.image->width + column)], 4, to);
    }
  }
}

}  // namespace

Result<Atlas> MakeAtlas(const editable::Figure& figure, const std::vector<bool>& used) {
  const std::span<const Material> materials = figure.model().materials();
  Atlas atlas{.tops = std::vector<float>(materials.size())};
  std::vector<Tile> tiles;
  double density = 1;
  for (std::uint32_t i = 0; i < materials.size(); ++i) {
    if (!used[i]) continue;
    const Tile tile{figure.Image(i), materials[i].tex_size, materials[i].frames, atlas.size[1]};
    const auto same = std::ranges::find_if(tiles, [&](const Tile& other) {
      return other.size == tile.size && other.image == tile.image && other.frames == tile.frames;
    });
    atlas.tops[i] = same != tiles.end() ? same->top : tile.top;
    if (same != tiles.end()) continue;
    tiles.push_back(tile);
    atlas.size = {std::max(atlas.size[0], std::ceil(tile.size[0])),
                  tile.top + std::ceil(tile.size[1])};
    if (!tile.image) continue;
    density = std::max({density, std::ceil(tile.image->width / double{tile.size[0]}),
                        std::ceil(tile.frame_height() / double{tile.size[1]})});
  }
  if (tiles.empty()) return Atlas{figure.Image(0), materials[0].tex_size, atlas.tops};
  if (std::ranges::none_of(tiles, [](const Tile& tile) { return tile.image != nullptr; })) {
    return atlas;
  }
  if (tiles.size() == 1 && tiles[0].frames == 1 && tiles[0].size == atlas.size) {
    atlas.image = tiles[0].image;
    return atlas;
  }
  const double width = atlas.size[0] * density;
  const double height = atlas.size[1] * density;
  if (std::max(width, height) > kLargestSide || width * height > kMostPixels) {
    return Failure(
        fmt::format("its images would make one of {}x{} px, which is too large", width, height));
  }
  Bytes rgba(static_cast<std::size_t>(4 * width * height));
  for (const Tile& tile : tiles) Paste(tile, density, static_cast<std::size_t>(width), rgba);
  atlas.image = std::make_shared<const Texture>(
      MakeTexture("atlas", static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
                  std::move(rgba)));
  return atlas;
}

}  // namespace emberbox::converters::bedrock
