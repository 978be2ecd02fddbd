// Gives a loop's values processor registers, and writes its code.

#include <algorithm>
#include <utility>

#include "vm/native/loop.h"
#include "vm/native/native.h"
#include "vm/native/x86.h"

namespace emberbox::vm::native {
namespace {

using x86::Opcode;
using x86::Place;

static_assert(sizeof(Binding) == 2 * sizeof(void*) && offsetof(Binding, data) == 0);

constexpr Opcode kMoveIn{0x10};
constexpr Opcode kMoveOut{0x11};
constexpr Opcode kBroadcast{0x18, 2, 1};
constexpr Opcode kMaskToVector{0x38, 2, 2};

struct Form {
  Opcode opcode;
  bool commutes = false;
};

/// From Code::kAdd on.
constexpr std::array<Form, 23> kForms{{
    {{0x58}, true},        // vaddps
    {{0x5c}},              // vsubps
    {{0x59}, true},        // vmulps
    {{0x5e}},              // vdivps
    {{0x5d}},              // vminps
    {{0x5f}},              // vmaxps
    {{0x54}, true},        // vandps
    {{0x55}},              // vandnps
    {{0x56}, true},        // vorps
    {{0x57}, true},        // vxorps
    {{0xfe, 1, 1}, true},  // vpaddd
    {{0xfa, 1, 1}},        // vpsubd
    {{0x40, 2, 1}, true},  // vpmulld
    {{0x3b, 2, 1}, true},  // vpminud
    {{0x16, 2, 1}},        // vpermps
    {{0x0c, 2, 1}},        // vpermilps
    {{0xc2}},              // vcmpps
    {{0x51}},              // vsqrtps
    {{0x08, 3, 1}},        // vroundps
    {{0x5b}},              // vcvtdq2ps
    {{0x5b, 1, 2}},        // vcvttps2dq
    {{0x72, 1, 1}},        // vpslld
    {{0x72, 1, 1}},        // vpsrld
}};
static_assert(kForms.size() ==
              static_cast<int>(Code::kShiftRight) - static_cast<int>(Code::kAdd) + 1);

class Emitter {
 public:
  Emitter(const Loop& loop, std::size_t lanes, std::pmr::vector<std::uint8_t>& code)
      : loop_(loop),
        out_(code, lanes == 16),
        vector_bytes_(static_cast<std::uint8_t>(lanes * sizeof(float))),
        states_(loop.values.size(), code.get_allocator()),
        uses_(loop.values.size(), code.get_allocator()) {}

  bool Run() {
    for (std::uint32_t id = 0; id < loop_.values.size(); ++id) {
      const Value& value = loop_.values[id];
      if (value.code == Code::kConstant)
        states_[id].home = {.base = x86::kRcx, .offset = Bytes(value.detail * kVector)};
      for (const std::uint32_t operand : {value.a, value.b}) {
        if (operand != kNone && !value.uniform) states_[operand].outlasts_prologue = true;
      }
    }
    for (const Leftover& leftover : loop_.leftovers) {
      if (leftover.uniform_value != kNone) states_[leftover.uniform_value].outlasts_prologue = true;
    }

    out_.Bytes({0xf3, 0x0f, 0x1e, 0xfa});  // endbr64
    Section(true);
    out_.Bytes({0x45, 0x31, 0xd2});  // xor r10d, r10d
    const std::size_t top = out_.size();
    Section(false);
    out_.Bytes({0x49, 0x83, 0xc0, vector_bytes_});  // add r8, ...
    out_.Bytes({0x49, 0x83, 0xc2, vector_bytes_});  // add r10, ...
    out_.Bytes({0x4d, 0x39, 0xca, 0x0f, 0x82});     // cmp r10, r9; jb top
    out_.Integer(-static_cast<std::int32_t>(out_.size() + 4 - top));
    // Only now, since the loop may have read what these registers held before.
    for (const auto& [index, value] : loop_.leftovers) {
      if (value != kNone) {
        out_.Vector(kMoveIn, 0, 0, *states_[value].home);
        out_.Vector(kMoveOut, 0, 0, {.base = x86::kRsi, .offset = Bytes(index * kRegisterStride)});
      }
      out_.Bytes({0xc6, 0x82});  // mov byte [rdx + index], ...
      out_.Integer(static_cast<std::int32_t>(index));
      out_.Bytes({static_cast<std::uint8_t>(value != kNone)});
    }
    out_.Bytes({0xc5, 0xf8, 0x77, 0xc3});  // vzeroupper; ret
    return cells_ <= kCells;
  }

 private:
  struct State {
    std::optional<std::uint8_t> vector;
    std::optional<Place> home;  ///< Where it is in memory.
    std::uint32_t next_use = kNone;
    bool outlasts_prologue = false;
  };

  static std::int32_t Bytes(std::size_t floats) {
    return static_cast<std::int32_t>(floats * sizeof(float));
  }

  /// Writes either what comes before the loop or its body. No register is carried between them.
  void Section(bool uniform) {
    holders_.fill(kNone);
    for (State& state : states_)
      state = {.home = state.home, .outlasts_prologue = state.outlasts_prologue};
    const auto belongs = [&](const Value& v) {
      return v.uniform == uniform && v.code != Code::kConstant;
    };
    for (auto id = static_cast<std::uint32_t>(states_.size()); id-- > 0;) {
      const Value& value = loop_.values[id];
      if (!belongs(value)) continue;
      const auto next = [&](std::uint32_t of) {
        return of != kNone ? states_[of].next_use : kNone;
      };
      uses_[id] = {next(value.a), next(value.b)};
      for (const std::uint32_t operand : {value.a, value.b}) {
        if (operand != kNone) states_[operand].next_use = id;
      }
    }
    for (std::uint32_t id = 0; id < states_.size(); ++id) {
      if (!belongs(loop_.values[id])) continue;
      Write(id);
      if (uniform && states_[id].outlasts_prologue) Save(id);
    }
  }

  void Save(std::uint32_t id) {
    State& state = states_[id];
    if (state.home) return;
    state.home = {.base = x86::kRsi, .offset = -Bytes(++cells_ * kVector)};
    out_.Vector(kMoveOut, *state.vector, 0, *state.home);
  }

  /// A register for `id`, taken from the value that is needed last.
  std::uint8_t Claim(std::uint32_t id) {
    const auto registers = std::span(holders_).first(out_.wide() ? 32 : 16);
    const auto victim = std::ranges::max_element(registers, {}, [&](std::uint32_t holder) {
      return holder != kNone ? states_[holder].next_use : kNone;
    });
    if (*victim != kNone) {
      if (states_[*victim].next_use != kNone) Save(*victim);
      states_[*victim].vector.reset();
    }
    *victim = id;
    return states_[id].vector.emplace(static_cast<std::uint8_t>(victim - registers.begin()));
  }

  std::uint8_t InRegister(std::uint32_t id) {
    if (!states_[id].vector) out_.Vector(kMoveIn, Claim(id), 0, *states_[id].home);
    return *states_[id].vector;
  }

  Place Anywhere(std::uint32_t id) {
    return states_[id].vector ? Place{states_[id].vector} : *states_[id].home;
  }

  /// The memory of a bytecode operand: this turn's, or its start.
  Place Locate(std::uint32_t operand, bool this_turn) {
    if (BankOf(operand) == Bank::kRegister) {
      return {.base = x86::kRsi,
              .index = this_turn ? std::uint8_t{x86::kR10} : x86::kNoIndex,
              .offset = Bytes(IndexOf(operand) * kRegisterStride)};
    }
    out_.Bytes({0x48, 0x8b, 0x87});  // mov rax, [rdi + ...]
    out_.Integer(static_cast<std::int32_t>(IndexOf(operand) * sizeof(Binding)));
    return {.base = x86::kRax, .index = this_turn ? std::uint8_t{x86::kR8} : x86::kNoIndex};
  }

  void Write(std::uint32_t id) {
    const Value& value = loop_.values[id];
    if (value.a == kNone) {
      const std::uint8_t target = Claim(id);
      out_.Vector(value.uniform ? kBroadcast : kMoveIn, target, 0,
                  Locate(value.detail, !value.uniform));
      if (value.uniform || BankOf(value.detail) != Bank::kSlot || getenv("NOPF")) return;
      out_.Bytes({0x42, 0x0f, 0x18, 0x8c, 0x00});  // prefetcht0 [rax + r8 + one block]
      return out_.Integer(Bytes(kBlock));
    }
    const auto done_with_operands = [&] {
      states_[value.a].next_use = uses_[id][0];
      if (value.b != kNone) states_[value.b].next_use = uses_[id][1];
    };
    if (value.code == Code::kStore) {
      const std::uint8_t source = InRegister(value.a);
      out_.Vector(kMoveOut, source, 0, Locate(value.detail, true));
      return done_with_operands();
    }
    const Form& form = kForms[static_cast<int>(value.code) - static_cast<int>(Code::kAdd)];
    // Only the last operand may be in memory.
    const bool swap = form.commutes && !states_[value.a].vector;
    const std::uint8_t first = InRegister(swap ? value.b : value.a);
    const Place last = value.b == kNone ? Place{first} : Anywhere(swap ? value.a : value.b);
    done_with_operands();
    const std::uint8_t target = Claim(id);
    const auto immediate = static_cast<std::uint8_t>(value.detail);
    if (value.code >= Code::kShiftLeft) {
      out_.Vector(form.opcode, value.code == Code::kShiftLeft ? 6 : 2, target, last);
      return out_.Bytes({immediate});
    }
    const bool to_mask = value.code == Code::kCompare && out_.wide();
    out_.Vector(form.opcode, to_mask ? 1 : target, value.b != kNone ? first : 0, last);
    if (value.code == Code::kCompare || value.code == Code::kRound) out_.Bytes({immediate});
    if (to_mask) out_.Vector(kMaskToVector, target, 0, {1});
  }

  const Loop& loop_;
  x86::Writer out_;
  std::uint8_t vector_bytes_;
  std::pmr::vector<State> states_;
  std::pmr::vector<std::array<std::uint32_t, 2>> uses_;  // When each one's operands are next read.
  std::array<std::uint32_t, 32> holders_{};
  std::size_t cells_ = 0;
};

}  // namespace

bool Emit(const Loop& loop, std::size_t lanes, std::pmr::vector<std::uint8_t>& code) {
  return Emitter(loop, lanes, code).Run();
}

}  // namespace emberbox::vm::native
