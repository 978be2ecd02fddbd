#include "import_support.h"

namespace emberbox::test {
namespace {

using Jem = ImportTest;
using JavaBlock = ImportTest;

TEST_F(Jem, TopPartsAndSubmodelsArePlacedByTheirOwnRules) {
  folder_.Write("a.png", Png(32, 32));
  const Opened jem = Import("a.jem", R"({"textureSize": [32, 32], "models": [
    {"part": "head", "invertAxis": "xy", "translate": [-1, -20, 3], "mirrorTexture": "u",
     "boxes": [{"coordinates": [0, 20, -4, 2, 3, 4], "textureOffset": [0, 0]}],
     "submodels": [{"id": "ear", "invertAxis": "xy", "translate": [2, 23, -3], "rotate": [10, 20, 30],
       "submodel": {"id": "tip", "translate": [1, 2, 3]}}]}]})");
  EXPECT_EQ(jem.problems, "");
  EXPECT_EQ(PoseOf(jem, "head").pos, (Vec3{-1, 4, -3}));
  EXPECT_EQ(PoseOf(jem, "ear").pos, (Vec3{-1, -3, 0}));
  EXPECT_EQ(PoseOf(jem, "ear").rot, (Vec3{-10, -20, 30}));
  EXPECT_EQ(PoseOf(jem, "tip").pos, (Vec3{1, 2, 3}));
  EXPECT_TRUE(Spans(jem.Posed(), {-2, 1, -4}, {0, 4, 0}));
  EXPECT_EQ(UvAt(jem.Posed(), {0, 0, -1}, {0, 1, -4}, 32), (Vec2{4, 4}));
}

TEST_F(Jem, FacesTakeEitherOfTheirNames) {
  const Corners corners =
      Import("a.jem", R"({"textureSize": [32, 32], "models": [{"part": "a", "boxes": [
    {"coordinates": [0, -24, 0, 1, 1, 1], "sizesAdd": [0, 0, 1], "uvLeft": [1, 2, 3, 4], "uvUp": [5, 6, 7, 8]}]}]})")
          .Posed();
  EXPECT_EQ(corners.size(), 8);
  EXPECT_EQ(UvAt(corners, {1, 0, 0}, {1, 0, -1}, 32), (Vec2{1, 2}));
  EXPECT_EQ(UvAt(corners, {0, -1, 0}, {1, 0, -1}, 32), (Vec2{5, 6}));
}

TEST_F(Jem, PartFilesAndBasesAreReadAndAllElseIsReported) {
  folder_.Write("assets/minecraft/textures/entity/pig.png", Png(64, 32));
  folder_.Write("assets/minecraft/optifine/cem/leg.jpm",
                R"({"boxes": [{"coordinates": [0, 0, 0, 1, 1, 1], "textureOffset": [0, 0]}]})");
  const Opened jem = Import("assets/minecraft/optifine/cem/pig.jem",
                            R"({"texture": "textures/entity/pig", "shadowSize": 1,
    "models": [{"part": "leg1", "id": "leg", "model": "leg.jpm", "animations": [{}]},
               {"part": "leg2", "baseId": "leg", "rotate": [0, 0, 180], "attachments": {"item": [1, 2, 3]}},
               {"part": "leg3", "model": "/etc/lost.jpm"}]})");
  EXPECT_TRUE(Spans(jem.Posed(), {-1, 23, 0}, {1, 25, 1}));
  EXPECT_FALSE(jem.model().textures()[0]->placeholder);
  EXPECT_TRUE(jem.model().FindLocator("item"));
  EXPECT_TRUE(Says(jem.problems, {"animations are left out", "\"shadowSize\" is left out",
                                  "lost.jpm\" cannot be found"}));
}

TEST_F(JavaBlock, ParentsGiveElementsAndChildrenGiveTextures) {
  folder_.Write("assets/mod/textures/block/oak.png", Png(32, 96));
  folder_.Write("assets/mod/textures/block/oak.png.mcmeta", R"({"animation": {"frametime": 10}})");
  folder_.Write("assets/lib/models/block/post.json",
                R"({"parent": "block/block", "textures": {"side": "#wood", "wood": "lost"},
    "elements": [{"from": [2, 0, 4], "to": [6, 10, 12], "faces": {"north": {"texture": "#side"},
      "east": {"texture": "#side"}, "down": {"texture": "side"}}}]})");
  const Opened post =
      Import("assets/mod/models/block/post.json",
             R"({"parent": "lib:block/post", "textures": {"wood": "mod:block/oak"}})");
  EXPECT_EQ(post.problems, "");
  EXPECT_FALSE(post.model().materials()[0].double_sided);
  const Corners corners = post.Posed();
  EXPECT_TRUE(Spans(corners, {-6, 14, 4}, {-2, 24, 12}));
  // V is a third of what it would be, in the first of three frames.
  EXPECT_EQ(UvAt(corners, {0, 0, -1}, {-6, 14, 4}, 48), (Vec2{30, 6}));
  EXPECT_EQ(UvAt(corners, {-1, 0, 0}, {-6, 14, 12}, 48), (Vec2{12, 6}));
  EXPECT_EQ(UvAt(corners, {0, 1, 0}, {-2, 24, 12}, 48), (Vec2{6, 4}));
  EXPECT_EQ(UvAt(post.Posed({}, 0.6), {0, 0, -1}, {-6, 14, 4}, 48), (Vec2{30, 22}));
}

TEST_F(JavaBlock, TheGamesPlainParentsAreBuiltIn) {
  folder_.Write("bark.png", Png(16, 16));
  folder_.Write("rings.png", Png(16, 16));
  const auto child = [&](const std::string& parent) {
    return Import("a.json",
                  R"({"textures": {"side": "block/bark", "end": "block/rings", "cross": "bark",
      "layer0": "item/bark"}, "parent": ")" +
                      parent + "\"}");
  };
  const Opened log = child("minecraft:block/cube_column");
  EXPECT_EQ(log.problems, "");
  EXPECT_EQ(log.model().textures().size(), 2);
  EXPECT_TRUE(Spans(log.Posed(), {-16, 8, 0}, {0, 24, 16}));
  // Rescaling keeps the turned planes as wide as they were.
  EXPECT_TRUE(Spans(child("block/cross").Posed(), {-15.2F, 8, 0.8F}, {-0.8F, 24, 15.2F}));
  const Opened item = child("item/generated");
  EXPECT_EQ(item.problems, "");
  EXPECT_TRUE(Spans(item.Posed(), {-16, 8, 7.5}, {0, 24, 8.5}));
  EXPECT_EQ(UvAt(item.Posed(), {0, 0, 1}, {0, 8, 8.5}, 16), (Vec2{0, 0}));
  EXPECT_EQ(UvAt(item.Posed(), {1, 0, 0}, {-3, 8, 7.5}, 16), (Vec2{3.75, 0}));
  EXPECT_TRUE(Contains(child("block/anvil").problems, "\"block/anvil\" cannot be found"));
  EXPECT_TRUE(Contains(child("block/cube_all").problems, "\"#all\" leads to no texture"));
}

TEST_F(JavaBlock, BothFormsOfRotationAgree) {
  const auto turned = [&](const std::string& rotation) {
    return Import("a.json", R"({"groups": [{"name": "lid", "origin": [1, 2, 3], "children": [0]}],
      "elements": [{"from": [0, 0, 0], "to": [4, 2, 0], "faces": {"north": {}}, "rotation": {"origin": [0, 0, 0], )" +
                                rotation + "}}]}");
  };
  EXPECT_TRUE(Spans(turned(R"("axis": "y", "angle": 90)").Posed(), {0, 22, -4}, {0, 24, 0}));
  EXPECT_TRUE(Spans(turned(R"("x": 0, "y": 90, "z": 0)").Posed(), {0, 22, -4}, {0, 24, 0}));
  EXPECT_EQ(PoseOf(turned(R"("y": 0)"), "lid").pos, (Vec3{-1, -2, 3}));
}

TEST_F(JavaBlock, CirclesAndOtherFilesWithParentsAreRefused) {
  folder_.Write("models/b.json", R"({"parent": "a"})");
  folder_.Write("advancement.json", R"({"parent": "story/root", "display": {}, "criteria": {}})");
  EXPECT_TRUE(Contains(Import("models/a.json", R"({"parent": "b"})").problems, "circular"));
  EXPECT_EQ(AssetNames({folder_.path()}), "models/a models/b ");
}

}  // namespace
}  // namespace emberbox::test
