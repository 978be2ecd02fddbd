// What defines each of the console's types, beyond its constants.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "effect_support.h"

namespace emberbox::test {
namespace {

using P = const ParticleState&;

TEST(ConsoleTypes, BubblesRiseInWaterAndDieInAir) {
  Room water;
  water.filling = "water";
  EXPECT_GT(Once("bubble", {}, &water).Follow().back().position[1], 0.5);
  EXPECT_EQ(Once("bubble").Follow().size(), 1);
}

TEST(ConsoleTypes, LavaShedsSmokeLessOftenAsItAges) {
  Show show("console/lava", {{"count", 200}, {"repeat", 60}});
  for (int tick = 1; tick <= 30; ++tick) {
    double expected = 0;
    for (P p : show.At(tick, "particle")) expected += 1 - tick / (p.lifetime * 20.0 - 1);
    const auto shed =
        std::ranges::count(show.At(tick, "smoke/particle"), 0.0F, &ParticleState::age);
    EXPECT_NEAR(static_cast<double>(shed), expected, 22) << tick;
  }
}

TEST(ConsoleTypes, WaterDripsHangThenFallAndSplash) {
  const Room floor(-1);
  Show show = Once("drip_water", {}, &floor);
  const Particles life = show.Follow();
  EXPECT_TRUE(IsNear(life.at(30).position, {0, 0, 0}));
  EXPECT_LT(life.at(31).position[1], 0);
  const Particles splash = show.At(Lifetime(life) + 1, "splash/particle");
  ASSERT_EQ(splash.size(), 3);
  EXPECT_NEAR(splash[0].position[1], -1, 0.05);
  EXPECT_GT(splash[0].velocity[1], 0);
}

TEST(ConsoleTypes, LavaDripsCoolAndLieWhereTheyLand) {
  const Room floor(-1);
  Show show = Once("drip_lava", {}, &floor);
  EXPECT_EQ(show.At(45).size(), 1);
  const Particles life = Once("drip_lava", {}, &floor).Follow();
  EXPECT_TRUE(IsNear(life.at(30).position, {0, 0, 0}));
  EXPECT_NEAR(life.back().position[1], -1, 0.1);
  EXPECT_EQ(CellOf(life.back()), 114);
  EXPECT_GT(life.front().color[1], life.back().color[1] + 0.5);
}

TEST(ConsoleTypes, DropletsHopAndEndOnTheGround) {
  const Room floor(-0.03);
  for (const char* name : {"water_drop", "splash"}) {
    EXPECT_GT(Once(name, {}, &floor).At(2).at(0).position[1], 0.05) << name;
    EXPECT_LT(Once(name, {{"gravity", 4}}, &floor).Follow().size(), 3) << name;
  }
}

TEST(ConsoleTypes, MotesLingerWhereTheyAre) {
  EXPECT_GE(Once("suspended").Follow().size(), 120);
  for (const char* name : {"suspended", "townaura", "depthsuspend", "happy_villager"}) {
    EXPECT_TRUE(IsNear(Once(name).Follow().back().position, {0, 0, 0}, 0.5)) << name;
  }
}

TEST(ConsoleTypes, DragonBreathSinksThenRises) {
  const Room floor(-0.3);
  const Particles life = Once("dragonbreath", {{"ya", -0.1F}}, &floor).Follow();
  const auto landed = std::ranges::find_if(life, [](P p) { return p.velocity[1] == 0; });
  ASSERT_LT(landed - life.begin(), 10);
  EXPECT_NEAR(landed[1].position[1] - landed[0].position[1], 0.002, 1e-6);
  EXPECT_GT(life.back().position[1], 0.3);
}

TEST(ConsoleTypes, AFootstepLiesFlatAndFadesOverTwoHundredTicks) {
  Show show = Once("footstep", {{"yaw", 40}});
  ParticleDrawList list;
  ASSERT_EQ(show.world.Draw({}, list), 1);
  EXPECT_EQ(list.batches[0].blend, ParticleBlend::kAlpha);
  EXPECT_TRUE(IsNear(list.axes.at(0).right, {1, 0, 0}));
  EXPECT_TRUE(IsNear(list.axes.at(0).up, {0, 0, -1}));
  const Particles life = show.Follow();
  ASSERT_EQ(Lifetime(life), 200);
  EXPECT_EQ(life[0].angle, 40);
  EXPECT_TRUE(IsNear(life[200].position, {0, 0.01, 0}));
  for (const int age : {0, 100, 200}) EXPECT_NEAR(life[age].color[3], 1 - age * age / 4e4, 1e-5);
}

TEST(ConsoleTypes, AHugeExplosionSetsOffSixATickForEightTicks) {
  Show show = Once("hugeexplosion");
  for (int tick = 0; tick < 12; ++tick) EXPECT_EQ(show.At(tick).size(), 6 * std::min(tick + 1, 8));
}

TEST(ConsoleTypes, DebrisShowsAQuarterOfTheGamesTile) {
  struct Case {
    const char* name;
    Settings settings;
    TileId tile;
  };
  const Settings block{{"tile", 4095}, {"data", 255}, {"face", 3}};
  for (const Case& c : std::vector<Case>{{"tilecrack", block, {4095, 255, 3}},
                                         {"block_destroy", block, {4095, 255, 3}},
                                         {"block_crack", block, {4095, 255, 3}},
                                         {"iconcrack", {{"item", 300}, {"data", 2}}, {300, 2, 0}},
                                         {"snowballpoof", {}, {257, 0, 0}},
                                         {"slime", {}, {258, 0, 0}}}) {
    const Room room;
    Show show = Once(c.name, c.settings, &room);
    show.world.SetParam(show.handle, show.effect->FindParam("data").value_or(0), 9);
    const Vec4 uv = show.At(1).at(0).uv;
    EXPECT_TRUE(IsNear(uv, {uv[0], uv[1], uv[0] + 0.25, uv[1] + 0.25})) << c.name;
    ParticleDrawList list;
    show.world.Draw({}, list);
    EXPECT_EQ(room.tiles.at(0), c.tile) << c.name;
  }
}

TEST(ConsoleTypes, ADestroyedBlockFliesApartFromAGridOfFour) {
  Show show = Once("block_destroy");
  std::map<Position, int> cells;
  double outward = 0;
  for (P p : show.At(0)) {
    ++cells[p.position];
    outward += p.position[0] * p.velocity[0] > 0 ? 1 : 0;
    for (const double axis : p.position) {
      EXPECT_TRUE(std::abs(axis) == 0.125 || std::abs(axis) == 0.375) << axis;
    }
  }
  EXPECT_EQ(cells.size(), 64);
  EXPECT_GT(outward, 48);
}

TEST(ConsoleTypes, ACrackIsJustOutsideItsFace) {
  const std::array<std::size_t, 6> axes{1, 1, 0, 0, 2, 2};
  for (std::size_t face = 0; face < 6; ++face) {
    Show show("console/block_crack", {{"face", face}, {"count", 100}});
    const Particles all = show.At(0);
    EXPECT_NEAR(all.at(0).position[axes[face]], face % 2 == 0 ? 0.6 : -0.6, 1e-6);
    for (const std::size_t turn : {1U, 2U}) {
      EXPECT_TRUE(
          AreUniform(all, [&](P p) { return p.position[(axes[face] + turn) % 3] / 0.8 + 0.5; }));
    }
  }
}

TEST(ConsoleTypes, GlyphsAndItemsArrive) {
  const Particles glyph = Once("enchantmenttable", {{"xa", 2}, {"ya", 1}, {"za", -1}}).Follow();
  EXPECT_TRUE(IsNear(glyph.front().position, {2, 1, -1}));
  EXPECT_TRUE(IsNear(glyph.back().position, {0, 0, 0}));

  Show take = Once("take_animation", {{"target_x", 2}, {"target_y", 1}});
  EXPECT_TRUE(IsNear(take.At(4).at(0).position, {0.5, 0.25, 0}));
  take.world.SetParam(take.handle, take.effect->FindParam("target_z").value_or(0), 3);
  EXPECT_TRUE(IsNear(take.At(8).at(0).position, {2, 1, 3}));
}

TEST(ConsoleTypes, MenuDirtIsFlat) {
  Show show("console/gui");
  EXPECT_TRUE(show.effect->is_2d());
  EXPECT_TRUE(std::ranges::all_of(show.At(40), [](P p) { return p.position[2] == 0; }));
}

TEST(Fireworks, TakeEachForm) {
  const auto sparks = [](float form) {
    return Once("fireworks", {{"form", form}, {"speed", 10}}).At(0, "particle");
  };
  const Particles ball = sparks(0);
  EXPECT_TRUE(AreUniform(ball, [](P p) { return Speed(p) - 9; }));
  EXPECT_TRUE(AreUniform(ball, [](P p) { return p.velocity[2] / Speed(p) / 2 + 0.5; }));

  const Particles star = sparks(1);
  ASSERT_EQ(star.size(), 40);
  for (std::size_t i = 0; i < 40; i += 4) EXPECT_NEAR(Speed(star[i]), i % 8 == 0 ? 10 : 4.2, 0.1);

  const Particles heart = sparks(2);
  ASSERT_EQ(heart.size(), 36);
  for (std::size_t i = 1; i < 36; ++i) {
    const Vec3& mirror = heart[36 - i].velocity;
    EXPECT_TRUE(IsNear(heart[i].velocity, {-mirror[0], mirror[1], 0}));
  }

  const Particles burst = sparks(3);
  EXPECT_EQ(burst.size(), 48);
  EXPECT_TRUE(std::ranges::all_of(burst, [](P p) { return p.velocity[1] > 0.75 * Speed(p); }));
}

TEST(Fireworks, FlashAtOnceAndTwinkleLater) {
  for (const bool twinkle : {false, true}) {
    Show show = Once("fireworks", {{"twinkle", twinkle}});
    EXPECT_EQ(show.world.notices()[0].name, "blast");
    EXPECT_NEAR(show.At(2, "flash").at(0).color[3], 0.6, 1e-5);
    EXPECT_TRUE(show.At(28, "glint").empty());
    EXPECT_TRUE(show.world.notices().empty());
    EXPECT_EQ(show.At(33, "glint").empty(), !twinkle);
    EXPECT_EQ(show.world.notices().size(), twinkle ? 1 : 0);
  }
}

TEST(Fireworks, SparksTrailFlickerAndFadeWhenAskedTo) {
  for (const bool on : {false, true}) {
    const Settings settings{
        {"trail", on}, {"flicker", on}, {"fade", on}, {"green", 1}, {"fade_green", 0}};
    EXPECT_EQ(Once("fireworks_spark", settings).At(9, "trail").size(), on ? 2 : 0);
    const Particles life = Once("fireworks_spark", settings).Follow();
    EXPECT_EQ(life.at(10).color[1], 1);
    EXPECT_EQ(life.back().color[1], on ? 0 : 1);
    const auto dark =
        std::count_if(life.begin(), life.end() - 1, [](P p) { return p.color[3] == 0; });
    EXPECT_NEAR(static_cast<double>(dark), on ? Lifetime(life) / 4.0 : 0, on ? 2 : 0);
  }
}

TEST(Fireworks, FitInTheConsolesLayer) {
  Show show("console/fireworks");
  for (int tick = 0; tick < 200; ++tick) {
    show.world.AdvanceTo(tick / 20.0);
    ASSERT_LE(show.world.Stats().layers["misc"], 200) << tick;
  }
}

}  // namespace
}  // namespace emberbox::test
