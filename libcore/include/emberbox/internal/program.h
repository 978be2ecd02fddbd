#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "emberbox/internal/result.h"
#include "emberbox/simd.h"

/// The bytecode that expressions, curves and emitter modules compile to, and its interpreter. Each
/// instruction runs over a block of lanes (particles, or model instances) before the next begins.
namespace emberbox::vm {

/// Packs store these numbers: only append. Truth is 1 or 0, and any non-zero value is true.
enum class Op : std::uint32_t {
  kCopy,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,       ///< 0 where b is 0.
  kMultiplyAdd,  ///< a * b + c, rounded twice.
  kMin,
  kMax,
  kNegate,
  kAbs,
  kFloor,
  kCeil,
  kTrunc,
  kSqrt,  ///< 0 where a is negative.
  kCopySign,
  kMod,  ///< With the sign of a; 0 where b is 0.
  kLess,
  kLessEqual,
  kEqual,
  kNotEqual,
  kAnd,
  kOr,
  kSelect,  ///< a ? b : c
  kFinite,  ///< a, or 0 where it is infinite or NaN.
  kSin,     ///< Degrees, as are kCos and kAtan2.
  kCos,
  kAtan2,
  kExp,
  kLn,  ///< 0 where a is not positive.
  kPow,
  kHash,     ///< random::Hash on the bits of a and b.
  kRandom,   ///< random::Uniform on the bits of a and b.
  kToFloat,  ///< The bits of a, read as a signed integer.
  kToIndex,  ///< The reverse, rounding down, and held within 0 to 2^24.
  kSearch,   ///< The index that counts how many values of the sorted table c are <= a.
  kLookup,   ///< The value at index a of table c, or its last.
  kLinear,   ///< With t, p, q from rows 0 to 2 of table c at index a: p + (b - t) * q.
  kCubic,    ///< The same with five rows: p + u * (q + u * (r + u * s)), where u = b - t.
  kRepeat,   ///< Goes back to instruction c if a is true in any lane. Has no target.
  kCount,
};

/// How many of a, b and c are operands.
constexpr int OperandCount(Op op) {
  const auto among = [op](auto... ops) {
    return (((std::uint64_t{1} << static_cast<int>(ops)) | ...) >> static_cast<int>(op) & 1) != 0;
  };
  if (among(Op::kMultiplyAdd, Op::kSelect)) return 3;
  return among(Op::kCopy, Op::kNegate, Op::kAbs, Op::kFloor, Op::kCeil, Op::kTrunc, Op::kSqrt,
               Op::kFinite, Op::kSin, Op::kCos, Op::kExp, Op::kLn, Op::kToFloat, Op::kToIndex,
               Op::kSearch, Op::kLookup, Op::kRepeat)
             ? 1
             : 2;
}

/// How many rows the table in c has; 0 if c is not a table.
constexpr std::uint32_t TableRows(Op op) {
  if (op == Op::kSearch || op == Op::kLookup) return 1;
  if (op == Op::kLinear) return 3;
  return op == Op::kCubic ? 5 : 0;
}

/// An operand is a bank in its top two bits and an index in the rest.
enum class Bank : std::uint32_t { kRegister, kSlot, kConstant };
constexpr std::uint32_t MakeOperand(Bank bank, std::uint32_t index) {
  return static_cast<std::uint32_t>(bank) << 30 | index;
}
constexpr Bank BankOf(std::uint32_t operand) { return static_cast<Bank>(operand >> 30); }
constexpr std::uint32_t IndexOf(std::uint32_t operand) { return operand & 0x3fff'ffffU; }

struct Instruction {
  Op op = Op::kCopy;
  std::uint32_t target = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
};

/// Rows of `size` values, one after another, in Program::table_data.
struct Table {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// Lanes that run together: the registers of a block stay in the first-level cache.
inline constexpr std::size_t kBlock = 256;
/// The widest vector. Arrays are read and written in whole vectors.
inline constexpr std::size_t kVector = 16;
inline constexpr std::uint32_t kMaxRegisters = 1U << 16;

constexpr std::size_t Padded(std::size_t count) {
  return (count + kVector - 1) / kVector * kVector;
}

/// The first address from `values` on, at most kVector - 1 further, that starts a cache line.
inline float* AlignToVector(float* values) {
  return values + (0 - reinterpret_cast<std::uintptr_t>(values) / sizeof(float)) % kVector;
}

/// An array outside the program, which it reads or writes.
struct Slot {
  std::uint32_t id = 0;  ///< As given to Graph::Load or Graph::Store.
  bool read = false;
  bool written = false;
};

/// A lane's results side by side in 32 bytes: six fields as they are, four from 0 to 1 as the
/// nearest bytes (NaN as 0), and one more as it is.
struct RecordLayout {
  static constexpr std::size_t kWords = 8;
  static constexpr std::size_t kFields = 11;

  struct Field {
    std::optional<std::uint32_t> slot;  ///< An index into Program::slots.
    std::uint32_t bits = 0;             ///< Where there is no slot.
    bool also_in_slot = false;          ///< Otherwise the slot may be left unwritten.
  };
  std::array<Field, kFields> fields;
};

namespace native {
struct Variant;
}

/// What a program has been translated to so far (see vm/native/native.h). A copy starts empty.
struct MachineCode {
  MachineCode() = default;
  MachineCode(const MachineCode& /*other*/) noexcept {}
  MachineCode& operator=(const MachineCode& other) noexcept {
    if (this != &other) Clear();
    return *this;
  }
  ~MachineCode() { Clear(); }

  void Clear();
  [[nodiscard]] std::size_t variants() const;

  std::atomic<const native::Variant*> newest = nullptr;
  std::atomic<std::uint32_t> misses = 0;
  std::atomic<bool> closed = false;  ///< No more will be made.
};

struct Program {
  std::vector<Instruction> code;
  std::vector<float> constants;
  std::vector<Table> tables;
  std::vector<float> table_data;  ///< Ends with kVector values of padding.
  std::vector<Slot> slots;
  std::uint32_t registers = 0;
  std::optional<RecordLayout> record;  ///< Set by its owner, before it first runs.
  mutable MachineCode machine_code;
};

/// Checks every operation, operand, table and jump, and works out which slots are read and
/// written. A program that passes is safe to run and always ends. Its owner checks the slot ids.
[[nodiscard]] Result<> Verify(Program& program);

/// The memory behind a slot.
struct Binding {
  enum class Kind : std::uint8_t { kLanes, kUniform, kInBlock };

  float* data = nullptr;
  Kind kind = Kind::kLanes;

  /// One value a lane, with room for Padded(count).
  static Binding Lanes(float* values) { return {values, Kind::kLanes}; }
  /// One value for all lanes; not for a slot that is written. Terms that depend only on uniform
  /// slots are computed once a block instead of once a lane.
  static Binding Uniform(const float* value) { return {const_cast<float*>(value), Kind::kUniform}; }
  /// kBlock values, which each block uses again.
  static Binding InBlock(float* values) { return {values, Kind::kInBlock}; }
};

/// How machine code should use memory. It never changes what is worked out.
struct Access {
  enum class Output : std::uint8_t {
    kSlots,
    /// Results go straight from processor registers to Program::record's layout. One more binding,
    /// after the slots, says where lane 0's would go. Records are written in whole vectors.
    kRecords,
    /// The same, starting on a cache line, and not kept in the cache. A store fence must follow.
    kRecordsPastCache,
  };

  Output output = Output::kSlots;
  /// For a caller that takes blocks from the last to the first. Processors fetch ahead only while
  /// addresses keep moving one way.
  bool backwards = false;

  friend bool operator==(const Access&, const Access&) = default;
};

/// Runs programs. It holds their scratch memory, so each thread needs its own.
class Machine {
 public:
  explicit Machine(Simd simd = DefaultSimd());

  [[nodiscard]] Simd simd() const { return simd_; }

  /// After this, running `program` does not allocate.
  void Reserve(const Program& program);

  /// Runs `program` on lanes 0 to `count` - 1. `bindings[i]` is the memory of `program.slots[i]`.
  /// A lane's result depends on its own inputs alone.
  void Run(const Program& program, std::span<const Binding> bindings, std::size_t count);

  /// Machine code for runs of about `count` lanes with these bindings, whose uniform values must
  /// not change meanwhile. Null until it has been asked for often enough, and where there is none.
  /// An `earlier` answer for the same kinds of bindings and the same access saves the search.
  [[nodiscard]] const native::Variant* Find(const Program& program,
                                            std::span<const Binding> bindings, std::size_t count,
                                            Access access = {},
                                            const native::Variant* earlier = nullptr) const;
  /// Runs `count` lanes from `first` on with what Find gave. Null interprets, and writes slots.
  void Run(const Program& program, const Binding* bindings, std::size_t first, std::size_t count,
           const native::Variant* code);

 private:
  Simd simd_;
  std::vector<float> registers_;
  std::vector<std::uint8_t> uniform_;
};

}  // namespace emberbox::vm
