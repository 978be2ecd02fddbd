#include "bedrock_particle/discs.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "emberbox/internal/image.h"

namespace emberbox::converters::bedrock_particle {
namespace {

/// For each pixel along one axis, the square of its distance from its cell's middle, in radii.
std::vector<double> SquaredReach(double sheet, double corner, double cell) {
  constexpr double kWantedCell = 16;
  constexpr double kSmallestDisc = 4;
  constexpr double kLargestSide = 1024;
  const bool whole = cell > 0 && cell <= sheet && corner >= 0 && corner <= sheet;
  // A sheet that is measured in pixels keeps its size, so that it can be painted over.
  const double wanted = sheet >= kSmallestDisc || !whole ? sheet : sheet / cell * kWantedCell;
  const double pixels = std::round(std::clamp(wanted, 1.0, kLargestSide));
  std::vector<double> reach(static_cast<std::size_t>(pixels));
  if (!whole || cell * pixels / sheet < kSmallestDisc) return reach;
  for (std::size_t i = 0; i < reach.size(); ++i) {
    const double cells = ((static_cast<double>(i) + 0.5) * sheet / pixels - corner) / cell;
    const double along = 2 * (cells - std::floor(cells)) - 1;
    reach[i] = along * along;
  }
  return reach;
}

}  // namespace

Texture PaintDiscs(const CellGrid& grid, std::uint8_t rim) {
  constexpr double kRimStart = 0.7;
  const std::vector<double> across = SquaredReach(grid.sheet[0], grid.corner[0], grid.cell[0]);
  const std::vector<double> down = SquaredReach(grid.sheet[1], grid.corner[1], grid.cell[1]);
  Bytes rgba;
  rgba.reserve(across.size() * down.size() * 4);
  for (const double y : down) {
    for (const double x : across) {
      const bool inside = x + y <= 1;
      rgba.insert(rgba.end(), 3, !inside ? 0 : x + y > kRimStart ? rim : 255);
      rgba.push_back(inside ? 255 : 0);
    }
  }
  return MakeTexture("discs", static_cast<std::uint32_t>(across.size()),
                     static_cast<std::uint32_t>(down.size()), std::move(rgba));
}

}  // namespace emberbox::converters::bedrock_particle
