#include "emberbox/host.h"

#include <algorithm>

#include "light.h"

namespace emberbox {

Host::~Host() = default;

void Host::FindSolids(const WorldBounds& /*region*/, bool /*objects*/,
                      std::vector<WorldBounds>& /*boxes*/) const {}

void Host::FindLight(std::span<const Position> /*points*/, std::span<LightLevel> /*levels*/) const {
}

void Host::FindMedium(std::string_view medium, std::span<const Position> /*points*/,
                      std::span<std::uint8_t> inside) const {
  if (medium == "air") std::ranges::fill(inside, 1);
}

std::optional<Placement> Host::FindObject(std::uint32_t /*id*/) const { return std::nullopt; }

std::optional<Tile> Host::FindTile(const TileId& /*tile*/) const { return std::nullopt; }

float LightBrightness(float level) { return fx::SampleLightCurve(fx::kDefaultLightCurve, level); }

}  // namespace emberbox
