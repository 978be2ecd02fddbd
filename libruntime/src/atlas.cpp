#include "atlas.h"

#include <fmt/core.h>
#include <stb_rect_pack.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

#include "emberbox/internal/image.h"

namespace emberbox {
namespace {

/// A page is checked and uploaded whole, so it is kept to 4 MiB.
constexpr std::uint32_t kPageSide = 1024;
constexpr std::uint32_t kGutter = 2;
/// Cells start and end at multiples of this, so that two halvings never mix them.
constexpr std::uint32_t kGrain = 4;

/// The side of an image with its gutters.
constexpr std::uint32_t CellSide(std::uint32_t side) {
  return (side + 2 * kGutter + kGrain - 1) / kGrain * kGrain;
}

void Paste(const Texture& image, const Atlases::Place& place, std::uint32_t page_width,
           Bytes& page) {
  const std::size_t row_bytes = std::size_t{4} * image.width;
  const std::size_t cell_bytes = std::size_t{4} * CellSide(image.width);
  for (std::uint32_t y = 0; y < CellSide(image.height); ++y) {
    const std::uint8_t* row =
        &image.rgba[(std::clamp(y, kGutter, kGutter + image.height - 1) - kGutter) * row_bytes];
    std::uint8_t* out = &page[4 * ((place.y - kGutter + y) * page_width + place.x - kGutter)];
    std::size_t at = 0;
    for (; at < 4 * kGutter; at += 4) std::memcpy(out + at, row, 4);
    std::memcpy(out + at, row, row_bytes);
    for (at += row_bytes; at < cell_bytes; at += 4) std::memcpy(out + at, row + row_bytes - 4, 4);
  }
}

/// Makes a page of as many of `waiting` as fit, and leaves the others there.
void AddPage(std::span<const Texture* const> images, std::vector<std::size_t>& waiting,
             Atlases& atlases) {
  constexpr int kGrains = kPageSide / kGrain;
  std::array<stbrp_node, kGrains> nodes{};
  stbrp_context packer{};
  stbrp_init_target(&packer, kGrains, kGrains, nodes.data(), kGrains);
  std::vector<std::size_t> placed;
  std::vector<std::size_t> left;
  stbrp_rect refused{.w = kGrains, .h = kGrains};
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  for (const std::size_t index : waiting) {
    stbrp_rect cell{.w = static_cast<stbrp_coord>(CellSide(images[index]->width) / kGrain),
                    .h = static_cast<stbrp_coord>(CellSide(images[index]->height) / kGrain)};
    // One at a time, because its own sort would order equals differently on each system.
    const bool hopeless = cell.w >= refused.w && cell.h >= refused.h;
    if (hopeless || stbrp_pack_rects(&packer, &cell, 1) == 0) {
      if (!hopeless) refused = cell;
      left.push_back(index);
      continue;
    }
    placed.push_back(index);
    atlases.places[index] = {static_cast<std::uint32_t>(atlases.pages.size()),
                             cell.x * kGrain + kGutter, cell.y * kGrain + kGutter};
    width = std::max(width, (cell.x + cell.w) * kGrain);
    height = std::max(height, (cell.y + cell.h) * kGrain);
  }
  Bytes rgba(std::size_t{4} * width * height);
  for (const std::size_t index : placed) Paste(*images[index], atlases.places[index], width, rgba);
  atlases.pages.push_back(
      MakeTexture(fmt::format("atlas{}", atlases.pages.size()), width, height, std::move(rgba)));
  waiting = std::move(left);
}

}  // namespace

Atlases MakeAtlases(std::span<const Texture* const> images) {
  std::vector<std::size_t> waiting(images.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::ranges::stable_sort(waiting, std::greater(), [&](std::size_t index) {
    return std::pair(CellSide(images[index]->height), CellSide(images[index]->width));
  });
  Atlases atlases;
  atlases.places.resize(images.size());
  while (!waiting.empty()) AddPage(images, waiting, atlases);
  return atlases;
}

}  // namespace emberbox
