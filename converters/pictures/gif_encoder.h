#pragma once

#include <cstdint>
#include <vector>

#include "emberbox/internal/result.h"
#include "pictures/palette.h"
#include "pictures/picture.h"

namespace emberbox::pictures {

/// Makes a looping GIF with one palette for all frames, so that nothing flickers. A pixel with
/// less than half alpha is clear, and any other is opaque.
class GifEncoder {
 public:
  /// Viewers slow down a GIF that has more frames a second than this.
  static constexpr double kMaxRate = 50;

  /// All frames have one size.
  void Add(const Picture& frame);
  /// The frames share `seconds` as evenly as hundredths of a second allow.
  [[nodiscard]] Result<Bytes> Finish(double seconds);

 private:
  /// Frames wait for the palette as runs of one colour, which takes far less memory.
  struct Run {
    Rgb color;
    std::uint8_t length : 7;
    std::uint8_t clear : 1;
  };

  [[nodiscard]] Bytes Indices(const std::vector<Run>& frame) const;

  int width_ = 0;
  int height_ = 0;
  bool any_clear_ = false;
  Palette palette_;
  std::vector<std::vector<Run>> frames_;
};

}  // namespace emberbox::pictures
