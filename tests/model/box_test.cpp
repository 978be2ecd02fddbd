#include <algorithm>

#include "emberbox/internal/model_io.h"
#include "model_support.h"

namespace emberbox::test {
namespace {

Vec3 ReadVec3(const Json& list) { return {list[0].real(), list[1].real(), list[2].real()}; }

std::span<const ModelVertex> Corners(const Model& model, const Face& face) {
  return model.vertices().subspan(face.first_vertex, face.corners);
}

/// The UV, in texels of a 16 by 16 texture, at `position` on the face that points along `normal`.
Vec2 TexelAt(const Model& model, const Vec3& normal, const Vec3& position) {
  for (const ModelVertex& vertex : model.vertices()) {
    if (vertex.normal == normal && vertex.position == position) {
      return {vertex.uv[0] * 16, vertex.uv[1] * 16};
    }
  }
  return {-99, -99};
}

ModelPtr OneBox(const std::string& box, const std::string& file = "") {
  return MakeModel(R"({"texSize": [16, 16], )" + file + R"("parts": [{"name": "a", "boxes": [{)" +
                   box + "}]}]}");
}

void ExpectFace(const Model& model, const Json& expected) {
  const auto face = std::ranges::find_if(model.faces(), [&](const Face& candidate) {
    return Corners(model, candidate)[0].normal == ReadVec3(expected["normal"]);
  });
  ASSERT_NE(face, model.faces().end());
  const auto corners = Corners(model, *face);
  const auto start =
      std::ranges::find(corners, ReadVec3(expected["corners"][0]["pos"]), &ModelVertex::position) -
      corners.begin();
  for (std::size_t i = 0; i < 4; ++i) {
    const ModelVertex& vertex = corners[(start + i) % 4];
    const Json& corner = expected["corners"][i];
    EXPECT_EQ(vertex.position, ReadVec3(corner["pos"]));
    EXPECT_NEAR(vertex.uv[0], corner["uv"][0].real(), 1e-6);
    EXPECT_NEAR(vertex.uv[1], corner["uv"][1].real(), 1e-6);
  }
}

TEST(Box, MatchesTheReferenceVectors) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  Diagnostics diagnostics;
  LoadContext context({}, diagnostics);
  const Json file =
      ParseText(context, ReadText(*CorpusFolder() / "../formats/box_uv_vectors.json"));
  ASSERT_EQ(file["vectors"].items().size(), 9U);
  for (const Json& vector : file["vectors"].items()) {
    SCOPED_TRACE(vector["name"].string());
    const Json& input = vector["input"];
    Json box;
    for (const auto& [ours, theirs] : {std::pair("origin", "origin"),
                                       {"size", "size"},
                                       {"texOffs", "tex_offs"},
                                       {"grow", "grow"},
                                       {"mirror", "mirror"},
                                       {"humanoid", "humanoid_flip"},
                                       {"floorUv", "floor_uv_size"},
                                       {"texSize", "texture_size"}}) {
      box.Set(ours, input[theirs]);
    }
    const ModelPtr model =
        TryModel(R"({"parts": [{"name": "a", "boxes": [)" + WriteJsonLine(box) + "]}]}").model;
    ASSERT_TRUE(model);
    const bool flat = input["size"][1].number() == 0;
    EXPECT_EQ(model->faces().size(), flat ? 2U : 6U);
    for (const JsonMember& face : vector["faces"].members()) {
      SCOPED_TRACE(face.key);
      if (!flat || face.key[1] == 'Y') ExpectFace(*model, face.value);
    }
  }
}

TEST(Box, UnwrapsAroundItsSides) {
  Actor actor(R"({"parts": [{"name": "a", "texOffs": [10, 4], "boxes": [{"size": [5, 7, 3]}]}]})");
  EXPECT_EQ(actor.Texels("a", Side::kMinusY), (Vec4{13, 4, 18, 7}));
  EXPECT_EQ(actor.Texels("a", Side::kPlusY), (Vec4{18, 4, 23, 7}));
  EXPECT_EQ(actor.Texels("a", Side::kMinusX), (Vec4{10, 7, 13, 14}));
  EXPECT_EQ(actor.Texels("a", Side::kMinusZ), (Vec4{13, 7, 18, 14}));
  EXPECT_EQ(actor.Texels("a", Side::kPlusX), (Vec4{18, 7, 21, 14}));
  EXPECT_EQ(actor.Texels("a", Side::kPlusZ), (Vec4{21, 7, 26, 14}));
}

TEST(Box, FaceMaskBitsNameTheAxes) {
  const Vec3 normals[] = {{1, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
  for (int bit = 0; bit < 6; ++bit) {
    const ModelPtr model = OneBox(R"("size": [2, 2, 2], "faceMask": )" + std::to_string(1 << bit));
    ASSERT_EQ(model->faces().size(), 1U);
    EXPECT_EQ(model->vertices()[0].normal, normals[bit]);
    EXPECT_EQ(model->indices().size(), 6U);
  }
  const ModelPtr mirrored = OneBox(R"("size": [2, 2, 2], "faceMask": 1, "mirror": true)");
  EXPECT_EQ(mirrored->vertices()[0].normal, normals[1]);
}

TEST(Box, HumanoidFlipsOnlyTheBottom) {
  const ModelPtr plain = OneBox(R"("size": [2, 2, 3])");
  const ModelPtr flipped = OneBox(R"("size": [2, 2, 3], "humanoid": true)");
  EXPECT_EQ(TexelAt(*plain, {0, 1, 0}, {0, 2, 0}), (Vec2{5, 3}));
  EXPECT_EQ(TexelAt(*flipped, {0, 1, 0}, {0, 2, 0}), (Vec2{5, 0}));
  EXPECT_EQ(TexelAt(*flipped, {0, -1, 0}, {0, 0, 0}), (Vec2{3, 3}));
}

TEST(Box, FacesHaveTheirOwnRectanglesTurnsAndMaterials) {
  const ModelPtr model = OneBox(R"("size": [2, 2, 2], "faces": {"front": [1, 2, 5, 8],
      "back": {"uv": [1, 2, 5, 8], "rotation": 90}, "top": {"uv": [0, 0, 8, 8], "material": "big"}})",
                                R"("materials": {"big": {"texSize": [32, 64]}}, )");
  EXPECT_EQ(model->faces().size(), 3U);
  EXPECT_EQ(TexelAt(*model, {0, 0, -1}, {0, 0, 0}), (Vec2{1, 2}));
  EXPECT_EQ(TexelAt(*model, {0, 0, -1}, {2, 2, 0}), (Vec2{5, 8}));
  // Turned clockwise, the image's bottom left corner comes to the top left.
  EXPECT_EQ(TexelAt(*model, {0, 0, 1}, {2, 0, 2}), (Vec2{1, 8}));
  EXPECT_EQ(TexelAt(*model, {0, -1, 0}, {2, 0, 0}), (Vec2{4, 2}));
  ASSERT_EQ(model->ranges().size(), 2U);
  EXPECT_EQ(model->ranges()[1].material, model->FindMaterial("big"));
  EXPECT_EQ(model->ranges()[1].first_index, 12U);
  EXPECT_EQ(model->ranges()[1].index_count, 6U);
}

TEST(Box, TurnsAboutItsPivotOrCentre) {
  const auto extent = [](const std::string& fields) {
    const ModelPtr model = OneBox(R"("size": [4, 2, 2], "rot": [0, 0, 90])" + fields);
    Bounds bounds;
    for (const ModelVertex& vertex : model->vertices()) bounds.Include(vertex.position);
    return std::pair(bounds.min, bounds.max);
  };
  EXPECT_EQ(extent(""), std::pair(Vec3{1, -1, 0}, Vec3{3, 3, 2}));
  EXPECT_EQ(extent(R"(, "pivot": [0, 0, 0])"), std::pair(Vec3{-2, 0, 0}, Vec3{0, 4, 2}));
}

TEST(Box, ANegativeSizeFacesInwards) {
  const ModelPtr model = OneBox(R"("origin": [2, 2, 2], "size": [-2, -2, -2], "texOffs": [8, 8])");
  ASSERT_EQ(model->faces().size(), 6U);
  for (const ModelVertex& vertex : model->vertices()) {
    float outwards = 0;
    for (std::size_t i = 0; i < 3; ++i) outwards += (vertex.position[i] - 1) * vertex.normal[i];
    EXPECT_EQ(outwards, -1);
  }
}

TEST(Box, MeshesSitBesideBoxes) {
  const ModelPtr model = MakeModel(R"({"texSize": [16, 16], "parts": [{"name": "a",
      "boxes": [{"size": [1, 1, 1], "visible": false}],
      "meshes": [{"vertices": [[0, 0, 0], [4, 0, 0], [4, 4, 0], [0, 4, 0], [0, 0, 4]], "faces": [
        {"vertices": [0, 1, 2, 3], "uvs": [[0, 0], [4, 0], [4, 4], [0, 4]]},
        {"vertices": [0, 3, 4], "normals": [[0, 2, 0], [0, 2, 0], [0, 2, 0]]}]}]}]})");
  ASSERT_EQ(model->faces().size(), 2U);
  EXPECT_EQ(model->indices().size(), 9U);
  EXPECT_EQ(TexelAt(*model, {0, 0, 1}, {4, 4, 0}), (Vec2{4, 4}));
  EXPECT_EQ(Corners(*model, model->faces()[1])[2].normal, (Vec3{0, 1, 0}));
}

TEST(Boar, StandsTrotsAndFollowsItsParams) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  Actor boar(ReadText(*CorpusFolder() / "../workloads/boar.model.json"));
  EXPECT_EQ(boar.model().faces().size(), 9U * 6 - 1);
  EXPECT_EQ(boar.Part("head").pos, (Vec3{0, 13, -6}));
  EXPECT_FLOAT_EQ(PosedBounds(boar.model(), boar.Pose().bones).min[1], 0);

  boar.Set({{"legSize", 8}, {"head_yaw", 30}}).Play("trot").Seek(1.5);
  EXPECT_EQ(boar.Part("head").pos, (Vec3{0, 11, -6}));
  EXPECT_EQ(boar.Part("head").rot, (Vec3{0, 30, 0}));
  EXPECT_EQ(boar.Part("leg0").rot, (Vec3{-40, 0, 0}));
  EXPECT_EQ(boar.Texels("leg0", Side::kMinusZ), (Vec4{4, 20, 8, 28}));
}

}  // namespace
}  // namespace emberbox::test
