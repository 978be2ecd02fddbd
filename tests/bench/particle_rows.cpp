#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "contender.h"
#include "emberbox/effect_world.h"
#include "emberbox/pack.h"
#include "emberbox/stage.h"
#include "rows.h"

namespace emberbox::bench {
namespace {

/// Enough copies of an effect on its stage, each started again as it ends, for 5,000 particles.
class Crowd final : public Contender {
 public:
  explicit Crowd(EffectPtr effect) : effect_(std::move(effect)), stage_(effect_->preview().stage) {
    world_.SetHost(&stage_);
    copies_.resize(8);
    std::size_t seen = 1;
    for (int step = 0; step < 150; ++step) {
      Advance();
      seen += world_.particle_count();
    }
    copies_.resize(std::clamp<std::size_t>(std::size_t{5000} * 8 * 150 / seen, 8, 1000));
    for (int step = 0; step < 120; ++step) Advance();
  }

  void Step() override {}

  /// Three frames as one, so that each turn holds a step of a 20 Hz effect.
  std::size_t Draw() override {
    std::size_t live = 0;
    for (int frame = 0; frame < 3; ++frame) {
      Advance();
      world_.Draw({.eye = {0, 2, 10}}, list_);
      live += world_.particle_count();
    }
    return live;
  }

 private:
  void Advance() {
    // A few at a time, so that bursts do not all fall on one step.
    std::size_t starts = copies_.size() / 60 + 1;
    for (EffectHandle& copy : copies_) {
      if (world_.IsAlive(copy)) continue;
      copy = world_.Spawn(effect_, {.placement = stage_.EmitterAt(0), .seed = ++seed_});
      if (--starts == 0) break;
    }
    world_.Advance(kStep);
  }

  EffectPtr effect_;
  Stage stage_;
  EffectWorld world_;
  ParticleDrawList list_;
  std::vector<EffectHandle> copies_;
  std::uint64_t seed_ = 0;
};

std::vector<Asset> EffectsToRank() {
  std::vector<Asset> assets;
  const char* const given = std::getenv("EMBERBOX_BENCH_PACK");
  const char* const path = given != nullptr ? given : EMBERBOX_SAMPLES "/effects";
  if (!std::filesystem::is_directory(path)) {
    Diagnostics diagnostics;
    const std::optional<Pack> pack = Pack::Open(path, diagnostics);
    if (!pack) throw std::runtime_error(diagnostics.ToString());
    for (const PackEntry& entry : pack->entries()) {
      if (entry.kind == AssetKind::kEffect)
        assets.push_back(pack->Load(entry.name, diagnostics).value());
    }
    return assets;
  }
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (!entry.path().string().ends_with(".fx.json")) continue;
    assets.emplace_back(Load(entry.path().string())).name =
        (entry.path().parent_path().filename() / entry.path().stem().stem()).string();
  }
  return assets;
}

}  // namespace

void RunFountainRows(int particles) {
  std::vector<ContenderPtr> all;
  all.push_back(MakeEmberbox({.workload = {1, particles}, .interpolate = false}));
  all.push_back(MakeEmberbox({{1, particles}}));
  all.push_back(MakeOsgFountain({1, particles}));
  if (particles >= 100'000) all.push_back(MakeStream(particles));
  if (particles == 100'000) {
    all.push_back(MakeArrayFountain(particles));
    all.push_back(MakeDequeFountain(particles));
  }
  const std::vector<Cost> costs = Race(all, particles > 100'000 ? 8 : 40);
  const std::string work =
      particles < 1'000'000 ? fmt::format("Fountain, {}k", particles / 1000) : "Fountain, 1M";
  constexpr std::array kRivals{"osgParticle", "Streaming bound", "KeenEyes design",
                               "Console deque"};
  for (std::size_t i = 2; i < costs.size(); ++i)
    PrintRow(work, costs[0].frame, kRivals[i - 2], costs[i].frame);
  PrintRow(work + ", interpolated", costs[1].frame, kRivals[0], costs[2].frame);
  PrintRow(work + ", step alone", costs[0].step, kRivals[0], costs[2].step);
}

void RunThreadsRow() {
  const auto costs = RaceOf(MakeEmberbox({.workload = {1, 100'000}, .two_threads = true}),
                            MakeEmberbox({{1, 100'000}}));
  PrintRow("Fountain, 100k, two threads", costs[0].frame, "One thread", costs[1].frame);
}

void RunEmittersRows() {
  const auto costs =
      RaceOf(MakeEmberbox({{1000, 20}}), MakeOsgFountain({1000, 20}), MakeOneShots(5000));
  PrintRow("1,000 emitters of 20", costs[0].frame, "osgParticle", costs[1].frame);
  PrintRow("5,000 one-shots of 4 a second", costs[2].frame, "The row above", costs[0].frame);
}

void RunFeatureRows() {
  constexpr Workload kWork{1, 100'000};
  const auto costs = RaceOf(MakeEmberbox({kWork}),
                            MakeEmberbox({kWork, EMBERBOX_WORKLOADS "/expressions.fx.json"}),
                            MakeEmberbox({kWork, EMBERBOX_WORKLOADS "/colliding.fx.json", true}));
  PrintRow("Fountain, 100k, with expressions", costs[1].frame, "The plain one", costs[0].frame);
  PrintRow("Fountain, 100k, among voxels", costs[2].frame, "The plain one", costs[0].frame);
}

void RunMemoryRows() {
  const EffectPtr fountain = Load(EffectRun().file).effect;
  const auto stats = [&](int emitters, float live) {
    EffectWorld world;
    const std::array<ParamValue, 1> params{{{fountain->FindParam("live").value(), live}}};
    for (int i = 0; i < emitters; ++i) world.Spawn(fountain, {.params = params});
    world.Advance(3);
    return world.Stats();
  };
  const WorldStats full = stats(1, 100'000);
  fmt::print(
      "\nMemory, spare room included: {} bytes a particle at 100k, and {} an idle emitter at "
      "1,000.\n",
      full.bytes / full.particles, stats(1000, 0).bytes / 1000);
}

void RunEffectsRows() {
  std::vector<std::pair<Cost, std::string>> ranked;
  for (const Asset& asset : EffectsToRank()) {
    std::vector<ContenderPtr> crowd;
    crowd.push_back(std::make_unique<Crowd>(asset.effect));
    const Cost cost = Race(crowd, 5)[0];
    if (cost.live >= 1500) ranked.emplace_back(cost, asset.name);
  }
  std::ranges::sort(ranked, {}, [](const auto& entry) { return -entry.first.frame; });
  if (ranked.empty()) return;
  fmt::print(
      "\nOf {} effects in crowds, the median takes {:.1f} ns a particle a frame.\n\n| Slowest | "
      "Particles | ns |\n|---|---|---|\n",
      ranked.size(), ranked[ranked.size() / 2].first.frame);
  ranked.resize(std::min<std::size_t>(ranked.size(), 6));
  for (const auto& [cost, name] : ranked)
    fmt::print("| {} | {} | {:.1f} |\n", name, cost.live / 3, cost.frame);
}

}  // namespace emberbox::bench
