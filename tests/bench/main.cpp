// Plays the fountain in Emberbox and in osgParticle, turn and turn about on one thread, and prints
// the best time of each. A shared machine only ever adds time, so minima compare fairly.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <exception>
#include <string_view>

#include "contender.h"
#include "emberbox/asset.h"
#include "emberbox/simd.h"
#include "tool_rows.h"

namespace emberbox::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kRounds = 15;
/// Longer than the longest life, so that births and deaths are in balance.
constexpr int kWarmUpSteps = 150;
constexpr int kParticleStepsPerRound = 1'000'000;

struct Row {
  std::string_view name;
  Workload workload;
};

constexpr std::array<Row, 5> kRows{{{"1k", {1, 1000}},
                                    {"10k", {1, 10'000}},
                                    {"100k", {1, 100'000}},
                                    {"1M", {1, 1'000'000}},
                                    {"1000x20", {1000, 20}}}};

/// Nanoseconds for each live particle on each step.
struct Cost {
  double step = 1e30;
  double step_and_draw = 1e30;
  std::size_t live = 0;
};

void Measure(Contender& contender, int steps, Cost& best) {
  const auto time = [&](bool draw) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < steps; ++i) {
      contender.Step();
      if (draw) best.live = contender.Draw();
    }
    return std::chrono::duration<double, std::nano>(Clock::now() - start).count() / steps /
           static_cast<double>(best.live);
  };
  best.step_and_draw = std::min(best.step_and_draw, time(true));
  best.step = std::min(best.step, time(false));
}

void RunRow(const Row& row) {
  const std::array contenders{MakeEmberboxFountain(row.workload), MakeOsgFountain(row.workload)};
  for (const auto& contender : contenders) {
    for (int i = 0; i < kWarmUpSteps; ++i) contender->Step();
  }
  const int steps =
      std::max(2, kParticleStepsPerRound / (row.workload.emitters * row.workload.particles));
  std::array<Cost, 2> costs;
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) Measure(*contenders[i], steps, costs[i]);
  }
  const auto& [ours, theirs] = costs;
  fmt::print(
      "| {:<8} | {:>7} / {:<7} | {:5.2f} / {:<5.2f} | {:5.1f} / {:<5.1f} | {:5.1f}× / {:.1f}× |\n",
      row.name, ours.live, theirs.live, ours.step, ours.step_and_draw, theirs.step,
      theirs.step_and_draw, theirs.step / ours.step, theirs.step_and_draw / ours.step_and_draw);
  std::fflush(stdout);
}

int Main(std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    if (std::ranges::count(kRows, argument, &Row::name) > 0) continue;
    if (std::ranges::count(kToolRows, argument, &ToolRow::name) > 0) continue;
    fmt::print(argument == "--help" ? stdout : stderr,
               "usage: emberbox-bench [1k] [10k] [100k] [1M] [1000x20] [open] [convert] [pack] "
               "[scaling]\n");
    return argument == "--help" ? 0 : 2;
  }
  const auto is_chosen = [&](const auto& row) {
    return arguments.empty() || std::ranges::count(arguments, row.name) > 0;
  };
  if (std::ranges::any_of(kRows, is_chosen))
    fmt::print(
        "Emberbox {} on {}, one thread. Nanoseconds per live particle per step, as step alone / "
        "step\n"
        "plus draw data; the best of {} interleaved rounds.\n\n"
        "| Fountain | Live, ours / theirs | Emberbox | osgParticle | Ratio "
        "|\n|---|---|---|---|---|\n",
        Version(), SimdName(DefaultSimd()), kRounds);
  for (const Row& row : kRows) {
    if (is_chosen(row)) RunRow(row);
  }
  for (const ToolRow& row : kToolRows) {
    if (is_chosen(row)) row.run();
  }
  return 0;
}

}  // namespace
}  // namespace emberbox::bench

int main(int argc, char** argv) {
  try {
    return emberbox::bench::Main({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
