#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "emberbox/host.h"

namespace emberbox::fx {

struct Environment;

/// Splits a pool's blocks among the game's workers. Each part has an environment of its own to work
/// in, and what the parts find is merged in order, so results never depend on the split.
class Crew {
 public:
  struct Part {
    Environment& environment;
    std::size_t index;
    std::size_t first;  ///< Particles; a multiple of vm::kBlock.
    std::size_t end;
  };

  Crew();
  Crew(const Crew& other);  // Takes the job system, and none of the scratch memory.
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  void set_jobs(const JobSystem& jobs) { jobs_ = jobs; }

  /// Readies the parts that `count` particles are worth, and returns how many. With 1, none is
  /// readied and the caller should do the work itself.
  std::size_t Split(const Environment& environment, std::size_t count, bool asks_host);
  [[nodiscard]] Part part(std::size_t index) const;

  /// Calls `work(part)` for each part of the last Split, and returns when all have.
  template <typename Work>
  void Run(const Work& work) {
    Run([](const void* data, const Part& part) { (*static_cast<const Work*>(data))(part); }, &work);
  }

  /// Appends the parts' events and dead to those of `environment`, as far as its budget goes.
  void Merge(Environment& environment) const;
  void ForgetSolids();

 private:
  struct Helper;
  using Call = void (*)(const void* data, const Part& part);

  void Run(Call call, const void* data);

  JobSystem jobs_;
  std::vector<std::unique_ptr<Helper>> helpers_;
  std::size_t parts_ = 0;
  std::size_t count_ = 0;
};

}  // namespace emberbox::fx
