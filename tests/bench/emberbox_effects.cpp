#include <atomic>
#include <cmath>
#include <stdexcept>
#include <thread>

#include "contender.h"
#include "emberbox/effect_world.h"
#include "rows.h"

namespace emberbox::bench {
namespace {

/// Columns of blocks whose tops lie from 5 to 3 m below the fountain, where about a third land.
struct Voxels final : Host {
  void FindSolids(const WorldBounds& region, bool /*with_objects*/,
                  std::vector<WorldBounds>& boxes) const override {
    const auto cell = [](double coordinate) { return static_cast<int>(std::floor(coordinate)); };
    for (int x = cell(region.min[0]); x <= cell(region.max[0]); ++x) {
      for (int z = cell(region.min[2]); z <= cell(region.max[2]); ++z) {
        const int top = std::abs(x / 2 + z / 3) % 3 - 5;
        for (int y = cell(region.min[1]); y <= cell(region.max[1]) && y < top; ++y)
          boxes.push_back({{x + 0.0, y + 0.0, z + 0.0}, {x + 1.0, y + 1.0, z + 1.0}});
      }
    }
  }
};

/// A job system of one more thread, which spins for a while before it sleeps, as those of games do.
class Worker {
 public:
  Worker() : thread_([this] { Serve(); }) {}
  ~Worker() {
    task_ = nullptr;
    Post();
    thread_.join();
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  static void Run(void* user, void (*task)(void*, std::uint32_t), void* data, std::uint32_t count) {
    Worker& worker = *static_cast<Worker*>(user);
    worker.task_ = task;
    worker.data_ = data;
    worker.Post();
    for (std::uint32_t i = 0; i + 1 < count; ++i) task(data, i);
    while (worker.done_ != worker.posted_) std::this_thread::yield();
  }

 private:
  void Post() {
    ++posted_;
    posted_.notify_one();
  }

  void Serve() {
    for (;; ++done_) {
      for (int spin = 0; spin < 500'000 && posted_ == done_;) ++spin;
      posted_.wait(done_);
      if (task_ == nullptr) return;
      task_(data_, 1);
    }
  }

  void (*task_)(void*, std::uint32_t) = nullptr;
  void* data_ = nullptr;
  std::atomic<unsigned> posted_ = 0;
  std::atomic<unsigned> done_ = 0;
  std::thread thread_;
};

class Effects : public Contender {
 public:
  void Step() override { world_.Advance(kStep); }
  std::size_t Draw() override { return world_.Draw(view_, list_); }

 protected:
  EffectWorld world_;
  View view_{.eye = {0, 2, 10}};
  ParticleDrawList list_;
};

class Steady final : public Effects {
 public:
  explicit Steady(const EffectRun& run) {
    const EffectPtr effect = Load(run.file).effect;
    const std::array<ParamValue, 1> params{
        {{effect->FindParam("live").value(), static_cast<float>(run.workload.particles)}}};
    for (int i = 0; i < run.workload.emitters; ++i) {
      world_.Spawn(effect, {.placement = {{3.0 * i, 0, 0}},
                            .seed = static_cast<std::uint64_t>(i),
                            .params = params});
    }
    view_.interpolate = run.interpolate;
    if (run.voxels) world_.SetHost(&voxels_);
    if (run.two_threads)
      world_.SetJobs({.run = Worker::Run, .user = &worker_.emplace(), .workers = 2});
    world_.Advance(kStep / 2);  // Frames fall between steps, so drawing has to interpolate.
  }

 private:
  Voxels voxels_;
  std::optional<Worker> worker_;
};

class OneShots final : public Effects {
 public:
  explicit OneShots(int per_second) : per_step_(per_second * kStep) { world_.Advance(kStep / 2); }

  void Step() override {
    for (owed_ += per_step_; owed_ >= 1; --owed_, ++fired_) {
      world_.Spawn(
          effect_,
          {.placement = {{static_cast<double>(fired_ % 97), 0, static_cast<double>(fired_ % 89)}},
           .seed = fired_});
    }
    Effects::Step();
  }

 private:
  EffectPtr effect_ = Load(EMBERBOX_WORKLOADS "/one_shot.fx.json").effect;
  double per_step_;
  double owed_ = 0;
  std::uint64_t fired_ = 0;
};

}  // namespace

Asset Load(const std::string& path) {
  Diagnostics diagnostics;
  std::optional<Asset> asset = LoadAsset(path, diagnostics);
  if (!asset) throw std::runtime_error(diagnostics.ToString());
  return *std::move(asset);
}

ContenderPtr MakeEmberbox(const EffectRun& run) { return std::make_unique<Steady>(run); }
ContenderPtr MakeOneShots(int per_second) { return std::make_unique<OneShots>(per_second); }

}  // namespace emberbox::bench
