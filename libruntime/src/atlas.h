#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "emberbox/texture.h"

namespace emberbox {

/// The longest side of an image that goes into an atlas.
inline constexpr std::uint32_t kMostSpriteSide = 256;

struct Atlases {
  /// Of an image's top left pixel.
  struct Place {
    std::uint32_t page = 0;
    std::uint32_t x = 0;
    std::uint32_t y = 0;
  };

  std::vector<Texture> pages;
  std::vector<Place> places;  ///< In the order of the images.
};

/// Gathers images into pages. Each image's edge pixels are repeated for at least two pixels around
/// it, so that filtering there gives what clamping to its edge would.
[[nodiscard]] Atlases MakeAtlases(std::span<const Texture* const> images);

}  // namespace emberbox
