#pragma once

#include <cstddef>
#include <span>

#include "sim/workspace.h"

namespace emberbox::fx {

/// Consecutive particles of a pool, at most vm::kBlock.
struct Block {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Runs one of an emitter's programs over its particles, a block at a time. The pool must not grow
/// meanwhile.
class ParticleRunner {
 public:
  /// Runners that are in use together need different values of `which`: 0 or 1.
  ParticleRunner(const Environment& environment, const System& system, const Pool& pool,
                 const Routine& routine, std::size_t which = 0);

  void Run(const Block& block) const;

 private:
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
