#pragma once

#include <algorithm>

#include "vm/native/loop.h"

/// Sets of a loop's values.
namespace emberbox::vm::native {

using Id = std::uint32_t;
using Values = std::pmr::vector<Value>;
using Marks = std::pmr::vector<bool>;

inline Marks NoMarks(const Values& values) {
  Marks marks(values.get_allocator());
  marks.resize(values.size());
  return marks;
}

inline Marks OnlyMark(const Values& values, Id id) {
  Marks marks = NoMarks(values);
  marks[id] = true;
  return marks;
}

inline std::array<Id, 3> SourcesOf(const Values& values, Id id) {
  const Value& value = values[id];
  return {value.a, value.b, value.code == Code::kBlend ? id - 1 : value.c};
}

/// Also marks all that leads to a marked value.
inline Marks WithSources(const Values& values, Marks marks) {
  for (auto id = static_cast<Id>(marks.size()); id-- > 0;) {
    for (const Id source : SourcesOf(values, id)) {
      if (marks[id] && source != kNone) marks[source] = true;
    }
  }
  return marks;
}

/// `slow` and all that must wait for it.
inline Marks Waiting(const Values& values, Id slow) {
  Marks waits = OnlyMark(values, slow);
  for (Id id = slow + 1; id < values.size(); ++id) {
    waits[id] = std::ranges::any_of(SourcesOf(values, id),
                                    [&](Id source) { return source != kNone && waits[source]; });
  }
  return waits;
}

}  // namespace emberbox::vm::native
