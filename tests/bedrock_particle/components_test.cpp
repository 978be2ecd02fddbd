// One test for each of Bedrock's components and curves, against numbers worked out by hand. A round
// trip cannot stand in for these, as it hides a mistake that is made both ways.

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "particle_support.h"

namespace emberbox::test {
namespace {

using Particles = std::vector<ParticleState>;

double Length(const Position& p) { return std::hypot(p[0], p[1], p[2]); }

/// Water below y = -1.
struct Pool : Host {
  void FindMedium(std::string_view medium, std::span<const Position> points,
                  std::span<std::uint8_t> inside) const override {
    for (std::size_t i = 0; i < points.size(); ++i) {
      inside[i] = medium == "water" && points[i][1] < -1 ? 1 : 0;
    }
  }
};

class Component : public ::testing::Test {
 protected:
  Playing Play(const std::string& components, std::string_view fields = "",
               const Host* host = nullptr, const SpawnOptions& options = {}) {
    return Playing(pack_.Make(components, fields), host, options);
  }

  /// Newborns of a shape, which leave it at 2 m/s.
  Particles Born(const std::string& shape, const SpawnOptions& options = {}) {
    Particles born = Play(shape + R"(, "@emitter_rate_instant": {"num_particles": 2000},
      "@particle_initial_speed": 2, "@particle_motion_dynamic": {})",
                          "", nullptr, options)
                         .At(0);
    EXPECT_EQ(born.size(), 2000U);
    return born;
  }

  static std::string Moving(const std::string& velocity, const std::string& dynamic = "") {
    return R"("@particle_initial_speed": )" + velocity + R"(, "@particle_motion_dynamic": {)" +
           dynamic + "}";
  }

  /// Events "a" to "d", each of which plays the sound of its name.
  static std::string Sounds() {
    std::string events;
    for (const std::string name : {"a", "b", "c", "d"}) {
      events.append(events.empty() ? "\"" : ", \"").append(name);
      events.append(R"(": {"sound_effect": {"event_name": ")").append(name).append("\"}}");
    }
    return R"("events": {)" + events + "}";
  }

  /// Each notice with the number of its step. The emitter moves along X at `speed`.
  static std::string Notices(Playing playing, int steps, double speed = 0) {
    std::string heard;
    for (int step = 0; step <= steps; ++step) {
      if (step > 0) {
        playing.world.Move(playing.handle, {.position = {speed * step / 60, 0, 0}});
        playing.world.AdvanceTo(step / 60.0);
      }
      for (const EffectNotice& notice : playing.world.notices()) {
        heard.append(notice.name).append(std::to_string(step)).append(" ");
      }
    }
    return heard;
  }

  /// A curve's value, seen as half the particle's width, when it is `age` seconds old of 10.
  double CurveAt(const std::string& curve, double age) {
    return Play(R"("@particle_appearance_billboard": {"size": ["variable.c", 1]})",
                R"("curves": {"variable.c": {"input": "v.particle_age", )" + curve + "}}")
               .First(age)
               .size[0] /
           2;
  }

  Vec4 Tint(const std::string& color, double age = 0) {
    return Play(R"("@particle_appearance_tinting": {"color": )" + color + "}").First(age).color;
  }

  Vec4 Uv(const std::string& fields, double age = 0) {
    return Play(R"("@particle_appearance_billboard": {"size": [1, 1],
      "uv": {"texture_width": 100, "texture_height": 50, )" +
                fields + "}}")
        .First(age)
        .uv;
  }

  static ParticleDrawList Draw(const Playing& playing, const View& view = {}) {
    ParticleDrawList list;
    playing.world.Draw(view, list);
    return list;
  }

  ResourcePack pack_;
};

TEST_F(Component, EmitterInitialization) {
  Playing playing = Play(R"("@emitter_initialization": {"creation_expression": "v.a = 3; v.b = 0;",
      "per_update_expression": "v.b = v.emitter_age * 2;"},
    "@emitter_rate_steady": {"spawn_rate": 1}, "@emitter_shape_point": {"offset": ["v.a", "v.b", 0]})");
  EXPECT_TRUE(IsNear(playing.At(2.5).at(1).position, {3, 4, 0}, 0.04));
}

TEST_F(Component, EmitterLocalSpace) {
  const Placement turned{{5, 0, 0}, {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}};
  for (const bool local : {false, true}) {
    Playing playing =
        Play(R"("@emitter_shape_point": {"offset": [1, 0, 0]})" +
             std::string(local ? R"(, "@emitter_local_space": {"position": true, "rotation": true})"
                               : ""));
    playing.world.Move(playing.handle, turned);
    EXPECT_TRUE(IsNear(playing.First(1).position, {local ? 5.0 : 1.0, local ? 1.0 : 0.0, 0}));
  }
  Playing thrown = Play(R"("@emitter_local_space": {"velocity": true},
    "@emitter_rate_steady": {"spawn_rate": 2}, "@particle_motion_dynamic": {})");
  thrown.world.Move(thrown.handle, {.position = {0, 0, 3}});
  EXPECT_TRUE(IsNear(thrown.First(1).velocity, {0, 0, 3}, 1e-3));
}

TEST_F(Component, EmitterLifetimeOnce) {
  const std::string steady = R"(, "@emitter_rate_steady": {"spawn_rate": 4})";
  EXPECT_EQ(Play(R"("@emitter_lifetime_once": {"active_time": 1.1})" + steady).At(5).size(), 4U);
  EXPECT_EQ(Play(R"("@emitter_lifetime_once": {"active_time": 0})").At(1).size(), 1U);
  EXPECT_EQ(Play(R"("@emitter_lifetime_once": {})").At(1).size(), 1U);
}

TEST_F(Component, EmitterLifetimeLooping) {
  const Particles all = Play(R"("@emitter_lifetime_looping": {"active_time": 1, "sleep_time": 0.5},
    "@emitter_shape_point": {"offset": ["v.emitter_age", "v.emitter_random_1", "v.emitter_lifetime"]})")
                            .At(4);
  ASSERT_EQ(all.size(), 3U);
  EXPECT_TRUE(IsNear(Vec3{all[0].age, all[1].age, all[2].age}, {4, 2.5, 1}));
  EXPECT_NEAR(all[2].position[0], 0, 0.02);
  EXPECT_NE(all[1].position[1], all[2].position[1]);
  EXPECT_EQ(all[2].position[2], 1);
}

TEST_F(Component, EmitterLifetimeExpression) {
  Playing playing = Play(R"("@emitter_rate_steady": {"spawn_rate": 10},
    "@emitter_lifetime_expression": {"activation_expression": "v.emitter_age > 1",
                                     "expiration_expression": "v.emitter_age > 2.55"})");
  EXPECT_EQ(playing.At(1).size(), 0U);
  EXPECT_EQ(playing.At(5).size(), 15U);
}

TEST_F(Component, EmitterLifetimeEvents) {
  EXPECT_EQ(
      Notices(Play(R"("@emitter_lifetime_once": {"active_time": 1}, "@emitter_lifetime_events":
    {"creation_event": "a", "timeline": {"0.5": ["b", "c"]}, "expiration_event": "d"})",
                   Sounds()),
              90),
      "a0 b30 c30 d60 ");
  // A tenth of a metre a step.
  EXPECT_EQ(Notices(Play(R"("@emitter_lifetime_expression": {}, "@emitter_lifetime_events": {
    "travel_distance_events": {"0.95": "a"},
    "looping_travel_distance_events": [{"distance": 1.23, "effects": ["b"]}]})",
                         Sounds()),
                    40, 6),
            "a10 b13 b25 b37 ");
}

TEST_F(Component, EmitterRateInstant) {
  EXPECT_EQ(Play(R"("@emitter_rate_instant": {})").At(0).size(), 10U);
  EXPECT_EQ(Play(R"("@emitter_rate_instant": {"num_particles": "3 * 500"})").At(1).size(), 1500U);
}

TEST_F(Component, EmitterRateSteady) {
  EXPECT_EQ(Play(R"("@emitter_rate_steady": {})").At(3.5).size(), 3U);
  Playing fast = Play(R"("@emitter_rate_steady": {"spawn_rate": 35})");
  EXPECT_EQ(fast.At(1.1).size(), 38U);
  EXPECT_EQ(fast.At(5).size(), 50U);
  EXPECT_EQ(Play(R"("@emitter_rate_steady": {"spawn_rate": 35, "max_particles": 7})").At(1).size(),
            7U);
}

TEST_F(Component, EmitterRateManual) {
  Playing playing = Play(R"("@emitter_rate_manual": {"max_particles": 4})");
  EXPECT_EQ(playing.At(1).size(), 1U);
  playing.world.Emit(playing.handle, 0, 9, {0, 7, 0});
  const Particles all = playing.At(2);
  EXPECT_EQ(all.size(), 4U);
  EXPECT_TRUE(IsNear(all.back().position, {0, 7, 0}));
}

TEST_F(Component, EmitterShapePoint) {
  const ParticleState aimed =
      Born(R"("@emitter_shape_point": {"offset": [1, 2, 3], "direction": [0, 3, -4]})")[0];
  EXPECT_TRUE(IsNear(aimed.position, {1, 2, 3}));
  EXPECT_TRUE(IsNear(aimed.velocity, {0, 1.2, -1.6}));
  EXPECT_TRUE(AreUniform(Born(R"("@emitter_shape_point": {})"),
                         [](const auto& p) { return p.velocity[1] / 4 + 0.5; }));
}

TEST_F(Component, EmitterShapeCustom) {
  const ParticleState still = Born(R"("@emitter_shape_custom": {"offset": ["1 + 1", 0, -1]})")[0];
  EXPECT_TRUE(IsNear(still.position, {2, 0, -1}));
  EXPECT_TRUE(IsNear(still.velocity, {0, 0, 0}));
  EXPECT_TRUE(IsNear(Born(R"("@emitter_shape_custom": {"direction": [-5, 0, 0]})")[0].velocity,
                     {-2, 0, 0}));
}

TEST_F(Component, EmitterShapeSphere) {
  EXPECT_TRUE(AreUniform(Born(R"("@emitter_shape_sphere": {"radius": 3})"),
                         [](const auto& p) { return Length(p.position) / 3; }));
  const Particles shell = Born(R"("@emitter_shape_sphere":
    {"radius": 4, "offset": [10, 0, 0], "surface_only": true, "direction": "inwards"})");
  EXPECT_TRUE(AreUniform(shell, [](const auto& p) { return p.position[2] / 8 + 0.5; }));
  for (const ParticleState& p : shell) {
    ASSERT_TRUE(
        IsNear(p.position, {10 - 2 * p.velocity[0], -2 * p.velocity[1], -2 * p.velocity[2]}));
  }
}

TEST_F(Component, EmitterShapeBox) {
  const std::string box = R"("@emitter_shape_box": {"half_dimensions": [1, "1 + 1", 3])";
  const Particles solid = Born(box + R"(, "offset": [1, 2, 3]})");
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_TRUE(AreUniform(
        solid, [&](const auto& p) { return p.position[i] / (2.0 * static_cast<double>(i + 1)); }));
  }
  for (const ParticleState& p : Born(box + R"(, "surface_only": true})")) {
    const auto& [x, y, z] = p.position;
    ASSERT_NEAR(std::max({std::abs(x), std::abs(y) / 2, std::abs(z) / 3}), 1, 1e-5);
  }
}

TEST_F(Component, EmitterShapeDisc) {
  const Particles disc = Born(R"("@emitter_shape_disc": {"radius": 2})");
  EXPECT_TRUE(AreUniform(disc, [](const auto& p) { return std::pow(Length(p.position) / 2, 2); }));
  EXPECT_TRUE(AreUniform(disc, [](const auto& p) {
    return std::atan2(p.position[0], p.position[2]) / (2 * std::numbers::pi) + 0.5;
  }));
  for (const auto& [normal, n] : std::map<std::string, Vec3>{{"\"x\"", {1, 0, 0}},
                                                             {"\"y\"", {0, 1, 0}},
                                                             {"\"z\"", {0, 0, 1}},
                                                             {"[1, 2, 0]", {1, 2, 0}}}) {
    for (const ParticleState& p :
         Born(R"("@emitter_shape_disc": {"surface_only": true, "plane_normal": )" + normal + "}")) {
      ASSERT_NEAR(Length(p.position), 1, 1e-4);
      ASSERT_NEAR(p.position[0] * n[0] + p.position[1] * n[1] + p.position[2] * n[2], 0, 1e-4);
    }
  }
}

TEST_F(Component, EmitterShapeEntityAabb) {
  const std::string shape = R"("@emitter_shape_entity_aabb": {})";
  EXPECT_TRUE(AreUniform(Born(shape, {.box = {1, 2, 4}}),
                         [](const auto& p) { return p.position[2] / 4 + 0.5; }));
  EXPECT_TRUE(IsNear(Born(shape)[0].position, {0, 0, 0}));
}

TEST_F(Component, ParticleInitialSpeed) {
  EXPECT_TRUE(IsNear(Play(Moving(R"([1, "2 * 2", -3])")).First(0.5).position, {0.5, 2, -1.5}));
  EXPECT_NEAR(Length(Play(Moving("3")).First(0.5).position), 1.5, 1e-4);
  // With no motion component it stays where it is.
  EXPECT_TRUE(IsNear(Play(R"("@particle_initial_speed": 3)").First(1).position, {0, 0, 0}));
}

TEST_F(Component, ParticleInitialSpin) {
  EXPECT_NEAR(
      Play(Moving("0") + R"(, "@particle_initial_spin": {"rotation": 10, "rotation_rate": -40})")
          .First(0.5)
          .angle,
      -10, 1e-3);
}

TEST_F(Component, ParticleInitialization) {
  const ParticleState p = Play(R"("@particle_initialization": {
      "per_update_expression": "v.steps = (v.steps ?? 0) + 1;",
      "per_render_expression": "v.tall = v.particle_age * 3;"},
    "@particle_appearance_billboard": {"size": ["v.steps", "v.tall"]})")
                              .First(0.5);
  EXPECT_TRUE(IsNear(p.size, {60, 3}));
}

TEST_F(Component, ParticleLifetimeExpression) {
  Playing timed = Play(R"("@particle_lifetime_expression": {"max_lifetime": "1 / 2"})");
  EXPECT_EQ(timed.First(0.49).lifetime, 0.5);
  EXPECT_TRUE(timed.At(0.5).empty());
  Playing ended =
      Play(R"("@particle_lifetime_expression": {"expiration_expression": "v.particle_age > 20"})");
  EXPECT_EQ(ended.At(19.9).size(), 1U);
  EXPECT_TRUE(ended.At(20.1).empty());
}

TEST_F(Component, ParticleLifetimeEvents) {
  EXPECT_EQ(Notices(Play(R"("@particle_lifetime_expression": {"max_lifetime": 1},
    "@particle_lifetime_events": {"creation_event": ["a"], "expiration_event": "d",
                                  "timeline": {"0.75": "c", "0.25": "b"}})",
                         Sounds()),
                    90),
            "a0 b15 c45 d60 ");
}

TEST_F(Component, ParticleKillPlane) {
  for (const char* plane : {"[0, 2, 0, -3]", "[0, -2, 0, 3]"}) {
    Playing playing = Play(Moving("[0, 1, 0]") + R"(, "@particle_kill_plane": )" + plane, "",
                           nullptr, {.placement = {.position = {0, 64, 0}}});
    EXPECT_EQ(playing.At(1.45).size(), 1U);
    EXPECT_TRUE(playing.At(1.55).empty());
  }
}

TEST_F(Component, ParticleExpireIfInBlocks) {
  const Pool pool;
  Playing playing = Play(Moving("[0, -2, 0]") + R"(,
    "@particle_expire_if_in_blocks": ["minecraft:water", "minecraft:flowing_water"])",
                         "", &pool);
  EXPECT_EQ(playing.At(0.45).size(), 1U);
  EXPECT_TRUE(playing.At(0.55).empty());
}

TEST_F(Component, ParticleExpireIfNotInBlocks) {
  const Pool pool;
  Playing playing = Play(Moving("[0, 2, 0]") + R"(, "@emitter_shape_point": {"offset": [0, -3, 0]},
    "@particle_expire_if_not_in_blocks": ["minecraft:water"])",
                         "", &pool);
  EXPECT_EQ(playing.At(0.95).size(), 1U);
  EXPECT_TRUE(playing.At(1.05).empty());
}

TEST_F(Component, ParticleMotionDynamic) {
  const ParticleState p = Play(Moving("[0, 0, 5]", R"("linear_acceleration": [0, 0, -3],
    "linear_drag_coefficient": 2, "rotation_acceleration": 90, "rotation_drag_coefficient": 1)"))
                              .First(1);
  double v = 5;
  double z = 0;
  double spin = 0;
  double angle = 0;
  for (int step = 0; step < 60; ++step) {
    v += (-3 - 2 * v) / 60;
    z += v / 60;
    spin += (90 - spin) / 60;
    angle += spin / 60;
  }
  EXPECT_TRUE(IsNear(p.velocity, {0, 0, v}));
  EXPECT_TRUE(IsNear(p.position, {0, 0, z}));
  EXPECT_NEAR(p.angle, angle, 1e-3);
}

TEST_F(Component, ParticleMotionParametric) {
  const ParticleState p =
      Play(R"x("@particle_motion_parametric": {"rotation": "v.particle_age * 50",
    "relative_position": ["Math.cos(v.particle_age * 60)", "v.particle_age", -2]})x",
           "", nullptr, {.placement = {.position = {10, 0, 0}}})
          .First(1);
  EXPECT_TRUE(IsNear(p.position, {10.5, 1, -2}));
  EXPECT_NEAR(p.angle, 50, 1e-3);
  const ParticleState both =
      Play(Moving("[2, 0, 0]") + R"(, "@particle_motion_parametric": {"rotation": 30})").First(1);
  EXPECT_TRUE(IsNear(both.position, {2, 0, 0}));
  EXPECT_EQ(both.angle, 30);
}

TEST_F(Component, ParticleMotionCollision) {
  const BoxHost ground;
  const auto dropped = [&](const std::string& fields) {
    return Play(Moving("[1, -3, 0]") + R"(, "@emitter_shape_point": {"offset": [0, 1.72, 0]},
      "@particle_motion_collision": {"collision_radius": 0.25, )" +
                    fields + "}",
                Sounds(), &ground);
  };
  // It touches after 0.49 s, which is in step 30. Drag is subtracted for that one step.
  EXPECT_TRUE(
      IsNear(dropped(R"("coefficient_of_restitution": 0.5, "collision_drag": 6)").First(1).velocity,
             {0.9, 1.5, 0}));
  EXPECT_NEAR(dropped(R"("enabled": true)").First(1).position[1], 0.25, 1e-3);
  EXPECT_NEAR(dropped(R"("enabled": "v.particle_age > 5")").First(1).position[1], -1.28, 1e-3);
  EXPECT_TRUE(dropped(R"("expire_on_contact": true)").At(0.55).empty());
  EXPECT_EQ(Notices(dropped(R"("events": [{"event": "a"}, {"event": "b", "min_speed": 4}])"), 60),
            "a30 ");
}

TEST_F(Component, BillboardSizeIsAHalfExtent) {
  const std::string billboard = R"("@particle_appearance_billboard": {"size": )";
  EXPECT_TRUE(IsNear(Play(billboard + "[0.1, 0.3]}").First(0).size, {0.2, 0.6}));
  EXPECT_TRUE(IsNear(Play(billboard + R"(["v.particle_age", 0.3]})").First(2).size, {4, 0.6}));
}

TEST_F(Component, BillboardFacings) {
  // The particle is at the origin, moving along +Z. The camera is above it and rolled.
  const View view{.eye = {3, 4, 0}, .right = {0, 0.6F, -0.8F}, .up = {0, 0.8F, 0.6F}};
  const auto axes = [&](const std::string& mode, const std::string& more = "") {
    const ParticleDrawList list =
        Draw(Play(Moving("[0, 0, 1]") + R"(, "@particle_appearance_billboard":
      {"size": [1, 1], "facing_camera_mode": ")" +
                  mode + "\"" + more + "}"),
             view);
    const auto [r, u] = list.batches.at(0).has_axes ? list.axes[0] : list.batches[0].axes;
    return std::array{r[0], r[1], r[2], u[0], u[1], u[2]};
  };
  for (const auto& [mode, expected] :
       std::map<std::string, std::vector<double>>{{"rotate_xyz", {0, 0.6, -0.8, 0, 0.8, 0.6}},
                                                  {"rotate_y", {0, 0, -1, 0, 1, 0}},
                                                  {"lookat_xyz", {0, 0, -1, -0.8, 0.6, 0}},
                                                  {"lookat_y", {0, 0, -1, 0, 1, 0}},
                                                  {"lookat_direction", {0, 0, 1, 0.8, -0.6, 0}},
                                                  {"direction_x", {0, 0, 1, 0, 1, 0}},
                                                  {"direction_y", {1, 0, 0, 0, 0, 1}},
                                                  {"direction_z", {1, 0, 0, 0, 1, 0}},
                                                  {"emitter_transform_xy", {1, 0, 0, 0, 1, 0}},
                                                  {"emitter_transform_xz", {1, 0, 0, 0, 0, -1}},
                                                  {"emitter_transform_yz", {0, 0, -1, 0, 1, 0}}}) {
    EXPECT_TRUE(IsNear(axes(mode), expected)) << mode;
  }
  for (const std::string mode : {"custom", "custom_direction"}) {
    EXPECT_TRUE(
        IsNear(axes("direction_x",
                    R"(, "direction": {"custom_direction": [-2, 0, 0], "mode": ")" + mode + "\"}"),
               {-1, 0, 0, 0, 1, 0}));
  }
}

TEST_F(Component, BillboardUvGoesByTheDeclaredSize) {
  EXPECT_TRUE(IsNear(Uv(R"("uv": ["v.particle_age * 10", 5], "uv_size": [30, 10])", 2),
                     {0.2, 0.1, 0.5, 0.3}));
  EXPECT_TRUE(IsNear(Play("").First(0).uv, {0, 0, 1, 1}));
}

TEST_F(Component, BillboardFlipbook) {
  const std::string book = R"("flipbook": {"base_UV": [90, 0], "size_UV": [10, 5],
    "step_UV": [-10, 5], "max_frame": 4, )";
  const auto frame = [](double n) {
    return std::vector{0.9 - n / 10, n / 10, 1 - n / 10, 0.1 + n / 10};
  };
  EXPECT_TRUE(IsNear(Uv(book + R"("frames_per_second": 2})", 1.2), frame(2)));
  EXPECT_TRUE(IsNear(Uv(book + R"("frames_per_second": 2})", 2.7), frame(3)));
  EXPECT_TRUE(IsNear(Uv(book + R"("frames_per_second": 2, "loop": true})", 2.7), frame(1)));
  EXPECT_TRUE(
      IsNear(Uv(book + R"("frames_per_second": 2, "stretch_to_lifetime": true})", 5.1), frame(2)));
}

TEST_F(Component, ParticleAppearanceTinting) {
  EXPECT_TRUE(IsNear(Tint(R"([0.5, "v.particle_age", 0])", 0.25), {0.5, 0.25, 0, 1}));
  EXPECT_TRUE(IsNear(Tint(R"("#FF3300")"), {1, 0.2, 0, 1}));
  EXPECT_TRUE(IsNear(Tint(R"("#33FF6600")"), {1, 0.4, 0, 0.2}));
  const std::string by_age = R"({"interpolant": "v.particle_age", "gradient": )";
  EXPECT_TRUE(IsNear(Tint(by_age + R"(["#000000", "#ff0000", "#ffff00"]})", 0.75), {1, 0.5, 0, 1}));
  const std::string placed = by_age + R"({"10": "#0000ff", "2": ["1 / 2", 0, 0, 0]}})";
  EXPECT_TRUE(IsNear(Tint(placed, 1), {0.5, 0, 0, 0}));
  EXPECT_TRUE(IsNear(Tint(placed, 4), {0.375, 0, 0.25, 0.25}));
}

TEST_F(Component, ParticleAppearanceLighting) {
  struct Dark : Host {
    void FindLight(std::span<const Position> /*points*/,
                   std::span<LightLevel> levels) const override {
      std::ranges::fill(levels, LightLevel{0, 0});
    }
  } dark;
  EXPECT_TRUE(IsNear(Play("", "", &dark).First(0.5).color, {1, 1, 1, 1}));
  EXPECT_TRUE(IsNear(Play(R"("@particle_appearance_lighting": {})", "", &dark).First(0.5).color,
                     {0, 0, 0, 1}));
}

TEST_F(Component, Materials) {
  for (const auto& [material, blend] :
       std::map<std::string, ParticleBlend>{{"particles_alpha", ParticleBlend::kCutout},
                                            {"particles_blend", ParticleBlend::kAlpha},
                                            {"particles_add", ParticleBlend::kAdd},
                                            {"particles_opaque", ParticleBlend::kOpaque}}) {
    const Imported imported = pack_.Run(ParticleFile("", "", "test:a", material));
    EXPECT_EQ(imported.problems, "");
    EXPECT_EQ(Draw(Playing(imported.effect())).batches.at(0).blend, blend);
  }
}

TEST_F(Component, LinearCurve) {
  const std::string curve = R"("type": "linear", "nodes": [1, "2 + 1", 2])";
  EXPECT_NEAR(CurveAt(curve + R"(, "horizontal_range": 4)", 1), 2, 1e-4);
  EXPECT_NEAR(CurveAt(curve + R"(, "horizontal_range": "v.particle_lifetime")", 9), 2.2, 1e-4);
  EXPECT_NEAR(CurveAt(curve, 1), 2, 1e-4);
  EXPECT_NEAR(CurveAt(curve, 7), 2, 1e-4);
}

TEST_F(Component, BezierCurve) {
  for (const double t : {0.0, 0.25, 0.6, 1.0}) {
    const double s = 1 - t;
    EXPECT_NEAR(CurveAt(R"("type": "bezier", "nodes": [1, 5, "1 / 2", 3])", t),
                s * s * s + 3 * s * s * t * 5 + 3 * s * t * t * 0.5 + t * t * t * 3, 1e-4);
  }
}

TEST_F(Component, CatmullRomCurve) {
  const std::array<double, 5> nodes{0, 1, 4, 2, 7};
  for (std::size_t segment = 0; segment < 2; ++segment) {
    const auto p = std::span(nodes).subspan(segment);
    for (const double u : {0.0, 0.3, 0.8, 1.0}) {
      EXPECT_NEAR(
          CurveAt(R"("type": "catmull_rom", "horizontal_range": 2, "nodes": [0, 1, 4, 2, 7])",
                  static_cast<double>(segment) + u),
          p[1] + (p[2] - p[0]) * u / 2 + (2 * p[0] - 5 * p[1] + 4 * p[2] - p[3]) * u * u / 2 +
              (3 * p[1] - p[0] - 3 * p[2] + p[3]) * u * u * u / 2,
          1e-4);
    }
  }
}

// Users have seen this one play in steps, so it is checked between its knots on consecutive steps.
TEST_F(Component, BezierChainCurve) {
  const std::string curve = R"("type": "bezier_chain", "horizontal_range": 9, "nodes": {
    "1.0": {"value": 1, "slope": 0}, "0.0": {"value": 1, "slope": 3},
    "0.25": {"left_value": 2, "right_value": 4, "left_slope": -3, "right_slope": 6}})";
  const auto bezier = [](double t, double a, double b, double c, double d) {
    const double s = 1 - t;
    return s * s * s * a + 3 * s * s * t * b + 3 * s * t * t * c + t * t * t * d;
  };
  for (const int step : {0, 5, 6, 7, 14, 16, 17, 40, 60}) {
    const double t = step / 60.0;
    EXPECT_NEAR(CurveAt(curve, t),
                t < 0.25 ? bezier(t / 0.25, 1, 2, 3, 2) : bezier((t - 0.25) / 0.75, 4, 6, 1, 1),
                1e-4);
  }
}

TEST_F(Component, EventsRunInSequenceOrByWeight) {
  const std::string events = R"("events": {"e": {"sequence": [{"sound_effect": {"event_name": "a"}},
    {"randomize": [{"weight": 3, "sound_effect": {"event_name": "b"}},
                   {"weight": 1, "sound_effect": {"event_name": "c"}}]}]}})";
  const std::string heard = Notices(Play(R"("@emitter_rate_instant": {"num_particles": 1000},
    "@particle_lifetime_events": {"creation_event": "e"})",
                                         events),
                                    0);
  EXPECT_EQ(std::ranges::count(heard, 'a'), 1000);
  EXPECT_EQ(std::ranges::count(heard, 'b') + std::ranges::count(heard, 'c'), 1000);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(heard, 'b')), 750, 50);
}

TEST_F(Component, AnEventsExpressionRunsOnTheEmitter) {
  const Particles all = Play(R"("@emitter_rate_steady": {}, "@emitter_lifetime_expression": {},
    "@emitter_lifetime_events": {"timeline": {"1.5": "e"}}, "@emitter_shape_point": {"offset": ["v.x", 0, 0]})",
                             R"("events": {"e": {"expression": "v.x = 7;"}})")
                            .At(2.5);
  EXPECT_EQ(all.at(0).position[0], 0);
  EXPECT_EQ(all.at(1).position[0], 7);
}

TEST_F(Component, EventsStartEachTypeOfChild) {
  const auto children = [&](const std::string& rate, const std::string& type) {
    pack_.Write("particles/b.json", ParticleFile(rate + R"(, "@particle_motion_dynamic": {},
      "@emitter_shape_point": {"offset": [0, "v.up", 0]})",
                                                 "", "test:b"));
    return Play(Moving("[2, 0, 0]") + R"(, "@particle_lifetime_expression": {"max_lifetime": 1},
      "@particle_lifetime_events": {"expiration_event": "e"})",
                R"("events": {"e": {"particle_effect": {"effect": "test:b",
      "pre_effect_expression": "v.up = 5;", "type": ")" +
                    type + "\"}}}")
        .At(1.5);
  };
  for (const char* type : {"emitter", "emitter_bound"}) {
    const Particles burst = children(R"("@emitter_rate_instant": {"num_particles": 3})", type);
    EXPECT_EQ(burst.size(), 3U);
    EXPECT_TRUE(IsNear(burst.at(0).position, {2, 5, 0}));
  }
  const std::string manual = R"("@emitter_rate_manual": {})";
  const Particles one = children(manual, "particle");
  EXPECT_EQ(one.size(), 1U);
  EXPECT_TRUE(IsNear(one.at(0).position, {2, 5, 0}));
  EXPECT_TRUE(IsNear(children(manual, "particle_with_velocity").at(0).velocity, {2, 0, 0}));
}

}  // namespace
}  // namespace emberbox::test
