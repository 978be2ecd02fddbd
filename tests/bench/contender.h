#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace emberbox::bench {

inline constexpr double kStep = 1.0 / 60;

struct Workload {
  int emitters = 1;
  int particles = 0;  ///< Alive in each emitter, once it is steady.
};

/// One runtime doing one job, a frame at a time.
class Contender {
 public:
  virtual ~Contender() = default;

  virtual void Step() = 0;
  /// Writes 32 bytes for each live particle, and returns how many there are.
  virtual std::size_t Draw() = 0;
};
using ContenderPtr = std::unique_ptr<Contender>;

/// Nanoseconds for each live particle, or whatever else Draw counts, on each step.
struct Cost {
  double step = 1e30;
  double frame = 1e30;  ///< With draw data.
  std::size_t live = 0;
};

/// Runs them turn and turn about, and keeps the best time of each. A shared machine only ever adds
/// time, so minima compare fairly.
[[nodiscard]] std::vector<Cost> Race(const std::vector<ContenderPtr>& contenders, int rounds = 25);

template <typename... Contenders>
[[nodiscard]] std::vector<Cost> RaceOf(Contenders... each) {
  std::vector<ContenderPtr> contenders;
  (contenders.push_back(std::move(each)), ...);
  return Race(contenders);
}

/// One line of the table of results. `ratio` is the rival's time over ours.
void PrintRow(std::string_view work, double ours, std::string_view rival, double theirs);

struct EffectRun {
  Workload workload;
  std::string file = EMBERBOX_DATA "/fountain.fx.json";
  bool voxels = false;  ///< In a world of rolling blocks.
  bool two_threads = false;
  bool interpolate = true;  ///< Otherwise it draws the last step, as the rivals do.
};

/// These two go through libemberbox's public API, from ordinary files.
ContenderPtr MakeEmberbox(const EffectRun& run);
ContenderPtr MakeOneShots(int per_second);

ContenderPtr MakeOsgFountain(const Workload& workload);
/// Scalar arrays with a free list and 64-sample tables, as KeenEyes has.
ContenderPtr MakeArrayFountain(int particles);
/// A deque of shared pointers to virtual particles, as the console edition has.
ContenderPtr MakeDequeFountain(int particles);
/// Only the fountain's memory traffic: reads eight arrays, writes seven, and writes draw data.
ContenderPtr MakeStream(int particles);

}  // namespace emberbox::bench
