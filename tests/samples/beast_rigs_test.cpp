// The animals and monsters of the catalogue: their parts, what each input moves, and what makes
// each one what it is.

#include <algorithm>

#include "emberbox/scene.h"
#include "rig_support.h"
#include "shipped.h"

namespace emberbox::test {
namespace {

using Motions = std::vector<Motion>;

constexpr float kPixel = 1.0F / 16;

/// The two inputs of a walk. Distance moves nothing without speed.
Motions Walk(std::string_view moves, Motions more) {
  more.push_back({"walk_speed", 1, moves, {{"walk_distance", 0.1F}}});
  more.push_back({"walk_distance", 0.1F, moves, {{"walk_speed", 1}}});
  more.push_back({"walk_distance", 0.1F, ""});
  return more;
}

Motions Look(Motions more, std::string_view moves = "head") {
  more.push_back({"head_yaw", 30, moves});
  more.push_back({"head_pitch", 20, moves});
  return more;
}

Rig Quadruped(std::string_view name, std::string_view parts = "head body leg{0..3}") {
  return {name, parts, Walk("head body leg{0..3}", Look({{"grazing", 1, "head"}}))};
}

/// Knees bend only while their leg swings forward, so the phase decides which of them move.
Rig Dragon() {
  return {"dragon",
          "body neck{0..4} head jaw tail{0..7} tailTip wing{0..1} wingTip{0..1} frontLeg{0..1} "
          "frontLegTip{0..1} frontFoot{0..1} rearLeg{0..1} rearLegTip{0..1} rearFoot{0..1}",
          Walk("frontLeg{0..1} frontLegTip0 frontFoot{0..1} rearLeg{0..1} rearLegTip1 "
               "rearFoot{0..1} tail{0..7}",
               {{"head_yaw", 30, "neck0 head"},
                {"head_pitch", 20, "neck{0..4} head"},
                {"jaw_open", 1, "jaw"},
                {"wing_beat", -1, "wing{0..1} wingTip{0..1}"},
                {"spine_curl", -1, "neck{0..4} tail{0..7}"},
                {"flying", 1,
                 "body neck{0..4} head tail{0..7} wing{0..1} wingTip{0..1} frontLeg{0..1} "
                 "frontLegTip{0..1} frontFoot{0..1} rearLeg{0..1} rearLegTip{0..1} rearFoot{0..1}"},
                {"walk_speed", 1, "", {{"flying", 1}}}})};
}

Rig Horse() {
  return {
      "horse",
      "body neck mane head upperMouth lowerMouth ear{0..1} muleEar{0..1} tailA tailB tailC "
      "leg{0..3}A leg{0..3}B leg{0..3}C bag{0..1} saddle saddleFront saddleBack "
      "stirrupStrap{0..1} stirrup{0..1} bridle mouthLine{0..1}",
      Walk("neck leg{0..3}A leg{1..2}B leg{1..2}C",
           {{"head_yaw", 30, "neck mouthLine{0..1}"},
            {"head_pitch", 20, "neck head mouthLine{0..1}"},
            {"saddled", 0, "saddle saddleFront saddleBack stirrupStrap{0..1} stirrup{0..1} bridle"},
            {"ridden", 1, "mouthLine{0..1}"},
            {"ridden", 1, "", {{"saddled", 0}}},
            {"chested", 1, "bag{0..1}"},
            {"mule", 1, "ear{0..1} muleEar{0..1}"},
            {"grazing", 1, "neck head lowerMouth"},
            {"rearing", 1, "body neck tailA leg{0..3}A leg{2..3}B stirrupStrap{0..1}"},
            {"mouth_open", 1, "upperMouth lowerMouth"},
            {"swishing", 1, "tailA tailB tailC"}})};
}

Rig Wolf() {
  return {"wolf", "head jaw tongue ear{0..1} scowl upperBody hackles collar body tail leg{0..3}",
          Walk("head tail leg{0..3}", Look({{"head_roll", 20, "head"},
                                            {"sitting", 1, "head upperBody body tail leg{0..3}"},
                                            {"walk_speed", 1, "", {{"sitting", 1}}},
                                            {"angry", 1, "head jaw ear{0..1} scowl hackles tail"},
                                            {"tame", 1, "collar jaw tongue tail"},
                                            {"tail_angle", 40, "tail"},
                                            {"shake_time", 0.45F, "head upperBody body tail"}}))};
}

std::vector<Rig> Rigs() {
  constexpr std::string_view kCat = "head ear{0..1} body tail{1..2} frontLeg{0..1} backLeg{0..1}";
  constexpr std::string_view kCatWalk = "frontLeg{0..1} backLeg{0..1} tail2";
  return {
      Dragon(),
      Horse(),
      Wolf(),
      Quadruped("quadruped"),
      Quadruped("pig", "head ear{0..1} body tail leg{0..3}"),
      Quadruped("cow", "head ear{0..1} body tail leg{0..3}"),
      Quadruped("sheep"),
      Quadruped("sheep_fur"),
      {"spider", "body head fang{0..1} abdomen leg{0..7} shin{0..7}",
       Walk("body abdomen leg{0..7}",
            Look({{"attack_time", 0.5F, "body abdomen fang{0..1} leg{0..1} shin{0..1}"}}))},
      {"slime", "outer inner leftEye rightEye mouth sprout", {{"squish", -1, "outer"}}},
      {"lava_slime",
       "body inner segment{0..7} vent",
       {{"squish", 1, "inner segment{1..7}"}, {"squish", -1, "body"}}},
      {"chicken", "body head beak redThing wing{0..1} leg{0..1}",
       Walk("body head leg{0..1}",
            Look({{"flapping", 1, "wing{0..1}"}, {"pecking", 1, "body head"}}))},
      {"creeper", "body head hair fuse spark leg{0..3}",
       Walk("body leg{0..3}", Look({{"swell", 1, "body fuse spark"}, {"charged", 1, "hair"}}))},
      {"silverfish", "bodyPart{0..6} bodyLayer{0..6} head antenna{0..1} bristle{0..2}",
       Walk("bodyPart{0..6}", {})},
      {"ozelot", kCat, Walk(kCatWalk, Look({}))},
      {"ocelot", kCat,
       Walk(kCatWalk, Look({{"sneaking", 1, kCat},
                            {"sprinting", 1, "ear{0..1} tail{1..2}"},
                            {"sitting", 1, "head body tail{1..2} frontLeg{0..1} backLeg{0..1}"},
                            {"walk_speed", 1, "", {{"sitting", 1}}}}))},
      {"squid",
       "body fin{0..1} tentacle{0..7} tentacleTip{0..7}",
       {{"tentacle_angle", 40, "tentacle{0..7}"}, {"body_pitch", 90, "body"}},
       false},
      // The middle tentacle has no side to spread to.
      {"ghast",
       "body scowl tentacle{0..8} ribbon{0..8}",
       {{"charging", 1, "body scowl tentacle{0..3} tentacle{5..8}"}},
       false},
      {"bat", "body head leftWing leftWingTip rightWing rightWingTip",
       Look({{"resting", 1, "body head leftWing leftWingTip rightWing rightWingTip"}}), false},
  };
}

INSTANTIATE_TEST_SUITE_P(Beasts, RigTest, ::testing::ValuesIn(Rigs()), RigName);

Affine Frame(Actor& actor, std::string_view locator) {
  const Model& model = actor.model();
  return LocatorMatrix(model.locators()[model.FindLocator(locator).value()], actor.Pose().matrices);
}

Vec3 Place(Actor& actor, std::string_view locator) { return Frame(actor, locator).Point({}); }

TEST(Beasts, NoneStandsStill) {
  for (const Rig& rig : Rigs()) {
    Actor start = LoadRig(rig.name);
    Actor later(start.instance.model());
    EXPECT_NE(ChangedParts(start, later.Seek(0.37)), NameSet()) << rig.name;
  }
}

TEST(Beasts, LoopsEndWhereTheyBegin) {
  for (const Rig& rig : Rigs()) {
    const Actor actor = LoadRig(rig.name);
    const auto clips = actor.model().clips();
    for (std::uint32_t i = 0; i < clips.size(); ++i) {
      if (clips[i].loop != LoopMode::kLoop) continue;
      Actor start(actor.instance.model());
      Actor end(actor.instance.model());
      ASSERT_TRUE(start.instance.Scrub(i, 0) && end.instance.Scrub(i, clips[i].length));
      for (const Part& part : actor.model().parts()) {
        EXPECT_TRUE(Near(end.Point(part.name, {1, 2, 3}), start.Point(part.name, {1, 2, 3}), 0.01F))
            << rig.name << ", " << clips[i].name << ", " << part.name;
      }
    }
  }
}

TEST(Beasts, StatesKeepThemOnTheGround) {
  for (const auto& [rig, state] : {std::pair{"wolf", "sitting"},
                                   {"ocelot", "sitting"},
                                   {"ocelot", "sneaking"},
                                   {"horse", "rearing"},
                                   {"horse", "grazing"},
                                   {"quadruped", "grazing"},
                                   {"pig", "grazing"},
                                   {"cow", "grazing"},
                                   {"sheep", "grazing"},
                                   {"chicken", "pecking"}}) {
    Actor actor = LoadRig(rig);
    EXPECT_NEAR(ExtentOf(actor.Set({{state, 1}})).min[1], 0, 0.6 * kPixel) << rig << ", " << state;
  }
}

TEST(Beasts, SomeHaveAModelVersion) {
  EXPECT_EQ(LoadRig("bat").model().version_tag(), 1);
  EXPECT_EQ(LoadRig("silverfish").model().version_tag(), 1);
}

TEST(Beasts, QuadrupedsRideOnTheirLegs) {
  for (const std::string_view name : {"quadruped", "pig", "cow", "sheep", "sheep_fur"}) {
    Actor actor = LoadRig(name);
    const Bounds low = ExtentOf(actor.Set({{"legSize", 7}}));
    const Bounds high = ExtentOf(actor.Set({{"legSize", 12}}));
    EXPECT_NEAR(high.max[1] - low.max[1], 5 * kPixel, 1e-5) << name;
    EXPECT_NEAR(high.min[1], 0, 1e-5) << name;
  }
  Actor actor = LoadRig("quadruped");
  const float width = ExtentOf(actor).max[0];
  EXPECT_NEAR(ExtentOf(actor.Set({{"g", 1.5F}})).max[0], width + 1.5F * kPixel, 1e-5);
}

TEST(Beasts, ThePigHasShortLegsAndASnoutAt16And16) {
  Actor pig = LoadRig("pig");
  EXPECT_EQ(pig.Part("leg0").pos[1], 24 - 6);
  EXPECT_EQ(pig.model().FindMapTex("snout"), (Vec2{16, 16}));
}

TEST(Beasts, TheFleeceIsGrownAndFollowsTheSheep) {
  Actor sheep = LoadRig("sheep");
  Actor fleece = LoadRig("sheep_fur");
  EXPECT_EQ(fleece.instance.Get(fleece.model().FindSetting("g").value()), 1.75F);
  for (Actor* actor : {&sheep, &fleece}) {
    actor->Set({{"walk_speed", 1}, {"walk_distance", 0.1F}, {"grazing", 0.5F}}).Seek(1.3);
  }
  for (const Part& part : sheep.model().parts()) {
    EXPECT_EQ(fleece.Part(part.name), sheep.Part(part.name)) << part.name;
  }
}

TEST(Beasts, TheDragonDrawsBackAndThenBreathesAhead) {
  Actor dragon = LoadRig("dragon");
  const float rest = Place(dragon, "mouth")[2];
  EXPECT_EQ(dragon.Play("breathe").Advance(0.9), "");
  EXPECT_LT(Place(dragon, "mouth")[2], rest - 0.5F);
  EXPECT_EQ(dragon.Advance(0.35), "fire_start ");
  for (const double time : {1.25, 2.2, 3.15}) {
    EXPECT_GT(dragon.Seek(time).Part("jaw").rot[0], 30) << time;
    const Affine mouth = Frame(dragon, "mouth");
    EXPECT_GT(mouth.Point({0, 0, 1})[2] - mouth.Point({})[2], 0.95F) << time;
  }
  EXPECT_EQ(dragon.Advance(0.1), "fire_stop ");
}

TEST(Beasts, TheDragonFliesClearOfTheGround) {
  Actor dragon = LoadRig("dragon");
  dragon.Play("fly");
  for (int i = 0; i < 12; ++i) EXPECT_GT(ExtentOf(dragon.Seek(i * 0.1)).min[1], 0) << i;
}

TEST(Beasts, TheSlimesCoreIsDrawnBeforeItsShell) {
  const Actor slime = LoadRig("slime");
  const Model& model = slime.model();
  const auto place = [&](std::string_view material) {
    return std::ranges::find(model.ranges(), model.FindMaterial(material), &MeshRange::material);
  };
  EXPECT_LT(place("core"), place("shell"));
  EXPECT_EQ(model.materials()[model.FindMaterial("shell").value()].blend, ModelBlend::kTranslucent);
}

TEST(Beasts, TheSlimeSplashesOutwardsFromItsShell) {
  Scene scene;
  ModelInstance& slime = *scene.model(scene.Add(LoadSample("models/slime.model.json").model));
  slime.Play(slime.model()->FindClip("hop").value());
  scene.Advance(0.79);
  EXPECT_EQ(scene.effects().particle_count(), 0);
  scene.Advance(0.05);
  int outwards = 0;
  for (const ParticleState& blob : scene.effects().Particles()) {
    const double away = blob.position[0] * blob.velocity[0] + blob.position[2] * blob.velocity[2];
    EXPECT_GT(away, -0.01);
    outwards += away > 0.1 ? 1 : 0;
  }
  EXPECT_GT(outwards, 30);
}

TEST(Beasts, SlimesLandAndThenSquash) {
  for (const std::string_view name : {"slime", "lava_slime"}) {
    Actor slime = LoadRig(name);
    const Bounds rest = ExtentOf(slime);
    EXPECT_EQ(slime.Play("hop").Advance(0.75), "jump ") << name;
    EXPECT_GT(Place(slime, "base")[1], 0.1F) << name;
    EXPECT_EQ(slime.Advance(0.13), name == "slime" ? "land splash " : "land ");
    EXPECT_NEAR(Place(slime, "base")[1], 0, 1e-5) << name;
    EXPECT_LT(ExtentOf(slime).max[1], rest.max[1] * 0.8F) << name;
    EXPECT_GT(ExtentOf(slime).max[0], rest.max[0] * 1.2F) << name;
  }
}

TEST(Beasts, TheCatsFourStatesDiffer) {
  const auto cat = [](std::string_view state) {
    Actor actor = LoadRig("ocelot");
    actor.Set({{"walk_speed", 1}, {"walk_distance", 0.05F}, {state, 1}});
    return actor;
  };
  Actor walk = cat("walk_speed");
  Actor sneak = cat("sneaking");
  Actor sprint = cat("sprinting");
  Actor sit = cat("sitting");
  const auto in_step = [](Actor& actor) {
    return actor.Part("frontLeg0").rot[0] * actor.Part("frontLeg1").rot[0] > 0;
  };
  EXPECT_FALSE(in_step(walk));
  EXPECT_TRUE(in_step(sprint));
  EXPECT_LT(Place(sneak, "mouth")[1], Place(walk, "mouth")[1] - 4 * kPixel);
  EXPECT_GT(Place(sit, "mouth")[1], Place(walk, "mouth")[1] + 2 * kPixel);
}

TEST(Beasts, TheSpiderStandsOnAllEightLegs) {
  Actor spider = LoadRig("spider");
  for (int i = 0; i < 8; ++i) {
    const Vec3 toe = spider.Point("shin" + std::to_string(i), {0, 0, -16});
    EXPECT_NEAR(toe[1], 24, 0.5) << i;
    EXPECT_EQ(toe[0] < 0, i % 2 == 0) << i;
  }
}

TEST(Beasts, TheBatHangsByItsFeet) {
  Actor bat = LoadRig("bat");
  EXPECT_GT(Place(bat, "mouth")[1], Place(bat, "core")[1]);
  bat.Set({{"resting", 1}});
  EXPECT_LT(Place(bat, "mouth")[1], Place(bat, "core")[1]);
  EXPECT_NEAR(ExtentOf(bat).max[1], 1.5, kPixel);
}

}  // namespace
}  // namespace emberbox::test
