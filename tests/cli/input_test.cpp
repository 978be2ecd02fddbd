// What docs/files.md promises of files as people save them, and of the limits.

#include <fmt/core.h>

#include <functional>

#include "program.h"

namespace emberbox::test {
namespace {

using SavedFiles = Program;

std::string Repeat(std::string_view text, int count, std::string_view between = "") {
  std::string all;
  for (int i = 0; i < count; ++i) all.append(i > 0 ? between : "").append(text);
  return all;
}

std::string Geometry(const std::string& bones) {
  return R"({"format_version": "1.12.0", "minecraft:geometry": [
             {"description": {"identifier": "geometry.a"}, "bones": [)" +
         bones + "]}]}";
}

std::string Block(const std::string& texture) {
  return R"({"textures": {"a": ")" + texture + R"("}, "elements": [
             {"from": [0, 0, 0], "to": [1, 1, 1], "faces": {"up": {"texture": "#a"}}}]})";
}

std::string Jem(const std::string& fields) {
  return "{" + fields + R"("models": [{"part": "p", "boxes": [
             {"coordinates": [0, 0, 0, 1, 1, 1], "textureOffset": [0, 0]}]}]})";
}

TEST_F(SavedFiles, EveryTextFormatReadsTheSameInOtherEncodingsAndLineEnds) {
  folder_.Write("in/a.jem", Jem(""));
  folder_.Write("in/a.json", Block("stone"));
  folder_.Write("in/a.txt", "BOX:HEAD -4 -8 -4 8 8 8 0 0\nOFFSET:HEAD Y 1.5\n");
  std::string files = "a.jem a.json a.txt a.model.json a.bbmodel a.geo.json a.fx.json a.lua";
#ifdef EMBERBOX_WITH_ASSIMP
  folder_.Write("in/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n");
  files += " a.obj";
#endif
  Succeed(R"(set -e; cd in
    for e in model.json bbmodel geo.json; do emberbox convert ../boar.model.json -o a.$e; done
    for e in fx.json lua particle.json; do emberbox convert ../fountain.fx.json -o a.$e; done)");
  EXPECT_EQ(Succeed("set -e; cd in; for f in a.particle.json " + files + R"(; do
    emberbox dump $f --time 0.02 > expected
    cp $f clean
    same() { emberbox dump "$1" --time 0.02 | cmp -s - expected || echo $f $2; }
    { printf '\357\273\277'; awk '{printf "%s\r\n", $0}' clean; } > $f; same $f 'mark and CRLF'
    iconv -f UTF-8 -t UTF-16 clean > $f; same $f UTF-16
    mv clean $f
  done)"),
            "");
  Succeed("cp boar.model.json 'Вепрь 1.MODEL.JSON'; cp in/a.bbmodel B.BBMODEL");
  EXPECT_EQ(Succeed("emberbox dump Вепрь*; emberbox dump B.BBMODEL"),
            Succeed("emberbox dump boar.model.json; emberbox dump in/a.bbmodel"));
}

TEST_F(SavedFiles, OtherToolsTexturesAreFoundWhateverTheirSlashesAndLetterCase) {
  folder_.Write("assets/minecraft/textures/block/Stone.PNG", SmallPng());
  folder_.Write("assets/minecraft/models/block/a.json", Block(R"(block\\stone)"));
  folder_.Write("textures/Pig.PNG", SmallPng());
  folder_.Write("b.jem", Jem(R"("texture": "textures/Pig.PNG",)"));
  folder_.Write("c.jem", Jem(R"("texture": "Textures\\pig",)"));
  folder_.Write("d.luanti.json", R"({"amount": 1, "texture": "pig.png"})");
  Succeed("emberbox pack . -o x.ebpack");  // It takes no missing texture.
}

TEST_F(SavedFiles, AnAbsolutePathInAnotherToolsFileIsNotFollowed) {
  const std::string far = folder_.Write("far/coat.png", SmallPng()).string();
  folder_.Write("in/a.jem", Jem(R"("texture": ")" + far + "\","));
  folder_.Write("in/b.json", Block(far));
  folder_.Write("in/c.luanti.json", R"({"amount": 1, "texture": ")" + far + "\"}");
  for (const std::string file : {"a.jem", "b.json", "c.luanti.json"}) {
    EXPECT_TRUE(Fails("emberbox check --strict in/" + file, 1, "cannot be found")) << file;
  }
}

TEST_F(SavedFiles, ATextureInAnotherUnicodeFormIsExplained) {
  folder_.Write("cafe\u0301.png", SmallPng());
  if (Exists("caf\u00e9.png")) GTEST_SKIP() << "this file system normalises names";
  folder_.Write("m.model.json", "{\"texture\": \"caf\u00e9.png\"}");
  EXPECT_TRUE(Fails("emberbox check --strict m.model.json", 1, "form NFD and this is in NFC"));
}

TEST_F(SavedFiles, AFileNameThatIsNotUtf8StillGivesValidJson) {
  Succeed(R"sh(mkdir in; cp boar.model.json "in/$(printf 'caf\351').model.json")sh");
  Succeed("emberbox convert in/* -o x.gltf");
  EXPECT_TRUE(Contains(Read("x.gltf"), "café"));
  EXPECT_TRUE(Contains(Succeed("emberbox info in --json"), "café"));
  Succeed("printf '{' | tee in/*");
  EXPECT_TRUE(Fails("emberbox check in --diagnostics json", 1, "in/café.model.json"));
}

TEST_F(SavedFiles, NullInAVectorIsNeverSilent) {
  folder_.Write("a.model.json", R"({"parts": [{"name": "p", "pos": [1, null, 2]}]})");
  folder_.Write("b.bbmodel",
                R"({"meta": {}, "elements": [{"from": [0, null, 0], "to": [1, 1, 1]}]})");
  folder_.Write("c.geo.json", Geometry(R"({"name": "p", "pivot": [1, null, 2]})"));
  folder_.Write("d.animation.json",
                R"({"animations": {"a": {"bones": {"p": {"scale": [1, null, 2]}}}}})");
  folder_.Write("e.luanti.json", R"({"amount": 1, "pos": [1, null, 2]})");
  for (const auto& [file, message] :
       {std::pair("a.model.json", "a.model.json:1:37: error: "),
        {"b.bbmodel", R"(b.bbmodel:1:40: warning: null in "from" is read as 0)"},
        {"c.geo.json", R"(null in "pivot" is read as 0)"},
        {"c.geo.json d.animation.json", R"(animation "a": null is read as 0)"},
        {"e.luanti.json", R"(e.luanti.json:1:26: warning: null in "pos" is read as 0)"}}) {
    EXPECT_TRUE(Fails(std::string("emberbox check --strict ") + file, 1, message));
  }
}

TEST_F(SavedFiles, AJemWithNoTextureWarnsUnlessItIsGivenOne) {
  folder_.Write("pig.jem", Jem(""));
  folder_.Write("coat.png", SmallPng());
  EXPECT_TRUE(Fails("emberbox check --strict pig.jem", 1, R"(it is white; put "pig.png" beside)"));
  Succeed("emberbox convert --strict pig.jem coat.png -o x.glb");
  Succeed("mv coat.png pig.png; emberbox check --strict pig.jem");
}

struct PastLimit {
  const char* file;
  std::function<std::string()> content;
  const char* message;
};

void PrintTo(const PastLimit& limit, std::ostream* out) { *out << limit.file; }

class Limit : public Program, public ::testing::WithParamInterface<PastLimit> {};

TEST_P(Limit, JustPastItIsRefusedWithinATimeAndMemoryCap) {
  const std::string file = GetParam().file;
  const std::filesystem::path path = folder_.Write(file, GetParam().content());
  if (file.starts_with("size")) resize_file(path, (128 << 20) + 1);
#ifdef EMBERBOX_SANITIZED
  const std::string caps = "ulimit -t 120; ";  // Sanitizers reserve terabytes of addresses.
#else
  const std::string caps = "ulimit -t 20; ulimit -v 1500000; ";
#endif
  EXPECT_TRUE(Fails(caps + "emberbox check --threads 1 " + file, 1, GetParam().message));
}

std::string Numbered(std::string_view before, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += fmt::format(R"({}{}{}"}})", i > 0 ? "," : "", before, i);
  return all;
}

std::string WithScale(const std::string& expression) {
  return R"({"parts": [{"name": "p", "scale": ")" + expression + "\"}]}";
}

std::vector<PastLimit> PastLimits() {
  constexpr const char* kParts = "at most 20000 parts";
  constexpr const char* kBoxes = "at most 200000 boxes";
  const auto nothing = [] { return std::string(); };
  const auto nested = [] { return Repeat("[", 257) + Repeat("]", 257); };
  const auto names = [] { return Numbered(R"({"name": "p)", 20'001); };
  return {
      {"size.model.json", nothing, "128 MiB"},
      {"size.bbmodel", nothing, "128 MiB"},
      {"size.lua", nothing, "128 MiB"},
      {"size.png", nothing, "128 MiB"},
      {"size.ebpack", nothing, "128 MiB"},
      {"nesting.fx.json", nested, "256"},
      {"nesting.json", nested, "256"},
      {"parts.model.json", [=] { return R"({"parts": [)" + names() + "]}"; }, kParts},
      {"parts.geo.json", [=] { return Geometry(names()); }, kParts},
      {"parts.bbmodel",
       [=] { return R"({"meta": {}, "elements": [], "outliner": [)" + names() + "]}"; }, kParts},
      {"parts.jem", [] { return R"({"models": [)" + Numbered(R"({"part": "p)", 20'001) + "]}"; },
       kParts},
      {"boxes.model.json",
       [] {
         return R"({"parts": [{"name": "p", "boxes": [)" +
                Repeat(R"({"size": [1, 1, 1]})", 200'001, ",") + "]}]}";
       },
       kBoxes},
      {"boxes.geo.json",
       [] {
         return Geometry(R"({"name": "p", "cubes": [)" +
                         Repeat(R"({"size": [1, 1, 1]})", 200'001, ",") + "]}");
       },
       kBoxes},
      {"circle.fx.json", [] { return std::string(R"({"extends": "circle.fx.json"})"); },
       "circular"},
      // Only the header, which says 8193 by 8193.
      {"side.png",
       [] { return SmallPng().replace(16, 8, std::string_view("\0\0\x20\x01\0\0\x20\x01", 8)); },
       "8192"},
      {"length.model.json", [] { return WithScale("v.x" + Repeat(" ", 65'532) + "+1"); }, "64 KiB"},
      {"depth.model.json", [] { return WithScale(Repeat("(", 129) + "1" + Repeat(")", 129)); },
       "128"},
      {"endless.lua", [] { return std::string("while true do end"); }, "20000000 instructions"},
      {"greedy.lua", [] { return std::string("s = 'x' while true do s = s .. s end"); }, "64 MiB"},
  };
}

INSTANTIATE_TEST_SUITE_P(Each, Limit, ::testing::ValuesIn(PastLimits()));

}  // namespace
}  // namespace emberbox::test
