#include <algorithm>

#include "emberbox/internal/image.h"
#include "model_support.h"

namespace emberbox::test {
namespace {

/// "name<parent" for each part, in order.
std::string Tree(const Model& model) {
  std::string tree;
  for (const Part& part : model.parts()) {
    tree.append(part.name);
    if (part.parent != kNoIndex) tree.append("<").append(model.parts()[part.parent].name);
    tree += ' ';
  }
  return tree;
}

class Files : public ::testing::Test {
 protected:
  ModelPtr Make(std::string_view text) { return MakeModel(text, folder_ / "top.model.json"); }
  std::string Problems(std::string_view text) {
    return TryModel(text, folder_.Write("top.model.json", text)).problems;
  }
  void Image(const std::string& name, std::uint32_t width, std::uint32_t height) {
    folder_.Write(name,
                  AsText(EncodePng(MakeTexture("", width, height, Bytes(width * height * 4)))));
  }

  TempFolder folder_;
};

TEST(Parts, TurnAboutXThenYThenZAndCarryTheirChildren) {
  Actor actor(R"({"parts": [{"name": "a", "pos": [1, 2, 3], "rot": [90, 90, 90], "scale": [2, 3, 4],
                             "children": [{"name": "b", "pos": [0, 1, 0]}]}]})");
  // +Y goes to +Z about X, then to +X about Y, then to +Y about Z.
  EXPECT_EQ(actor.Point("b", {}), (Vec3{1, 5, 3}));
  EXPECT_EQ(actor.Point("a", {1, 0, 0}), (Vec3{1, 2, 1}));
  EXPECT_EQ(actor.Pose().bones[1].Point({}), (Vec3{1 / 16.0F, 19 / 16.0F, -3 / 16.0F}));
}

TEST(Parts, HideThemselvesOrOnlyTheirBoxes) {
  const auto drawn = [](const std::string& field) {
    Actor actor(R"({"parts": [{"name": "a", )" + field + R"(, "boxes": [{"size": [1, 1, 1]}],
        "children": [{"name": "b", "pos": [5, 0, 0], "boxes": [{"size": [1, 1, 1]}]}]}],
        "animations": {"show": {"parts": {"a": {"visible": true}}}}})");
    const auto faces = [&] { return std::pair(actor.Faces("a").size(), actor.Faces("b").size()); };
    const auto before = faces();
    actor.Play("show");
    return std::array{before.first, before.second, faces().first, faces().second};
  };
  using Counts = std::array<std::size_t, 4>;
  EXPECT_EQ(drawn(R"("visible": false)"), (Counts{0, 0, 6, 6}));
  EXPECT_EQ(drawn(R"("neverRender": true)"), (Counts{0, 0, 0, 0}));
  EXPECT_EQ(drawn(R"("hideBoxes": true)"), (Counts{0, 6, 0, 6}));
}

TEST(Parts, MayNameAParentThatComesLater) {
  EXPECT_EQ(Tree(*MakeModel(R"({"parts": [{"name": "b", "parent": "a"}, {"name": "a"}]})")),
            "a b<a ");
}

TEST(Parts, RepeatNestAndChain) {
  Actor actor(R"({"parts": [
      {"name": "arm", "repeat": 2, "pos": ["v.i * 4", 0, 0], "children": [
        {"name": "arm{i}_link{j}", "repeat": {"count": 2, "index": "j", "chain": true}}]}],
      "animations": {"wave": {"auto": true, "parts": {
        "arm{i}_link{j}": {"rot": ["v.i", "v.j", 0]}, "arm1": {"pos": [0, "v.i", 0]}}}}})");
  EXPECT_EQ(
      Tree(actor.model()),
      "arm0 arm0_link0<arm0 arm0_link1<arm0_link0 arm1 arm1_link0<arm1 arm1_link1<arm1_link0 ");
  EXPECT_EQ(actor.Part("arm1").pos, (Vec3{4, 1, 0}));
  EXPECT_EQ(actor.Part("arm1_link0").rot, (Vec3{1, 0, 0}));
  EXPECT_EQ(actor.Part("arm0_link1").rot, (Vec3{0, 1, 0}));
}

TEST(Parts, HangFromOneCopyOfARepeat) {
  const Actor actor(R"({"parts": [
      {"name": "head", "parent": "neck1", "children": [{"name": "jaw"}]},
      {"name": "neck", "repeat": {"count": 2, "chain": true}},
      {"name": "leg{i}A", "repeat": 2}, {"name": "spur", "parent": "leg0A"}]})");
  EXPECT_EQ(Tree(actor.model()), "neck0 neck1<neck0 head<neck1 jaw<head leg0A spur<leg0A leg1A ");
  for (const std::string repeat : {"", R"(, "repeat": 2)"}) {
    const Compiled compiled = TryModel(
        R"({"parts": [{"name": "head", "parent": "neck2"}, {"name": "neck")" + repeat + "}]}");
    EXPECT_FALSE(compiled.model);
    EXPECT_TRUE(Contains(compiled.problems, R"(1:39: error: there is no part "neck2")"));
  }
}

TEST(Parts, TheWholeModelScalesAboutTheGroundAndShifts) {
  Actor actor(R"({"scale": 2, "yOffset": "q.drop", "young": {"headOffset": [0, 0, -1]}, "parts": [
      {"name": "body", "pos": [1, 20, 0], "children": [{"name": "head", "pos": [0, -4, 0]}]}]})");
  EXPECT_EQ(actor.Set({{"drop", 3}}).Point("head", {}), (Vec3{2, 11, 0}));
  EXPECT_EQ(actor.Set({{"young", 1}}).Point("head", {}), (Vec3{1, 19, -2}));
  EXPECT_EQ(actor.Point("head", {1, 0, 0}), (Vec3{3, 19, -2}));
}

constexpr const char* kStilt = R"({"modelVersion": 3,
    "params": {"height": {"default": 4, "min": 1, "max": 9, "type": "integer"},
               "lift": "24 - v.height", "lean": 0},
    "mapTex": {"shin": [2, 3]},
    "parts": [{"name": "leg", "pos": [0, "v.lift", 0], "rot": ["v.lean", 0, 0], "texOffs": "shin",
               "boxes": [{"size": [1, "v.height", 1]}],
               "locators": [{"name": "foot", "pos": [0, "v.height", 0]}]}]})";

TEST(Params, OnlyThoseThatReachGeometryMakeSharedVariants) {
  const ModelPtr model = MakeModel(kStilt);
  EXPECT_EQ(model->version_tag(), 3);
  EXPECT_EQ(model->FindMapTex("shin"), (Vec2{2, 3}));
  Actor one(model);
  Actor other(model);
  EXPECT_EQ(one.Set({{"v.LEAN", 10}}).instance.model(), model);
  EXPECT_EQ(one.Part("leg").rot[0], 10);
  EXPECT_EQ(other.Part("leg").rot[0], 0);

  one.Set({{"height", 20}});
  other.Set({{"height", 9.5}});
  EXPECT_NE(one.instance.model(), model);
  EXPECT_EQ(one.instance.model(), other.instance.model());
  EXPECT_EQ(one.Texels("leg", Side::kMinusZ), (Vec4{3, 4, 4, 13}));
  EXPECT_EQ(one.model().locators()[0].pos, (Vec3{0, 9, 0}));
  EXPECT_EQ(one.Set({{"height", 4}}).instance.model(), model);
  EXPECT_FALSE(one.instance.Set("q.height", 1));
  EXPECT_FALSE(one.instance.Set("lean", std::numeric_limits<float>::infinity()));
}

TEST(Params, ADefaultFollowsOthersUntilItIsSet) {
  Actor actor(kStilt);
  EXPECT_EQ(actor.model().parts()[0].pos[1], 20);
  EXPECT_EQ(actor.Set({{"height", 6}}).Part("leg").pos[1], 18);
  EXPECT_EQ(actor.Set({{"lift", 2}}).Part("leg").pos[1], 2);
}

TEST(Locators, AreFramesInMetresThatFaceForwards) {
  Actor actor(R"({"parts": [{"name": "head", "pos": [0, 8, 0], "rot": [0, 90, 0],
                             "locators": [{"name": "mouth", "pos": [0, 0, -8]}]}]})");
  const Affine frame = LocatorMatrix(actor.model().locators()[0], actor.Pose().matrices);
  // The head has turned to its right, which is -X.
  EXPECT_TRUE(Near(frame.Point({}), {-0.5, 1, 0}));
  EXPECT_TRUE(Near(frame.Direction({0, 0, 1}), {-1, 0, 0}));
  EXPECT_TRUE(Near(frame.Direction({0, 1, 0}), {0, 1, 0}));
}

TEST(Points, FallInDrawnBoxesAndSpreadOverTheSurface) {
  Actor actor(R"({"texSize": [256, 256], "parts": [
      {"name": "small", "pos": [0, 8, -16], "boxes": [{"size": [16, 16, 16], "texOffs": [0, 64]}]},
      {"name": "large", "pos": [32, -8, -32], "boxes": [{"size": [32, 32, 32]}]},
      {"name": "hidden", "visible": false, "pos": [-99, 0, 0], "boxes": [{"size": [32, 32, 32]}]}]})");
  const auto& bones = actor.Pose().bones;
  int in_small = 0;
  int on_small = 0;
  for (std::uint32_t key = 0; key < 1000; ++key) {
    const ModelPoint inside = RandomBoxPoint(actor.model(), bones, key).value();
    const bool small = inside.shape == 0;
    in_small += small ? 1 : 0;
    EXPECT_TRUE(
        Near(inside.position, small ? Vec3{0.5, 0.5, 0.5} : Vec3{3, 1, 1}, small ? 0.5 : 1));

    on_small += RandomSurfacePoint(actor.model(), bones, key).value().shape == 0 ? 1 : 0;
    const ModelPoint on = RandomSurfacePoint(actor.model(), bones, key, 1).value();
    const Vec3 from_centre = {on.position[0] - 3, on.position[1] - 1, on.position[2] - 1};
    float outwards = 0;
    for (std::size_t i = 0; i < 3; ++i) outwards += from_centre[i] * on.normal[i];
    EXPECT_NEAR(outwards, 1, 1e-5);
  }
  EXPECT_NEAR(in_small, 500, 60);
  EXPECT_NEAR(on_small, 200, 50);
  EXPECT_FALSE(RandomSurfacePoint(actor.model(), bones, 0, 2));
}

TEST_F(Files, ExtendsChangesAddsMovesAndRemovesByName) {
  Image("base/skin.png", 4, 2);
  folder_.Write("base/animal.model.json",
                R"({"texture": "skin.png", "params": {"g": {"default": 0, "max": 2}},
      "parts": [{"name": "body", "boxes": [{"size": [2, 2, 2], "grow": "v.g"}], "children": [
        {"name": "head", "pos": [0, -9, 0], "rot": [1, 2, 3], "boxes": [{"size": [2, 2, 2]}]},
        {"name": "tail", "children": [{"name": "tuft"}, {"name": "bow"}]}]}],
      "animations": {"wag": {"auto": true, "parts": {"tuft": {"rot": [5, 0, 0]}, "head": {"rot": [9, 0, 0]}}},
                     "nod": {"auto": true, "parts": {"body": {"rot": [5, 0, 0]}}}, "old": {}}})");
  Actor actor(Make(R"({"extends": "base/animal.model.json", "params": {"g": 1},
      "parts": [{"name": "head", "pos": [0, -7, 0], "children": [{"name": "bow"}, {"name": "horn"}],
                 "addBoxes": [{"origin": [9, 0, 0], "size": [2, 2, 2]}]},
                {"name": "tail", "remove": true}, {"name": "saddle"},
                {"name": "body", "boxes": [{"size": [2, 2, 2], "faceMask": 1}]}],
      "animations": {"wag": {"merge": true, "parts": {"head": {"pos": [1, 0, 0]}}},
                     "nod": {"parts": {"saddle": {"rot": [1, 0, 0]}}}, "old": {"remove": true}}})"));
  EXPECT_EQ(Tree(actor.model()), "body head<body bow<head horn<head saddle ");
  EXPECT_EQ(actor.Part("head"), (PartPose{{1, -7, 0}, {10, 2, 3}}));
  EXPECT_EQ(actor.Part("body").rot, Vec3());
  EXPECT_EQ(actor.Faces("head").size(), 12U);
  EXPECT_EQ(actor.Faces("body").size(), 1U);
  EXPECT_EQ(actor.model().clips().size(), 2U);
  EXPECT_EQ(actor.model().settings()[0].initial, 1);
  EXPECT_EQ(actor.model().settings()[0].max, 2);
  EXPECT_EQ(actor.instance.texture(0)->width, 4U);
}

TEST_F(Files, ACarriedModelStandsOnItsLocatorAndPlays) {
  Image("pot.png", 8, 8);
  folder_.Write("pot.model.json", R"({"texture": "pot.png", "params": {"tall": 2},
      "parts": [{"name": "body", "pos": [0, 24, 0], "boxes": [{"origin": [0, "-v.tall", 0], "size": [1, "v.tall", 1]}]}],
      "animations": {"spin": {"auto": true, "parts": {"body": {"rot": [0, "q.turn", 0]}}}}})");
  Actor actor(Make(R"({"parts": [{"name": "body", "pos": [0, 10, 0], "rot": ["q.turn / 30", 0, 0],
      "locators": [{"name": "hand", "pos": [4, 0, 0], "model": "pot.model.json", "scale": 2,
                    "params": {"tall": 3}, "visible": "!q.dropped"}]}]})"));
  EXPECT_EQ(Tree(actor.model()), "body hand<body hand/body<hand ");
  const Bounds bounds = PosedBounds(actor.model(), actor.Pose().bones);
  EXPECT_EQ(bounds.min[1] * 16, 14);
  EXPECT_EQ(bounds.max[1] * 16, 20);
  EXPECT_EQ(actor.instance.texture(actor.Faces("hand/body")[0].material)->name, "pot");
  EXPECT_EQ(actor.Set({{"turn", 30}}).Part("hand/body").rot[1], 30);
  EXPECT_TRUE(actor.Set({{"dropped", 1}}).Faces("hand/body").empty());
}

TEST_F(Files, AModelCannotCarryItself) {
  EXPECT_TRUE(Contains(
      Problems(
          R"({"parts": [{"name": "a", "locators": [{"name": "b", "model": "top.model.json"}]}]})"),
      "that would be circular"));
}

TEST_F(Files, SkinsSwapTexturesParamsAndOverrides) {
  for (const char* name : {"wild.png", "tame.png", "eyes.png", "red.png"}) Image(name, 2, 1);
  Actor actor(Make(R"({"texture": "wild.png", "params": {"ears": 1},
      "materials": {"shell": {}, "eyes": {"texture": "eyes.png"}, "flat": {"textured": false}},
      "skins": {"tame": "tame.png",
                "angry": {"textures": {"eyes": "red.png"}, "params": {"ears": 2}, "animOverrides": 4}},
      "parts": [{"name": "a", "scale": "v.ears"}]})"));
  const auto look = [&](float skin) {
    actor.Set({{"skin", skin}});
    std::string names;
    for (std::uint32_t i = 0; i < 3; ++i) names += actor.instance.texture(i)->name + " ";
    return std::tuple(names, actor.Part("a").scale[0], actor.instance.anim_overrides());
  };
  EXPECT_EQ(look(1), std::tuple("wild wild red ", 2, 4U));
  EXPECT_EQ(look(0), std::tuple("tame tame eyes ", 1, 0U));
  EXPECT_EQ(look(-1), std::tuple("wild wild eyes ", 1, 0U));
  EXPECT_EQ(actor.instance.texture(3), nullptr);
  EXPECT_FALSE(actor.instance.SetSkin(2));
}

TEST(Materials, AreDrawnSolidFirstAndAdditiveLast) {
  const ModelPtr model =
      MakeModel(R"({"materials": {"glow": {"blend": "additive", "emissive": true},
      "shell": {"blend": "translucent"}, "mist": {"blend": "translucent", "order": -1}},
      "parts": [{"name": "a", "boxes": [
        {"size": [1, 1, 1], "grow": 3, "material": "glow"}, {"size": [1, 1, 1], "grow": 2, "material": "shell"},
        {"size": [1, 1, 1], "grow": 1, "material": "mist"}, {"size": [1, 1, 1]}]}]})");
  std::string order;
  for (const MeshRange& range : model->ranges())
    order.append(model->materials()[range.material].name) += ' ';
  EXPECT_EQ(order, "default mist shell glow ");
  EXPECT_TRUE(model->materials()[1].emissive);
}

TEST(Materials, StripsScrollingAndColoursChangeWithTime) {
  Actor actor(R"({"materials": {"default": {"frames": 4, "frameTime": 0.1, "color": "#ff000080"},
      "chosen": {"frames": 4, "frame": "q.frame"},
      "charge": {"scroll": ["q.life_time * 16", 0], "color": [1, "q.frame", 0.5, 1]}}})");
  const auto& materials = actor.Set({{"frame", -1}}).Seek(0.7).Pose().materials;
  EXPECT_EQ(materials[0], (MaterialPose{{0, 0.75}, {1, 0.25}, {1, 0, 0, 128 / 255.0F}}));
  EXPECT_EQ(materials[1].uv_offset, (Vec2{0, 0.75}));
  EXPECT_EQ(materials[2], (MaterialPose{{0.175F, 0}, {1, 1}, {1, 0, 0.5, 1}}));
  EXPECT_TRUE(actor.model().materials()[2].wrap);
}

TEST(Layers, CopyGrowAndFollowTheirParts) {
  Actor actor(R"({"materials": {"wool": {}},
      "layers": {"wool": {"parts": ["a"], "grow": 1, "material": "wool", "visible": "!q.shorn"}},
      "parts": [{"name": "a", "pos": ["q.x", 0, 0], "boxes": [{"size": [2, 2, 2], "grow": 1}]}]})");
  const auto reach = [&] { return PosedBounds(actor.model(), actor.Pose().bones).max[0] * 16; };
  EXPECT_EQ(actor.Faces("a").back().material, 1U);
  actor.Set({{"x", 10}});
  EXPECT_EQ(reach(), 14);
  actor.Set({{"shorn", 1}});
  EXPECT_EQ(reach(), 13);
  actor.instance.ShowLayer(0, true);
  EXPECT_EQ(reach(), 14);
  actor.instance.ShowLayer(0, std::nullopt);
  EXPECT_EQ(reach(), 13);
}

}  // namespace
}  // namespace emberbox::test
