#pragma once

#include <cstddef>
#include <span>

#include "sim/workspace.h"

namespace emberbox::fx {

/// Consecutive particles of a pool, at most vm::kBlock unless said otherwise.
struct Block {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Runs one of an emitter's programs over its particles, a block at a time. The pool must not grow
/// meanwhile.
class ParticleRunner {
 public:
  /// It is to run on about `count` particles in all.
  ParticleRunner(const Environment& environment, const System& system, const Pool& pool, Job job,
                 std::size_t count, vm::Access access = {});

  void Run(const Block& block) const;

  /// Whether RunInto can be used, which needs machine code and an access that writes records.
  [[nodiscard]] bool has_code() const { return bound_.code != nullptr; }
  /// Then a block may be of any length, though scratch columns keep only the last results.
  [[nodiscard]] bool is_self_contained() const {
    return !routine_.reads_light && bound_.of_instances.empty();
  }
  /// `out` is where particle 0's would go. It writes whole vectors.
  void RunInto(const Block& block, ParticleInstance* out) const;

 private:
  void Bind() const;
  /// Fills the columns that hold a block's light, and its values from different instances.
  void Supply(const Block& block) const;

  const Environment& environment_;
  const System& system_;
  const Pool& pool_;
  const Routine& routine_;
  BoundSlots& bound_;
};

/// Runs one of the emitter's own programs for the instances in `rows`.
void RunForRows(Environment& environment, System& system, Pool& pool, const Routine& routine,
                std::span<const std::uint32_t> rows);

/// Fills the workspace's `points` with the block's places in the world.
std::span<const Position> LocateBlock(Workspace& work, const System& system, const Pool& pool,
                                      const Block& block);

/// Fills the scratch columns of light with the host's levels at the block's particles.
void LightBlock(const Environment& environment, const System& system, const Pool& pool,
                const Block& block);

}  // namespace emberbox::fx
