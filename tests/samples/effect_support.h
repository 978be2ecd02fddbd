#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fx/fx_support.h"

namespace emberbox::test {

using Particles = std::vector<ParticleState>;
using Settings = std::vector<std::pair<std::string, float>>;

/// A shipped effect, such as "console/flame". Any diagnostic fails the test.
EffectPtr LoadEffect(std::string_view name);

/// The names of all that lie in or below `folder` of samples/effects, sorted.
std::vector<std::string> ShippedEffects(std::string_view folder = "");

/// A shipped effect that has begun with these params. It must outlive the states that it gives.
struct Show {
  explicit Show(std::string_view name, const Settings& settings = {}, const Host* host = nullptr,
                SpawnOptions options = {});

  /// The particles after `step` steps, of one emitter if it is named. Steps never go back.
  Particles At(int step, std::string_view emitter = "");
  /// The first particle of `emitter` at each step, from its birth at step 0 until it is gone.
  Particles Follow(std::string_view emitter = "particle");

  EffectPtr effect;
  EffectWorld world;
  EffectHandle handle;
};

/// What one call of the game makes of a console type, such as "flame".
Show Once(const std::string& type, Settings settings = {}, const Host* host = nullptr);

/// The console's `lifetime`: a particle is seen at every age from 0 to that.
inline int Lifetime(const Particles& life) { return static_cast<int>(life.size()) - 1; }

/// A world of one light level and one medium, with ground only if it is given a floor.
struct Room : BoxHost {
  Room() { solids.clear(); }
  /// Makes everything below `y` solid.
  explicit Room(double y) { solids = {{{-1000, y - 10, -1000}, {1000, y, 1000}}}; }

  void FindLight(std::span<const Position> points, std::span<LightLevel> levels) const override;
  void FindMedium(std::string_view medium, std::span<const Position> points,
                  std::span<std::uint8_t> inside) const override;
  /// Notes the question, and leaves the answer to the effect's stand-in.
  [[nodiscard]] std::optional<Tile> FindTile(const TileId& tile) const override;

  LightLevel light;
  std::string filling = "air";
  mutable std::vector<TileId> tiles;
};

template <typename Vector>
std::vector<double> Numbers(const Vector& vector) {
  return {vector.begin(), vector.end()};
}

double Speed(const ParticleState& particle);

/// The cell of a grid that a particle shows, row by row; -1 unless it shows exactly one.
int CellOf(const ParticleState& particle, int columns = 16, int rows = 16);

}  // namespace emberbox::test
