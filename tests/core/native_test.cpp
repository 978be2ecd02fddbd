// Machine code against the scalar interpreter.

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <utility>

#include "emberbox/aligned_vector.h"
#include "emberbox/internal/program.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

using vm::Bank;
using vm::Op;

constexpr std::uint32_t kInputs = 12;
constexpr std::uint32_t kSlots = 40;
constexpr std::size_t kFirst = 32;
constexpr std::size_t kCount = 300;  // More than a block, and no whole number of vectors.

using Kind = vm::Binding::Kind;
using Output = vm::Access::Output;
using Bits = std::vector<std::uint32_t>;

/// With all NaNs alike.
std::uint32_t BitsOf(float value) {
  return std::isnan(value) ? ~0U : std::bit_cast<std::uint32_t>(value);
}

/// Asks until machine code is made.
const vm::native::Variant* CodeFor(const vm::Machine& machine, const vm::Program& program,
                                   std::span<const vm::Binding> bindings, std::size_t count,
                                   vm::Access access) {
  const vm::native::Variant* code = nullptr;
  for (int i = 0; i < 16 && code == nullptr; ++i)
    code = machine.Find(program, bindings, count, access);
  EXPECT_EQ(code != nullptr, machine.simd() != Simd::kScalar);
  return code;
}

class RandomProgram {
 public:
  /// Odd seeds use only what machine code does itself, which makes for long loops.
  explicit RandomProgram(std::uint32_t seed) : random_(seed), one_loop_(seed % 2 != 0) {
    for (std::uint32_t id = 0; id < kSlots; ++id) program.slots.push_back({id});
    for (int i = 0; i < 20; ++i) program.constants.push_back(Number());
    for (const std::uint32_t size : {1, 3, 4, 5, 8, 9, 16, 17}) {
      program.tables.push_back({static_cast<std::uint32_t>(program.table_data.size()), size});
      for (std::uint32_t i = 0; i < 5 * size; ++i)
        program.table_data.push_back(static_cast<float>(i < size ? i : Below(50)) / 4 - 1);
    }
    program.table_data.resize(program.table_data.size() + vm::kVector);
    // With more values alive than the processor has registers.
    const std::uint32_t registers = 2 + Below(70);
    for (std::uint32_t i = 0, size = seed % 8 == 1 ? 12 : 200; i < size; ++i)
      AddInstruction(registers);
    for (std::uint32_t i = 0; i < kSlots; ++i) {
      columns.emplace_back(vm::Padded(kFirst + kCount));
      std::ranges::generate(columns.back(), [this] { return Number(); });
      kinds.push_back(i < kInputs ? static_cast<Kind>(Below(3)) : Kind::kLanes);
      if (Below(2) == 0) columns.back()[0] = static_cast<float>(Below(2));
    }
    for (vm::RecordLayout::Field& field : program.record.emplace().fields) {
      field = {Below(kSlots), BitsOf(Number()), true};
      if (Below(5) == 0) field.slot.reset();
    }
    if (Below(2) == 0) program.record->fields[5] = program.record->fields[4];
  }

  /// The bits of every slot afterwards, and then the records. The scalar interpreter writes none,
  /// so its are put together here.
  [[nodiscard]] Bits Run(Simd simd, std::size_t count = kCount, vm::Access access = {}) const {
    std::vector<std::vector<float>> slots = columns;
    AlignedVector<float> records(8 * slots[0].size());
    std::vector<vm::Binding> bindings(kSlots + 1, vm::Binding::Lanes(records.data()));
    for (std::uint32_t i = 0; i < kSlots; ++i) bindings[i] = {slots[i].data(), kinds[i]};
    vm::Machine machine(simd);
    machine.Run(program, bindings.data(), kFirst, count,
                CodeFor(machine, program, bindings, count, access));
    const auto at = [&](std::uint32_t slot, std::size_t lane) {
      if (kinds[slot] == Kind::kLanes) return slots[slot][kFirst + lane];
      return slots[slot][kinds[slot] == Kind::kInBlock ? lane % vm::kBlock : 0];
    };
    Bits bits;
    for (std::size_t i = 0; i < kSlots * count; ++i)
      bits.push_back(BitsOf(at(static_cast<std::uint32_t>(i / count), i % count)));
    for (std::size_t lane = 0; lane < count && access.output != Output::kSlots; ++lane) {
      float* const record = &records[8 * (kFirst + lane)];
      std::uint32_t bytes = 0;
      for (std::size_t i = 0; i < vm::RecordLayout::kFields && simd == Simd::kScalar; ++i) {
        const vm::RecordLayout::Field& field = program.record->fields[i];
        const float value = field.slot ? at(*field.slot, lane) : std::bit_cast<float>(field.bits);
        if (i < 6 || i == 10) {
          record[std::min<std::size_t>(i, 7)] = value;
        } else {
          const float level = value > 0 ? std::rint(std::min(value, 1.0F) * 255) : 0;
          bytes |= static_cast<std::uint32_t>(level) << 8 * (i - 6);
          record[6] = std::bit_cast<float>(bytes);
        }
      }
      for (std::size_t i = 0; i < 8; ++i)
        bits.push_back(i == 6 ? std::bit_cast<std::uint32_t>(record[i]) : BitsOf(record[i]));
    }
    return bits;
  }

  vm::Program program;
  std::vector<std::vector<float>> columns;
  std::vector<Kind> kinds;

 private:
  std::uint32_t Below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

  float Number() {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    constexpr std::array kSpecial{0.0F,
                                  -0.0F,
                                  1.0F,
                                  90.0F,
                                  -2.5F,
                                  0x1p24F,
                                  3e38F,
                                  1e-42F,
                                  kInfinity,
                                  -kInfinity,
                                  std::numeric_limits<float>::quiet_NaN()};
    if (Below(4) == 0) return kSpecial[Below(kSpecial.size())];
    return (static_cast<float>(Below(20'000)) - 10'000) / (Below(2) == 0 ? 3000.0F : 7.0F);
  }

  std::uint32_t Operand() {
    if (program.registers > 0 && Below(2) == 0)
      return MakeOperand(Bank::kRegister, Below(program.registers));
    return Below(4) == 0 ? MakeOperand(Bank::kConstant, Below(20))
                         : MakeOperand(Bank::kSlot, Below(Below(3) == 0 ? kSlots : kInputs));
  }

  std::uint32_t Register(std::uint32_t most) {
    return MakeOperand(Bank::kRegister,
                       program.registers < most ? program.registers++ : Below(most));
  }

  void AddInstruction(std::uint32_t registers) {
    vm::Instruction next{static_cast<Op>(Below(static_cast<std::uint32_t>(Op::kRepeat))), 0,
                         Operand(), Operand(), Operand()};
    if (one_loop_ && next.op >= Op::kAtan2 && next.op <= Op::kPow) next.op = Op::kDivide;
    if (TableRows(next.op) != 0) next.c = Below(one_loop_ ? 5 : program.tables.size());
    // A NaN's bits are not defined, so those of one must not be read.
    const auto through = [&](Op op, std::uint32_t& operand) {
      const std::uint32_t target = MakeOperand(Bank::kSlot, kSlots - (&operand == &next.a ? 1 : 2));
      program.code.push_back({op, target, std::exchange(operand, target)});
    };
    if (next.op >= Op::kLookup) {
      through(Op::kToIndex, next.a);
    } else if (next.op >= Op::kHash && next.op <= Op::kToFloat) {
      through(Op::kFinite, next.a);
      through(Op::kFinite, next.b);
    }
    next.target = Below(3) == 0 ? MakeOperand(Bank::kSlot, kInputs + Below(kSlots - kInputs))
                                : Register(registers);
    program.code.push_back(next);
  }

  std::mt19937 random_;
  bool one_loop_;
};

bool HasMachineCode() {
#if defined(__x86_64__) && defined(__unix__)
  return IsSupported(Simd::kAvx2) && std::getenv("EMBERBOX_JIT") == nullptr;
#else
  return false;
#endif
}

std::vector<Simd> CompiledSets() {
  std::vector<Simd> sets{Simd::kAvx2};
  if (IsSupported(Simd::kAvx512)) sets.push_back(Simd::kAvx512);
  return sets;
}

TEST(MachineCode, GivesTheBitsOfTheScalarInterpreterForRandomPrograms) {
  if (!HasMachineCode()) GTEST_SKIP() << "There is no machine code here";
  constexpr std::array<vm::Access, 4> kAccesses{
      {{}, {.backwards = true}, {Output::kRecords}, {Output::kRecordsPastCache}}};
  for (std::uint32_t seed = 0; seed < 120; ++seed) {
    RandomProgram random(seed);
    ASSERT_TRUE(Verify(random.program));
    const std::size_t count = seed % 3 == 0 ? kCount : 1 + seed;
    for (const vm::Access access : kAccesses) {
      const Bits expected = random.Run(Simd::kScalar, count, access);
      for (const Simd simd : CompiledSets()) {
        ASSERT_TRUE(random.Run(simd, count, access) == expected)
            << "seed " << seed << ", " << SimdName(simd) << ", output "
            << static_cast<int>(access.output) << (access.backwards ? ", backwards" : "");
      }
    }
  }
}

TEST(MachineCode, IsMadeAnewWhenOtherSlotsAreUniformAndIsNotCopied) {
  if (!HasMachineCode()) GTEST_SKIP() << "There is no machine code here";
  RandomProgram random(2);
  ASSERT_TRUE(Verify(random.program));
  for (std::size_t changed = 0; changed < 3; ++changed) {
    random.kinds[changed] = random.kinds[changed] == Kind::kLanes ? Kind::kUniform : Kind::kLanes;
    EXPECT_TRUE(random.Run(Simd::kAvx2) == random.Run(Simd::kScalar));
    EXPECT_EQ(random.program.machine_code.variants(), changed + 1);
  }
  EXPECT_EQ(vm::Program(random.program).machine_code.variants(), 0);
}

TEST(MachineCode, FollowsUniformValuesThatItHadTakenForGranted) {
  if (!HasMachineCode()) GTEST_SKIP() << "There is no machine code here";
  const auto slot = [](std::uint32_t index) { return MakeOperand(Bank::kSlot, index); };
  const std::uint32_t product = MakeOperand(Bank::kRegister, 0);
  vm::Program program{.code = {{Op::kMultiply, product, slot(0), slot(1)},
                               {Op::kSelect, slot(3), slot(2), product, slot(0)}},
                      .slots = {{0}, {1}, {2}, {3}},
                      .registers = 1};
  ASSERT_TRUE(Verify(program));
  std::vector<float> threes(vm::kVector, 3);
  std::vector<float> results(vm::kVector);
  float factor = 0;
  float scaled = 0;
  const std::array bindings{vm::Binding::Lanes(threes.data()), vm::Binding::Uniform(&factor),
                            vm::Binding::Uniform(&scaled), vm::Binding::Lanes(results.data())};
  vm::Machine machine(Simd::kAvx2);
  const vm::native::Variant* code = nullptr;
  for (const auto& [new_factor, new_scaled, expected] :
       std::vector<std::array<float, 3>>{{1, 1, 3}, {2, 1, 6}, {2, 0, 3}, {5, 7, 15}, {1, 1, 3}}) {
    factor = new_factor;
    scaled = new_scaled;
    code = machine.Find(program, bindings, 1, {}, code);
    if (code == nullptr) code = CodeFor(machine, program, bindings, 1, {});
    machine.Run(program, bindings.data(), 0, 1, code);
    EXPECT_EQ(results[0], expected) << factor << ", " << scaled;
  }
  EXPECT_EQ(program.machine_code.variants(), 3);
}

}  // namespace
}  // namespace emberbox::test
