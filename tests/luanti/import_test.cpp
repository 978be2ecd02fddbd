#include <algorithm>
#include <cmath>
#include <map>

#include "emberbox/internal/files.h"
#include "luanti_support.h"

namespace emberbox::test {
namespace {

std::vector<double> Texel(const EffectPtr& effect, std::uint32_t x, std::uint32_t y) {
  const Texture& texture = *effect->textures()[0];
  const auto texel = texture.rgba.subspan(4 * (y * texture.width + x), 4);
  return {texel.begin(), texel.end()};
}

TEST(Tables, AmountAndTime) {
  const Mod mod;
  EXPECT_EQ(Playing(mod.Table("amount = 3000, time = 2, exptime = 9")).At(2.1).size(), 3000U);
  // An endless one bears amount + 1 a second: 2,000 in 200 s, give or take 45.
  const auto alive = Playing(mod.Table("amount = 9, time = 0, exptime = 300")).At(200).size();
  EXPECT_NEAR(static_cast<double>(alive), 2000, 135);
}

TEST(Tables, RangesKeepTheirBiasAndTheDefaultOfAMissingEnd) {
  const auto particles =
      Playing(Mod().Table(
                  "amount = 2000, time = 0.1, minsize = 2, pos = {min = 0, max = 4, bias = -1}"))
          .At(0.2);
  EXPECT_TRUE(AreUniform(particles, [](const auto& p) { return (p.size[0] - 0.1) / 0.1; }));
  EXPECT_TRUE(
      AreUniform(particles, [](const auto& p) { return std::sqrt(1 - p.position[1] / 4); }));
  EXPECT_NE(particles[0].position[0], particles[0].position[1]);
}

TEST(Tables, TweensRunOverATenthOfASecondMore) {
  const Mod mod;
  const std::string timing = "amount = 50, time = 0.9, exptime = 1.9, ";
  for (const auto& p :
       Playing(mod.Table(timing + R"(pos_tween = {0, 7, 10}, vel_tween = {style = "rev", 0, 0},
      size_tween = {style = "pulse", start = 0.5, 10, 20},
      texture = {name = "a.png", alpha_tween = {1, 0}, scale_tween = {1, {x = 1, y = 3}}})"))
           .At(1)) {
    const double born = 1 - p.age;
    const double size = 2 - std::abs(4 * std::max(born - 0.5, 0.0) - 1);
    EXPECT_NEAR(p.position[0], 10 * born, 1e-3);
    EXPECT_NEAR(p.color[3], 1 - p.age / 2, 1e-3);
    EXPECT_TRUE(IsNear(p.size, {size, size * (1 + p.age)}, 1e-3));
  }
  const EffectPtr endless =
      mod.Table(R"(amount = 50, time = 0, pos_tween = {style = "rev", 1, 2})");
  EXPECT_EQ(Playing(endless).First(0.5).position[0], 2);
}

TEST(Tables, AFlickerIsDrawnOnceForAParticle) {
  for (const auto& p : Playing(Mod().Table(R"(amount = 20, time = 0.9, exptime = 3,
      acc_tween = {style = "flicker", 0, 10})"))
                           .At(2)) {
    const double pulse = 10 * (1 - std::abs(2 * (2 - p.age) - 1));
    const double acceleration = p.velocity[0] / p.age;
    EXPECT_NEAR(acceleration, 0.85 * pulse, 0.15 * pulse + 1e-3);
    EXPECT_NEAR(p.position[0], acceleration * p.age * p.age / 2, 1e-3);
  }
}

TEST(Tables, AttractorsActOnceAtBirth) {
  const Mod mod;
  const auto born = [&](const std::string& attract) {
    return Playing(mod.Table("time = 0.01, pos = {x=1, y=2, z=3}, attract = {" + attract + "}"))
        .First(0.2);
  };
  EXPECT_TRUE(IsNear(born("kind = 'point', strength = 2").velocity, {-2, -4, -6}));
  EXPECT_EQ(born("kind = 'point', strength = 2").lifetime, 0.5F);
  EXPECT_EQ(born("kind = 'point', strength = 2, die_on_contact = false").lifetime, 1);
  EXPECT_TRUE(IsNear(born("kind = 'line', strength = -1, direction = {x=0, y=5, z=0}").velocity,
                     {1, 0, 3}));
  EXPECT_TRUE(
      IsNear(born("kind = 'plane', strength = 1, origin = 1, direction = {x=0, y=0, z=1}").velocity,
             {0, 0, -2}));
}

TEST(Tables, RadiusIsAnEvenShell) {
  const auto particles = Playing(Mod().Table("amount = 2000, time = 0.1, radius = 2")).At(0.2);
  EXPECT_TRUE(AreUniform(particles, [](const auto& p) { return p.position[2] / 4 + 0.5; }));
}

TEST(Tables, ABounceReversesTheFastestAxis) {
  const BoxHost ground;
  const std::string falls =
      "pos = {x=0, y=0.29, z=0}, velocity = {x=4, y=-1, z=0}, size = 4, collisiondetection = "
      "true, ";
  const Mod mod;
  const ParticleState bounced = Playing(mod.Table(falls + "bounce = 0.5"), &ground).First(0.1);
  EXPECT_TRUE(IsNear(bounced.velocity, {-2, -1, 0}));
  const ParticleState slid = Playing(mod.Table(falls), &ground).First(0.5);
  EXPECT_TRUE(IsNear(slid.position, {2, 0.2, 0}, 2e-3));
  EXPECT_TRUE(Playing(mod.Table(falls + "collision_removal = true"), &ground).At(0.5).empty());
}

TEST(Tables, Animations) {
  const Mod mod;
  const auto uv = [&](const std::string& animation, double time) {
    return Playing(mod.Table("expirationtime = 3, animation = {" + animation + "}")).First(time).uv;
  };
  EXPECT_TRUE(IsNear(uv("type = 'vertical_frames', aspect_w = 2, aspect_h = 1, length = 2", 1.1),
                     {0, 0.5, 1, 0.75}));
  EXPECT_TRUE(IsNear(uv("type = 'sheet_2d', frames_w = 2, frames_h = 2, frame_length = 0.5", 2.6),
                     {0.5, 0, 1, 0.5}));
  // Two loops in a life of 3.8 s take 2 s each.
  Playing loops(mod.Table(R"(time = 0.01, exptime = 3.8,
      animation = {type = "sheet_2d", frames_w = 2, frames_h = 2, frame_length = -2})"));
  EXPECT_TRUE(IsNear(loops.First(3.2).uv, {0, 0.5, 0.5, 1}));
}

TEST(Tables, NodesBreakIntoRandomPieces) {
  const EffectPtr effect =
      Mod().Table("amount = 200, time = 0.01, size = 0, node = {name = 'default:dirt'}");
  EXPECT_TRUE(effect->FindParam("node"));
  std::map<float, int> sizes;
  for (const ParticleState& particle : Playing(effect).At(0.1)) {
    ++sizes[particle.size[0] * 64];
    EXPECT_NEAR(particle.uv[2] - particle.uv[0], particle.size[0] * 2, 1e-5);
  }
  EXPECT_EQ(sizes.size(), 9U);
  EXPECT_EQ(sizes.rbegin()->first, 8);
}

TEST(Tables, Modifiers) {
  const Mod mod;
  const auto with = [&](const std::string& texture) {
    return mod.Table("velocity = 0, texture = '" + texture + "'");
  };
  const ParticleState cell = Playing(with("a.png^[sheet:2x4:1,2^[multiply:#ff8000")).First(0);
  EXPECT_TRUE(IsNear(cell.uv, {0.5, 0.5, 1, 0.75}));
  EXPECT_TRUE(IsNear(cell.color, {1, 128 / 255.0, 0, 1}));
  // The chart's texel (2, 4) is 32, 64, 200.
  EXPECT_TRUE(IsNear(Texel(with("a.png^[colorize:#f00:51"), 2, 4), {76.6, 51.2, 160, 255}, 1));
  EXPECT_TRUE(IsNear(Texel(with("a^[colorize:darkgrey"), 2, 4), {169, 169, 169, 255}));
  EXPECT_TRUE(IsNear(Texel(with("a.png^[colorize:blue#80:alpha"), 2, 4), {0, 0, 255, 128}));
  const EffectPtr chain = with("(a.png^[resize:4x4)^[sheet:2x2:1,1^[multiply:#808080");
  EXPECT_EQ(chain->textures()[0]->width, 2U);
  EXPECT_TRUE(IsNear(Texel(chain, 1, 0), {48, 64, 100, 255}, 1));
  const Imported rest = mod.Run("return {texture = 'a.png^[brighten^(b.png^[invert:r)'}");
  EXPECT_TRUE(Contains(rest.problems, R"(modifier "[brighten" is not applied)"));
  EXPECT_TRUE(Contains(rest.problems, R"x(overlay "(b.png^[invert:r)" is not applied)x"));
}

TEST(Tables, TexturesAreFoundInTheModAndNeverByPath) {
  const Mod mod;
  mod.Write("textures/b.png", ChartPng(2, 2));
  EXPECT_EQ(Import(mod.Write("src/fx.lua", "return {texture = 'b.png'}")).problems, "");
  const std::string elsewhere = PathToUtf8(mod.Write("private/c.png", ChartPng(2, 2)));
  EXPECT_TRUE(mod.Table("texture = '" + elsewhere + "'")->textures()[0]->placeholder);
}

TEST(Tables, WhatFreezesOrAbortsAClientIsReported) {
  const Mod mod;
  const Imported misspelt = mod.Run(R"(return {texture = "a.png",
  animation = {type = "sheet_2d", frames_w = 2, frames_h = 2, frame_lenght = 0.1}})");
  EXPECT_FALSE(misspelt.effect());
  EXPECT_TRUE(Contains(misspelt.problems, "effect.lua:2:3: error: this animation would hang"));
  EXPECT_TRUE(Contains(misspelt.problems, R"(did you mean "frame_length"?)"));
  const Imported bare = mod.Run("return {amount = 5}");
  EXPECT_TRUE(Contains(bare.problems, "there is no texture"));
  EXPECT_FALSE(Playing(bare.effect()).At(1).empty());
}

TEST(Tables, AllProblemsAreReportedAtOnce) {
  const Imported bad = Import(Mod().Write("bad.luanti.json", R"({"time": -1, "pos": "here",
"texture": {"name": "a.png", "blend": "burn"}, "size_tween": {"style": "up", "1": 2}})"));
  EXPECT_FALSE(bad.effect());
  for (const char* part : {":1:10: error: \"time\"", ":1:21: error: \"pos\"",
                           ":2:39: error: \"blend\"", "\"style\""}) {
    EXPECT_TRUE(Contains(bad.problems, part));
  }
}

TEST(Scripts, CallsWithVectorsAndOldArguments) {
  const Imported imported = Mod().Run(R"(
    local up = vector.new(0, 1, 0)
    local def = {texture = "a.png", velocity = vector.rotate(vector.new(0, 0, 2), up * (math.pi / 2))}
    for i = 1, 2 do def.pos = vector.offset(pos, i, 0, 0) + up; core.add_particle(def) end
    minetest.add_particlespawner(3, 0.01, up, up, -up, -up, 0, 0, 2, 2, 5, 5, false, "a.png"))");
  ASSERT_EQ(imported.problems, "");
  const auto particles = Playing(imported.effect()).At(0.5);
  ASSERT_EQ(particles.size(), 5U);
  EXPECT_TRUE(IsNear(particles[0].velocity, {0, -1, 0}));
  EXPECT_TRUE(IsNear(particles[0].size, {0.5, 0.5}));
  EXPECT_TRUE(IsNear(particles[3].position, {0, 1, 0}));
  EXPECT_TRUE(IsNear(particles[4].position, {1, 1, 0}));
}

TEST(Scripts, LibrariesWorkAndRepeat) {
  const Mod mod;
  const std::string script = R"(
    local t, keys = {3, 1, 2}, ""
    table.insert(t, 5); table.insert(t, 1, 4); table.sort(t)
    assert(table.remove(t, 2) == 2 and table.remove(t) == 5 and table.concat(t) == "134")
    for key in pairs({b = 1, c = 1, a = 1}) do keys = keys .. key end
    assert(keys == "abc" and ("x=12,y=-3"):match("^x=(%d+),y=(%-?%d+)$") == "12")
    assert(("a.b"):find(".", 1, true) == 2 and ("a-b"):gsub("%-", "_") == "a_b")
    math.randomseed(os and os.time() or 1)
    return {amount = 9, time = 0.1, pos = math.random(), size = math.random(1.5, 90), texture = "a.png"})";
  const Imported first = mod.Run(script);
  EXPECT_TRUE(PlayAlike(first.effect(), mod.Run(script).effect())) << first.problems;
  EXPECT_TRUE(Contains(first.problems, R"("math.random" is drawn as the script runs)"));
}

TEST(Scripts, SettingsHaveTheirDefaults) {
  const Imported imported = Mod().Run(R"(local on = core.settings:get_bool("sparks", true)
    return {amount = on and tonumber(minetest.settings:get("count") or 7), time = 0.1})");
  EXPECT_TRUE(Contains(imported.problems, R"("count" is a setting)"));
  EXPECT_EQ(Playing(imported.effect()).At(0.5).size(), 7U);
}

TEST(Scripts, NothingOutsideIsWithinReach) {
  const Mod mod;
  const Imported absent = mod.Run(R"(
    for _, name in ipairs({"io", "os", "load", "loadstring", "loadfile", "dofile", "require",
                           "package", "debug", "coroutine"}) do assert(_G[name] == nil, name) end
    assert(string.dump == nil)
    return {})");
  EXPECT_TRUE(absent.effect()) << absent.problems;
  EXPECT_TRUE(Contains(mod.Run("\x1bLuaT").problems, "attempt to load a binary chunk"));
  EXPECT_TRUE(Contains(mod.Run("local a\nreturn {a b}").problems,
                       "effect.lua:2:1: error: Lua: '}' expected"));
  EXPECT_TRUE(Contains(mod.Run("\n\n  io.open('x')").problems,
                       "effect.lua:3:3: error: Lua: attempt to index"));
}

TEST(Scripts, RunawaysAreStopped) {
  const Mod mod;
  for (const auto& [script, cause] : std::vector<std::pair<const char*, const char*>>{
           {"local function f() while true do end end while true do xpcall(f, f) end",
            "instructions"},
           {"table.move({}, 1, 1e15, 2)", "instructions"},
           {"local s = 'x' while true do s = s .. s end", "64 MiB"},
           {"string.rep('', 1e15)", "64 MiB"},
           {"local function f() return 1 + f() end f()", "Lua: "},
           {"string.find(('a'):rep(200), ('a*'):rep(20) .. 'b')", "could take too long"},
           {"setmetatable({}, {__gc = function() while true do end end})", "finalisers"},
           {"local t = {} t.pos = t return t", "holds itself"},
           {"return 1", "returns no table"}}) {
    const Imported imported = mod.Run(script);
    EXPECT_FALSE(imported.effect()) << script;
    EXPECT_TRUE(Contains(imported.problems, cause));
  }
}

TEST(Scripts, AFoldersOtherScriptsAreSkipped) {
  const Mod mod;
  mod.Write("init.lua",
            "core.register_node('a:b', {on_punch = function() core.add_particle({}) end})");
  mod.Write("util.lua", "return {version = 2}");
  mod.Write("fire.lua", "return {amount = 2, texture = 'a.png'}");
  mod.Write("smoke.json", R"({"amount": 2, "texture": "a.png"})");
  Diagnostics diagnostics;
  const auto assets =
      converters::FindAssets(std::vector{PathToUtf8(mod.path())}, {}, diagnostics).assets;
  ASSERT_EQ(assets.size(), 2U);
  EXPECT_EQ(assets[0].name + " " + assets[1].name, "fire smoke");
}

TEST(Corpus, EveryTablePlaysWithItsWarnings) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  // None comes with its images, and warnings of those are left out here.
  std::map<std::string, std::vector<std::string>> expected{
      {"ball_lightning", {"\"attached\""}},
      {"blossom", {"need its image"}},
      {"boss_sparkle", {"key \"scale\"", "\"attached\""}},
      {"crumble", {"need its image"}},
      {"crystal_burst", {}},
      {"fire_breath", {}},
      {"frost_burst", {"first and last of the 9"}},
      {"ice_breath", {}},
      {"projectile_trail", {"\"scale\" beside \"scale_tween\"", "\"attached\""}},
      {"pt02_full", {"\"node\""}},
      {"red_spark", {"need its image"}},
      {"rising_items", {}},
      {"sp02_tweens", {}},
      {"sp03_point_attractor", {"\"radius\""}},
      {"sp05_plane_texpool", {"need its image"}},
      {"sp06_node", {"\"node\""}},
      {"sp07_defaults", {}},
      {"sp08_attached", {"\"attached\"", "attractor is attached", "inverts this timing"}},
      {"splash", {}},
      {"spores", {"key \"1\""}}};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(*CorpusFolder())) {
    const converters::FileFormat* format = converters::FormatOfPath(entry.path());
    if (format == nullptr || !format->name.starts_with("luanti")) continue;
    SCOPED_TRACE(entry.path());
    const auto warnings = expected.extract(converters::NameOfFile(entry.path()));
    ASSERT_TRUE(warnings);
    const Imported imported = Import(entry.path());
    std::size_t missing = 0;
    for (std::size_t at = 0;
         (at = imported.problems.find("cannot be found", at + 1)) != std::string::npos;) {
      ++missing;
    }
    EXPECT_EQ(imported.warnings - missing, warnings.mapped().size()) << imported.problems;
    for (const std::string& part : warnings.mapped())
      EXPECT_TRUE(Contains(imported.problems, part));
    Playing playing(imported.effect());
    std::size_t seen = 0;
    for (int step = 1; step <= 15; ++step) seen += playing.At(step * 0.15).size();
    EXPECT_GT(seen, 0U);
  }
  EXPECT_TRUE(expected.empty());
}

}  // namespace
}  // namespace emberbox::test
