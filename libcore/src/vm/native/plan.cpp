#include <algorithm>
#include <utility>

#include "vm/native/loop.h"

namespace emberbox::vm::native {
namespace {

using Id = std::uint32_t;
using Ids = std::pmr::vector<Id>;
using Tally = std::pmr::map<Id, std::size_t>;

/// Those that were counted, the commonest first.
Ids Ranked(const Tally& tally) {
  Ids ranked(tally.get_allocator());
  for (const auto& [id, count] : tally) ranked.push_back(id);
  std::ranges::sort(
      ranked, [&](Id a, Id b) { return std::pair(tally.at(b), a) < std::pair(tally.at(a), b); });
  return ranked;
}

void MarkLoadsThatStay(std::pmr::vector<Value>& values, const Body& body, const Ids& last_uses) {
  std::pmr::map<std::uint32_t, Id> first_stores(values.get_allocator());
  for (Id id = body.begin; id < body.end; ++id) {
    if (values[id].code == Code::kStore) first_stores.try_emplace(values[id].detail, id);
  }
  for (Id id = body.begin; id < body.end; ++id) {
    if (values[id].code != Code::kLoad) continue;
    const auto store = first_stores.find(values[id].detail);
    values[id].stays = store == first_stores.end() || last_uses[id] < store->second;
  }
}

/// The most results that one vector needs at once.
std::size_t Pressure(const std::pmr::vector<Value>& values, const Body& body,
                     const Ids& last_uses) {
  Ids endings(values.size(), values.get_allocator());
  std::size_t alive = 0;
  std::size_t most = 1;
  for (Id id = body.begin; id < body.end; ++id) {
    const Value& value = values[id];
    alive -= endings[id];
    if (value.uniform || value.stays || last_uses[id] == 0) continue;
    ++endings[last_uses[id]];
    most = std::max(most, ++alive);
  }
  return most;
}

}  // namespace

Plan MakePlan(const Context& context, Loop& loop, const Body& body) {
  std::pmr::vector<Value>& values = loop.values;
  Ids last_uses(values.size(), context.memory);
  Tally uniforms(context.memory);
  Tally bindings(context.memory);
  bool uses_block = false;
  for (Id id = body.begin; id < body.end; ++id) {
    const Value& value = values[id];
    if (value.uniform) continue;
    for (const Id operand : value.operands()) {
      if (operand == kNone) continue;
      last_uses[operand] = id;
      if (values[operand].uniform) ++uniforms[operand];
    }
    if (value.code == Code::kLoad || value.code == Code::kStore) {
      const bool is_slot = BankOf(value.detail) == Bank::kSlot;
      if (is_slot) ++bindings[IndexOf(value.detail)];
      uses_block |=
          !is_slot || context.bindings[IndexOf(value.detail)].kind != Binding::Kind::kLanes;
    } else if (value.IsStore()) {
      ++bindings[static_cast<Id>(context.bindings.size())];
    }
  }
  MarkLoadsThatStay(values, body, last_uses);

  const std::size_t registers = 2 * context.lanes;
  const std::size_t pressure = Pressure(values, body, last_uses);
  Plan plan{1, Ranked(uniforms), Ranked(bindings), uses_block};
  // A few spills cost less than the waiting that more copies fill.
  if (context.for_many) plan.copies = context.lanes == 16 || 8 * pressure <= 3 * registers ? 4 : 2;
  const std::size_t taken = std::min(plan.copies * pressure + 2, registers);
  plan.vectors.resize(context.for_many ? std::min(plan.vectors.size(), registers - taken) : 0);
  return plan;
}

}  // namespace emberbox::vm::native
