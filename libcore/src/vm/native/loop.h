#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "emberbox/internal/program.h"
#include "vm/native/native.h"

/// A run of bytecode instructions as one loop of x86 vector instructions, before it has registers.
namespace emberbox::vm::native {

/// Each of these after kStoreRecords is one instruction of AVX2 and of AVX-512, on `a` and perhaps
/// `b`.
enum class Code : std::uint8_t {
  kConstant,      ///< Entry `detail` of the pool.
  kBroadcast,     ///< The first value of the bytecode operand `detail`.
  kLoad,          ///< This turn's values of that operand.
  kCarried,       ///< What the turn before left in cell `detail`.
  kCarry,         ///< Leaves `a` there for the next.
  kStore,         ///< Writes `a` to them.
  kStoreRecords,  ///< Writes `a` to this turn's records, from their word `detail` on.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kMin,
  kMax,
  kAnd,
  kOr,
  kXor,
  kAddInteger,
  kSubtractInteger,
  kMultiplyInteger,
  kMinUnsigned,
  kPermute,      ///< b[a]
  kPermuteFour,  ///< a[b], within each four lanes.
  kPermuteTwo,   ///< AVX-512 only: lanes of `a` and `b`, chosen by entry `detail` of the pool.
  kShuffleBytes,
  kZipLow,
  kZipHigh,
  kNarrowTo16,
  kNarrowTo8,
  kShuffle,  ///< These three take pieces of `a` and then of `b`, chosen by `detail`.
  kShuffleHalves,
  kShuffleQuarters,
  kCompare,  ///< All ones or all zeros, by the predicate `detail`.
  kTest,     ///< AVX-512 only: the same into a mask register, for the kBlend that follows at once.
  kBlend,    ///< `b` where that holds, else `a`.
  kBlendBySign,  ///< AVX2 only: `b` where `c` has its sign bit set, else `a`.
  kSqrt,
  kRound,  ///< In the mode `detail`.
  kFromInteger,
  kToInteger,
  kToNearest,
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
  bool stays = false;     ///< A kLoad whose memory keeps the value for as long as it is needed.
  bool early = false;     ///< It belongs to the next turn.
  std::uint8_t copy = 0;  ///< Which of the vectors of one turn it belongs to.
  std::uint32_t c = kNone;

  [[nodiscard]] std::array<std::uint32_t, 3> operands() const { return {a, b, c}; }
  [[nodiscard]] bool IsStore() const { return code == Code::kStore || code == Code::kStoreRecords; }
  [[nodiscard]] bool Transposes() const {
    return code == Code::kPermuteTwo || code == Code::kZipLow || code == Code::kZipHigh ||
           (code >= Code::kShuffle && code <= Code::kShuffleQuarters);
  }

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
  Access access;
  bool for_many;
  bool trusts_ones;
  std::pmr::memory_resource* memory;
  Pool pool{memory};
  /// For each register, as of the instruction in hand.
  std::pmr::vector<std::uint8_t> uniform{memory};
  /// For each instruction: whether its result is read outside its own loop.
  std::pmr::vector<std::uint8_t> escapes{memory};

  std::pmr::set<std::uint32_t> ones{memory};  ///< As in Variant.
  Switches switches;
  bool uses_block = false;  ///< Some loop uses memory that has only kBlock lanes.

  [[nodiscard]] bool WritesRecords() const { return access.output != Access::Output::kSlots; }

  std::uint32_t Pooled(const PoolEntry& entry) {
    return pool.try_emplace(entry, static_cast<std::uint32_t>(pool.size())).first->second;
  }

  [[nodiscard]] bool IsUniform(std::uint32_t operand) const {
    if (BankOf(operand) == Bank::kSlot)
      return bindings[IndexOf(operand)].kind == Binding::Kind::kUniform;
    return BankOf(operand) == Bank::kConstant || uniform[IndexOf(operand)] != 0;
  }
};

/// The others are left to the interpreter, between loops.
[[nodiscard]] bool CanLower(const Context& context, const Instruction& instruction);
[[nodiscard]] Loop Lower(Context& context, std::size_t begin, std::size_t end);

struct RecordField {
  std::uint32_t value;
  bool modest;  ///< Even as 255ths, it is never too large for an integer.
};

/// Ends the loop by writing records.
void AppendRecords(Context& context, const std::array<RecordField, RecordLayout::kFields>& fields,
                   Loop& loop);

/// Drops what nothing uses, such as the comparisons behind blends. The first division goes as early
/// as it can, and then the work that can be done while it runs.
void Arrange(Loop& loop);

/// Some of a loop's values, in order, which use no others but uniform ones.
struct Body {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

inline constexpr std::size_t kMostCarried = 2;

struct Pipeline {
  Body start;   ///< Carries to the first turn.
  Body steady;  ///< Needs the lanes of the turn after it as well.
};

/// For a loop of 8 lanes whose work mostly waits for a division.
[[nodiscard]] std::optional<Pipeline> AppendPipeline(Loop& loop);

/// What a loop keeps in processor registers from turn to turn. Some processors load no faster than
/// they multiply, so each load that is saved counts.
struct Plan {
  std::size_t copies = 1;  ///< Vectors a turn. One vector's steps mostly wait for each other.
  std::pmr::vector<std::uint32_t> vectors;   ///< Uniform values.
  std::pmr::vector<std::uint32_t> bindings;  ///< All that it uses, the busiest first.
  bool uses_block = false;
};

/// It also marks the body's loads that stay.
[[nodiscard]] Plan MakePlan(const Context& context, Loop& loop, const Body& body);

/// Appends a Function (see native.h). False if it would need more than kCells.
[[nodiscard]] bool Emit(Context& context, Loop loop, std::pmr::vector<std::uint8_t>& code);

}  // namespace emberbox::vm::native
