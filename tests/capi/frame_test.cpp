// Draw data, and what a steady frame costs.

#include <array>

#include <map>
#include <set>

#include "capi_support.h"
#include "support/allocation_counter.h"

namespace emberbox::test {
namespace {

constexpr const char* kGlass =
    R"({"materials": {"default": {"blend": "translucent", "tag": "pane"}},
    "parts": [{"name": "p", "boxes": [{"origin": [-8, 8, 0], "size": [16, 16, 1]}]}]})";

std::string Names(const ebx_frame& frame) {
  std::string names;
  for (const ebx_batch* batch : std::span(frame.batches, frame.batch_count))
    names.append(batch->name).append(batch->tag).push_back(' ');
  return names;
}

TEST_F(CApi, TheCatalogueInACrowdTakesABatchForEachModelAndMaterial) {
  std::size_t models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SourcePath("samples/models"))) {
    if (entry.path().extension() != ".json") continue;
    const ebx_asset asset =
        Make(R"({"extends": "emberbox:)" + entry.path().stem().stem().string() + "\"}");
    for (int i = 0; i < 12; ++i)
      ebx_model_move(ebx_model_create(world_, asset, nullptr),
                     ebx_at(0, 0, -i - static_cast<double>(models) / 50));
    ++models;
  }
  ebx_world_step(world_, 0.1);
  ebx_view view = Front();
  view.cull = false;
  const ebx_frame* frame = ebx_world_draw(world_, &view);
  std::set<const ebx_mesh*> meshes;
  std::map<std::pair<const ebx_mesh*, std::uint32_t>, int> batches;
  for (const ebx_batch* batch : std::span(frame->batches, frame->batch_count)) {
    if (batch->kind != EBX_BATCH_MESH) continue;
    meshes.insert(batch->mesh);
    const int count = ++batches[{batch->mesh, batch->first_index}];
    // The eight nearest translucent models are drawn apart, from back to front.
    EXPECT_LE(count, batch->depth_write ? 1 : 8) << batch->name;
  }
  EXPECT_GE(models, 40U);
  EXPECT_EQ(meshes.size(), models);
}

TEST_F(CApi, ACrowdIsOneBatchAndWhatIsOutOfViewIsLeftOut) {
  const ebx_asset robot = Make(kRobot);
  const ebx_asset dot = Make(OneParticle());
  // At 10 m, a right angle of view reaches 10 m either way: those at 10.3 m still poke into it.
  for (const double x : {0.0, 10.3, -10.3, 14.0, -50.0}) {
    const ebx_model model = ebx_model_create(world_, robot, nullptr);
    ebx_model_move(model, ebx_at(x, 0, 0));
    ebx_model_set_tint(model, {1, 0.5F, 1, 1});
    ebx_model_set_light(model, 1, 0.5F, 1);
    ebx_effect_fire(world_, dot, {0, x, 0});
  }
  ebx_effect_fire(world_, dot, {0, 0, 12});
  ebx_world_step(world_, 0);
  ebx_view view = Front();
  view.field_of_view = 90;
  const ebx_frame* frame = ebx_world_draw(world_, &view);
  ASSERT_EQ(frame->batch_count, 2U);
  EXPECT_EQ(frame->solid_count, 1U);
  const ebx_batch& models = *frame->batches[0];
  EXPECT_EQ(models.count, 3U);
  EXPECT_EQ(models.index_count, 36U);
  EXPECT_TRUE(models.depth_write && models.lit);
  EXPECT_EQ(frame->mesh_instances[0].color[1], 0.25F);
  EXPECT_EQ(frame->bones[0].rows[2][3], -10);
  EXPECT_EQ(frame->batches[1]->count, 3U);

  view.cull = false;
  frame = ebx_world_draw(world_, &view);
  EXPECT_EQ(frame->batches[0]->count, 5U);
  EXPECT_EQ(frame->batches[1]->count, 6U);
}

TEST_F(CApi, TheMatrixSpansEitherRangeOfDepth) {
  ebx_view view = ebx_default_view();
  ebx_view_look_at(&view, {5, 5, 5}, {9, 5, 5});
  EXPECT_EQ(view.right.z, 1);
  view.near_plane = 1;
  view.far_plane = 9;
  for (const bool zero_to_one : {false, true}) {
    view.depth_zero_to_one = zero_to_one;
    const float* m = ebx_world_draw(world_, &view)->view_projection;
    EXPECT_NEAR((m[2] + m[14]) / (m[3] + m[15]), zero_to_one ? 0 : -1, 1e-6);
    EXPECT_NEAR((9 * m[2] + m[14]) / (9 * m[3] + m[15]), 1, 1e-6);
  }
}

TEST_F(CApi, QuadsGoStraightIntoTheGamesMemoryAsFarAsTheyFit) {
  const ebx_asset dot = Make(OneParticle(R"("look": {"blend": "add"})"));
  for (const double x : {1, 2, 3}) ebx_effect_fire(world_, dot, {x, 0, 0});
  ebx_world_step(world_, 0);
  std::array<ebx_quad, 3> quads{};
  std::array<ebx_uv_rect, 3> uvs{};
  std::array<ebx_axes, 3> axes{};
  ebx_view view = Front();
  view.quads = quads.data();
  view.quad_uvs = uvs.data();
  view.quad_axes = axes.data();
  view.quad_capacity = 2;
  EXPECT_EQ(ebx_world_draw(world_, &view)->quad_count, 2U);
  EXPECT_EQ(quads[1].position[0], 2);
  EXPECT_EQ(quads[2].size[0], 0);
}

TEST_F(CApi, BlendedParticlesGoAroundATranslucentModelWhereTheRendererCanTakeThat) {
  ebx_model_create(world_, Make(kGlass), nullptr);
  const ebx_asset dot = Make(OneParticle());
  for (const double z : {-1, 1, 2}) ebx_effect_fire(world_, dot, {0, 0, z});
  ebx_world_step(world_, 0);
  ebx_view view = Front();
  EXPECT_EQ(Names(*ebx_world_draw(world_, &view)), "defaultpane one ");
  view.depth_ranges = true;
  const ebx_frame* frame = ebx_world_draw(world_, &view);
  ASSERT_EQ(Names(*frame), "one defaultpane one ");
  EXPECT_FLOAT_EQ(frame->batches[0]->depth_range[0], 10 + 0.5F / 16);
  view.depth_ranges = false;
  view.ready_made_particles = true;
  frame = ebx_world_draw(world_, &view);
  ASSERT_EQ(Names(*frame), "one defaultpane one ");
  EXPECT_EQ(frame->batches[0]->count, 6U);
  EXPECT_EQ(frame->batches[2]->count, 12U);
}

TEST_F(CApi, AResourceHasOneIdInAllWorldsAndIsReleasedOnce) {
  const ebx_asset robot = Make(kRobot);
  const std::array<std::uint8_t, 4> red{255, 0, 0, 255};
  const ebx_asset paint = ebx_asset_create_texture(context_, "red", 1, 1, red.data());
  const ebx_world other = ebx_world_create(context_, nullptr);
  const ebx_view view = Front();
  std::vector<ebx_model> models;
  std::vector<std::uint64_t> ids;
  for (const ebx_world world : {world_, other}) {
    ebx_model_set_texture(models.emplace_back(ebx_model_create(world, robot, nullptr)), nullptr,
                          paint);
    ids.push_back(ebx_world_draw(world, &view)->batches[0]->texture->resource.id);
  }
  EXPECT_EQ(ids[0], ids[1]);

  const ebx_texture* held = ebx_world_draw(other, &view)->batches[0]->texture;
  for (const ebx_model model : models) ebx_model_set_texture(model, nullptr, {});
  ebx_asset_destroy(paint);
  ebx_world_step(other, 0);
  EXPECT_EQ(ebx_world_draw(world_, &view)->released_count, 0U);  // The other's frame still has it.
  EXPECT_EQ(held->pixels[0], 255);
  const ebx_frame* frame = ebx_world_draw(other, &view);
  ASSERT_EQ(frame->released_count, 1U);
  EXPECT_EQ(frame->released[0].id, ids[0]);
  EXPECT_EQ(ebx_world_draw(world_, &view)->released_count, 0U);
}

TEST_F(CApi, ASteadyFrameMakesNoHeapAllocation) {
  ebx_host host = ebx_default_host();
  host.find_solids = [](void*, const ebx_box* region, bool, ebx_solids* solids) {
    if (region->min.y < 0) ebx_solids_add(solids, {{-99, -1, -99}, {99, 0, 99}});
  };
  host.find_light = [](void*, const ebx_position*, std::size_t, ebx_light* l) { l->sky = 3; };
  host.run_tasks = [](void*, void (*task)(void*, std::uint32_t), void* data, std::uint32_t count) {
    while (count > 0) task(data, --count);
  };
  host.workers = 2;
  ebx_world_set_host(world_, &host);
  const auto sample = [&](const std::string& file) {
    return ebx_pack_asset(ebx_pack_open(context_, SourcePath("samples/" + file).c_str()), 0);
  };
  std::vector<ebx_model> walkers;
  const ebx_asset humanoid = sample("models/humanoid.model.json");
  walkers.reserve(3);
  for (int i = 0; i < 3; ++i) walkers.push_back(ebx_model_create(world_, humanoid, nullptr));
  ebx_model_create(world_, sample("models/blaze.model.json"), nullptr);
  ebx_model_create(world_, Make(kGlass), nullptr);
  const ebx_model robot = ebx_model_create(world_, Make(kRobot), nullptr);
  ebx_model_play(robot, "spin", nullptr);
  const ebx_effect mixed =
      ebx_effect_fire(world_, Make(R"({"params": {"a_rather_long_name_of_a_param": 1},
      "emitters": [
    {"name": "sorted", "spawn": {"rate": 60}, "init": {"speed": "v.a_rather_long_name_of_a_param"},
     "collide": {}, "look": {"light": {"lit": true}},
     "events": [{"on": "death", "do": {"emit": "trails", "notify": "pop"}}]},
    {"name": "trails", "init": {"speed": 1}, "look": {"trail": {}}},
    {"name": "ribbon", "spawn": {"rate": 20}, "look": {"ribbon": {}}},
    {"name": "rain", "weather": {"count": 50}}]})"),
                      {});
  ebx_emitter_def large = ebx_default_emitter_def();
  large.burst = large.max_particles = 17'000;
  large.lifetime = {99, 99};
  large.blend = EBX_BLEND_ADD;
  ebx_effect_fire(world_, ebx_asset_create_emitter(context_, &large), {0, 0, 50});
  const ebx_asset shot = Make(R"({"emitters": [{"spawn": {"bursts": [{"count": 5}]}}]})");

  ebx_view view = Front();
  view.depth_ranges = true;
  std::size_t events = 0;
  const auto play = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      const float phase = static_cast<float>(frame % 20);
      for (const ebx_model walker : walkers) {
        ebx_model_move(walker, ebx_transform_from_yaw({phase / 10, 0, 0}, phase, 1));
        ebx_model_set(walker, "walk_distance", phase);
      }
      ebx_effect_move(mixed, ebx_at(phase / 10, 1, 0));
      ebx_effect_set(mixed, "a_rather_long_name_of_a_param", 2);
      ebx_effect_fire(world_, shot, {});
      ebx_effect_stop({});
      ebx_world_step(world_, 0.05);
      for (std::uint32_t i = 0; ebx_world_event(world_, i) != nullptr; ++i) ++events;
      ebx_transform hand;
      ebx_model_locator(robot, "hand", &hand);
      ebx_world_stats(world_);
      view.ready_made_models = view.ready_made_particles = frame % 2 == 0;
      ebx_world_draw(world_, &view);
    }
  };
  play(160);
  events = 0;
  const std::size_t before = AllocationCount();
  play(80);
  EXPECT_EQ(AllocationCount() - before, 0U);
  EXPECT_GT(events, 200U);
  EXPECT_GE(ebx_world_draw(world_, &view)->batch_count, 8U);
  EXPECT_EQ(log_, "");
}

}  // namespace
}  // namespace emberbox::test
