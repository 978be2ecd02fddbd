#pragma once

#include <array>
#include <cstdint>

#include "emberbox/texture.h"

namespace emberbox::converters::bedrock_particle {

/// A grid of cells over a sheet, in the units of the sheet's declared size.
struct CellGrid {
  std::array<double, 2> sheet{1, 1};
  std::array<double, 2> corner{0, 0};  ///< Of any one cell.
  std::array<double, 2> cell{1, 1};
};

/// A sheet with a white disc in each cell, or solid white where the cells are too small for one.
/// Whichever cell a particle shows, it then has its own size and tint. `rim` is the
/// shade of a disc's edge, which tells overlapping ones apart.
[[nodiscard]] Texture PaintDiscs(const CellGrid& grid, std::uint8_t rim);

}  // namespace emberbox::converters::bedrock_particle
