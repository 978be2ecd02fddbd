#pragma once

#include <cstdint>
#include <vector>

#include "emberbox/host.h"
#include "emberbox/model.h"

namespace emberbox::stage {

/// The stage's tile ids.
enum class Block : std::uint8_t {
  kAir,
  kStone,
  kGrass,
  kDirt,
  kPlanks,
  kBrick,
  kWater,
  kLamp,
  kCount
};

/// A box of the scenery, in metres.
struct Piece {
  WorldBounds box;
  Block block;
  unsigned faces = 63;  ///< A bit for each that is drawn, numbered as in TileId.
};

/// Every block's faces, 16 px each, side by side.
[[nodiscard]] TexturePtr PaintTiles();

/// Where one face of `block` is in that texture. `face` is as in TileId.
[[nodiscard]] Vec4 TileUv(Block block, int face);

[[nodiscard]] ModelPtr BuildScenery(const std::vector<Piece>& pieces, const Texture& tiles);

}  // namespace emberbox::stage
