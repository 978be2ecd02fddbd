#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "emberbox/internal/limits.h"
#include "emberbox/internal/program.h"

namespace emberbox::vm {

/// Ends the loops of a damaged program. Compiled loops count their own turns, lane by lane, and
/// always stop before this would stop them.
class LoopGuard {
 public:
  /// Lanes may take their turns at different times, and a program may hold several expressions.
  explicit LoopGuard(std::size_t lanes)
      : repeats_left_(std::uint64_t{limits::kTurnsPerEvaluation} * 16 * lanes) {}

  /// Whether the loop that ends with `repeat` goes round again.
  bool Allows(const Instruction& repeat, bool wanted) {
    // Jumps only go back, so a loop that is under way is the last one here when its end is reached.
    const Open loop =
        depth_ > 0 && open_[depth_ - 1].repeat == &repeat ? open_[--depth_] : Open{&repeat, 1};
    if (!wanted || loop.turns == limits::kLoopTurns || repeats_left_ == 0 || depth_ == open_.size())
      return false;
    --repeats_left_;
    open_[depth_++] = {&repeat, loop.turns + 1};
    return true;
  }

 private:
  struct Open {
    const Instruction* repeat;
    int turns;  ///< That have begun.
  };

  std::array<Open, limits::kExpressionDepth> open_;  // Not cleared, since most programs have none.
  std::size_t depth_ = 0;
  std::uint64_t repeats_left_;
};

}  // namespace emberbox::vm
