#pragma once

#include <span>
#include <vector>

#include "sim/shading.h"

namespace emberbox::fx {

/// Turns one pool's ribbons or trails into a triangle strip. Its memory lasts from draw to draw.
class Strips {
 public:
  /// Notes the block that `shader` has just shaded.
  void AddRibbonPoints(const Shader& shader, const Pool& pool, const Block& block);
  void AddTrails(const Shader& shader, const System& system, const Pool& pool, const Block& block,
                 const View& view);

  /// Writes and forgets what was noted. Returns how many vertices that took.
  std::size_t Flush(const View& view, std::span<StripVertex> out);

 private:
  struct Point {
    /// Neighbours in one band have consecutive numbers.
    std::uint64_t number;
    Vec3 position;
    Vec3 across;  ///< Zero to turn to the eye.
    float width;
    Vec4 color;
    Vec3 uv;  ///< u, then v on either side.
  };

  static Point PointAt(const Shader& shader, std::size_t lane);
  static void WriteBand(std::span<const Point> band, const View& view, StripVertex* out);

  std::vector<Point> points_;
};

}  // namespace emberbox::fx
