#include <fmt/format.h>

#include <random>

#include "import_support.h"

namespace emberbox::test {
namespace {

using Meshes = ImportTest;

constexpr std::string_view kQuad =
    "o lid\nv 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 1 0.75\nvt 0 0.75\nusemtl "
    "wood\nf 1/1 2/2 3/3 4/4\n";

TEST_F(Meshes, AnObjKeepsItsQuadsAndTexture) {
  folder_.Write("maps/oak.png", Png(8, 8));
  folder_.Write("a.mtl", "newmtl wood\nmap_Kd maps\\oak.png\n");
  const Opened obj = Import("a.obj", "mtllib a.mtl\n" + std::string(kQuad));
  EXPECT_EQ(obj.problems, "");
  EXPECT_EQ(obj.model().parts()[0].name, "lid");
  EXPECT_EQ(obj.model().faces().size(), 1);
  EXPECT_EQ(obj.model().textures()[0]->width, 8);
  EXPECT_EQ(UvAt(obj.Posed(), {0, 0, -1}, {16, -8, 0}, 8), (Vec2{8, 2}));
  EXPECT_EQ(std::ranges::count(obj.dependencies, folder_ / "a.mtl"), 1);
}

TEST_F(Meshes, NothingOutsideTheInputsFolderIsRead) {
  const std::string image = folder_.Write("secret.png", Png(8, 8));
  const std::string library = folder_.Write("secret.mtl", "newmtl wood\nKd 1 0 0\n");
  for (const std::string& path : {library, std::string("../secret.mtl")}) {
    EXPECT_TRUE(Contains(Import("in/a.obj", "mtllib " + path + "\n" + std::string(kQuad)).problems,
                         "\"secret.mtl\" cannot be found"));
  }
  for (const std::string& path : {image, std::string("../secret.png")}) {
    folder_.Write("in/a.mtl", "newmtl wood\nmap_Kd " + path + "\n");
    EXPECT_TRUE(Import("in/a.obj", "mtllib a.mtl\n" + std::string(kQuad))
                    .model()
                    .textures()[0]
                    ->placeholder);
  }
}

TEST_F(Meshes, OtherFormatsAreReadAndDamageIsAnError) {
  const Opened pentagon =
      Import("a.off", "OFF\n5 1 0\n0 0 0\n2 0 0\n3 1 0\n1 2 0\n-1 1 0\n5 0 1 2 3 4\n");
  EXPECT_EQ(pentagon.model().faces().size(), 3);
  EXPECT_TRUE(Spans(pentagon.Posed(), {-16, -8, 0}, {48, 24, 0}));
  for (const char* name : {"b.glb", "b.fbx", "b.stl"}) {
    EXPECT_TRUE(Contains(Import(name, "not a mesh at all, whatever its name").problems,
                         "error: cannot read this mesh"));
  }
}

TEST_F(Meshes, AShearedNodeMovesItsChildrenExactly) {
  // One triangle, of the unit vectors. The root's matrix adds Y to X.
  const Opened gltf =
      Import("a.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "a", "matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1], "children": [1]},
              {"name": "b", "translation": [0, 1, 0], "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
      "uri": "data:application/octet-stream;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/"}]})");
  EXPECT_TRUE(Spans(gltf.Posed(), {16, -8, -16}, {32, 8, 0}));
  EXPECT_EQ(PoseOf(gltf, "b").pos, (Vec3{16, -16, 0}));
}

TEST_F(Meshes, OurExportsComeBackWithTheirGeometryAndHierarchy) {
  folder_.Write("coat.png", Png(97, 100));
  for (unsigned seed = 0; seed < 6; ++seed) {
    std::mt19937 random(seed);
    const auto triple = [&](int least, int most, int step) {
      const auto draw = [&] {
        return step * (least + static_cast<int>(random() % (most - least + 1)));
      };
      return fmt::format("[{}]", fmt::join(std::array{draw(), draw(), draw()}, ", "));
    };
    std::string parts;
    for (int i = 0; i < 5; ++i) {
      parts += fmt::format(R"({{"name": "p{}", "parent": "{}", )", i,
                           i == 0 ? "" : fmt::format("p{}", random() % i));
      parts += R"("pos": )" + triple(-8, 8, 1);
      parts += R"(, "rot": )" + triple(-6, 6, 30);
      parts += R"(, "scale": )" + triple(1, 2, 1);
      parts += R"(, "boxes": [{"size": )" + triple(1, 6, 1) + "}]},";
    }
    const Opened ours =
        Import("rig.model.json", R"({"texture": "coat.png", "parts": [)" + parts + "]}");
    for (const char* name : {"out.glb", "out.obj"}) {
      SCOPED_TRACE(fmt::format("{} with seed {}", name, seed));
      Export(ours, folder_ / name);
      const Opened back = Open(folder_ / name);
      EXPECT_TRUE(SameCorners(back.Posed(), ours.Posed(), {.pixels = 0.005F}));
      EXPECT_EQ(back.model().textures()[0]->width, 97);
    }
    const Opened glb = Open(folder_ / "out.glb");
    const auto parent_of = [](const Model& model, std::string_view name) {
      return model.parts()[model.parts()[model.FindPart(name).value_or(0)].parent].name;
    };
    EXPECT_EQ(parent_of(glb.model(), "p4"), parent_of(ours.model(), "p4"));
  }
}

TEST_F(Meshes, InAFolderAnExportGivesWayToItsSource) {
  for (const char* name : {"a.model.json", "a.glb", "b.obj", "b.mtl", "c.STL"})
    folder_.Write(name, "");
  EXPECT_EQ(AssetNames({folder_.path()}), "a b c ");
}

}  // namespace
}  // namespace emberbox::test
