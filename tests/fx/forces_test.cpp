#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "fx_support.h"

namespace emberbox::test {
namespace {

/// The acceleration of a particle at `offset`, from its change of velocity in a step of 0.1 s.
std::vector<double> Felt(std::string_view force, std::string_view offset,
                         const Placement& emitter = {}, std::string_view file = "") {
  Playing playing(
      MakeEmitter(fmt::format(R"("spawn": {{"bursts": [{{}}]}}, "shape": {{"offset": {}}},
                                 "motion": {{"forces": [{}]}})",
                              offset, force),
                  fmt::format(R"({} "tickRate": 10)", file)),
      nullptr, {.placement = emitter});
  const Vec3 velocity = playing.First(0.1).velocity;
  return {velocity[0] * 10.0, velocity[1] * 10.0, velocity[2] * 10.0};
}

TEST(Forces, AnAttractorPullsTowardsItsCentreAndFadesWithDistance) {
  EXPECT_TRUE(IsNear(Felt(R"({"type": "attractor", "strength": 10})", "[3, 4, 0]"), {-6, -8, 0}));
  constexpr std::string_view kNear =
      R"({"type": "attractor", "strength": -10, "position": [0, 0, 1], "radius": 20})";
  EXPECT_TRUE(IsNear(Felt(kNear, "[3, 4, 1]"), {4.5, 6, 0}));
  EXPECT_TRUE(IsNear(Felt(kNear, "[30, 0, 0]"), {0, 0, 0}));
  EXPECT_TRUE(IsNear(Felt(kNear, "[0, 0, 1]"), {0, 0, 0}));
}

TEST(Forces, AVortexPushesRoundItsAxisAndPullsTowardsIt) {
  // Anticlockwise from above takes +X to -Z.
  EXPECT_TRUE(
      IsNear(Felt(R"({"type": "vortex", "strength": 3, "pull": 2})", "[2, 7, 0]"), {-2, 0, -3}));
  EXPECT_TRUE(IsNear(
      Felt(R"({"type": "vortex", "strength": 4, "axis": [0, 0, 5], "radius": 8})", "[2, 0, 7]"),
      {0, 3, 0}));
}

TEST(Forces, FollowTheEmittersFrame) {
  // A quarter turn about Z takes the emitter's +X to +Y, and its +Y to -X.
  const Placement turned{{100, 5, 0}, {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}};
  EXPECT_TRUE(
      IsNear(Felt(R"({"type": "attractor", "position": [2, 0, 0]})", "0", turned), {0, 1, 0}));
  EXPECT_TRUE(IsNear(Felt(R"({"type": "vortex", "pull": 2})", "[2, 0, 0]", turned), {0, -2, -1}));
}

TEST(Forces, WindClosesAShareOfTheGapEachStepAndNeverOvershoots) {
  const auto after_a_second = [](int strength) {
    return Playing(MakeEmitter(fmt::format(R"("spawn": {{"bursts": [{{}}]}},
        "init": {{"lifetime": 2, "velocity": [0, 1, 0]}},
        "motion": {{"forces": [{{"type": "wind", "velocity": [5, 0, 0], "strength": {}}}]}})",
                                           strength),
                               R"("tickRate": 10)"))
        .First(1)
        .velocity;
  };
  const double left = std::pow(0.8, 10);
  EXPECT_TRUE(IsNear(after_a_second(2), {5 * (1 - left), left, 0}));
  EXPECT_TRUE(IsNear(after_a_second(1000), {5, 0, 0}));
}

TEST(Forces, AddUp) {
  EXPECT_TRUE(
      IsNear(Felt(R"({"type": "attractor"}, {"type": "wind", "velocity": [0, 0, 3]})", "[1, 0, 0]"),
             {-1, 0, 3}));
}

TEST(Forces, CurlNoiseHasNoDivergence) {
  constexpr double kStep = 0.01;
  for (const Position& at : {Position{0.3, 0.1, -0.7}, Position{-2, 1.4, 0.2}}) {
    double divergence = 0;
    double shear = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto felt = [&](double by) {
        Position p = at;
        p[axis] += by;
        return Felt(R"({"type": "curl"})", fmt::format("[{}, {}, {}]", p[0], p[1], p[2]))[axis];
      };
      const double slope = (felt(kStep) - felt(-kStep)) / (2 * kStep);
      divergence += slope;
      shear += std::abs(slope);
    }
    EXPECT_GT(shear, 0.5);
    EXPECT_NEAR(divergence, 0, 0.005);
  }
}

TEST(Forces, CurlStrengthIsItsRootMeanSquare) {
  Playing playing(MakeEmitter(R"("spawn": {"bursts": [{"count": 4000}], "max": 4000},
      "shape": {"type": "box", "size": 60}, "motion": {"forces": [{"type": "curl", "strength": 3}]})",
                              R"("tickRate": 10)"));
  double squares = 0;
  for (const ParticleState& particle : playing.At(0.1)) {
    for (const float speed : particle.velocity) squares += speed * speed * 100;
  }
  EXPECT_NEAR(std::sqrt(squares / 4000), 3, 0.1);
}

TEST(Forces, StayInThePlaneOfAFlatEffect) {
  for (const char* force : {R"({"type": "curl"})", R"({"type": "vortex"})"}) {
    const std::vector<double> felt = Felt(force, "[1, 2]", {}, R"("dimensions": 2,)");
    EXPECT_NE(felt[0], 0) << force;
    EXPECT_EQ(felt[2], 0) << force;
  }
}

}  // namespace
}  // namespace emberbox::test
