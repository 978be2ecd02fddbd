#include "emberbox/stage.h"

#include <algorithm>
#include <cmath>

#include "emberbox/internal/exact_math.h"
#include "stage_art.h"

namespace emberbox {
namespace {

using stage::Block;
using stage::Piece;

/// The origin is the middle of a block's top, so blocks' sides are at the halves.
constexpr WorldBounds kPool{{-1.5, -2, -1.5}, {1.5, 0, 1.5}};
constexpr Position kLamp{-2, 0.5, 2};
constexpr double kLampLevel = 14;
constexpr double kEndless = 1e9;
constexpr int kDrawnReach = 4;
constexpr double kLapSeconds = 4;
constexpr double kPathRadius = 1.25;

WorldBounds Cell(double x, double y, double z, double height = 1) {
  return {{x - 0.5, y, z - 0.5}, {x + 0.5, y + height, z + 0.5}};
}

std::vector<Piece> Blocks() {
  return {{Cell(2, 0, 0), Block::kStone},
          {Cell(-2, 0, -2), Block::kBrick},
          {Cell(-2, 1, -2), Block::kBrick},
          {Cell(0, 0, -2, 0.5), Block::kPlanks},
          {Cell(kLamp[0], 0, kLamp[2]), Block::kLamp}};
}

std::vector<WorldBounds> Ground(bool with_pool) {
  const WorldBounds all{{-kEndless, -kEndless, -kEndless}, {kEndless, 0, kEndless}};
  if (!with_pool) return {all};
  std::vector<WorldBounds> banks(5, all);
  banks[0].max[0] = kPool.min[0];
  banks[1].min[0] = kPool.max[0];
  banks[2].max[2] = kPool.min[2];
  banks[3].min[2] = kPool.max[2];
  banks[4].max[1] = kPool.min[1];
  return banks;
}

/// The faces of the pool's cell at (x, y, z) that lie on the pool's outside.
unsigned OuterFaces(int x, int y, int z) {
  const std::array outer{y == -1, y == -2, x == 1, x == -1, z == 1, z == -1};
  unsigned faces = 0;
  for (std::size_t face = 0; face < outer.size(); ++face) faces |= outer[face] ? 1U << face : 0;
  return faces;
}

std::vector<Piece> Scenery(const StageOptions& options) {
  std::vector<Piece> pieces = options.blocks ? Blocks() : std::vector<Piece>();
  for (int x = -kDrawnReach; x <= kDrawnReach; ++x) {
    for (int z = -kDrawnReach; z <= kDrawnReach; ++z) {
      const int ring = std::max(std::abs(x), std::abs(z));
      if (options.water && ring <= 1) {
        for (const int y : {-1, -2}) {
          pieces.push_back(
              {Cell(x, y, z), Block::kWater, OuterFaces(x, y, z) & (options.ground ? 1U : 63U)});
        }
        if (options.ground) pieces.push_back({Cell(x, -3, z), Block::kStone});
      } else if (options.ground) {
        pieces.push_back({Cell(x, -1, z), Block::kGrass});
        if (options.water && ring == 2) pieces.push_back({Cell(x, -2, z), Block::kDirt});
      }
    }
  }
  return pieces;
}

bool Holds(const WorldBounds& box, const Position& point) {
  bool inside = true;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    inside = inside && point[axis] >= box.min[axis] && point[axis] < box.max[axis];
  }
  return inside;
}

}  // namespace

Stage::Stage(const StageOptions& options) : options_(options), tiles_(stage::PaintTiles()) {
  if (options.ground) solids_ = Ground(options.water);
  if (options.blocks) {
    for (const Piece& piece : Blocks()) solids_.push_back(piece.box);
  }
  const std::vector<Piece> pieces = Scenery(options);
  if (!pieces.empty()) scenery_ = stage::BuildScenery(pieces, *tiles_);
}

float Stage::brightness() const { return LightBrightness(options_.light); }

Placement Stage::EmitterAt(double time) const {
  Placement placement{{0, options_.height, 0}};
  const auto degrees = static_cast<float>(std::fmod(time, kLapSeconds) * 360 / kLapSeconds);
  const float sine = SinDegrees(degrees);
  const float cosine = CosDegrees(degrees);
  if (options_.motion != StageOptions::Motion::kStill) placement.position[0] = kPathRadius * sine;
  if (options_.motion == StageOptions::Motion::kCircle) {
    placement.position[2] = kPathRadius * cosine;
    placement.rotation = {{{-sine, 0, cosine}, {0, 1, 0}, {-cosine, 0, -sine}}};  // +Z leads.
  }
  return placement;
}

void Stage::FindSolids(const WorldBounds& region, bool /*objects*/,
                       std::vector<WorldBounds>& boxes) const {
  for (const WorldBounds& solid : solids_) {
    bool touches = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      touches =
          touches && solid.min[axis] <= region.max[axis] && solid.max[axis] >= region.min[axis];
    }
    if (touches) boxes.push_back(solid);
  }
}

void Stage::FindLight(std::span<const Position> points, std::span<LightLevel> levels) const {
  for (std::size_t i = 0; i < points.size(); ++i) {
    levels[i].sky = options_.light;
    if (!options_.blocks) continue;
    double level = kLampLevel;
    for (std::size_t axis = 0; axis < 3; ++axis) level -= std::abs(points[i][axis] - kLamp[axis]);
    levels[i].block = static_cast<float>(std::max(level, 0.0));
  }
}

void Stage::FindMedium(std::string_view medium, std::span<const Position> points,
                       std::span<std::uint8_t> inside) const {
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::string_view here = options_.water && Holds(kPool, points[i]) ? "water" : "air";
    if (std::ranges::any_of(solids_,
                            [&](const WorldBounds& solid) { return Holds(solid, points[i]); }))
      here = "solid";
    inside[i] = here == medium ? 1 : 0;
  }
}

std::optional<Tile> Stage::FindTile(const TileId& tile) const {
  if (tile.id < 0 || tile.id >= static_cast<int>(Block::kCount)) return std::nullopt;
  const auto block = static_cast<Block>(tile.id);
  if (block == Block::kAir) return Tile();
  return Tile{.texture = tiles_.get(),
              .uv = stage::TileUv(block, tile.face),
              .translucent = block == Block::kWater};
}

}  // namespace emberbox
