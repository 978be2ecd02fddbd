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
constexpr std::array<Form, 25> kForms{{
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
    {{0xc2}},              // vcmpps
    {{0x65, 2, 1}},        // vblendmps
    {{0x51}},              // vsqrtps
    {{0x08, 3, 1}},        // vroundps
    {{0x5b}},              // vcvtdq2ps
    {{0x5b, 1, 2}},        // vcvttps2dq
    {{0x72, 1, 1}},        // vpslld
    {{0x72, 1, 1}},        // vpsrld
}};
static_assert(kForms.size() ==
              static_cast<int>(Code::kShiftRight) - static_cast<int>(Code::kAdd) + 1);

/// Appends a second body that does `copies` vectors at once, a step of each in turn. One vector's
/// steps mostly wait for each other, which leaves the processor idle.
void AppendInterleaved(std::pmr::vector<Value>& values, std::size_t copies) {
  std::pmr::vector<std::uint32_t> first_copy(values.size(), values.get_allocator());
  for (std::size_t id = 0; id < first_copy.size(); ++id) {
    first_copy[id] = static_cast<std::uint32_t>(values.size());
    for (std::uint8_t copy = 0; copy < copies && !values[id].uniform; ++copy) {
      Value value = values[id];
      value.copy = copy;
      for (std::uint32_t* operand : {&value.a, &value.b}) {
        if (*operand != kNone && !values[*operand].uniform) *operand = first_copy[*operand] + copy;
      }
      values.push_back(value);
    }
  }
}

class Emitter {
 public:
  Emitter(const Loop& loop, std::size_t lanes, std::pmr::vector<std::uint8_t>& code)
      : loop_(loop),
        out_(code, lanes == 16),
        vector_bytes_(static_cast<std::uint8_t>(lanes * sizeof(float))),
        states_(loop.values.size(), code.get_allocator()),
        uses_(loop.values.size(), code.get_allocator()) {}

  /// The values from `interleaved` on are the body for `copies` vectors.
  bool Run(std::uint32_t interleaved, std::size_t copies) {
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
    Section(true, 0, interleaved);
    out_.Bytes({0x45, 0x31, 0xd2});  // xor r10d, r10d
    if (copies > 1) Turns(interleaved, static_cast<std::uint32_t>(states_.size()), copies);
    Turns(0, interleaved, 1);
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
  void Section(bool uniform, std::uint32_t begin, std::uint32_t end) {
    holders_.fill(kNone);
    for (State& state : states_)
      state = {.home = state.home, .outlasts_prologue = state.outlasts_prologue};
    const auto belongs = [&](const Value& v) {
      return v.uniform == uniform && v.code != Code::kConstant;
    };
    for (std::uint32_t id = end; id-- > begin;) {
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
    for (std::uint32_t id = begin; id < end; ++id) {
      if (!belongs(loop_.values[id])) continue;
      Write(id);
      if (uniform && states_[id].outlasts_prologue) Save(id);
    }
  }

  /// A loop over `vectors` a turn, for as long as the last of them starts before the end.
  void Turns(std::uint32_t begin, std::uint32_t end, std::size_t vectors) {
    const auto bytes = static_cast<std::int32_t>(vectors * vector_bytes_);
    out_.Bytes({0xe9});  // jmp test
    out_.Integer(0);
    const std::size_t top = out_.size();
    Section(false, begin, end);
    out_.Bytes({0x49, 0x81, 0xc0});  // add r8, bytes
    out_.Integer(bytes);
    out_.Bytes({0x49, 0x81, 0xc2});  // add r10, bytes
    out_.Integer(bytes);
    out_.AimJumpHere(top);
    out_.Bytes({0x49, 0x8d, 0x82});  // test: lea rax, [r10 + ...]
    out_.Integer(bytes - vector_bytes_);
    out_.Bytes({0x4c, 0x39, 0xc8, 0x0f, 0x82});  // cmp rax, r9; jb top
    out_.Integer(-static_cast<std::int32_t>(out_.size() + 4 - top));
  }

  void Save(std::uint32_t id) {
    State& state = states_[id];
    if (state.home) return;
    // A cell is free again once the varying value in it is dead.
    const auto owners = std::span(owners_).first(std::min(cells_, kCells));
    const auto cell =
        static_cast<std::size_t>(std::ranges::find_if(owners,
                                                      [&](std::uint32_t owner) {
                                                        return !loop_.values[owner].uniform &&
                                                               states_[owner].next_use == kNone &&
                                                               !InUse(owner);
                                                      }) -
                                 owners.begin());
    cells_ += cell == owners.size() ? 1 : 0;
    if (cell < kCells) owners_[cell] = id;
    state.home = {.base = x86::kRsi, .offset = -Bytes((cell + 1) * kVector)};
    out_.Vector(kMoveOut, *state.vector, 0, *state.home);
  }

  /// Whether the instruction that is being written reads it.
  [[nodiscard]] bool InUse(std::uint32_t id) const {
    return id == loop_.values[at_].a || id == loop_.values[at_].b;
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

  /// The memory that a value is loaded from or stored to.
  Place Locate(const Value& value) {
    const std::uint32_t operand = value.detail;
    const bool this_turn = !value.uniform;
    const std::int32_t offset = value.copy * vector_bytes_;
    if (BankOf(operand) == Bank::kRegister) {
      return {.base = x86::kRsi,
              .index = this_turn ? std::uint8_t{x86::kR10} : x86::kNoIndex,
              .offset = Bytes(IndexOf(operand) * kRegisterStride) + offset};
    }
    if (value.copy == 0) {             // The copies follow it at once.
      out_.Bytes({0x48, 0x8b, 0x87});  // mov rax, [rdi + ...]
      out_.Integer(static_cast<std::int32_t>(IndexOf(operand) * sizeof(Binding)));
    }
    return {.base = x86::kRax,
            .index = this_turn ? std::uint8_t{x86::kR8} : x86::kNoIndex,
            .offset = offset};
  }

  void Write(std::uint32_t id) {
    at_ = id;
    const Value& value = loop_.values[id];
    if (value.a == kNone) {
      const std::uint8_t target = Claim(id);
      return out_.Vector(value.uniform ? kBroadcast : kMoveIn, target, 0, Locate(value));
    }
    const auto done_with_operands = [&] {
      states_[value.a].next_use = uses_[id][0];
      if (value.b != kNone) states_[value.b].next_use = uses_[id][1];
    };
    if (value.code == Code::kStore) {
      const std::uint8_t source = InRegister(value.a);
      out_.Vector(kMoveOut, source, 0, Locate(value));
      return done_with_operands();
    }
    const Form& form = kForms[static_cast<int>(value.code) - static_cast<int>(Code::kAdd)];
    // Only the last operand may be in memory.
    const bool swap = form.commutes && !states_[value.a].vector;
    const std::uint8_t first = InRegister(swap ? value.b : value.a);
    const Place last = value.b == kNone ? Place{first} : Anywhere(swap ? value.a : value.b);
    done_with_operands();
    const auto immediate = static_cast<std::uint8_t>(value.detail);
    const unsigned mask = 1U + value.copy;
    if (value.code == Code::kTest) {
      out_.Vector(form.opcode, mask, first, last);
      return out_.Bytes({immediate});
    }
    const std::uint8_t target = Claim(id);
    if (value.code == Code::kBlend) return out_.Vector(form.opcode, target, first, last, mask);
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
  std::array<std::uint32_t, kCells> owners_{};
  std::size_t cells_ = 0;
  std::uint32_t at_ = 0;
};

}  // namespace

bool Emit(Loop loop, std::size_t lanes, std::size_t copies, std::pmr::vector<std::uint8_t>& code) {
  const auto interleaved = static_cast<std::uint32_t>(loop.values.size());
  if (copies > 1) AppendInterleaved(loop.values, copies);
  return Emitter(loop, lanes, code).Run(interleaved, copies);
}

}  // namespace emberbox::vm::native
