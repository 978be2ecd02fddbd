// Handles, errors, models, effects and the host.

#include <bit>
#include <cstddef>
#include <limits>

#include "capi_support.h"
#include "emberbox/player.h"

namespace emberbox::test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

TEST_F(CApi, StaleAndNullHandlesAreErrorsEvenOnceTheirPlacesAreReused) {
  const ebx_asset robot = Make(kRobot);
  const ebx_asset dot = Make(OneParticle());
  const ebx_model first = ebx_model_create(world_, robot, nullptr);
  ASSERT_TRUE(ebx_model_destroy(first));
  const ebx_model second = ebx_model_create(world_, robot, nullptr);
  const ebx_effect effect = ebx_effect_fire(world_, dot, {});
  EXPECT_EQ(second.slot, first.slot);
  EXPECT_TRUE(
      Refused(ebx_model_play(first, "spin", nullptr), "ebx_model_play: the handle is stale"));

  const ebx_world old = world_;
  ASSERT_TRUE(ebx_world_destroy(old));
  world_ = ebx_world_create(context_, nullptr);
  ASSERT_EQ(world_.owner, old.owner);
  for (int i = 0; i < 3; ++i) {
    const ebx_model fresh = ebx_model_create(world_, robot, nullptr);
    const ebx_effect other = ebx_effect_fire(world_, dot, {});
    EXPECT_TRUE(ebx_model_is_valid(fresh) && ebx_effect_is_valid(other));
    EXPECT_FALSE(ebx_model_is_valid(first) || ebx_model_is_valid(second) ||
                 ebx_effect_is_valid(effect));
    ebx_model_destroy(fresh);
    ebx_effect_destroy(other);
  }
  EXPECT_FALSE(ebx_world_is_valid(old));
  EXPECT_TRUE(Refused(ebx_world_step(old, 1), "stale"));
  EXPECT_TRUE(Refused(ebx_world_destroy(old), "stale"));
  EXPECT_TRUE(Refused(ebx_effect_stop({}), "null"));
  EXPECT_TRUE(Refused(ebx_pack_reload({}), "null"));
  ASSERT_TRUE(ebx_asset_destroy(dot));
  Make(OneParticle());
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_effect_fire(world_, dot, {})), "asset handle"));
  EXPECT_EQ(log_, "");
}

TEST_F(CApi, MisuseIsExplainedAndLogged) {
  const ebx_asset robot = Make(kRobot);
  const ebx_model model = ebx_model_create(world_, robot, nullptr);
  EXPECT_TRUE(Refused(ebx_model_play(model, "spinn", nullptr), R"(did you mean "spin"?)"));
  EXPECT_TRUE(Contains(log_, R"(ebx_model_play: there is no clip "spinn")"));
  EXPECT_TRUE(Refused(ebx_model_set(model, "lift", kNan), "not finite"));
  EXPECT_TRUE(Refused(ebx_model_set(model, nullptr, 1), "NULL"));
  EXPECT_TRUE(Refused(ebx_model_locator(model, "hand", nullptr), "NULL"));
  EXPECT_TRUE(Refused(ebx_world_step(world_, kNan), "not finite"));
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_effect_fire(world_, robot, {})), "not an effect"));
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_asset_create_from_json(context_, "{\n  \"parts\": 7}")),
                      "text.json:2:12: error"));
  ebx_view view = Front();
  view.near_plane = 0;
  EXPECT_TRUE(Refused(ebx_world_draw(world_, &view) != nullptr, "far plane"));
  ebx_limits limits = ebx_default_limits();
  limits.preset = "consol";
  EXPECT_TRUE(Refused(ebx_world_set_limits(world_, &limits), R"(did you mean "console"?)"));
  EXPECT_TRUE(ebx_world_step(world_, 1));
}

TEST_F(CApi, AStructFromAnOlderHeaderGetsDefaultsForTheRest) {
  const ebx_asset dot = Make(OneParticle());
  ebx_effect_def def = ebx_default_effect_def();
  def.transform = ebx_at(1, 2, 3);
  def.scale = 9;
  def.struct_size = offsetof(ebx_effect_def, scale);
  ebx_effect_create(world_, dot, &def);
  ebx_world_step(world_, 0);
  EXPECT_TRUE(IsAt(Particles().at(0).position, 1, 2, 3));
  EXPECT_EQ(Particles().at(0).size[0], 1);

  def.struct_size = sizeof def + 8;
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_effect_create(world_, dot, &def)), "newer emberbox.h"));
  def = {};
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_effect_create(world_, dot, &def)), "ebx_default_"));
}

TEST_F(CApi, AnAssetListsWhatItHas) {
  const ebx_asset robot = Make(kRobot);
  const ebx_asset_info& info = *ebx_asset_describe(robot);
  EXPECT_EQ(info.kind, EBX_ASSET_MODEL);
  EXPECT_TRUE(IsAt(info.bounds.max, 0.5, 1, 0.5));
  EXPECT_STREQ(ebx_asset_item(robot, EBX_PART, 1)->parent, "body");
  EXPECT_EQ(ebx_asset_item(robot, EBX_PART, 2), nullptr);
  EXPECT_EQ(ebx_asset_find_item(robot, EBX_CLIP, "spin")->value, 4);
  EXPECT_EQ(ebx_asset_find_item(robot, EBX_MAP_TEX, "plate")->uv[1], 4);
  EXPECT_STREQ(ebx_asset_find_item(robot, EBX_SETTING, "lift")->text, "How high it hovers.");
  EXPECT_STREQ(ebx_asset_item(Make(OneParticle()), EBX_EMITTER, 0)->name, "one");
}

TEST_F(CApi, AModelIsPosedWhereItStandsAndFiresItsEvents) {
  ebx_model_def def = ebx_default_model_def();
  def.transform = ebx_transform_from_yaw({1e7, 5, 0}, 90, 2);
  const ebx_model model = ebx_model_create(world_, Make(kRobot), &def);
  ebx_transform hand;
  ASSERT_TRUE(ebx_model_locator(model, "hand", &hand));
  EXPECT_TRUE(
      IsAt(hand.position, 1e7 + 4, 7, 0));  // Two metres ahead and one up, at twice the size.

  ebx_model_set_skin(model, "tall");
  ebx_model_play(model, "spin", nullptr);
  ebx_world_step(world_, 2);
  ebx_model_locator(model, "hand", &hand);
  EXPECT_TRUE(IsAt(hand.position, 1e7 - 4, 9, 0));
  ebx_part_pose arm;
  ebx_model_part_pose(model, "arm", &arm);
  EXPECT_FLOAT_EQ(arm.rotation.y, 180);
  ebx_box box;
  ebx_model_bounds(model, false, &box);
  EXPECT_TRUE(IsAt(box.min, 1e7 - 1, 7, -1));
  ebx_position point;
  ebx_vec3 normal;
  ASSERT_TRUE(ebx_model_surface_point(model, "body", 3, &point, &normal));
  EXPECT_NEAR((point.x - 1e7) * normal.x + (point.y - 8) * normal.y + point.z * normal.z, 1, 1e-4);

  const ebx_event* event = ebx_world_event(world_, 0);
  ASSERT_NE(event, nullptr);
  EXPECT_EQ(event->kind, EBX_EVENT_SOUND);
  EXPECT_STREQ(event->name, "whirr");
  EXPECT_TRUE(EBX_EQUAL(event->model, model));
  EXPECT_TRUE(IsAt(event->position, 1e7 - 4, 9, 0));
  EXPECT_EQ(ebx_world_event(world_, 1), nullptr);

  const float turn[4] = {0, 3, 0, 3};
  const ebx_transform same = ebx_transform_from_quaternion({}, turn, 2);
  for (int i = 0; i < 9; ++i)
    EXPECT_NEAR(same.basis[i / 3][i % 3], def.transform.basis[i / 3][i % 3], 1e-6);
}

TEST_F(CApi, ACrowdIsPosedAsEachWouldBeAlone) {
  const ebx_asset robot = Make(kRobot);
  std::vector<ebx_model> crowd;
  for (int i = 0; i < 130; ++i) {
    crowd.push_back(ebx_model_create(world_, robot, nullptr));
    ebx_model_set(crowd.back(), "lift", static_cast<float>(i) / 8);
  }
  ebx_world_step(world_, 0.1);
  for (int i = 0; i < 130; ++i) {
    ebx_transform body;
    ebx_model_part(crowd[i], "body", &body);
    ASSERT_TRUE(IsAt(body.position, 0, i / 128.0, 0)) << i;
  }
}

TEST_F(CApi, TheHashIsThatOfThePlayerHoweverTimeIsCut) {
  for (const char* file : {"tests/data/fountain.fx.json", "samples/models/blaze.model.json"}) {
    Diagnostics diagnostics;
    auto player = Player::Create(LoadAsset(SourcePath(file), diagnostics).value(), {}, diagnostics);
    player->Seek(0.5);
    const ebx_asset asset = ebx_pack_asset(ebx_pack_open(context_, SourcePath(file).c_str()), 0);
    const ebx_world world = ebx_world_create(context_, nullptr);
    if (player->model() != nullptr) {
      ebx_model_create(world, asset, nullptr);
    } else {
      ebx_effect_create(world, asset, nullptr);
    }
    for (const double seconds : {0.003, 0.2, 0.0, 0.047, 0.25}) ebx_world_step(world, seconds);
    EXPECT_GT(ebx_world_stats(world)->particles, 0U);
    EXPECT_EQ(ebx_world_hash(world), player->world().Hash()) << file;
  }
}

TEST_F(CApi, AMovedEffectBearsEvenlyAlongItsWayWhetherOrNotAModelWearsOthers) {
  ebx_emitter_def def = ebx_default_emitter_def();
  def.rate = 60;
  def.lifetime = {9, 9};
  const ebx_asset trail = ebx_asset_create_emitter(context_, &def);
  const TempFolder folder;
  folder.Write("none.fx.json", R"({"emitters": [{"name": "idle"}]})");
  const ebx_pack pack = ebx_pack_open(context_, folder
                                                    .Write("a.model.json", R"({
      "parts": [{"name": "p"}], "effects": {"e": {"effect": "none.fx.json"}}})")
                                                    .c_str());
  for (const bool worn : {false, true}) {
    world_ = ebx_world_create(context_, nullptr);
    if (worn) ebx_model_create(world_, ebx_pack_asset(pack, 0), nullptr);
    const ebx_effect effect = ebx_effect_fire(world_, trail, {});
    ebx_world_step(world_, 0);
    ebx_effect_move(effect, ebx_at(30, 0, 0));
    ebx_world_step(world_, 0.5);
    const auto particles = Particles();
    ASSERT_GE(particles.size(), 29U);
    for (std::size_t i = 1; i < particles.size(); ++i)
      ASSERT_NEAR(particles[i].position.x - particles[i - 1].position.x, 1, 1e-3) << worn;
  }
}

TEST_F(CApi, AnEmitterNeedsNoFileAndTakesSingleParticles) {
  ebx_emitter_def def = ebx_default_emitter_def();
  def.size = {0.5F, 0.5F};
  def.end_size = 3;
  def.end_color = {0, 1, 1, 1};
  ebx_effect_def kept = ebx_default_effect_def();
  kept.keep = true;
  const ebx_effect effect =
      ebx_effect_create(world_, ebx_asset_create_emitter(context_, &def), &kept);
  for (int i = 0; i < 1000; ++i) ebx_effect_emit(effect, nullptr, 1, {1.0 * i, 0, 0}, {0, 2, 0});
  ebx_world_step(world_, 0.5);
  const ebx_particle_state last = Particles().at(999);
  EXPECT_TRUE(IsAt(last.position, 999, 1, 0));
  EXPECT_NEAR(last.size[0], 1, 1e-3);
  EXPECT_NEAR(last.color.r, 0.5, 1e-2);
  std::size_t listed = 0;
  ebx_world_each_emitter(
      world_,
      [](void* sum, const ebx_emitter_state* e) {
        *static_cast<std::size_t*>(sum) += e->particles;
      },
      &listed);
  EXPECT_EQ(listed, 1000U);

  for (const ebx_shape shape : {EBX_SHAPE_SPHERE, EBX_SHAPE_CONE, EBX_SHAPE_DISC, EBX_SHAPE_BOX}) {
    def.shape = shape;
    def.burst = 3;
    def.duration = 2;
    ebx_asset_create_emitter(context_, &def);
  }
  EXPECT_EQ(log_, "");
}

TEST_F(CApi, ParticlesAskTheHostAndCannotReenterTheWorld) {
  struct Game {
    ebx_world world;
    ebx_asset stone;
    bool reentered = true;
  } game{world_, ebx_asset_create_texture(context_, "atlas", 256, 256, nullptr)};
  ebx_host host = ebx_default_host();
  host.user = &game;
  host.find_solids = [](void* user, const ebx_box*, bool, ebx_solids* solids) {
    static_cast<Game*>(user)->reentered = ebx_world_step(static_cast<Game*>(user)->world, 1);
    ebx_solids_add(solids, {{-9, -2.5, -9}, {9, -2, 9}});
  };
  host.find_light = [](void*, const ebx_position*, std::size_t count, ebx_light* levels) {
    std::fill_n(levels, count, ebx_light{3, 12});
  };
  host.find_object = [](void*, std::uint32_t id, ebx_transform* transform) {
    transform->position.x = id;
    return true;
  };
  host.find_tile = [](void* user, std::int32_t id, std::int32_t, std::int32_t, ebx_tile* tile) {
    tile->texture = static_cast<Game*>(user)->stone;
    tile->uv.u1 = 0.25F;
    return id == 7;
  };
  ebx_world_set_host(world_, &host);
  ebx_effect_def def = ebx_default_effect_def();
  def.follows = true;
  def.object = 2;
  def.velocity.y = -500;  // Eight metres a step, against a slab of half a metre.
  ebx_effect_create(world_, Make(OneParticle(R"("collide": {"radius": 0.25},
      "look": {"tile": {"id": 7}, "light": {"lit": true}},
      "events": [{"on": "collision", "do": {"notify": "thud"}}])")),
                    &def);
  ebx_world_step(world_, 0.1);
  EXPECT_TRUE(IsAt(Particles().at(0).position, 2, -1.75, 0));
  EXPECT_STREQ(ebx_world_event(world_, 0)->name, "thud");
  EXPECT_TRUE(Refused(game.reentered, "the world is in use"));

  const ebx_view view = Front();
  const ebx_frame& frame = *ebx_world_draw(world_, &view);
  ASSERT_EQ(frame.batch_count, 1U);
  EXPECT_STREQ(frame.batches[0]->texture->name, "atlas");
  EXPECT_EQ(frame.quad_uvs[0].u1, 0.25F);
  EXPECT_EQ(frame.quads[0].light[0], 3 * 17);
  EXPECT_EQ(frame.quads[0].light[1], 12 * 17);
}

TEST_F(CApi, LimitsAndColoursApply) {
  const ebx_layer_cap cap{"dust", 2};
  ebx_limits limits = ebx_default_limits();
  limits.emitters = 5;
  limits.layers = &cap;
  limits.layer_count = 1;
  ASSERT_TRUE(ebx_world_set_limits(world_, &limits));
  const ebx_asset dust = Make(R"({"colors": {"team": "#ff0000"}, "emitters": [{"layer": "dust",
      "spawn": {"bursts": [{"count": 1}]}, "look": {"color": "team"}}]})");
  for (int i = 0; i < 6; ++i) ebx_effect_fire(world_, dust, {});
  EXPECT_TRUE(Contains(ebx_last_error(), "no room"));
  const ebx_color blue{0, 0, 1, 1};
  ebx_world_set_color(world_, "team", &blue);
  ebx_world_step(world_, 0.1);
  EXPECT_EQ(ParticleCount(), 2U);
  EXPECT_EQ(ebx_world_stats(world_)->dropped_effects, 1U);
  EXPECT_EQ(Particles().at(0).color.b, 1);
}

TEST_F(CApi, ACopyRollsAWorldBack) {
  const ebx_effect effect = ebx_effect_fire(
      world_, Make(R"({"emitters": [{"spawn": {"rate": 50}, "init": {"speed": 1}}]})"), {});
  const ebx_world saved = ebx_world_create(context_, nullptr);
  ebx_world_step(world_, 0.5);
  ASSERT_TRUE(ebx_world_copy(saved, world_));
  ebx_world_step(world_, 0.5);
  const std::uint64_t later = ebx_world_hash(world_);
  ebx_effect_destroy(effect);
  ASSERT_TRUE(ebx_world_copy(world_, saved));
  EXPECT_TRUE(ebx_effect_is_valid(effect));
  EXPECT_NE(ebx_world_hash(world_), later);
  ebx_world_step(world_, 0.5);
  EXPECT_EQ(ebx_world_hash(world_), later);
}

TEST_F(CApi, TheGamesAllocatorHoldsParticlesAndMayRunOut) {
  static std::size_t held = 0;
  ebx_context_def def = ebx_default_context_def();
  def.allocate = [](void*, std::size_t size, std::size_t alignment) -> void* {
    if (size > 20'000'000) return nullptr;
    held += size;
    return ::operator new(size, std::align_val_t{alignment});
  };
  def.deallocate = [](void*, void* memory, std::size_t size, std::size_t alignment) {
    held -= size;
    ::operator delete(memory, std::align_val_t{alignment});
  };
  Start(def);
  ebx_emitter_def cloud = ebx_default_emitter_def();
  cloud.burst = cloud.max_particles = 10'000;
  ebx_effect_fire(world_, ebx_asset_create_emitter(context_, &cloud), {});
  ebx_world_step(world_, 0);
  const std::size_t stepped = held;
  EXPECT_GT(stepped, sizeof(float) * 6 * 10'000);
  ebx_world_draw(world_, nullptr);
  EXPECT_GT(held, stepped + sizeof(ebx_quad) * 10'000);

  cloud.burst = cloud.max_particles = 2'000'000;
  ebx_effect_fire(world_, ebx_asset_create_emitter(context_, &cloud), {});
  EXPECT_TRUE(Refused(ebx_world_step(world_, 0), "out of memory"));
  EXPECT_TRUE(Refused(ebx_world_step(world_, 0), "can only be destroyed"));
  EXPECT_TRUE(ebx_world_destroy(world_));
  EXPECT_EQ(held, 0U);
}

TEST_F(CApi, PlaysLuantiPackets) {
  std::string packet;
  // Position, velocity, acceleration, lifetime and size; then the texture's name among the flags.
  for (const float value : {1.F, 2.F, 3.F, 4.F, 0.F, 0.F, 0.F, 0.F, 0.F, 5.F, 10.F}) {
    for (int shift = 24; shift >= 0; shift -= 8)
      packet.push_back(static_cast<char>(std::bit_cast<std::uint32_t>(value) >> shift));
  }
  packet.append(4, '\0').append("\10grey.png").append(5, '\0');
  EXPECT_TRUE(Refused(ebx_luanti_receive(world_, 0x46, packet.data(), packet.size()), "begin"));
  ASSERT_TRUE(ebx_luanti_begin(world_, 37, SourcePath("tests/data").c_str()));
  ASSERT_TRUE(ebx_luanti_receive(world_, 0x46, packet.data(), packet.size()));
  ebx_world_step(world_, 0.5);
  EXPECT_TRUE(IsAt(Particles().at(0).position, 3, 2, 3));
  EXPECT_FALSE(Contains(log_, "cannot be found"));
  EXPECT_TRUE(Refused(ebx_luanti_receive(world_, 0x20, nullptr, 0), "not about particles"));
}

}  // namespace
}  // namespace emberbox::test
