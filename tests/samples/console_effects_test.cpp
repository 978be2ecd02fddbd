// The console's constants and formulas, each against a calculation in the console's own units:
// blocks and ticks.

#include <algorithm>
#include <cmath>
#include <map>

#include "effect_support.h"

namespace emberbox::test {
namespace {

using P = const ParticleState&;

struct Type {
  std::string name;
  std::string layer;
  double friction;  ///< 0 where it does not move by forces, or has a test of its own.
  double gravity;   ///< The reference gives smoke's; the rest are ours.
  int first_slot;   ///< -1 for a texture of its own.
  int slots = 1;
  std::size_t count = 1;
};

std::vector<Type> Types() {
  return {{"particle", "misc", 0.98, 0, 3},
          {"tilecrack", "terrain", 0.98, 1, -1},
          {"block_destroy", "terrain", 0.98, 1, -1, 1, 64},
          {"block_crack", "terrain", 0.98, 1, -1},
          {"iconcrack", "item", 0.98, 1, -1},
          {"snowballpoof", "item", 0.98, 1, -1},
          {"slime", "item", 0.98, 1, -1},
          {"footstep", "entity", 0.98, 0, -1},
          {"bubble", "misc", 0.85, -0.2, 32},
          {"drip_water", "misc", 0, 0, 113},
          {"drip_lava", "misc", 0, 0, 113},
          {"lava", "misc", 0.999, 0.5, 49},
          {"splash", "misc", 0.98, 0.7, 19, 4},
          {"water_drop", "misc", 0.98, 0.9, 19, 4},
          {"suspended", "misc", 1, 0, 100},
          {"townaura", "misc", 0.99, 0, 99},
          {"depthsuspend", "misc", 0.99, 0, 2},
          {"happy_villager", "misc", 0.99, 0, 82},
          {"snowshovel", "misc", 0.98, 0.6, 0, 8},
          {"flame", "misc", 0.96, 0, 48},
          {"smoke", "misc", 0.96, -0.004 / 0.04, 0, 8},
          {"largesmoke", "misc", 0.96, -0.004 / 0.04, 0, 8},
          {"endportal", "misc", 0.96, -0.004 / 0.04, 0, 8},
          {"explode", "misc", 0.90, -0.06, 0, 8},
          {"hugeexplosion", "entity", 0.98, 0, -1, 1, 6},
          {"largeexplode", "entity", 0.98, 0, -1},
          {"spell", "misc", 0.96, -0.07, 128, 8},
          {"mob_spell", "misc", 0.96, -0.07, 128, 8},
          {"mob_spell_ambient", "misc", 0.96, -0.07, 128, 8},
          {"instant_spell", "misc", 0.96, -0.07, 144, 8},
          {"witch_magic", "misc", 0.96, -0.07, 144, 8},
          {"heart", "misc", 0.86, 0, 80},
          {"angry_villager", "misc", 0.86, 0, 81},
          {"note", "misc", 0.66, 0, 64},
          {"reddust", "misc", 0.96, 0, 0, 8},
          {"enchantmenttable", "misc", 0, 0, 224, 16},
          {"ender", "misc", 0, 0, 96, 3},
          {"netherportal", "misc", 0, 0, 96, 3},
          {"dragonbreath", "dragon_breath", 0.98, 0.125, 5, 3},
          {"crit", "misc", 0.76, 0.3, 65},
          {"magic_crit", "misc", 0.76, 0.3, 66},
          {"player_cloud", "misc", 0.90, -0.05, 0, 8},
          {"take_animation", "entity", 0, 0, -1},
          {"gui", "gui", 0.98, 0.1, -1},
          {"fireworks", "misc", 0.91, 0.08, 160, 8, 60},
          {"fireworks_spark", "misc", 0.91, 0.08, 160, 8}};
}

/// The console's tick, with nothing to hit.
void ExpectFreeFlight(const Type& type, const Particles& life) {
  std::vector<double> position = Numbers(life[0].position);
  std::vector<double> delta = Numbers(life[0].velocity);
  for (double& axis : delta) axis /= 20;
  for (int age = 1; age <= Lifetime(life); ++age) {
    delta[1] -= 0.04 * type.gravity;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      position[axis] += delta[axis];
      delta[axis] *= type.friction;
    }
    ASSERT_TRUE(IsNear(life[age].position, position)) << "at age " << age;
  }
}

TEST(Console, EachTypeHasItsLayerFrictionGravityAndSlots) {
  Room water;
  water.filling = "water";
  std::vector<std::string> tried;
  for (const Type& type : Types()) {
    SCOPED_TRACE(type.name);
    tried.push_back("console/" + type.name);
    Show show = Once(type.name, {}, &water);
    EXPECT_EQ(show.effect->tick_rate(), 20);
    EXPECT_EQ(show.effect->emitters()[0].layer, type.layer);
    EXPECT_EQ(show.At(0, "particle").size(), type.count);
    const Particles life = show.Follow();
    EXPECT_NEAR(life.at(0).lifetime * 20, Lifetime(life) + 1, 1e-4);
    if (type.friction > 0) ExpectFreeFlight(type, life);
    const auto in_slots = [&](P p) {
      return CellOf(p) >= type.first_slot && CellOf(p) < type.first_slot + type.slots;
    };
    EXPECT_TRUE(type.first_slot < 0 || std::ranges::all_of(life, in_slots));
    show.world.Advance(3);
    EXPECT_FALSE(show.world.IsAlive(show.handle));
  }
  std::ranges::sort(tried);
  EXPECT_EQ(tried, ShippedEffects("console"));
}

TEST(Console, EachTypeKeepsGoingByDefault) {
  for (const Type& type : Types()) {
    Show show("console/" + type.name);
    for (int tick = 0; tick <= 170; ++tick) {
      show.world.AdvanceTo(tick / 20.0);
      ASSERT_GT(show.world.Stats().layers[type.layer], 0) << type.name << " at tick " << tick;
    }
  }
}

TEST(Console, TheBaseParticleHasTheConstructorsDefaults) {
  Show show("console/particle", {{"count", 200}, {"xa", 0.8F}});
  const Particles all = show.At(0);
  EXPECT_TRUE(AreUniform(all, [](P p) { return p.size[0] / 0.1 / 2 - 0.5; }));
  std::map<long, int> lifetimes;
  double widest = 0;
  for (P p : all) {
    ++lifetimes[std::lround(p.lifetime * 20) - 1];
    EXPECT_NEAR(Speed(p) / 20, 0.4, 1e-5);
    EXPECT_TRUE(IsNear(p.color, {1, 1, 1, 1}));
    // Noise of 0.4 on each axis leaves X at least 0.4, and the others at most that.
    EXPECT_GE(p.velocity[0], std::max(std::abs(p.velocity[1]), std::abs(p.velocity[2])));
    widest = std::max<double>(widest, std::abs(p.velocity[1] - p.velocity[2]));
  }
  EXPECT_GT(widest, 4);
  EXPECT_EQ(lifetimes.size(), 3);
  for (const long ticks : {3, 4, 5}) EXPECT_GT(lifetimes[ticks], 40);
}

TEST(Console, TheGroundStopsABoxOfOneFifthAndSlowsIt) {
  const Room floor(-0.2);
  const Particles life = Once("snowshovel", {{"ya", -0.3F}, {"xa", 0.2F}}, &floor).Follow();
  for (int age = 2; age <= Lifetime(life); ++age) {
    EXPECT_NEAR(life[age].position[1], -0.2 + 0.2 / 2, 1e-3);
    EXPECT_NEAR(life[age].velocity[0] / life[age - 1].velocity[0], 0.98 * 0.7, 1e-5);
  }
}

TEST(Console, NoPhysicsTypesPassThroughBlocks) {
  const Room floor(-0.2);
  for (const char* name : {"flame", "netherportal", "ender"}) {
    const Particles life = Once(name, {{"ya", -2}}, &floor).Follow();
    EXPECT_LT(life.at(5).position[1], -0.5) << name;
  }
}

TEST(Console, SizesFollowTheirFormulas) {
  const auto grow = [](double s) { return std::min(1.0, s * 32); };
  const auto ease = [](double s) { return 1 - (1 - s) * (1 - s); };
  const std::map<std::string, double (*)(double)> formulas{
      {"flame", [](double s) { return 1 - s * s * 0.5; }},
      {"lava", [](double s) { return 1 - s * s; }},
      {"reddust", [](double s) { return 1 - s / 2; }},
      {"smoke", grow},
      {"largesmoke", grow},
      {"netherportal", ease},
      {"ender", ease}};
  for (const auto& [name, formula] : formulas) {
    const Particles life = Once(name).Follow();
    const double lifetime = Lifetime(life);
    const double original = life.at(5).size[0] / formula(5 / lifetime);
    for (int age = 0; age <= Lifetime(life); ++age) {
      EXPECT_NEAR(life[age].size[0], original * formula(age / lifetime), 1e-5) << name << age;
    }
  }
  const auto width = [](const char* name) { return Once(name).At(5).at(0).size[0]; };
  EXPECT_FLOAT_EQ(width("largesmoke"), 2.5F * width("smoke"));
}

TEST(Console, FramesFollowTheirFormulas) {
  // At the last age the formulas step one frame too far, where ours hold.
  const std::map<std::string, int> backwards{{"smoke", 0},   {"explode", 0},
                                             {"reddust", 0}, {"player_cloud", 0},
                                             {"spell", 128}, {"instant_spell", 144}};
  for (const auto& [name, base] : backwards) {
    const Particles life = Once(name).Follow();
    for (int age = 0; age <= Lifetime(life); ++age) {
      EXPECT_EQ(CellOf(life[age]), base + std::max(7 - age * 8 / Lifetime(life), 0)) << name << age;
    }
  }
  EXPECT_EQ(CellOf(Once("spell", {{"base", 16}}).At(0).at(0)), 16 + 7);
  const Particles breath = Once("dragonbreath").Follow();
  for (int age = 0; age <= Lifetime(breath); ++age) {
    EXPECT_EQ(CellOf(breath[age]), std::min(3 * age / Lifetime(breath) + 5, 7));
  }
  const Particles blast = Once("largeexplode").Follow();
  for (int age = 0; age <= Lifetime(blast); ++age) {
    EXPECT_EQ(CellOf(blast[age], 4, 4), std::min(16 * age / Lifetime(blast), 15));
  }
}

TEST(Console, FlamesDimToTheWorldsLightWhileLavaAndSparksGlow) {
  Room dusk;
  dusk.light = {.sky = 2, .block = 5};
  const double br = 73 / 255.0;
  const Particles flame = Once("flame", {}, &dusk).Follow();
  for (int age = 0; age <= Lifetime(flame); ++age) {
    const double l = 1.0 * age / Lifetime(flame);
    EXPECT_NEAR(flame[age].color[0], br * l + (1 - l), 1e-5);
  }
  const std::map<std::string, double> shares{
      {"lava", 1},   {"drip_lava", 1}, {"fireworks_spark", 1}, {"largeexplode", 1}, {"gui", 1},
      {"smoke", br}, {"heart", br},    {"tilecrack", br},      {"iconcrack", br}};
  for (const auto& [name, share] : shares) {
    const auto red = [&](const Host* host) { return Once(name, {}, host).At(4).at(0).color[0]; };
    EXPECT_NEAR(red(&dusk), share * red(nullptr), 1e-5) << name;
  }
}

TEST(Console, PortalSparksFollowThePath) {
  for (const char* name : {"netherportal", "ender"}) {
    const Particles life = Once(name, {{"xa", 2}, {"ya", -0.5F}, {"za", 1}}).Follow();
    for (int age = 0; age < Lifetime(life); ++age) {  // The tick moves it before it ages it.
      const double a = 1.0 * age / Lifetime(life);
      const double pos = 1 - (-a + a * a * 2);
      EXPECT_TRUE(IsNear(life[age + 1].position, {2 * pos, -0.5 * pos + (1 - a), pos})) << name;
    }
  }
}

TEST(Console, ColoursComeFromTheTableOrFromTheGame) {
  const std::map<std::string, std::string> entries{{"netherportal", "nether_portal"},
                                                   {"ender", "ender"},
                                                   {"crit", "crit"},
                                                   {"magic_crit", "magic_crit"},
                                                   {"depthsuspend", "depth_suspend"},
                                                   {"note", "note.0"}};
  for (const auto& [name, entry] : entries) {
    Show show = Once(name);
    show.world.SetColors({{entry, {0.25F, 0.5F, 0.75F, 1}}});
    EXPECT_TRUE(IsNear(show.At(1).at(0).color, {0.25, 0.5, 0.75, 1})) << name;
  }
  for (const char* name : {"mob_spell", "mob_spell_ambient", "witch_magic", "reddust"}) {
    const Vec4 color = Once(name, {{"red", 0.2F}, {"green", 0.4F}, {"blue", 1}}).At(1).at(0).color;
    const double alpha = name == std::string_view("mob_spell_ambient") ? 0.4 : 1;
    EXPECT_GE(color[2], 0.7) << name;  // Some are shaded at random.
    EXPECT_TRUE(IsNear(color, {0.2 * color[2], 0.4 * color[2], color[2], alpha})) << name;
  }
  std::map<Vec4, int> notes;
  for (int pitch = 0; pitch <= 24; ++pitch) {
    ++notes[Once("note", {{"pitch", pitch}}).At(1).at(0).color];
  }
  EXPECT_EQ(notes.size(), 24);
}

TEST(Console, CapsEvictTheOldest) {
  const std::map<std::string, std::size_t> caps{{"heart", 200},
                                                {"tilecrack", 200},
                                                {"slime", 200},
                                                {"footstep", 200},
                                                {"dragonbreath", 1000}};
  for (const auto& [name, cap] : caps) {
    const Settings flood{{"count", 200}, {"repeat", 0.05F}};
    Show show("console/" + name, flood);
    const Particles all = show.At(6);
    ASSERT_EQ(all.size(), cap) << name;
    EXPECT_EQ(all[0].index, 1400 - cap) << name;

    show.world.SetLimits(WorldLimits::Preset("console").value_or(WorldLimits()));
    show.world.Spawn(show.effect);
    EXPECT_EQ(show.At(8).size(), cap) << name;
  }
}

TEST(Console, OneInstanceCanServeEveryCallOfAType) {
  Show show("console/flame", {{"count", 0}, {"area", 0}});
  EXPECT_TRUE(show.At(40).empty());
  show.world.Emit(show.handle, 0, 1, {10, 64, -3});
  show.world.Emit(show.handle, 0, 1, {-5, 60, 2});
  const Particles all = show.At(40);
  ASSERT_EQ(all.size(), 2);
  EXPECT_TRUE(IsNear(all[0].position, {10, 64, -3}));
  EXPECT_TRUE(IsNear(all[1].position, {-5, 60, 2}));
}

}  // namespace
}  // namespace emberbox::test
