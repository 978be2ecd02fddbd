#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace emberbox::pictures {

using Rgb = std::array<std::uint8_t, 3>;

/// Chooses a few colours to stand for many. Add every pixel, then Choose, then look pixels up.
class Palette {
 public:
  Palette();

  void Add(const Rgb& color, std::uint32_t pixels);
  /// At most `count` colours, which is at most 256. If there are no more than that, and no two are
  /// almost the same, they are kept exactly.
  std::vector<Rgb> Choose(std::size_t count);
  /// The index that stands for a colour that was added.
  [[nodiscard]] std::uint8_t Find(const Rgb& color) const { return bins_[BinOf(color)].choice; }

 private:
  /// The colours that agree in their top six bits.
  struct Bin {
    std::array<std::uint64_t, 3> sum{};
    std::uint64_t pixels = 0;
    std::uint8_t choice = 0;
  };

  static std::size_t BinOf(const Rgb& color) {
    return (color[0] >> 2) << 12 | (color[1] >> 2) << 6 | color[2] >> 2;
  }

  std::vector<Bin> bins_;
};

}  // namespace emberbox::pictures
