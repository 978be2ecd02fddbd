#include "effect_support.h"

#include <algorithm>
#include <cmath>

#include "shipped.h"

namespace emberbox::test {
namespace {

constexpr std::string_view kSuffix = ".fx.json";
constexpr int kLongestLife = 1000;  // Steps.

}  // namespace

EffectPtr LoadEffect(std::string_view name) {
  return LoadSample("effects/" + std::string(name).append(kSuffix)).effect;
}

std::vector<std::string> ShippedEffects(std::string_view folder) {
  const std::filesystem::path root = SourcePath("samples/effects");
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
    const std::string name = entry.path().lexically_relative(root).generic_string();
    if (name.ends_with(kSuffix)) names.push_back(name.substr(0, name.size() - kSuffix.size()));
  }
  std::ranges::sort(names);
  return names;
}

Show::Show(std::string_view name, const Settings& settings, const Host* host, SpawnOptions options)
    : effect(LoadEffect(name)) {
  std::vector<ParamValue> values;
  for (const auto& [param, value] : settings) {
    const std::optional<std::uint32_t> index = effect->FindParam(param);
    EXPECT_TRUE(index) << name << " has no param " << param;
    if (index) values.push_back({*index, value});
  }
  options.params = values;
  world.SetHost(host);
  handle = world.Spawn(effect, options);
  world.Advance(0);
}

Particles Show::At(int step, std::string_view emitter) {
  world.AdvanceTo(step / double{effect->tick_rate()});
  Particles all = world.Particles();
  if (!emitter.empty()) std::erase_if(all, [&](const auto& p) { return p.emitter != emitter; });
  return all;
}

Particles Show::Follow(std::string_view emitter) {
  Particles life;
  for (int step = 0; step < kLongestLife; ++step) {
    const Particles now = At(step, emitter);
    if (now.empty() || now[0].index != 0) break;
    life.push_back(now[0]);
  }
  EXPECT_FALSE(life.empty());
  return life;
}

Show Once(const std::string& type, Settings settings, const Host* host) {
  settings.emplace_back("repeat", 0);
  return Show("console/" + type, settings, host);
}

void Room::FindLight(std::span<const Position> /*points*/, std::span<LightLevel> levels) const {
  std::ranges::fill(levels, light);
}

void Room::FindMedium(std::string_view medium, std::span<const Position> /*points*/,
                      std::span<std::uint8_t> inside) const {
  std::ranges::fill(inside, medium == filling ? 1 : 0);
}

std::optional<Tile> Room::FindTile(const TileId& tile) const {
  tiles.push_back(tile);
  return std::nullopt;
}

double Speed(const ParticleState& particle) {
  return std::hypot(particle.velocity[0], particle.velocity[1], particle.velocity[2]);
}

int CellOf(const ParticleState& particle, int columns, int rows) {
  const double x = std::round(double{particle.uv[0]} * columns);
  const double y = std::round(double{particle.uv[1]} * rows);
  const bool whole =
      IsNear(particle.uv, {x / columns, y / rows, (x + 1) / columns, (y + 1) / rows});
  return whole ? static_cast<int>(y * columns + x) : -1;
}

}  // namespace emberbox::test
