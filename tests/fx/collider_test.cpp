// The collider, with its cells and vectors, against a plain sweep through every box in doubles.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "fx_support.h"

namespace emberbox::test {
namespace {

constexpr double kSkin = 0x1p-12;

/// Y, then X, then Z, in pieces under half a metre long.
Position PlainSweep(const std::vector<WorldBounds>& boxes, double radius, Position at,
                    Position move) {
  const int pieces =
      1 + static_cast<int>(2 * std::max({std::abs(move[0]), std::abs(move[1]), std::abs(move[2])}));
  for (int piece = 0; piece < pieces; ++piece) {
    for (const std::size_t axis : {1, 0, 2}) {
      if (move[axis] == 0) continue;
      const double sign = move[axis] > 0 ? 1 : -1;
      double allowed = std::abs(move[axis]) / pieces;
      for (const WorldBounds& box : boxes) {
        const auto overlaps = [&](std::size_t a) {
          return at[a] + radius > box.min[a] + kSkin && at[a] - radius < box.max[a] - kSkin;
        };
        const double gap = ((sign > 0 ? box.min : box.max)[axis] - at[axis]) * sign;
        if (!overlaps((axis + 1) % 3) || !overlaps((axis + 2) % 3) || gap < -kSkin ||
            gap - radius >= allowed)
          continue;
        allowed = gap - radius;
        move[axis] = 0;
      }
      at[axis] += allowed * sign;
    }
  }
  return at;
}

bool Overlaps(const WorldBounds& box, const Position& centre, double radius) {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    return centre[axis] + radius > box.min[axis] && centre[axis] - radius < box.max[axis];
  });
}

TEST(Collider, AgreesWithAPlainSweepAtAnySpeedAndRadius) {
  constexpr Position kOrigin{-3e6, 64.25, 7};
  std::mt19937 random(5);
  const auto draw = [&](double most) { return most * static_cast<double>(random() % 1000) / 1000; };
  BoxHost host;
  host.solids.resize(120);
  for (WorldBounds& box : host.solids) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.min[axis] = kOrigin[axis] + draw(14) - 8;
      box.max[axis] = box.min[axis] + 0.05 + draw(2);
    }
  }
  for (const auto& [radius, speed] : {std::pair{0.05, 8}, {0.3, 10}, {0.1, 90}, {0.7, 30}}) {
    const EffectPtr effect = MakeEmitter(
        fmt::format(
            R"("spawn": {{"bursts": [{{"count": 1000}}]}}, "shape": {{"type": "box", "size": 12}},
           "init": {{"direction": "random", "speed": {}}}, "collide": {{"radius": {}}})",
            speed, radius),
        R"("tickRate": 20)");
    for (const Simd simd : SupportedSimd()) {
      EffectWorld world(simd);
      world.SetHost(&host);
      world.Spawn(effect, {.placement = {kOrigin}});
      world.AdvanceTo(0);
      const std::vector<ParticleState> before = world.Particles();
      world.AdvanceTo(0.05);
      const std::vector<ParticleState> after = world.Particles();
      ASSERT_EQ(after.size(), 1000U);
      int stopped = 0;
      for (std::size_t i = 0; i < after.size(); ++i) {
        const Position& from = before[i].position;
        // One that starts in a box may be put out of it, and on into others.
        if (std::ranges::any_of(host.solids, [&, r = radius](const WorldBounds& box) {
              return Overlaps(box, from, r);
            }))
          continue;
        const Vec3& velocity = before[i].velocity;
        const Position end =
            PlainSweep(host.solids, radius, from,
                       {velocity[0] / 20.0, velocity[1] / 20.0, velocity[2] / 20.0});
        ASSERT_TRUE(IsNear(after[i].position, {end.begin(), end.end()})) << radius << ' ' << i;
        stopped += after[i].velocity != velocity ? 1 : 0;
      }
      EXPECT_GT(stopped, 20) << radius;
    }
  }
}

}  // namespace
}  // namespace emberbox::test
