// Values, shapes and `init`, against their distributions and formulas.

#include <cmath>
#include <numbers>
#include <set>

#include "fx/fx_support.h"

namespace emberbox::test {
namespace {

using P = const ParticleState&;
constexpr double kDegree = std::numbers::pi / 180;

template <typename V>
double Norm(const V& v) {
  return std::hypot(double{v[0]}, double{v[1]}, double{v[2]});
}
double Turn(double y, double x) { return std::atan2(y, x) / (2 * std::numbers::pi) + 0.5; }

/// `value` as a particle's angle, at each share of a life of one second.
std::vector<double> OverLife(const std::string& value, const std::vector<double>& times) {
  Playing playing(MakeEmitter(R"("spawn": {"bursts": [{}]}, "motion": {"angle": )" + value + "}",
                              R"("tickRate": 100)"));
  std::vector<double> values;
  values.reserve(times.size());
  for (const double time : times) values.push_back(playing.First(time).angle);
  return values;
}

TEST(Ranges, AreUniformAndKeepReversedEnds) {
  const auto all =
      Sample(R"("init": {"lifetime": {"min": 2, "max": 1}, "angle": {"min": -5, "max": 5}})");
  EXPECT_TRUE(AreUniform(all, [](P p) { return p.lifetime - 1; }));
  EXPECT_TRUE(AreUniform(all, [](P p) { return (p.angle + 5) / 10; }));
  // The product of independent uniforms has the distribution z - z ln z.
  EXPECT_TRUE(AreUniform(all, [](P p) {
    const double z = (p.lifetime - 1) * (p.angle + 5) / 10;
    return z - z * std::log(z);
  }));
}

TEST(Ranges, BiasRaisesTheDrawToAPower) {
  EXPECT_TRUE(AreUniform(Sample(R"("init": {"angle": {"min": 0, "max": 1, "bias": 2}})"),
                         [](P p) { return std::cbrt(p.angle); }));
  EXPECT_TRUE(AreUniform(Sample(R"("init": {"angle": {"min": 0, "max": 1, "bias": -1.5}})"),
                         [](P p) { return std::pow(1 - p.angle, 1 / 2.5); }));
}

TEST(Ranges, FillATrueVelocityBoxUnlessDrawnTogether) {
  const auto box = Sample(R"("init": {"velocity": {"min": [-1, 2, 0], "max": [1, 6, 0]}})");
  EXPECT_TRUE(AreUniform(box, [](P p) { return (p.velocity[0] + 1) / 2; }));
  EXPECT_TRUE(AreUniform(box, [](P p) {
    return std::pow(std::max((p.velocity[0] + 1) / 2, (p.velocity[1] - 2) / 4), 2);
  }));
  for (
      P p : Sample(
          R"("init": {"velocity": {"min": 0, "max": [1, 2, 3], "together": true}, "size": {"min": 1, "max": 2}})",
          20)) {
    EXPECT_NEAR(p.velocity[2], 3 * p.velocity[0], 1e-5);
    EXPECT_EQ(p.size[0], p.size[1]);
  }
}

TEST(Ranges, KeepTheirBirthDrawUnlessMarkedEachStep) {
  const auto kept = OverLife(R"({"min": 0, "max": 100})", {0.1, 0.2});
  EXPECT_EQ(kept[0], kept[1]);
  const auto fresh = OverLife(R"({"min": 0, "max": 100, "eachStep": true})", {0.1, 0.2});
  EXPECT_NE(fresh[0], fresh[1]);
}

TEST(Ranges, AreNotReshuffledByEditingAnotherField) {
  const auto before = Sample(R"("init": {"speed": {"min": 1, "max": 2}})", 10);
  const auto after =
      Sample(R"("init": {"lifetime": "math.random(1, 2) * 1", "speed": {"min": 1, "max": 2}})", 10);
  for (std::size_t i = 0; i < before.size(); ++i) EXPECT_EQ(before[i].velocity, after[i].velocity);
}

TEST(Curves, InterpolateEachWay) {
  const std::vector<double> t{0.1, 0.25, 0.5, 0.75, 0.95};
  EXPECT_TRUE(
      IsNear(OverLife(R"({"curve": [[0.9, 0], [0.2, 2], [0.7, 7]]})", t), {2, 2.5, 5, 5.25, 0}));
  EXPECT_TRUE(
      IsNear(OverLife(R"({"curve": [[0, 1], [0.5, 2], [0.9, 3]], "interpolation": "step"})", t),
             {1, 1, 2, 2, 3}));
  // t squared is the Hermite segment with slopes 0 and 2.
  EXPECT_TRUE(IsNear(
      OverLife(
          R"({"curve": [[0, 0], {"time": 1, "value": 1, "slope": 2}], "interpolation": "cubic"})",
          t),
      {0.01, 0.0625, 0.25, 0.5625, 0.9025}));
  EXPECT_TRUE(IsNear(
      OverLife(
          R"({"curve": [[0, 0], {"time": 0.5, "left": 1, "value": 5}, [1, "v.particle_lifetime * 7"]]})",
          t),
      {0.2, 0.5, 5, 6, 6.8}));
  // Catmull-Rom through 0, 1, 3, 2, halfway between the middle two: (-0 + 9 + 27 - 2) / 16.
  EXPECT_TRUE(IsNear(
      OverLife(R"({"curve": [[0, 0], [0.2, 1], [0.4, 3], [0.6, 2]], "interpolation": "smooth"})",
               {0.3}),
      {2.125}));
}

TEST(Curves, ShorthandsMatchKeenEyes) {
  EXPECT_TRUE(IsNear(OverLife(R"({"curve": "fadeIn"})", {0.3}), {0.3}));
  EXPECT_TRUE(IsNear(OverLife(R"({"curve": "fadeOut"})", {0.3}), {0.7}));
  EXPECT_TRUE(IsNear(OverLife(R"({"curve": "easeIn"})", {0.3}), {0.09}));
  EXPECT_TRUE(IsNear(OverLife(R"({"curve": "easeOut"})", {0.3}), {0.91}));
}

TEST(Curves, TweenInLuantisFourStyles) {
  // With start 0.2 and two repeats, f = frac(2 (t - 0.2) / 0.8).
  const auto tween = [](const std::string& mode, const std::vector<double>& times) {
    return OverLife(
        R"({"curve": [[0, 0], [1, 1]], "start": 0.2, "repeat": 2, "mode": ")" + mode + "\"}",
        times);
  };
  const std::vector<double> t{0.1, 0.3, 0.5, 0.7, 0.96};
  EXPECT_TRUE(IsNear(tween("forward", t), {0, 0.25, 0.75, 0.25, 0.9}));
  EXPECT_TRUE(IsNear(tween("reverse", t), {1, 0.75, 0.25, 0.75, 0.1}));
  EXPECT_TRUE(IsNear(tween("pulse", t), {0, 0.5, 0.5, 0.5, 0.2}));
  Playing flicker(MakeEmitter(R"("spawn": {"bursts": [{"count": 1000}]},
      "motion": {"angle": {"curve": [[0, 0], [1, 1]], "mode": "flicker"}})"));
  EXPECT_TRUE(AreUniform(flicker.At(0.25), [](P p) { return (p.angle / 0.5 - 0.7) / 0.3; }));
}

TEST(Curves, AtBirthFollowTheEmitterAndLaterCanRememberIt) {
  Playing playing(MakeEmitter(R"("clock": {"duration": 2}, "spawn": {"bursts": [{"time": 0.5}]},
      "init": {"lifetime": 9, "size": {"curve": [[0, 0], [1, 8]]}},
      "motion": {"angle": {"curve": [[0, 0], [1, 4]], "input": "emitter"}})"));
  EXPECT_FLOAT_EQ(playing.First(1.5).size[0], 2);
  EXPECT_FLOAT_EQ(playing.First(1.5).angle, 1);
}

TEST(Shapes, SphereFillsItsVolumeEvenly) {
  const auto all = Sample(R"("shape": {"type": "sphere", "radius": 2}, "init": {"speed": 3})");
  EXPECT_TRUE(AreUniform(all, [](P p) { return std::pow(Norm(p.position) / 2, 3); }));
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_TRUE(
        AreUniform(all, [&](P p) { return p.position[axis] / Norm(p.position) / 2 + 0.5; }));
    EXPECT_NEAR(all[7].velocity[axis], 3 * all[7].position[axis] / Norm(all[7].position), 1e-4);
  }
}

TEST(Shapes, SurfaceEllipsoidAndExponent) {
  for (
      P p : Sample(
          R"("shape": {"type": "sphere", "radius": [1, 2, 4], "surface": true, "offset": [0, 10, 0]})",
          50)) {
    EXPECT_NEAR(std::hypot(p.position[0], (p.position[1] - 10) / 2, p.position[2] / 4), 1, 1e-5);
  }
  EXPECT_TRUE(AreUniform(Sample(R"("shape": {"type": "sphere", "exponent": 1})"),
                         [](P p) { return Norm(p.position); }));
}

TEST(Shapes, ConeAndHemisphereOpenAboutTheirAxis) {
  EXPECT_TRUE(AreUniform(
      Sample(R"("shape": {"type": "cone", "angle": 50, "axis": [0, 0, -2], "surface": true})"),
      [](P p) { return (1 + p.position[2]) / (1 - std::cos(25 * kDegree)); }));
  EXPECT_TRUE(AreUniform(Sample(R"("shape": {"type": "hemisphere", "surface": true})"),
                         [](P p) { return p.position[1]; }));
}

TEST(Shapes, DiscAndCircleLieInTheirPlane) {
  const auto disc = Sample(R"("shape": {"type": "disc", "radius": 3})");
  EXPECT_TRUE(AreUniform(
      disc, [](P p) { return std::pow(std::hypot(p.position[0], p.position[2]) / 3, 2); }));
  EXPECT_TRUE(AreUniform(disc, [](P p) { return Turn(p.position[2], p.position[0]); }));
  for (P p : Sample(R"("shape": {"type": "circle", "normal": [1, 1, 0]})", 50)) {
    EXPECT_NEAR(Norm(p.position), 1, 1e-5);
    EXPECT_NEAR(p.position[0] + p.position[1], 0, 1e-5);
  }
}

TEST(Shapes, BoxFillsEvenlyAndItsSurfaceByArea) {
  const auto inside = Sample(R"("shape": {"type": "box", "size": [1, 2, 4]})");
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_TRUE(AreUniform(inside, [&](P p) { return p.position[axis] / (1 << axis) + 0.5; }));
  }
  std::vector<double> shares(3);
  for (P p : Sample(R"("shape": {"type": "box", "size": [1, 2, 4], "surface": true})")) {
    for (int axis = 0; axis < 3; ++axis)
      shares[axis] += std::abs(p.position[axis]) == 0.5 * (1 << axis) ? 1 / 4000.0 : 0;
  }
  EXPECT_TRUE(IsNear(shares, {8 / 14.0, 4 / 14.0, 2 / 14.0}, 0.025));
}

TEST(Shapes, HostBoxTakesTheGamesSize) {
  Playing playing(
      MakeEmitter(R"("spawn": {"bursts": [{"count": 1000}]}, "shape": {"type": "hostBox"})"),
      nullptr, {.box = {0, 6, 0}});
  EXPECT_TRUE(AreUniform(playing.At(0), [](P p) { return p.position[1] / 6 + 0.5; }));
}

TEST(Shapes, LineSendsParticlesSideways) {
  const auto all = Sample(
      R"("shape": {"type": "line", "from": [0, 1, 0], "to": [0, 5, 0]}, "init": {"speed": 1})");
  EXPECT_TRUE(AreUniform(all, [](P p) { return (p.position[1] - 1) / 4; }));
  EXPECT_TRUE(AreUniform(all, [](P p) { return Turn(p.velocity[0], p.velocity[2]); }));
  EXPECT_NEAR(all[0].velocity[1], 0, 1e-5);
}

TEST(Shapes, GridAndPointsAreTakenInTurn) {
  std::set<Position> cells;
  for (P p : Sample(R"("shape": {"type": "grid"})", 64)) cells.insert(p.position);
  EXPECT_EQ(cells.size(), 64);
  EXPECT_TRUE(IsNear(*cells.begin(), {-0.375, -0.375, -0.375}));
  EXPECT_TRUE(IsNear(*cells.rbegin(), {0.375, 0.375, 0.375}));
  const auto points =
      Sample(R"("shape": {"type": "points", "points": [[1, 0, 0], [0, 2, 0]], "size": 2})", 3);
  EXPECT_TRUE(IsNear(points[1].position, {0, 4, 0}));
  EXPECT_TRUE(IsNear(points[2].position, {2, 0, 0}));
  double second = 0;
  for (P p : Sample(
           R"("shape": {"type": "points", "points": [[0, 0, 0], [1, 0, 0]], "order": "random"})"))
    second += p.position[0];
  EXPECT_NEAR(second, 2000, 110);
}

TEST(Shapes, KeenEyesSevenIn2d) {
  const auto flat = [](const std::string& shape, const std::string& direction = "out") {
    auto all = Sample(
        R"("shape": )" + shape + R"(, "init": {"speed": 1, "direction": ")" + direction + "\"}",
        4000, R"("dimensions": 2)");
    for (P p : all)
      EXPECT_TRUE(p.position[2] == 0 && p.velocity[2] == 0 &&
                  std::abs(Norm(p.velocity) - 1) < 1e-5);
    return all;
  };
  const auto any_heading = [](P p) { return Turn(p.velocity[1], p.velocity[0]); };
  const auto opening = [](double degrees) {
    return [=](P p) { return std::atan2(p.velocity[0], p.velocity[1]) / kDegree / degrees + 0.5; };
  };
  EXPECT_TRUE(AreUniform(flat("{}"), any_heading));
  EXPECT_TRUE(AreUniform(flat(R"({"type": "sphere", "radius": 5, "exponent": 1})"),
                         [](P p) { return Norm(p.position) / 5; }));
  EXPECT_TRUE(AreUniform(flat(R"({"type": "circle"})"), [](P p) {
    return Turn(p.position[1], p.position[0]) * Norm(p.position);
  }));
  EXPECT_TRUE(AreUniform(flat(R"({"type": "cone", "angle": 30})"), opening(30)));
  EXPECT_TRUE(AreUniform(flat(R"({"type": "hemisphere"})"), opening(180)));
  EXPECT_TRUE(AreUniform(flat(R"({"type": "box", "size": [400, 10]})", "random"), any_heading));
  EXPECT_TRUE(AreUniform(flat(R"({"type": "line", "from": [-2, 0], "to": [2, 0]})", "random"),
                         [](P p) { return p.position[0] / 4 + 0.5; }));
}

TEST(Init, DirectionSpreadAndVelocityAddUp) {
  EXPECT_TRUE(
      IsNear(Sample(R"("init": {"direction": [0, 3, 4], "speed": 10, "velocity": [1, 0, 0]})", 1)[0]
                 .velocity,
             {1, 6, 8}));
  const ParticleState in =
      Sample(R"("shape": {"type": "circle"}, "init": {"direction": "in", "speed": 2})", 1)[0];
  EXPECT_TRUE(IsNear(in.velocity, {-2 * in.position[0], 0, -2 * in.position[2]}));
  EXPECT_TRUE(AreUniform(Sample(R"("init": {"direction": [1, 0, 0], "spread": 90, "speed": 1})"),
                         [](P p) { return (1 - p.velocity[0]) / (1 - std::cos(45 * kDegree)); }));
}

TEST(Init, AimAddsTheWayToTheNearestPoint) {
  const auto aimed = [](const std::string& aim) {
    return Sample(R"("shape": {"offset": [1, 2, 3]}, "init": {"lifetime": 5, "aim": )" + aim + "}",
                  1)[0];
  };
  EXPECT_TRUE(IsNear(aimed(R"({"origin": [0, 1, 0], "strength": 2})").velocity, {-2, -2, -6}));
  EXPECT_TRUE(IsNear(aimed(R"({"type": "line", "direction": [0, 7, 0], "strength": 2})").velocity,
                     {-2, 0, -6}));
  EXPECT_TRUE(IsNear(aimed(R"({"type": "plane", "direction": [0, 7, 0], "strength": 2})").velocity,
                     {0, -4, 0}));
  EXPECT_TRUE(IsNear(aimed(R"({"type": "line", "direction": [0, 0, 0]})").velocity, {-1, -2, -3}));
  EXPECT_TRUE(IsNear(aimed(R"({"type": "plane", "direction": [0, 0, 0]})").velocity, {0, 0, 0}));
  EXPECT_EQ(aimed(R"({"strength": 4})").lifetime, 0.25);
  EXPECT_EQ(aimed(R"({"strength": 4, "kill": false})").lifetime, 5);
  EXPECT_EQ(aimed(R"({"strength": -4})").lifetime, 5);
}

struct ObjectHost : Host {
  [[nodiscard]] std::optional<Placement> FindObject(std::uint32_t id) const override {
    return id == 7 ? object : std::nullopt;
  }
  // A quarter turn about Y, which takes +X to -Z.
  std::optional<Placement> object = Placement{{10, 0, 0}, {{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}}};
};

TEST(Init, AimFollowsTheHostsObjects) {
  const ObjectHost host;
  Playing playing(MakeEmitter(R"("spawn": {"bursts": [{}]},
      "init": {"aim": {"type": "plane", "object": 7, "origin": [0, 0, 5], "direction": [1, 0, 0], "directionObject": 7}})"),
                  &host);
  EXPECT_TRUE(IsNear(playing.First(0).velocity, {0, 0, 5}));
}

TEST(Init, AnAttachedEmitterBearsInItsObjectsFrameAndSkipsWhileThatIsMissing) {
  ObjectHost host;
  Playing playing(
      MakeEmitter(R"("spawn": {"bursts": [{"interval": 1}]}, "shape": {"offset": [1, 0, 0]},
      "init": {"lifetime": 9, "velocity": [2, 0, 0]}, "motion": {"acceleration": [60, 0, 0], "frame": "birth"})"),
      &host, {.placement = {{0, 3, 0}}, .object = 7});
  EXPECT_TRUE(IsNear(playing.First(0).position, {10, 3, -1}));
  host.object.reset();
  EXPECT_TRUE(IsNear(playing.First(1).velocity, {0, 0, -62}, 1e-3));
  EXPECT_EQ(playing.At(1).size(), 1);
  host.object = Placement();
  EXPECT_EQ(playing.At(2).at(1).index, 2);
  EXPECT_TRUE(IsNear(playing.At(2).at(1).position, {1, 3, 0}));
}

TEST(Init, ALifetimeOfZeroOrLessIsNeverBorn) {
  Playing playing(MakeEmitter(
      R"("spawn": {"bursts": [{"count": 6}]}, "init": {"lifetime": "v.particle_index - 3"})"));
  EXPECT_EQ(playing.At(0).size(), 2);
}

}  // namespace
}  // namespace emberbox::test
