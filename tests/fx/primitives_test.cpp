#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "fx_support.h"

namespace emberbox::test {
namespace {

/// From the front, so that a place's X and Y are those of the world.
constexpr View kFront{.eye = {0, 0, 10}, .orthographic = true, .interpolate = false};

ParticleDrawList Drawn(const Playing& playing, const View& view = kFront) {
  ParticleDrawList list;
  playing.world.Draw(view, list);
  return list;
}

/// The vertices of the only band, without the two that join it to others.
std::span<const StripVertex> Band(const ParticleDrawList& list) {
  const auto batch = std::ranges::find(list.batches, BatchKind::kStrip, &ParticleBatch::kind);
  if (batch == list.batches.end()) return {};
  return std::span(list.vertices).subspan(batch->first + 1, batch->count - 2);
}

TEST(Ribbon, RunsThroughItsParticlesInBirthOrderAtTheirWidth) {
  Playing playing(MakeEmitter(R"("spawn": {"bursts": [{"count": 4}]},
      "shape": {"offset": ["v.particle_index", 2, 0]}, "init": {"size": "1 + v.particle_index"},
      "look": {"ribbon": {}})"));
  const ParticleDrawList list = Drawn(playing);
  const auto band = Band(list);
  ASSERT_EQ(list.batches.size(), 1);
  ASSERT_EQ(band.size(), 8);
  for (std::size_t i = 0; i < 4; ++i) {
    const auto x = static_cast<double>(i);
    EXPECT_TRUE(IsNear(band[2 * i].position, {x, 2 + (1 + x) / 2, -10}));
    EXPECT_TRUE(IsNear(band[2 * i + 1].position, {x, 2 - (1 + x) / 2, -10}));
  }
  // From above, it turns to the eye.
  const ParticleDrawList above = Drawn(playing, {.up = {0, 0, -1}, .orthographic = true});
  EXPECT_TRUE(IsNear(Band(above)[0].position, {0, 2, -0.5}));
}

TEST(Ribbon, WithAcrossKeepsTheDirectionOfItsBirth) {
  const Placement turned{{}, {{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}}};  // Takes +Z to +X.
  Playing playing(MakeEmitter(R"("spawn": {"bursts": [{"count": 2}]},
      "shape": {"offset": [0, "v.particle_index", 0]}, "look": {"ribbon": {"across": [0, 0, 3]}})"),
                  nullptr, {.placement = turned});
  playing.world.Move(playing.handle, {});
  playing.At(0.5);
  const ParticleDrawList list = Drawn(playing, {.right = {0, 0, -1}});
  ASSERT_EQ(Band(list).size(), 4);
  EXPECT_TRUE(IsNear(Band(list)[2].position, {0.5, 1, 0}));
  EXPECT_TRUE(IsNear(Band(list)[3].position, {-0.5, 1, 0}));
}

TEST(Ribbon, OfTwoInstancesIsNeverJoined) {
  const EffectPtr effect =
      MakeEmitter(R"("spawn": {"rate": 20}, "init": {"velocity": [0, 1, 0], "size": 0.1},
      "look": {"ribbon": {}})");
  Playing playing(effect);
  playing.world.Spawn(effect, {.placement = {.position = {50, 0, 0}}});
  playing.At(1.5);
  const ParticleDrawList list = Drawn(playing);
  const auto band = Band(list);
  double area = 0;
  for (std::size_t i = 2; i < band.size(); ++i) {
    const Vec3 &a = band[i - 2].position, &b = band[i - 1].position, &c = band[i].position;
    area += std::abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
  }
  EXPECT_NEAR(area, 2 * 0.95 * 0.1, 0.011);  // Twenty particles each, 5 cm apart.
}

TEST(Trail, PassesWhereItsParticleHasBeenAndTapers) {
  Playing playing(MakeEmitter(
      R"("spawn": {"bursts": [{}]}, "init": {"lifetime": 9, "size": 0.8, "velocity": [3, 0, 0]},
      "look": {"trail": {"length": 0.4, "points": 4, "endWidth": 0.5}})",
      R"("tickRate": 10)"));
  playing.At(1);
  const ParticleDrawList list = Drawn(playing);
  EXPECT_EQ(list.batches.size(), 2);  // The head too.
  const auto band = Band(list);
  ASSERT_EQ(band.size(), 10);
  for (std::size_t k = 0; k < 5; ++k) {
    const auto back = static_cast<double>(k);
    EXPECT_NEAR(band[2 * k].position[0], 3 - 0.3 * back, 1e-4);
    EXPECT_NEAR(std::abs(band[2 * k].position[1] - band[2 * k + 1].position[1]), 0.8 - 0.1 * back,
                1e-4);
    EXPECT_NEAR(band[2 * k].color[3], 255 * (1 - back / 4), 1);
  }
}

TEST(Trail, FollowsACurvedPath) {
  Playing playing(MakeEmitter(R"("spawn": {"bursts": [{}]}, "init": {"lifetime": 9, "size": 0.1},
      "motion": {"position": ["2 * math.cos(90 * v.particle_age) ", "2 * math.sin(90 * v.particle_age) ", 0]},
      "look": {"trail": {"length": 1, "points": 6, "head": false}})"));
  playing.At(2.05);
  const ParticleDrawList list = Drawn(playing);
  EXPECT_EQ(list.batches.size(), 1);
  const auto band = Band(list);
  ASSERT_EQ(band.size(), 14);
  for (std::size_t i = 0; i < band.size(); i += 2) {
    const Vec3 &a = band[i].position, &b = band[i + 1].position;
    EXPECT_NEAR(std::hypot(a[0] + b[0], a[1] + b[1]) / 2, 2, 0.02) << i;
  }
  EXPECT_GT(band.back().position[1], 1.8);  // About a quarter turn behind the head.
}

TEST(Stretch, LaysTheQuadAlongItsVelocityAndAddsItsTravel) {
  Playing playing(
      MakeEmitter(R"("spawn": {"bursts": [{}]}, "init": {"size": 0.2, "velocity": [3, 4, 0]},
      "look": {"stretch": 0.1})"));
  playing.At(0.1);
  const ParticleDrawList list = Drawn(playing);
  ASSERT_TRUE(list.batches.at(0).has_axes);
  EXPECT_TRUE(IsNear(list.instances[0].size, {0.7, 0.2}));
  EXPECT_TRUE(IsNear(list.axes[0].right, {0.6, 0.8, 0}));
  EXPECT_TRUE(IsNear(list.axes[0].up, {-0.8, 0.6, 0}, 0.05));
}

std::vector<float> Depths(std::string_view look, const View& view) {
  const Playing playing(MakeEmitter(fmt::format(R"("spawn": {{"bursts": [{{"count": 700}}]}},
      "shape": {{"type": "box", "size": 8}}, "look": {{{}}})",
                                                look)));
  const ParticleDrawList list = Drawn(playing, view);
  std::vector<float> depths;
  depths.reserve(700);
  for (std::size_t i = 0; i < 700; ++i)
    depths.push_back(-list.instances.at(i).position[2] * view.right[0]);
  return depths;
}

TEST(Order, IsBackToFrontOnlyWhereBlendingNeedsIt) {
  const View behind{.eye = {0, 0, -10}, .right = {-1, 0, 0}};
  const auto far_first = [](const std::vector<float>& depths) {
    return std::ranges::adjacent_find(depths, [](float a, float b) { return b > a + 0.001F; }) ==
           depths.end();
  };
  EXPECT_TRUE(far_first(Depths(R"("blend": "alpha")", kFront)));
  EXPECT_TRUE(far_first(Depths(R"("blend": "premultiplied")", behind)));
  EXPECT_FALSE(far_first(Depths(R"("blend": "add")", kFront)));
  EXPECT_FALSE(far_first(Depths(R"("blend": "alpha", "sort": false)", kFront)));
}

TEST(Order, OfEqualDepthsDoesNotChangeAsOthersDie) {
  Playing playing(
      MakeEmitter(R"("spawn": {"rate": 200}, "init": {"lifetime": {"min": 0.1, "max": 1}},
      "shape": {"offset": ["v.particle_index", 0, 0]}, "look": {"blend": "alpha"})"));
  for (const double time : {0.5, 1.0, 1.5}) {
    const std::size_t count = playing.At(time).size();
    const ParticleDrawList list = Drawn(playing);
    EXPECT_TRUE(
        std::ranges::is_sorted(std::span(list.instances).first(count), {},
                               [](const ParticleInstance& quad) { return quad.position[0]; }))
        << time;
  }
}

TEST(Order, InterleavesEmitters) {
  const Playing playing(MakeEffect(R"({"emitters": [
      {"name": "a", "spawn": {"bursts": [{"count": 2}]}, "shape": {"offset": [0, 0, "2 * v.particle_index"]}, "look": {"blend": "alpha"}},
      {"name": "b", "spawn": {"bursts": [{}]}, "shape": {"offset": [0, 0, 1]}, "look": {"blend": "alpha"}}]})"));
  const ParticleDrawList list = Drawn(playing);
  std::vector<float> order;
  for (const ParticleBatch& batch : list.batches) {
    for (std::size_t i = 0; i < batch.count; ++i)
      order.push_back(list.instances[batch.first + i].position[2]);
  }
  EXPECT_TRUE(IsNear(order, {-10, -9, -8}));
}

constexpr std::string_view kRain =
    R"("weather": {"area": [10, 8, 10], "count": 600, "velocity": [0, -4, 0], "variation": 0})";

TEST(Weather, HasNoParticlesAndItsDropsKeepTheirPlacesAsTheCameraMoves) {
  Playing playing(MakeEmitter(kRain));
  // A drop's place in the world, by the formula that WeatherDraw gives.
  const auto drop = [&](const Position& eye) {
    const ParticleDrawList list = Drawn(playing, {.eye = eye});
    const ParticleBatch& batch = list.batches.at(0);
    EXPECT_EQ(batch.kind, BatchKind::kWeather);
    EXPECT_EQ(batch.count, 600);
    Position place = eye;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double share = 0.37 + batch.weather.offsets[0][axis];
      place[axis] += (share - std::floor(share) - 0.5) * batch.weather.area[axis];
    }
    return place;
  };
  EXPECT_TRUE(playing.At(1).empty());
  const Position before = drop({});
  const Position far = drop({1e7 + 3.25, 1, -2});
  EXPECT_NEAR(std::remainder(far[0] - before[0], 10), 0, 1e-3);
  EXPECT_NEAR(std::remainder(far[1] - before[1], 8), 0, 1e-3);
  playing.At(1.5);
  EXPECT_NEAR(std::remainder(drop({})[1] - before[1], 8), -2, 1e-3);
}

TEST(Weather, FallsBackToAsManyParticlesAroundTheViewer) {
  EffectWorld world;
  world.SetShaderWeather(false);
  world.SetViewer({100, 50, 0});
  world.Spawn(MakeEmitter(kRain));
  world.Advance(3);
  const std::vector<ParticleState> drops = world.Particles();
  EXPECT_NEAR(static_cast<double>(drops.size()), 600, 6);
  EXPECT_TRUE(AreUniform(drops, [](const ParticleState& p) { return (p.position[0] - 95) / 10; }));
  EXPECT_TRUE(AreUniform(drops, [](const ParticleState& p) { return (p.position[1] - 46) / 8; }));
  EXPECT_TRUE(IsNear(drops.at(0).velocity, {0, -4, 0}));
}

}  // namespace
}  // namespace emberbox::test
