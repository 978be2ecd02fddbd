#include "pictures/picture.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace emberbox::pictures {
namespace {

std::ptrdiff_t Offset(const Picture& picture, int x, int y) {
  return (std::ptrdiff_t{y} * picture.width + x) * 4;
}

}  // namespace

Picture Picture::Filled(int width, int height, const Color& color) {
  Picture picture{width, height, Bytes(std::size_t{4} * width * height)};
  picture.Fill(0, 0, width, height, color);
  return picture;
}

void Picture::Fill(int left, int top, int columns, int rows, const Color& color) {
  for (int y = std::max(top, 0); y < std::min(top + rows, height); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + columns, width); ++x) {
      std::ranges::copy(color, rgba.begin() + Offset(*this, x, y));
    }
  }
}

void Picture::Paste(const Picture& other, int left, int top) {
  const int x = std::max(left, 0);
  const int columns = std::min(left + other.width, width) - x;
  for (int y = std::max(top, 0); columns > 0 && y < std::min(top + other.height, height); ++y) {
    std::copy_n(other.rgba.begin() + Offset(other, x - left, y - top), columns * 4,
                rgba.begin() + Offset(*this, x, y));
  }
}

void Picture::FadeTo(const Picture& other, float share) {
  for (std::size_t at = 0; at < rgba.size(); at += 4) {
    const float ours = static_cast<float>(rgba[at + 3]) * (1 - share);
    const float theirs = static_cast<float>(other.rgba[at + 3]) * share;
    if (ours + theirs == 0) continue;
    for (std::size_t i = at; i < at + 3; ++i) {
      const float light =
          static_cast<float>(rgba[i]) * ours + static_cast<float>(other.rgba[i]) * theirs;
      rgba[i] = static_cast<std::uint8_t>(std::lround(light / (ours + theirs)));
    }
    rgba[at + 3] = static_cast<std::uint8_t>(std::lround(ours + theirs));
  }
}

}  // namespace emberbox::pictures
