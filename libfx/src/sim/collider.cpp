#include "sim/collider.h"

#include <algorithm>
#include <cmath>

#include "sim/state.h"

namespace emberbox::fx {
namespace {

constexpr double kCellSize = 2;
constexpr std::size_t kCells = 4096;
constexpr std::size_t kMostBoxes = 1 << 18;
/// Overlaps this small are rounding, and count as touching.
constexpr double kSkin = 0x1p-12;
/// Keeps a point from slipping down the seam between two boxes.
constexpr double kLeastRadius = 4 * kSkin;
constexpr double kMostRadius = 8;
/// A move goes one axis at a time, so a long one is cut up to stay near its straight line.
constexpr double kLongestPiece = 0.5;
constexpr double kMostPieces = 64;
/// The host is never asked about a region much longer than this.
constexpr double kLongestMove = 1024;

/// Cells are numbered from this far below the origin, in their parts, so that a cast rounds down.
constexpr double kBias = 0x1p42;
/// More than that cast can be out by.
constexpr double kMargin = 0x1p-10;

using Parts = std::array<std::int64_t, 3>;

Parts PartsAt(const Position& point, double margin) {
  const auto part = [&](double x) {
    return static_cast<std::int64_t>((x + margin) * (4 / kCellSize) + kBias);
  };
  return {part(point[0]), part(point[1]), part(point[2])};
}

/// The parts of `cell` from `low` to `high`, which must overlap it.
std::uint64_t MaskOf(const Parts& low, const Parts& high, const std::array<std::int64_t, 4>& cell) {
  // For each axis, the parts from the first up to each of the four.
  static constexpr std::array<std::array<std::uint64_t, 5>, 3> kBefore{
      {{0, 0x1111'1111'1111'1111, 0x3333'3333'3333'3333, 0x7777'7777'7777'7777, ~0ULL},
       {0, 0x000f'000f'000f'000f, 0x00ff'00ff'00ff'00ff, 0x0fff'0fff'0fff'0fff, ~0ULL},
       {0, 0xffff, 0xffff'ffff, 0xffff'ffff'ffff, ~0ULL}}};
  const auto along = [&](std::size_t axis) {
    return kBefore[axis][std::min<std::int64_t>(high[axis] - cell[axis] * 4, 3) + 1] &
           ~kBefore[axis][std::max<std::int64_t>(low[axis] - cell[axis] * 4, 0)];
  };
  return along(0) & along(1) & along(2);
}

}  // namespace

void Collider::Forget() {
  ++epoch_;
  boxes_.clear();
  reaches_.clear();
}

void Collider::Fetch(const Host& host, const CellId& id, Cell& cell) {
  WorldBounds region;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    region.min[axis] = (static_cast<double>(id[axis]) - kBias / 4) * kCellSize;
    region.max[axis] = region.min[axis] + kCellSize;
  }
  answer_.clear();
  host.FindSolids(region, id[3] != 0, answer_);
  if (boxes_.size() > kMostBoxes) Forget();
  cell = {id, epoch_, 0, static_cast<std::uint32_t>(boxes_.size())};
  for (const WorldBounds& box : answer_) {
    WorldBounds inside;
    bool reaches = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // A face on the edge of a part does not reach into it. A query's own margin finds it.
      const double end = std::max(box.max[axis] - kMargin, box.min[axis]);
      reaches = reaches && box.min[axis] < region.max[axis] && end >= region.min[axis];
      inside.min[axis] = std::clamp(box.min[axis], region.min[axis], region.max[axis] - kMargin);
      inside.max[axis] = std::min(end, region.max[axis]);
    }
    if (!reaches) continue;
    boxes_.push_back(box);
    cell.occupied |=
        reaches_.emplace_back(MaskOf(PartsAt(inside.min, 0), PartsAt(inside.max, 0), id));
  }
  cell.end = static_cast<std::uint32_t>(boxes_.size());
}

void Collider::FindNear(const Host& host, bool objects, const WorldBounds& region) {
  near_.clear();
  const Parts low = PartsAt(region.min, -2 * kMargin);
  const Parts high = PartsAt(region.max, 2 * kMargin);
  if (std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]}) > 8)
    return host.FindSolids(region, objects, near_);
  if (cells_.empty()) cells_.resize(kCells);
  for (std::int64_t x = low[0] >> 2; x <= high[0] >> 2; ++x) {
    for (std::int64_t y = low[1] >> 2; y <= high[1] >> 2; ++y) {
      for (std::int64_t z = low[2] >> 2; z <= high[2] >> 2; ++z) {
        const CellId id{x, y, z, objects ? 1 : 0};
        Cell& cell = cells_[static_cast<std::size_t>(x + y * 19 + z * 277 + id[3] * 2039) % kCells];
        if (((cell.id[0] ^ x) | (cell.id[1] ^ y) | (cell.id[2] ^ z) | (cell.id[3] ^ id[3])) != 0 ||
            cell.epoch != epoch_) {
          Fetch(host, id, cell);
        }
        const std::uint64_t wanted = MaskOf(low, high, id);

        if ((cell.occupied & wanted) == 0) continue;
        for (std::size_t i = cell.first; i < cell.end; ++i) {
          if ((reaches_[i] & wanted) != 0) near_.push_back(boxes_[i]);
        }
      }
    }
  }
}

bool Collider::Slide(std::size_t axis, double radius, Position& position, double distance) const {
  const double sign = distance > 0 ? 1 : -1;
  double allowed = distance * sign;
  bool hit = false;
  for (const WorldBounds& box : near_) {
    const auto overlaps = [&](std::size_t a) {
      return position[a] + radius > box.min[a] + kSkin && position[a] - radius < box.max[a] - kSkin;
    };
    if (!overlaps((axis + 1) % 3) || !overlaps((axis + 2) % 3)) continue;
    const double to_face =
        (distance > 0 ? box.min[axis] : box.max[axis]) * sign - position[axis] * sign;
    // A particle whose centre is inside a box is let through; one that only overlaps it is put out.
    if (to_face >= -kSkin && to_face - radius < allowed) {
      allowed = to_face - radius;
      hit = true;
    }
  }
  position[axis] += allowed * sign;
  return hit;
}

Vec3 Collider::Sweep(const Host& host, bool objects, double radius, Position& position,
                     const Position& target) {
  radius = radius > kLeastRadius ? std::min(radius, kMostRadius) : kLeastRadius;
  Position piece{target[0] - position[0], target[1] - position[1], target[2] - position[2]};
  const double longest = std::max({std::abs(piece[0]), std::abs(piece[1]), std::abs(piece[2])});
  Vec3 normal{};
  if (!IsUsable(position) || !IsUsable(target) || longest > kLongestMove) return normal;
  const int pieces = 1 + static_cast<int>(std::min(longest / kLongestPiece, kMostPieces - 1));
  if (pieces > 1) {
    for (double& component : piece) component /= pieces;
  }
  for (int i = 0; i < pieces; ++i) {
    WorldBounds region;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      region.min[axis] = position[axis] + std::min(piece[axis], 0.0) - radius;
      region.max[axis] = position[axis] + std::max(piece[axis], 0.0) + radius;
    }
    FindNear(host, objects, region);
    if (near_.empty() && pieces == 1) break;
    for (const std::size_t axis : {1, 0, 2}) {
      if (piece[axis] == 0 || !Slide(axis, radius, position, piece[axis])) continue;
      normal[axis] = piece[axis] > 0 ? -1 : 1;
      piece[axis] = 0;
    }
  }
  return normal;
}

}  // namespace emberbox::fx
