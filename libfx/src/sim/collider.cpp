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

bool Touch(const WorldBounds& a, const WorldBounds& b) {
  bool touch = true;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    touch = touch && a.min[axis] <= b.max[axis] && a.max[axis] >= b.min[axis];
  }
  return touch;
}

std::int64_t CellOf(double coordinate) {
  const auto truncated = static_cast<std::int64_t>(coordinate / kCellSize);
  return truncated - (static_cast<double>(truncated) * kCellSize > coordinate ? 1 : 0);
}

}  // namespace

void Collider::Forget() {
  ++epoch_;
  boxes_.clear();
}

const Collider::Cell& Collider::Fetch(const Host& host, const CellId& id) {
  if (cells_.empty()) cells_.resize(kCells);
  Cell& cell =
      cells_[static_cast<std::size_t>(id[0] + id[1] * 19 + id[2] * 277 + id[3] * 2039) % kCells];
  if (cell.epoch == epoch_ && cell.id == id) return cell;
  WorldBounds region;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    region.min[axis] = static_cast<double>(id[axis]) * kCellSize;
    region.max[axis] = region.min[axis] + kCellSize;
  }
  answer_.clear();
  host.FindSolids(region, id[3] != 0, answer_);
  if (boxes_.size() > kMostBoxes) Forget();
  cell = {id, epoch_, boxes_.size(), boxes_.size() + answer_.size()};
  boxes_.insert(boxes_.end(), answer_.begin(), answer_.end());
  return cell;
}

void Collider::FindNear(const Host& host, bool objects, const WorldBounds& region) {
  near_.clear();
  const CellId low{CellOf(region.min[0]), CellOf(region.min[1]), CellOf(region.min[2])};
  const CellId high{CellOf(region.max[0]), CellOf(region.max[1]), CellOf(region.max[2])};
  if ((high[0] - low[0] + 1) * (high[1] - low[1] + 1) * (high[2] - low[2] + 1) > 27) {
    return host.FindSolids(region, objects, near_);
  }
  for (std::int64_t x = low[0]; x <= high[0]; ++x) {
    for (std::int64_t y = low[1]; y <= high[1]; ++y) {
      for (std::int64_t z = low[2]; z <= high[2]; ++z) {
        const Cell& cell = Fetch(host, {x, y, z, objects ? 1 : 0});
        for (std::size_t i = cell.first; i < cell.end; ++i) {
          if (Touch(boxes_[i], region)) near_.push_back(boxes_[i]);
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
  for (double& component : piece) component /= pieces;
  for (int i = 0; i < pieces; ++i) {
    WorldBounds region;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      region.min[axis] = position[axis] + std::min(piece[axis], 0.0) - radius;
      region.max[axis] = position[axis] + std::max(piece[axis], 0.0) + radius;
    }
    FindNear(host, objects, region);
    for (const std::size_t axis : {1, 0, 2}) {
      if (piece[axis] == 0 || !Slide(axis, radius, position, piece[axis])) continue;
      normal[axis] = piece[axis] > 0 ? -1 : 1;
      piece[axis] = 0;
    }
  }
  return normal;
}

}  // namespace emberbox::fx
