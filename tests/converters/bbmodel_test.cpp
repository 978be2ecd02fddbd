// Small Blockbench projects, for what the corpus lacks. Expected values are worked out by hand.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "converter_support.h"
#include "emberbox/internal/text.h"

namespace emberbox::test {
namespace {

constexpr const char* kCube =
    R"({"uuid": "c", "from": [1, 2, 3], "to": [3, 6, 9], "box_uv": true})";

std::string DataUrl(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string url = "data:image/png;base64,";
  for (std::size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
    const auto byte = [&](std::size_t i) { return i < bytes.size() ? bytes[i] & 0xFF : 0; };
    url += kDigits[(byte(bit / 8) << 8 | byte(bit / 8 + 1)) >> (10 - bit % 8) & 63];
  }
  return url;
}

std::string TextureEntry(std::string_view name, const std::string& png,
                         std::string_view more = "") {
  return fmt::format(R"({{"name": "{}", "source": "{}", {}}})", name, DataUrl(png), more);
}

/// Packs LZ-UTF8 bytes as Blockbench stores them.
std::string Packed(std::string bytes) {
  const bool odd = bytes.size() % 2 == 1;
  if (odd) bytes += '\0';
  std::string text = "<lz>";
  for (std::size_t first = 0; first < bytes.size() * 8; first += 15) {
    char32_t code = 0;
    for (std::size_t bit = first; bit < first + 15; ++bit) {
      code = code << 1 | (bit / 8 < bytes.size() ? bytes[bit / 8] >> (7 - bit % 8) & 1 : 0);
    }
    AppendUtf8(text, code == 0 ? 0x8002 : code);
  }
  AppendUtf8(text, odd ? 0x8001 : 0x8000);
  return text;
}

Bounds BoundsOf(const Corners& corners) {
  Bounds bounds;
  for (const Corner& corner : corners) bounds.Include(corner.position);
  return bounds;
}

/// The UV, in texels of 16, at `position` on the face that looks along `facing`.
Vec2 TexelAt(const Corners& corners, const Vec3& facing, const Vec3& position) {
  for (const Corner& corner : corners) {
    if (corner.facing == facing && corner.position == position) {
      return {corner.uv[0] * 16, corner.uv[1] * 16};
    }
  }
  return {-1, -1};
}

template <typename T>
std::string Names(std::span<const T> items) {
  std::string names;
  for (const T& item : items) names.append(item.name).append(" ");
  return names;
}

class Bbmodel : public ::testing::Test {
 protected:
  Opened Import(const std::string& members, std::string_view version = "4.10",
                std::string_view format = "free") {
    return Open(folder_.Write(
        "in/p.bbmodel",
        fmt::format("{{\"meta\": {{\"format_version\": \"{}\", \"model_format\": \"{}\"}},\n{}}}",
                    version, format, members)));
  }

  Opened Elements(const std::string& elements, const std::string& textures = "",
                  std::string_view format = "free") {
    return Import(R"("elements": [)" + elements + R"(], "textures": [)" + textures + "]", "4.10",
                  format);
  }

  /// One group, "g", with a cube and the clip "a".
  Opened Animated(const std::string& animators, std::string_view version = "4.10") {
    return Import(
        fmt::format(R"("elements": [{}, {{"uuid": "l", "type": "locator", "name": "tip"}}],
      "outliner": [{{"uuid": "g", "name": "g", "children": ["c", "l"]}}],
      "animations": [{{"name": "a", "length": 2, "loop": "hold", "animators": {{{}}}}}])",
                    kCube, animators),
        version);
  }

  static PartPose PoseAt(const Opened& opened, double time) {
    return opened.Play({.clip = "a"}, time).pose()->parts.at(0);
  }

  TempFolder folder_;
};

TEST_F(Bbmodel, BecomesTidyJsonWithItsTexture) {
  Export(Import(R"("resolution": {"width": 32, "height": 16}, "elements": [{"uuid": "c",
    "name": "cube", "from": [1, 2, 3], "to": [3.0000000001, 6, 9], "box_uv": true, "inflate": 0,
    "uv_offset": [4, 0], "faces": {"down": {"texture": null}}}],
    "outliner": [{"name": "leg", "origin": [2, 6, 1e-30], "rotation": [10, 20, 30], "children": ["c"]}],
    "textures": [)" +
                    TextureEntry("../../skin.png", Png(32, 16)) + "]",
                "4.10", "bedrock"),
         folder_ / "out/x.model.json");
  EXPECT_EQ(ReadText(folder_ / "out/x.model.json"), R"({
  "version": 1,
  "texture": "x.png",
  "texSize": [32, 16],
  "parts": [
    {
      "name": "leg",
      "pos": [-2, 18, 0],
      "rot": [-10, -20, 30],
      "boxes": [{"origin": [-1, 0, 3], "size": [2, 4, 6], "texOffs": [4, 0], "faceMask": 55}]
    }
  ]
}
)");
  EXPECT_EQ(FilesIn(folder_.path()), "in/p.bbmodel out/x.model.json out/x.png ");
  EXPECT_EQ(ReadText(folder_ / "out/x.png"), Png(32, 16));
}

TEST_F(Bbmodel, RepeatedNamesAreNumberedAroundThoseInUse) {
  const Opened opened = Import(fmt::format(R"("elements": [{}], "outliner": [
    {{"uuid": "1", "name": "leg", "children": [{{"uuid": "2", "name": "leg"}}]}},
    {{"name": "leg_2"}}, {{"name": "root"}}, {{"name": ""}}, "c"],
    "animations": [{{"name": "a", "animators": {{"2": {{"name": "leg", "keyframes": [
      {{"channel": "position", "data_points": [{{"x": 1}}]}}]}}}}}}])",
                                           kCube));
  EXPECT_EQ(Names(opened.model().parts()), "root_2 leg leg_3 leg_2 root group ");
  EXPECT_EQ(opened.model().clips()[0].tracks[0].part, opened.model().FindPart("leg_3"));
}

TEST_F(Bbmodel, EachVersionKeepsGroupsAndSignsItsOwnWay) {
  const std::string inline_group = R"("outliner": [{"name": "g", "rotation": [0, 0, 30]}])";
  EXPECT_EQ(Import(inline_group, "3.1").model().parts()[0].rot[2], -30);
  EXPECT_EQ(Import(inline_group, "3.10").model().parts()[0].rot[2], 30);
  const Opened five = Import(R"("outliner": [{"uuid": "1", "children": []}],
    "groups": [{"uuid": "1", "name": "head", "origin": [1, 2, 3]}])",
                             "5.0");
  EXPECT_EQ(Names(five.model().parts()), "head ");
  EXPECT_EQ(five.model().parts()[0].pos, (Vec3{-1, 22, 3}));

  const std::string keys = R"("g": {"keyframes": [
    {"channel": "position", "data_points": [{"x": 1, "y": "2", "z": " "}]},
    {"channel": "rotation", "data_points": [{"x": "t.a = 4; return t.a + 6;", "y": 20, "z": 30}]}]})";
  EXPECT_EQ(PoseAt(Animated(keys), 0).pos, (Vec3{1, 22, 0}));
  EXPECT_EQ(PoseAt(Animated(keys), 0).rot, (Vec3{10, 20, 30}));
  EXPECT_EQ(PoseAt(Animated(keys, "5.0"), 0).pos, (Vec3{-1, 22, 0}));
  EXPECT_EQ(PoseAt(Animated(keys, "5.0"), 0).rot, (Vec3{-10, -20, 30}));
}

TEST_F(Bbmodel, TopAndBottomImagesTurnAsInBlockbench) {
  const Corners corners = Elements(R"({"from": [0, 0, 0], "to": [1, 1, 1], "faces": {
    "up": {"uv": [1, 2, 3, 4], "rotation": 90}, "down": {"uv": [5, 6, 7, 8], "rotation": 90}}})")
                              .Posed();
  EXPECT_EQ(corners.size(), 8);
  // After a quarter turn, the image's top left is at the face's top right.
  EXPECT_EQ(TexelAt(corners, {0, -1, 0}, {-1, 23, 0}), (Vec2{1, 2}));
  EXPECT_EQ(TexelAt(corners, {0, -1, 0}, {-1, 23, 1}), (Vec2{3, 2}));
  EXPECT_EQ(TexelAt(corners, {0, 1, 0}, {-1, 24, 1}), (Vec2{5, 6}));
  EXPECT_EQ(TexelAt(corners, {0, 1, 0}, {-1, 24, 0}), (Vec2{7, 6}));
}

TEST_F(Bbmodel, ARemovedSideStaysRemovedUnderMirror) {
  const Corners corners = Elements(R"({"from": [0, 0, 0], "to": [1, 1, 1], "box_uv": true,
    "mirror_uv": true, "faces": {"east": {"texture": null}}})")
                              .Posed();
  EXPECT_EQ(TexelAt(corners, {-1, 0, 0}, {-1, 23, 0}), (Vec2{-1, -1}));
  EXPECT_EQ(TexelAt(corners, {1, 0, 0}, {0, 23, 0}), (Vec2{1, 1}));
}

TEST_F(Bbmodel, OnlyModdedEntitiesKeepFractionalUnwraps) {
  const std::string cube = R"({"from": [0, 0, 0], "to": [2.5, 1, 1], "box_uv": true})";
  EXPECT_EQ(TexelAt(Elements(cube).Posed(), {0, 0, -1}, {0, 23, 0}), (Vec2{3, 1}));
  EXPECT_EQ(TexelAt(Elements(cube, "", "modded_entity").Posed(), {0, 0, -1}, {0, 23, 0}),
            (Vec2{3.5, 1}));
}

TEST_F(Bbmodel, ASizeUnderOneIsFlooredWithAWarningThatOffersFaces) {
  const Opened opened = Elements(R"({"from": [0, 0, 0], "to": [0.5, 2, 2], "box_uv": true})",
                                 TextureEntry("a.png", Png(16, 16)));
  EXPECT_EQ(TexelAt(opened.Posed(), {0, 0, -1}, {0, 22, 0}), (Vec2{2, 2}));
  EXPECT_EQ(TexelAt(opened.Posed(), {0, 0, -1}, {-0.5, 22, 0}), (Vec2{2, 2}));
  EXPECT_TRUE(Contains(opened.problems, R"(or give "faces")"));
}

TEST_F(Bbmodel, EachCubeHasItsOwnUvModeAlsoWithANegativeSize) {
  const Corners corners =
      Elements(R"({"from": [0, 0, 0], "to": [2, 1, 1], "box_uv": true, "uv_offset": [4, 0]},
    {"from": [8, 0, 0], "to": [6, 1, 1], "box_uv": false, "faces": {"north": {"uv": [9, 10, 11, 12]}}})")
          .Posed();
  EXPECT_EQ(TexelAt(corners, {0, 0, -1}, {0, 23, 0}), (Vec2{7, 1}));
  // A face's first corner is at `to`, which is now on the other side, so that it looks inwards.
  EXPECT_EQ(TexelAt(corners, {0, 0, 1}, {-6, 23, 0}), (Vec2{9, 10}));
}

TEST_F(Bbmodel, StretchAndRescaleChangeTheShape) {
  const Bounds stretched = BoundsOf(Elements(R"({"from": [0, 0, 0], "to": [2, 2, 2], "inflate": 1,
    "stretch": [1, 1, 3], "box_uv": true})")
                                        .Posed());
  EXPECT_EQ(stretched.min, (Vec3{-3, 21, -5}));
  EXPECT_EQ(stretched.max, (Vec3{1, 25, 7}));
  const Bounds cross = BoundsOf(Elements(R"({"from": [0, 0, 8], "to": [16, 16, 8], "box_uv": true,
    "origin": [8, 8, 8], "rotation": [0, 45, 0], "rescale": true})")
                                    .Posed());
  EXPECT_NEAR(cross.min[0], -16, 1e-3);
  EXPECT_NEAR(cross.max[2], 16, 1e-3);
}

TEST_F(Bbmodel, AMeshTurnsAboutZFirstAndItsQuadsAreUntangled) {
  const Corners corners = Elements(R"({"type": "mesh", "origin": [0, 1, 0], "rotation": [90, 0, 90],
    "vertices": {"a": [0, 0, 0], "b": [2, 0, 0], "c": [0, 1, 0], "d": [2, 1, 0]},
    "faces": {"1": {"vertices": ["a", "b", "c", "d"], "uv": {"b": [4, 0], "d": [4, 4]}},
              "edge": {"vertices": ["a", "b"]}}})")
                              .Posed();
  EXPECT_EQ(corners.size(), 4);
  EXPECT_EQ(TexelAt(corners, {0, 1, 0}, {0, 23, 2}), (Vec2{4, 0}));
  EXPECT_EQ(TexelAt(corners, {0, 1, 0}, {1, 23, 2}), (Vec2{4, 4}));
}

TEST_F(Bbmodel, AFaceOfManyCornersBecomesTriangles) {
  const Opened opened = Elements(R"({"type": "mesh", "vertices": {"a": [0, 0, 0], "b": [2, 0, 0],
    "c": [3, 2, 0], "d": [1, 3, 0], "e": [-1, 2, 0]}, "faces": {"f": {"vertices": ["a", "b", "c", "d", "e"]}}})");
  EXPECT_TRUE(Contains(opened.problems, "5 corners"));
  ASSERT_EQ(opened.Posed().size(), 9);
  for (const Corner& corner : opened.Posed()) EXPECT_EQ(corner.facing, (Vec3{0, 0, 1}));
}

TEST_F(Bbmodel, TexturesBecomeMaterialsOrSkins) {
  const std::string cube = R"({"from": [0, 0, 0], "to": [1, 1, 1], "faces": {
    "north": {"uv": [0, 0, 4, 4], "texture": 0}, "south": {"uv": [0, 0, 4, 4], "texture": 1},
    "east": {"uv": [0, 0, 4, 4]}}})";
  const std::string textures =
      TextureEntry("t.png", Png(16, 16, 1)) + "," +
      TextureEntry("t.png", Png(8, 24, 2),
                   R"("uv_width": 8, "uv_height": 8, "render_mode": "emissive")");
  const Opened free = Elements(cube, textures);
  ASSERT_EQ(Names(free.model().materials()), "default t untextured ");
  const Material& strip = free.model().materials()[1];
  EXPECT_EQ(free.model().textures()[strip.texture]->rgba[0], 2);
  EXPECT_EQ(strip.frames, 3);
  EXPECT_EQ(strip.tex_size, (Vec2{8, 8}));
  EXPECT_TRUE(strip.emissive);
  EXPECT_EQ(free.model().materials()[2].texture, kNoIndex);

  const Opened bedrock = Elements(cube, textures, "bedrock");
  EXPECT_EQ(Names(bedrock.model().materials()), "default ");
  EXPECT_EQ(Names(bedrock.model().skins()), "t ");
}

TEST_F(Bbmodel, AnInsideOutShellDoesNotHideWhatIsInIt) {
  const Opened opened = Elements(std::string(kCube) + R"(,
    {"from": [4, 7, 10], "to": [0, 1, 2], "faces": {"north": {"uv": [0, 0, 1, 1]}}})");
  ASSERT_EQ(opened.model().materials().size(), 2);
  EXPECT_TRUE(opened.model().materials()[0].double_sided);
  EXPECT_FALSE(opened.model().materials()[1].double_sided);
}

TEST_F(Bbmodel, OnlyRelativePathsAreFollowed) {
  const std::string secret = PathToUtf8(folder_.Write("art/secret.png", Png(4, 4)));
  const auto with = [&](const std::string& fields) {
    return Elements(kCube, "{" + fields + "}", "bedrock");
  };
  for (const std::string& path :
       {secret, "file://" + secret, std::string("emberbox:models/humanoid.png")}) {
    const Opened opened = with(fmt::format(
        R"("name": "{0}", "path": "{0}", "relative_path": "{0}", "source": "{0}")", path));
    EXPECT_TRUE(opened.model().textures()[0]->placeholder) << path;
    EXPECT_TRUE(Contains(opened.problems, "cannot be found"));
  }
  EXPECT_EQ(with(R"("relative_path": "..\\art\\secret.png")").problems, "");
  EXPECT_EQ(with(R"("relative_path": "../../art/secret.png")").problems, "");
  folder_.Write("in/beside.png", Png(4, 4));
  EXPECT_EQ(with(R"("path": "C:\\art\\beside.png")").problems, "");
}

TEST_F(Bbmodel, KeysAreSortedAndKeepTheirKinds) {
  const Opened opened = Animated(R"("g": {"keyframes": [
    {"channel": "rotation", "time": 2, "data_points": [{"z": 100}], "easing": "easeInQuad"},
    {"channel": "rotation", "time": 0, "data_points": [{"z": 10}], "interpolation": "step"},
    {"channel": "rotation", "time": 1, "data_points": [{"z": 50}, {"z": 20}]},
    {"channel": "scale", "time": 0, "x": 2, "y": 3}]})");
  EXPECT_EQ(opened.problems, "");
  EXPECT_EQ(PoseAt(opened, 0.9).rot[2], 10);
  EXPECT_FLOAT_EQ(PoseAt(opened, 1.5).rot[2], 20 + 80 * 0.25);
  EXPECT_EQ(PoseAt(opened, 9).rot[2], 100);
  EXPECT_EQ(PoseAt(opened, 1).scale, (Vec3{2, 3, 1}));
}

TEST_F(Bbmodel, BezierHandlesArrive) {
  const Opened opened = Animated(R"("g": {"keyframes": [
    {"channel": "rotation", "time": 0, "data_points": [{}], "interpolation": "bezier",
     "bezier_right_time": [0.5, 0.5, 0.5], "bezier_right_value": [8, 0, 0]},
    {"channel": "rotation", "time": 2, "data_points": [{}],
     "bezier_left_time": [-0.5, -0.5, -0.5], "bezier_left_value": [16, 0, 0]}]})",
                                 "5.0");
  EXPECT_NEAR(PoseAt(opened, 1).rot[0], -3.0 / 8 * (8 + 16), 1e-3);
}

TEST_F(Bbmodel, StatementsKeepTheirTextAndBadMolangNamesItsKey) {
  const auto turned = [&](const std::string& x) {
    return Animated(
        R"("g": {"keyframes": [{"channel": "rotation", "time": 0.5, "data_points": [{"x": ")" + x +
            R"("}]}]})",
        "5.0");
  };
  EXPECT_EQ(PoseAt(turned("v.t = 4; v.t * 2"), 1).rot[0], -8);
  EXPECT_TRUE(Contains(turned("2 q.anim_time").problems, R"(animation "a", bone "g" at 0.5 s)"));
}

TEST_F(Bbmodel, EffectKeysBecomeEvents) {
  const Opened opened = Animated(R"("effects": {"type": "effect", "keyframes": [
    {"channel": "timeline", "time": 1.5, "data_points": [{"script": "footstep;"}]},
    {"channel": "sound", "time": 1, "data_points": [{"effect": "", "file": "C:\\roar.ogg"}]},
    {"channel": "particle", "time": 0.5, "data_points": [{"effect": "puff", "locator": "tip"}]}]})");
  const std::span<const ClipEvent> events = opened.model().clips()[0].events;
  ASSERT_EQ(Names(events), "puff roar.ogg footstep; ");
  EXPECT_EQ(events[0].locator, opened.model().FindLocator("tip"));
  EXPECT_EQ(events[1].type, ClipEventType::kSound);
}

TEST_F(Bbmodel, OnlyWhatIsNotExportedIsHidden) {
  const Opened opened = Elements(R"(
    {"from": [0, 0, 0], "to": [1, 1, 1], "box_uv": true, "visibility": false, "name": "shy"},
    {"from": [5, 0, 0], "to": [6, 1, 1], "box_uv": true, "export": false})");
  EXPECT_EQ(BoundsOf(opened.Posed()).min[0], -1);
  EXPECT_TRUE(Contains(opened.problems, R"(p.bbmodel:3:72: warning: cube "shy" is hidden)"));
}

TEST_F(Bbmodel, WhatCannotBeCarriedIsNamedWithItsPlace) {
  const Opened opened = Import(R"("elements": [
{"type": "spline", "name": "rope"},
{"type": "null_object", "name": "foot", "ik_target": "g"}],
"animation_controllers": [{}],
"animations": [{"name": "a", "animators": {"x": {"name": "gone", "keyframes": [{}]}}}])");
  EXPECT_TRUE(opened.asset);
  EXPECT_TRUE(Contains(opened.problems, R"(:3:1: warning: "rope" is an element of type "spline")"));
  EXPECT_TRUE(Contains(opened.problems, R"(:4:54: warning: the inverse kinematics of "foot")"));
  EXPECT_TRUE(Contains(opened.problems, ":5:26: warning: animation controllers"));
  EXPECT_TRUE(Contains(opened.problems, R"(:6:49: warning: animation "a": "gone" is not a group)"));
}

TEST_F(Bbmodel, AllErrorsPointIntoTheProject) {
  const Opened opened = Import(R"("elements": [
{"from": [0, 0], "to": [1, "wide", 1]},
{"type": "mesh", "faces": {"f": {"vertices": ["a", "b", "c"]}}}, 7])");
  EXPECT_FALSE(opened.asset);
  EXPECT_TRUE(Contains(opened.problems, R"(:3:10: error: "from" takes a list of 3 numbers)"));
  EXPECT_TRUE(Contains(opened.problems, R"(:3:28: error: "to" takes numbers, not "wide")"));
  EXPECT_TRUE(Contains(opened.problems, R"(:4:47: error: the mesh has no vertex "a")"));
  EXPECT_TRUE(Contains(opened.problems, ":4:66: error: each element must be an object"));

  const Opened molang = Animated(R"("g": {"keyframes": [{"channel": "rotation",
"data_points": [{"x": "1 + * 2"}]}]})");
  EXPECT_TRUE(Contains(molang.problems, "p.bbmodel:5:28: error:"));
  EXPECT_TRUE(Contains(Import(R"("skin_model": "steve")").problems, "holds no geometry"));
  EXPECT_TRUE(
      Contains(Open(folder_.Write("x.bbmodel", "[]")).problems, "not a Blockbench project"));
}

TEST_F(Bbmodel, CompressedProjectsAreExpandedOrRefused) {
  // The copy takes three bytes from two back, which makes "ab" into "ababa".
  const std::string packed =
      Packed("{\"meta\": {}, \"outliner\": [{\"name\": \"\xC3\xA9 ab\xC3\x02\"}]}");
  EXPECT_EQ(Names(Open(folder_.Write("a.bbmodel", packed)).model().parts()), "\xC3\xA9 ababa ");
  for (std::size_t size = 0; size < packed.size(); ++size) {
    EXPECT_FALSE(Open(folder_.Write("a.bbmodel", packed.substr(0, size))).asset) << size;
  }
  EXPECT_TRUE(Contains(Open(folder_.Write("a.bbmodel", Packed("a\xC3\x05"))).problems, "damaged"));
}

TEST_F(Bbmodel, TheDeepestOutlinerSurvivesARoundTrip) {
  std::string open;
  std::string close;
  for (int i = 0; i < 127; ++i) {
    open += fmt::format(R"({{"name": "g", "origin": [{}, 0, 0], "children": [)", i);
    close += "]}";
  }
  const Opened deep =
      Import(fmt::format(R"("elements": [{}], "outliner": [{}"c"{}])", kCube, open, close));
  Export(deep, folder_ / "deep.model.json");
  EXPECT_TRUE(SameCorners(Open(folder_ / "deep.model.json").Posed(), Elements(kCube).Posed()));
}

TEST_F(Bbmodel, ASmallFileCanExtendIt) {
  const Opened base = Elements(kCube, TextureEntry("t.png", Png(16, 16, 7)), "bedrock");
  const Opened child = Open(folder_.Write("child.model.json", R"({"extends": "in/p.bbmodel",
    "parts": [{"name": "root", "pos": [0, 20, 0]}]})"));
  EXPECT_EQ(BoundsOf(child.Posed()).max[1], 18);
  EXPECT_EQ(std::ranges::count(child.dependencies, base.path), 1);
  Export(child, folder_ / "out/x.model.json");
  EXPECT_EQ(Open(folder_ / "out/x.model.json").model().textures()[0]->rgba[0], 7);
}

}  // namespace
}  // namespace emberbox::test
