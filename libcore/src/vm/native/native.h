#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "emberbox/internal/program.h"

/// Machine code for programs that run often. The interpreter passes every value through memory;
/// this joins each run of plain instructions into one loop that keeps them in processor registers.
/// It does the same operations in the same order, so results have the same bits.
namespace emberbox::vm::native {

/// Registers a multiple of 4 KiB apart would compete for the same cache sets.
inline constexpr std::size_t kRegisterStride = kBlock + kVector;
/// Vectors of scratch memory that a loop may use, just before the first register.
inline constexpr std::size_t kCells = 384;

inline constexpr std::size_t kMany = 64;

/// `uniform` says for each register whether only its first value is meaningful. `first` and `count`
/// are of lanes, in bytes.
using Function = void (*)(const Binding* bindings, float* registers, std::uint8_t* uniform,
                          const void* pool, std::size_t first, std::size_t count);

/// Instructions `begin` to `end`, which are interpreted where there is no function.
struct Stretch {
  Function function = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct Target {
  Simd simd = Simd::kScalar;
  Access access;

  friend bool operator==(const Target&, const Target&) = default;
};

/// Uniform slots that a program selects by. Its code has only the side that each was taking.
class Switches {
 public:
  struct Switch {
    std::uint32_t slot;
    bool on;
  };

  /// False if there is no room for it: each can double the variants that are needed.
  bool Add(const Switch& added) {
    if (std::ranges::count(items(), added.slot, &Switch::slot) > 0) return true;
    if (size_ == items_.size()) return false;
    items_[size_++] = added;
    return true;
  }

  [[nodiscard]] std::span<const Switch> items() const { return {items_.data(), size_}; }

 private:
  std::array<Switch, 2> items_{};
  std::size_t size_ = 0;
};

/// A program for one target and one kind of binding for each slot. It heads its own pages.
struct Variant {
  [[nodiscard]] bool SuitsOnes(const Binding* bindings) const {
    return std::ranges::all_of(ones, [&](std::uint32_t slot) { return *bindings[slot].data == 1; });
  }

  [[nodiscard]] bool SuitsValues(const Binding* bindings, std::size_t count) const {
    for (const auto& [slot, on] : switches.items()) {
      if ((*bindings[slot].data != 0) != on) return false;
    }
    return (for_many || count < kMany) && SuitsOnes(bindings);
  }

  const Variant* next = nullptr;
  std::size_t bytes = 0;
  Target target;
  bool for_many = false;  ///< Its loops suit kMany lanes or more.
  bool trusts_ones = false;
  std::span<const Binding::Kind> kinds;
  /// Uniform slots that it takes to be 1, as tints and scales mostly are, and never multiplies by.
  std::span<const std::uint32_t> ones;
  Switches switches;
  std::span<const Stretch> stretches;
  const void* pool = nullptr;
  std::size_t most_at_once = 0;  ///< The lanes that one call can take, if one loop does it all.
};

/// Null until the program has run like this often enough, and where machine code cannot be had.
/// Any thread may call it, and it never uses the heap.
[[nodiscard]] const Variant* Find(const Program& program, std::span<const Binding> bindings,
                                  Target target, std::size_t count);

}  // namespace emberbox::vm::native
