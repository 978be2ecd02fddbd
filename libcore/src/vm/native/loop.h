#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <span>
#include <vector>

#include "emberbox/internal/program.h"

/// A run of bytecode instructions as one loop of x86 vector instructions, before it has registers.
namespace emberbox::vm::native {

/// Each of these after kStore is one instruction of AVX2 and of AVX-512, on `a` and perhaps `b`.
enum class Code : std::uint8_t {
  kConstant,   ///< Entry `detail` of the pool.
  kBroadcast,  ///< The first value of the bytecode operand `detail`.
  kLoad,       ///< This turn's values of that operand.
  kStore,      ///< Writes `a` to them.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kMin,
  kMax,
  kAnd,
  kAndNot,  ///< ~a & b
  kOr,
  kXor,
  kAddInteger,
  kSubtractInteger,
  kMultiplyInteger,
  kMinUnsigned,
  kPermute,      ///< b[a]
  kPermuteFour,  ///< a[b], within each four lanes.
  kCompare,      ///< All ones or all zeros, by the predicate `detail`.
  kTest,   ///< AVX-512 only: the same into a mask register, for the kBlend that follows at once.
  kBlend,  ///< `b` where that holds, else `a`.
  kSqrt,
  kRound,  ///< In the mode `detail`.
  kFromInteger,
  kToInteger,
  kShiftLeft,  ///< By `detail` bits.
  kShiftRight,
};

inline constexpr std::uint32_t kNone = ~0U;

struct Value {
  Code code = Code::kConstant;
  std::uint32_t a = kNone;  ///< Earlier values.
  std::uint32_t b = kNone;
  std::uint32_t detail = 0;
  bool uniform = false;   ///< It is worked out before the loop.
  std::uint8_t copy = 0;  ///< Which of the vectors of one turn it belongs to.

  friend auto operator<=>(const Value&, const Value&) = default;
};

/// A bytecode register that is read after the loop.
struct Leftover {
  std::uint32_t index;
  std::uint32_t uniform_value;  ///< kNone if a kStore has filled it.
};

struct Loop {
  std::pmr::vector<Value> values;
  std::pmr::vector<Leftover> leftovers;
};

/// Constants as whole vectors. They stay out of the code, so a program never chooses its bytes.
using PoolEntry = std::array<std::uint32_t, kVector>;
using Pool = std::pmr::map<PoolEntry, std::uint32_t>;

/// What is known while a program's loops are made, in order.
struct Context {
  const Program& program;
  std::span<const Binding> bindings;
  std::size_t lanes;
  std::pmr::memory_resource* memory;
  Pool pool{memory};
  /// For each register, as of the instruction in hand.
  std::pmr::vector<std::uint8_t> uniform{memory};
  /// For each instruction: whether its result is read outside its own loop.
  std::pmr::vector<std::uint8_t> escapes{memory};

  [[nodiscard]] bool IsUniform(std::uint32_t operand) const {
    if (BankOf(operand) == Bank::kSlot) return bindings[IndexOf(operand)].uniform;
    return BankOf(operand) == Bank::kConstant || uniform[IndexOf(operand)] != 0;
  }
};

/// The others are left to the interpreter, between loops.
[[nodiscard]] bool CanLower(const Context& context, const Instruction& instruction);
[[nodiscard]] Loop Lower(Context& context, std::size_t begin, std::size_t end);

/// Drops what nothing uses, such as the comparisons behind blends. The first division goes as early
/// as it can, and then the work that can be done while it runs.
void Arrange(Loop& loop);

/// Appends a Function (see native.h) that works on `copies` vectors a turn while there are that
/// many left. False if it would need more than kCells.
[[nodiscard]] bool Emit(Loop loop, std::size_t lanes, std::size_t copies,
                        std::pmr::vector<std::uint8_t>& code);

}  // namespace emberbox::vm::native
