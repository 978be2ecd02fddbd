// Each operation as the interpreter and simd_math-inl.h do it, step for step.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "emberbox/internal/random.h"
#include "vm/native/loop.h"

namespace emberbox::vm::native {
namespace {

constexpr std::uint32_t kMostKeysSearched = 12;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

// The immediates of vcmpps and vroundps.
enum Predicate : std::uint32_t {
  kIsEqual = 0x00,
  kIsUnequal = 0x04,
  kIsLess = 0x11,
  kIsAtMost = 0x12
};
enum Rounding : std::uint32_t { kDown = 9, kUp = 10, kTowardsZero = 11 };

class Lowering {
 public:
  explicit Lowering(Context& context)
      : context_(context),
        loop_{std::pmr::vector<Value>(context.memory), std::pmr::vector<Leftover>(context.memory)},
        known_(context.memory),
        blends_(context.memory),
        truths_(context.memory),
        counts_(context.memory),
        floors_(context.memory),
        modest_(context.memory),
        held_(context.memory) {
    loop_.values.reserve(512);
  }

  void Add(const Instruction& instruction, bool escapes) {
    const Id result = Compute(instruction);
    held_[instruction.target] = result;
    const bool is_slot = BankOf(instruction.target) == Bank::kSlot;
    const bool uniform = loop_.values[result].uniform;
    if (is_slot || (escapes && !uniform))
      loop_.values.push_back({Code::kStore, result, kNone, instruction.target});
    if (is_slot || !escapes) return;
    loop_.leftovers.push_back({IndexOf(instruction.target), uniform ? result : kNone});
  }

  void AddRecords(const RecordLayout& layout) {
    std::array<RecordField, RecordLayout::kFields> fields{};
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const RecordLayout::Field& field = layout.fields[i];
      const std::uint32_t slot = MakeOperand(Bank::kSlot, field.slot.value_or(0));
      const Id id = field.slot ? Read(slot) : Bits(field.bits);
      fields[i] = {id, modest_.contains(id)};
      for (Value& value : loop_.values) {
        // As a constant that nothing uses, it is dropped.
        if (field.slot && !field.also_in_slot && value.code == Code::kStore && value.detail == slot)
          value = {};
      }
    }
    AppendRecords(context_, fields, loop_);
  }

  Loop Finish() {
    for (const Leftover& leftover : loop_.leftovers)
      context_.uniform[leftover.index] = leftover.uniform_value != kNone ? 1 : 0;
    Arrange(loop_);
    return std::move(loop_);
  }

 private:
  using Id = std::uint32_t;

  /// Of a search's result.
  struct Count {
    std::span<const float> keys;
    Id x;        ///< What was looked for, if the keys ascend.
    Id negated;  ///< The sum of its masks, which takes one step less.
  };

  Id Intern(const Value& value) {
    const auto [entry, added] = known_.try_emplace(value, static_cast<Id>(loop_.values.size()));
    if (added) loop_.values.push_back(value);
    return entry->second;
  }

  Id Do(Code code, Id a, Id b = kNone, std::uint32_t detail = 0) {
    return Intern(
        {code, a, b, detail, loop_.values[a].uniform && (b == kNone || loop_.values[b].uniform)});
  }

  Id Vector(const PoolEntry& entry) {
    return Intern({Code::kConstant, kNone, kNone, context_.Pooled(entry), true});
  }

  Id Bits(std::uint32_t bits) {
    PoolEntry entry;
    entry.fill(bits);
    return Vector(entry);
  }
  Id Number(float value) { return Bits(std::bit_cast<std::uint32_t>(value)); }

  Id Read(std::uint32_t operand) {
    if (BankOf(operand) == Bank::kConstant)
      return Number(context_.program.constants[IndexOf(operand)]);
    if (const auto found = held_.find(operand); found != held_.end()) return found->second;
    const bool uniform = context_.IsUniform(operand);
    return Intern({uniform ? Code::kBroadcast : Code::kLoad, kNone, kNone, operand, uniform});
  }

  Id Plus(Id a, Id b) { return Do(Code::kAdd, a, b); }
  Id Minus(Id a, Id b) { return Do(Code::kSubtract, a, b); }
  Id Times(Id a, Id b) { return Do(Code::kMultiply, a, b); }
  Id Test(Predicate predicate, Id a, Id b) { return Do(Code::kCompare, a, b, predicate); }
  Id And(Id a, Id b) { return Do(Code::kAnd, a, b); }
  Id NonZero(Id a) {
    const auto truth = truths_.find(a);
    return truth != truths_.end() ? truth->second : Test(kIsUnequal, a, Bits(0));
  }
  Id Truth(Id mask) { return truths_.try_emplace(Keep(mask, Number(1)), mask).first->first; }
  Id Keep(Id mask, Id a) {
    return IsTest(mask) && IsWide() ? Choose(mask, a, Bits(0)) : And(mask, a);
  }

  [[nodiscard]] bool IsWide() const { return context_.lanes == 16; }
  [[nodiscard]] bool IsTest(Id mask) const { return loop_.values[mask].code == Code::kCompare; }

  Id Choose(Id mask, Id a, Id b) {
    if (!IsWide()) {
      const auto uniform = [&](Id id) { return loop_.values[id].uniform; };
      return Intern({.code = Code::kBlendBySign,
                     .a = b,
                     .b = a,
                     .uniform = uniform(mask) && uniform(a) && uniform(b),
                     .c = mask});
    }
    if (const auto found = blends_.find({mask, a, b}); found != blends_.end()) return found->second;
    const Id compare = IsTest(mask) ? mask : Test(kIsUnequal, mask, Bits(0));
    Value test = loop_.values[compare];
    test.code = Code::kTest;
    test.uniform = test.uniform && loop_.values[a].uniform && loop_.values[b].uniform;
    loop_.values.insert(loop_.values.end(), {test, {Code::kBlend, b, a, 0, test.uniform}});
    return blends_[{mask, a, b}] = static_cast<Id>(loop_.values.size() - 1);
  }

  Id Abs(Id a) { return And(a, Bits(0x7fff'ffff)); }
  Id Below(Id a, Id limit) { return Keep(Test(kIsLess, Abs(a), limit), a); }
  Id Round(Rounding mode, Id a) { return Plus(Do(Code::kRound, a, kNone, mode), Bits(0)); }
  Id Right(Id a, std::uint32_t bits) { return Do(Code::kShiftRight, a, kNone, bits); }

  Id Polynomial(Id x, std::initializer_list<float> terms) {
    Id sum = Number(*std::rbegin(terms));
    for (auto term = std::rbegin(terms) + 1; term != std::rend(terms); ++term)
      sum = Plus(Times(sum, x), Number(*term));
    return sum;
  }

  Id Sine(Id degrees, std::uint32_t quarter_turns) {
    const Id x = Below(degrees, Number(0x1p24F));
    const Id biased = Plus(Times(x, Number(1.0F / 90)), Number(0x1.8p23F));
    const Id quarters = Minus(biased, Number(0x1.8p23F));
    const Id r = Times(Minus(x, Times(quarters, Number(90))), Number(0.0174532925F));
    const Id r2 = Times(r, r);
    const Id tail = Polynomial(r2, {-1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880});
    const Id sine = Plus(r, Times(Times(r, r2), tail));
    const Id cosine = Polynomial(r2, {1.0F, -0.5F, 1.0F / 24, -1.0F / 720, 2.456e-5F});
    const Id quadrant =
        quarter_turns == 0 ? biased : Do(Code::kAddInteger, biased, Bits(quarter_turns));
    const Id odd =
        IsWide() ? NonZero(And(quadrant, Bits(1))) : Do(Code::kShiftLeft, quadrant, kNone, 31);
    const Id sign = Do(Code::kShiftLeft, Right(quadrant, 1), kNone, 31);
    return Plus(Do(Code::kXor, Choose(odd, cosine, sine), sign), Bits(0));
  }

  /// What a uniform slot holds at present.
  [[nodiscard]] std::optional<float> Present(std::uint32_t operand) const {
    if (BankOf(operand) != Bank::kSlot || !context_.IsUniform(operand)) return std::nullopt;
    return *context_.bindings[IndexOf(operand)].data;
  }

  bool TakesAsOne(std::uint32_t operand) {
    const bool one = context_.trusts_ones && Present(operand) == 1;
    if (one) context_.ones.insert(IndexOf(operand));
    return one;
  }

  Id Selection(std::uint32_t operand, Id condition, Id a, Id b) {
    const std::optional<float> value = Present(operand);
    if (value && context_.switches.Add({IndexOf(operand), *value != 0})) return *value != 0 ? a : b;
    return Choose(NonZero(condition), a, b);
  }

  Id Product(const Instruction& instruction, Id a, Id b) {
    if (TakesAsOne(instruction.a)) return b;
    return TakesAsOne(instruction.b) ? a : Times(a, b);
  }

  Id Quotient(Id a, Id b, std::uint32_t divisor) {
    const bool safe = BankOf(divisor) == Bank::kConstant &&
                      std::isnormal(context_.program.constants[IndexOf(divisor)]);
    return safe ? Do(Code::kDivide, a, b) : Keep(NonZero(b), Do(Code::kDivide, a, b));
  }

  Id Remainder(Id a, Id b) {
    const Id size = Abs(b);
    Id rest = Minus(Abs(a), Times(Round(kTowardsZero, Do(Code::kDivide, Abs(a), size)), size));
    rest = Below(Choose(Test(kIsLess, rest, Bits(0)), Plus(rest, size), rest), size);
    return Choose(Test(kIsLess, a, Bits(0)), Minus(Bits(0), rest), rest);
  }

  Id Mix(Id x) {
    x = Do(Code::kMultiplyInteger, Do(Code::kXor, x, Right(x, 16)), Bits(random::kMultiplierA));
    x = Do(Code::kMultiplyInteger, Do(Code::kXor, x, Right(x, 15)), Bits(random::kMultiplierB));
    return Do(Code::kXor, x, Right(x, 16));
  }

  Id Search(Id x, const Table& table) {
    const auto keys = std::span(context_.program.table_data).subspan(table.offset, table.size);
    const bool ascending =
        std::ranges::adjacent_find(keys, [](float a, float b) { return !(a <= b); }) == keys.end();
    Id count = Bits(0);
    Id negated = kNone;
    for (std::uint32_t i = 0; i < keys.size(); ++i) {
      const Id passed = Test(kIsAtMost, Number(keys[i]), x);
      count = ascending && IsWide() ? Choose(passed, Bits(i + 1), count)
                                    : Do(Code::kSubtractInteger, count, passed);
      negated = i == 0 ? passed : Do(Code::kAddInteger, negated, passed);
    }
    counts_[count] = {keys, ascending ? x : kNone, negated};
    return count;
  }

  Id Cell(const Table& table, std::uint32_t row, Id index) {
    // Crossing the halves of an AVX2 vector takes some processors four times as long.
    const bool within_four = context_.lanes == 8 && table.size <= 4;
    const auto count = counts_.find(index);
    const bool in_range = count != counts_.end() && count->second.keys.size() < table.size;
    const bool negated = in_range && within_four && count->second.negated != kNone;
    PoolEntry entry{};
    for (std::size_t i = 0; i < entry.size(); ++i) {
      const std::size_t column = within_four ? (negated ? entry.size() - i : i) % 4 : i;
      entry[i] = std::bit_cast<std::uint32_t>(
          context_.program.table_data[table.offset + row * table.size +
                                      std::min<std::size_t>(column, table.size - 1)]);
    }
    if (negated) return Do(Code::kPermuteFour, Vector(entry), count->second.negated);
    const Id held = in_range ? index : Do(Code::kMinUnsigned, index, Bits(table.size - 1));
    return within_four ? Do(Code::kPermuteFour, Vector(entry), held)
                       : Do(Code::kPermute, held, Vector(entry));
  }

  /// Whether straight pieces, picked by a search for `x`, stay well within the range of integers.
  [[nodiscard]] bool IsModest(const Table& table, Id index, Id x) const {
    const auto count = counts_.find(index);
    if (count == counts_.end() || count->second.x != x) return false;
    const std::span<const float> keys = count->second.keys;
    if (keys.size() >= table.size) return false;
    const auto floor = floors_.find(x);
    const float* const rows = &context_.program.table_data[table.offset];
    for (std::size_t i = 0; i <= keys.size(); ++i) {
      const float low = i > 0 ? keys[i - 1] : (floor != floors_.end() ? floor->second : -kInfinity);
      const float high = i < keys.size() ? keys[i] : kInfinity;
      const float reach = std::abs(low - rows[i]) + std::abs(high - rows[i]);
      const float slope = std::abs(rows[2 * table.size + i]);
      if (!(std::abs(rows[table.size + i]) + (slope != 0 ? slope * reach : 0) < 1e6F)) return false;
    }
    return true;
  }

  Id Larger(Id a, Id b, std::uint32_t second) {
    const Id larger = Do(Code::kMax, a, b);
    if (BankOf(second) == Bank::kConstant)
      floors_[larger] = context_.program.constants[IndexOf(second)];
    return larger;
  }

  Id ReadTable(const Instruction& instruction, Id index, Id x) {
    const Table& table = context_.program.tables[instruction.c];
    if (instruction.op == Op::kSearch) return Search(index, table);
    if (instruction.op == Op::kLookup) return Cell(table, 0, index);
    const Id u = Minus(x, Cell(table, 0, index));
    std::uint32_t row = TableRows(instruction.op) - 1;
    Id sum = Cell(table, row, index);
    while (--row > 0) {
      sum = Times(sum, u);
      sum = Plus(sum, Cell(table, row, index));
    }
    if (instruction.op == Op::kLinear && IsModest(table, index, x)) modest_.insert(sum);
    return sum;
  }

  Id Compute(const Instruction& instruction) {
    const Id a = Read(instruction.a);
    const Id b = OperandCount(instruction.op) > 1 ? Read(instruction.b) : kNone;
    const Id c = OperandCount(instruction.op) > 2 ? Read(instruction.c) : kNone;
    // clang-format off
    switch (instruction.op) {
      case Op::kCopy: return a;
      case Op::kAdd: return Plus(a, b);
      case Op::kSubtract: return Minus(a, b);
      case Op::kMultiply: return Product(instruction, a, b);
      case Op::kDivide: return Quotient(a, b, instruction.b);
      case Op::kMultiplyAdd: return Plus(Product(instruction, a, b), c);
      case Op::kMin: return Do(Code::kMin, a, b);
      case Op::kMax: return Larger(a, b, instruction.b);
      case Op::kNegate: return Minus(Bits(0), a);
      case Op::kAbs: return Abs(a);
      case Op::kFloor: return Round(kDown, a);
      case Op::kCeil: return Round(kUp, a);
      case Op::kTrunc: return Round(kTowardsZero, a);
      case Op::kSqrt: return Do(Code::kSqrt, Do(Code::kMax, a, Bits(0)));
      case Op::kCopySign:
        return Do(Code::kOr, Abs(a), Keep(Test(kIsLess, b, Bits(0)), Bits(0x8000'0000)));
      case Op::kMod: return Remainder(a, b);
      case Op::kLess: return Truth(Test(kIsLess, a, b));
      case Op::kLessEqual: return Truth(Test(kIsAtMost, a, b));
      case Op::kEqual: return Truth(Test(kIsEqual, a, b));
      case Op::kNotEqual: return Truth(Test(kIsUnequal, a, b));
      case Op::kAnd: return Truth(And(NonZero(a), NonZero(b)));
      case Op::kOr: return Truth(Do(Code::kOr, NonZero(a), NonZero(b)));
      case Op::kSelect: return Selection(instruction.a, a, b, c);
      case Op::kFinite: return Below(a, Number(kInfinity));
      case Op::kSin: return Sine(a, 0);
      case Op::kCos: return Sine(a, 1);
      case Op::kHash:
        return Mix(Do(Code::kXor, a, Mix(Do(Code::kAddInteger, b, Bits(random::kGoldenRatio)))));
      case Op::kRandom:
        return Times(Do(Code::kFromInteger, Right(Mix(Do(Code::kXor, a, b)), 8)), Number(0x1p-24F));
      case Op::kToFloat: return Do(Code::kFromInteger, a);
      case Op::kToIndex:
        return Do(Code::kToInteger, Do(Code::kMin, Do(Code::kMax, a, Bits(0)), Number(0x1p24F)));
      default: return ReadTable(instruction, a, b);
    }
    // clang-format on
  }

  Context& context_;
  Loop loop_;
  std::pmr::map<Value, Id> known_;
  std::pmr::map<std::array<Id, 3>, Id> blends_;
  std::pmr::map<Id, Id> truths_;  // The mask behind each value that is 1 or 0.
  std::pmr::map<Id, Count> counts_;
  std::pmr::map<Id, float> floors_;        // The least that each of these can be.
  std::pmr::set<Id> modest_;               // See RecordField.
  std::pmr::map<std::uint32_t, Id> held_;  // What this loop has put in each operand.
};

}  // namespace

bool CanLower(const Context& context, const Instruction& instruction) {
  const Op op = instruction.op;
  if (TableRows(op) == 0)
    return op != Op::kAtan2 && op != Op::kExp && op != Op::kLn && op != Op::kPow;
  return context.program.tables[instruction.c].size <=
         (op == Op::kSearch ? kMostKeysSearched : context.lanes);
}

Loop Lower(Context& context, std::size_t begin, std::size_t end) {
  Lowering lowering(context);
  for (std::size_t at = begin; at < end; ++at)
    lowering.Add(context.program.code[at], context.escapes[at] != 0);
  if (context.WritesRecords() && end == context.program.code.size())
    lowering.AddRecords(*context.program.record);
  return lowering.Finish();
}

}  // namespace emberbox::vm::native
