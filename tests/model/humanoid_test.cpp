#include <algorithm>
#include <set>

#include "emberbox/internal/image.h"
#include "model_support.h"

namespace emberbox::test {
namespace {

using Names = std::set<std::string>;

Actor Humanoid(const std::string& fields = R"("version": 1)") {
  return Actor(R"({"extends": "emberbox:humanoid", )" + fields + "}");
}

/// In the middle of a stride, with these overrides.
Actor Walker(const std::string& overrides = "") {
  Actor actor = Humanoid(R"("animOverrides": [)" + overrides + "]");
  actor.Set({{"walk_speed", 1}, {"walk_distance", 0.2F}});
  return actor;
}

/// The parts whose own pose is not their rest pose.
Names Moved(Actor& actor) {
  Names moved;
  for (const Part& part : actor.model().parts()) {
    const PartPose pose = actor.Part(part.name);
    if (pose.pos != part.pos || pose.rot != part.rot) moved.emplace(part.name);
  }
  return moved;
}

Names Drawn(Actor& actor) {
  Names drawn;
  for (const Part& part : actor.model().parts()) {
    if (!actor.Faces(part.name).empty()) drawn.emplace(part.name);
  }
  return drawn;
}

float Pitch(Actor& actor, std::string_view part) { return actor.Part(part).rot[0]; }
Vec3 RightHand(Actor& actor) { return actor.Point("arm0", {-1, 10, 0}); }
Bounds Extent(Actor& actor) { return PosedBounds(actor.model(), actor.Pose().bones); }

TEST(Humanoid, StandsTwoMetresTallAtRest) {
  Actor actor = Humanoid();
  EXPECT_EQ(actor.model().parts().size(), 9U);
  EXPECT_EQ(Drawn(actor), (Names{"head", "hair", "body", "arm0", "arm1", "leg0", "leg1"}));
  EXPECT_EQ(Moved(actor.Seek(1.3)), Names());
  EXPECT_TRUE(Near(Extent(actor).min, {-0.5, 0, -4.5F / 16}));
  EXPECT_TRUE(Near(Extent(actor).max, {0.5, 32.5F / 16, 4.5F / 16}));
  EXPECT_EQ(actor.Part("arm0").pos, (Vec3{-5, 2, 0}));
  EXPECT_EQ(actor.Part("leg1").pos, (Vec3{2, 12, 0}));
}

TEST(Humanoid, WalksWithOppositeLimbs) {
  Actor actor = Walker();
  const float leg = Pitch(actor, "leg0");
  EXPECT_GT(leg, 30);
  EXPECT_EQ(Pitch(actor, "leg1"), -leg);
  EXPECT_LT(Pitch(actor, "arm0"), -20);
  EXPECT_EQ(Pitch(actor, "arm1"), -Pitch(actor, "arm0"));
  EXPECT_FLOAT_EQ(Pitch(actor.Set({{"walk_speed", 0.5}}), "leg0"), leg / 2);
  EXPECT_LT(Pitch(actor.Set({{"walk_distance", 1.2F}}), "leg0"), 0);
}

TEST(Humanoid, LooksWithItsHairOn) {
  Actor actor = Humanoid();
  actor.Set({{"head_yaw", 90}});
  EXPECT_EQ(Moved(actor), Names{"head"});
  EXPECT_TRUE(Near(actor.Point("hair", {0, 0, -4}), {-4, 0, 0}));
  EXPECT_EQ(actor.Set({{"head_pitch", 200}}).Part("head").rot, (Vec3{90, 90, 0}));
}

TEST(Humanoid, SwaysWhileIdle) {
  Actor actor = Humanoid();
  const float first = actor.Set({{"idle", 1}}).Part("arm0").rot[2];
  EXPECT_GT(first, 0);
  EXPECT_GT(actor.Seek(2).Part("arm0").rot[2], first);
  EXPECT_EQ(Pitch(actor, "leg0"), 0);
}

TEST(Humanoid, SwingsItsRightArmAndComesBack) {
  Actor actor = Humanoid();
  const Vec3 rest = RightHand(actor);
  actor.Set({{"attack_time", 0.3F}});
  EXPECT_EQ(Moved(actor), (Names{"body", "arm0", "arm1"}));
  EXPECT_LT(RightHand(actor)[2], -8);
  EXPECT_TRUE(Near(actor.Point("arm0", {}), actor.Point("body", {-5, 2, 0})));
  EXPECT_TRUE(Near(RightHand(actor.Set({{"attack_time", 1}})), rest));
}

TEST(Humanoid, RidesWithItsLegsApartAndStill) {
  Actor actor = Walker();
  const Vec3 foot = actor.Set({{"riding", 1}}).Point("leg0", {0, 12, 0});
  EXPECT_TRUE(foot[0] < -4 && foot[2] < -9);
  EXPECT_TRUE(Near(actor.Point("leg1", {0, 12, 0}), {-foot[0], foot[1], foot[2]}));
}

TEST(Humanoid, SneaksLowerAndLeaningForwardsWithItsFeetDown) {
  Actor actor = Humanoid();
  actor.Set({{"sneaking", 1}});
  EXPECT_GT(Pitch(actor, "body"), 20);
  EXPECT_LT(Extent(actor).max[1], 1.9);
  EXPECT_FLOAT_EQ(Extent(actor).min[1], 0);
  EXPECT_NEAR(actor.Point("body", {0, 12, 0})[2], actor.Point("leg0", {})[2], 1);
}

TEST(Humanoid, AimsItsBowWhereItLooks) {
  Actor actor = Walker();
  actor.Set({{"bow_and_arrow", 1}, {"head_pitch", -20}, {"head_yaw", 40}});
  EXPECT_EQ(Pitch(actor, "arm0"), -110);
  EXPECT_EQ(Pitch(actor, "arm1"), -110);
  EXPECT_NEAR(actor.Part("arm0").rot[1], 40, 10);
  EXPECT_GT(actor.Part("arm1").rot[1], 60);
}

TEST(Humanoid, EatsFromItsRightHand) {
  Actor actor = Humanoid();
  actor.Set({{"eating", 1}, {"eating_swing", 1}});
  EXPECT_EQ(Moved(actor), Names{"arm0"});
  const Vec3 hand = RightHand(actor);
  EXPECT_TRUE(Near(hand, {0, -1.5, -7}, 2));
  EXPECT_NE(RightHand(actor.Set({{"eating_t", 0.1F}})), hand);
  EXPECT_GT(RightHand(actor.Set({{"eating_swing", 0}}))[1], hand[1] + 3);
}

TEST(Humanoid, HoldsWithEachHand) {
  for (const auto& [input, arm] :
       {std::pair("holding_right_hand", "arm0"), {"holding_left_hand", "arm1"}}) {
    Actor actor = Humanoid();
    EXPECT_EQ(Moved(actor.Set({{input, 1}})), Names{arm});
    EXPECT_EQ(Pitch(actor, arm), -18);
    Actor walker = Walker();
    const float swing = Pitch(walker, arm);
    EXPECT_FLOAT_EQ(Pitch(walker.Set({{input, 1}}), arm), swing / 2 - 18);
  }
}

TEST(Humanoid, TheYoungHaveLargeHeadsOnHalfABody) {
  Actor actor = Humanoid();
  actor.Set({{"young", 1}});
  EXPECT_EQ(actor.Part("body"), (PartPose{{0, 12, 0}, {}, {0.5, 0.5, 0.5}}));
  EXPECT_EQ(actor.Part("head"), (PartPose{{0, 12, 0}, {}, {0.75, 0.75, 0.75}}));
  EXPECT_FLOAT_EQ(Extent(actor).min[1], 0);
}

TEST(Humanoid, ShowsEarsAndACloakWhenAsked) {
  Actor actor = Humanoid();
  EXPECT_EQ(actor.Set({{"ears", 1}}).Faces("ear").size(), 12U);
  EXPECT_EQ(actor.Set({{"cloak", 1}}).Faces("cloak").size(), 6U);
  const float hem = actor.Point("cloak", {0, 16, 0})[2];
  EXPECT_GT(hem, 2);
  EXPECT_GT(actor.Set({{"walk_speed", 1}}).Point("cloak", {0, 16, 0})[2], hem + 5);
}

TEST(Overrides, ArmsDown) {
  Actor actor = Walker(R"("ArmsDown")");
  EXPECT_EQ(Moved(actor), (Names{"leg0", "leg1", "cloak"}));
}

TEST(Overrides, ArmsOutFront) {
  Actor actor = Walker(R"("eAnim_ArmsOutFront")");
  EXPECT_EQ(actor.Part("arm0").rot, (Vec3{-90, 0, 0}));
  EXPECT_EQ(actor.Part("arm1").rot, (Vec3{-90, 0, 0}));
}

TEST(Overrides, NoLegAnim) {
  Actor actor = Walker(R"("NoLegAnim")");
  EXPECT_EQ(Moved(actor), (Names{"arm0", "arm1", "cloak"}));
}

TEST(Overrides, HasIdleSitsDown) {
  Actor actor = Humanoid(R"("animOverrides": ["HasIdle"])");
  EXPECT_EQ(Moved(actor), Names());
  EXPECT_EQ(Pitch(actor.Set({{"idle", 1}}), "leg0"), -90);
  EXPECT_NEAR(Extent(actor).min[1], 0, 1e-5);
}

TEST(Overrides, SingleLegsAndSingleArms) {
  Actor legs = Walker(R"("SingleLegs")");
  EXPECT_GT(Pitch(legs, "leg0") * Pitch(legs, "leg1"), 0);
  EXPECT_LT(Pitch(legs, "arm0") * Pitch(legs, "arm1"), 0);
  Actor arms = Walker(R"("SingleArms")");
  EXPECT_LT(Pitch(arms, "leg0") * Pitch(arms, "leg1"), 0);
  EXPECT_GT(Pitch(arms, "arm0") * Pitch(arms, "arm1"), 0);
}

TEST(Overrides, StatueOfLiberty) {
  Actor actor = Walker(R"("StatueOfLiberty")");
  const Vec3 hand = RightHand(actor);
  EXPECT_TRUE(hand[0] < -6 && hand[1] < -8);
  EXPECT_EQ(RightHand(actor.Set({{"walk_distance", 1}})), hand);
  EXPECT_EQ(Pitch(actor, "arm1"), 0);
}

TEST(Overrides, DontRenderArmour) {
  Actor actor = Humanoid();
  actor.Set({{"helmet", 1}}).instance.ShowLayer(*actor.model().FindLayer("boots"), true);
  EXPECT_EQ(actor.Faces("head").size(), 12U);
  EXPECT_EQ(actor.Faces("leg0").size(), 12U);
  actor.instance.SetAnimOverrides(1 << 8);
  EXPECT_TRUE(actor.instance.Has(AnimOverride::kDontRenderArmour));
  EXPECT_EQ(actor.Faces("head").size(), 6U);
  EXPECT_EQ(actor.Faces("leg0").size(), 6U);
}

TEST(Overrides, NoBobbingIsForTheGameAlone) {
  Actor actor = Walker(R"("NoBobbing")");
  EXPECT_EQ(actor.instance.anim_overrides(), 1U << 9);
  EXPECT_EQ(actor.Pose().parts, Walker().Pose().parts);
}

TEST(Overrides, EachDisableRenderBitHidesOnePart) {
  int bit = 10;
  for (const auto& [name, part] : {std::pair("Head", "head"),
                                   {"Arm0", "arm0"},
                                   {"Arm1", "arm1"},
                                   {"Torso", "body"},
                                   {"Leg0", "leg0"},
                                   {"Leg1", "leg1"},
                                   {"Hair", "hair"}}) {
    Names expected = {"head", "hair", "body", "arm0", "arm1", "leg0", "leg1"};
    expected.erase(part);
    Actor by_name = Walker("\"DisableRender" + std::string(name) + "\"");
    Actor by_mask = Humanoid(R"("animOverrides": )" + std::to_string(1 << bit++));
    EXPECT_EQ(Drawn(by_name), expected);
    EXPECT_EQ(Drawn(by_mask), expected);
    EXPECT_FALSE(by_mask.Part(part).visible);
  }
}

TEST(Overrides, ThePlayersSettingYieldsToForceAnimAndTheAlwaysMask) {
  Actor plain = Walker(R"("NoLegAnim", "DisableRenderHead")");
  plain.instance.SetCustomAnimations(false);
  EXPECT_GT(Pitch(plain, "leg0"), 0);
  EXPECT_FALSE(plain.Part("head").visible);

  Actor forced = Walker(R"("NoLegAnim", "ForceAnim")");
  EXPECT_EQ(Pitch(forced.Set({{"custom_animations", 0}}), "leg0"), 0);

  Actor chosen = Humanoid(R"("animOverrides": "0x405", "alwaysOverrides": ["ArmsDown"])");
  EXPECT_EQ(chosen.Set({{"custom_animations", 0}}).instance.anim_overrides(), 1U);
}

TEST(SkinBoxes, FollowTheirPartAndOutlastItsOwnBoxes) {
  Actor actor = Humanoid(R"("animOverrides": ["DisableRenderHead"], "skinBoxes": [{"part": "HEAD",
      "origin": [0, -9, 0], "size": [2, 1, 2], "offset": [0, -8, 0], "grow": 1, "texOffs": [56, 16],
      "mirror": true, "hiddenBy": ["helmet"]}])");
  EXPECT_EQ(actor.Faces("head").size(), 6U);
  EXPECT_FLOAT_EQ(Extent(actor).max[1], (24 + 18) / 16.0F);
  EXPECT_FLOAT_EQ(Extent(actor.Set({{"head_pitch", 90}})).max[2], 18 / 16.0F);
  EXPECT_TRUE(actor.Set({{"helmet", 1}}).Faces("head").empty());
}

TEST(SkinBoxes, AreAddedAtRunTimeAsTheFileWouldAddThem) {
  Actor from_file =
      Humanoid(R"("skinBoxes": [{"part": "arm1", "origin": [3, 0, 0], "size": [1, 4, 2],
                                "texOffs": [56, 20], "grow": 0.25, "mirror": true}])");
  Actor actor = Humanoid();
  const ModelPtr plain = actor.instance.model();
  SkinBox box{*plain->FindPart("arm1"), {3, 0, 0}, {1, 4, 2}, {56, 20}, 0.25, true};
  ASSERT_TRUE(actor.instance.SetSkinBoxes({&box, 1}));
  const auto expected = std::as_bytes(from_file.model().vertices());
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(actor.model().vertices()), expected));
  EXPECT_EQ(actor.Faces("arm1").size(), 12U);

  box.part = 99;
  EXPECT_FALSE(actor.instance.SetSkinBoxes({&box, 1}));
  EXPECT_TRUE(actor.instance.SetSkinBoxes({}));
  EXPECT_EQ(actor.instance.model(), plain);
}

/// The V of the front edge of the body's bottom face, in texels.
float BottomFrontV(Actor& actor) {
  const auto faces = actor.Faces("body");
  const Face face = *std::ranges::find(faces, Side::kPlusY, &Face::side);
  const auto corners = actor.model().vertices().subspan(face.first_vertex, 4);
  const auto front = std::ranges::min(corners, {}, [](const auto& v) { return v.position[2]; });
  return front.uv[1] * actor.model().materials()[0].tex_size[1];
}

TEST(Skins, A64By32SkinMirrorsItsLeftLimbs) {
  Actor actor = Humanoid();
  EXPECT_EQ(actor.Texels("head", Side::kMinusZ), (Vec4{8, 8, 16, 16}));
  EXPECT_EQ(actor.Texels("hair", Side::kMinusZ), (Vec4{40, 8, 48, 16}));
  EXPECT_EQ(actor.Texels("body", Side::kMinusZ), (Vec4{20, 20, 28, 32}));
  EXPECT_EQ(actor.Texels("arm1", Side::kMinusZ), (Vec4{44, 20, 48, 32}));
  EXPECT_EQ(actor.Texels("leg1", Side::kMinusZ), (Vec4{4, 20, 8, 32}));
  const Face outer = actor.Faces("arm1")[1];
  EXPECT_EQ(actor.model().vertices()[outer.first_vertex].normal, (Vec3{1, 0, 0}));
  EXPECT_EQ(BottomFrontV(actor), 16);
}

TEST(Skins, ASquareSkinOfAnyResolutionHasItsOwnLimbsAndOverlays) {
  const Texture image = MakeTexture("hd", 128, 128, Bytes(128 * 128 * 4, 255));
  const TempFolder folder;
  folder.Write("hd.png", AsText(EncodePng(image)));
  Actor by_image(
      MakeModel(R"({"extends": "emberbox:humanoid", "texture": "hd.png"})", folder / "a.json"));
  Actor by_size = Humanoid(R"("texSize": [64, 64])");
  Actor at_run_time = Humanoid();
  at_run_time.instance.SetTexture(0, std::make_shared<Texture>(image));
  for (Actor* actor : {&by_image, &by_size, &at_run_time}) {
    EXPECT_EQ(actor->model().materials()[0].tex_size, (Vec2{64, 64}));
    EXPECT_EQ(actor->Texels("arm1", Side::kMinusZ), (Vec4{36, 52, 40, 64}));
    EXPECT_EQ(actor->Texels("leg1", Side::kMinusZ), (Vec4{20, 52, 24, 64}));
    EXPECT_EQ(BottomFrontV(*actor), 20);
    for (const char* part : {"body", "arm0", "arm1", "leg0", "leg1"}) {
      EXPECT_EQ(actor->Faces(part).size(), 12U) << part;
    }
  }
}

TEST(Skins, SlimArmsAreThreeWideAndStayOnTheBody) {
  Actor actor = Humanoid(R"("params": {"modern": true, "slim": true})");
  EXPECT_EQ(actor.Texels("arm0", Side::kMinusZ), (Vec4{44, 20, 47, 32}));
  EXPECT_EQ(actor.Texels("arm1", Side::kPlusZ), (Vec4{43, 52, 46, 64}));
  EXPECT_NEAR(Extent(actor).min[0] * 16, -7.25, 0.05);
  EXPECT_NEAR(Extent(actor).max[0] * 16, 7.25, 0.05);
}

}  // namespace
}  // namespace emberbox::test
