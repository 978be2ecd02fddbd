// Our JSON as an output, and the care that every export takes of other files.

#include "converter_support.h"
#include "emberbox/converters/names.h"

namespace emberbox::test {
namespace {

LoadOptions Strict() { return {.require_textures = true}; }

class DefinitionExport : public ::testing::Test {
 protected:
  Opened Cube(int shade) {
    folder_.Write("in/art/skin.png", Png(4, 4, shade));
    return Open(folder_.Write("in/cube.model.json", R"({"texture": "art/skin.png",
      "parts": [{"name": "a", "boxes": [{"size": [1, 1, 1]}]}]})"));
  }

  int ShadeOf(std::string_view model) {
    return Open(folder_ / model, Strict()).model().textures()[0]->rgba[0];
  }

  TempFolder folder_;
};

TEST_F(DefinitionExport, OnlyTheReferencesChange) {
  folder_.Write("in/a.png", Png(4, 4));
  folder_.Write("in/b.png", Png(8, 8));
  Export(Open(folder_.Write("in/m.model.json", R"({ // Ours.
    "skins": {"x": "b.png", "y": {"texture": "./a.png"}}, "description": "a.png",
    "texture": "a.png", "scale": 1.50, "parts": [],})")),
         folder_ / "out/n.model.json");
  EXPECT_EQ(ReadText(folder_ / "out/n.model.json"), R"({ // Ours.
    "skins": {"x": "n.b.png", "y": {"texture": "n.png"}}, "description": "a.png",
    "texture": "n.png", "scale": 1.50, "parts": [],})");
  EXPECT_EQ(ReadText(folder_ / "out/n.b.png"), Png(8, 8));
}

TEST_F(DefinitionExport, BasesAndCarriedModelsComeAlong) {
  Cube(1);
  folder_.Write("in/base.model.json", R"({"extends": "emberbox:humanoid", "parts": [
    {"name": "arm0", "locators": [{"name": "held", "model": "cube.model.json"}]}]})");
  const Opened top = Open(folder_.Write("in/top.model.json", R"({"extends": "base.model.json"})"));
  for (int run = 0; run < 2; ++run) {
    Export(top, folder_ / "out/x.model.json");
    EXPECT_EQ(FilesIn(folder_ / "out"), "x.base.model.json x.cube.model.json x.model.json x.png ");
  }
  std::filesystem::remove_all(folder_ / "in");
  EXPECT_TRUE(SameCorners(Open(folder_ / "out/x.model.json", Strict()).Posed(), top.Posed()));
}

TEST_F(DefinitionExport, ATemplateGetsItsShippedBasesTextureToPaint) {
  const Opened guard =
      Open(folder_.Write("guard.model.json", R"({"extends": "emberbox:humanoid"})"));
  Export(guard, folder_ / "out/x.model.json", {.copy_shipped = true});
  EXPECT_EQ(ReadText(folder_ / "out/x.model.json"),
            "{\"extends\": \"emberbox:humanoid\",\n  \"texture\": \"x.png\"}");
  EXPECT_EQ(ReadText(folder_ / "out/x.png"), ReadText(SourcePath("samples/models/humanoid.png")));
}

TEST_F(DefinitionExport, AnEffectBringsItsChildrenAndSprites) {
  folder_.Write("in/sprites/spark.png", Png(4, 4));
  folder_.Write("in/sub/pop.fx.json", R"({"emitters": [{"name": "pop",
    "spawn": {"bursts": [{"count": 3}]}, "look": {"texture": "../sprites/spark.png"}}]})");
  const Opened rocket = Open(folder_.Write("in/rocket.fx.json", R"({"emitters": [{"name": "rocket",
    "spawn": {"bursts": [{"count": 2}]}, "init": {"lifetime": 0.2},
    "events": [{"on": "death", "do": {"effect": "sub/pop.fx.json"}}]}]})"));
  Export(rocket, folder_ / "out/r.fx.json");
  std::filesystem::remove_all(folder_ / "in");
  EXPECT_EQ(FilesIn(folder_ / "out"), "r.fx.json r.png r.pop.fx.json ");
  EXPECT_EQ(Open(folder_ / "out/r.fx.json", Strict()).Play({}, 0.5).world().particle_count(), 6);
  EXPECT_TRUE(Contains(Export(rocket, folder_ / "r.glb", {}, false), "this is an effect"));
}

TEST_F(DefinitionExport, ConvertingAgainAfterAnEditUpdatesTheTexture) {
  for (const int shade : {10, 20}) {
    Export(Cube(shade), folder_ / "out/x.model.json");
    Export(Cube(shade), folder_ / "out/x.obj");
    EXPECT_EQ(FilesIn(folder_ / "out"), "x.diffuse.png x.model.json x.mtl x.obj x.png ");
    EXPECT_EQ(ShadeOf("out/x.model.json"), shade);
    EXPECT_EQ(ReadText(folder_ / "out/x.diffuse.png"), Png(4, 4, shade));
  }
}

TEST_F(DefinitionExport, OtherPeoplesFilesOfTheSameNameAreLeftAlone) {
  for (const char* name : {"out/x.png", "out/x.diffuse.png", "out/x.mtl"})
    folder_.Write(name, "mine");
  for (const int shade : {10, 20}) {
    Export(Cube(shade), folder_ / "out/x.model.json");
    Export(Cube(shade), folder_ / "out/x.obj");
    EXPECT_EQ(ShadeOf("out/x.model.json"), shade);
  }
  EXPECT_EQ(FilesIn(folder_ / "out"),
            "x-2.mtl x-2.png x.diffuse-2.png x.diffuse.png x.model.json x.mtl x.obj x.png ");
  for (const char* name : {"out/x.png", "out/x.diffuse.png", "out/x.mtl"}) {
    EXPECT_EQ(ReadText(folder_ / name), "mine");
  }
}

TEST_F(DefinitionExport, AnInputIsNeverReplacedUnderAnyName) {
  const Opened cube = Cube(1);
  const std::string before = ReadText(cube.path);
  std::filesystem::create_symlink(cube.path, folder_ / "link.model.json");
  for (const char* name : {"in/cube.model.json", "in/art/../cube.model.json", "link.model.json"}) {
    EXPECT_TRUE(Contains(Export(cube, folder_ / name, {}, false), "it is one of the inputs"));
  }
  const Opened child =
      Open(folder_.Write("in/child.model.json", R"({"extends": "cube.model.json"})"));
  Export(child, cube.path, {}, false);
  EXPECT_EQ(ReadText(cube.path), before);
}

TEST_F(DefinitionExport, APoseIsNotDroppedSilently) {
  EXPECT_EQ(Export(Cube(1), folder_ / "x.model.json"), "");
  EXPECT_TRUE(
      Contains(Export(Cube(1), folder_ / "x.model.json", {.time = 1}), "only to glTF and OBJ"));
}

TEST_F(DefinitionExport, NothingIsLeftIfOneFileCannotBeWritten) {
  std::filesystem::create_directories(folder_ / "out/x.obj");
  EXPECT_TRUE(Contains(Export(Cube(1), folder_ / "out/x.obj", {}, false), "cannot write"));
  EXPECT_EQ(FilesIn(folder_ / "out"), "");
}

TEST(Names, AnAssetsNameCannotLeaveItsFolder) {
  EXPECT_EQ(converters::PathBelow("mobs/wild boar"), "mobs/wild boar");
  EXPECT_EQ(converters::PathBelow("../../x"), "_/_/x");
  EXPECT_EQ(converters::PathBelow("/etc/x"), "_/etc/x");
  EXPECT_EQ(converters::PathBelow("C:\\..\\x"), "C__.._x");
}

}  // namespace
}  // namespace emberbox::test
