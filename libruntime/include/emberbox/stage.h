#pragma once

#include <vector>

#include "emberbox/api.h"
#include "emberbox/effect.h"
#include "emberbox/host.h"
#include "emberbox/model.h"

namespace emberbox {

/// A small world for effects to play in when there is no game: ground, blocks, a pool, a light
/// level and a few tiles. docs/effects.md has its plan.
class EMBERBOX_API Stage final : public Host {
 public:
  explicit Stage(const StageOptions& options);

  [[nodiscard]] const StageOptions& options() const { return options_; }
  /// What it looks like, to draw at the origin; null if it is all air.
  [[nodiscard]] const ModelPtr& scenery() const { return scenery_; }
  /// How bright to draw the scenery, from 0 to 1.
  [[nodiscard]] float brightness() const;
  [[nodiscard]] Placement EmitterAt(double time) const;

  void FindSolids(const WorldBounds& region, bool objects,
                  std::vector<WorldBounds>& boxes) const override;
  void FindLight(std::span<const Position> points, std::span<LightLevel> levels) const override;
  void FindMedium(std::string_view medium, std::span<const Position> points,
                  std::span<std::uint8_t> inside) const override;
  [[nodiscard]] std::optional<Tile> FindTile(const TileId& tile) const override;

 private:
  StageOptions options_;
  std::vector<WorldBounds> solids_;
  TexturePtr tiles_;
  ModelPtr scenery_;
};

}  // namespace emberbox
