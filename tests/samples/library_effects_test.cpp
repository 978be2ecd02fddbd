// What holds for every shipped effect, and the numbers of the flat presets.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "effect_support.h"
#include "emberbox/stage.h"

namespace emberbox::test {
namespace {

using P = const ParticleState&;

std::size_t Drawn(const EffectWorld& world) {
  ParticleDrawList list;
  return world.Draw({.eye = {0, 0, 10}}, list);
}

TEST(EveryEffect, IsDescribedAndEmitsWithNoArguments) {
  const std::vector<std::string> names = ShippedEffects();
  EXPECT_GE(names.size(), 64);
  for (const std::string& name : names) {
    SCOPED_TRACE(name);
    Show show(name);
    EXPECT_NE(show.effect->description(), "");
    show.world.AdvanceTo(show.effect->preview().time.value_or(1));
    EXPECT_GT(Drawn(show.world), 0);
  }
}

TEST(EveryEffect, HasOneHashOnEveryInstructionSet) {
  for (const std::string& name : ShippedEffects()) {
    const EffectPtr effect = LoadEffect(name);
    const Stage stage(effect->preview().stage);
    const auto hashes = [&](Simd simd) {
      EffectWorld world(simd);
      world.SetHost(&stage);
      world.Spawn(effect, {.placement = stage.EmitterAt(0), .seed = 7});
      std::vector<std::uint64_t> all;
      for (const double time : {0.25, 1.0, 2.6}) {
        world.AdvanceTo(time);
        all.push_back(world.Hash());
      }
      return all;
    };
    const auto expected = hashes(Simd::kScalar);
    EXPECT_NE(expected[0], expected[1]) << name;
    for (const Simd simd : SupportedSimd()) EXPECT_EQ(hashes(simd), expected) << name;
  }
}

TEST(EveryEffect, EndsOnceItIsStopped) {
  for (const std::string& name : ShippedEffects()) {
    Show show(name);
    show.world.Advance(0.2);
    show.world.Stop(show.handle);
    show.world.Advance(20);
    EXPECT_FALSE(show.world.IsAlive(show.handle)) << name;
  }
}

// The presets, in KeenEyes' own units: pixels, radians, and +Y down.

constexpr double kPixel = 0.01;
constexpr double kDegree = std::numbers::pi / 180;
constexpr double kStep = 1.0 / 60;

struct Span {
  double low;
  double high;
};
/// Each row is a time followed by its values.
using Keys = std::vector<std::vector<double>>;

double Lookup(const Keys& keys, double t, std::size_t column = 1) {
  for (std::size_t i = 1; i < keys.size(); ++i) {
    if (t > keys[i][0]) continue;
    const double share = (t - keys[i - 1][0]) / (keys[i][0] - keys[i - 1][0]);
    return std::lerp(keys[i - 1][column], keys[i][column], share);
  }
  return keys.back()[column];
}

struct Preset {
  std::string name;
  double rate;
  std::size_t burst;
  Span life, size, speed;
  double radius;   ///< 0 for the box of 400 by 10.
  double opening;  ///< Degrees about straight up, or for the box straight down.
  ParticleBlend blend;
  double gravity, drag, spin;
  Keys sizes;  ///< Empty for 1 - t².
  Keys colors;
  Keys speeds{{0, 1}};
};

std::vector<Preset> Presets() {
  using enum ParticleBlend;
  // clang-format off
  return {
    {"fire", 50, 0, {.5, 1.2}, {8, 16}, {30, 60}, 5, 30, kAdd, -50, .5, 0, {},
     {{0, 1, 1, .5, 1}, {.3, 1, .6, .2, 1}, {.7, .8, .2, .1, .7}, {1, .3, .1, .1, 0}}},
    {"smoke", 20, 0, {2, 4}, {10, 20}, {10, 25}, 8, 45, kAlpha, -20, .8, .5,
     {{0, 1}, {.5, 2}, {1, 3}}, {{0, .5, .5, .5, .5}, {.5, .4, .4, .4, .4}, {1, .3, .3, .3, 0}}},
    {"explosion", 0, 100, {.3, .8}, {6, 12}, {100, 200}, 10, 360, kAdd, 50, 2, 0,
     {{0, 1.5}, {.3, 1}, {1, .2}},
     {{0, 1, 1, 1, 1}, {.1, 1, .9, .5, 1}, {.4, 1, .5, .2, .8}, {.7, .8, .2, .1, .4},
      {1, .3, .1, .05, 0}},
     {{0, 1}, {.2, .5}, {1, .1}}},
    {"magic_sparkles", 30, 0, {1, 2}, {3, 8}, {5, 20}, 20, 360, kAdd, -10, .2, 3,
     {{0, .5}, {.25, 1.2}, {.5, .8}, {.75, 1.1}, {1, .3}},
     {{0, .5, .3, 1, 0}, {.2, .8, .5, 1, 1}, {.5, .4, .8, 1, 1}, {.8, 1, .6, .8, .8},
      {1, .8, .4, 1, 0}}},
    {"blood_splatter", 0, 20, {.5, 1.5}, {4, 10}, {50, 120}, 5, 60, kAlpha, 300, .5, 0,
     {{0, 1}, {1, 0}}, {{0, .8, 0, 0, 1}, {.5, .5, 0, 0, .9}, {1, .3, 0, 0, 0}}},
    {"rain", 200, 0, {.5, 1}, {2, 4}, {300, 400}, 0, 0, kAlpha, 500, 0, 0,
     {{0, 1}}, {{0, .7, .8, .9, .6}}},
    {"snow", 50, 0, {3, 6}, {2, 6}, {20, 40}, 0, 60, kAlpha, 30, .3, 1,
     {{0, 1}}, {{0, 1, 1, 1, .8}, {.8, 1, 1, 1, .8}, {1, 1, 1, 1, 0}}}};
  // clang-format on
}

double SizeFactor(const Preset& preset, double t) {
  return preset.sizes.empty() ? 1 - t * t : Lookup(preset.sizes, t);
}

/// A preset that has been asked for `count` particles, aged 0.
Show Asked(const Preset& preset, std::uint32_t count) {
  Show show("presets/" + preset.name, {}, nullptr, {.keep = true});
  show.world.ClearParticles();
  show.world.Emit(show.handle, 0, count, {});
  return show;
}

::testing::AssertionResult Fill(const Particles& all, Span span, double (*value)(P),
                                double unit = 1) {
  return AreUniform(all,
                    [&](P p) { return (value(p) / unit - span.low) / (span.high - span.low); });
}

TEST(Presets, BearAtTheirRateOrOnce) {
  for (const Preset& preset : Presets()) {
    SCOPED_TRACE(preset.name);
    Show show("presets/" + preset.name);
    EXPECT_TRUE(show.effect->is_2d());
    EXPECT_TRUE(show.effect->textures().empty());
    EXPECT_EQ(show.At(0, preset.name).size(), preset.burst);
    EXPECT_EQ(show.At(12).size(), preset.burst + static_cast<std::size_t>(preset.rate / 5));
    ParticleDrawList list;
    show.world.Draw({}, list);
    EXPECT_EQ(list.batches.at(0).blend, preset.blend);
    EXPECT_EQ(show.At(120).empty(), preset.rate == 0);
  }
}

TEST(Presets, DrawTheirRangesAndShapes) {
  for (const Preset& preset : Presets()) {
    SCOPED_TRACE(preset.name);
    Show show = Asked(preset, 1000);
    const Particles all = show.At(0);
    ASSERT_EQ(all.size(), 1000);
    EXPECT_TRUE(Fill(all, preset.life, [](P p) -> double { return p.lifetime; }));
    EXPECT_TRUE(Fill(all, preset.speed, Speed, kPixel));
    EXPECT_TRUE(Fill(
        all, preset.size, [](P p) -> double { return p.size[0]; }, kPixel* SizeFactor(preset, 0)));
    if (preset.radius > 0) {
      const auto distance = [](P p) { return std::hypot(p.position[0], p.position[1]); };
      const auto heading = [](P p) -> double { return std::atan2(p.velocity[0], p.velocity[1]); };
      EXPECT_TRUE(Fill(all, {0, preset.radius}, distance, kPixel));
      EXPECT_TRUE(Fill(all, {-preset.opening / 2, preset.opening / 2}, heading, kDegree));
    } else {
      EXPECT_TRUE(Fill(all, {-200, 200}, [](P p) { return p.position[0]; }, kPixel));
      EXPECT_TRUE(Fill(all, {-5, 5}, [](P p) { return p.position[1]; }, kPixel));
      const double steepest = std::cos(preset.opening / 2 * kDegree) - 1e-5;
      EXPECT_TRUE(
          std::ranges::all_of(all, [&](P p) { return -p.velocity[1] / Speed(p) > steepest; }));
    }
    if (preset.name == "rain") {
      EXPECT_EQ(all[0].angle, 0);
    } else {
      EXPECT_TRUE(Fill(all, {0, 360}, [](P p) -> double { return p.angle; }));
    }
  }
}

TEST(Presets, MoveGrowTurnAndChangeColourOverLife) {
  for (const Preset& preset : Presets()) {
    SCOPED_TRACE(preset.name);
    Show show = Asked(preset, 1);
    const ParticleState born = show.At(0).at(0);
    double vx = born.velocity[0] / kPixel;
    double vy = -born.velocity[1] / kPixel;
    double x = born.position[0] / kPixel;
    double y = -born.position[1] / kPixel;
    for (int step = 1; step * kStep < born.lifetime; ++step) {
      const double t = step * kStep / born.lifetime;
      vx *= 1 - preset.drag * kStep;
      vy = vy * (1 - preset.drag * kStep) + preset.gravity * kStep;
      x += vx * Lookup(preset.speeds, t) * kStep;
      y += vy * Lookup(preset.speeds, t) * kStep;
      const ParticleState p = show.At(step).at(0);
      ASSERT_TRUE(IsNear(p.position, {x * kPixel, -y * kPixel, 0})) << step;
      ASSERT_NEAR(p.size[0] / born.size[0], SizeFactor(preset, t) / SizeFactor(preset, 0), 1e-4);
      ASSERT_NEAR((p.angle - born.angle) * kDegree, preset.spin * step * kStep, 1e-3);
      const auto channel = [&](std::size_t i) { return Lookup(preset.colors, t, i); };
      ASSERT_TRUE(IsNear(p.color, {channel(1), channel(2), channel(3), channel(4)})) << step;
    }
  }
}

}  // namespace
}  // namespace emberbox::test
