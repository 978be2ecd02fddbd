#pragma once

#include <array>
#include <cstdint>

#include "emberbox/internal/result.h"

namespace emberbox::pictures {

using Color = std::array<std::uint8_t, 4>;

/// RGBA rows from the top, with straight alpha.
struct Picture {
  int width = 0;
  int height = 0;
  Bytes rgba;

  [[nodiscard]] static Picture Filled(int width, int height, const Color& color);

  /// Both replace pixels, and leave out whatever falls outside.
  void Fill(int left, int top, int columns, int rows, const Color& color);
  void Paste(const Picture& other, int left, int top);
  /// Fades `share` of the way to a picture of the same size. Colour counts by its alpha.
  void FadeTo(const Picture& other, float share);
};

}  // namespace emberbox::pictures
