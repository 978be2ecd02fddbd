#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "emberbox/host.h"

namespace emberbox::fx {

/// Sweeps particles through the host's solid boxes. It asks for them a cell at a time, so that
/// neighbouring particles share an answer.
class Collider {
 public:
  /// Drops the answers so far, since the host's world may have changed.
  void Forget();

  /// Moves a cube of half-edge `radius` from `position` towards `target`, sliding along what it
  /// meets. Returns the normal of what it hit, as -1, 0 or 1 on each axis; with none, `position`
  /// means nothing.
  Vec3 Sweep(const Host& host, bool objects, double radius, Position& position,
             const Position& target);

 private:
  using CellId = std::array<std::int64_t, 4>;
  struct Cell {
    CellId id{};
    std::uint64_t epoch = 0;
    std::uint64_t occupied = 0;  ///< A bit for each of its 4×4×4 parts that a box reaches into.
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  void FindNear(const Host& host, bool objects, const WorldBounds& region);
  void Fetch(const Host& host, const CellId& id, Cell& cell);
  bool Slide(std::size_t axis, double radius, Position& position, double distance) const;

  std::vector<Cell> cells_;  // Direct-mapped.
  std::vector<WorldBounds> boxes_;
  std::vector<std::uint64_t> reaches_;  // For each of those, as Cell::occupied.
  std::vector<WorldBounds> answer_;
  std::vector<WorldBounds> near_;
  std::uint64_t epoch_ = 1;
};

}  // namespace emberbox::fx
