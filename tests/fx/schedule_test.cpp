// When particles are born: rates, bursts, loops and caps.

#include <cmath>

#include "fx/fx_support.h"

namespace emberbox::test {
namespace {

using P = const ParticleState&;

/// When each particle of an emitter with these modules was born, up to `until`.
std::vector<double> BirthTimes(const std::string& modules, double until,
                               const std::string& file_fields = "") {
  Playing playing(MakeEmitter(modules + R"(, "init": {"lifetime": 1e6})", file_fields));
  std::vector<double> times;
  for (P p : playing.At(until)) times.push_back(until - p.age);
  return times;
}

TEST(Rate, BearsEvenlyFromOneIntervalIn) {
  EXPECT_TRUE(IsNear(BirthTimes(R"("spawn": {"rate": 7})", 0.5), {1 / 7.0, 2 / 7.0, 3 / 7.0}));
  EXPECT_EQ(BirthTimes(R"("spawn": {"rate": 10})", 100).size(), 1000);
  EXPECT_TRUE(IsNear(BirthTimes(R"("spawn": {"rate": 80})", 0.05, R"("tickRate": 20)"),
                     {0.0125, 0.025, 0.0375, 0.05}));
}

TEST(Rate, WithoutSubStepsBearsAtTheStepsEnd) {
  EXPECT_TRUE(
      IsNear(BirthTimes(R"("spawn": {"rate": 40, "subStep": false})", 0.1, R"("tickRate": 20)"),
             {0.05, 0.05, 0.1, 0.1}));
}

TEST(Rate, ANewbornTakesAPartialStepWithoutDamping) {
  Playing playing(MakeEmitter(R"("spawn": {"rate": 25}, "init": {"velocity": [10, 0, 0]},
      "motion": {"acceleration": [0, -100, 0], "drag": 2, "damping": 0.5})",
                              R"("tickRate": 10)"));
  const ParticleState p = playing.First(0.1);  // Born at 0.04.
  EXPECT_TRUE(IsNear(p.velocity, {10 * (1 - 2 * 0.06), -6, 0}));
  EXPECT_TRUE(IsNear(p.position, {8.8 * 0.06, -6 * 0.06, 0}));
}

TEST(Rate, RandomGapsAreExponential) {
  std::vector<double> times =
      BirthTimes(R"("spawn": {"rate": 100, "random": true, "max": 9999})", 30);
  std::ranges::sort(times);
  EXPECT_NEAR(static_cast<double>(times.size()), 3000, 180);
  std::vector<double> shares;
  for (std::size_t i = 1; i < times.size(); ++i)
    shares.push_back(1 - std::exp(-100 * (times[i] - times[i - 1])));
  EXPECT_TRUE(AreUniform(shares));
}

TEST(Scatter, BearsExactlyItsCountAtUniformTimes) {
  std::vector<double> times =
      BirthTimes(R"("clock": {"duration": 4}, "spawn": {"scatter": 900})", 5);
  EXPECT_EQ(times.size(), 900);
  for (double& time : times) time /= 4;
  EXPECT_TRUE(AreUniform(times));
}

TEST(Bursts, FireOnceOrAtTheirInterval) {
  EXPECT_TRUE(IsNear(BirthTimes(R"("spawn": {"bursts": [{"count": 2}, {"time": 0.51}]})", 3),
                     {0, 0, 31 / 60.0}));
  EXPECT_TRUE(IsNear(BirthTimes(R"("spawn": {"bursts": [{"time": 0.1, "interval": 0.3}]})", 1),
                     {0.1, 0.4, 0.7, 1}));
  EXPECT_TRUE(
      IsNear(BirthTimes(R"("spawn": {"bursts": [{"interval": 0.5, "cycles": 2}]})", 3), {0, 0.5}));
  EXPECT_EQ(BirthTimes(R"("spawn": {"bursts": [{"interval": 0.1}], "max": 1e5})", 2000).size(),
            20'001);
}

TEST(Bursts, FasterThanTheStepAllFire) {
  EXPECT_EQ(
      BirthTimes(R"("spawn": {"bursts": [{"count": 3, "interval": 0.01}]})", 1, R"("tickRate": 10)")
          .size(),
      303);
}

TEST(Bursts, FireEvenAtZeroDurationButDoNotRepeatAtTheEnd) {
  EXPECT_EQ(
      BirthTimes(R"("clock": {"duration": 0}, "spawn": {"bursts": [{"count": 5}]})", 1).size(), 5);
  // The console's huge explosion: six on each of eight ticks.
  EXPECT_EQ(
      BirthTimes(
          R"("clock": {"duration": 0.4}, "spawn": {"bursts": [{"count": 6, "interval": 0.05}]})", 1,
          R"("tickRate": 20)")
          .size(),
      48);
}

TEST(Clock, DelaysEmitsSleepsAndLoops) {
  EXPECT_TRUE(
      IsNear(BirthTimes(R"("clock": {"delay": 0.5, "duration": 0.5, "sleep": 1, "loop": true},
                                   "spawn": {"rate": 4, "bursts": [{}]})",
                        2.6),
             {0.5, 0.75, 1, 2, 2.25, 2.5}));
  EXPECT_EQ(BirthTimes(R"("clock": {"duration": 0.125}, "spawn": {"rate": 800})", 1).size(), 100);
}

TEST(Clock, DrawsItsDurationAndRandomsForEachLoop) {
  Playing playing(MakeEmitter(
      R"("clock": {"duration": {"min": 0.5, "max": 1}, "loop": true}, "spawn": {"bursts": [{}]},
      "init": {"lifetime": 99, "size": "v.emitter_lifetime", "angle": "v.emitter_loop + v.emitter_random_1"})"));
  const auto all = playing.At(20);
  for (std::size_t i = 0; i + 1 < all.size(); ++i) {
    EXPECT_NEAR(all[i].age - all[i + 1].age, std::ceil(all[i].size[0] * 60) / 60, 1e-4);
    EXPECT_EQ(std::floor(all[i].angle), i);
  }
  EXPECT_NE(all[0].size, all[1].size);
}

TEST(Clock, EmitsWhileActiveUntilItExpires) {
  EXPECT_TRUE(IsNear(
      BirthTimes(R"("clock": {"active": "v.emitter_age > 0.3", "expire": "v.emitter_age >= 0.9"},
                                   "spawn": {"bursts": [{"interval": 0.25}]})",
                 2),
      {0.5, 0.75}));
}

TEST(Clock, APausedEmitterStandsStillWhileItsParticlesLive) {
  Playing playing(
      MakeEmitter(R"("spawn": {"bursts": [{"interval": 1}]}, "init": {"lifetime": 99})"));
  playing.At(0.5);
  playing.world.SetPaused(playing.handle, true);
  EXPECT_FLOAT_EQ(playing.First(3).age, 3);
  playing.world.SetPaused(playing.handle, false);
  EXPECT_EQ(playing.At(3.49).size(), 1);
  EXPECT_EQ(playing.At(3.5).size(), 2);
}

TEST(Life, EndsOnTheStepWhereAgeReachesLifetime) {
  for (const int steps : {1, 6, 18, 60, 77}) {
    Playing playing(MakeEmitter(R"("spawn": {"bursts": [{}]}, "init": {"lifetime": ")" +
                                std::to_string(steps) + R"( / 60"})"));
    EXPECT_EQ(playing.At((steps - 1) / 60.0).size(), 1);
    EXPECT_EQ(playing.At(steps / 60.0).size(), 0);
    EXPECT_FALSE(playing.world.IsAlive(playing.handle));
  }
}

TEST(Overflow, DropsTheNewestOrEvictsTheOldest) {
  EXPECT_TRUE(IsNear(BirthTimes(R"("spawn": {"rate": 10, "max": 3})", 1), {0.1, 0.2, 0.3}));
  EXPECT_TRUE(IsNear(BirthTimes(R"("spawn": {"rate": 10, "max": 3, "overflow": "evict"})", 1),
                     {0.8, 0.9, 1}));
  EXPECT_TRUE(IsNear(BirthTimes(R"("spawn": {"rate": 600, "max": 2, "overflow": "evict"})", 1),
                     {599 / 600.0, 1}));
  EXPECT_EQ(BirthTimes(R"("spawn": {"rate": 1e30, "bursts": [{"count": 1e30}]})", 1).size(), 1000);
}

TEST(Path, BirthsAreSpreadAlongAMoveButNotATeleport) {
  Playing playing(MakeEmitter(R"("spawn": {"rate": 40})", R"("tickRate": 10)"));
  playing.world.Move(playing.handle, {{8, 0, 0}});
  const auto along = playing.At(0.2);
  ASSERT_EQ(along.size(), 8);
  for (P p : along) EXPECT_NEAR(p.position[0], p.index + 1, 1e-4);
  playing.world.Teleport(playing.handle, {{100, 0, 0}});
  EXPECT_NEAR(playing.At(0.3).at(8).position[0], 100, 1e-4);
}

TEST(Path, ParticlesCanInheritTheEmittersVelocity) {
  Playing playing(
      MakeEmitter(R"("clock": {"inheritVelocity": 0.5}, "spawn": {"bursts": [{"time": 0.5}]})"));
  playing.world.Move(playing.handle, {{0, 0, 6}});
  EXPECT_TRUE(IsNear(playing.First(1).velocity, {0, 0, 3}));
}

TEST(Prewarm, StartsWherePlayingWouldHaveGotTo) {
  const std::string modules =
      R"("spawn": {"rate": 30}, "init": {"speed": 2}, "motion": {"acceleration": [0, -1, 0]})";
  const auto played = Playing(MakeEmitter(modules)).At(2.5);
  const EffectPtr warm = MakeEmitter(modules, R"("prewarm": 2)");
  EffectWorld world;
  const EffectHandle earlier = world.Spawn(warm);
  world.Advance(7);
  const auto before = world.Particles(earlier);
  const EffectHandle handle = world.Spawn(warm, {.seed = 0});
  world.Advance(0);
  EXPECT_EQ(world.Particles(earlier)[0].position, before[0].position);
  world.Advance(0.5);
  const auto warmed = world.Particles(handle);
  ASSERT_EQ(warmed.size(), 30);
  for (std::size_t i = 0; i < warmed.size(); ++i) EXPECT_EQ(warmed[i].position, played[i].position);
}

TEST(Variables, BelongToTheParticleOrTheEmitter) {
  Playing playing(MakeEmitter(R"("spawn": {"bursts": [{"interval": 1}]}, "init": {"lifetime": 9},
      "vars": {"emitterStart": "v.ticks = v.ticks * 10;", "emitterStep": "v.ticks = v.ticks + 1;",
               "birth": "v.own = v.ticks;", "step": "v.own = v.own + 0.5;", "draw": "v.own = v.own * 2;"},
      "look": {"size": ["v.own", "v.ticks"]})",
                              R"("tickRate": 10, "params": {"ticks": 10})"));
  const auto all = playing.At(1.2);
  EXPECT_TRUE(IsNear(all.at(0).size, {(101 + 6) * 2, 113}));
  EXPECT_TRUE(IsNear(all.at(1).size, {(111 + 1) * 2, 113}));
  EXPECT_EQ(playing.At(1.2)[0].size, all[0].size);  // Drawing kept nothing.
}

TEST(Variables, ParamsAndInputsAreReadLive) {
  const EffectPtr effect =
      MakeEmitter(R"("spawn": {"bursts": [{}]}, "look": {"size": ["v.Width", "q.height ?? 7"]})",
                  R"("params": {"width": {"default": 2, "max": 5}})");
  Playing playing(effect);
  EXPECT_TRUE(IsNear(playing.First(0).size, {2, 7}));
  playing.world.SetParam(playing.handle, *effect->FindParam("WIDTH"), 9);
  playing.world.SetParam(playing.handle, *effect->FindParam("q.height"), 0);
  EXPECT_TRUE(IsNear(playing.First(0).size, {5, 0}));
}

}  // namespace
}  // namespace emberbox::test
