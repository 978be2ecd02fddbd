// The threading rules of emberbox.h, which the `tsan` preset runs under ThreadSanitizer.

#include <gtest/gtest.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "emberbox/emberbox.h"

namespace {

using Context = std::unique_ptr<ebx_context, decltype(&ebx_context_destroy)>;

Context QuietContext() {
  ebx_context_def def = ebx_default_context_def();
  def.log = [](void*, ebx_severity, const char*) {};
  return {ebx_context_create(&def), ebx_context_destroy};
}

void OnThreads(std::uint32_t count, const std::function<void(std::uint32_t)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) threads.emplace_back(work, i);
}

std::string Beast(int size) {
  return R"({"params": {"fat": 1}, "parts": [{"name": "body", "boxes": [{"origin": [0, 0, 0],
      "size": ["v.fat", 4, )" +
         std::to_string(size) + R"(]}]}], "animations": {"turn": {"auto": true,
      "parts": {"body": {"rot": [0, "q.life_time * 90", 0]}}}}})";
}

TEST(Threads, WorldsRunAtOnceOnSharedAssetsThatAreBeingReloaded) {
  const Context context = QuietContext();
  const std::string first = Beast(1);
  const ebx_pack pack =
      ebx_pack_open_memory(context.get(), first.data(), first.size(), "beast.model.json");
  const ebx_asset sparks = ebx_asset_create_from_json(
      context.get(), R"({"emitters": [{"spawn": {"rate": 300}, "init": {"speed": 1}}]})");
  std::vector<std::uint64_t> hashes(3);
  OnThreads(4, [&](std::uint32_t thread) {
    for (int size = 2; thread == 3 && size < 8; ++size) {
      const std::string text = Beast(size);
      EXPECT_TRUE(ebx_pack_reload_memory(pack, text.data(), text.size()));
      ebx_asset_destroy(ebx_asset_create_texture(context.get(), "spare", 1, 1, nullptr));
    }
    for (int round = 0; thread < 3 && round < 3; ++round) {
      const ebx_world world = ebx_world_create(context.get(), nullptr);
      const ebx_model model =
          ebx_model_create(world, ebx_asset_find(context.get(), "beast"), nullptr);
      ebx_effect_fire(world, sparks, {0, 0, -5});
      for (int frame = 0; frame < 10; ++frame) {
        EXPECT_TRUE(ebx_model_set(model, "fat", static_cast<float>(1 + frame % 3)));
        EXPECT_TRUE(ebx_world_step(world, 0.02));
        EXPECT_GE(ebx_world_draw(world, nullptr)->batch_count, 1U);
      }
      hashes[thread] = ebx_world_hash(world);
      EXPECT_TRUE(ebx_world_destroy(world));
      EXPECT_FALSE(ebx_model_set(model, "fat", 1));  // Its place may be another thread's by now.
    }
  });
  EXPECT_EQ(hashes, std::vector(3, hashes[0]));
}

TEST(Threads, AWorldThatIsInUseRefusesAndItsFrameStaysReadable) {
  const Context context = QuietContext();
  const ebx_world world = ebx_world_create(context.get(), nullptr);
  ebx_emitter_def def = ebx_default_emitter_def();
  def.burst = 100;
  ebx_effect_fire(world, ebx_asset_create_emitter(context.get(), &def), {0, 0, -5});
  ebx_world_step(world, 0);
  const ebx_frame* frame = ebx_world_draw(world, nullptr);
  std::atomic<int> steps = 0;
  OnThreads(3, [&](std::uint32_t) {
    for (int i = 0; i < 200; ++i) {
      steps += ebx_world_step(world, 0.125) ? 1 : 0;
      EXPECT_EQ(frame->quads[99].position[2], -5);
      EXPECT_STREQ(frame->batches[0]->name, "emitter");
    }
  });
  EXPECT_EQ(ebx_world_stats(world)->time, steps * 0.125);
}

struct Outcome {
  std::uint64_t hash = 0;
  std::uint64_t dropped_events = 0;
  std::string quads;
  std::atomic<int> tasks = 0;
  std::atomic<bool> asked_elsewhere = false;
  std::thread::id caller = std::this_thread::get_id();
};

void Play(std::uint32_t workers, bool concurrent, Outcome& outcome) {
  const Context context = QuietContext();
  ebx_host host = ebx_default_host();
  host.user = &outcome;
  host.find_solids = [](void* user, const ebx_box*, bool, ebx_solids* solids) {
    auto& own = *static_cast<Outcome*>(user);
    if (std::this_thread::get_id() != own.caller) own.asked_elsewhere = true;
    ebx_solids_add(solids, {{-9, -1, -9}, {9, -0.1, 9}});
  };
  host.find_light = [](void*, const ebx_position* points, std::size_t count, ebx_light* levels) {
    for (std::size_t i = 0; i < count; ++i) levels[i].sky = points[i].x > 0 ? 4 : 11;
  };
  host.run_tasks = [](void* user, void (*task)(void*, std::uint32_t), void* data, std::uint32_t n) {
    static_cast<Outcome*>(user)->tasks += static_cast<int>(n);
    OnThreads(n, [&](std::uint32_t i) { task(data, i); });
  };
  host.workers = workers;
  host.concurrent = concurrent;
  ebx_limits limits = ebx_default_limits();
  limits.events_per_step = 2000;  // It runs out part of the way through the emitter.
  ebx_world_def def = ebx_default_world_def();
  def.host = &host;
  def.limits = &limits;
  const ebx_world world = ebx_world_create(context.get(), &def);
  ebx_effect_fire(world, ebx_asset_create_from_json(context.get(), R"({"emitters": [
      {"spawn": {"bursts": [{"count": 25001}], "max": 30000}, "shape": {"type": "sphere", "radius": 0},
       "init": {"speed": 4, "lifetime": {"min": 0.04, "max": 0.25}}, "collide": {"bounce": 0.5},
       "look": {"blend": "add", "light": {"lit": true}},
       "events": [{"on": "collision", "do": {"emit": "puffs"}}]},
      {"name": "puffs", "spawn": {"bursts": [{"count": 17000}], "max": 30000},
       "init": {"speed": 1}, "look": {"blend": "add"}}]})"),
                  {});
  ASSERT_TRUE(ebx_world_step(world, 0.05));
  ebx_view view = ebx_default_view();
  view.cull = false;
  const ebx_frame& frame = *ebx_world_draw(world, &view);
  outcome.quads.assign(reinterpret_cast<const char*>(frame.quads),
                       frame.quad_count * sizeof(ebx_quad));
  outcome.hash = ebx_world_hash(world);
  outcome.dropped_events = ebx_world_stats(world)->dropped_events;
}

TEST(Threads, TheGamesJobsGiveTheSameBits) {
  Outcome alone;
  Play(1, false, alone);
  EXPECT_EQ(alone.tasks, 0);
  EXPECT_GT(alone.dropped_events, 0U);
  EXPECT_GT(alone.quads.size(), 40'000 * sizeof(ebx_quad));
  for (const bool concurrent : {false, true}) {
    Outcome split;
    Play(3, concurrent, split);
    EXPECT_GE(split.tasks, concurrent ? 19 : 8);
    EXPECT_EQ(split.asked_elsewhere, concurrent);
    EXPECT_EQ(split.hash, alone.hash);
    EXPECT_EQ(split.dropped_events, alone.dropped_events);
    EXPECT_TRUE(split.quads == alone.quads);
  }
}

}  // namespace
