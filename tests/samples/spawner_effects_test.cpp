// What defines each of the spawners.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "effect_support.h"

namespace emberbox::test {
namespace {

using P = const ParticleState&;

/// The batches that one emitter is drawn in.
std::vector<ParticleBatch> BatchesOf(const Show& show, std::string_view emitter) {
  ParticleDrawList list;
  show.world.Draw({.eye = {0, 5, 10}}, list);
  std::erase_if(list.batches, [&](const ParticleBatch& b) { return b.emitter != emitter; });
  return list.batches;
}

/// Where a particle with no forces on it will be when its life ends.
std::vector<double> Destination(P p) {
  std::vector<double> end = Numbers(p.position);
  for (std::size_t axis = 0; axis < 3; ++axis) end[axis] += p.velocity[axis] * (p.lifetime - p.age);
  return end;
}

/// Calls `visit` with each particle of the first emitter before and after each of 60 steps.
template <typename Visit>
void ForEachStep(Show& show, const Visit& visit) {
  std::map<std::uint32_t, ParticleState> before;
  for (int step = 0; step <= 60; ++step) {
    for (P p : show.At(step, show.effect->emitters()[0].name)) {
      if (before.contains(p.index)) visit(before[p.index], p);
      before[p.index] = p;
    }
  }
}

TEST(Node, BreaksIntoSixteenPieces) {
  const Room room;
  Show show("spawners/node_break", {{"repeat", 0}, {"node", 9}, {"param2", 3}}, &room);
  EXPECT_EQ(show.At(0).size(), 16);
  show.world.Emit(show.handle, 0, 900, {});
  const Particles all = show.At(0);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    EXPECT_TRUE(AreUniform(all, [&](P p) { return p.position[axis] / 0.5 + 0.5; }));
    EXPECT_TRUE(AreUniform(all, [&](P p) { return p.velocity[axis] / 3 + (axis == 1 ? 0 : 0.5); }));
  }
  EXPECT_TRUE(AreUniform(all, [](P p) { return p.lifetime - 0.005; }));
  std::set<float> sizes;
  for (P p : all) {
    sizes.insert(p.size[0] * 64);
    EXPECT_NEAR(p.uv[2] - p.uv[0], p.size[0] * 64 / 32, 1e-6);
    EXPECT_NEAR(p.lifetime * 100, std::round(p.lifetime * 100), 1e-4);
  }
  EXPECT_EQ(sizes, (std::set<float>{1, 2, 3, 4, 5, 6, 7, 8}));

  EXPECT_EQ(BatchesOf(show, "pieces").at(0).blend, ParticleBlend::kCutout);
  std::set<int> faces;
  for (const TileId& tile : room.tiles) {
    EXPECT_EQ(tile, (TileId{9, 3, tile.face}));
    faces.insert(tile.face);
  }
  EXPECT_EQ(faces.size(), 6);

  const ParticleState later = show.At(30).at(0);
  P born = all.at(later.index);
  EXPECT_NEAR(later.position[1], born.position[1] + born.velocity[1] * 0.5 - 9.81 * 0.25 / 2, 1e-4);
  EXPECT_TRUE(show.At(60).empty());
}

TEST(Node, ShedsOnePieceEachTenthOfASecondAtAnyFrameRate) {
  for (const int fps : {5, 30, 240}) {
    Show show("spawners/node_dig");
    for (int frame = 1; frame <= 3 * fps; ++frame) show.world.AdvanceTo(1.0 * frame / fps);
    EXPECT_EQ(show.world.Particles().back().index, 30) << fps;
  }
}

TEST(Spawners, TheCampfireKeepsItsHearthAndBurnsByItsHeat) {
  Show show("spawners/campfire");
  std::set<int> frames;
  for (int step = 0; step < 70; ++step) {
    ASSERT_EQ(show.At(step, "stones").size(), 12) << step;
    ASSERT_EQ(show.At(step, "logs").size(), 6) << step;
    for (P p : show.At(step, "flames")) frames.insert(CellOf(p, 1, 8));
  }
  EXPECT_EQ(frames, (std::set{0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_TRUE(IsNear(BatchesOf(show, "flames").at(0).axes.up, {0, 1, 0}));
  EXPECT_GT(show.At(70, "smoke").at(0).position[1], 1.3);
  EXPECT_TRUE(Show("spawners/campfire", {{"heat", 0}, {"hearth", 0}}).At(60).empty());
}

TEST(Spawners, FirefliesWanderAndGlowInTheDark) {
  Room night;
  night.light = {0, 0};
  Show show("spawners/fireflies", {}, &night);
  std::vector<double> shares;
  ForEachStep(show, [&](P before, P after) {
    shares.push_back((after.velocity[0] - before.velocity[0] * (1 - 0.8 / 60)) * 60 / 18 + 0.5);
  });
  EXPECT_TRUE(AreUniform(shares));
  for (P p : show.At(60)) EXPECT_NEAR(p.color[1], 0.95 * 234 / 255, 0.06);  // Level 14.
  EXPECT_EQ(BatchesOf(show, "flies").size(), 2);
}

TEST(Spawners, LeavesComeFromThreeStripsAndSettle) {
  const Room floor(-1);
  Show show("spawners/autumn_leaves", {}, &floor);
  const ParticleState oldest = show.At(0).at(0);
  EXPECT_EQ(BatchesOf(show, "leaves").size(), 3);
  EXPECT_NEAR(oldest.position[1], -1, 0.07);
  EXPECT_EQ(Speed(oldest), 0);
  for (P p : show.At(0)) {
    EXPECT_GE(CellOf(p, 1, 4), 0);
    EXPECT_GT(p.velocity[1], -2.4 / 2.6);  // Gravity over drag.
  }
}

TEST(Spawners, HailIsMostlySmallAndBounces) {
  const Room floor(-1);
  Show show("spawners/hail", {}, &floor);
  Particles young = show.At(0);
  std::erase_if(young, [](P p) { return p.age > 0.8 * p.lifetime; });
  EXPECT_TRUE(AreUniform(young, [](P p) { return std::cbrt((p.size[0] - 0.05) / 0.1); }));
  std::vector<double> shares;
  ForEachStep(show, [&](P before, P after) {
    if (before.velocity[1] > -4 || after.velocity[1] < 0) return;
    shares.push_back((after.velocity[1] / -before.velocity[1] - 0.2) / 0.25);
  });
  EXPECT_GT(shares.size(), 40);
  EXPECT_TRUE(AreUniform(shares));
}

TEST(Spawners, RainStaysUprightAndTurnsToRipplesOnTheGround) {
  const Room floor(-2);
  Show show("spawners/downpour", {}, &floor);
  const Particles ripples = show.At(0, "ripples");
  EXPECT_NEAR(static_cast<double>(ripples.size()), 260 * 0.3, 27);
  for (P p : ripples) EXPECT_NEAR(p.position[1], -2, 0.02);
  for (P p : show.At(0, "drops")) EXPECT_LT(p.velocity[1], -6.99);
  ParticleDrawList list;
  show.world.Draw({.eye = {0, 9, 3}}, list);
  EXPECT_TRUE(IsNear(list.axes.at(BatchesOf(show, "drops").at(0).first).up, {0, 1, 0}));
}

TEST(Spawners, TheGeyserSwellsAndSinks) {
  Show show("spawners/geyser");
  for (int step = 10; step < 180; step += 10) {
    for (P p : show.At(step, "jet")) {
      const double f = 1 - std::abs(2 * (step / 60.0 - p.age) / 3 - 1);
      const double launch = p.velocity[1] + 9.81 * p.age;
      ASSERT_GE(launch, std::lerp(1, 4.5, f) - 0.1);
      ASSERT_LE(launch, std::lerp(2, 8.2, f) + 0.1);
    }
  }
  EXPECT_EQ(show.At(180, "jet").back().index, 519);
}

TEST(Spawners, AttractorsEndOnTheirPointLineOrPlane) {
  Show charge("spawners/spell_charge");
  EXPECT_EQ(BatchesOf(charge, "stars").at(0).blend, ParticleBlend::kScreen);
  for (P p : charge.At(0, "stars")) EXPECT_TRUE(IsNear(Destination(p), {0, 0, 0}));

  Show column("spawners/rune_column");
  EXPECT_GT(column.At(0, "runes").at(0).position[1], 2);
  for (P p : column.At(0, "runes")) {
    EXPECT_NEAR(std::hypot(p.position[0], p.position[2]), 0.8 * (1 - p.age / 2), 1e-4);
  }

  Show rift("spawners/shadow_rift");
  EXPECT_EQ(BatchesOf(rift, "gloom").at(0).blend, ParticleBlend::kSubtract);
  for (P p : rift.At(0, "gloom")) {
    EXPECT_TRUE(IsNear(Destination(p), {p.position[0], p.position[1], 0}));
  }
}

}  // namespace
}  // namespace emberbox::test
