// The calls that steer what is already playing.

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "capi_support.h"
#include "emberbox/asset.h"

namespace emberbox::test {
namespace {

constexpr const char* kStream =
    R"({"emitters": [{"name": "a", "spawn": {"rate": 60}, "init": {"lifetime": 60}}]})";

class Controls : public CApi {
 protected:
  /// How many meshes and quads a frame has.
  [[nodiscard]] std::pair<int, int> Drawn() const {
    ebx_view view = Front();
    view.cull = false;
    const ebx_frame* frame = ebx_world_draw(world_, &view);
    std::pair<int, int> counts;
    for (const ebx_batch* batch : std::span(frame->batches, frame->batch_count))
      (batch->kind == EBX_BATCH_MESH ? counts.first : counts.second) +=
          static_cast<int>(batch->count);
    return counts;
  }

  static ebx_part_pose PoseNow(ebx_model model, const char* part) {
    ebx_part_pose pose{};
    EXPECT_TRUE(ebx_model_pose(model) && ebx_model_part_pose(model, part, &pose))
        << ebx_last_error();
    return pose;
  }

  static ebx_box BoundsNow(ebx_model model) {
    ebx_box box{};
    EXPECT_TRUE(ebx_model_pose(model) && ebx_model_bounds(model, false, &box)) << ebx_last_error();
    return box;
  }
};

TEST_F(Controls, TheLibraryNamesItself) {
  EXPECT_EQ(ebx_version(), Version());
  EXPECT_EQ(ebx_simd_name(), SimdName(DefaultSimd()));
}

TEST_F(Controls, AClipIsWeightedScrubbedAndStopped) {
  const ebx_model robot = ebx_model_create(world_, Make(kRobot), nullptr);
  EXPECT_FALSE(ebx_model_is_playing(robot, "spin"));
  ebx_model_play(robot, "spin", nullptr);
  ebx_world_step(world_, 1);
  EXPECT_TRUE(ebx_model_is_playing(robot, "spin"));
  EXPECT_TRUE(ebx_model_set_weight(robot, "spin", 0.5F, 0));
  EXPECT_FLOAT_EQ(PoseNow(robot, "arm").rotation.y, 45);
  EXPECT_TRUE(ebx_model_stop(robot, "spin", 2));
  ebx_world_step(world_, 1);
  EXPECT_FLOAT_EQ(PoseNow(robot, "arm").rotation.y, 180 * 0.25F);
  ebx_world_step(world_, 1.5);
  EXPECT_FALSE(ebx_model_is_playing(robot, "spin"));
  EXPECT_TRUE(ebx_model_scrub(robot, "spin", 3));
  ebx_world_step(world_, 0.5);
  EXPECT_FLOAT_EQ(PoseNow(robot, "arm").rotation.y, 270);
  EXPECT_TRUE(Refused(ebx_model_stop(robot, "spun", 0), "did you mean \"spin\""));
  EXPECT_FALSE(ebx_model_scrub(robot, "spin", std::nanf("")));

  float lift = 0;
  ebx_model_set(robot, "lift", 99);
  EXPECT_TRUE(ebx_model_get(robot, "LIFT", &lift));
  EXPECT_EQ(lift, 32);
  EXPECT_FALSE(ebx_model_get(robot, "lift", nullptr));
}

TEST_F(Controls, OverrideBitsObeyThePlayersSetting) {
  const ebx_model player =
      ebx_model_create(world_, Make(R"({"extends": "emberbox:humanoid"})"), nullptr);
  constexpr std::uint32_t kMask = EBX_ARMS_DOWN | EBX_DISABLE_RENDER_HEAD;
  EXPECT_TRUE(ebx_model_set_overrides(player, kMask));
  EXPECT_EQ(ebx_model_overrides(player), kMask);
  EXPECT_FALSE(PoseNow(player, "head").visible);
  EXPECT_TRUE(ebx_model_set_custom_animations(player, false));
  EXPECT_EQ(ebx_model_overrides(player) & EBX_ARMS_DOWN, 0U);
  ebx_model_set_overrides(player, kMask | EBX_FORCE_ANIM);
  EXPECT_EQ(ebx_model_overrides(player), kMask | EBX_FORCE_ANIM);
}

TEST_F(Controls, LayersAndSkinBoxesChangeWhatIsDrawn) {
  const ebx_model model = ebx_model_create(world_, Make(R"({
      "layers": {"coat": {"parts": ["body"], "grow": 4, "visible": false}},
      "parts": [{"name": "body", "pos": [0, 24, 0], "boxes": [{"origin": [-8, -16, -8], "size": [16, 16, 16]}]}]})"),
                                           nullptr);
  ebx_position inside{};
  EXPECT_TRUE(ebx_model_box_point(model, 7, &inside));
  EXPECT_LT(std::max({std::abs(inside.x), std::abs(inside.y - 0.5), std::abs(inside.z)}), 0.5);

  ebx_skin_box hat{.part = "body", .origin = {-1, -32, -1}, .size = {2, 16, 2}, .hidden_by = 1};
  EXPECT_TRUE(ebx_model_set_skin_boxes(model, &hat, 1));
  EXPECT_TRUE(IsAt(BoundsNow(model).max, 0.5, 2, 0.5));
  EXPECT_TRUE(ebx_model_show_layer(model, "coat", EBX_SHOW));
  EXPECT_TRUE(IsAt(BoundsNow(model).max, 0.75, 1.25, 0.75));
  EXPECT_TRUE(ebx_model_show_layer(model, "coat", EBX_SHOW_AS_FILE) &&
              ebx_model_set_skin_boxes(model, nullptr, 0));
  EXPECT_TRUE(IsAt(BoundsNow(model).max, 0.5, 1, 0.5));
  hat.part = "bodi";
  EXPECT_TRUE(Refused(ebx_model_set_skin_boxes(model, &hat, 1), "did you mean \"body\""));
  EXPECT_TRUE(Refused(ebx_model_show_layer(model, "cot", EBX_HIDE), "did you mean \"coat\""));
}

TEST_F(Controls, AnEffectIsTeleportedPausedHiddenAndCleared) {
  const ebx_asset stream = Make(kStream);
  const ebx_effect effect = ebx_effect_fire(world_, stream, {0, 1, 0});
  ebx_effect_fire(world_, stream, {-9, 0, 0});
  ebx_world_step(world_, 0.5);
  EXPECT_TRUE(ebx_effect_teleport(effect, ebx_at(4, 1, 0)));
  ebx_world_step(world_, 0.5);
  std::array<int, 2> at_ends{};
  const auto count = [](void* counts, const ebx_particle_state* particle) {
    for (int end = 0; end < 2; ++end)
      static_cast<int*>(counts)[end] += particle->position.x == 4 * end ? 1 : 0;
  };
  EXPECT_TRUE(ebx_effect_each_particle(effect, count, at_ends.data()));
  EXPECT_EQ(at_ends, (std::array{30, 30}));
  ebx_box bounds{};
  EXPECT_TRUE(ebx_effect_bounds(effect, &bounds));
  EXPECT_NEAR(bounds.min.x + bounds.max.x, 4, 1e-3);
  EXPECT_GE(bounds.max.x, 4.5);

  EXPECT_TRUE(ebx_effect_set_paused(effect, true));
  ebx_world_step(world_, 0.5);
  EXPECT_EQ(ParticleCount(), 60U + 90);
  EXPECT_TRUE(ebx_effect_set_visible(effect, false));
  EXPECT_EQ(Drawn().second, 90);
  EXPECT_TRUE(ebx_world_clear_particles(world_));
  ebx_world_step(world_, 0.5);
  EXPECT_EQ(ParticleCount(), 30U);
  EXPECT_TRUE(ebx_world_clear_effects(world_));
  EXPECT_EQ(ParticleCount(), 0U);
  EXPECT_FALSE(ebx_effect_is_valid(effect));
}

TEST_F(Controls, AModelIsTeleportedAndHiddenWithItsEffects) {
  const TempFolder folder;
  const ebx_model model =
      ebx_model_create(world_,
                       Make(R"({"parts": [{"name": "a", "boxes": [{"size": [1, 1, 1]}]}],
      "effects": {"e": {"part": "a", "effect": ")" +
                            folder.Write("s.fx.json", kStream).string() + "\"}}}"),
                       nullptr);
  ebx_world_step(world_, 0.5);
  EXPECT_TRUE(ebx_model_teleport(model, ebx_at(4, 0, 0)));
  ebx_world_step(world_, 0.5);
  const std::vector<ebx_particle_state> particles = Particles();
  EXPECT_EQ(Drawn(), std::pair(1, static_cast<int>(particles.size())));
  EXPECT_EQ(particles.at(50).position.x, 4);
  for (const ebx_particle_state& particle : particles)
    EXPECT_EQ(std::fmod(particle.position.x, 4), 0);
  EXPECT_TRUE(ebx_model_set_visible(model, false));
  EXPECT_EQ(Drawn(), std::pair(0, 0));
  ebx_world_step(world_, 0.5);
  EXPECT_EQ(Drawn(), std::pair(0, 0));
}

TEST_F(Controls, TheLightCurveShadesLitParticles) {
  ebx_effect_fire(world_, Make(OneParticle(R"("look": {"light": {"lit": true}})")), {});
  ebx_world_step(world_, 0);
  std::array<float, 16> curve{};
  curve.back() = 0.2F;
  EXPECT_TRUE(ebx_world_set_light_curve(world_, curve.data()));
  const ebx_view view = Front();
  EXPECT_EQ(ebx_world_draw(world_, &view)->quads[0].color[0], 51);
  EXPECT_FALSE(ebx_world_set_light_curve(world_, nullptr));
}

TEST_F(Controls, WeatherFollowsTheViewer) {
  ebx_effect_fire(world_, Make(R"({"emitters": [{"weather": {}}]})"), {});
  EXPECT_TRUE(ebx_world_set_viewer(world_, {500, 20, -3}));
  ebx_world_step(world_, 0.1);
  ebx_position place{};
  const auto note = [](void* to, const ebx_emitter_state* emitter) {
    *static_cast<ebx_position*>(to) = emitter->position;
  };
  ebx_world_each_emitter(world_, note, &place);
  EXPECT_TRUE(IsAt(place, 500, 20, -3));
}

TEST_F(Controls, AnImageFileBecomesATexture) {
  const std::string png = ReadText(SourcePath("samples/models/humanoid.png"));
  const ebx_model robot = ebx_model_create(world_, Make(kRobot), nullptr);
  EXPECT_TRUE(ebx_model_set_texture(
      robot, nullptr, ebx_asset_create_image(context_, "skin", png.data(), png.size())));
  ebx_world_step(world_, 0);
  const ebx_view view = Front();
  EXPECT_EQ(ebx_world_draw(world_, &view)->batches[0]->texture->width, 64U);
  EXPECT_TRUE(EBX_IS_NULL(ebx_asset_create_image(context_, "cut", png.data(), 20)));
}

TEST_F(Controls, ALuantiSpawnerIsFoundUntilItIsDeletedAndTakesNewMedia) {
  const TempFolder media;
  const std::string packet =
      ReadText(SourcePath("tests/fuzz/inputs/packets/seed-spawner-a.bin")).substr(1);
  const auto width_after_receiving = [&] {
    ebx_world_clear_effects(world_);
    EXPECT_TRUE(ebx_luanti_receive(world_, 0x47, packet.data(), packet.size())) << ebx_last_error();
    ebx_world_step(world_, 1);
    const ebx_view view = Front();
    return ebx_world_draw(world_, &view)->batches[0]->texture->width;
  };
  ASSERT_TRUE(ebx_luanti_begin(world_, 40, media.path().c_str()));
  EXPECT_NE(width_after_receiving(), 64U);
  media.Write("a.png", ReadText(SourcePath("samples/models/humanoid.png")));
  EXPECT_TRUE(ebx_luanti_forget_media(world_));
  EXPECT_EQ(width_after_receiving(), 64U);
  EXPECT_TRUE(ebx_effect_is_valid(ebx_luanti_find_spawner(world_, 7)));
  EXPECT_TRUE(ebx_luanti_receive(world_, 0x53, "\0\0\0\7", 4));
  EXPECT_TRUE(EBX_IS_NULL(ebx_luanti_find_spawner(world_, 7)));
}

}  // namespace
}  // namespace emberbox::test
