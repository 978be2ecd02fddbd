#include <cmath>

#include "import_support.h"

namespace emberbox::test {
namespace {

std::string Geometry(std::string_view bones) {
  return R"({"minecraft:geometry": [{"description": {"identifier": "geometry.rig",
    "texture_width": 64, "texture_height": 64}, "bones": [)" +
         std::string(bones) + "]}]}";
}

constexpr std::string_view kArm = R"({"name": "Arm", "locators": {"Hand": [0, 0, 0]},
    "cubes": [{"origin": [0, 0, 0], "size": [1, 1, 1]}]})";

class Bedrock : public ImportTest {
 protected:
  Bedrock() { folder_.Write("rig.png", Png(64, 64)); }

  [[nodiscard]] Opened Rig(std::string_view bones) const {
    return Import("rig.geo.json", Geometry(bones));
  }

  /// The arm, with a clip called "c" that has these fields.
  [[nodiscard]] Opened Animated(std::string_view fields) const {
    folder_.Write("rig.animation.json", R"({"animations": {"c": {)" + std::string(fields) + "}}}");
    return Rig(kArm);
  }

  /// The angle about X at `time`, for this rotation channel.
  [[nodiscard]] float AngleAt(std::string_view channel, double time) const {
    const Opened rig = Animated(R"("animation_length": 9, "bones": {"arm": {"rotation": )" +
                                std::string(channel) + "}}");
    EXPECT_EQ(rig.problems, "");
    return PoseOf(rig, "Arm", {.clip = "c"}, time).rot[0];
  }
};

TEST_F(Bedrock, PlacesAreAbsoluteAndParentsComeInAnyOrderAndCase) {
  const Opened rig = Rig(R"(
    {"name": "hand", "parent": "ARM", "pivot": [3, 10, 1], "inflate": 1,
     "locators": {"grip": {"offset": [4, 8, 1], "rotation": [10, 0, 0]}},
     "cubes": [{"origin": [2, 6, 0], "size": [2, 3, 4], "inflate": 0.5}]},
    {"name": "Arm", "parent": "arm", "pivot": [1, 20, 0]})");
  EXPECT_EQ(rig.problems, "");
  EXPECT_EQ(PoseOf(rig, "Arm").pos, (Vec3{1, 4, 0}));
  EXPECT_EQ(PoseOf(rig, "hand").pos, (Vec3{2, 10, 1}));
  EXPECT_TRUE(Spans(rig.Posed(), {1.5, 14.5, -0.5}, {4.5, 18.5, 4.5}));
  EXPECT_EQ(rig.model().locators()[0].pos, (Vec3{1, 2, 0}));
  EXPECT_EQ(rig.model().locators()[0].rot, (Vec3{10, 0, 0}));
}

TEST_F(Bedrock, ACubeTurnsAboutItsPivotOrElseItsCentre) {
  const std::string cube =
      R"({"name": "a", "cubes": [{"origin": [2, 0, 0], "size": [4, 2, 2], "rotation": [0, 0, 90])";
  EXPECT_TRUE(Spans(Rig(cube + "}]}").Posed(), {3, 21, 0}, {5, 25, 2}));
  EXPECT_TRUE(Spans(Rig(cube + R"(, "pivot": [0, 0, 0]}]})").Posed(), {0, 26, 0}, {2, 30, 2}));
}

TEST_F(Bedrock, TheBindPoseTurnsCubesAndNotChildren) {
  const std::string body =
      R"({"name": "body", "bind_pose_rotation": [90, 0, 0], "cubes": [{"origin": [0, 0, 0], "size": [2, 8, 4])";
  const Opened rig = Rig(body + R"(}]}, {"name": "head", "parent": "body", "pivot": [0, 8, 0]})");
  EXPECT_TRUE(Spans(rig.Posed(), {0, 20, -8}, {2, 24, 0}));
  EXPECT_EQ(rig.Play().pose()->matrices[1].Point({}), (Vec3{0, 16, 0}));
  EXPECT_TRUE(
      Spans(Rig(body + R"(, "rotation": [0, 90, 0]}]})").Posed(), {-1, 21, -8}, {3, 23, 0}));
}

TEST_F(Bedrock, BoxAndPerFaceUvMixAndTheBottomIsNotFlipped) {
  const std::string cube = R"({"name": "a", "mirror": false, "cubes": [{"size": [2, 3, 4], "uv": )";
  const Corners unwrapped = Rig(cube + "[10, 20]}]}").Posed();
  EXPECT_TRUE(SameCorners(unwrapped, Rig(cube + R"({
    "east": {"uv": [10, 24]}, "north": {"uv": [14, 24]}, "west": {"uv": [16, 24]},
    "south": {"uv": [20, 24]}, "up": {"uv": [14, 20]},
    "down": {"uv": [16, 24], "uv_size": [2, -4]}}}]})")
                                         .Posed()));
  EXPECT_EQ(UvAt(unwrapped, {0, 1, 0}, {0, 24, 4}, 64), (Vec2{16, 20}));

  // A quarter turn gives a face's top left corner the rectangle's bottom left.
  const Corners turned = Rig(cube + R"({"down": {"uv": [1, 2], "uv_rotation": 90},
    "up": {"uv": [1, 2], "uv_rotation": 90}}}, {"origin": [9, 0, 0], "size": [1, 1, 1], "mirror": true}]})")
                             .Posed();
  EXPECT_EQ(turned.size(), 4 * (2 + 6));
  EXPECT_EQ(UvAt(turned, {0, 1, 0}, {0, 24, 0}, 64), (Vec2{1, 6}));
  EXPECT_EQ(UvAt(turned, {0, -1, 0}, {0, 21, 4}, 64), (Vec2{1, 6}));
  EXPECT_EQ(UvAt(turned, {0, 0, -1}, {9, 23, 0}, 64), (Vec2{2, 1}));
}

TEST_F(Bedrock, PolyMeshesFaceTheWayOfTheirNormals) {
  for (const char* polys : {R"("tri_list")", "[[[2, 0, 2], [1, 0, 1], [0, 0, 0], [0, 0, 0]]]"}) {
    const Corners corners =
        Rig(R"({"name": "a", "pivot": [1, 2, 3], "poly_mesh": {"normalized_uvs": true,
      "positions": [[0, 0, 0], [4, 0, 0], [0, 0, 4]], "uvs": [[0, 0], [0.5, 0.25], [0, 1]],
      "normals": [[0, 1, 0], [0, 1, 0], [0, 1, 0]], "polys": )" +
            std::string(polys) + "}}")
            .Posed();
    EXPECT_EQ(corners.size(), 3);
    EXPECT_EQ(UvAt(corners, {0, -1, 0}, {4, 24, 0}, 64), (Vec2{32, 48}));
  }
}

constexpr std::string_view kFamily = R"({
  "geometry.cow:geometry.beast": {"bones": [
    {"name": "BODY", "cubes": [{"origin": [5, 0, 0], "size": [1, 1, 1], "uv": [8, 0]}]}]},
  "geometry.calf:geometry.cow": {"bones": [
    {"name": "body", "reset": true, "cubes": [{"origin": [9, 0, 0], "size": [1, 1, 1]}]}]},
  "geometry.fat:geometry.beast": {"bones": [{"name": "body", "inflate": 2}]},
  "geometry.ghost:geometry.beast": {"bones": [{"name": "body", "neverRender": true},
    {"name": "eye", "parent": "body", "cubes": [{"origin": [0, 7, 0], "size": [1, 1, 1]}]}]}})";

TEST_F(Bedrock, GeometriesInheritAcrossFilesAndAreChosenByName) {
  folder_.Write("base.json", R"({"geometry.beast": {"texturewidth": 32, "textureheight": 32,
    "bones": [{"name": "body", "cubes": [{"origin": [0, 0, 0], "size": [1, 1, 1]}]}]}})");
  folder_.Write("rig.json", kFamily);
  EXPECT_EQ(AssetNames({folder_.path()}), "base rig/calf rig/cow rig/fat rig/ghost ");
  const Corners cow = Merge({"rig.json"}, "geometry.cow").Posed();
  EXPECT_TRUE(Spans(cow, {0, 23, 0}, {6, 24, 1}));
  EXPECT_EQ(UvAt(cow, {0, 0, -1}, {5, 23, 0}, 32), (Vec2{9, 1}));
  EXPECT_TRUE(Spans(Merge({"rig.json"}, "calf").Posed(), {9, 23, 0}, {10, 24, 1}));
  EXPECT_TRUE(Spans(Merge({"rig.json"}, "rig/fat").Posed(), {-2, 21, -2}, {3, 26, 3}));
  EXPECT_TRUE(Spans(Merge({"rig.json"}, "ghost").Posed(), {0, 16, 0}, {1, 17, 1}));
  const Opened first = Merge({"rig.json"});
  EXPECT_TRUE(SameCorners(first.Posed(), cow));
  EXPECT_TRUE(Says(first.problems, {"only the first of 4 geometries", "--asset"}));
  EXPECT_EQ(std::ranges::count(first.dependencies, folder_ / "base.json"), 1);
}

TEST_F(Bedrock, AllProblemsAreReportedAtTheirPlaces) {
  EXPECT_TRUE(
      Says(Import("rig.json", kFamily).problems, {"rig.json:2:3: warning", "\"geometry.beast\""}));
  EXPECT_TRUE(Contains(
      Import("a.json", R"({"geometry.a:geometry.b": {}, "geometry.b:geometry.a": {}})").problems,
      "circular"));
  const Opened rig = Rig(R"({"name": "a", "parent": "b", "pivot": [1, 2]},
    {"name": "b", "parent": "a", "binding": "'x'", "poly_mesh": {"polys": [[[0, 0, 0], [1, 0, 0], [2, 0, 0]]]}},
    {"name": "c", "parent": "lost", "texture_meshes": [{}]})");
  EXPECT_FALSE(rig.asset);
  EXPECT_TRUE(Says(rig.problems, {"its own ancestor", "\"pivot\" takes a list of 3", "is not there",
                                  "no bone \"lost\"", "\"binding\" is left out",
                                  "\"texture_meshes\" is left out"}));
}

TEST_F(Bedrock, ALongChainOfBonesSurvivesAsOurJson) {
  std::string bones = R"({"name": "0"})";
  for (int i = 1; i < 400; ++i) {
    bones +=
        R"(, {"name": ")" + std::to_string(i) + R"(", "parent": ")" + std::to_string(i - 1) + "\"}";
  }
  const Opened ours = Import("chain.model.json", AsOurs(Rig(bones)));
  EXPECT_EQ(ours.model().parts()[399].parent, 398);
}

TEST_F(Bedrock, EveryFormOfKeyIsRead) {
  EXPECT_EQ(AngleAt("30", 1), 30);
  EXPECT_EQ(AngleAt(R"(["q.anim_time * 10"])", 2), 20);
  EXPECT_EQ(AngleAt(R"([{"y": 5}, {"x": "7"}])", 1), 7);
  EXPECT_EQ(AngleAt(R"({"vector": [4, 0, 0]})", 1), 4);
  EXPECT_EQ(AngleAt(R"({"2.0": [20, 0, 0], "0": 0})", 0.5), 5);
  EXPECT_EQ(AngleAt(R"(["t.a = 2; return t.a + 3;", 0, 0])", 0), 5);
  constexpr std::string_view kJump =
      R"({"0": [0, 0, 0], "1": {"pre": [10, 0, 0], "post": {"vector": [50, 0, 0]}}, "2": [70, 0, 0]})";
  EXPECT_EQ(AngleAt(kJump, 0.5), 5);
  EXPECT_EQ(AngleAt(kJump, 1.5), 60);
  EXPECT_EQ(AngleAt(R"({"0": {"post": 3, "lerp_mode": "step"}, "1": 9})", 0.9), 3);
  // Halfway, Catmull-Rom weighs its four keys by -1, 9, 9 and -1 sixteenths.
  EXPECT_NEAR(
      AngleAt(R"({"0": 0, "1": {"post": 16, "lerp_mode": "catmullrom"}, "2": 32, "3": 0})", 1.5),
      27, 1e-4);
}

TEST_F(Bedrock, GeckoLibsEasingsFollowItsOwnCurves) {
  const auto eased = [&](const std::string& easing, double t) {
    return AngleAt(R"({"1": {"vector": [10, 0, 0]}, "3": {"vector": [110, 0, 0], "easing": )" +
                       easing + "}}",
                   1 + 2 * t) -
           10;
  };
  const auto back = [](double t, double s) { return 100 * t * t * ((s + 1) * t - s); };
  EXPECT_NEAR(eased(R"("easeInQuad")", 0.5), 25, 1e-3);
  EXPECT_NEAR(eased(R"("easeInBack", "easingArgs": [2])", 0.25), back(0.25, 3.40316), 1e-3);
  EXPECT_NEAR(eased(R"("easeOutBack", "easingArgs": [2])", 0.25), 100 - back(0.75, 3.40316), 1e-3);
  EXPECT_NEAR(eased(R"("easeinoutback")", 0.75), 100 - back(0.5, 1.70158) / 2, 1e-3);
  EXPECT_NEAR(eased(R"("easeInElastic", "easingArgs": [2])", 0.5), 100 * (1 + std::pow(0.5, 1.5)),
              1e-2);
  EXPECT_NEAR(eased(R"("easeInBounce")", 6.0 / 11), 50, 1e-2);
  EXPECT_NEAR(eased(R"("easeInBounce")", 9.0 / 11), 75, 1e-2);
  EXPECT_NEAR(eased(R"("step", "easingArgs": [4])", 0.6), 50, 1e-3);
  EXPECT_NEAR(eased(R"("step")", 1), 100, 1e-3);
}

TEST_F(Bedrock, ClipsKeepTheirClockLoopSignsAndVariables) {
  const Opened rig = Animated(R"("loop": "hold_on_last_frame", "animation_length": 4,
    "anim_time_update": "q.modified_distance_moved", "blend_weight": 0.5,
    "bones": {"arm": {"position": {"0": 0, "4": [8, 8, "v.Reach"]}, "relative_to": {}}})");
  EXPECT_TRUE(Says(rig.problems, {"nothing sets \"v.reach\"", "\"relative_to\" is left out"}));
  EXPECT_EQ(rig.model().clips()[0].loop, LoopMode::kHold);
  const PlayerOptions walked{.clip = "c",
                             .settings = {{"modified_distance_moved", "1"}, {"reach", "16"}}};
  EXPECT_EQ(PoseOf(rig, "Arm", walked, 3).pos, (Vec3{1, 23, 2}));
}

TEST_F(Bedrock, BadMolangIsAnErrorThatNamesItsKey) {
  const Opened rig = Animated(R"("bones": {"arm": {"rotation": {"0.5": ["1 2", 0, 0]}}})");
  EXPECT_FALSE(rig.asset);
  EXPECT_TRUE(Says(rig.problems, {"rig.animation.json:1:65: error", "\"c\"", "\"Arm\"", "0.5"}));
}

TEST_F(Bedrock, EffectKeysBecomeEvents) {
  const Opened rig = Animated(R"("timeline": {"0.3": ["v.x = 1;", "/say hi"]},
    "sound_effects": {"0.2": {"effect": "moo"}},
    "particle_effects": {"0.1": [{"effect": "dust", "locator": "hand", "bind_to_actor": false}]})");
  EXPECT_TRUE(Says(rig.problems, {"\"dust\" cannot be found", "\"bind_to_actor\" is left out"}));
  const std::span<const ClipEvent> events = rig.model().clips()[0].events;
  ASSERT_EQ(events.size(), 4);
  EXPECT_EQ(events[0].type, ClipEventType::kParticle);
  EXPECT_EQ(events[0].locator, 0);
  EXPECT_EQ(events[1].type, ClipEventType::kSound);
  EXPECT_EQ(events[3].name, "/say hi");
}

constexpr std::string_view kWave = R"({"animations": {
  "animation.rig.wave": {"loop": true, "bones": {"arm": {"rotation": ["v.swing", 0, 0]}},
                         "particle_effects": {"0": {"effect": "puff", "locator": "hand"}}},
  "animation.other.run": {"bones": {"leg": {"rotation": 1}}}}})";

// It blows along -Z, which in Bedrock is the way that a creature faces.
constexpr std::string_view kPuff = R"({"particle_effect": {
  "description": {"identifier": "pack:smoke", "basic_render_parameters": {"material": "particles_alpha", "texture": "textures/red"}},
  "components": {"minecraft:emitter_rate_instant": {"num_particles": 1},
    "minecraft:emitter_lifetime_once": {"active_time": 1},
    "minecraft:emitter_shape_point": {"offset": [0, "v.rise ?? 1", -2]},
    "minecraft:particle_lifetime_expression": {"max_lifetime": 5},
    "minecraft:particle_appearance_billboard": {"size": [0.01, 0.01], "facing_camera_mode": "lookat_xyz"}}}})";

TEST_F(Bedrock, APackSuppliesWhatTheClientEntityNames) {
  folder_.Write("pack/manifest.json", "{}");
  folder_.Write("pack/animations/all.json", kWave);
  folder_.Write("pack/particles/p.json", kPuff);
  folder_.Write("pack/textures/brown.png", Png(8, 8));
  folder_.Write("pack/textures/red.png", Png(4, 4));
  folder_.Write("pack/entity/e.json", R"({"minecraft:client_entity": {"description": {
    "geometry": {"default": "geometry.rig"}, "particle_effects": {"puff": "pack:smoke"},
    "textures": {"angry": "textures/red", "default": "textures/brown"},
    "animations": {"wave": "animation.rig.wave"},
    "scripts": {"initialize": ["v.size = 3;"], "pre_animation": ["v.swing = v.size * 5;"]}}}})");
  const Opened rig = Import("pack/models/entity/m.json", Geometry(kArm));
  EXPECT_EQ(rig.problems, "");
  EXPECT_EQ(AssetNames({folder_ / "pack"}), "models/entity/m particles/p ");
  EXPECT_EQ(rig.model().textures()[0]->name, "brown");
  EXPECT_TRUE(rig.model().FindSkin("angry"));
  EXPECT_EQ(rig.model().clips().size(), 1);
  EXPECT_EQ(PoseOf(rig, "Arm", {.clip = "animation.rig.wave"}).rot[0], 15);
}

TEST_F(Bedrock, AGeometryWearsTheTextureOfItsRole) {
  folder_.Write("young.png", Png(4, 4));
  folder_.Write("a.entity.json", R"({"minecraft:client_entity": {"description": {
    "geometry": {"default": "geometry.other", "baby": "geometry.rig"},
    "textures": {"default": "rig", "baby_default": "young"}}}})");
  EXPECT_EQ(Rig(kArm).model().textures()[0]->name, "young");
}

TEST_F(Bedrock, AnAttachedEffectLeavesTheWayThatTheModelFaces) {
  folder_.Write("puff.particle.json", kPuff);
  folder_.Write("rig.animation.json", kWave);
  const Opened project =
      Import("x.bbmodel", R"({"meta": {"format_version": "4.10", "model_format": "bedrock"},
    "elements": [{"type": "locator", "name": "hand", "uuid": "h"}], "outliner": ["h"],
    "animations": [{"name": "animation.rig.wave", "length": 1, "animators": {"effects": {"keyframes": [
      {"channel": "particle", "time": 0, "data_points": [{"effect": "e", "locator": "hand", "file": "C:\\art\\puff.particle.json"}]}]}}}]})");
  for (const Opened& opened : {Rig(kArm), project}) {
    const WorldBounds bounds = opened.Play({.clip = "animation.rig.wave"}, 0.5).LiveBounds();
    EXPECT_NEAR(bounds.max[1], 1, 0.05) << opened.problems;
    EXPECT_NEAR(bounds.max[2], 2, 0.05);
  }
}

TEST_F(Bedrock, EachKeyHasItsOwnPlaceAndScript) {
  folder_.Write("puff.particle.json", kPuff);
  folder_.Write("rig.animation.json", R"({"animations": {
    "hand": {"particle_effects": {"0": {"effect": "pack:smoke", "locator": "hand"}}},
    "feet": {"bones": {"arm": {"position": [0, 99, 0]}}, "particle_effects": {"0": {"effect": "Pack:Smoke"}}},
    "high": {"particle_effects": {"0": {"effect": "pack:smoke", "pre_effect_script": "v.rise = 4; v.odd = 1;"}}}}})");
  const Opened rig =
      Rig(R"({"name": "arm", "pivot": [0, 8, 0], "locators": {"hand": [0, 16, 0]}})");
  EXPECT_TRUE(Contains(rig.problems, R"(setting "v.odd" is left out)"));
  for (const auto& [clip, height] :
       {std::pair("hand", 2), std::pair("feet", 1), std::pair("high", 4)}) {
    EXPECT_NEAR(rig.Play({.clip = clip}, 0.5).LiveBounds().max[1], height, 0.05) << clip;
  }
  folder_.Write("other.model.json", R"({"parts": [{"name": "arm"}]})");
  EXPECT_EQ(Merge({"other.model.json", "rig.animation.json"}).model().attachments().size(), 2);
}

TEST_F(Bedrock, ABrokenEffectDoesNotCostTheModel) {
  std::string broken(kPuff);
  folder_.Write("puff.particle.json", broken.replace(broken.find("?? 1"), 4, "+ ("));
  folder_.Write("rig.animation.json", kWave);
  const Opened rig = Rig(kArm);
  EXPECT_TRUE(rig.model().attachments().empty());
  EXPECT_TRUE(Contains(rig.problems, R"("puff" has errors, in "puff.particle.json")"));
}

TEST_F(Bedrock, NamedCompanionsMergeInAnyOrderAndOntoAnyModel) {
  folder_.Write("a.geo.json", R"({"geometry.a": {"bones": [)" + std::string(kArm) + "]}}");
  folder_.Write("b.model.json", R"({"parts": [{"name": "ARM"}]})");
  folder_.Write("moves.json", R"({"animations": {"c": {"bones": {"arm": {"scale": 2}}}}})");
  folder_.Write("coat.png", Png(32, 32));
  const Opened merged = Merge({"moves.json", "a.geo.json", "coat.png"});
  EXPECT_EQ(merged.problems, "");
  EXPECT_EQ(merged.model().textures()[0]->name, "coat");
  EXPECT_EQ(UvAt(merged.Posed({.clip = "c"}), {0, 0, -1}, {2, 24, 0}, 32), (Vec2{2, 2}));
  EXPECT_EQ(PoseOf(Merge({"b.model.json", "moves.json"}), "ARM", {.clip = "c"}).scale[0], 2);
  EXPECT_TRUE(Contains(Merge({"moves.json"}).problems, "bare bones"));
  EXPECT_TRUE(Contains(Merge({"a.geo.json"}).problems, "no texture was found"));
}

TEST_F(Bedrock, AGeckoLibModIsJoinedByFileNames) {
  folder_.Write("mod/animations/entity/Big_Cat.animation.json", kWave);
  folder_.Write("mod/textures/entity/big_cat.png", Png(4, 4));
  const Opened cat = Import("mod/geo/entity/bigcat.geo.json", R"({"geometry.unknown": {}})");
  EXPECT_EQ(cat.model().clips().size(), 2);
  EXPECT_EQ(cat.model().textures()[0]->name, "big_cat");
}

}  // namespace
}  // namespace emberbox::test
