#pragma once

#include <cstdint>
#include <string>

#include "emberbox/internal/result.h"
#include "emberbox/texture.h"

namespace emberbox {

/// `rgba` holds width * height * 4 bytes.
[[nodiscard]] Texture MakeTexture(std::string name, std::uint32_t width, std::uint32_t height,
                                  Bytes rgba);

/// Reads PNG (any depth, palette or grey), JPEG, TGA, BMP or GIF.
[[nodiscard]] Result<Texture> DecodeImage(ByteView file, std::string name);

[[nodiscard]] Bytes EncodePng(const Texture& texture);

/// The chequerboard that stands in for a missing texture.
[[nodiscard]] Texture MakePlaceholder(std::string name);

}  // namespace emberbox
