// The commands that write files: convert, pack and new.

#include "program.h"

namespace emberbox::test {
namespace {

using Convert = Program;
using PackFiles = Program;
using New = Program;

constexpr const char* kTextured =
    R"({"texture": "skin.png", "parts": [{"name": "a", "boxes": [{"size": [1, 1, 1]}]}]})";

TEST_F(Convert, AMalformedFileLeavesEarlierOutputIntact) {
  const std::string good = Read("boar.model.json");
  for (const std::string line :
       {"convert boar.model.json -o out/x.glb", "convert boar.model.json -o out/x.obj",
        "convert boar.model.json -o out/x.model.json", "pack boar.model.json -o out/x.ebpack"}) {
    folder_.Write("boar.model.json", good);
    Succeed("emberbox " + line + " --depfile out/x.d");
    const std::string before = Succeed("ls -A out; cat out/*");
    folder_.Write("boar.model.json", "{\n  \"parts\": [}");
    EXPECT_TRUE(
        Fails("emberbox " + line + " --depfile out/x.d", 1, "boar.model.json:2:13: error: "));
    EXPECT_EQ(Succeed("ls -A out; cat out/*"), before) << line;
  }
}

TEST_F(Convert, AFullDiskLeavesEarlierOutputIntact) {
  folder_.Write("out/x.obj", "earlier");
  EXPECT_TRUE(
      Fails("ulimit -f 2; emberbox convert boar.model.json -o out/x.obj", 1, "cannot write"));
  EXPECT_EQ(Succeed("ls -A out; cat out/*"), "x.obj\nearlier");
}

TEST_F(Convert, AnOutputThatCannotBeReplacedStopsTheOthersToo) {
  folder_.Write("out/x.glb", "earlier");
  const std::string line = "emberbox convert boar.model.json --depfile out/x.d -o out/";
  EXPECT_TRUE(Fails("chmod a-w out/x.glb; " + line + "x.glb", 1, "it is read-only"));
  EXPECT_TRUE(Fails(line + std::string(300, 'x') + ".glb", 1, "cannot write"));
  EXPECT_EQ(Succeed("ls -A out; cat out/*"), "x.glb\nearlier");
}

TEST_F(Convert, AReadOnlyFolderIsAClearError) {
  if (Succeed("id -u") == "0\n") GTEST_SKIP() << "root can write to any folder";
  folder_.Write("out/x.glb", "earlier");
  EXPECT_TRUE(Fails("chmod a-w out; emberbox convert boar.model.json -o out/x.glb", 1,
                    "out/x.glb: error: cannot write: Permission denied"));
  EXPECT_EQ(Succeed("chmod u+w out; cat out/*"), "earlier");
}

TEST_F(Convert, AskedToStopItLeavesOnlyWholeSetsOfFiles) {
  for (int i = 0; i < 200; ++i)
    folder_.Write("in/" + std::to_string(i) + ".model.json", Read("boar.model.json"));
  for (int run = 0; run < 3; ++run) {
    EXPECT_EQ(Succeed(R"(rm -rf out; emberbox convert in -o out --to obj > /dev/null &
      while [ ! -e out/0.obj ] && kill -0 $!; do :; done; kill $!; wait
      ls -A out | sed -e 's/\.obj$//' -e 's/\.mtl$//' | sort | uniq -u)"),
              "");
  }
}

TEST_F(Convert, OutputsCannotShareANameOrBeStandardOutput) {
  const std::string line = "emberbox convert boar.model.json -o ";
  EXPECT_TRUE(Fails(line + "x.obj --depfile x.mtl", 1, "two of the outputs have this name"));
  EXPECT_TRUE(Fails(line + "out --to obj --depfile out/boar.mtl", 1, "--depfile has this name"));
  EXPECT_TRUE(Fails(line + "- --to obj", 2, "not standard output"));
  EXPECT_EQ(Succeed("ls -A"), "boar.model.json\nfountain.fx.json\n");
}

TEST_F(Convert, OddNamesStayText) {
  const std::string odd = R"("a\nf 1 1 1\r#\"]] error() --[[\\\u0000")";
  folder_.Write("m.model.json", R"({"materials": {)" + odd + R"(: {}}, "parts": [{"name": )" + odd +
                                    R"(, "material": )" + odd +
                                    R"(, "boxes": [{"size": [1, 1, 1]}]}]})");
  folder_.Write("e.fx.json", R"({"emitters": [{"spawn": {"rate": 4}, "name": )" + odd + "}]}");
  Succeed("emberbox convert m.model.json -o x.obj");
  const std::string word = "a_f_1_1_1______error___--____\n";
  EXPECT_EQ(Succeed("cat x.obj x.mtl | grep -a error"),
            "o " + word + "usemtl " + word + "newmtl " + word);
  Succeed("emberbox convert e.fx.json -o x.lua && emberbox check x.lua");
}

TEST_F(Convert, StrictWritesNothingAfterAWarning) {
  folder_.Write("m.model.json", kTextured);
  EXPECT_TRUE(Fails("emberbox convert m.model.json -o x.glb --strict", 1, "cannot be found"));
  EXPECT_FALSE(Exists("x.glb"));
}

TEST_F(Convert, TheSameInputsGiveTheSameBytesAnywhere) {
  folder_.Write("in/m.model.json", kTextured);
  folder_.Write("in/skin.png", SmallPng());
  Succeed("cp boar.model.json in; mkdir far; cp -r in 'far/other place'");
  for (const std::string format : {"glb", "gltf", "obj", "model", "ebpack"}) {
    Succeed("emberbox convert in -o a --to " + format);
    Succeed(
        "cd far; EMBERBOX_SIMD=scalar emberbox convert \"$PWD/other place/\" -o ../b --threads 1 "
        "--to " +
        format);
  }
  Succeed("emberbox pack in -o a/all.ebpack; emberbox pack far/other* -o b/all.ebpack --threads 1");
  EXPECT_EQ(Succeed("diff -r a b && ls a | wc -l | tr -d ' '"), "15\n");
}

TEST_F(Convert, ABatchGoesOnPastABadFileAndSumsUp) {
  folder_.Write("a/bad.model.json", "{");
  folder_.Write("b/wild.model.json", Read("boar.model.json"));
  const Outcome outcome = Run("emberbox convert . -o out --to glb");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(Contains(outcome.err, "bad.model.json:1:"));
  EXPECT_EQ(outcome.out,
            "Converted 2 assets to glb in out; 1 failed; skipped 1 that it cannot hold\n");
  EXPECT_EQ(Succeed("find out -type f | sort"), "out/b/wild.glb\nout/boar.glb\n");
}

TEST_F(Convert, ABatchNeitherReadsItsOutputNorWritesOverItsInput) {
  for (int run = 0; run < 2; ++run) {
    EXPECT_TRUE(
        Contains(Succeed("emberbox convert . -o out --to model.json"), "Converted 1 asset"));
  }
  folder_.Write("boar.bbmodel", R"({"meta": {}, "elements": []})");
  const std::string before = Read("boar.model.json");
  EXPECT_TRUE(Fails("emberbox convert . -o . --to model", 1, "it is one of the inputs"));
  EXPECT_TRUE(Fails("emberbox convert . -o out --to glb", 1, "is also that of ./boar.bbmodel"));
  EXPECT_EQ(Read("boar.model.json"), before);
}

TEST_F(Convert, InABatchEachModelKeepsItsOwnTexture) {
  // The first two want the same name for theirs, because a space becomes "_".
  for (const auto& [name, shade] : {std::pair("x y", 1), std::pair("x_y", 2), std::pair("z", 3)}) {
    const std::string folder = "in/" + std::to_string(shade) + "/";
    folder_.Write(folder + name + ".model.json", kTextured);
    folder_.Write(folder + "skin.png", SmallPng(static_cast<std::uint8_t>(shade)));
  }
  for (int run = 0; run < 2; ++run) {
    Succeed("emberbox convert in/1 in/2 in/3 -o out --to model");
    EXPECT_EQ(Succeed("cd out; cat x_y.png x_y-2.png z.png"),
              SmallPng(1) + SmallPng(2) + SmallPng(3));
    EXPECT_TRUE(Contains(Read("out/x_y.model.json"), "x_y-2.png"));
  }
}

TEST_F(Convert, AnImageAfterAModelIsItsTexture) {
  folder_.Write("art/coat.png", SmallPng(9));
  Succeed("emberbox convert boar.model.json art/coat.png -o out/x.model.json --depfile x.d");
  EXPECT_EQ(Read("out/x.png"), SmallPng(9));
  EXPECT_TRUE(Contains(Read("out/x.model.json"), R"("texture": "x.png")"));
  EXPECT_TRUE(
      Contains(Read("x.d"), "out/x.model.json: \\\n  art/coat.png \\\n  boar.model.json\n"));
}

TEST_F(Convert, APackGivesTheSameMeshAsItsSource) {
  const std::string pose = " --clip trot --time 0.2 --set legSize=7";
  Succeed("emberbox pack . -o all.ebpack");
  Succeed("emberbox convert all.ebpack --asset boar -o a.glb" + pose);
  Succeed("emberbox convert boar.model.json -o b.glb" + pose);
  Succeed("cmp a.glb b.glb");
  EXPECT_TRUE(Fails("emberbox convert all.ebpack --asset boar -o x.model.json", 1, "compiled"));
}

TEST_F(PackFiles, AssetsAreNamedByTheirPathsAndAClashNamesBothFiles) {
  folder_.Write("in/mobs/wild.v2.model.json", Read("boar.model.json"));
  Succeed("emberbox pack in ./fountain.fx.json -o x.ebpack");
  const Json assets = SucceedWithJson("emberbox info x.ebpack --json")["assets"];
  ASSERT_EQ(assets.items().size(), 2);
  EXPECT_EQ(assets[0]["name"].string(), "fountain");
  EXPECT_EQ(assets[1]["name"].string(), "mobs/wild.v2");
  EXPECT_EQ(Succeed("emberbox dump x.ebpack --asset mobs/wild.v2"),
            Succeed("emberbox dump boar.model.json"));

  folder_.Write("in/mobs/wild.v2.fx.json", Read("fountain.fx.json"));
  EXPECT_TRUE(
      Fails("emberbox pack in -o x.ebpack", 1,
            R"(in/mobs/wild.v2.model.json: error: its name in the pack, "mobs/wild.v2", is )"
            "also that of in/mobs/wild.v2.fx.json"));
  EXPECT_TRUE(Fails("emberbox pack x.ebpack -o x.ebpack", 1, "it is one of the inputs"));
}

TEST_F(PackFiles, AMissingTextureIsAnError) {
  folder_.Write("m.model.json", kTextured);
  EXPECT_TRUE(Fails("emberbox pack m.model.json -o x.ebpack", 1, "m.model.json:1:13: error: "));
  EXPECT_FALSE(Exists("x.ebpack"));
}

TEST_F(PackFiles, TheDepfileHasFoldersBasesAndTextures) {
  folder_.Write("in/sub/a #1 $x.model.json", R"({"extends": "../../base/b.model.json"})");
  folder_.Write("base/b.model.json", kTextured);
  folder_.Write("base/skin.png", SmallPng());
  Succeed("emberbox pack in -o 'my pack.ebpack' --depfile x.d");
  EXPECT_EQ(Read("x.d"), R"(my\ pack.ebpack: \
  base/b.model.json \
  base/skin.png \
  in \
  in/sub \
  in/sub/a\ \#1\ $$x.model.json

base/b.model.json:
base/skin.png:
in:
in/sub:
in/sub/a\ \#1\ $$x.model.json:
)");
}

TEST_F(PackFiles, NoNameBecomesACommandOrAnAssignmentInADepfile) {
  const std::string line = "emberbox pack in -o x.ebpack --depfile x.d";
  folder_.Write("in/CC=a.model.json", "{}");
  Succeed(line);
  EXPECT_EQ(Read("x.d"), "x.ebpack: \\\n  in \\\n  in/CC=a.model.json\n\nin:\n");
  for (const std::string name : {"a;b", "a|b", "a\tb", "a\nb", "a\\ b"}) {
    const auto file = folder_.Write("in/" + name + ".model.json", "{}");
    EXPECT_TRUE(Fails(line, 1, "a depfile cannot hold it")) << name;
    remove(file);
  }
}

TEST_F(PackFiles, AForgottenOutputNameCostsNoSource) {
  const std::string before = Read("boar.model.json");
  EXPECT_TRUE(Fails("emberbox pack -o *.json", 1, "it is not a pack"));
  EXPECT_EQ(Read("boar.model.json"), before);
}

TEST_F(PackFiles, ADamagedPackIsRefused) {
  Succeed("emberbox pack . -o x.ebpack");
  folder_.Write("x.ebpack", Read("x.ebpack").substr(0, 200));
  EXPECT_TRUE(Fails("emberbox check x.ebpack", 1, "x.ebpack: error: "));
}

TEST_F(New, MakesACopyWithTexturesOfItsOwn) {
  EXPECT_TRUE(Contains(Succeed("emberbox new --list"), "humanoid"));
  Succeed("emberbox new humanoid -o mobs/guard.model.json; emberbox check --strict mobs");
  EXPECT_EQ(Read("mobs/guard.png"), ReadText(SourcePath("samples/models/humanoid.png")));
  EXPECT_EQ(Succeed("emberbox dump mobs/guard.model.json"),
            Succeed("emberbox dump emberbox:humanoid"));
  EXPECT_TRUE(Fails("emberbox new humanoid -o mobs/guard", 1, "it exists already"));
  Succeed("emberbox new humanoid -o mobs/guard --force");
  EXPECT_TRUE(Fails("emberbox new humanod -o x.model.json", 1, R"(did you mean "humanoid"?)"));
}

TEST_F(New, EveryTemplateStandsAloneWithATextureToPaint) {
  const std::string names = Succeed("emberbox new --list | awk '{print $1, $2}'");
  folder_.Write("names", names);
  Succeed(R"(while read name kind; do
    [ $kind = model ] && extension=model.json || extension=fx.json
    emberbox new $name -o out/$kind/$name/x.$extension || exit 1
    [ $kind = effect ] || ! emberbox info out/$kind/$name/x.$extension | grep -q '^  textures' ||
      ls out/$kind/$name/*.png || exit 1
  done < names)");
  Succeed("mv out moved; emberbox check --strict moved");
}

}  // namespace
}  // namespace emberbox::test
