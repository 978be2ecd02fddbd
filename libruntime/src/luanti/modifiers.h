#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/texture.h"

/// Luanti's texture strings: a file name, then modifiers that each start with "^".
namespace emberbox::luanti {

using Rgba = std::array<int, 4>;

struct Modifier {
  enum class Kind : std::uint8_t { kSheet, kResize, kMultiply, kColorize };

  Kind kind = Kind::kSheet;
  std::array<std::uint32_t, 2> size{};  ///< Columns and rows, or pixels.
  std::array<std::uint32_t, 2> cell{};
  Rgba color{};
  int ratio = 255;
  bool keeps_alpha = false;
};

struct TextureString {
  std::string file;  ///< Empty if the string makes its own image.
  std::vector<Modifier> modifiers;
  std::vector<std::string> unsupported;  ///< The other steps, as written.
};

[[nodiscard]] TextureString ParseTextureString(std::string_view text);

[[nodiscard]] Texture Apply(const Modifier& modifier, const Texture& image);

/// "#rgb", "#rgba", "#rrggbb", "#rrggbbaa", or a CSS name with an optional "#a" or "#aa".
[[nodiscard]] std::optional<Rgba> ParseColorString(std::string_view text);

}  // namespace emberbox::luanti
