// The graph, the interpreter and curves.

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "emberbox/internal/curve.h"
#include "emberbox/internal/node_math.h"
#include "emberbox/internal/random.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

using vm::Node;
using vm::Op;
using Table = std::vector<std::vector<float>>;

/// Runs `graph` on columns that are indexed by slot id. Those in `uniform` count as their first
/// value.
Table Evaluate(const vm::Graph& graph, Table columns, Simd simd = DefaultSimd(),
               std::uint32_t uniform = 0) {
  const vm::Program program = graph.Finish().value();
  const std::size_t count = columns[0].size();
  for (std::vector<float>& column : columns) column.resize(vm::Padded(count));
  std::vector<vm::Binding> bindings;
  bindings.reserve(program.slots.size());
  for (const vm::Slot& slot : program.slots)
    bindings.push_back((uniform >> slot.id & 1) != 0 ? vm::Binding::Uniform(columns[slot.id].data())
                                                     : vm::Binding::Lanes(columns[slot.id].data()));
  vm::Machine(simd).Run(program, bindings, count);
  for (std::vector<float>& column : columns) column.resize(count);
  return columns;
}

std::vector<std::uint32_t> Bits(const std::vector<float>& values) {
  std::vector<std::uint32_t> bits;
  bits.reserve(values.size());
  for (const float value : values)
    bits.push_back(std::isnan(value) ? ~0U : std::bit_cast<std::uint32_t>(value));
  return bits;
}

TEST(Interpreter, EveryOperationGivesTheSameBitsEverywhere) {
  const float infinity = std::numeric_limits<float>::infinity();
  std::vector<float> specials{0,        0.3F,         0.5,        1,       2.5,  3,     64,
                              88.5,     90,           8388607.5F, 0x1p24F, 3e9F, 3e38F, 1e-42F,
                              infinity, std::nanf("")};
  for (const float value : std::vector(specials)) specials.push_back(-value);
  Table columns(4);
  std::mt19937 random(1);
  for (const float a : specials) {
    for (const float b : specials) {
      columns[0].insert(columns[0].end(),
                        {a, std::bit_cast<float>(static_cast<std::uint32_t>(random()))});
      columns[1].insert(columns[1].end(), {b, static_cast<float>(random() % 4000) / 100 - 20});
      columns[2].insert(columns[2].end(), {b - a, 1});
    }
  }
  for (std::uint32_t code = 0; code < static_cast<std::uint32_t>(Op::kSearch); ++code) {
    vm::Graph graph;
    graph.Store(3, graph.Apply(static_cast<Op>(code), graph.Load(0), graph.Load(1), graph.Load(2)));
    const std::vector<std::uint32_t> expected = Bits(Evaluate(graph, columns, Simd::kScalar)[3]);
    for (const Simd simd : SupportedSimd()) {
      const std::vector<std::uint32_t> found = Bits(Evaluate(graph, columns, simd)[3]);
      const auto at =
          static_cast<std::size_t>(std::ranges::mismatch(found, expected).in1 - found.begin());
      EXPECT_EQ(at, found.size()) << "operation " << code << " on " << SimdName(simd) << " of "
                                  << columns[0][at] << ", " << columns[1][at];
    }
  }
}

TEST(Interpreter, RandomNumbersMatchTheScalarFunctions) {
  vm::Graph graph;
  graph.Store(1, Random(Hash(graph.Bits(7), graph.Load(0)), 9));
  EXPECT_EQ(Evaluate(graph, {{2.5}, {0}})[1][0],
            random::Uniform(random::Hash(7, std::bit_cast<std::uint32_t>(2.5F)), 9));
}

TEST(Interpreter, AUniformSlotActsAsAColumnOfOneValue) {
  vm::Graph graph;
  const Node hoisted = Sin(graph.Load(1) * 3) + 1;
  graph.Store(2, Select(hoisted, graph.Load(0), 5) * hoisted);
  graph.Store(3, hoisted);
  const Table columns{std::vector<float>(700, 2), std::vector<float>(700, 30), {}, {}};
  const Table result = Evaluate(graph, columns, DefaultSimd(), 0b10);
  EXPECT_EQ(result[2], std::vector<float>(700, 4));
  EXPECT_EQ(result[3], std::vector<float>(700, 2));
}

TEST(Graph, StoresSeeTheValuesFromBeforeTheProgram) {
  vm::Graph graph;
  graph.Store(0, graph.Load(1));
  graph.Store(1, graph.Load(0));
  graph.Store(2, graph.Load(2) + 1);
  graph.Store(3, graph.Load(2) * 10);
  graph.Store(4, graph.Load(2) + 1);
  EXPECT_EQ(Evaluate(graph, {{1}, {2}, {3}, {0}, {0}}), (Table{{2}, {1}, {4}, {30}, {4}}));
}

TEST(Graph, FoldsSharesFusesAndDropsWhatIsUnused) {
  vm::Graph graph;
  const Node x = graph.Load(0);
  static_cast<void>(Exp(x));
  graph.Store(1, Cos(x * 1 + 0) * (Sqrt(graph.Constant(16)) + 1) + Cos(x));
  const vm::Program program = graph.Finish().value();
  ASSERT_EQ(program.code.size(), 2);
  EXPECT_EQ(program.code[1].op, Op::kMultiplyAdd);
  EXPECT_EQ(program.constants, std::vector<float>{5});
}

TEST(Graph, IntervalsHoldEveryValue) {
  vm::Graph graph;
  const Node x = graph.Load(0);
  const Node value = Select(x > 0, x * x, Sin(x) * 2) - Abs(x) / 2;
  const vm::Interval range =
      graph.Intervals([](std::uint32_t) { return vm::Interval{-4, 3}; })[value.id];
  EXPECT_EQ(range.low, -4);
  EXPECT_EQ(range.high, 16);
}

TEST(Curves, OfAnyLengthPassThroughTheirKeysAndHoldTheirEnds) {
  for (const int size : {1, 2, 3, 7, 8, 13, 16, 17, 100}) {
    vm::Graph graph;
    std::vector<vm::CurveKey> keys;
    Table columns{{-5}, {}};
    std::vector<float> expected{0};
    for (int i = 0; i < size; ++i) {
      const auto time = static_cast<float>(i);
      keys.push_back({time, graph.Constant(time * time), graph.Constant(time * time)});
      columns[0].insert(columns[0].end(), {time, time + 0.25F});
      expected.insert(expected.end(),
                      {time * time, time * time + (i + 1 < size ? (2 * time + 1) / 4 : 0)});
    }
    graph.Store(1, SampleCurve(keys, graph.Load(0)));
    for (const Simd simd : SupportedSimd())
      EXPECT_EQ(Evaluate(graph, columns, simd)[1], expected) << size;
  }
}

TEST(Verify, RefusesWhatCouldReachOutsideItsMemory) {
  using vm::Bank;
  const std::uint32_t slot = MakeOperand(Bank::kSlot, 0);
  const std::uint32_t reg = MakeOperand(Bank::kRegister, 0);
  const auto accepts = [](const vm::Instruction& instruction) {
    vm::Program program{{instruction}, {1}, {{0, 2}}, std::vector<float>(18), {vm::Slot{}}, 1};
    return Verify(program).has_value();
  };
  EXPECT_TRUE(accepts({Op::kLookup, reg, slot, 0, 0}));
  EXPECT_FALSE(accepts({Op::kCount, reg, slot}));
  EXPECT_FALSE(accepts({Op::kCopy, slot, reg}));
  EXPECT_FALSE(accepts({Op::kCopy, reg + 1, slot}));
  EXPECT_FALSE(accepts({Op::kCopy, reg, slot + 1}));
  EXPECT_FALSE(accepts({Op::kCopy, MakeOperand(Bank::kConstant, 0), slot}));
  EXPECT_FALSE(accepts({Op::kLookup, reg, slot, 0, 1}));
  EXPECT_FALSE(accepts({Op::kLinear, reg, slot, slot, 0}));
  EXPECT_FALSE(accepts({Op::kRepeat, 0, slot, 0, 1}));
}

TEST(Verify, ForgedEndlessLoopsEndAtTheLimit) {
  const auto turns = [](std::size_t depth) {
    const std::uint32_t one = MakeOperand(vm::Bank::kConstant, 0);
    const std::uint32_t sum = MakeOperand(vm::Bank::kSlot, 0);
    vm::Program program{
        .code = {{Op::kAdd, sum, sum, one}}, .constants = {1}, .slots = {vm::Slot{}}};
    program.code.insert(program.code.end(), depth, {Op::kRepeat, 0, one, 0, 0});
    EXPECT_TRUE(Verify(program));
    std::array<float, vm::kVector> out{};
    vm::Machine().Run(program, std::array{vm::Binding::Lanes(out.data())}, 1);
    return out[0];
  };
  EXPECT_EQ(turns(1), 1024);
  EXPECT_EQ(turns(2), 1024 * 1024);
  EXPECT_EQ(turns(200), 65'536 * 16 + 1);
}

}  // namespace
}  // namespace emberbox::test
