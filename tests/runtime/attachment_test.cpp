#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "emberbox/internal/image.h"
#include "emberbox/player.h"
#include "emberbox/scene.h"
#include "fx/fx_support.h"

namespace emberbox::test {
namespace {

class Attachments : public ::testing::Test {
 protected:
  Attachments() {
    folder_.Write("jet.fx.json",
                  R"({"params": {"speed": 2}, "emitters": [{"spawn": {"rate": 60, "subStep": false},
        "init": {"lifetime": 0.5, "velocity": [0, 0, "v.speed"]}}]})");
    folder_.Write(
        "puff.fx.json",
        R"({"emitters": [{"spawn": {"bursts": [{"count": 5}]}, "init": {"lifetime": 0.3}}]})");
  }

  /// An arm a metre above the ground, with a locator a metre in front of it.
  static std::string Creature(std::string_view effects, std::string_view more = "") {
    return fmt::format(R"({{"effects": {{{}}}, {} "parts": [{{"name": "arm", "pos": [0, 8, 0],
        "boxes": [{{"origin": [-8, -8, -8], "size": [16, 16, 16]}}],
        "locators": [{{"name": "tip", "pos": [0, 0, -16]}}]}}], "texSize": [64, 32]}})",
                       effects, more);
  }

  Asset Load(const std::string& text, std::string_view name = "a.model.json") {
    Diagnostics diagnostics;
    const std::optional<Asset> asset = LoadAssetFromText(text, folder_ / name, diagnostics);
    EXPECT_EQ(diagnostics.ToString(), "");
    return asset.value();
  }

  std::string Problems(const std::string& text) {
    Diagnostics diagnostics;
    EXPECT_FALSE(LoadAsset(folder_.Write("a.model.json", text), diagnostics));
    return diagnostics.ToString();
  }

  ModelInstance& Add(std::string_view effects, std::string_view more = "",
                     const Placement& where = {}) {
    actor_ = scene_.Add(Load(Creature(effects, more)).model, where);
    return *scene_.model(actor_);
  }

  std::vector<ParticleState> At(double time) {
    scene_.AdvanceTo(time);
    return scene_.effects().Particles();
  }

  TempFolder folder_;
  Scene scene_;
  ActorHandle actor_;
};

constexpr std::string_view kJet = R"("jet": {"effect": "jet.fx.json", "locator": "tip"})";
constexpr std::string_view kSwing = R"("animations": {"swing": {"auto": true, "parts":
    {"arm": {"rot": [0, "q.life_time * 90", 0], "pos": [0, "q.life_time * -16", 0]}}}},)";
constexpr std::string_view kClips = R"("animations": {"other": {"length": 9},
    "cast": {"length": 2, "events": [{"time": 0.5, "type": "particle", "name": "cued"}]}},)";

TEST_F(Attachments, LeaveAMovingTurnedLocatorInItsPlaceAndDirection) {
  Add(kJet, kSwing, {.position = {100, 0, 0}});
  for (const double time : {1.0 / 3, 1.0}) {
    // A positive angle about Y turns the front, +Z, to the creature's right, which is -X.
    const double sine = std::sin(time * std::numbers::pi / 2);
    const double cosine = std::cos(time * std::numbers::pi / 2);
    const ParticleState newest = At(time).back();
    EXPECT_EQ(newest.age, 0);
    EXPECT_TRUE(IsNear(newest.position, {100 - sine, 1 + time, cosine}));
    EXPECT_TRUE(IsNear(newest.velocity, {-2 * sine, 0, 2 * cosine}));
  }
}

TEST_F(Attachments, TurnWithTheCreatureAndByTheirOwnAngles) {
  const Placement facing_x{{0, 0, 7}, {{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}}};
  Add(R"("jet": {"effect": "jet.fx.json", "locator": "tip", "pos": [0, -8, 0], "rot": [-90, 0, 0]})",
      "", facing_x);
  const ParticleState newest = At(0.5).back();
  EXPECT_TRUE(IsNear(newest.position, {1, 1.5, 7}));
  EXPECT_TRUE(IsNear(newest.velocity, {0, 2, 0}));
}

TEST_F(Attachments, InLocalSpaceCarryTheirParticlesAlong) {
  folder_.Write("orb.fx.json",
                R"({"emitters": [{"clock": {"space": "local"}, "spawn": {"bursts": [{}]},
      "shape": {"offset": [0, 0, 1]}, "init": {"lifetime": 9}}]})");
  Add(R"("orb": {"effect": "orb.fx.json", "locator": "tip"})", kSwing);
  EXPECT_TRUE(IsNear(At(1).at(0).position, {-2, 2, 0}));
}

TEST_F(Attachments, TakeParamsAndConditionsFromInputs) {
  ModelInstance& model = Add(
      R"("jet": {"effect": "jet.fx.json", "when": "q.heat > 0", "params": {"speed": "q.heat * 3"}})");
  EXPECT_TRUE(At(0.5).empty());
  model.Set("heat", 2);
  EXPECT_TRUE(IsNear(At(1).back().velocity, {0, 0, 6}));
  model.Set("heat", 1);
  EXPECT_TRUE(IsNear(At(1.5).back().velocity, {0, 0, 3}));
  model.Set("heat", 0);
  EXPECT_NEAR(static_cast<double>(At(1.75).size()), 15, 1);
  EXPECT_TRUE(At(2.1).empty());
}

TEST_F(Attachments, SpanARangeOfAClip) {
  ModelInstance& model =
      Add(R"("jet": {"effect": "jet.fx.json", "clip": "cast", "from": 0.5, "to": 0.75})", kClips);
  EXPECT_TRUE(At(1).empty());
  model.Play(model.model()->FindClip("cast").value());
  EXPECT_TRUE(At(1.45).empty());
  EXPECT_NEAR(static_cast<double>(At(1.9).size()), 15, 1);
  EXPECT_TRUE(At(2.3).empty());
}

TEST_F(Attachments, StartOnAnEvent) {
  ModelInstance& model = Add(R"("cued": {"effect": "puff.fx.json", "locator": "tip"})", kClips);
  model.Play(model.model()->FindClip("cast").value());
  EXPECT_TRUE(At(0.48).empty());
  const std::vector<ParticleState> puff = At(0.6);
  ASSERT_EQ(puff.size(), 5);
  EXPECT_NEAR(puff[0].age, 0.1, 1e-4);
  EXPECT_TRUE(IsNear(puff[0].position, {0, 1, 1}));
}

TEST_F(Attachments, StopWhenTheirClipIsInterruptedAndTheirParticlesLiveOn) {
  for (const char* effect : {R"("cued": {"effect": "jet.fx.json"})",
                             R"("jet": {"effect": "jet.fx.json", "clip": "cast"})"}) {
    scene_ = Scene();
    ModelInstance& model = Add(effect, kClips);
    model.Play(model.model()->FindClip("cast").value());
    EXPECT_NEAR(static_cast<double>(At(1.2).size()), 30, 1) << effect;
    model.Play(model.model()->FindClip("other").value(), {.fade = 0.5F, .cross_fade = true});
    EXPECT_NEAR(static_cast<double>(At(1.45).size()), 15, 1) << effect;
    EXPECT_TRUE(At(1.75).empty()) << effect;
    EXPECT_EQ(scene_.effects().Stats().effects, 0) << effect;
  }
}

TEST_F(Attachments, OutliveTheirModel) {
  Add(kJet);
  At(1);
  EXPECT_TRUE(scene_.Remove(actor_));
  EXPECT_FALSE(scene_.Move(actor_, {}));
  EXPECT_NEAR(static_cast<double>(At(1.25).size()), 15, 1);
  EXPECT_TRUE(At(1.6).empty());
}

TEST_F(Attachments, AreBoundedAndCulledWithTheirModel) {
  Add(kJet);
  At(1);
  EXPECT_GT(scene_.LiveBounds(actor_).max[2], 1.9);
  EXPECT_NEAR(scene_.LiveBounds(actor_).min[2], -0.5, 0.3);
  ParticleDrawList list;
  scene_.SetVisible(actor_, false);
  EXPECT_EQ(scene_.effects().Draw({}, list), 0);
  scene_.SetVisible(actor_, true);
  EXPECT_NEAR(static_cast<double>(scene_.effects().Draw({}, list)), 30, 1);
}

TEST_F(Attachments, SeekWithTheirModelToTheHashOfPlaying) {
  const Asset asset = Load(Creature(
      fmt::format(R"({}, "cued": {{"effect": "puff.fx.json"}})", kJet),
      R"("animations": {"swing": {"auto": true, "loop": true, "length": 0.7, "parts": {"arm": {"rot": [0, "q.anim_time * 90", 0]}},
          "events": [{"time": 0.31, "type": "particle", "name": "cued", "locator": "tip"}]}},)"));
  scene_.Add(asset.model);
  std::vector<std::uint64_t> hashes;
  for (int frame = 0; frame <= 400; ++frame) {
    scene_.AdvanceTo(frame * 0.023);
    hashes.push_back(scene_.effects().Hash());
  }
  Diagnostics diagnostics;
  Player player = Player::Create(asset, {}, diagnostics).value();
  for (const int frame : {400, 17, 0, 260, 259, 261, 64}) {
    player.Seek(frame * 0.023);
    EXPECT_EQ(player.world().Hash(), hashes[frame]) << frame;
  }
  EXPECT_NE(hashes[259], hashes[260]);
}

TEST_F(Attachments, EmitFromAPartsSurfaceInItsColours) {
  // In this texture the box's top is at u 16 to 32, above v 16.
  Bytes pixels;
  for (int i = 0; i < 64 * 32; ++i) {
    const auto red = static_cast<std::uint8_t>(i / 64 < 16 && i % 64 < 32 ? 255 : 0);
    pixels.insert(pixels.end(), {red, 0, 255, 255});
  }
  const Bytes png = EncodePng(MakeTexture("skin", 64, 32, pixels));
  folder_.Write("skin.png", std::string(png.begin(), png.end()));
  folder_.Write(
      "dust.fx.json",
      R"({"emitters": [{"spawn": {"bursts": [{"count": 900}]}, "shape": {"type": "surface"},
      "init": {"speed": 1}, "look": {"color": "surface"}},
      {"name": "chips", "spawn": {"bursts": [{}]}, "shape": {"type": "surface"}, "look": {"surfacePatch": 2}}]})");
  Add(R"("dust": {"effect": "dust.fx.json", "locator": "tip"})", R"("texture": "skin.png",)");
  std::vector<ParticleState> dust = At(0);
  ASSERT_EQ(dust.size(), 901);
  EXPECT_NEAR(dust.back().uv[2] - dust.back().uv[0], 2.0 / 64, 1e-6);
  dust.pop_back();
  int on_top = 0;
  for (const ParticleState& p : dust) {
    const Position from_middle{p.position[0], p.position[1] - 1, p.position[2]};
    double outward = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) outward += from_middle[axis] * p.velocity[axis];
    EXPECT_NEAR(outward, 0.5, 1e-4);  // On a face, and leaving along its normal.
    const bool top = p.velocity[1] > 0.5F;
    EXPECT_TRUE(IsNear(p.color, {top ? 1.0 : 0.0, 0, 1, 1}));
    on_top += top ? 1 : 0;
  }
  EXPECT_NEAR(on_top, 150, 40);
}

TEST_F(Attachments, ThatCannotWorkAreNamed) {
  EXPECT_TRUE(Contains(Problems(Creature(R"("a": {"effect": "jet.fx.json", "locator": "tipp"})")),
                       R"(did you mean "tip")"));
  EXPECT_TRUE(Contains(Problems(Creature(R"("a": {"effect": "gone.fx.json"})")),
                       R"(a.model.json:1:30: error: cannot use the effect "gone.fx.json")"));
  folder_.Write("loop.fx.json",
                R"({"emitters": [{"spawn": {"rate": 1}, "look": {"model": "a.model.json"}}]})");
  EXPECT_TRUE(Contains(Problems(Creature(R"("a": {"effect": "loop.fx.json"})")), "circular"));
}

TEST_F(Attachments, AModelAsAParticleStandsOnItScaledAndTurned) {
  folder_.Write("item.model.json", Creature(""));
  const Asset asset =
      Load(R"({"emitters": [{"spawn": {"bursts": [{}]}, "shape": {"offset": [1, 2, 3]},
      "init": {"size": 0.5, "angle": 90}, "look": {"model": "item.model.json"}}]})",
           "a.fx.json");
  ParticleDrawList list;
  Playing(asset.effect).world.Draw({}, list);
  const ParticleBatch& batch = list.batches.at(0);
  ASSERT_EQ(batch.kind, BatchKind::kModels);
  EXPECT_TRUE((*batch.model)->FindPart("arm"));
  const Affine matrix =
      ParticlePlacement(list.instances[0], batch.has_axes ? list.axes[0] : batch.axes);
  EXPECT_TRUE(IsNear(matrix.Point({0, 1, 0}), {1, 2.5, 3}));
  EXPECT_TRUE(IsNear(matrix.Point({0, 0, 1}), {1.5, 2, 3}));
}

}  // namespace
}  // namespace emberbox::test
