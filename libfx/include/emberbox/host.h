#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/geometry.h"
#include "emberbox/texture.h"

namespace emberbox {

/// Where something stands in the world, and how it is turned.
struct Placement {
  Position position{};
  /// The rows of a matrix that acts on column vectors.
  std::array<Vec3, 3> rotation{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  friend bool operator==(const Placement&, const Placement&) = default;
};

/// Levels from 0 to 15. `sky` is already dimmed for the time of day.
struct LightLevel {
  float sky = 15;
  float block = 0;
};

/// How bright a level is drawn, from 0 to 1, unless a world has a light curve of its own.
[[nodiscard]] EMBERBOX_API float LightBrightness(float level);

struct TileId {
  std::int32_t id = 0;
  std::int32_t data = 0;
  std::int32_t face = 0;  ///< 0 to 5: +Y, -Y, +X, -X, +Z, -Z.

  friend bool operator==(const TileId&, const TileId&) = default;
};

/// The look of one face of a block, or of an item.
struct Tile {
  const Texture* texture = nullptr;  ///< Must outlive the draw data. Null draws nothing, like air.
  Vec4 uv{0, 0, 1, 1};               ///< u0, v0, u1, v1 in that texture.
  Vec4 tint{1, 1, 1, 1};
  bool translucent = false;
};

/// The game's own threads. Large emitters are stepped and drawn in up to `workers` parts, with the
/// same bits as without.
struct JobSystem {
  /// Calls task(data, i) for each i below `count`, on any threads, and returns when all have.
  void (*run)(void* user, void (*task)(void* data, std::uint32_t index), void* data,
              std::uint32_t count) = nullptr;
  void* user = nullptr;
  std::uint32_t workers = 1;
  /// Tasks may ask the Host for solids, light and media, several at once. Without this, the
  /// emitters that need those stay on the calling thread.
  bool concurrent_host = false;
};

/// What effects ask of the game. Within one call to a world, equal questions must get equal
/// answers. This base class is fully lit air in which nothing collides.
class EMBERBOX_API Host {
 public:
  virtual ~Host();

  /// Appends the solid boxes that touch `region`, in any order: those of the terrain, and with
  /// `objects` those of creatures and other things too.
  virtual void FindSolids(const WorldBounds& region, bool objects,
                          std::vector<WorldBounds>& boxes) const;

  /// `levels` has one entry a point, and arrives fully lit.
  virtual void FindLight(std::span<const Position> points, std::span<LightLevel> levels) const;

  /// Sets `inside[i]`, which arrives 0, where point i is in `medium`, such as "water".
  virtual void FindMedium(std::string_view medium, std::span<const Position> points,
                          std::span<std::uint8_t> inside) const;

  /// Nothing while the object is not there.
  [[nodiscard]] virtual std::optional<Placement> FindObject(std::uint32_t id) const;

  /// With nothing, the effect's own texture stands in.
  [[nodiscard]] virtual std::optional<Tile> FindTile(const TileId& tile) const;
};

}  // namespace emberbox
