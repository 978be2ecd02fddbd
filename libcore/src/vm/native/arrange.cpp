#include <algorithm>
#include <set>
#include <utility>

#include "vm/native/marks.h"

namespace emberbox::vm::native {
namespace {

/// The stores that need not wait for `slow`, and the loads that must come before those.
Marks Independent(const Values& values, Id slow) {
  std::pmr::memory_resource* const memory = values.get_allocator().resource();

  const Marks waits = Waiting(values, slow);
  Marks free = NoMarks(values);
  std::pmr::map<std::uint32_t, Id> loads(memory);
  std::pmr::set<std::uint32_t> held_up(memory);
  for (Id id = 0; id < values.size(); ++id) {
    const Value& value = values[id];
    if (value.code == Code::kLoad) loads[value.detail] = id;
    // What goes into records can be worked out meanwhile, though they cannot yet be written.
    free[id] = value.Transposes() && !waits[id];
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

  Marks needed = NoMarks(values);
  for (Id id = 0; id < values.size(); ++id) needed[id] = values[id].IsStore();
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
      follow(arranged.back().c);
    }
  };
  for (Id id = 0; id < values.size() && arranged.empty(); ++id) {
    if (!needed[id] || values[id].code != Code::kDivide || values[id].uniform) continue;
    place(WithSources(values, OnlyMark(values, id)));
    place(WithSources(values, Independent(values, id)));
  }
  place(needed);
  for (Leftover& leftover : loop.leftovers) follow(leftover.uniform_value);
  loop.values = std::move(arranged);
}

}  // namespace emberbox::vm::native
