#include <algorithm>
#include <set>
#include <utility>

#include "vm/native/loop.h"

namespace emberbox::vm::native {
namespace {

using Id = std::uint32_t;
using Values = std::pmr::vector<Value>;
using Marks = std::pmr::vector<bool>;

std::array<Id, 3> SourcesOf(const Values& values, Id id) {
  const Value& value = values[id];
  return {value.a, value.b, value.code == Code::kBlend ? id - 1 : kNone};
}

/// Also marks all that leads to a marked value.
Marks WithSources(const Values& values, Marks marks) {
  for (auto id = static_cast<Id>(marks.size()); id-- > 0;) {
    for (const Id source : SourcesOf(values, id)) {
      if (marks[id] && source != kNone) marks[source] = true;
    }
  }
  return marks;
}

/// The stores that need not wait for `slow`, and the loads that must come before those.
Marks Independent(const Values& values, Id slow) {
  std::pmr::memory_resource* const memory = values.get_allocator().resource();

  Marks waits(values.size(), memory);
  Marks free(values.size(), memory);
  std::pmr::map<std::uint32_t, Id> loads(memory);
  std::pmr::set<std::uint32_t> held_up(memory);
  for (Id id = 0; id < values.size(); ++id) {
    const Value& value = values[id];
    waits[id] = id == slow || std::ranges::any_of(SourcesOf(values, id), [&](Id source) {
                  return source != kNone && waits[source];
                });
    if (value.code == Code::kLoad) loads[value.detail] = id;
    if (value.code != Code::kStore) continue;
    if (waits[id]) held_up.insert(value.detail);
    free[id] = !held_up.contains(value.detail);
    if (free[id] && loads.contains(value.detail)) free[loads[value.detail]] = true;
  }
  return free;
}

}  // namespace

void Arrange(Loop& loop) {
  const Values& values = loop.values;
  std::pmr::memory_resource* const memory = values.get_allocator().resource();

  Marks needed(values.size(), memory);
  for (Id id = 0; id < values.size(); ++id) needed[id] = values[id].code == Code::kStore;
  for (const Leftover& leftover : loop.leftovers) {
    if (leftover.uniform_value != kNone) needed[leftover.uniform_value] = true;
  }
  needed = WithSources(values, std::move(needed));

  std::pmr::vector<Value> arranged(memory);
  std::pmr::vector<Id> places(values.size(), kNone, memory);
  const auto follow = [&](Id& id) { id = id != kNone ? places[id] : kNone; };
  const auto place = [&](const Marks& marks) {
    for (Id id = 0; id < values.size(); ++id) {
      if (!marks[id] || places[id] != kNone) continue;
      places[id] = static_cast<Id>(arranged.size());
      follow(arranged.emplace_back(values[id]).a);
      follow(arranged.back().b);
    }
  };
  for (Id id = 0; id < values.size() && arranged.empty(); ++id) {
    if (!needed[id] || values[id].code != Code::kDivide || values[id].uniform) continue;
    Marks division(values.size(), memory);
    division[id] = true;
    place(WithSources(values, std::move(division)));
    place(WithSources(values, Independent(values, id)));
  }
  place(needed);
  for (Leftover& leftover : loop.leftovers) follow(leftover.uniform_value);
  loop.values = std::move(arranged);
}

}  // namespace emberbox::vm::native
