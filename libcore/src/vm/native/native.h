#pragma once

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

/// A program for one instruction set and one choice of uniform slots. It heads its own pages.
struct Variant {
  const Variant* next = nullptr;
  std::size_t bytes = 0;
  Simd simd = Simd::kScalar;
  bool for_many = false;  ///< Its loops suit kMany lanes or more.
  std::span<const std::uint8_t> uniform_slots;
  std::span<const Stretch> stretches;
  const void* pool = nullptr;
  Function whole = nullptr;  ///< If one loop does it all.
};

/// Null until the program has run like this often enough, and where machine code cannot be had.
/// Any thread may call it, and it never uses the heap.
[[nodiscard]] const Variant* Find(const Program& program, std::span<const Binding> bindings,
                                  Simd simd, std::size_t count);

}  // namespace emberbox::vm::native
