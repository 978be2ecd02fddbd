// Scrubs a fountain of 10,000 particles over 10 s, as the editor's timeline does, and prints how
// long a seek takes. A shared machine only ever adds time, so each seek counts at its best.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "emberbox/player.h"

namespace emberbox::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kSteps = 600;
constexpr int kSeekRounds = 9;
constexpr double kFrameMilliseconds = 1000.0 / 60;

template <typename Work>
double Milliseconds(const Work& work) {
  const Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

void Print(std::string_view name, std::vector<double> times) {
  std::ranges::sort(times);
  fmt::print("| {:<44} | {:6.2f} | {:6.2f} | {:5.0f}% |\n", name, times[times.size() / 2],
             times.back(), 100 * times.back() / kFrameMilliseconds);
}

int RunSeeks() {
  Diagnostics diagnostics;
  const std::optional<Asset> asset = LoadAsset(EMBERBOX_DATA "/fountain.fx.json", diagnostics);
  const PlayerOptions options;
  std::optional<Player> player =
      asset ? Player::Create(*asset, options, diagnostics) : std::nullopt;
  if (!player) {
    std::fputs(diagnostics.ToString().c_str(), stderr);
    return 1;
  }
  player->Seek(kSteps / 60.0);
  const std::size_t live = player->world().particle_count();

  std::vector<double> scattered(kSteps, 1e30);
  std::vector<double> backward(kSteps, 1e30);
  std::vector<double> afresh(10, 1e30);
  for (int round = 0; round < kSeekRounds; ++round) {
    for (int i = 0; i < kSteps; ++i) {  // 247 and 600 have no common factor, so every step is met.
      scattered[i] =
          std::min(scattered[i], Milliseconds([&] { player->Seek(i * 247 % kSteps / 60.0); }));
    }
    for (int i = kSteps; i-- > 0;) {
      backward[i] = std::min(backward[i], Milliseconds([&] { player->Seek(i / 60.0); }));
    }
    for (int second = 1; second <= 10; ++second) {
      afresh[second - 1] = std::min(afresh[second - 1], Milliseconds([&] {
                                      Player::Create(*asset, options, diagnostics)->Seek(second);
                                    }));
    }
  }
  fmt::print(
      "Seeks within 10 s of {} live particles, on {}; milliseconds, the best of {} rounds.\n\n"
      "| Seek | Median | Slowest | Of a 60 Hz frame |\n|---|---|---|---|\n",
      live, SimdName(DefaultSimd()), kSeekRounds);
  Print("To any step, from any other", scattered);
  Print("One step back", backward);
  Print("After an edit, with no checkpoints", afresh);
  return 0;
}

}  // namespace
}  // namespace emberbox::bench

int main() { return emberbox::bench::RunSeeks(); }
