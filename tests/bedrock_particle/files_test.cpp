// Resource packs, the irregularities of real files, and faults that users have met in other tools.

#include <algorithm>
#include <map>

#include "emberbox/converters/export.h"
#include "particle_support.h"

namespace emberbox::test {
namespace {

std::uint32_t TextureWidth(const EffectPtr& effect) {
  const Playing playing(effect);
  ParticleDrawList list;
  playing.world.Draw({}, list);
  return list.batches.at(0).texture->width;
}

std::string Starting(const std::string& child, std::string_view identifier = "test:a") {
  return ParticleFile(
      R"("@particle_lifetime_events": {"creation_event": "e"})",
      R"("events": {"e": {"particle_effect": {"type": "emitter", "effect": ")" + child + "\"}}}",
      identifier);
}

TEST(Packs, TexturesAreFoundFromThePacksRootInAnyLetterCase) {
  const TempFolder pack;
  const auto file = pack.Write("particles/fire/big/a.particle.json", ParticleFile(""));
  const Imported missing = Import(file);
  EXPECT_TRUE(
      Contains(missing.problems, R"(texture "textures/a" cannot be found, so discs stand in)"));
  EXPECT_TRUE(missing.effect());
  pack.Write("Textures/A.PNG", ChartPng(5, 3));
  const Imported found = Import(file);
  EXPECT_EQ(found.problems, "");
  EXPECT_EQ(TextureWidth(found.effect()), 5U);
}

TEST(Packs, ChildrenAreFoundByIdentifierAndNotByFileName) {
  const ResourcePack pack;
  pack.Write("particles/b.json", ParticleFile("", "", "test:decoy"));
  pack.Write("particles/deep/other.json",
             ParticleFile(R"("@emitter_rate_instant": {"num_particles": 5})", "", "Test:B"));
  const Imported parent = pack.Run(Starting("test:b"));
  EXPECT_EQ(parent.problems, "");
  EXPECT_EQ(Playing(parent.effect()).At(0.5).size(), 6U);
  EXPECT_TRUE(
      Contains(pack.Run(Starting("test:c")).problems, R"(effect "test:c" cannot be found)"));
}

TEST(Packs, AConvertedEffectTakesItsChildrenAndTexturesAlong) {
  const TempFolder out;
  {
    const ResourcePack pack;
    pack.Write("particles/b.json", ParticleFile("", "", "test:b"));
    for (const char* name : {"ours/a.fx.json", "theirs/a.particle.json"}) {
      Diagnostics diagnostics;
      EXPECT_TRUE(converters::ExportAsset(pack.Run(Starting("test:b")).opened, out / name, {},
                                          diagnostics));
    }
  }
  for (const char* name : {"ours/a.fx.json", "theirs/a.particle.json"}) {
    const Imported moved = Import(out / name);
    EXPECT_EQ(moved.problems, "");
    EXPECT_EQ(Playing(moved.effect()).At(0.5).size(), 2U);
    EXPECT_EQ(TextureWidth(moved.effect()), 8U);
  }
}

TEST(Packs, ACycleOfChildrenEnds) {
  const ResourcePack pack;
  pack.Write("particles/b.json", Starting("test:a", "test:b"));
  const Imported cycle = pack.Run(Starting("test:b"));
  ASSERT_TRUE(cycle.effect()) << cycle.problems;
  Playing playing(cycle.effect());
  const std::size_t count = playing.At(1).size();
  EXPECT_GT(count, 2U);
  EXPECT_EQ(playing.At(2).size(), count);
}

TEST(Files, IrregularOnesAreRead) {
  const ResourcePack pack;
  const Imported imported = pack.Run("\xEF\xBB\xBF// A comment\r\n" + ParticleFile(R"x(/* Another */
    "@emitter_shape_point": {"offset": [9, 9, 9],
      "offset": ["1.5", "MATH.Max(0.5f, 0)", "Variable.ParticleAge - 2",],})x"));
  ASSERT_TRUE(imported.effect()) << imported.problems;
  EXPECT_TRUE(IsNear(Playing(imported.effect()).First(0).position, {1.5, 0.5, -2}));
}

TEST(Files, WhatTheGameSuppliesBecomesAParam) {
  const ResourcePack pack;
  const Imported imported = pack.Run(
      ParticleFile(R"("@emitter_shape_point": {"offset": ["v.direction.x", "v.high ?? 3", 0]})"));
  EXPECT_TRUE(Contains(imported.problems, R"("v.direction.x" comes from the game)"));
  const std::array params{ParamValue{imported.effect()->FindParam("direction.x").value(), 2}};
  EXPECT_TRUE(
      IsNear(Playing(imported.effect(), nullptr, {.params = params}).First(0).position, {2, 3, 0}));
}

TEST(Files, ProblemsNameTheirPlace) {
  const ResourcePack pack;
  for (const auto& [components, problem] : std::map<std::string, std::string>{
           {R"("@emitter_shape_cone": {})", "emitter_shape_cone"},
           {R"("@particle_initial_speed": "2 +* 3")", "error"},
           {R"("@particle_appearance_tinting": {"color": "#12"})", "is not #RRGGBB"},
           {R"("@emitter_lifetime_once": {}, "@emitter_lifetime_looping": {})",
            "is ignored beside"}}) {
    const Imported imported = pack.Run(ParticleFile(components));
    EXPECT_TRUE(Contains(imported.problems, problem));
    EXPECT_TRUE(Contains(imported.problems, "a.json:4:"));
  }
}

TEST(Reports, OpeningAndSavingChangesNothingButTheTexturesPath) {
  const ResourcePack pack;
  std::string text =
      ParticleFile(R"("@particle_initial_speed": 1.50, "mod:own": {"x": 1} /* hi */)");
  const RoundTrip trip = ThroughBedrock(pack, pack.Run(text));
  text.replace(text.find("textures/a"), 10, "textures/particle/fx");
  EXPECT_EQ(trip.json, text);
}

TEST(Reports, AnEffectWithNoMotionComponentDoesNotGainOne) {
  const ResourcePack pack;
  Diagnostics diagnostics;
  ASSERT_TRUE(
      converters::ExportAsset(pack.Run(ParticleFile(R"("@particle_initial_speed": 2)")).opened,
                              pack / "a.fx.json", {}, diagnostics));
  const RoundTrip trip = ThroughBedrock(pack, Import(pack / "a.fx.json"));
  EXPECT_EQ(trip.problems, "");
  EXPECT_TRUE(Contains(trip.json, R"("minecraft:particle_initial_speed": 2)"));
  EXPECT_FALSE(Contains(trip.json, "particle_motion"));
}

TEST(Reports, ANegativeSizeIsHiddenAndLinted) {
  const ResourcePack pack;
  const Imported imported =
      pack.Run(ParticleFile(R"("@particle_appearance_billboard": {"size": [-1, -1]})"));
  EXPECT_TRUE(Contains(imported.problems, "the size is negative"));
  EXPECT_TRUE(IsNear(Playing(imported.effect()).First(0).size, {0, 0}));
}

TEST(Reports, AccelerationHasOneHandednessInEverySpace) {
  const ResourcePack pack;
  for (const std::string space : {"", R"("position": true, "rotation": true)"}) {
    const EffectPtr effect =
        pack.Make(R"("@particle_motion_dynamic": {"linear_acceleration": [1, 2, 3]},
      "@emitter_local_space": {)" +
                  space + "}");
    EXPECT_TRUE(IsNear(Playing(effect).First(1).velocity, {1, 2, 3}));
  }
}

TEST(Corpus, EveryParticleFileConvertsWithItsWarnings) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  const std::string texture = "so discs stand in";
  const std::map<std::string, std::vector<std::string>> all{
      {"air_burst", {texture}},
      {"blockoverlay_xz",
       {"v.face_color.r", "v.face_color.g", "v.face_color.b", "v.face_color.a", "v.width",
        "v.height", "v.lifetime"}},
      {"colour_expression", {texture, "v.size"}},
      {"curvy_particle", {}},
      {"default_placeholder", {texture}},
      {"divine_ascent", {texture, "turn with it too", "divine_ascent_trail.particle.json"}},
      {"divine_ascent_trail", {texture}},
      {"diviner_aura", {texture, "q.is_sneaking"}},
      {"drop_splash", {texture}},
      {"drops", {texture, "drop_splash.particle.json"}},
      {"dust", {}},
      {"electric_stunned", {texture, "v.duration", "v.size.x", "v.size.y", "v.size.z"}},
      {"elven_arrow_impact", {}},
      {"elven_aura", {"q.is_sneaking"}},
      {"fire", {texture}},
      {"fortress_hss_marker", {texture}},
      {"loading", {texture}},
      {"outline",
       {texture, "v.dot_color.r", "v.dot_color.g", "v.dot_color.b", "v.dot_color.a", "v.lifetime"}},
      {"paint", {}},
      {"rain", {texture}},
      {"rainbow", {texture}},
      {"rgb_transition", {texture, "v.size"}},
      {"sparkles", {}},
      {"ternary", {texture, "v.size"}},
      {"trail", {texture}},
      {"vine_break", {texture}},
      {"voidwalker_beelzebub_0", {texture}},
      {"voidwalker_beelzebub_1", {texture}},
      {"voidwalker_beelzebub_3", {texture}},
      {"voidwalker_beelzebub_phase_0",
       {"beelzebub_2\" cannot be found", "beelzebub_0.particle.json"}},
      {"wave", {}}};
  std::size_t seen = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(*CorpusFolder() / "effects")) {
    const std::filesystem::path& path = entry.path();
    if (path.parent_path().filename() != "particles" || path.extension() != ".json") continue;
    SCOPED_TRACE(path);
    ++seen;
    const std::vector<std::string>& warnings = all.at(converters::NameOfFile(path));
    const Imported imported = Import(path, "bedrock-particle");
    EXPECT_EQ(imported.warnings, warnings.size()) << imported.problems;
    for (const std::string& part : warnings) EXPECT_TRUE(Contains(imported.problems, part));

    const TempFolder out;
    Diagnostics diagnostics;
    ASSERT_TRUE(converters::ExportAsset(imported.opened, out / "a.fx.json", {}, diagnostics));
    const RoundTrip trip = ThroughBedrock(out, Import(out / "a.fx.json"));
    ASSERT_TRUE(trip.back) << trip.problems;
    Playing theirs(imported.effect());
    Playing ours(trip.ours);
    EXPECT_EQ(ours.At(0.5).size(), theirs.At(0.5).size());
  }
  EXPECT_EQ(seen, all.size());
}

}  // namespace
}  // namespace emberbox::test
