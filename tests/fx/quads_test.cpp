// Draw data that machine code writes, against what the scalar interpreter's results make.

#include <cstring>

#include "fx_support.h"

namespace emberbox::test {
namespace {

/// The draws after which every program that a frame uses has become machine code.
constexpr int kFramesToCompile = 70;

bool StartAlike(const auto& a, const auto& b, std::size_t count) {
  return count == 0 || std::memcmp(a.data(), b.data(), count * sizeof(a[0])) == 0;
}

struct Twins {
  template <typename Change>
  void Both(const Change& change) {
    change(scalar);
    change(widest);
  }

  ::testing::AssertionResult Agree(const View& view, int frames = kFramesToCompile) {
    for (int frame = 0; frame < frames; ++frame) {
      Both([](EffectWorld& world) { world.Advance(0.011); });
      const std::size_t count = scalar.Draw(view, expected);
      if (count != scalar.particle_count() || widest.Draw(view, actual) != count ||
          !StartAlike(expected.instances, actual.instances, count) ||
          !StartAlike(expected.uvs, actual.uvs, count) ||
          !StartAlike(expected.axes, actual.axes, count))
        return ::testing::AssertionFailure() << "frame " << frame;
    }
    return ::testing::AssertionSuccess();
  }

  EffectWorld scalar{Simd::kScalar};
  EffectWorld widest;
  ParticleDrawList expected;
  ParticleDrawList actual;
};

EffectPtr Sparks(const std::string& look, const std::string& spawn = R"("rate": 900)") {
  return MakeEmitter(R"("spawn": {"max": 200000, )" + spawn + R"(},
      "init": {"lifetime": {"min": 0.2, "max": 0.5}, "speed": 3, "direction": "random",
               "spin": {"min": -90, "max": 90}},
      "look": {"blend": "add", )" +
                     look + "}");
}

const std::string kFading = R"("size": {"curve": [[0, 0.2], [0.2, 1], [0.7, 0.8], [1, 0]]},
    "color": {"gradient": [[0, "#ffffcc00"], [0.2, "#ff991aff"], [0.7, "#cc3300cc"], [1, "#33333300"]]})";

TEST(Quads, FollowTheViewTheTintAndOtherInstancesAsTheyChange) {
  for (const std::string& look : {kFading, kFading + R"(, "facing": "lookAt")",
                                  std::string(R"("size": [1, "v.particle_age"], "color": [
            {"curve": [[0, -3e9], [1, 3e9]]}, "v.particle_age * 9 - 1", 2, {"curve": [[0, 2], [1, -1]]}])")}) {
    SCOPED_TRACE(look);
    const EffectPtr effect = Sparks(look);
    Twins twins;
    EffectHandle first;
    twins.Both([&](EffectWorld& world) { first = world.Spawn(effect); });
    EXPECT_TRUE(twins.Agree({.eye = {1, 2, 3}}));
    EXPECT_TRUE(twins.Agree({.interpolate = false}));
    twins.Both([&](EffectWorld& world) {
      world.Spawn(effect, {.placement = {{5, 0, 0}}, .scale = 2, .color = {0.5F, 1, 1e9F, 1}});
    });
    EXPECT_TRUE(twins.Agree({}));
    twins.Both([&](EffectWorld& world) { world.Remove(first); });
    EXPECT_TRUE(twins.Agree({}));
  }
}

TEST(Quads, AreTheSameWhenTheyGoStraightToMemory) {
  const EffectPtr effect = Sparks(kFading, R"("bursts": [{"count": 131100}])");
  Twins twins;
  twins.Both([&](EffectWorld& world) { world.Spawn(effect); });
  twins.widest.Advance(0);
  for (int i = 0; i < kFramesToCompile; ++i) twins.widest.Draw({}, twins.actual);
  EXPECT_TRUE(twins.Agree({}, 2));
  EXPECT_EQ(twins.widest.particle_count(), 131100);
}

TEST(Quads, LeaveTheGamesMemoryAlonePastTheParticleCount) {
  Playing playing(Sparks(kFading));
  const ParticleInstance guard{.angle = 12345};
  std::vector<Vec4> uvs(1000);
  std::vector<ParticleAxes> axes(1000);
  std::vector<ParticleBatch> batches;
  ParticleDrawList list;
  for (int frame = 0; frame < 2 * kFramesToCompile; ++frame) {
    playing.world.Advance(0.011);
    std::vector<ParticleInstance> instances(1000, guard);
    const std::size_t count = playing.world.Draw({}, {instances, uvs, axes}, batches);
    ASSERT_EQ(playing.world.Draw({}, list), count);
    EXPECT_TRUE(StartAlike(instances, list.instances, count));
    EXPECT_EQ(std::ranges::count(instances, guard.angle, &ParticleInstance::angle), 1000 - count);
  }
}

}  // namespace
}  // namespace emberbox::test
