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
constexpr Opcode kStreamOut{0x2b};
constexpr Opcode kBroadcast{0x18, 2, 1};
constexpr Opcode kMaskToVector{0x38, 2, 2};

/// These hold the addresses of the busiest bindings. The rest take turns in rax.
constexpr std::array kPointers{x86::kRdx, x86::kR11, x86::kRbx, x86::kRbp, x86::kR12,
                               x86::kR13, x86::kR14, x86::kR15, x86::kRax};

struct Form {
  Opcode opcode;
  bool commutes = false;
};

/// From Code::kAdd on.
constexpr std::array<Form, 35> kForms{{
    {{0x58}, true},        // vaddps
    {{0x5c}},              // vsubps
    {{0x59}, true},        // vmulps
    {{0x5e}},              // vdivps
    {{0x5d}},              // vminps
    {{0x5f}},              // vmaxps
    {{0x54}, true},        // vandps
    {{0x56}, true},        // vorps
    {{0x57}, true},        // vxorps
    {{0xfe, 1, 1}, true},  // vpaddd
    {{0xfa, 1, 1}},        // vpsubd
    {{0x40, 2, 1}, true},  // vpmulld
    {{0x3b, 2, 1}, true},  // vpminud
    {{0x16, 2, 1}},        // vpermps
    {{0x0c, 2, 1}},        // vpermilps
    {{0x77, 2, 1}},        // vpermi2ps
    {{0x00, 2, 1}},        // vpshufb
    {{0x14}},              // vunpcklps
    {{0x15}},              // vunpckhps
    {{0x6b, 1, 1}},        // vpackssdw
    {{0x67, 1, 1}},        // vpackuswb
    {{0xc6}},              // vshufps
    {{0x06, 3, 1}},        // vperm2f128
    {{0x23, 3, 1}},        // vshuff32x4
    {{0xc2}},              // vcmpps
    {{0xc2}},              // vcmpps
    {{0x65, 2, 1}},        // vblendmps
    {{0x4a, 3, 1}},        // vblendvps
    {{0x51}},              // vsqrtps
    {{0x08, 3, 1}},        // vroundps
    {{0x5b}},              // vcvtdq2ps
    {{0x5b, 1, 2}},        // vcvttps2dq
    {{0x5b, 1, 1}},        // vcvtps2dq
    {{0x72, 1, 1}},        // vpslld
    {{0x72, 1, 1}},        // vpsrld
}};
static_assert(kForms.size() ==
              static_cast<int>(Code::kShiftRight) - static_cast<int>(Code::kAdd) + 1);

/// Appends a body that does `copies` vectors at once, a step of each in turn.
Body AppendInterleaved(std::pmr::vector<Value>& values, const Body& body, std::size_t copies) {
  const auto begin = static_cast<std::uint32_t>(values.size());
  std::pmr::vector<std::uint32_t> first_copy(body.end, values.get_allocator());
  for (std::size_t id = body.begin; id < body.end; ++id) {
    first_copy[id] = static_cast<std::uint32_t>(values.size());
    for (std::uint8_t copy = 0; copy < copies && !values[id].uniform; ++copy) {
      Value value = values[id];
      value.copy = copy;
      for (std::uint32_t* operand : {&value.a, &value.b, &value.c}) {
        if (*operand != kNone && !values[*operand].uniform) *operand = first_copy[*operand] + copy;
      }
      values.push_back(value);
    }
  }
  return {begin, static_cast<std::uint32_t>(values.size())};
}

/// The predicate of vcmpps that holds with the operands exchanged.
std::uint8_t Mirrored(std::uint8_t predicate) {
  return predicate > 0x10 ? static_cast<std::uint8_t>(0x2f - predicate) : predicate;
}

/// In the loop, r8 counts the bytes of all lanes so far, r10 those of the block, and r9 is where r8
/// ends.
class Emitter {
 public:
  Emitter(const Context& context, const Loop& loop, const Plan& plan,
          std::pmr::vector<std::uint8_t>& code)
      : context_(context),
        loop_(loop),
        plan_(plan),
        out_(code, context.lanes == 16),
        vector_bytes_(Bytes(context.lanes)),
        states_(loop.values.size(), code.get_allocator()),
        uses_(loop.values.size(), code.get_allocator()) {}

  /// `many` is for all the plan's copies, and its `start` may be empty.
  bool Run(const Body& single, const Pipeline& many) {
    for (std::uint32_t id = 0; id < loop_.values.size(); ++id) {
      const Value& value = loop_.values[id];
      if (value.code == Code::kConstant) states_[id].home = InPool(value.detail);
      for (const std::uint32_t operand : value.operands()) {
        if (operand != kNone && !value.uniform) states_[operand].outlasts_prologue = true;
      }
    }
    out_.Bytes({0xf3, 0x0f, 0x1e, 0xfa});  // endbr64
    for (const auto& [index, value] : loop_.leftovers) {
      if (value != kNone) states_[value].outlasts_prologue = true;
      out_.Bytes({0xc6, 0x82});  // mov byte [rdx + index], ...
      out_.Integer(static_cast<std::int32_t>(index));
      out_.Bytes({static_cast<std::uint8_t>(value != kNone)});
    }
    Section(true, single);
    Pin();
    if (context_.access.backwards) {
      out_.Add(x86::kR9, vector_bytes_ - 1);
      out_.Bytes({0x49, 0x83, 0xe1, static_cast<std::uint8_t>(-vector_bytes_)});  // and r9, ...
      // mov r10, r9; mov r9, r8; add r8, r10
      out_.Bytes({0x4d, 0x89, 0xca, 0x4d, 0x89, 0xc1, 0x4d, 0x01, 0xd0});
      if (plan_.copies > 1) TurnsBack(many.steady, plan_.copies);
      TurnsBack(single, 1);
    } else {
      out_.Bytes({0x45, 0x31, 0xd2, 0x4d, 0x01, 0xc1});  // xor r10d, r10d; add r9, r8
      if (plan_.copies > 1) Turns(many, plan_.copies);
      Turns({{}, single}, 1);
    }
    // Only now, since the loop may have read what these registers held before.
    for (const auto& [index, value] : loop_.leftovers) {
      if (value == kNone) continue;
      out_.Vector(kMoveIn, 0, 0, *states_[value].home);
      out_.Vector(kMoveOut, 0, 0, {.base = x86::kRsi, .offset = Bytes(index * kRegisterStride)});
    }
    for (std::size_t i = pointers_.size(); i-- > 0;) {
      if (BelongsToCaller(kPointers[i])) out_.Pop(kPointers[i]);
    }
    out_.Bytes({0xc5, 0xf8, 0x77, 0xc3});  // vzeroupper; ret
    return cells_ <= kCells - kMostCarried * plan_.copies;
  }

 private:
  struct State {
    std::optional<std::uint8_t> vector;
    std::optional<Place> home;  ///< Where it is in memory, unless it is a load that stays.
    std::uint32_t next_use = kNone;
    bool outlasts_prologue = false;
  };

  static std::int32_t Bytes(std::size_t floats) {
    return static_cast<std::int32_t>(floats * sizeof(float));
  }

  static Place InPool(std::uint32_t entry) {
    return {.base = x86::kRcx, .offset = Bytes(entry * kVector)};
  }

  static Place AddressOf(std::size_t binding) {
    return {.base = x86::kRdi, .offset = static_cast<std::int32_t>(binding * sizeof(Binding))};
  }

  /// Loads what the loop keeps in registers. Its vectors take the highest.
  void Pin() {
    const std::size_t wanted = plan_.bindings.size();
    const std::size_t count = wanted <= kPointers.size() ? wanted : kPointers.size() - 1;
    pointers_ = std::span(plan_.bindings)
                    .first(context_.for_many ? count : std::min<std::size_t>(count, 2));
    for (std::size_t i = 0; i < pointers_.size(); ++i) {
      if (BelongsToCaller(kPointers[i])) out_.Push(kPointers[i]);
      out_.Load(kPointers[i], AddressOf(pointers_[i]));
    }
    pinned_ = plan_.vectors;
    for (std::size_t i = 0; i < pinned_.size(); ++i)
      out_.Vector(kMoveIn, PinnedRegister(i), 0, *states_[pinned_[i]].home);
  }

  [[nodiscard]] std::uint8_t PinnedRegister(std::size_t index) const {
    return static_cast<std::uint8_t>(2 * context_.lanes - 1 - index);
  }

  /// Writes either what comes before the loop or its body. Only pinned registers reach a body.
  void Section(bool uniform, const Body& body) {
    const auto [begin, end] = body;
    holders_.fill(kNone);
    pointed_at_ = kNone;
    for (State& state : states_)
      state = {.home = state.home, .outlasts_prologue = state.outlasts_prologue};
    for (std::size_t i = 0; i < pinned_.size(); ++i) states_[pinned_[i]].vector = PinnedRegister(i);
    const auto belongs = [&](const Value& v) {
      return v.uniform == uniform && v.code != Code::kConstant;
    };
    for (std::uint32_t id = end; id-- > begin;) {
      const Value& value = loop_.values[id];
      if (!belongs(value)) continue;
      const auto next = [&](std::uint32_t of) {
        return of != kNone ? states_[of].next_use : kNone;
      };
      uses_[id] = {next(value.a), next(value.b), next(value.c)};
      for (const std::uint32_t operand : value.operands()) {
        if (operand != kNone) states_[operand].next_use = id;
      }
    }
    for (std::uint32_t id = begin; id < end; ++id) {
      if (!belongs(loop_.values[id])) continue;
      Write(id);
      if (uniform && states_[id].outlasts_prologue) Save(id);
    }
  }

  /// Compares r8 with r9.
  void JumpIf(x86::Condition condition, std::size_t to) {
    out_.Bytes({0x4d, 0x39, 0xc8, 0x0f, condition});
    out_.Integer(-static_cast<std::int32_t>(out_.size() + 4 - to));
  }

  void Move(std::int32_t bytes) {
    if (plan_.uses_block) out_.Add(x86::kR10, bytes);
    out_.Add(x86::kR8, bytes);
  }

  /// A loop over `vectors` a turn, for as long as the last that it reads starts before the end.
  void Turns(const Pipeline& bodies, std::size_t vectors) {
    const auto bytes = static_cast<std::int32_t>(vectors) * vector_bytes_;
    const bool looks_ahead = bodies.start.begin != bodies.start.end;
    const std::int32_t margin = bytes * (looks_ahead ? 2 : 1) - vector_bytes_;
    out_.Add(x86::kR9, -margin);
    JumpIf(x86::kNotLess, 0);
    const std::size_t skip = out_.size();
    if (looks_ahead) Section(false, bodies.start);
    const std::size_t top = out_.size();
    Section(false, bodies.steady);
    Move(bytes);
    JumpIf(x86::kLess, top);
    out_.AimJumpHere(skip);
    out_.Add(x86::kR9, margin);
  }

  void TurnsBack(const Body& body, std::size_t vectors) {
    const auto bytes = static_cast<std::int32_t>(vectors) * vector_bytes_;
    out_.Add(x86::kR9, bytes);
    JumpIf(x86::kLess, 0);
    const std::size_t top = out_.size();
    Move(-bytes);
    Section(false, body);
    JumpIf(x86::kNotLess, top);
    out_.AimJumpHere(top);
    out_.Add(x86::kR9, -bytes);
  }

  void Save(std::uint32_t id) {
    State& state = states_[id];
    if (state.home || loop_.values[id].stays) return;
    // A cell is free again once the varying value in it is dead.
    const auto is_dead = [&](std::uint32_t owner) {
      return !loop_.values[owner].uniform && states_[owner].next_use == kNone && !InUse(owner);
    };
    const auto owners = std::span(owners_).first(std::min(cells_, kCells));
    const auto cell =
        static_cast<std::size_t>(std::ranges::find_if(owners, is_dead) - owners.begin());
    cells_ += cell == owners.size() ? 1 : 0;
    if (cell < kCells) owners_[cell] = id;
    state.home = {.base = x86::kRsi, .offset = -Bytes((cell + 1) * kVector)};
    out_.Vector(kMoveOut, *state.vector, 0, *state.home);
  }

  /// Whether the instruction that is being written reads it.
  [[nodiscard]] bool InUse(std::uint32_t id) const {
    return std::ranges::count(loop_.values[at_].operands(), id) > 0;
  }

  [[nodiscard]] std::uint32_t NextUse(std::uint32_t holder) const {
    return holder != kNone ? states_[holder].next_use : kNone;
  }

  /// The holder of the register that is needed last.
  std::uint32_t& Victim() {
    return *std::ranges::max_element(std::span(holders_).first(2 * context_.lanes - pinned_.size()),
                                     {}, [&](std::uint32_t holder) { return NextUse(holder); });
  }

  std::uint8_t Claim(std::uint32_t id) {
    std::uint32_t& victim = Victim();
    if (NextUse(victim) != kNone) Save(victim);
    if (victim != kNone) states_[victim].vector.reset();
    victim = id;
    return states_[id].vector.emplace(static_cast<std::uint8_t>(&victim - holders_.data()));
  }

  Place HomeOf(std::uint32_t id) {
    return loop_.values[id].stays ? Locate(loop_.values[id]) : *states_[id].home;
  }

  std::uint8_t InRegister(std::uint32_t id) {
    if (states_[id].vector) return *states_[id].vector;
    const std::uint8_t target = Claim(id);
    out_.Vector(kMoveIn, target, 0, HomeOf(id));
    return target;
  }

  /// For an operand that is next read at `again`. It is loaded if that saves loading it twice.
  Place Anywhere(std::uint32_t id, std::uint32_t again) {
    const bool worth_loading = again != kNone && NextUse(Victim()) == kNone;
    return states_[id].vector || worth_loading ? Place{InRegister(id)} : HomeOf(id);
  }

  x86::Gpr PointerTo(std::size_t binding) {
    const auto pinned = std::ranges::find(pointers_, binding);
    if (pinned != pointers_.end()) return kPointers[pinned - pointers_.begin()];
    if (std::exchange(pointed_at_, binding) != binding) out_.Load(x86::kRax, AddressOf(binding));
    return x86::kRax;
  }

  /// The memory that a value is loaded from or stored to.
  Place Locate(const Value& value) {
    if (value.code == Code::kCarried || value.code == Code::kCarry) {  // In the last cells.
      const std::size_t cell = kCells - value.detail * plan_.copies - value.copy;
      return {.base = x86::kRsi, .offset = -Bytes(cell * kVector)};
    }
    const std::size_t vector = value.copy + (value.early ? plan_.copies : 0);
    const std::uint32_t index = IndexOf(value.detail);
    const bool is_slot = BankOf(value.detail) == Bank::kSlot;
    const bool all_lanes = is_slot && context_.bindings[index].kind == Binding::Kind::kLanes;
    return {
        .base = is_slot ? PointerTo(index) : x86::kRsi,
        .index = value.uniform ? x86::kNoIndex : (all_lanes ? x86::kR8 : x86::kR10),
        .offset = (is_slot ? 0 : Bytes(index * kRegisterStride)) + Bytes(vector * context_.lanes)};
  }

  void Load(std::uint32_t id) {
    const Value& value = loop_.values[id];
    if (value.stays) return;
    const std::uint8_t target = Claim(id);
    out_.Vector(value.uniform ? kBroadcast : kMoveIn, target, 0, Locate(value));
  }

  void Store(const Value& value) {
    const std::uint8_t source = InRegister(value.a);
    if (value.code != Code::kStoreRecords) return out_.Vector(kMoveOut, source, 0, Locate(value));
    const Place place{
        .base = PointerTo(context_.bindings.size()),
        .index = x86::kR8,
        .offset = Bytes(value.copy * RecordLayout::kWords * context_.lanes + value.detail),
        .shift = 3};
    const bool streams = context_.access.output == Access::Output::kRecordsPastCache;
    out_.Vector(streams ? kStreamOut : kMoveOut, source, 0, place);
  }

  void Write(std::uint32_t id) {
    at_ = id;
    const Value& value = loop_.values[id];
    if (value.a == kNone) return Load(id);
    const auto done_with_operands = [&] {
      states_[value.a].next_use = uses_[id][0];
      if (value.b != kNone) states_[value.b].next_use = uses_[id][1];
      if (value.c != kNone) states_[value.c].next_use = uses_[id][2];
    };
    if (value.IsStore() || value.code == Code::kCarry) {
      Store(value);
      return done_with_operands();
    }
    const Form& form = kForms[static_cast<int>(value.code) - static_cast<int>(Code::kAdd)];
    const bool compares = value.code == Code::kCompare || value.code == Code::kTest;
    // Only the last operand may be in memory.
    const bool swap = (form.commutes || compares) && !states_[value.a].vector;
    const std::uint8_t first = InRegister(swap ? value.b : value.a);
    const std::uint8_t third = value.c != kNone ? InRegister(value.c) : 0;
    const Place last = value.b == kNone
                           ? Place{first}
                           : Anywhere(swap ? value.a : value.b, uses_[id][swap ? 0 : 1]);
    if (value.code == Code::kPermuteTwo) {
      // It overwrites its indices, whose register must be neither operand's.
      const std::uint8_t indices = Claim(id);
      out_.Vector(kMoveIn, indices, 0, InPool(value.detail));
      out_.Vector(form.opcode, indices, first, last);
      return done_with_operands();
    }
    done_with_operands();
    auto immediate = static_cast<std::uint8_t>(value.detail);
    if (value.c != kNone) immediate = static_cast<std::uint8_t>(third << 4);
    if (compares && swap) immediate = Mirrored(immediate);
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
    const bool to_mask = compares && out_.wide();
    out_.Vector(form.opcode, to_mask ? 1 : target, value.b != kNone ? first : 0, last);
    if ((value.code >= Code::kShuffle && value.code <= Code::kCompare) ||
        value.code == Code::kRound || value.code == Code::kBlendBySign)
      out_.Bytes({immediate});
    if (to_mask) out_.Vector(kMaskToVector, target, 0, {1});
  }

  const Context& context_;
  const Loop& loop_;
  const Plan& plan_;
  x86::Writer out_;
  std::int32_t vector_bytes_;
  std::pmr::vector<State> states_;
  std::pmr::vector<std::array<std::uint32_t, 3>> uses_;  // When each one's operands are next read.
  std::span<const std::uint32_t> pinned_;
  std::span<const std::uint32_t> pointers_;  // The bindings in kPointers.
  std::array<std::uint32_t, 32> holders_{};
  std::array<std::uint32_t, kCells> owners_{};
  std::size_t cells_ = 0;
  std::uint32_t at_ = 0;
  std::size_t pointed_at_ = kNone;  // The binding in rax.
};

}  // namespace

bool Emit(Context& context, Loop loop, std::pmr::vector<std::uint8_t>& code) {
  const Body single{0, static_cast<std::uint32_t>(loop.values.size())};
  Plan plan = MakePlan(context, loop, single);
  context.uses_block |= plan.uses_block;
  Pipeline many{{}, single};
  if (plan.copies == 2 && !context.access.backwards) many = AppendPipeline(loop).value_or(many);
  if (many.steady.begin != 0) plan.vectors = MakePlan(context, loop, many.steady).vectors;
  if (plan.copies > 1) {
    for (Body* body : {&many.start, &many.steady})
      *body = AppendInterleaved(loop.values, *body, plan.copies);
  }
  return Emitter(context, loop, plan, code).Run(single, many);
}

}  // namespace emberbox::vm::native
