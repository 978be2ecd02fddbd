#include <map>

#include "fx/fx_support.h"

namespace emberbox::test {
namespace {

using P = const ParticleState&;

/// The steps, up to `steps`, on which one particle's or emitter's `event` notifies.
std::vector<int> StepsOf(const std::string& event, const std::string& modules = R"("clock": {})",
                         int steps = 30) {
  const BoxHost ground;
  EffectWorld world;
  world.SetHost(&ground);
  const EffectHandle handle = world.Spawn(MakeEmitter(
      R"("spawn": {"bursts": [{}]}, "shape": {"offset": [0, 1, 0]}, "init": {"lifetime": 1.2, "velocity": [0, -2, 0]},
         "events": [{"do": {"notify": "x"}, )" +
          event + "}], " + modules,
      R"("tickRate": 10)"));
  std::vector<int> fired;
  for (int step = 0; step <= steps; ++step) {
    world.Move(handle, {{step * 0.25, 0, 0}});
    world.AdvanceTo(step / 10.0);
    fired.insert(fired.end(), world.notices().size(), step);
  }
  return fired;
}

std::map<std::string, int> CountByEmitter(const std::vector<ParticleState>& particles) {
  std::map<std::string, int> counts;
  for (P p : particles) ++counts[std::string(p.emitter)];
  return counts;
}

TEST(Events, HappenToParticlesOnTheirSteps) {
  EXPECT_EQ(StepsOf(R"("on": "birth")"), std::vector{0});
  EXPECT_EQ(StepsOf(R"("on": "death")"), std::vector{12});
  EXPECT_EQ(StepsOf(R"("on": "age", "at": 0.3)"), std::vector{3});
  EXPECT_EQ(StepsOf(R"("on": "age", "every": 0.5)"), (std::vector{5, 10}));
  EXPECT_EQ(StepsOf(R"("on": "step", "when": "v.particle_age > 0.95")"), (std::vector{10, 11}));
  EXPECT_EQ(StepsOf(R"("on": "collision")", R"("collide": {})"), std::vector{5});
  EXPECT_TRUE(StepsOf(R"("on": "collision", "minSpeed": 2.1)", R"("collide": {})").empty());
}

TEST(Events, HappenToTheEmitterOnItsSteps) {
  const std::string looping = R"("clock": {"delay": 0.2, "duration": 1, "loop": true})";
  EXPECT_EQ(StepsOf(R"("on": "start")", looping), std::vector{2});
  EXPECT_EQ(StepsOf(R"("on": "time", "at": 0.5)", looping), (std::vector{7, 17, 27}));
  EXPECT_EQ(StepsOf(R"("on": "time", "at": 2.5)"), std::vector{25});
  EXPECT_EQ(StepsOf(R"("on": "end")", R"("clock": {"duration": 2})"), std::vector{20});
  EXPECT_EQ(StepsOf(R"("on": "distance", "every": 2)"), (std::vector{8, 16, 24}));
}

TEST(Events, ChanceAndChoiceFollowTheirWeights) {
  const EffectPtr effect = MakeEffect(R"({"events": {"rare": {"emit": "c"}}, "emitters": [
      {"spawn": {"bursts": [{"count": 1000}]},
       "events": [{"on": "birth", "chance": 0.8, "do": {"choose": [{"emit": "b", "weight": 3}, "rare"]}}]},
      {"name": "b"}, {"name": "c"}]})");
  auto counts = CountByEmitter(Playing(effect).At(0));
  EXPECT_NEAR(counts["b"], 600, 50);
  EXPECT_NEAR(counts["c"], 200, 42);
}

TEST(Events, ASubEmitterGetsThePlaceVelocityAndVariables) {
  const EffectPtr effect = MakeEffect(R"({"emitters": [
      {"spawn": {"bursts": [{}]}, "init": {"velocity": [4, 0, 0]},
       "events": [{"on": "death", "do": {"sequence": [{"run": "v.n = 2;"},
                   {"emit": "b", "count": "v.n", "inheritVelocity": 0.5, "params": {"width": "v.n * 3"}}]}}]},
      {"name": "b", "shape": {"offset": [0, 1, 0]}, "init": {"size": "v.width"}}]})");
  const auto all = Playing(effect).At(1);
  ASSERT_EQ(all.size(), 2);
  EXPECT_TRUE(IsNear(all[1].position, {4, 1, 0}));
  EXPECT_TRUE(IsNear(all[1].velocity, {2, 0, 0}));
  EXPECT_EQ(all[1].size[0], 6);
}

TEST(Events, AScriptRunsOnlyWhereItsEventFired) {
  Playing playing(MakeEmitter(R"("spawn": {"bursts": [{"count": 2}]}, "look": {"size": "v.hits"},
      "events": [{"on": "step", "when": "v.particle_index == 1", "do": {"run": "v.hits = v.hits + 1;"}}])"));
  EXPECT_EQ(playing.At(0.5)[0].size[0], 0);
  EXPECT_EQ(playing.At(0.5)[1].size[0], 30);
}

TEST(Events, AChildEffectHasItsOwnRateParamsAndSeedAndSharesTheHandle) {
  const TempFolder folder;
  folder.Write(
      "sub/puff.fx.json",
      OneEmitter(
          R"("spawn": {"bursts": [{}]}, "init": {"size": "v.size", "speed": 1}, "motion": {"damping": 0.5})",
          R"("tickRate": 20, "params": {"size": 1})"));
  const EffectPtr effect =
      MakeEffect(OneEmitter(R"("spawn": {"bursts": [{"count": 2}]}, "init": {"lifetime": 0.5},
      "events": [{"on": "death", "do": {"effect": "sub/puff.fx.json", "params": {"size": 3}}}])"),
                 folder / "main.fx.json");
  Playing playing(effect);
  const auto all = playing.At(0.6);
  ASSERT_EQ(all.size(), 2);
  EXPECT_EQ(all[0].emitter, "puff/a");
  EXPECT_EQ(all[0].size[0], 3);
  EXPECT_EQ(all[0].effect, playing.handle);
  EXPECT_NE(all[0].position, all[1].position);
  const Vec3& v = all[0].velocity;
  EXPECT_NEAR(v[0] * v[0] + v[1] * v[1] + v[2] * v[2], 0.25 * 0.25, 1e-6);  // Two of its own steps.
  EXPECT_TRUE(playing.world.Remove(playing.handle));
  EXPECT_EQ(playing.world.particle_count(), 0);
  EXPECT_FALSE(playing.world.IsAlive(playing.handle));
}

TEST(Events, CyclesStopAtDepthEight) {
  Playing emits(MakeEmitter(
      R"("spawn": {"bursts": [{}]}, "events": [{"on": "birth", "do": {"emit": "a", "count": 2}}])"));
  EXPECT_EQ(emits.world.particle_count(), 511);
  EXPECT_EQ(emits.world.Stats().dropped_events, 256);

  const TempFolder folder;
  const std::string text = OneEmitter(
      R"("spawn": {"bursts": [{}]}, "events": [{"on": "start", "do": {"effect": "self.fx.json"}}])");
  EXPECT_EQ(Playing(MakeEffect(text, folder.Write("self.fx.json", text))).world.particle_count(),
            9);
}

TEST(Events, StopAtTheStepsBudget) {
  EffectWorld world;
  world.SetLimits({.events_per_step = 10});
  world.Spawn(MakeEmitter(
      R"("spawn": {"bursts": [{"count": 25}]}, "events": [{"on": "death", "do": {"notify": "x"}}])"));
  world.Advance(1);
  EXPECT_EQ(world.notices().size(), 10);
  EXPECT_EQ(world.Stats().dropped_events, 15);
}

TEST(Events, ResolveByInstanceThenEmitterThenBirth) {
  const std::string emitter =
      R"("spawn": {"bursts": [{"count": 2}]}, "events": [{"on": "death", "do": {"notify": "x"}}], "shape": {"offset": )";
  const EffectPtr effect =
      MakeEffect(R"({"emitters": [{)" + emitter + R"("v.particle_index"}}, {)" + emitter +
                 R"("2 + v.particle_index"}}]})");
  EffectWorld world;
  world.Spawn(effect);
  world.Spawn(effect, {.placement = {{4, 0, 0}}});
  world.Advance(1);
  ASSERT_EQ(world.notices().size(), 8);
  for (std::size_t i = 0; i < 8; ++i) EXPECT_EQ(world.notices()[i].position[0], i);
}

}  // namespace
}  // namespace emberbox::test
