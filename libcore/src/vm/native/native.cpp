#include "vm/native/native.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <new>
#include <string_view>

#include "platform/pages.h"
#include "vm/native/loop.h"

namespace emberbox::vm {
namespace native {
namespace {

constexpr std::uint32_t kRunsBeforeCompiling = 16;
constexpr std::size_t kMostVariants = 24;
constexpr std::size_t kMostInstructions = 20'000;
constexpr std::size_t kLongestLoop = 160;

/// Compiling may happen in the middle of a game's frame, so it leaves the game's heap alone.
class PageResource final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    if (void* first = pages::Map(bytes)) return first;
    throw std::bad_alloc();
  }
  void do_deallocate(void* first, std::size_t bytes, std::size_t /*alignment*/) override {
    pages::Unmap(first, bytes);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

bool IsAllowed() {
#if defined(__x86_64__) && defined(__unix__)
  static const char* const kSetting = std::getenv("EMBERBOX_JIT");
  return kSetting == nullptr || std::string_view(kSetting) != "0";
#else
  return false;
#endif
}

struct Draft {
  std::uint32_t begin;
  std::uint32_t end;
  bool lowered;
  std::size_t offset = 0;  ///< In the code.
};

/// Cuts the program into loops and interpreted stretches, and finds what passes between them.
std::pmr::vector<Draft> Divide(Context& context) {
  const std::vector<Instruction>& code = context.program.code;
  std::pmr::vector<Draft> drafts(context.memory);
  std::pmr::vector<std::uint32_t> writers(context.program.registers, context.memory);
  context.uniform.resize(context.program.registers);
  context.escapes.resize(code.size());
  for (std::uint32_t at = 0; at < code.size(); ++at) {
    const Instruction& instruction = code[at];
    const bool lowered = CanLower(context, instruction);
    if (drafts.empty() || drafts.back().lowered != lowered ||
        at - drafts.back().begin == kLongestLoop) {
      drafts.push_back({at, at, lowered});
    }
    ++drafts.back().end;
    const std::array operands{instruction.a, instruction.b, instruction.c};
    for (const std::uint32_t operand : std::span(operands).first(OperandCount(instruction.op))) {
      if (BankOf(operand) != Bank::kRegister) continue;
      const std::uint32_t writer = writers[IndexOf(operand)];
      if (writer < drafts.back().begin) context.escapes[writer] = 1;
    }
    if (BankOf(instruction.target) == Bank::kRegister) writers[IndexOf(instruction.target)] = at;
  }
  if (context.WritesRecords() && !drafts.back().lowered)
    drafts.push_back({drafts.back().end, drafts.back().end, true});
  return drafts;
}

/// Follows which registers the interpreter will leave uniform.
void Skip(Context& context, const Draft& draft) {
  for (std::size_t at = draft.begin; at < draft.end; ++at) {
    const Instruction& instruction = context.program.code[at];
    if (BankOf(instruction.target) != Bank::kRegister) continue;
    const std::array operands{instruction.a, instruction.b, instruction.c};
    context.uniform[IndexOf(instruction.target)] = static_cast<std::uint8_t>(
        std::ranges::all_of(std::span(operands).first(OperandCount(instruction.op)),
                            [&](std::uint32_t operand) { return context.IsUniform(operand); }));
  }
}

std::size_t RoundUp(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// Lays out the variant, its lists and its pool, and then on new pages its code.
Variant* Install(const Context& context, std::span<const Draft> drafts,
                 std::span<const std::uint8_t> code, Target target) {
  const std::size_t ones_at = sizeof(Variant) + drafts.size() * sizeof(Stretch);
  const std::size_t kinds_at = ones_at + context.ones.size() * sizeof(std::uint32_t);
  const std::size_t pool_at = RoundUp(kinds_at + context.bindings.size(), sizeof(PoolEntry));
  const std::size_t code_at =
      RoundUp(pool_at + context.pool.size() * sizeof(PoolEntry), pages::kSize);
  const std::size_t bytes = RoundUp(code_at + code.size() + 1, pages::kSize);
  std::byte* const base = pages::Map(bytes);
  if (base == nullptr) return nullptr;
  auto* const stretches = reinterpret_cast<Stretch*>(base + sizeof(Variant));
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    const auto function = reinterpret_cast<Function>(base + code_at + drafts[i].offset);
    stretches[i] = {drafts[i].lowered ? function : nullptr, drafts[i].begin, drafts[i].end};
  }
  auto* const ones = reinterpret_cast<std::uint32_t*>(base + ones_at);
  std::ranges::copy(context.ones, ones);
  auto* const kinds = reinterpret_cast<Binding::Kind*>(base + kinds_at);
  std::ranges::transform(context.bindings, kinds, &Binding::kind);
  for (const auto& [entry, index] : context.pool)
    std::memcpy(base + pool_at + index * sizeof(entry), entry.data(), sizeof(entry));
  std::ranges::copy(code, reinterpret_cast<std::uint8_t*>(base + code_at));
  if (!pages::Seal(base + code_at, bytes - code_at)) {
    pages::Unmap(base, bytes);
    return nullptr;
  }
  const std::size_t most = context.uses_block ? kBlock : std::numeric_limits<std::size_t>::max();
  return new (base) Variant{.bytes = bytes,
                            .target = target,
                            .for_many = context.for_many,
                            .trusts_ones = context.trusts_ones,
                            .kinds = {kinds, context.bindings.size()},
                            .ones = {ones, context.ones.size()},
                            .switches = context.switches,
                            .stretches = {stretches, drafts.size()},
                            .pool = base + pool_at,
                            .most_at_once = drafts.size() == 1 && drafts[0].lowered ? most : 0};
}

Variant* Compile(const Program& program, std::span<const Binding> bindings, Target target,
                 bool for_many, bool trusts_ones) {
  const auto repeats = [](const Instruction& i) { return i.op == Op::kRepeat; };
  if (!IsAllowed() || program.code.size() > kMostInstructions ||
      std::ranges::any_of(program.code, repeats)) {
    return nullptr;
  }
  try {
    PageResource pages;
    std::pmr::monotonic_buffer_resource arena(std::size_t{256} << 10, &pages);
    Context context{.program = program,
                    .bindings = bindings,
                    .lanes = target.simd == Simd::kAvx512 ? 16U : 8U,
                    .access = target.access,
                    .for_many = for_many,
                    .trusts_ones = trusts_ones,
                    .memory = &arena};
    std::pmr::vector<Draft> drafts = Divide(context);
    std::pmr::vector<std::uint8_t> code(&arena);
    for (Draft& draft : drafts) {
      draft.offset = code.size();
      if (!draft.lowered) {
        Skip(context, draft);
      } else if (!Emit(context, Lower(context, draft.begin, draft.end), code)) {
        return nullptr;
      }
    }
    return Install(context, drafts, code, target);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

bool SuitsKinds(const Variant& variant, std::span<const Binding> bindings) {
  unsigned differences = 0;
  for (std::size_t i = 0; i < bindings.size(); ++i)
    differences |=
        static_cast<unsigned>(variant.kinds[i]) ^ static_cast<unsigned>(bindings[i].kind);
  return differences == 0;
}

}  // namespace

const Variant* Find(const Program& program, std::span<const Binding> bindings, Target target,
                    std::size_t count) {
  if (target.simd != Simd::kAvx2 && target.simd != Simd::kAvx512) return nullptr;
  if (program.code.empty() || (target.access.output != Access::Output::kSlots && !program.record))
    return nullptr;
  bindings = bindings.first(program.slots.size());
  MachineCode& cache = program.machine_code;
  bool trusts_ones = true;  // Until one of them has changed.
  for (const Variant* known = cache.newest.load(); known != nullptr; known = known->next) {
    if (known->target != target || !SuitsKinds(*known, bindings)) continue;
    if (known->SuitsValues(bindings.data(), count)) return known;
    trusts_ones = trusts_ones && known->trusts_ones && known->SuitsOnes(bindings.data());
  }
  if (cache.closed.load() || ++cache.misses % kRunsBeforeCompiling != 0) return nullptr;
  Variant* const variant = Compile(program, bindings, target, count >= kMany, trusts_ones);
  if (variant != nullptr) {
    while (!cache.newest.compare_exchange_weak(variant->next, variant)) {
    }
  }
  if (variant == nullptr || cache.variants() >= kMostVariants) cache.closed = true;
  return variant;
}

}  // namespace native

void MachineCode::Clear() {
  for (const native::Variant* variant = newest.exchange(nullptr); variant != nullptr;) {
    const native::Variant* const next = variant->next;
    pages::Unmap(const_cast<native::Variant*>(variant), variant->bytes);
    variant = next;
  }
  closed = false;
}

std::size_t MachineCode::variants() const {
  std::size_t count = 0;
  for (const native::Variant* v = newest.load(); v != nullptr; v = v->next) ++count;
  return count;
}

}  // namespace emberbox::vm
