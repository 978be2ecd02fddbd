#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace emberbox {

/// An immutable image: 8-bit sRGB colour with straight alpha, rows from the top, no padding.
struct Texture {
  std::string name;  ///< The file name without folder or extension.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::span<const std::uint8_t> rgba;
  bool placeholder = false;             ///< Stands in for a file that was not found.
  std::shared_ptr<const void> storage;  ///< Keeps `rgba` alive.
};

using TexturePtr = std::shared_ptr<const Texture>;

}  // namespace emberbox
