#include "sim/collider.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/state.h"

namespace emberbox::fx {
namespace {

constexpr std::size_t kCells = 4096;
constexpr std::size_t kMostSides = 1 << 22;
/// Keeps a point from slipping down the seam between two boxes.
constexpr float kLeastRadius = 4 * Slide::kSkin;
constexpr float kMostRadius = 8;
/// A move goes one axis at a time, so a long one is cut up to stay near its straight line.
constexpr double kLongestPiece = 0.5;
constexpr double kMostPieces = 64;
/// The host is never asked about a region much longer than a piece of this.
constexpr double kLongestMove = 1024;

/// Cells are 2 m wide and start at the halves. With this margin, each spans three whole blocks.
constexpr double kLeastMargin = 0.49;
/// How far a move may reach from its middle within that margin, less room for rounding.
constexpr double kReach = 0.48;
/// Parts are numbered from this far below the origin, so that a cast rounds down.
constexpr double kBias = 0x1p42;

/// The part that holds the middle of a move.
inline std::array<std::int64_t, 3> PartOf(const Position& from, const Position& to) {
  const auto along = [&](std::size_t axis) {
    return static_cast<std::int64_t>(from[axis] + to[axis] + (kBias - 1));
  };
  return {along(0), along(1), along(2)};
}

inline Position CornerOf(const std::array<std::int64_t, 3>& cell) {
  const auto along = [&](std::size_t axis) {
    return static_cast<double>(cell[axis] * 2) + (0.5 - kBias / 2);
  };
  return {along(0), along(1), along(2)};
}

inline bool IsSet(std::uint64_t occupied, const std::array<std::int64_t, 3>& part) {
  return (occupied >> ((part[0] & 3) | (part[1] & 3) << 2 | (part[2] & 3) << 4) & 1) != 0;
}

/// The bits of the parts that lie, along `axis`, between two distances from their cell's corner.
std::uint64_t PartsBetween(std::size_t axis, double low, double high) {
  static constexpr std::array<std::array<std::uint64_t, 5>, 3> kBefore{
      {{0, 0x1111'1111'1111'1111, 0x3333'3333'3333'3333, 0x7777'7777'7777'7777, ~0ULL},
       {0, 0x000f'000f'000f'000f, 0x00ff'00ff'00ff'00ff, 0x0fff'0fff'0fff'0fff, ~0ULL},
       {0, 0xffff, 0xffff'ffff, 0xffff'ffff'ffff, ~0ULL}}};
  const auto before = [&](double parts) {
    return kBefore[axis][static_cast<int>(parts > 0 ? std::min(parts, 4.0) : 0)];
  };
  return low < 2 && high >= 0 ? before(high * 2 + 1) & ~before(low * 2) : 0;
}

inline float RadiusOf(float given) {
  return given > kLeastRadius ? std::min(given, kMostRadius) : kLeastRadius;
}

inline double Longest(const Position& from, const Position& to) {
  return std::max(std::max(std::abs(to[0] - from[0]), std::abs(to[1] - from[1])),
                  std::abs(to[2] - from[2]));
}

}  // namespace

void Collider::Forget() {
  ++epoch_;
  sides_.clear();
}

void Collider::Fetch(const Moves& moves, const Extra& extra, Cell& cell) {
  constexpr double kFar = 1e6;  // Well outside any margin, and still a float.
  const Position corner = CornerOf(cell.id);
  WorldBounds region;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    region.min[axis] = corner[axis] - (kLeastMargin + extra[axis]);
    region.max[axis] = corner[axis] + (2 + kLeastMargin + extra[axis]);
  }
  answer_.clear();
  moves.host.FindSolids(region, moves.objects, answer_);
  cell.occupied = cell.count = 0;
  for (const WorldBounds& box : answer_) {
    std::uint64_t parts = ~0ULL;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double margin = kLeastMargin + extra[axis];
      parts &= PartsBetween(axis, box.min[axis] - corner[axis] - margin,
                            box.max[axis] - corner[axis] + margin);
    }
    cell.occupied |= parts;
    if (parts != 0) answer_[cell.count++] = box;
  }
  cell.first = static_cast<std::uint32_t>(sides_.size());
  const std::size_t stride = vm::Padded(cell.count);
  sides_.resize(sides_.size() + 6 * stride, std::numeric_limits<float>::infinity());
  for (std::size_t axis = 0; axis < 3 && cell.count > 0; ++axis) {
    float* const low = &sides_[cell.first + axis * stride];
    for (std::size_t i = 0; i < cell.count; ++i) {
      low[i] = static_cast<float>(std::max(answer_[i].min[axis] - corner[axis], -kFar));
      low[3 * stride + i] =
          static_cast<float>(std::max(corner[axis] - answer_[i].max[axis], -kFar));
    }
  }
}

inline const Collider::Cell& Collider::FindCell(const Moves& moves, const Parts& part,
                                                const Extra& extra) {
  const Parts id{part[0] >> 2, part[1] >> 2, part[2] >> 2};
  const std::uint32_t kind =
      (moves.objects ? 1 : 0) | extra[0] << 1 | extra[1] << 6 | extra[2] << 11;
  const std::uint64_t stamp = epoch_ << 16 | kind;
  Cell& cell =
      cells_[static_cast<std::size_t>(id[0] + id[1] * 19 + id[2] * 277 + kind * 2039) % kCells];
  if (((cell.id[0] ^ id[0]) | (cell.id[1] ^ id[1]) | (cell.id[2] ^ id[2])) != 0 ||
      cell.stamp != stamp) [[unlikely]] {
    cell = {id};
    Fetch(moves, extra, cell);
    cell.stamp = stamp;
  }
  return cell;
}

void Collider::SweepInPieces(const Moves& moves, std::uint32_t lane) {
  Hit hit{lane, {}, moves.from[lane]};
  const Position& to = moves.to[lane];
  const double longest = Longest(hit.position, to);
  if (!IsUsable(hit.position) || !IsUsable(to) || longest > kLongestMove) return;
  const float radius = RadiusOf(moves.radius[lane]);
  const int pieces = 1 + static_cast<int>(std::min(longest / kLongestPiece, kMostPieces - 1));
  Position piece;
  Extra extra;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    piece[axis] = (to[axis] - hit.position[axis]) / pieces;
    extra[axis] = static_cast<std::uint8_t>(radius + std::abs(piece[axis]) / 2 + (1 - kReach));
  }
  for (int i = 0; i < pieces; ++i) {
    if (sides_.size() > kMostSides) Forget();
    const Position start = hit.position;
    for (std::size_t axis = 0; axis < 3; ++axis) hit.position[axis] += piece[axis];
    const Parts part = PartOf(start, hit.position);
    const Cell& cell = FindCell(moves, part, extra);
    if (!IsSet(cell.occupied, part)) continue;
    const Position corner = CornerOf(cell.id);
    Slide slide{cell.first, cell.count, radius, Offset(start, corner), Offset(piece, {})};
    SlideAll(moves.simd, sides_.data(), {&slide, 1});
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (slide.normal[axis] == 0) continue;
      hit.normal[axis] = slide.normal[axis];
      hit.position[axis] = corner[axis] + slide.position[axis];
      piece[axis] = 0;
    }
  }
  if (hit.normal != Vec3{}) hits_.push_back(hit);
}

std::span<const Collider::Hit> Collider::Sweep(const Moves& moves) {
  cells_.resize(kCells);
  slides_.resize(vm::kBlock);
  hits_.reserve(vm::kBlock);
  hits_.clear();
  if (sides_.size() > kMostSides) Forget();

  // Most moves are short, and most of those are nowhere near a box.
  struct Near {
    std::uint32_t lane, first, count;
  };
  std::array<Near, vm::kBlock> nearby;
  std::array<std::uint32_t, vm::kBlock> long_ones;
  std::size_t near_count = 0;
  std::size_t long_count = 0;
  const auto room_for = [](float radius) {
    return std::min(2 * (kReach - RadiusOf(radius)), kLongestPiece);
  };
  const double shared_room = room_for(moves.radius.constant);
  for (const std::uint32_t lane : moves.lanes) {
    const Position& from = moves.from[lane];
    const Position& to = moves.to[lane];
    const double room = moves.radius.values != nullptr ? room_for(moves.radius[lane]) : shared_room;
    if (!(std::abs(to[0] - from[0]) < room && std::abs(to[1] - from[1]) < room &&
          std::abs(to[2] - from[2]) < room && IsUsable(from))) {
      long_ones[long_count++] = lane;
      continue;
    }
    const Parts part = PartOf(from, to);
    const Cell& cell = FindCell(moves, part, {});
    nearby[near_count] = {lane, cell.first, cell.count};
    near_count += IsSet(cell.occupied, part) ? 1 : 0;
  }

  std::array<Position, vm::kBlock> corners;
  for (std::size_t i = 0; i < near_count; ++i) {
    const auto [lane, first, count] = nearby[i];
    const Position& from = moves.from[lane];
    const Parts part = PartOf(from, moves.to[lane]);
    corners[lane] = CornerOf({part[0] >> 2, part[1] >> 2, part[2] >> 2});
    slides_[i] = {first,
                  count,
                  RadiusOf(moves.radius[lane]),
                  Offset(from, corners[lane]),
                  Offset(moves.to[lane], from),
                  {},
                  lane};
  }
  const std::span<Slide> slides(
      slides_.data(), DropClearSlides(moves.simd, sides_.data(), {slides_.data(), near_count}));
  SlideAll(moves.simd, sides_.data(), slides);
  for (const Slide& slide : slides) {
    if (slide.normal[0] == 0 && slide.normal[1] == 0 && slide.normal[2] == 0) continue;
    const auto end = [&](std::size_t axis) {
      return slide.normal[axis] != 0 ? corners[slide.lane][axis] + slide.position[axis]
                                     : moves.to[slide.lane][axis];
    };
    hits_.push_back({slide.lane, slide.normal, {end(0), end(1), end(2)}});
  }
  for (const std::uint32_t lane : std::span(long_ones).first(long_count))
    SweepInPieces(moves, lane);
  return hits_;
}

}  // namespace emberbox::fx
