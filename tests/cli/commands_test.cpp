// Usage, and the commands that only read: check, dump and info.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "program.h"

namespace emberbox::test {
namespace {

using Usage = Program;
using Check = Program;
using Dump = Program;
using Info = Program;

const Json& Named(const Json& list, std::string_view name) {
  const auto found =
      std::ranges::find(list.items(), name, [](const Json& item) { return item["name"].string(); });
  return list[static_cast<std::size_t>(found - list.items().begin())];
}

TEST_F(Usage, MistakesExitWith2AndSayWhat) {
  for (const auto& [line, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"emberbox", "a command is required"},
           {"emberbox chekc x", R"(unknown command "chekc"; did you mean "check"?)"},
           {"emberbox check", "PATH is required"},
           {"emberbox check . --strcit", R"(did you mean "--strict"?)"},
           {"emberbox check . --from word", "--from takes one of"},
           {"emberbox check . --threads 0", "--threads takes a number from 1"},
           {"emberbox dump boar.model.json extra", R"(unexpected argument "extra")"},
           {"emberbox dump boar.model.json --time nan", "--time takes a number"},
           {"emberbox dump boar.model.json --time -1", "--time takes a number"},
           {"emberbox dump boar.model.json --seed 1.5", "--seed takes a whole number"},
           {"emberbox dump boar.model.json --set legSize", "--set takes NAME=VALUE"},
           {"emberbox dump fountain.fx.json --stage ground,watter", R"(did you mean "water"?)"},
           {"emberbox convert boar.model.json", "--output is required"},
           {"emberbox convert boar.model.json -o x.fbx", "cannot tell what to write"},
           {"emberbox convert . -o x.glb", "cannot become one file"},
           {"EMBERBOX_SIMD=mmx emberbox check .", "EMBERBOX_SIMD takes one of"}}) {
    EXPECT_TRUE(Fails(line, 2, message)) << line;
  }
}

TEST_F(Usage, VersionNamesTheInstructionSet) {
  for (const Simd simd : SupportedSimd()) {
    const std::string name(SimdName(simd));
    EXPECT_TRUE(Contains(Succeed("EMBERBOX_SIMD=" + name + " emberbox --version"), name));
  }
}

TEST_F(Usage, TheManualHasEveryOption) {
  const std::string manual = ReadText(SourcePath("docs/commands.md"));
  for (const std::string command : {"check", "convert", "pack", "dump", "info", "new"}) {
    const std::string help = Succeed("emberbox " + command + " --help");
    ASSERT_TRUE(Contains(help, "--strict"));
    for (std::size_t at = 0; (at = help.find("--", at)) != std::string::npos; at += 2) {
      const std::string option = help.substr(at, help.find_first_of(" \n", at) - at);
      EXPECT_NE(manual.find(option), std::string::npos) << command << " " << option;
    }
  }
}

TEST_F(Usage, AFailedWriteToStdoutIsAnError) {
  EXPECT_TRUE(Fails("emberbox --version >&-", 1, "cannot write to standard output"));
  if (!std::filesystem::exists("/dev/full")) return;
  EXPECT_TRUE(
      Fails("emberbox dump boar.model.json >/dev/full", 1, "cannot write to standard output"));
}

TEST_F(Check, ReportsAllOfAFilesProblemsWithTheirPlaces) {
  folder_.Write("bad.model.json", R"({"parts": [
  {"name": "a", "pos": [0, 0]},
  {"name": "b", "boxes": [{"size": [1, "1 +", 1], "gorw": 1}]}]})");
  const Outcome outcome = Run("emberbox check bad.model.json missing.fx.json boar.model.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(Contains(outcome.err, "bad.model.json:2:24: error: "));
  EXPECT_TRUE(Contains(outcome.err, "bad.model.json:3:44: error: "));
  EXPECT_TRUE(Contains(outcome.err, R"(bad.model.json:3:51: warning: unknown key "gorw")"));
  EXPECT_TRUE(Contains(outcome.err, "missing.fx.json: error: cannot read"));
  EXPECT_TRUE(Contains(outcome.out, "Checked 3 assets: 3 errors"));
}

TEST_F(Check, WarningsFailOnlyUnderStrict) {
  folder_.Write("m.model.json", R"({"texture": "skin.png", "parts": []})");
  EXPECT_TRUE(Fails("emberbox check m.model.json", 0, "m.model.json:1:13: warning: "));
  EXPECT_TRUE(Fails("emberbox check m.model.json --strict", 1, "--strict"));
  folder_.Write("art/skin.png", SmallPng());
  Succeed("emberbox check --search art m.model.json --strict");
  EXPECT_TRUE(Fails("emberbox check --search arts m.model.json", 0,
                    "arts: warning: --search names no folder"));
}

TEST_F(Check, AFolderGivesItsAssetsAndNothingElse) {
  for (const char* name :
       {"notes.txt", "a/skin.png", "a/broken.json", ".git/x.model.json", "old.ebpack"}) {
    folder_.Write(name, "{ not an asset");
  }
  folder_.Write("package.json", R"({"version": "1.0", "name": "x"})");
  folder_.Write("bicycle.json", R"({"maker": "x", "wheels": 2, "parts": [{"name": "bell"}]})");
  folder_.Write("a/plain.json", Read("fountain.fx.json"));
  folder_.Write("a/[Wild, 猪].MODEL.JSON", Read("boar.model.json"));
  std::filesystem::create_directory_symlink("..", folder_ / "a/up");
  EXPECT_TRUE(Contains(Succeed("emberbox check ."), "Checked 4 assets: 0 errors"));
  EXPECT_TRUE(Contains(Succeed("emberbox check . --from fx"), "Checked 2 assets"));
  EXPECT_TRUE(Fails("mkdir empty; emberbox check empty", 1, "there is no model or effect here"));
  EXPECT_TRUE(Fails("emberbox check notes.txt", 1, "not a kind of file that Emberbox reads"));
  EXPECT_TRUE(Fails("emberbox check a/broken.json", 1, "a/broken.json:1:3: error: "));
}

TEST_F(Check, ListFilesAndFromNameTheInputs) {
  folder_.Write("[a,b]", R"({"params": {}})");
  Succeed("emberbox check '[a,b]' --from model");
  folder_.Write("lists/wild boar.model.json", Read("boar.model.json"));
  folder_.Write("lists/all",
                "\xEF\xBB\xBF# Assets\r\nfountain.fx.json\r\n\r\n\"wild boar.model.json\"");
  EXPECT_TRUE(Contains(Succeed("emberbox check @lists/all"), "Checked 2 assets"));
  folder_.Write("loop", "@loop");
  EXPECT_TRUE(Fails("emberbox check @loop", 1, "it lists itself"));
}

TEST_F(Dump, PrintsAModelInModelSpace) {
  const Json dump = SucceedWithJson(
      "emberbox dump boar.model.json --clip trot --time 0.5 --set legSize=8 --set head_yaw=-30");
  EXPECT_EQ(WriteJsonLine(Named(dump["parts"], "head")),
            R"({"name": "head", "visible": true, "pos": [0, 11, -6], "rot": [0, -30, 0], )"
            R"("scale": [1, 1, 1]})");
  EXPECT_NEAR(Named(dump["parts"], "leg0")["rot"][0].number(), -40, 1e-4);
  EXPECT_EQ(dump["faces"].items().size(), 9 * 6 - 1);
  EXPECT_FALSE(dump.Has("particles"));
}

TEST_F(Dump, LeavesOutHiddenFacesAndWindsTheRestOutwards) {
  folder_.Write("m.model.json", R"({"params": {"x": 1}, "parts": [
    {"name": "gone", "visible": false, "boxes": [{"size": [1, 1, 1]}]},
    {"name": "a\"", "pos": [0, 0, 5], "scale": ["v.x", 1, 1], "boxes": [{"size": [4, 2, 8], "faceMask": 16}]}]})");
  for (const std::string x : {"1", "-1"}) {
    const Json faces = SucceedWithJson("emberbox dump m.model.json --set x=" + x)["faces"];
    ASSERT_EQ(faces.items().size(), 1);
    EXPECT_EQ(faces[0]["part"].string(), "a\"");
    const Json& p = faces[0]["positions"];
    const auto edge = [&](std::size_t i, std::size_t axis) {
      return p[i][axis].number() - p[0][axis].number();
    };
    EXPECT_EQ(edge(1, 0) * edge(2, 1) - edge(1, 1) * edge(2, 0), -8) << "towards -Z";
    for (std::size_t i = 0; i < 4; ++i) {
      EXPECT_EQ(p[i][2].number(), 5);
      EXPECT_EQ(faces[0]["uvs"][i][0].number() * 64, 8 + std::abs(p[i][0].number()));
      EXPECT_EQ(faces[0]["uvs"][i][1].number() * 32, 8 + p[i][1].number());
    }
  }
}

TEST_F(Dump, PrintsAnEffectAfterWholeSteps) {
  folder_.Write("e.fx.json", R"({"tickRate": 4, "emitters": [{"name": "drop",
    "spawn": {"bursts": [{"count": 1}]}, "motion": {"acceleration": [0, -8, 0]},
    "init": {"lifetime": 2, "velocity": [1, 0, 0], "size": 0.5, "angle": 30}}]})");
  const Json dump = SucceedWithJson("emberbox dump e.fx.json --time 0.7");
  EXPECT_EQ(dump["count"].number(), 1);
  EXPECT_EQ(
      WriteJsonLine(dump["particles"][0]),
      R"({"emitter": "drop", "position": [0.5, -1.5, 0], "velocity": [1, -4, 0], "age": 0.5, )"
      R"("lifetime": 2, "size": [0.5, 0.5], "angle": 30, "color": [1, 1, 1, 1], "uv": [0, 0, 1, 1]})");
  const Json summary = SucceedWithJson("emberbox dump e.fx.json --time 0.5 --summary");
  EXPECT_EQ(summary["hash"], dump["hash"]);
  EXPECT_FALSE(summary.Has("particles"));
  const Json raised = SucceedWithJson("emberbox dump e.fx.json --stage ground,water --height 3");
  EXPECT_EQ(raised["particles"][0]["position"][1].number(), 3);
}

TEST_F(Dump, TheFountainHasOneHashOnEveryInstructionSetAndFromAPack) {
  Succeed("emberbox pack . -o plain.ebpack && emberbox pack . -o small.ebpack --compress");
  const std::string options = " --time 1.5 --seed 7 --summary";
  const Json expected = SucceedWithJson("emberbox dump fountain.fx.json" + options);
  EXPECT_GT(expected["count"].number(), 8000);
  for (const char* simd : {"scalar", "sse4", "avx2"}) {
    for (const char* input : {"fountain.fx.json", "plain.ebpack", "small.ebpack"}) {
      const std::string line =
          fmt::format("EMBERBOX_SIMD={} emberbox dump {} --asset fountain{}", simd, input, options);
      EXPECT_EQ(WriteJsonLine(SucceedWithJson(line)), WriteJsonLine(expected)) << line;
    }
  }
  EXPECT_NE(SucceedWithJson("emberbox dump fountain.fx.json" + options + " --seed 8")["hash"],
            expected["hash"]);
}

TEST_F(Dump, AWrongNameGetsAHint) {
  EXPECT_TRUE(Fails("emberbox dump boar.model.json --clip trott", 1, R"(did you mean "trot"?)"));
  EXPECT_TRUE(Fails("emberbox dump fountain.fx.json --set lve=1", 1, R"(did you mean "live"?)"));
  Succeed("emberbox pack . -o all.ebpack");
  EXPECT_TRUE(Fails("emberbox dump all.ebpack", 1, R"(choose from "boar", "fountain")"));
  EXPECT_TRUE(Fails("emberbox dump all.ebpack --asset bore", 1, R"(no asset called "bore")"));
}

TEST_F(Info, CountsWhatIsThere) {
  const Json boar = SucceedWithJson("emberbox info boar.model.json --json");
  EXPECT_EQ(boar["parts"].items().size(), 8);
  EXPECT_EQ(boar["boxes"].number(), 9);
  EXPECT_EQ(boar["triangles"].number(), 2 * (9 * 6 - 1));
  EXPECT_EQ(Named(boar["clips"], "trot")["length"].number(), 1);
  EXPECT_EQ(Named(boar["params"], "legSize")["default"].number(), 5);
  EXPECT_TRUE(Contains(Succeed("emberbox info fountain.fx.json"), "sparks"));

  Succeed("emberbox pack . -o all.ebpack");
  const Json pack = SucceedWithJson("emberbox info all.ebpack --json");
  EXPECT_EQ(pack["bytes"].number(), Read("all.ebpack").size());
  EXPECT_EQ(Named(pack["assets"], "fountain")["kind"].string(), "effect");
  EXPECT_TRUE(Contains(Succeed("emberbox info all.ebpack"), "8 parts, 106 triangles, 2 clips"));
}

}  // namespace
}  // namespace emberbox::test
