#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <utility>

#include "contender.h"

namespace emberbox::bench {
namespace {

/// Longer than the longest life, so that births and deaths are in balance.
constexpr int kWarmUpSteps = 150;
/// After the others' turns, the last-level cache takes a few frames to fill with this one's memory.
constexpr int kSettlingSteps = 8;
/// Short enough that some turns pass with no other program on the core.
constexpr double kTurnNanoseconds = 1e6;

double TimeOf(Contender& contender, int steps, bool draw, std::size_t& live) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < steps; ++i) {
    contender.Step();
    if (draw) live = contender.Draw();
  }
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
             .count() /
         steps;
}

}  // namespace

std::vector<Cost> Race(const std::vector<ContenderPtr>& contenders, int rounds) {
  std::vector<Cost> costs(contenders.size());
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    TimeOf(*contenders[i], kWarmUpSteps - 20, false, costs[i].live);
    TimeOf(*contenders[i], 20, true, costs[i].live);
  }
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      Cost& best = costs[i];
      TimeOf(*contenders[i], kSettlingSteps, true, best.live);
      const int steps = static_cast<int>(
          std::clamp(kTurnNanoseconds / TimeOf(*contenders[i], 1, true, best.live), 1.0, 1000.0));
      const double frame = TimeOf(*contenders[i], steps, true, best.live);
      const auto live = static_cast<double>(std::max<std::size_t>(best.live, 1));
      best.frame = std::min(best.frame, frame / live);
      best.step = std::min(best.step, TimeOf(*contenders[i], steps, false, best.live) / live);
    }
  }
  return costs;
}

void PrintRow(std::string_view work, double ours, std::string_view rival, double theirs) {
  static bool has_heading = false;
  if (!std::exchange(has_heading, true))
    fmt::print(
        "| Work | Emberbox, ns | Beside | ns | Their time over ours |\n|---|---|---|---|---|\n");
  fmt::print("| {} | {:.2f} | {} | {:.2f} | {:.2f}× |\n", work, ours, rival, theirs, theirs / ours);
  std::fflush(stdout);
}

}  // namespace emberbox::bench
