#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "emberbox/aligned_vector.h"
#include "emberbox/host.h"
#include "sim/kernels.h"

namespace emberbox::fx {

/// Sweeps particles through the host's solid boxes. It asks for them a cell at a time, with a
/// margin all round, so that neighbouring particles share an answer and a move needs only one.
class Collider {
 public:
  /// Cubes of half-edge `radius`, each on its way between two points.
  struct Moves {
    const Host& host;
    bool objects;
    Simd simd;
    std::span<const std::uint32_t> lanes;  ///< Those of the rest that count.
    const Position* from;
    const Position* to;
    Lanes radius;
  };

  struct Hit {
    std::uint32_t lane;
    Vec3 normal;        ///< -1, 0 or 1 on each axis.
    Position position;  ///< Where it ends, having slid along what it met.
  };

  /// Drops the answers so far, since the host's world may have changed.
  void Forget();

  /// The result lasts until the next call.
  std::span<const Hit> Sweep(const Moves& moves);

 private:
  /// A cell has 4×4×4 parts, which are numbered along each axis.
  using Parts = std::array<std::int64_t, 3>;
  /// Whole metres of margin on each axis, beyond the least.
  using Extra = std::array<std::uint8_t, 3>;

  struct Cell {
    Parts id{};
    std::uint64_t stamp = 0;     ///< The epoch, the margin, and whether it has objects.
    std::uint64_t occupied = 0;  ///< A bit for each part that has a box within the margin.
    std::uint32_t first = 0;     ///< In `sides_`.
    std::uint32_t count = 0;
  };

  const Cell& FindCell(const Moves& moves, const Parts& part, const Extra& extra);
  void Fetch(const Moves& moves, const Extra& extra, Cell& cell);
  void SweepInPieces(const Moves& moves, std::uint32_t lane);

  std::vector<Cell> cells_;     // Direct-mapped.
  AlignedVector<float> sides_;  // Each cell's boxes, as Slide has them.
  std::vector<WorldBounds> answer_;
  std::vector<Slide> slides_;
  std::vector<Hit> hits_;
  std::uint64_t epoch_ = 1;
};

}  // namespace emberbox::fx
