#include <algorithm>
#include <cmath>
#include <random>

#include "particle_support.h"

namespace emberbox::test {
namespace {

class BedrockExport : public ::testing::Test {
 protected:
  /// The emitter has the name that an import gives, so that it draws the same random numbers.
  RoundTrip Export(const std::string& modules) {
    return ExportFile(R"({"emitters": [{"name": "fx", )" + modules + "}]}");
  }
  RoundTrip ExportFile(const std::string& text) {
    return ThroughBedrock(folder_, Import(folder_.Write("in.fx.json", text)));
  }
  Json Components(const RoundTrip& trip) {
    return ParseText(context_, trip.json)["particle_effect"]["components"];
  }
  Json Parse(std::string_view text) { return ParseText(context_, text); }

  Mod folder_;
  Diagnostics diagnostics_;
  LoadContext context_{{}, diagnostics_};
};

/// Writes random emitters from what Bedrock can express. Their chance comes from the particle's own
/// random numbers, which both formats have, so that the two can be compared particle by particle.
class EmitterMaker {
 public:
  explicit EmitterMaker(unsigned seed) : random_(seed) {}

  std::string Make() {
    Add(One({R"("spawn": {"rate": 17})", R"("spawn": {"rate": 40, "max": 9})",
             R"("spawn": {"bursts": [{"count": 6}]})"}));
    Add(One({"", R"(, "clock": {"duration": 0.75})",
             R"(, "clock": {"duration": 0.5, "sleep": 0.25, "loop": true})"}));
    Add(R"(, "shape": {"offset": )" + Vector(false));
    Add(One({"", R"(, "type": "box", "size": [1, 2, 3])", R"(, "type": "disc", "radius": 2)",
             R"(, "type": "sphere", "surface": true)"}));
    Add(R"(}, "init": {"lifetime": )" + Value(0.51, false));
    Add(R"(, "size": )" + Value(0.25, false));
    Add(R"(, "angle": )" + Value(-2, false));
    Add(R"(, "spin": )" + Value(-2, false));
    Add(Pick(2) == 0 ? R"(, "velocity": )" + Vector(false) : R"(, "speed": )" + Value(0.5, false));
    Add(R"(}, "motion": {"acceleration": )" + Vector(true));
    Add(R"(, "drag": )" + Value(1, true));
    Add(R"(, "spinAcceleration": )" + Value(-2, true));
    Add(One({"", R"(, "forces": [{"type": "wind", "velocity": [2, 0, -1], "strength": 3}])"}));
    Add(One({"}", R"(}, "kill": {"plane": [0, 1, 0, -4.3]})"}));
    Add(R"(, "look": {"texture": "a.png", "size": )" + Value(1, true));
    Add(R"(, "color": )" +
        One({R"("#ff8040")", R"({"fadeOut": "#20c0ff"})",
             R"({"gradient": [[0, "#ff000080"], [0.3, "#00ff00"], [1, "#0000ff00"]]})"}));
    Add(One({"", R"(, "brightness": 0.5)", R"(, "brightness": 1.5)",
             R"(, "alpha": {"curve": "easeOut"})"}));
    Add(One({"", R"(, "frames": {"grid": [2, 4], "fps": 7})", R"(, "frames": {"strip": [2, 1]})",
             R"(, "rect": [1, 2, 4, 8])", R"(, "sheet": [2, 2], "slot": 3)"}));
    return text_ + "}";
  }

 private:
  void Add(const std::string& text) { text_ += text; }
  std::size_t Pick(std::size_t count) { return random_() % count; }
  std::string One(std::initializer_list<const char*> texts) {
    return texts.begin()[Pick(texts.size())];
  }
  std::string Constant(double least) {
    return std::to_string(least + static_cast<double>(Pick(24)) / 8);
  }

  std::string Value(double least, bool over_life) {
    std::string first = Constant(least);
    const std::size_t kind = Pick(over_life ? 3 : 2);
    if (kind == 0) return first;
    if (kind == 1) return '"' + first + " + v.particle_random_" + One({"1", "2", "3", "4"}) + '"';
    std::string curve = R"({"curve": [[0, )" + first + "], [" + One({"0.25", "0.37"});
    curve += ", " + Constant(least);
    curve += "], [1, " + Constant(least) + "]]";
    curve += One({"", R"(, "interpolation": "smooth")", R"(, "mode": "pulse", "repeat": 2)"});
    return curve + "}";
  }

  std::string Vector(bool over_life) {
    std::string text;
    for (const char* before : {"[", ", ", ", "}) text += before + Value(-2, over_life);
    return text + "]";
  }

  std::mt19937 random_;
  std::string text_;
};

TEST_F(BedrockExport, WhatBedrockCanExpressComesBack) {
  for (unsigned seed = 0; seed < 80; ++seed) {
    const std::string modules = EmitterMaker(seed).Make();
    const RoundTrip trip = Export(modules);
    ASSERT_EQ(trip.problems, "") << modules;
    ASSERT_TRUE(PlayAlike(trip.ours, trip.back, 2e-3)) << seed << modules << trip.json;
  }
}

TEST_F(BedrockExport, UnitsAreBedrocks) {
  const Json file = Components(Export(R"("spawn": {"rate": 5, "max": 20},
    "shape": {"type": "box", "size": [2, 4, 6]}, "init": {"size": [0.5, 1], "velocity": [0, 0, -3]},
    "motion": {"acceleration": [1, -9, 2]}, "look": {"texture": "a.png", "rect": [1, 2, 3, 4]})"));
  EXPECT_EQ(file["minecraft:emitter_shape_box"],
            Parse(R"({"half_dimensions": [1, 2, 3], "direction": [0, 0, -1]})"));
  EXPECT_EQ(file["minecraft:particle_initial_speed"], Json(3));
  EXPECT_EQ(file["minecraft:particle_motion_dynamic"],
            Parse(R"({"linear_acceleration": [1, -9, 2]})"));
  EXPECT_EQ(file["minecraft:particle_appearance_billboard"],
            Parse(R"({"size": [0.25, 0.5], "facing_camera_mode": "rotate_xyz", "uv":
      {"texture_width": 8, "texture_height": 16, "uv": [1, 2], "uv_size": [3, 4]}})"));
}

TEST_F(BedrockExport, RangesAndOtherShapesKeepTheirDistributions) {
  const RoundTrip trip = Export(R"("spawn": {"bursts": [{"count": 1000}]},
    "shape": {"type": "cone", "angle": 120, "radius": 2},
    "init": {"speed": 1, "lifetime": {"min": 1, "max": 3, "bias": 1}, "size": {"min": 1, "max": 2}})");
  EXPECT_EQ(trip.problems, "");
  Playing playing(trip.back);
  const std::vector<ParticleState> born = playing.At(0);
  EXPECT_TRUE(AreUniform(born, [](const auto& p) { return std::sqrt((p.lifetime - 1) / 2); }));
  EXPECT_TRUE(AreUniform(born, [](const auto& p) { return p.size[0] - 1; }));
  EXPECT_TRUE(AreUniform(born, [](const auto& p) { return p.velocity[1] * 2 - 1; }));
  EXPECT_TRUE(AreUniform(born, [](const auto& p) {
    return std::pow(std::hypot(p.position[0], p.position[1], p.position[2]) / 2, 3);
  }));
  EXPECT_EQ(playing.First(0.5).size, born[0].size);
}

TEST_F(BedrockExport, SeveralEmittersBurstsAndEventsBecomeSeveralFiles) {
  const RoundTrip trip = ExportFile(R"({"emitters": [
    {"name": "shell", "spawn": {"bursts": [{"count": 1}]}, "init": {"velocity": [0, 4, 0]},
     "events": [{"on": "death", "do": {"emit": "star", "count": 12}}]},
    {"name": "star", "init": {"lifetime": 5}},
    {"name": "puff", "clock": {"delay": 0.25}, "init": {"lifetime": 5},
     "spawn": {"bursts": [{"count": 2, "interval": 0.5, "cycles": 3}]}}]})");
  EXPECT_EQ(trip.problems, "");
  Playing playing(trip.back);
  EXPECT_EQ(playing.At(0.1).size(), 1U);
  EXPECT_EQ(playing.At(0.9).size(), 5U);
  const std::vector<ParticleState> late = playing.At(2);
  EXPECT_EQ(late.size(), 18U);
  EXPECT_EQ(
      std::ranges::count_if(late, [](const auto& p) { return std::abs(p.position[1] - 4) < 0.01; }),
      12);
}

TEST_F(BedrockExport, StretchAndWeatherAreCarried) {
  const RoundTrip streak = Export(R"("spawn": {"rate": 5}, "look": {"stretch": 0.25},
    "init": {"size": 0.5, "speed": {"min": 2, "max": 8}})");
  EXPECT_EQ(streak.problems, "");
  EXPECT_TRUE(Contains(streak.json, "lookat_direction"));
  const ParticleState p = Playing(streak.back).First(0.5);
  EXPECT_TRUE(
      IsNear(p.size, {0.5 + std::hypot(p.velocity[0], p.velocity[1], p.velocity[2]) / 4, 0.5}));

  const RoundTrip rain = Export(R"("weather": {"area": [4, 6, 2], "count": 200, "size": 0.25,
    "velocity": [0, -3, 0], "color": "#336699"})");
  EXPECT_TRUE(Contains(rain.problems, "weather: Bedrock has none that follows the camera"));
  const std::vector<ParticleState> drops = Playing(rain.back).At(5);
  EXPECT_NEAR(static_cast<double>(drops.size()), 200, 3);
  EXPECT_TRUE(AreUniform(drops, [](const auto& drop) { return drop.position[0] / 4 + 0.5; }));
  EXPECT_TRUE(AreUniform(drops, [](const auto& drop) { return drop.position[1] / 6 + 0.5; }));
  EXPECT_TRUE(IsNear(drops.at(0).color, {0.2, 0.4, 0.6, 1}));
}

TEST_F(BedrockExport, ASingleChildKeepsItsVelocityAndWhatSubtractsIsDark) {
  folder_.Write("drop.fx.json", R"({"emitters": [{"spawn": {"bursts": [{"count": 1}]}}]})");
  const RoundTrip trip = Export(R"("spawn": {"bursts": [{"count": 1}]},
    "init": {"velocity": [2, 0, 0]}, "look": {"blend": "subtract", "color": "#40ff4033"},
    "events": [{"on": "death", "do": {"effect": "drop.fx.json", "inheritVelocity": 1}}])");
  EXPECT_FALSE(Contains(trip.problems, "inheritVelocity"));
  Playing playing(trip.back);
  EXPECT_TRUE(IsNear(playing.First(0.5).color, {0, 0, 0, 0.2}));
  EXPECT_TRUE(IsNear(playing.First(1.5).velocity, {2, 0, 0}));
}

TEST_F(BedrockExport, EachLossIsNamedAtItsPlace) {
  for (const auto& [modules, warning] : std::vector<std::pair<std::string, std::string>>{
           {R"("motion": {"forces": [{"type": "attractor"}]})", R"(type "attractor")"},
           {R"("motion": {"forces": [{"type": "vortex"}]})", R"(type "vortex")"},
           {R"("motion": {"forces": [{"type": "curl"}]})", R"(type "curl")"},
           {R"("motion": {"drag": [1, 2, 3]})", "each axis"},
           {R"("motion": {"drag": 1}, "look": {"stretch": 0.1})", "the present speed"},
           {R"("look": {"ribbon": {}})", R"("ribbon")"},
           {R"("look": {"trail": {}})", R"("trail")"},
           {R"("look": {"model": "emberbox:humanoid"})", R"("model")"},
           {R"("look": {"sort": false})", R"("sort")"},
           {R"("look": {"blend": "screen"})", "particles_add"},
           {R"("look": {"alpha": {"curve": "fadeOut", "input": "distance"}})", "camera_distance"},
           {R"("shape": {"type": "surface"})", "the entity's box"},
           {R"("shape": {"type": "surface"}, "look": {"surfacePatch": 2})", R"("surfacePatch")"},
           {R"("shape": {"type": "surface"}, "look": {"color": "surface"})", "it is white"},
           {R"("collide": {"radius": 2})", "over 0.5"},
           {R"("weather": {"sway": 1})", "cannot sway"}}) {
    const RoundTrip trip = Export(R"("spawn": {"rate": 5}, )" + modules);
    EXPECT_TRUE(trip.back) << modules;
    EXPECT_TRUE(Contains(trip.problems, warning));
    EXPECT_TRUE(Contains(trip.problems, "in.fx.json:1:"));
  }
}

TEST_F(BedrockExport, EveryShippedEffectIsWrittenAndReadsBack) {
  std::size_t count = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(SourcePath("samples/effects"))) {
    if (!entry.path().string().ends_with(".fx.json")) continue;
    const RoundTrip trip = ThroughBedrock(TempFolder(), Import(entry.path()));
    EXPECT_TRUE(trip.back) << entry.path() << trip.problems;
    EXPECT_FALSE(Contains(trip.back_problems, "unknown")) << entry.path();
    ++count;
  }
  EXPECT_GT(count, 40U);
}

}  // namespace
}  // namespace emberbox::test
