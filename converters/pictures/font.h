#pragma once

#include <string_view>

#include "pictures/picture.h"

/// A small proportional bitmap font for labels. It has printable ASCII; any other character of the
/// UTF-8 text shows as a box. `scale` is the number of pixels to a dot.
namespace emberbox::pictures {

/// Dots from the top of a capital to the bottom of a descender.
inline constexpr int kFontHeight = 9;

[[nodiscard]] int TextWidth(std::string_view text, int scale);

void DrawText(Picture& picture, std::string_view text, int left, int top, int scale,
              const Color& color);

}  // namespace emberbox::pictures
