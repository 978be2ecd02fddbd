#include <algorithm>
#include <cmath>
#include <random>

#include "emberbox/converters/export.h"
#include "emberbox/internal/image.h"
#include "luanti_support.h"

namespace emberbox::test {
namespace {

struct Exported {
  std::string lua;
  std::string problems;
  EffectPtr ours;
  EffectPtr back;
};

Exported Export(const Mod& mod, const Imported& source,
                const converters::ExportOptions& options = {}) {
  Diagnostics diagnostics;
  if (!converters::ExportAsset(source.opened, mod / "out/fx.lua", options, diagnostics)) {
    return {.problems = source.problems + diagnostics.ToString()};
  }
  const Imported back = Import(mod / "out/fx.lua");
  EXPECT_TRUE(back.effect()) << back.problems;
  return {ReadText(mod / "out/fx.lua"), diagnostics.ToString(), source.effect(), back.effect()};
}

/// The emitter has the name that an import gives, so that it draws the same random numbers.
Exported Export(const Mod& mod, const std::string& modules, const std::string& file_fields = "") {
  return Export(mod, Import(mod.Write("in.fx.json", "{" + file_fields +
                                                        R"("emitters": [{"name": "spawner", )" +
                                                        modules + "}]}")));
}

/// Writes random emitters from what Luanti can express.
class EmitterMaker {
 public:
  explicit EmitterMaker(unsigned seed) : random_(seed) {}

  std::string Make() {
    const bool timed = Pick(3) > 0;
    std::string text =
        timed ? R"("clock": {"duration": 1.5}, "spawn": {"subStep": false, "scatter": 30})"
              : R"("spawn": {"subStep": false, "random": true, "rate": 25})";
    timed_ = timed;
    text += R"(, "shape": {"offset": )" + Value(3, -2);
    if (Pick(2) == 0) text += R"(, "type": "sphere", "surface": true, "radius": )" + Value(3, 0.25);
    text += R"(}, "init": {"lifetime": )" + Value(1, 0.5);
    text += R"(, "size": )" + Value(1, 0.25);
    text += R"(, "velocity": )" + Value(3, -2);
    if (Pick(2) == 0)
      text +=
          R"(, "aim": {"type": "line", "origin": [1, 2, 0], "strength": )" + Value(1, -1.5) + "}";
    text += R"(}, "motion": {"integrator": "midpoint", "acceleration": )" + Value(3, -2);
    text += R"(, "drag": )" + Value(3, 0);
    text += R"(, "jitter": )" + Value(3, -2);
    text += R"x(}, "look": {"texture": "a.png", "color": "#ff8040", "alpha": {"curve": "fadeOut",
      "input": "v.particle_age / (v.particle_lifetime + 0.1)")x";
    text += Pace() + "}";
    if (Pick(2) == 0) text += R"(, "frames": {"grid": [2, 4], "fps": 8})";
    return text + "}";
  }

 private:
  std::size_t Pick(std::size_t count) { return random_() % count; }

  std::string Constant(int width, double least) {
    std::string text;
    for (int i = 0; i < width; ++i) {
      text += (i > 0 ? ", " : "") + std::to_string(least + static_cast<double>(Pick(32)) / 8);
    }
    return width > 1 ? "[" + text + "]" : text;
  }

  std::string Pace() {
    constexpr std::array<const char*, 3> kPaces{"", R"(, "mode": "reverse", "start": 0.25)",
                                                R"(, "mode": "pulse", "repeat": 3)"};
    return kPaces[Pick(3)];
  }

  std::string Value(int width, double least) {
    std::string pace = Pace();
    pace +=
        pace.empty() ? R"(, "input": "emitter")" : R"(, "input": "v.particle_birth_time / 1.6")";
    const bool moves = timed_ && Pick(2) == 0;
    const auto end = [&] {
      const std::string first = Constant(width, least);
      return moves ? R"({"curve": [[0, )" + first + "], [1, " + Constant(width, least) + "]]" +
                         pace + "}"
                   : first;
    };
    std::string min = end();
    if (Pick(3) == 0) return min;
    const std::string max = end();
    return R"({"min": )" + min + R"(, "max": )" + max + R"(, "bias": )" + Constant(1, -2) + "}";
  }

  std::mt19937 random_;
  bool timed_ = false;
};

TEST(Export, WhatLuantiCanExpressComesBack) {
  const Mod mod;
  int compared = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Exported exported = Export(mod, EmitterMaker(seed).Make());
    // A tween that must aim below 0 to follow our line is held there, and says so.
    if (exported.problems.find("is safe only") != std::string::npos) continue;
    EXPECT_EQ(exported.problems, "") << seed;
    EXPECT_TRUE(PlayAlike(exported.ours, exported.back, 2e-3)) << seed << exported.lua;
    ++compared;
  }
  EXPECT_GT(compared, 50);
}

TEST(Export, ATableComesBackWithItsPoolAndFlicker) {
  const Mod mod;
  const Exported exported =
      Export(mod, mod.Run(R"(return {amount = 60, time = 2, vertical = true, glow = 3,
    acc_tween = {style = "flicker", reps = 2, {min = -1, max = 1}, {min = -5, max = 5}},
    collisiondetection = true, bounce = {min = 0.2, max = 0.6}, texpool = {"a.png^[sheet:2x2:1,0",
      {name = "a.png", blend = "sub", scale_tween = {style = "rev", 1, {x = 2, y = 3}}, alpha = 0.5,
       animation = {type = "vertical_frames", aspect_w = 2, aspect_h = 1, length = 0.5}}}})"));
  EXPECT_EQ(exported.problems, "");
  EXPECT_TRUE(PlayAlike(exported.ours, exported.back, 1e-5)) << exported.lua;
  for (const char* part :
       {"vertical = true", "glow = 3", R"(blend = "sub")", "bounce = {min = 0.2, max = 0.6}"}) {
    EXPECT_TRUE(Contains(exported.lua, part));
  }
}

TEST(Export, UnitsAreLuantis) {
  const Exported exported =
      Export(Mod(), R"("spawn": {"rate": 30}, "shape": {"type": "box", "size": [2, 0, 4]},
    "init": {"size": 0.25, "lifetime": 0.4, "direction": [0, 5, 0], "speed": {"min": 1, "max": 2}},
    "motion": {"damping": 0.9}, "look": {"size": {"curve": [[0, 1], [1, 3]]}})",
             R"("tickRate": 20,)");
  EXPECT_EQ(exported.problems, "");
  for (const char* part :
       {"amount = 29,", "time = 0,", "size = 2.5,", "glow = 14,", "scale_tween = {1, 3.5}",
        "pos = {min = {x = -1, y = 0, z = -2}, max = {x = 1, y = 0, z = 2}}",
        "vel = {min = {x = 0, y = 1, z = 0}, max = {x = 0, y = 2, z = 0}}",
        "drag = {x = 2, y = 2, z = 2}"}) {
    EXPECT_TRUE(Contains(exported.lua, part));
  }
}

TEST(Export, ABurstFromAPointKeepsItsSpeed) {
  const Exported exported =
      Export(Mod(), R"("spawn": {"bursts": [{"count": 50}]}, "init": {"speed": 3})");
  const auto particles = Playing(exported.back).At(0.1);
  EXPECT_EQ(particles.size(), 50U);
  for (const auto& p : particles)
    EXPECT_NEAR(std::hypot(p.velocity[0], p.velocity[1], p.velocity[2]), 3, 1e-3);
}

TEST(Export, AFrameFormulaBecomesAStrip) {
  const Mod mod;
  const Exported exported = Export(mod, R"("spawn": {"rate": 5}, "look": {"texture": "a.png",
    "sheet": [4, 4], "slot": 4, "frames": {"count": 3, "reverse": true}})");
  EXPECT_TRUE(Contains(exported.lua, "aspect_w = 2, aspect_h = 4, length = 1}"));
  const Texture strip = DecodeImage(AsBytes(ReadText(mod / "out/fx.png")), "").value();
  ASSERT_EQ(strip.height, 12U);
  for (int frame = 0; frame < 3; ++frame) {  // Slots 6, 5 and 4 start at x = 4, 2 and 0, and y = 4.
    EXPECT_TRUE(IsNear(strip.rgba.subspan(32 * frame, 2), {16.0 * (4 - 2 * frame), 64}));
  }
}

TEST(Export, EachLossIsNamed) {
  const Exported exported =
      Export(Mod(), R"("layer": "sparks", "clock": {"space": "local", "delay": 1},
    "spawn": {"rate": 20}, "shape": {"type": "cone"}, "init": {"speed": 2, "spin": 90},
    "motion": {"acceleration": [0, "v.particle_age", 0]}, "kill": {"inside": "water"},
    "events": [{"on": "death", "do": {"notify": "pop"}}],
    "look": {"color": {"gradient": ["#ff0000", "#0000ff"]}, "blend": "multiply", "facing": "emitterXZ",
             "size": {"curve": [[0, 0], [0.1, 1], [0.2, 0], [0.3, 1]]}})",
             R"("prewarm": 1, "params": {"heat": 1},)");
  for (const std::string field :
       {"layer", "clock.space", "clock.delay", "shape", "init.speed", "init.spin",
        "motion.acceleration", "kill", "events", "look.color", "look.blend", "look.facing",
        "look.size", "prewarm", "params"}) {
    EXPECT_TRUE(Contains(exported.problems, "warning: " + field + ": Luanti"));
  }
  EXPECT_TRUE(Contains(exported.problems, "in.fx.json:3:"));
}

TEST(Export, WindBrightnessAndWeatherAreCarried) {
  const Mod mod;
  const Exported blown =
      Export(mod, R"("spawn": {"bursts": [{"count": 1}]}, "init": {"lifetime": 9},
    "motion": {"forces": [{"type": "wind", "velocity": [3, 0, -1], "strength": 2}]},
    "look": {"color": "#ff8040", "brightness": 0.5, "sort": false})");
  EXPECT_EQ(blown.problems, "");
  EXPECT_TRUE(Contains(blown.lua, "^[multiply:#804020"));
  EXPECT_TRUE(IsNear(Playing(blown.back).First(8).velocity, {3, 0, -1}, 1e-3));

  const Exported rain = Export(mod, R"("weather": {"area": [4, 6, 2], "count": 200, "size": 0.25,
    "velocity": [0, -3, 0]})");
  EXPECT_TRUE(Contains(rain.problems, "weather: Luanti has none that follows the camera"));
  Playing falling(rain.back);
  const std::vector<ParticleState> drops = falling.At(5);
  EXPECT_NEAR(static_cast<double>(drops.size()), 200, 45);
  EXPECT_TRUE(AreUniform(drops, [](const auto& p) { return p.position[0] / 4 + 0.5; }));
  EXPECT_TRUE(AreUniform(drops, [](const auto& p) { return p.position[1] / 6 + 0.5; }));
  EXPECT_TRUE(IsNear(drops.at(0).size, {0.25, 0.25}));
}

TEST(Export, ForcesBandsModelsAndSurfacesAreNamed) {
  const Mod mod;
  for (const auto& [modules, warning] : std::vector<std::pair<std::string, std::string>>{
           {R"("motion": {"forces": [{"type": "attractor"}]})", R"(type "attractor")"},
           {R"("motion": {"forces": [{"type": "vortex"}]})", R"(type "vortex")"},
           {R"("motion": {"forces": [{"type": "curl"}]})", R"(type "curl")"},
           {R"("look": {"stretch": 0.1})", "look.stretch: Luanti"},
           {R"("look": {"ribbon": {}})", "look.ribbon: Luanti"},
           {R"("look": {"trail": {}})", "look.trail: Luanti"},
           {R"("look": {"model": "emberbox:humanoid"})", "look.model: Luanti"},
           {R"("look": {"sort": true})", "look.sort: Luanti"},
           {R"("shape": {"type": "surface"})", "shape: Luanti has no such shape"},
           {R"("shape": {"type": "surface"}, "look": {"surfacePatch": 2})", "look.surfacePatch"},
           {R"("shape": {"type": "surface"}, "look": {"color": "surface"})", "model's surface"},
           {R"("weather": {"sway": 1})", "cannot sway"}}) {
    const Exported exported = Export(mod, R"("spawn": {"rate": 5}, )" + modules);
    EXPECT_TRUE(exported.back) << modules;
    EXPECT_TRUE(Contains(exported.problems, warning));
  }
}

TEST(Export, NothingThatHangsOrAbortsAClientIsWritten) {
  const Exported exported = Export(Mod(), R"("spawn": {"rate": 1e6, "max": 1e6},
    "init": {"lifetime": {"min": 1, "max": 3}, "size": 50, "velocity": 1e30}, "motion": {"drag": 500}, "collide": {},
    "look": {"texture": "a.png", "sprites": [{"frames": {"strip": [1, 99], "loops": 2}},
                                             {"frames": {"grid": [2, 2], "fps": 5000}}]})");
  for (const char* part :
       {"amount = 7999,", "aspect_w = 8, aspect_h = 16, length = 1}", "frame_length = 0.002}",
        "drag = {x = 30,", "vel = {x = 1000000,", R"(texture = "fx.png",)"}) {
    EXPECT_TRUE(Contains(exported.lua, part));
  }
  EXPECT_FALSE(Contains(exported.lua, "collisiondetection"));
}

TEST(Export, SettingsApplyAndNamesStayText) {
  const Mod mod;
  const Imported source = Import(mod.Write("in.fx.json", R"({"params": {"heat": 1}, "emitters": [
    {"name": "a\nerror('ran') --[[", "spawn": {"rate": "10 * v.heat"}}, {"spawn": {"rate": 4}}]})"));
  const Exported exported = Export(mod, source, {.player = {.settings = {{"heat", "3"}}}});
  EXPECT_TRUE(Contains(exported.lua, "amount = 29,"));
  ASSERT_TRUE(exported.back);
  EXPECT_EQ(exported.back->emitters().size(), 2U);
}

TEST(Export, AModCanStartItAtAPosition) {
  const Mod mod;
  const Exported exported =
      Export(mod, R"("spawn": {"bursts": [{"count": 9}]}, "init": {"speed": 2})");
  const Imported started = mod.Run("(function()\n" + exported.lua + "end)()(vector.new(50, 0, 0))");
  ASSERT_TRUE(started.effect()) << started.problems;
  const ParticleState p = Playing(started.effect()).First(0.5);
  EXPECT_NEAR(std::hypot(p.position[0] - 50, p.position[1], p.position[2]), 2 * p.age + 0.01, 0.01);
}

TEST(Export, AServerWithNoClipModeGetsAlpha) {
  const Mod mod;
  const Exported exported = Export(mod, R"("spawn": {"rate": 9}, "look": {"blend": "cutout"})");
  for (const std::string features : {"{}", "{particle_blend_clip = true}"}) {
    const Imported run = mod.Run("core.features = " + features + "; error((function()\n" +
                                 exported.lua + "end)().texture.blend)");
    EXPECT_TRUE(Contains(run.problems, features == "{}" ? "Lua: alpha" : "Lua: clip"));
  }
}

TEST(Export, EveryShippedEffectIsWrittenAndReadsBack) {
  const Mod mod;
  std::size_t count = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(SourcePath("samples/effects"))) {
    if (!entry.path().string().ends_with(".fx.json")) continue;
    const Exported exported = Export(mod, Import(entry.path()));
    EXPECT_TRUE(exported.back) << entry.path() << exported.problems;
    ++count;
  }
  EXPECT_GT(count, 40U);
}

}  // namespace
}  // namespace emberbox::test
