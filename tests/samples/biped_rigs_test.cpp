#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <numbers>

#include "rig_support.h"

namespace emberbox::test {
namespace {

using Motions = std::vector<Motion>;

/// `base`, with `changes` in place of its rows for the same inputs.
Motions With(Motions base, const Motions& changes) {
  for (const Motion& change : changes) {
    std::erase_if(base, [&](const Motion& motion) { return motion.input == change.input; });
  }
  base.insert(base.end(), changes.begin(), changes.end());
  return base;
}

Motions Looks(std::string_view head = "head") {
  return {{"head_yaw", 30, head}, {"head_pitch", 20, head}};
}

Motions Walks(std::string_view parts) {
  return With(Looks(),
              {{"walk_speed", 1, parts}, {"walk_distance", 0.5F, parts, {{"walk_speed", 1}}}});
}

Motions Humanoid() {
  return With(Walks("arm0 arm1 leg0 leg1 cloak"), {{"attack_time", 0.3F, "body arm0 arm1"},
                                                   {"idle", 1, "head arm0 arm1"},
                                                   {"riding", 1, "arm0 arm1 leg0 leg1"},
                                                   {"sneaking", 1, "head body arm0 arm1 leg0 leg1"},
                                                   {"bow_and_arrow", 1, "arm0 arm1"},
                                                   {"eating", 1, "arm0"},
                                                   {"eating_t", 0.1F, "arm0", {{"eating", 1}}},
                                                   {"eating_swing", 1, "arm0", {{"eating", 1}}},
                                                   {"holding_right_hand", 1, "arm0"},
                                                   {"holding_left_hand", 1, "arm1"},
                                                   {"ears", 1, "ear"},
                                                   {"cloak", 1, "cloak"},
                                                   {"helmet", 1, "head"},
                                                   {"chestplate", 1, "body arm0 arm1 cloak"},
                                                   {"leggings", 1, "body leg0 leg1"},
                                                   {"boots", 1, "leg0 leg1"}});
}

std::vector<Rig> Figures() {
  const Motions zombie = With(Humanoid(), {{"attack_time", 0.1F, "arm0 arm1"}});
  const Motions villager = Walks("body leg0 leg1");
  return {
      {"humanoid", "head hair ear body cloak arm0 arm1 leg0 leg1", Humanoid()},
      {"zombie", "head hair ear body cloak arm0 arm1 leg0 leg1", zombie},
      {"villager_zombie", "head nose hair ear body cloak arm0 arm1 leg0 leg1", zombie},
      {"skeleton", "head hair ear body cloak arm0 arm1 leg0 leg1 bow bow/bow",
       With(zombie, {{"bow_and_arrow", 1, "arm0 arm1 bow bow/bow"}, {"helmet", 1, "head hair"}})},
      {"enderman", "head hair ear body cloak arm0 arm1 leg0 leg1 block block/block",
       With(Humanoid(), {{"idle", 0, "head arm0 arm1"},
                         {"carrying", 1, "arm0 arm1 block block/block"},
                         {"angry", 1, "hair"},
                         {"helmet", 1, ""},
                         {"chestplate", 1, "cloak"},
                         {"leggings", 1, ""},
                         {"boots", 1, ""}})},
      {"villager", "head nose body arms leg0 leg1", villager},
      {"witch", "head nose mole hat hatTop body arms leg0 leg1 potion potion/flask",
       With(villager, {{"holding_item", 1, "head nose arms potion potion/flask"}})},
      {"villager_golem", "head body heart arm0 arm1 leg0 leg1",
       With(Walks("body arm0 arm1 leg0 leg1"), {{"attack_time", 0.3F, "body arm0 arm1"}})},
      {"snow_man", "head body bottomBody rightHand leftHand",
       With(Looks(), {{"head_yaw", 30, "head body"}})},
      {"blaze", "head flame heart tail upperBodyParts{0..11}",
       With(Looks(), {{"charged", 1, "flame heart upperBodyParts{0..11}"}}), false},
      {"wither_boss", "bodyParts{0..2} heads{0..2}",
       With(Looks("heads0"), {{"head1_yaw", 30, "heads1"},
                              {"head1_pitch", 20, "heads1"},
                              {"head2_yaw", 30, "heads2"},
                              {"head2_pitch", 20, "heads2"},
                              {"invulnerable", 1, "bodyParts{0..2} heads{0..2}"}}),
       false},
  };
}

std::vector<Rig> Objects() {
  return {
      {"skeleton_head", "head", Looks()},
      {"ender_crystal", "cube glass base", {{"show_base", 0, "base"}}},
      {"boat", "bottom front back left right", {}},
      {"minecart",
       "bottom front back left right lip axle0 axle1 load",
       {{"walk_distance", 0.2F, "axle0 axle1"}, {"loaded", 0, "load"}}},
      {"book",
       "spine leftPage rightPage leftFlap rightFlap leftCover rightCover",
       {{"open", 0, "leftPage rightPage leftFlap rightFlap leftCover rightCover"},
        {"left_flip", 0.5F, "leftFlap"},
        {"right_flip", 0.5F, "rightFlap"}},
       false},
      {"chest", "lid base latch", {{"open", 1, "lid"}}},
      {"large_chest", "lid base latch", {{"open", 1, "lid"}}},
      {"sign", "board post lantern", {{"on_wall", 1, "post"}}},
      {"ski", "ski tip", {}},
      {"leash_knot", "knot end", {}},
  };
}

INSTANTIATE_TEST_SUITE_P(Figures, RigTest, ::testing::ValuesIn(Figures()), RigName);
INSTANTIATE_TEST_SUITE_P(Objects, RigTest, ::testing::ValuesIn(Objects()), RigName);

/// The extent of what a part draws, in its own pixels.
Vec3 SizeOf(Actor& actor, std::string_view part) {
  Vec3 low{1e9F, 1e9F, 1e9F};
  Vec3 high{-1e9F, -1e9F, -1e9F};
  for (const Face& face : actor.Faces(part)) {
    for (const auto& vertex : actor.model().vertices().subspan(face.first_vertex, 4)) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], vertex.position[axis]);
        high[axis] = std::max(high[axis], vertex.position[axis]);
      }
    }
  }
  return {high[0] - low[0], high[1] - low[1], high[2] - low[2]};
}

TEST(Bipeds, AllButThePlayerAndTheBoatMoveWhenLeftAlone) {
  std::vector<Rig> rigs = Figures();
  std::ranges::copy(Objects(), std::back_inserter(rigs));
  for (const Rig& rig : rigs) {
    Actor first = LoadRig(rig.name);
    Actor later(first.instance.model());
    later.Seek(3.2);
    const bool moves = !ChangedParts(first, later).empty() ||
                       !std::ranges::equal(first.Pose().materials, later.Pose().materials);
    EXPECT_EQ(moves, rig.name != "humanoid" && rig.name != "boat") << rig.name;
  }
}

TEST(Bipeds, ShowcaseWalksSwingTheLegsInTurn) {
  for (const auto& [name, clip] : {std::pair("humanoid", "stroll"),
                                   {"zombie", "stroll"},
                                   {"enderman", "stroll"},
                                   {"villager", "walk"},
                                   {"witch", "walk"},
                                   {"villager_golem", "walk"}}) {
    Actor actor = LoadRig(name);
    const float swing = actor.Play(clip).Seek(0.25).Part("leg0").rot[0];
    EXPECT_GT(swing, 10) << name;
    EXPECT_EQ(actor.Part("leg1").rot[0], -swing) << name;
  }
}

TEST(Bipeds, TheHumanoidsHipsShareNoPlaneWithItsBody) {
  Actor actor = LoadRig("humanoid");
  const float side = actor.Part("leg1").pos[0] + SizeOf(actor, "leg1")[0] / 2;
  EXPECT_LT(side, SizeOf(actor, "body")[0] / 2 - 0.01F);
}

TEST(Bipeds, TheUndeadReachAheadUnlessTheirArmsAreDown) {
  for (const char* name : {"zombie", "villager_zombie", "skeleton"}) {
    Actor actor = LoadRig(name);
    for (const char* arm : {"arm0", "arm1"}) {
      EXPECT_LT(actor.Set({{"anim_overrides", 0}}).Point(arm, {0, 10, 0})[2], -9) << name;
      EXPECT_EQ(actor.Set({{"anim_overrides", 1}}).Part(arm).rot, Vec3{}) << name;
    }
  }
}

TEST(Bipeds, TheSkeletonIsThinnerThanTheZombie) {
  Actor zombie = LoadRig("zombie");
  Actor skeleton = LoadRig("skeleton");
  for (const char* limb : {"arm0", "leg0"}) {
    EXPECT_LT(SizeOf(skeleton, limb)[0], SizeOf(zombie, limb)[0]) << limb;
  }
}

TEST(Bipeds, TheEndermanHoldsItsBlockBetweenItsLongArms) {
  Actor actor = LoadRig("enderman");
  EXPECT_GT(SizeOf(actor, "leg0")[1], 20);
  actor.Set({{"carrying", 1}, {"walk_speed", 1}}).Seek(1);
  const Vec3 right = actor.Point("arm0", {0, 22, 0});
  const Vec3 left = actor.Point("arm1", {0, 22, 0});
  EXPECT_TRUE(Near(left, {-right[0], right[1], right[2]}));
  EXPECT_TRUE(Near(actor.Point("block/block", {0, -4, 0}), {0, right[1], right[2]}, 1.5F));
}

TEST(Bipeds, TheWitchBringsHerPotionToHerMouth) {
  Actor actor = LoadRig("witch");
  actor.Set({{"holding_item", 1}});
  EXPECT_TRUE(Near(actor.Point("potion/flask", {0, -7, 0}), actor.Point("head", {0, -1, -4}), 2));
  EXPECT_LT(actor.Part("nose").rot[0], -20);
}

TEST(Bipeds, TheGolemsLongArmsHeaveOnATriangleWave) {
  Actor actor = LoadRig("villager_golem");
  EXPECT_GT(actor.Point("arm0", {-3, 24, 0})[1], actor.Point("leg0", {0, 5.5, 0})[1]);
  const auto lift = [&](float t) { return actor.Set({{"attack_time", t}}).Part("arm0").rot[0]; };
  EXPECT_LT(lift(0.5F), -90);
  EXPECT_FLOAT_EQ(lift(0.25F), lift(0.5F) / 2);
  EXPECT_FLOAT_EQ(lift(0.75F), lift(0.25F));
  EXPECT_EQ(lift(1), 0);
}

TEST(Bipeds, TheSnowMansBodyTurnsAQuarterAsFarAsItsHead) {
  Actor actor = LoadRig("snow_man");
  EXPECT_EQ(actor.Set({{"head_yaw", 80}}).Part("body").rot[1], 20);
}

TEST(Bipeds, TheBlazesRodsOrbitInThreeRingsOfFour) {
  constexpr std::array<float, 3> kRadius = {10.5F, 7.75F, 5};
  constexpr std::array<float, 3> kDegreesPerSecond = {45, -90, 135};
  Actor before = LoadRig("blaze");
  Actor after = LoadRig("blaze");
  after.Seek(1);
  for (std::size_t rod = 0; rod < 12; ++rod) {
    const std::string name = "upperBodyParts" + std::to_string(rod);
    const auto [x, y, z] = before.Part(name).pos;
    EXPECT_NEAR(std::hypot(x, z), kRadius.at(rod / 4), 1e-3) << name;
    const float turn = kDegreesPerSecond.at(rod / 4) * std::numbers::pi_v<float> / 180;
    const float c = std::cos(turn);
    const float s = std::sin(turn);
    EXPECT_TRUE(Near(after.Part(name).pos, {x * c + z * s, y, z * c - x * s})) << name;
  }
}

TEST(Objects, TheCrystalTurnsAgainstItsFrameAndStaysInsideIt) {
  Actor actor = LoadRig("ender_crystal");
  const float rest = actor.Part("cube").rot[1];
  actor.Seek(0.5);
  EXPECT_GT(actor.Part("glass").rot[1], 0);
  EXPECT_LT(actor.Part("cube").rot[1], rest);
  EXPECT_TRUE(Near(actor.Point("cube", {}), actor.Point("glass", {})));
}

TEST(Objects, ALidOpensAboutItsHingeAndTheLatchFollows) {
  for (const char* name : {"chest", "large_chest"}) {
    Actor actor = LoadRig(name);
    const Vec3 hinge = actor.Point("base", {0, -9, 6});
    const Vec3 shut = actor.Point("latch", {});
    actor.Set({{"open", 1}});
    EXPECT_TRUE(Near(actor.Point("lid", {}), hinge)) << name;
    EXPECT_TRUE(Near(actor.Point("latch", {}), actor.Point("lid", {0, -1, -12}))) << name;
    EXPECT_LT(actor.Point("latch", {})[1], shut[1] - 10) << name;
    const Vec3 open = actor.Part("lid").rot;
    EXPECT_TRUE(Near(actor.Set({{"open", 0}}).Play("open").Seek(1.5).Part("lid").rot, open));
  }
  Actor small = LoadRig("chest");
  Actor large = LoadRig("large_chest");
  EXPECT_GT(SizeOf(large, "lid")[0], 1.8F * SizeOf(small, "lid")[0]);
}

TEST(Objects, TheBookTurnsALeafAndShutsFlatOverIt) {
  Actor actor = LoadRig("book");
  EXPECT_GT(actor.Point("leftFlap", {10, 0, 0})[0], 5);
  EXPECT_LT(actor.Set({{"left_flip", 1}}).Point("leftFlap", {10, 0, 0})[0], -5);
  actor.Set({{"open", 0}}).Seek(0.7);
  for (const char* part : {"leftCover", "leftPage", "leftFlap"}) {
    EXPECT_NEAR(actor.Part(part).rot[1], 90, 1e-3) << part;
  }
  EXPECT_NEAR(actor.Part("rightCover").rot[1], -90, 1e-3);
}

TEST(Objects, TheCartsWheelsRollWithoutSlipping) {
  constexpr float kCircumference = 6 * std::numbers::pi_v<float> / 16;
  Actor actor = LoadRig("minecart");
  EXPECT_NEAR(actor.Set({{"walk_distance", kCircumference}}).Part("axle0").rot[0], 360, 0.1);
}

TEST(Objects, SkisGoUnderAHumanoidsFeet) {
  Actor actor = LoadRig("props/skier");
  EXPECT_NEAR(ExtentOf(actor).min[1], 0, 1e-4);
  EXPECT_TRUE(Near(actor.Point("ski0/ski", {0, -1, 0}), actor.Point("leg0", {0, 12, 0}), 0.2F));
  EXPECT_TRUE(Near(actor.Point("ski1/ski", {0, -1, 0}), actor.Point("leg1", {0, 12, 0}), 0.2F));
  const auto clasp_x = [&](std::string_view ski) {
    return actor.model().vertices()[actor.Faces(ski).back().first_vertex].position[0];
  };
  EXPECT_LT(clasp_x("ski0/ski"), 0);
  EXPECT_GT(clasp_x("ski1/ski"), 0);
}

TEST(Bipeds, CarryTheirModelVersions) {
  EXPECT_EQ(LoadRig("blaze").model().version_tag(), 1);
  EXPECT_EQ(LoadRig("minecart").model().version_tag(), 1);
  EXPECT_EQ(LoadRig("skeleton_head").model().version_tag(), 3);
}

}  // namespace
}  // namespace emberbox::test
