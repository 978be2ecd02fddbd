// glTF and OBJ, read back by other programs.

#include <cmath>
#include <numbers>

#include "mesh_readers.h"

namespace emberbox::test {
namespace {

/// The stated 0.1 degrees and 0.01 pixels, on limbs of up to 12 pixels.
constexpr Tolerance kBaked{.pixels = 0.03F};

Opened Boar() { return Open(SourcePath("tests/data/boar.model.json")); }

const Json& Named(const Json& list, std::string_view name) {
  for (const Json& item : list.items()) {
    if (item["name"].string() == name) return item;
  }
  throw std::runtime_error("nothing is called " + std::string(name));
}

class MeshExport : public ::testing::Test {
 protected:
  /// An arm, 8 pixels long, with the clip "c".
  Opened Arm(const std::string& clip) {
    return Open(folder_.Write("arm.model.json", R"({"parts": [
      {"name": "arm", "pos": [1, 2, 3], "rot": [10, 20, 30],
       "boxes": [{"origin": [-1, 0, -2], "size": [2, 8, 3]}]}], "animations": {"c": )" +
                                                    clip + "}}"));
  }

  /// Bakes it, and checks it against the runtime at times that are not those of any sample.
  std::unique_ptr<GltfFile> Bake(const Opened& opened, const std::string& clip = "c") {
    warnings_ = Export(opened, folder_ / "out.glb");
    auto file = std::make_unique<GltfFile>(folder_ / "out.glb");
    for (int i = 0; i < 37; ++i) {
      const float time = file->Duration(clip) * (static_cast<float>(i) + 0.31F) / 37;
      EXPECT_TRUE(SameCorners(opened.Posed({.clip = clip}, time),
                              file->Posed(Facing::kPlusZ, clip, time), kBaked))
          << "at " << time;
    }
    return file;
  }

  static const Json& Sampler(const GltfFile& file) {
    return file.json()["animations"][0]["samplers"][0];
  }
  static std::vector<float> Times(const GltfFile& file) {
    return file.Floats(Sampler(file)["input"].integer());
  }

  TempFolder folder_;
  std::string warnings_;
};

TEST_F(MeshExport, AssimpReadsBackThePoseThatWasAskedFor) {
  const Opened boar = Boar();
  const PlayerOptions player{.clip = "trot", .settings = {{"legSize", "8"}, {"head_yaw", "35"}}};
  ASSERT_FALSE(SameCorners(boar.Posed(), boar.Posed(player, 0.3)));
  for (const char* name : {"a.glb", "a.gltf", "a.obj"}) {
    Export(boar, folder_ / name, {.player = player, .time = 0.3});
    EXPECT_TRUE(SameCorners(boar.Posed(player, 0.3), ReadWithAssimp(folder_ / name))) << name;
  }
}

TEST_F(MeshExport, EverySampleReadsBack) {
  int models = 0;
  for (const converters::AssetSource& source : converters::ShippedAssets()) {
    if (source.format->kind != AssetKind::kModel) continue;
    ++models;
    const Opened sample = Open(source.path);
    for (const char* name : {"a.glb", "a.obj"}) {
      Export(sample, folder_ / name, {.duration = 0.1});
      EXPECT_TRUE(SameCorners(sample.Posed(), ReadWithAssimp(folder_ / name)))
          << source.name << " in " << name;
    }
  }
  EXPECT_GT(models, 0);
}

TEST_F(MeshExport, AModelStandsOnTheGroundInMetresAndFacesPlusZ) {
  const Opened nose = Open(folder_.Write("nose.model.json", R"({"parts": [{"name": "a",
    "boxes": [{"origin": [4, 8, -16], "size": [4, 16, 8], "faceMask": 16}]}]})"));
  Export(nose, folder_ / "a.obj");
  const std::string obj = ReadText(folder_ / "a.obj");
  EXPECT_TRUE(Contains(obj, "v 0.25 0 1\n"));
  EXPECT_TRUE(Contains(obj, "v 0.5 1 1\n"));
  EXPECT_TRUE(Contains(obj, "vn 0 0 1\n"));
  Export(nose, folder_ / "a.obj", {.scale = 16, .face_minus_z = true});
  EXPECT_TRUE(Contains(ReadText(folder_ / "a.obj"), "v -8 16 -16\n"));
}

TEST_F(MeshExport, FacingTheOtherWayTurnsTheClipsToo) {
  const Opened boar = Boar();
  Export(boar, folder_ / "a.glb", {.face_minus_z = true});
  EXPECT_TRUE(SameCorners(boar.Posed({.clip = "trot"}, 0.4),
                          GltfFile(folder_ / "a.glb").Posed(Facing::kMinusZ, "trot", 0.4F),
                          kBaked));
}

TEST_F(MeshExport, OneSkinnedMeshMovesAsTheNodesDo) {
  const Opened boar = Boar();
  Export(boar, folder_ / "a.glb", {.face_minus_z = true, .skinned = true});
  const GltfFile file(folder_ / "a.glb");
  EXPECT_EQ(file.json()["meshes"].items().size(), 1);
  EXPECT_EQ(file.json()["skins"][0]["joints"].items().size(), boar.model().parts().size());
  EXPECT_TRUE(SameCorners(boar.Posed(), file.Posed(Facing::kMinusZ)));
  EXPECT_TRUE(SameCorners(boar.Posed({.clip = "trot"}, 0.31),
                          file.Posed(Facing::kMinusZ, "trot", 0.31F), kBaked));
}

TEST_F(MeshExport, TheWholeModelsScaleAndYouthArrive) {
  const Opened calf = Open(folder_.Write("calf.model.json", R"({"scale": 1.5, "yOffset": 2,
    "young": {"headOffset": [0, 1, 2]}, "parts": [{"name": "body", "boxes": [{"size": [2, 2, 2]}],
    "children": [{"name": "head", "pos": [0, -4, 0], "boxes": [{"size": [1, 1, 1]}]}]}]})"));
  const PlayerOptions young{.settings = {{"young", "1"}}};
  Export(calf, folder_ / "a.glb", {.player = young});
  EXPECT_TRUE(SameCorners(calf.Posed(young), GltfFile(folder_ / "a.glb").Posed()));
}

TEST_F(MeshExport, AMirroredPartStillWindsOutwardsInObj) {
  Export(Open(folder_.Write("m.model.json", R"({"parts": [{"name": "a", "scale": [-1, 1, 1],
    "boxes": [{"size": [2, 2, 2], "faceMask": 16}]}]})")),
         folder_ / "a.obj");
  EXPECT_FLOAT_EQ(ReadWithAssimp(folder_ / "a.obj").at(0).facing[2], -1);
  EXPECT_TRUE(Contains(ReadText(folder_ / "a.obj"), "vn 0 0 1\n"));
}

TEST_F(MeshExport, NodesMaterialsAndImagesAreAsAnEngineWantsThem) {
  folder_.Write("skin.png", Png(97, 100));
  Export(Open(folder_.Write("m.model.json", R"({"texture": "skin.png",
    "materials": {"glass": {"blend": "translucent", "color": "#80ff0080", "doubleSided": false},
                  "eye": {"blend": "opaque", "emissive": true}},
    "parts": [{"name": "body", "boxes": [{"size": [1, 1, 1]}], "children": [{"name": "head",
      "locators": [{"name": "hat", "pos": [4, -8, 2]}],
      "boxes": [{"origin": [2, 0, 0], "size": [1, 1, 1], "material": "glass"},
                {"origin": [4, 0, 0], "size": [1, 1, 1], "material": "eye"}]}]}]})")),
         folder_ / "a.gltf");
  EXPECT_EQ(FilesIn(folder_.path()), "a.gltf m.model.json skin.png ");
  const GltfFile file(folder_ / "a.gltf");
  const Json& json = file.json();
  const auto child = [&](std::string_view name) -> const Json& {
    return json["nodes"][Named(json["nodes"], name)["children"][0].integer()];
  };
  EXPECT_EQ(json["nodes"].items().size(), 4);
  EXPECT_EQ(child("m")["name"].string(), "body");
  EXPECT_EQ(child("body")["name"].string(), "head");
  EXPECT_EQ(WriteJsonLine(child("head")["translation"]), "[0.25, 0.5, -0.125]");
  EXPECT_FALSE(child("head").Has("mesh"));

  EXPECT_EQ(json["images"].items().size(), 1);
  EXPECT_EQ(file.ImageSize(0), (std::array{97, 100}));
  constexpr int kNearest = 9728;
  EXPECT_EQ(json["samplers"][0]["magFilter"].integer(), kNearest);
  EXPECT_EQ(json["samplers"][0]["minFilter"].integer(), kNearest);
  EXPECT_EQ(Named(json["materials"], "default")["alphaMode"].string(), "MASK");
  const Json& glass = Named(json["materials"], "glass");
  EXPECT_EQ(glass["alphaMode"].string(), "BLEND");
  EXPECT_FALSE(glass["doubleSided"].boolean());
  EXPECT_NEAR(glass["pbrMetallicRoughness"]["baseColorFactor"][0].number(),
              std::pow((128 / 255.0 + 0.055) / 1.055, 2.4), 1e-5);
  EXPECT_TRUE(Named(json["materials"], "eye").Has("emissiveTexture"));
}

TEST_F(MeshExport, AnAttachedEffectIsANodeThatSaysWhatItPlays) {
  folder_.Write("fx/dot.fx.json", R"({"params": {"heat": 0}, "emitters": [{"name": "dot"}]})");
  Export(Open(folder_.Write("m.model.json", R"({
    "parts": [{"name": "head", "boxes": [{"size": [1, 1, 1]}], "locators": [{"name": "nose"}]}],
    "animations": {"roar": {"length": 1}},
    "effects": {"breath": {"effect": "fx/dot.fx.json", "locator": "nose", "pos": [0, 0, -8], "scale": 2,
                           "clip": "roar", "from": 0.25, "when": "q.angry", "params": {"heat": 3}}}})")),
         folder_ / "a.gltf");
  const GltfFile file(folder_ / "a.gltf");
  const Json& nodes = file.json()["nodes"];
  const Json& node = nodes[Named(nodes, "nose")["children"][0].integer()];
  EXPECT_EQ(WriteJsonLine(node["translation"]) + WriteJsonLine(node["scale"]),
            "[0, 0, 0.5][2, 2, 2]");
  EXPECT_EQ(WriteJsonLine(node["extras"]),
            R"({"clip": "roar", "effect": "breath", "file": "dot.fx.json", "from": 0.25, )"
            R"("params": {"heat": 3}, "when": "q.angry"})");
}

TEST_F(MeshExport, NamesStayOneWordInObjAndMtl) {
  folder_.Write("skin.png", Png(4, 4));
  const Opened odd = Open(folder_.Write("m.model.json", R"({"texture": "skin.png",
    "materials": {"../x\nmap_Kd /etc": {}},
    "parts": [{"name": "a\nv 1 2 3", "material": "../x\nmap_Kd /etc", "boxes": [{"size": [1, 1, 1]}]}]})"));
  Export(odd, folder_ / "out/my model.obj");
  EXPECT_EQ(FilesIn(folder_ / "out"), "my model.obj my_model.diffuse.png my_model.mtl ");
  EXPECT_TRUE(Contains(ReadText(folder_ / "out/my model.obj"), "\no a_v_1_2_3\n"));
  EXPECT_TRUE(Contains(ReadText(folder_ / "out/my_model.mtl"), "\nnewmtl _._x_map_Kd__etc\n"));
  EXPECT_TRUE(SameCorners(odd.Posed(), ReadWithAssimp(folder_ / "out/my model.obj")));
}

TEST_F(MeshExport, WhatAMeshCannotCarryIsNamed) {
  folder_.Write("strip.png", Png(4, 8));
  const Opened lava = Open(folder_.Write("m.model.json", R"({"texture": "strip.png",
    "materials": {"default": {"frames": 2, "blend": "additive"}},
    "parts": [{"name": "a", "boxes": [{"size": [1, 1, 1]}]}]})"));
  const std::string warnings = Export(lava, folder_ / "a.glb");
  EXPECT_TRUE(Contains(warnings, R"(material "default" has a moving texture)"));
  EXPECT_TRUE(Contains(warnings, R"(material "default" is additive)"));
  for (const Corner& corner : GltfFile(folder_ / "a.glb").Posed()) EXPECT_LT(corner.uv[1], 0.5);
}

TEST_F(MeshExport, ALoopOfExpressionsIsFollowedAndClosed) {
  const auto file = Bake(Boar(), "trot");
  ASSERT_EQ(file->json()["animations"].items().size(), 1) << "\"look\" never moves";
  EXPECT_EQ(file->Duration("trot"), 1);
  EXPECT_TRUE(SameCorners(file->Posed(Facing::kPlusZ, "trot", 0),
                          file->Posed(Facing::kPlusZ, "trot", 1), {0, 0}));
}

TEST_F(MeshExport, StraightKeysGainNoOthers) {
  const auto file = Bake(Arm(R"({"length": 2, "loop": true, "parts": {"arm": {"pos": [
    {"time": 0, "value": 0}, {"time": 0.37, "value": [0, 4, 1]}, {"time": 1, "value": 0}]}}})"));
  EXPECT_EQ(Times(*file), (std::vector<float>{0, 0.37F, 1, 2}));
}

TEST_F(MeshExport, StepKeysStaySteps) {
  const auto file = Bake(Arm(R"({"length": 1, "interpolation": "step", "parts": {"arm": {"rot": [
    {"time": 0, "value": 0}, {"time": 0.29166666, "value": 170}, {"time": 0.5, "value": -20}]}}})"));
  EXPECT_EQ(Sampler(*file)["interpolation"].string(), "STEP");
  EXPECT_EQ(Times(*file), (std::vector<float>{0, 0.29166666F, 0.5F, 1}));
}

TEST_F(MeshExport, CurvesJumpsAndDelaysAreFollowed) {
  const auto file = Bake(Arm(R"({"startDelay": 0.25, "parts": {"arm": {"rot": [
    {"time": 0, "value": 5, "interpolation": "bezier", "rightValue": [40, 0, 0]},
    {"time": 0.5, "pre": [30, 60, 0], "post": [-30, 0, 10], "interpolation": "step"},
    {"time": 0.7, "value": 0, "interpolation": "catmullRom"},
    {"time": 1, "value": [0, 0, 80], "easing": "out_back"}, {"time": 1.5, "value": 0}],
    "scale": [{"time": 0, "value": 1}, {"time": 1, "value": [1, 1.2, 0.5]}]}}})"));
  EXPECT_EQ(file->Duration("c"), 1.75);
  EXPECT_LT(Times(*file).size(), 200);
}

TEST_F(MeshExport, AWheelTurnsAllTheWayRound) {
  for (const std::string degrees : {"359", "36000"}) {
    const auto file = Bake(Arm(R"({"parts": {"arm": {"rot": [{"time": 0, "value": 0},
      {"time": 1, "value": [)" +
                               degrees + ", 0, 0]}]}}}"));
    const std::vector<float> q = file->Floats(Sampler(*file)["output"].integer());
    for (std::size_t i = 4; i < q.size(); i += 4) {
      const float dot =
          q[i] * q[i - 4] + q[i + 1] * q[i - 3] + q[i + 2] * q[i - 2] + q[i + 3] * q[i - 1];
      ASSERT_GE(dot, std::cos(std::numbers::pi / 12) - 1e-3) << "keys over 30 degrees apart";
    }
  }
}

TEST_F(MeshExport, AClockSetsThePace) {
  const std::string keys =
      R"("parts": {"arm": {"pos": [{"time": 0, "value": 0}, {"time": 1, "value": 4}]}}})";
  EXPECT_NEAR(Bake(Arm(R"({"clock": "q.life_time / 2", )" + keys))->Duration("c"), 2, 0.005);
  const std::string warnings = Export(Arm(R"({"clock": "q.walked", )" + keys), folder_ / "a.glb");
  EXPECT_TRUE(Contains(warnings, "so it is baked at its own speed"));
  EXPECT_EQ(Times(GltfFile(folder_ / "a.glb")), (std::vector<float>{0, 1}));
}

TEST_F(MeshExport, AClipWithNoLengthIsBakedForOnePeriod) {
  const auto wave = [&](const std::string& speed) {
    return Arm(R"({"parts": {"arm": {"rot": [0, 0, "30 * math.sin(q.anim_time * )" + speed +
               ")\"]}}}");
  };
  EXPECT_EQ(Bake(wave("240"))->Duration("c"), 1.5);
  EXPECT_EQ(warnings_, "");
  EXPECT_EQ(Bake(wave("17"))->Duration("c"), 4);
  EXPECT_TRUE(Contains(warnings_, "does not repeat"));
}

TEST_F(MeshExport, APartThatAClipShowsIsThereOnlyThen) {
  const Opened blink = Open(folder_.Write("m.model.json", R"({"parts": [
    {"name": "head", "boxes": [{"size": [4, 4, 4]}], "children": [
      {"name": "lid", "visible": false, "boxes": [{"origin": [1, 1, -1], "size": [1, 1, 1]}]}]}],
    "animations": {"c": {"length": 1, "parts": {"lid": {"visible": [
      {"time": 0, "value": 0}, {"time": 0.5, "value": 1}]}}}}})"));
  const auto file = Bake(blink);
  EXPECT_EQ(file->Posed().size() * 2, file->Posed(Facing::kPlusZ, "c", 0.5).size());
}

}  // namespace
}  // namespace emberbox::test
