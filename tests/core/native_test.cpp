// Machine code against the scalar interpreter.

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <utility>

#include "emberbox/internal/program.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

using vm::Bank;
using vm::Op;

constexpr std::uint32_t kInputs = 12;
constexpr std::uint32_t kSlots = 40;
constexpr std::size_t kCount = 300;  // More than a block, and no whole number of vectors.

class RandomProgram {
 public:
  explicit RandomProgram(std::uint32_t seed) : random_(seed) {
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
    for (std::uint32_t i = 0; i < 200; ++i) AddInstruction(registers);
    for (std::uint32_t i = 0; i < kSlots; ++i) {
      columns.emplace_back(vm::Padded(kCount));
      std::ranges::generate(columns.back(), [this] { return Number(); });
      uniform.push_back(i < kInputs && Below(2) == 0);
    }
  }

  /// The bits of every slot afterwards, with all NaNs alike.
  [[nodiscard]] std::vector<std::uint32_t> Run(vm::Machine& machine) const {
    std::vector<std::vector<float>> slots = columns;
    std::vector<vm::Binding> bindings(kSlots);
    for (std::uint32_t i = 0; i < kSlots; ++i) bindings[i] = {slots[i].data(), uniform[i]};
    machine.Run(program, bindings, kCount);
    std::vector<std::uint32_t> bits(kSlots * kCount);
    for (std::size_t i = 0; i < bits.size(); ++i) {
      const float value = slots[i / kCount][i % kCount];
      bits[i] = std::isnan(value) ? ~0U : std::bit_cast<std::uint32_t>(value);
    }
    return bits;
  }

  void WarmUp(vm::Machine& machine) const {
    std::vector<float> lanes(64);
    std::vector<vm::Binding> bindings(kSlots);
    for (std::uint32_t i = 0; i < kSlots; ++i) bindings[i] = {lanes.data(), uniform[i]};
    for (int run = 0; run < 16; ++run) machine.Run(program, bindings, lanes.size());
  }

  vm::Program program;
  std::vector<std::vector<float>> columns;
  std::vector<bool> uniform;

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
    if (TableRows(next.op) != 0) next.c = Below(program.tables.size());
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
};

bool HasMachineCode() {
#if defined(__x86_64__) && defined(__unix__)
  return IsSupported(Simd::kAvx2) && std::getenv("EMBERBOX_JIT") == nullptr;
#else
  return false;
#endif
}

TEST(MachineCode, GivesTheBitsOfTheScalarInterpreterForRandomPrograms) {
  if (!HasMachineCode()) GTEST_SKIP() << "There is no machine code here";
  vm::Machine scalar(Simd::kScalar);
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    RandomProgram random(seed);
    ASSERT_TRUE(Verify(random.program));
    const std::vector<std::uint32_t> expected = random.Run(scalar);
    for (const Simd simd : {Simd::kAvx2, Simd::kAvx512}) {
      if (!IsSupported(simd)) continue;
      vm::Machine machine(simd);
      const std::size_t before = random.program.machine_code.variants();
      random.WarmUp(machine);
      ASSERT_EQ(random.program.machine_code.variants(), before + 1) << seed;
      ASSERT_TRUE(random.Run(machine) == expected) << "seed " << seed << ", " << SimdName(simd);
    }
  }
}

TEST(MachineCode, IsMadeAnewWhenOtherSlotsAreUniformAndIsNotCopied) {
  if (!HasMachineCode()) GTEST_SKIP() << "There is no machine code here";
  vm::Machine scalar(Simd::kScalar);
  vm::Machine machine(Simd::kAvx2);
  RandomProgram random(1);
  ASSERT_TRUE(Verify(random.program));
  for (std::size_t changed = 0; changed < 3; ++changed) {
    random.uniform[changed].flip();
    random.WarmUp(machine);
    EXPECT_EQ(random.program.machine_code.variants(), changed + 1);
    EXPECT_TRUE(random.Run(machine) == random.Run(scalar));
  }
  EXPECT_EQ(vm::Program(random.program).machine_code.variants(), 0);
}

}  // namespace
}  // namespace emberbox::test
