// The integrator, collision and kill rules, against scalar calculations.

#include <cmath>

#include "fx/fx_support.h"

namespace emberbox::test {
namespace {

using P = const ParticleState&;

/// One long-lived particle.
EffectPtr Thrown(const std::string& from, const std::string& velocity, const std::string& modules,
                 int tick_rate = 60) {
  return MakeEmitter(R"("spawn": {"bursts": [{}]}, "shape": {"offset": )" + from +
                         R"(}, "init": {"lifetime": 99, "velocity": )" + velocity + "}, " + modules,
                     R"("tickRate": )" + std::to_string(tick_rate));
}

TEST(Integrator, FollowsTheDefaultStep) {
  Playing playing(
      Thrown("0", "[3, 4, -5]",
             R"("motion": {"acceleration": [1, -9.8, 0], "drag": [0.5, 0, 90], "damping": 0.99})"));
  std::vector<double> x(3);
  std::vector<double> v{3, 4, -5};
  const std::array a{1.0, -9.8, 0.0};
  const std::array drag{0.5, 0.0, 90.0};
  for (int step = 0; step < 90; ++step) {
    for (int i = 0; i < 3; ++i) {
      v[i] = v[i] * std::max(0.0, 1 - drag[i] / 60) + a[i] / 60;
      x[i] += v[i] / 60;
      v[i] *= 0.99;
    }
  }
  EXPECT_TRUE(IsNear(playing.First(1.5).position, x));
  EXPECT_TRUE(IsNear(playing.First(1.5).velocity, v));
}

TEST(Integrator, MidpointIsExactUnderConstantAcceleration) {
  Playing playing(Thrown("0", "[0, 4, 0]",
                         R"("motion": {"acceleration": [0, -10, 0], "integrator": "midpoint"})"));
  EXPECT_NEAR(playing.First(2).position[1], 4 * 2 - 10 * 2 * 2 / 2.0, 1e-4);
}

TEST(Integrator, JitterIsAFreshAccelerationOnEveryStep) {
  Playing playing(MakeEmitter(
      R"("spawn": {"bursts": [{"count": 1000}]}, "motion": {"jitter": {"min": -60, "max": 60}})"));
  EXPECT_TRUE(AreUniform(playing.At(1 / 60.0), [](P p) { return p.velocity[2] / 2 + 0.5; }));
  // The sum of two uniforms is triangular.
  EXPECT_TRUE(AreUniform(playing.At(2 / 60.0), [](P p) {
    const double v = p.velocity[2];
    return v < 0 ? (v + 2) * (v + 2) / 8 : 1 - (2 - v) * (2 - v) / 8;
  }));
}

TEST(Integrator, DampingCompoundsWhereSpeedScaleDoesNot) {
  const std::string curve = R"({"curve": [[0, 1], [2, 0]], "input": "age"})";
  double compounded = 1;
  double travelled = 0;
  for (int step = 1; step <= 10; ++step) {
    compounded *= 1 - step / 20.0;
    travelled += (1 - step / 20.0) / 10;
  }
  EXPECT_NEAR(
      Playing(Thrown("0", "1", R"("motion": {"damping": )" + curve + "}", 10)).First(1).velocity[0],
      compounded, 1e-6);
  const ParticleState scaled =
      Playing(Thrown("0", "1", R"("motion": {"speedScale": )" + curve + "}", 10)).First(1);
  EXPECT_NEAR(scaled.position[0], travelled, 1e-6);
  EXPECT_EQ(scaled.velocity[0], 1);
}

TEST(Integrator, TurnsBySpinAndItsForces) {
  const auto angle = [](const std::string& motion) {
    return Playing(
               MakeEmitter(
                   R"("spawn": {"bursts": [{}]}, "init": {"lifetime": 2, "angle": 5, "spin": 90}, "motion": )" +
                       motion,
                   R"("tickRate": 10)"))
        .First(1)
        .angle;
  };
  double spin = 90;
  double expected = 5;
  for (int step = 0; step < 10; ++step) {
    spin = spin * 0.8 + 3;
    expected += spin / 10;
  }
  EXPECT_FLOAT_EQ(angle("{}"), 95);
  EXPECT_NEAR(angle(R"({"spinAcceleration": 30, "spinDrag": 2})"), expected, 1e-4);
  EXPECT_NEAR(angle(R"({"spin": {"curve": [[0, 0], [1, 200]]}})"), 5 + 55, 1e-4);
}

TEST(Path, FollowsTheConsolesPortalFormula) {
  Playing playing(
      MakeEmitter(R"x("spawn": {"bursts": [{}]}, "init": {"lifetime": 2, "velocity": [1, 2, 3]},
      "vars": {"step": "v.s = v.particle_life; v.k = 1 + v.s - 2 * v.s * v.s;", "birth": "v.k = 1;"},
      "motion": {"position": ["v.particle_birth_velocity.x * v.k", "v.particle_birth_velocity.y * v.k + 1 - v.s", 0]})x"),
      nullptr, {.placement = {{10, 0, 0}}});
  EXPECT_TRUE(IsNear(playing.First(0).position, {11, 3, 0}));
  playing.world.Move(playing.handle, {{900, 0, 0}});  // Far enough to move the anchor.
  EXPECT_TRUE(IsNear(playing.First(1.5).position, {10.625, 1.5, 0}, 1e-3));
}

TEST(Space, LocalParticlesMoveAndTurnWithTheEmitter) {
  const Placement turned{{0, 5, 0}, {{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}}};
  for (const bool local : {false, true}) {
    Playing playing(Thrown("[1, 0, 0]", "[1, 0, 0]",
                           local ? R"("clock": {"space": "local"})" : R"("clock": {})"));
    playing.world.Move(playing.handle, turned);
    EXPECT_TRUE(IsNear(playing.First(1).position,
                       local ? std::vector{0.0, 5.0, -2.0} : std::vector{2.0, 0.0, 0.0}));
  }
}

TEST(Collision, MatchesTheConsolesTick) {
  // Per tick: yd -= 0.04 g; move; all three × 0.98; on the ground, x and z × 0.7 more.
  const BoxHost ground;
  Playing playing(
      Thrown("[0, 1, 0]", "[2, 1, 0]", R"("motion": {"acceleration": [0, -16, 0], "damping": 0.98},
                                                     "collide": {"radius": 0.1, "groundFriction": 0.7})",
             20),
      &ground);
  double x = 0;
  double y = 1;
  double xd = 0.1;
  double yd = 0.05;
  for (int tick = 1; tick <= 20; ++tick) {
    yd -= 0.04;
    const bool on_ground = y + yd < 0.1;
    x += xd;
    y = on_ground ? 0.1 : y + yd;
    xd *= on_ground ? 0.98 * 0.7 : 0.98;
    yd = on_ground ? 0 : yd * 0.98;
    EXPECT_TRUE(IsNear(playing.First(tick / 20.0).position, {x, y, 0})) << tick;
    EXPECT_TRUE(IsNear(playing.First(tick / 20.0).velocity, {xd * 20, yd * 20, 0})) << tick;
  }
}

TEST(Collision, BouncesByTheNormalOrTheLargestAxis) {
  const BoxHost ground;
  const auto after_hit = [&](const std::string& velocity, const std::string& collide) {
    return Playing(Thrown("[0, 0.06, 0]", velocity, R"("collide": )" + collide), &ground)
        .First(1 / 60.0)
        .velocity;
  };
  EXPECT_TRUE(IsNear(after_hit("[8, -4, 1]", R"({"bounce": 0.5})"), {8, 2, 1}));
  EXPECT_TRUE(
      IsNear(after_hit("[8, -4, 1]", R"({"bounce": 0.5, "reflect": "largestAxis"})"), {-4, -4, 1}));
  EXPECT_TRUE(IsNear(after_hit("[4, -4, 1]", R"({"bounce": 0.5, "reflect": "largestAxis"})"),
                     {-2, 2, -0.5}));
  EXPECT_TRUE(IsNear(after_hit("[8, -4, 1]", R"({"reflect": "largestAxis"})"), {8, 0, 1}));
  EXPECT_TRUE(IsNear(after_hit("[8, -4, -1]", R"({"slideDrag": 120})"), {6, 0, 0}));
  EXPECT_TRUE(IsNear(after_hit("[8, -4, 1]", R"({"enabled": "v.particle_age > 1"})"), {8, -4, 1}));
}

TEST(Collision, AFastParticleDoesNotTunnel) {
  BoxHost host;
  host.solids = {{{20, -50, -50}, {20.0625, 50, 50}}};
  for (const char* velocity : {"[900, 0, 0]", "[30000, 0, 0]"}) {
    EXPECT_NEAR(Playing(Thrown("0", velocity, R"("collide": {"radius": 0.25})"), &host)
                    .First(1)
                    .position[0],
                19.75, 1e-3);
  }
}

TEST(Collision, AParticleBornOnTheGroundOrOnASeamStaysOnIt) {
  BoxHost host;
  host.solids = {{{-1, -1, -1}, {0, 0, 1}}, {{0, -1, -1}, {1, 0, 1}}};
  const std::string falling =
      R"("motion": {"acceleration": [0, -10, 0]}, "look": {"size": "v.on_ground"}, )";
  const ParticleState wide =
      Playing(Thrown("0", "0", falling + R"("collide": {"radius": 0.2})"), &host).First(2);
  EXPECT_TRUE(IsNear(wide.position, {0, 0.2, 0}));
  EXPECT_EQ(wide.size[0], 1);
  EXPECT_NEAR(Playing(Thrown("[0, 1, 0]", "0", falling + R"("collide": {"radius": 0})"), &host)
                  .First(2)
                  .position[1],
              0, 2e-3);
}

TEST(Collision, ANewbornsPartialStepCollidesToo) {
  const BoxHost ground;
  Playing playing(
      MakeEmitter(
          R"("spawn": {"rate": 600}, "shape": {"offset": [0, 0.1, 0]}, "init": {"velocity": [0, -50, 0]}, "collide": {})"),
      &ground);
  const auto all = playing.At(0.5);
  EXPECT_EQ(all.size(), 300);
  for (P p : all) EXPECT_GE(p.position[1], 0.0499);
}

TEST(Collision, ObjectsCountOnlyWhenAskedForAndAHitCanKill) {
  BoxHost host;
  host.objects = {{{1, 0, -1}, {2, 9, 1}}};
  EXPECT_EQ(
      Playing(Thrown("[0, 1, 0]", "[5, 0, 0]", R"("collide": {"kill": true})"), &host).At(1).size(),
      1);
  EXPECT_EQ(
      Playing(Thrown("[0, 1, 0]", "[5, 0, 0]", R"("collide": {"kill": true, "objects": true})"),
              &host)
          .At(1)
          .size(),
      0);
}

TEST(Collision, WorksInLocalSpaceAndFarFromTheOrigin) {
  BoxHost host;
  host.solids = {{{1e7 - 9, -1, -9}, {1e7 + 9, 0, 9}}};
  const Placement upside_down{{1e7, 2, 0}, {{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}}};
  Playing playing(Thrown("0", "[1, 3, 0]", R"("clock": {"space": "local"}, "collide": {})"), &host,
                  {.placement = upside_down});
  EXPECT_TRUE(IsNear(playing.First(1).position, {1e7 - 1, 0.05, 0}));
  EXPECT_TRUE(IsNear(playing.First(1).velocity, {-1, 0, 0}));
}

struct PoolHost : Host {
  void FindMedium(std::string_view medium, std::span<const Position> points,
                  std::span<std::uint8_t> inside) const override {
    for (std::size_t i = 0; i < points.size(); ++i)
      inside[i] = medium == "water" && points[i][1] < 0 ? 1 : 0;
  }
};

TEST(Kill, EachRuleEndsTheParticleAsItCrosses) {
  const PoolHost host;
  const std::vector<std::array<std::string, 3>> cases{
      {"[0, -0.99, 0]", "[0, 1, 0]", R"({"outside": "water"})"},
      {"[0, 0.99, 0]", "[0, -1, 0]", R"({"inside": "water"})"},
      {"0", "[1, 0, 0]", R"({"plane": [2, 0, 0, -1.98]})"},
      {"[2, 0, 0]", "[-1, 0, 0]", R"({"plane": [1, 0, 0, -1.01]})"},
      {"0", "[1, 0, 0]", R"({"when": "v.particle_position.x > 0.99"})"}};
  for (const auto& [from, velocity, rule] : cases) {
    Playing playing(Thrown(from, velocity, R"("kill": )" + rule), &host);
    EXPECT_EQ(playing.At(59 / 60.0).size(), 1) << rule;
    EXPECT_EQ(playing.At(1).size(), 0) << rule;
  }
}

TEST(Bounds, PredictedHoldTheLiveOnesAndAreNotFarOff) {
  const EffectPtr snow = MakeEmitter(
      R"("spawn": {"rate": 500, "max": 9999}, "shape": {"type": "box", "size": [50, 0, 50]},
      "init": {"lifetime": 5, "velocity": {"min": [-1, -4, 0], "max": [1, -2, 0]}, "size": 0.1},
      "motion": {"acceleration": [0, -2, 0]}, "look": {"size": {"curve": [[0, 1], [0.5, 3], [1, 0]]}})");
  const Bounds predicted = snow->predicted_bounds().value();
  EXPECT_TRUE(IsNear(predicted.min, {-30.2, -45.4, -25.2}, 0.2));
  EXPECT_TRUE(IsNear(predicted.max, {30.2, 0.2, 25.2}, 0.2));
  EXPECT_EQ(snow->emitters()[0].expected_particles, 2500);
  Playing playing(snow);
  const auto all = playing.At(7);
  const WorldBounds live = playing.world.LiveBounds(playing.handle);
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_GE(live.min[axis], predicted.min[axis]);
    EXPECT_LE(live.max[axis], predicted.max[axis]);
    for (P p : all) {
      ASSERT_GE(p.position[axis] - p.size[0] / 2, live.min[axis]);
      ASSERT_LE(p.position[axis] + p.size[0] / 2, live.max[axis]);
    }
  }
  EXPECT_LT(live.min[1], -40);
  EXPECT_FALSE(Thrown("0", "1", R"("motion": {"damping": 1.1})")->predicted_bounds());
  EXPECT_FALSE(Thrown("0", "1", R"("motion": {"acceleration": "v.particle_velocity.x"})")
                   ->predicted_bounds());
}

}  // namespace
}  // namespace emberbox::test
