// Runs bytecode. This file is compiled once for each instruction set.

#include "emberbox/internal/simd_dispatch.h"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "emberbox/internal/program.h"
#include "vm/loop_guard.h"
#include "vm/native/native.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/interpreter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "emberbox/internal/simd_math-inl.h"

#ifndef EMBERBOX_INTERPRETER_SHARED_
#define EMBERBOX_INTERPRETER_SHARED_
namespace emberbox::vm {

using native::kRegisterStride;

struct Scratch {
  float* registers;
  std::uint8_t* uniform;  // For each register: whether only its first value is meaningful.
};

}  // namespace emberbox::vm
#endif

HWY_BEFORE_NAMESPACE();
namespace emberbox::HWY_NAMESPACE {
namespace {

using vm::Bank;
using vm::Instruction;
using vm::Op;
using D = hn::CappedTag<float, vm::kVector>;
using DI = hn::RebindToSigned<D>;
using DU = hn::RebindToUnsigned<D>;
using V = hn::Vec<D>;
using VI = hn::Vec<DI>;
constexpr D kD;
constexpr DI kDi;
constexpr DU kDu;
constexpr std::size_t kLanes = hn::MaxLanes(kD);

struct Operand {
  const float* values;
  bool uniform;
};

struct Varying {
  const float* values;
  HWY_INLINE V operator[](std::size_t i) const { return hn::LoadU(kD, values + i); }
};

struct Broadcast {
  V value;
  HWY_INLINE V operator[](std::size_t /*i*/) const { return value; }
};

/// Either kind of operand, for operations so long that a loop for each kind would gain nothing.
struct Either {
  explicit Either(const Operand& operand)
      : values(operand.uniform ? repeated : operand.values),
        mask(operand.uniform ? 0 : ~std::size_t{0}) {
    hn::StoreU(hn::Set(kD, *operand.values), kD, repeated);
  }
  HWY_INLINE V operator[](std::size_t i) const { return hn::LoadU(kD, values + (i & mask)); }

  float repeated[kLanes];
  const float* values;
  std::size_t mask;
};

template <typename Function, typename... Inputs>
HWY_INLINE void Sweep(float* out, std::size_t count, const Function& function,
                      const Inputs&... inputs) {
  for (std::size_t i = 0; i < count; i += kLanes) hn::StoreU(function(inputs[i]...), kD, out + i);
}

/// The same for an operation so short that the loop's own instructions would be most of the work.
template <typename Function, typename... Inputs>
HWY_INLINE void SweepUnrolled(float* out, std::size_t count, const Function& function,
                              const Inputs&... inputs) {
  std::size_t i = 0;
  for (; kLanes > 1 && i + 4 * kLanes <= count; i += 4 * kLanes) {
    const V first = function(inputs[i]...);
    const V second = function(inputs[i + kLanes]...);
    const V third = function(inputs[i + 2 * kLanes]...);
    const V fourth = function(inputs[i + 3 * kLanes]...);
    hn::StoreU(first, kD, out + i);
    hn::StoreU(second, kD, out + i + kLanes);
    hn::StoreU(third, kD, out + i + 2 * kLanes);
    hn::StoreU(fourth, kD, out + i + 3 * kLanes);
  }
  for (; i < count; i += kLanes) hn::StoreU(function(inputs[i]...), kD, out + i);
}

/// Makes a loop for each mix of uniform and varying operands, so that uniform ones stay in
/// processor registers.
template <std::size_t kArity, typename Function, typename... Inputs>
HWY_INLINE void SweepEach(float* out, std::size_t count, const Function& function,
                          const Operand* operands, const Inputs... inputs) {
  if constexpr (sizeof...(Inputs) == kArity) {
    SweepUnrolled(out, count, function, inputs...);
  } else if (operands->uniform) {
    SweepEach<kArity>(out, count, function, operands + 1, inputs...,
                      Broadcast{hn::Set(kD, *operands->values)});
  } else {
    SweepEach<kArity>(out, count, function, operands + 1, inputs..., Varying{operands->values});
  }
}

HWY_INLINE V Truth(hn::Mask<D> mask) { return hn::IfThenElseZero(mask, hn::Set(kD, 1.0F)); }
HWY_INLINE hn::Mask<D> IsZero(V a) { return hn::Eq(a, hn::Zero(kD)); }

HWY_INLINE V Remainder(V a, V b) {
  const V size = hn::Abs(b);
  V rest = hn::Sub(hn::Abs(a), hn::Mul(ExactTrunc(kD, hn::Div(hn::Abs(a), size)), size));
  rest = hn::IfThenElse(hn::Lt(rest, hn::Zero(kD)), hn::Add(rest, size), rest);
  rest = hn::IfThenElseZero(hn::Lt(hn::Abs(rest), size), rest);
  return hn::IfThenElse(hn::Lt(a, hn::Zero(kD)), hn::Sub(hn::Zero(kD), rest), rest);
}

/// One row of a table that fits in a vector, where a permutation does the work of a gather.
struct ShortRow {
  V values;
  explicit ShortRow(const float* row) : values(hn::LoadU(kD, row)) {}
  HWY_INLINE V operator[](VI index) const {
    return hn::TableLookupLanes(values, hn::IndicesFromVec(kD, index));
  }
};

struct LongRow {
  const float* values;
  explicit LongRow(const float* row) : values(row) {}
  HWY_INLINE V operator[](VI index) const { return hn::GatherIndex(kD, values, index); }
};

struct Job {
  float* out;
  std::size_t count;
  Operand in[3];
  const float* table;
  std::uint32_t table_size;

  template <std::size_t kArity, typename Function>
  HWY_INLINE void Short(const Function& function) const {
    SweepEach<kArity>(out, count, function, in);
  }

  template <typename Function>
  HWY_INLINE void Long1(const Function& function) const {
    Sweep(out, count, function, Either(in[0]));
  }

  template <typename Function>
  HWY_INLINE void Long2(const Function& function) const {
    Sweep(out, count, function, Either(in[0]), Either(in[1]));
  }
};

template <typename Row>
HWY_INLINE void ReadTable(Op op, const Job& job) {
  const std::size_t size = job.table_size;
  const auto last = hn::Set(kDu, job.table_size - 1);
  const auto index = [last](V a)
                         HWY_ATTR { return hn::BitCast(kDi, hn::Min(hn::BitCast(kDu, a), last)); };
  const Row t(job.table);
  if (op == Op::kLookup) return job.Long1([&](V a) HWY_ATTR { return t[index(a)]; });
  const Row p(job.table + size);
  const Row q(job.table + 2 * size);
  if (op == Op::kLinear) {
    return job.Long2([&](V a, V x) HWY_ATTR {
      const VI i = index(a);
      return hn::Add(hn::Mul(hn::Sub(x, t[i]), q[i]), p[i]);
    });
  }
  const Row r(job.table + 3 * size);
  const Row s(job.table + 4 * size);
  job.Long2([&](V a, V x) HWY_ATTR {
    const VI i = index(a);
    const V u = hn::Sub(x, t[i]);
    return hn::Add(hn::Mul(hn::Add(hn::Mul(hn::Add(hn::Mul(s[i], u), r[i]), u), q[i]), u), p[i]);
  });
}

HWY_INLINE VI Passed(V key, V x) { return hn::BitCast(kDi, hn::VecFromMask(kD, hn::Le(key, x))); }

void Search(const Job& job) {
  const float* keys = job.table;
  const std::uint32_t size = job.table_size;
  if (size <= 4 && !job.in[0].uniform) {
    // The keys stay in registers. Nothing passes a NaN, so that stands for those that are missing.
    const auto key = [=](std::uint32_t k) HWY_ATTR {
      return hn::Set(kD, k < size ? keys[k] : std::numeric_limits<float>::quiet_NaN());
    };
    return Sweep(
        job.out, job.count,
        [k0 = key(0), k1 = key(1), k2 = key(2), k3 = key(3)](V x) HWY_ATTR {
          return hn::BitCast(kD, hn::Neg(hn::Add(hn::Add(Passed(k0, x), Passed(k1, x)),
                                                 hn::Add(Passed(k2, x), Passed(k3, x)))));
        },
        Varying{job.in[0].values});
  }
  if (size <= 12) {
    return job.Long1([=](V x) HWY_ATTR {
      VI count = hn::Zero(kDi);
      for (std::uint32_t k = 0; k < size; ++k) {
        count = hn::Sub(count, Passed(hn::Set(kD, keys[k]), x));
      }
      return hn::BitCast(kD, count);
    });
  }
  job.Long1([=](V x) HWY_ATTR {
    VI first = hn::Zero(kDi);
    for (std::uint32_t length = size; length > 1; length -= length / 2) {
      const VI half = hn::Set(kDi, static_cast<std::int32_t>(length / 2));
      const V middle = hn::GatherIndex(kD, keys, hn::Add(first, half));
      first = hn::Add(first, hn::And(half, Passed(middle, x)));
    }
    return hn::BitCast(kD, hn::Sub(first, Passed(hn::GatherIndex(kD, keys, first), x)));
  });
}

HWY_INLINE void Execute(Op op, const Job& job) {
  // clang-format off
  switch (op) {
    case Op::kCopy: return job.Short<1>([](V a) HWY_ATTR { return a; });
    case Op::kAdd: return job.Short<2>([](V a, V b) HWY_ATTR { return hn::Add(a, b); });
    case Op::kSubtract: return job.Short<2>([](V a, V b) HWY_ATTR { return hn::Sub(a, b); });
    case Op::kMultiply: return job.Short<2>([](V a, V b) HWY_ATTR { return hn::Mul(a, b); });
    case Op::kDivide: return job.Short<2>([](V a, V b) HWY_ATTR { return DivideOrZero(kD, a, b); });
    case Op::kMultiplyAdd:
      return job.Short<3>([](V a, V b, V c) HWY_ATTR { return hn::Add(hn::Mul(a, b), c); });
    case Op::kMin: return job.Short<2>([](V a, V b) HWY_ATTR { return ExactMin(a, b); });
    case Op::kMax: return job.Short<2>([](V a, V b) HWY_ATTR { return ExactMax(a, b); });
    case Op::kNegate: return job.Short<1>([](V a) HWY_ATTR { return hn::Sub(hn::Zero(kD), a); });
    case Op::kAbs: return job.Short<1>([](V a) HWY_ATTR { return hn::Abs(a); });
    case Op::kFloor: return job.Long1([](V a) HWY_ATTR { return ExactFloor(kD, a); });
    case Op::kCeil:
      return job.Long1([](V a) HWY_ATTR { return hn::Add(hn::Ceil(a), hn::Zero(kD)); });
    case Op::kTrunc: return job.Long1([](V a) HWY_ATTR { return ExactTrunc(kD, a); });
    case Op::kSqrt:
      return job.Long1([](V a) HWY_ATTR { return hn::Sqrt(ExactMax(a, hn::Zero(kD))); });
    case Op::kCopySign:  // Compares instead of copying the bit, which for NaN differs by processor.
      return job.Long2([](V a, V b) HWY_ATTR {
        return hn::IfThenElse(hn::Lt(b, hn::Zero(kD)), hn::Neg(hn::Abs(a)), hn::Abs(a));
      });
    case Op::kMod: return job.Long2([](V a, V b) HWY_ATTR { return Remainder(a, b); });
    case Op::kLess: return job.Short<2>([](V a, V b) HWY_ATTR { return Truth(hn::Lt(a, b)); });
    case Op::kLessEqual: return job.Short<2>([](V a, V b) HWY_ATTR { return Truth(hn::Le(a, b)); });
    case Op::kEqual: return job.Short<2>([](V a, V b) HWY_ATTR { return Truth(hn::Eq(a, b)); });
    case Op::kNotEqual:
      return job.Long2([](V a, V b) HWY_ATTR { return Truth(hn::Not(hn::Eq(a, b))); });
    case Op::kAnd:
      return job.Long2([](V a, V b) HWY_ATTR {
        return Truth(hn::Not(hn::Or(IsZero(a), IsZero(b))));
      });
    case Op::kOr:
      return job.Long2([](V a, V b) HWY_ATTR {
        return Truth(hn::Not(hn::And(IsZero(a), IsZero(b))));
      });
    case Op::kSelect:
      return job.Short<3>([](V a, V b, V c) HWY_ATTR { return hn::IfThenElse(IsZero(a), c, b); });
    case Op::kFinite: return job.Short<1>([](V a) HWY_ATTR { return FiniteOrZero(kD, a); });
    case Op::kSin: return job.Long1([](V a) HWY_ATTR { return SinDegrees(kD, a); });
    case Op::kCos: return job.Long1([](V a) HWY_ATTR { return CosDegrees(kD, a); });
    case Op::kAtan2: return job.Long2([](V y, V x) HWY_ATTR { return Atan2Degrees(kD, y, x); });
    case Op::kExp: return job.Long1([](V a) HWY_ATTR { return Exp(kD, a); });
    case Op::kLn: return job.Long1([](V a) HWY_ATTR { return Ln(kD, a); });
    case Op::kPow: return job.Long2([](V a, V b) HWY_ATTR { return Pow(kD, a, b); });
    case Op::kHash:
      return job.Long2([](V key, V salt) HWY_ATTR {
        const auto salted = hn::Add(hn::BitCast(kDu, salt), hn::Set(kDu, random::kGoldenRatio));
        return hn::BitCast(kD, MixBits(kDu, hn::Xor(hn::BitCast(kDu, key), MixBits(kDu, salted))));
      });
    case Op::kRandom:
      return job.Long2([](V key, V site) HWY_ATTR {
        const auto bits = hn::ShiftRight<8>(MixBits(kDu, hn::BitCast(kDu, hn::Xor(key, site))));
        return hn::Mul(hn::ConvertTo(kD, hn::BitCast(kDi, bits)), hn::Set(kD, 0x1p-24F));
      });
    case Op::kToFloat:
      return job.Long1([](V a) HWY_ATTR { return hn::ConvertTo(kD, hn::BitCast(kDi, a)); });
    case Op::kToIndex:
      return job.Long1([](V a) HWY_ATTR {
        const V held = ExactMin(ExactMax(a, hn::Zero(kD)), hn::Set(kD, 0x1p24F));
        return hn::BitCast(kD, hn::ConvertTo(kDi, held));
      });
    case Op::kSearch: return Search(job);
    default:
      return job.table_size <= kLanes ? ReadTable<ShortRow>(op, job) : ReadTable<LongRow>(op, job);
  }
  // clang-format on
}

void RunBlock(const vm::Program& program, const vm::Binding* bindings, const vm::Scratch& scratch,
              const vm::native::Stretch& stretch, std::size_t first, std::size_t count) {
  const auto at = [first](const vm::Binding& binding) {
    return binding.kind == vm::Binding::Kind::kLanes ? binding.data + first : binding.data;
  };
  const auto resolve = [&](std::uint32_t operand) -> Operand {
    const std::uint32_t index = vm::IndexOf(operand);
    if (vm::BankOf(operand) == Bank::kRegister) {
      return {scratch.registers + index * vm::kRegisterStride, scratch.uniform[index] != 0};
    }
    if (vm::BankOf(operand) == Bank::kConstant) return {&program.constants[index], true};
    const vm::Binding& binding = bindings[index];
    return {at(binding), binding.kind == vm::Binding::Kind::kUniform};
  };

  vm::LoopGuard guard(count);
  const Instruction* const begin = program.code.data();
  const Instruction* const end = begin + stretch.end;
  for (const Instruction* next = begin + stretch.begin; next != end;) {
    const Instruction& instruction = *next++;
    const int arity = vm::OperandCount(instruction.op);
    Job job;
    job.in[0] = resolve(instruction.a);
    if (instruction.op == Op::kRepeat) {
      const float* again = job.in[0].values;
      const std::size_t lanes = job.in[0].uniform ? 1 : count;
      if (guard.Allows(instruction,
                       std::any_of(again, again + lanes, [](float v) { return v != 0; })))
        next = begin + instruction.c;
      continue;
    }
    job.in[1] = arity > 1 ? resolve(instruction.b) : job.in[0];
    job.in[2] = arity > 2 ? resolve(instruction.c) : job.in[0];
    job.table = nullptr;
    job.table_size = 0;
    if (vm::TableRows(instruction.op) != 0) {
      job.table = program.table_data.data() + program.tables[instruction.c].offset;
      job.table_size = program.tables[instruction.c].size;
    }
    const std::uint32_t target = vm::IndexOf(instruction.target);
    if (vm::BankOf(instruction.target) == Bank::kRegister) {
      const bool uniform = job.in[0].uniform && job.in[1].uniform && job.in[2].uniform;
      scratch.uniform[target] = uniform ? 1 : 0;
      job.out = scratch.registers + target * vm::kRegisterStride;
      job.count = uniform ? 1 : count;
    } else {
      job.out = at(bindings[target]);
      job.count = count;
    }
    Execute(instruction.op, job);
  }
}

}  // namespace
}  // namespace emberbox::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emberbox::vm {

Machine::Machine(Simd simd) : simd_(IsSupported(simd) ? simd : Simd::kScalar) {}

void Machine::Reserve(const Program& program) {
  if (uniform_.size() > program.registers) return;
  uniform_.resize(program.registers + 1);
  registers_.resize(program.registers * kRegisterStride + (native::kCells + 1) * kVector);
}

void Machine::Run(const Program& program, std::span<const Binding> bindings, std::size_t count) {
  if (!program.code.empty())
    Run(program, bindings.data(), 0, count, Find(program, bindings, count));
}

const native::Variant* Machine::Find(const Program& program, std::span<const Binding> bindings,
                                     std::size_t count, Access access,
                                     const native::Variant* earlier) const {
  if (earlier != nullptr && earlier->SuitsValues(bindings.data(), count)) return earlier;
  return native::Find(program, bindings, {simd_, access}, count);
}

void Machine::Run(const Program& program, const Binding* bindings, std::size_t first,
                  std::size_t count, const native::Variant* code) {
  if (uniform_.size() <= program.registers) Reserve(program);
  const Scratch scratch{AlignToVector(registers_.data()) + native::kCells * kVector,
                        uniform_.data()};
  if (code != nullptr && count - 1 < code->most_at_once) {
    return code->stretches[0].function(bindings, scratch.registers, scratch.uniform, code->pool,
                                       first * sizeof(float), count * sizeof(float));
  }
  const auto run_block = EMBERBOX_DISPATCH(simd_, RunBlock);
  const native::Stretch whole{.end = static_cast<std::uint32_t>(program.code.size())};
  for (const std::size_t end = first + count; first < end; first += kBlock) {
    const std::size_t lanes = std::min(kBlock, end - first);
    for (const native::Stretch& stretch :
         code != nullptr ? code->stretches : std::span(&whole, 1)) {
      if (stretch.function == nullptr) {
        run_block(program, bindings, scratch, stretch, first, lanes);
      } else {
        stretch.function(bindings, scratch.registers, scratch.uniform, code->pool,
                         first * sizeof(float), lanes * sizeof(float));
      }
    }
  }
}

}  // namespace emberbox::vm
#endif
