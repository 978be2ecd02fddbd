#pragma once

#include <cstddef>
#include <memory>

namespace emberbox::bench {

inline constexpr double kStep = 1.0 / 60;

struct Workload {
  int emitters = 1;
  int particles = 0;  ///< Alive in each emitter, once it is steady.
};

/// One runtime playing the fountain.
class Contender {
 public:
  virtual ~Contender() = default;

  virtual void Step() = 0;
  /// Writes 32 bytes for each live particle, and returns how many there are.
  virtual std::size_t Draw() = 0;
};

/// Through libemberbox's public API, from tests/data/fountain.fx.json.
std::unique_ptr<Contender> MakeEmberboxFountain(const Workload& workload);
std::unique_ptr<Contender> MakeOsgFountain(const Workload& workload);

}  // namespace emberbox::bench
