// Most of a draw waits for one division, of age by lifetime, and for the search that follows it.
// Starting those a turn early lets the processor do them beside the last turn's work.

#include "vm/native/marks.h"

namespace emberbox::vm::native {
namespace {

using Ids = std::pmr::vector<Id>;

constexpr std::size_t kMostEarly = 20;
constexpr std::size_t kLeastWaiting = 40;

/// Work that can be done early, and those of its results that the rest needs.
struct Head {
  Marks members;
  Ids carried;
};

Head HeadEndingAt(const Values& values, const Marks& waits, Id last) {
  Head head{WithSources(values, OnlyMark(values, last)), Ids(values.get_allocator())};
  for (Id id = 0; id < values.size(); ++id) {
    for (const Id source : values[id].operands()) {
      const bool crosses = source != kNone && head.members[source] && !head.members[id];
      // What does not wait is quick to work out again.
      if (crosses && waits[source] && std::ranges::count(head.carried, source) == 0)
        head.carried.push_back(source);
    }
  }
  return head;
}

std::size_t CountVarying(const Values& values, const Marks& marks) {
  std::size_t count = 0;
  for (Id id = 0; id < marks.size(); ++id) count += marks[id] && !values[id].uniform ? 1 : 0;
  return count;
}

/// Appends copies of a loop's varying values, in any order that puts sources first.
class Copier {
 public:
  Copier(Values& values, std::size_t originals)
      : values_(values), copies_(originals, kNone, values.get_allocator()) {}

  void Copy(Id id, bool early) {
    Value value = values_[id];
    value.early = early;
    for (Id* operand : {&value.a, &value.b, &value.c}) {
      if (*operand != kNone && !values_[*operand].uniform) *operand = copies_[*operand];
    }
    Add(id, value);
  }

  void Add(Id id, const Value& value) {
    copies_[id] = static_cast<Id>(values_.size());
    values_.push_back(value);
  }

  void Carry(const Ids& carried) {
    for (Id cell = 0; cell < carried.size(); ++cell)
      values_.push_back({Code::kCarry, copies_[carried[cell]], kNone, cell});
  }

 private:
  Values& values_;
  Ids copies_;
};

/// What is left for the turn itself: first the work that was waiting, while few registers are
/// taken.
Ids Remainder(const Values& values, const Marks& waits, const Head& head) {
  Values cut(values, values.get_allocator());
  for (const Id id : head.carried) cut[id] = {.uniform = true};
  Marks first = NoMarks(cut);
  Marks all = NoMarks(cut);
  for (Id id = 0; id < cut.size(); ++id) {
    all[id] = cut[id].IsStore();
    first[id] = waits[id] && !head.members[id] && !cut[id].IsStore() && !cut[id].Transposes();
  }
  first = WithSources(cut, std::move(first));
  all = WithSources(cut, std::move(all));
  Ids order(values.get_allocator());
  for (const bool wanted : {true, false}) {
    for (Id id = 0; id < cut.size(); ++id) {
      if (all[id] && first[id] == wanted && !cut[id].uniform) order.push_back(id);
    }
  }
  return order;
}

}  // namespace

std::optional<Pipeline> AppendPipeline(Loop& loop) {
  Values& values = loop.values;
  const auto size = static_cast<Id>(values.size());
  const auto division = static_cast<Id>(
      std::ranges::find_if(values,
                           [](const Value& v) { return v.code == Code::kDivide && !v.uniform; }) -
      values.begin());
  if (division == size) return std::nullopt;
  const Marks waits = Waiting(values, division);
  if (CountVarying(values, waits) < kLeastWaiting) return std::nullopt;
  std::optional<Head> head;
  for (Id id = division, tried = 0; id < size && tried < kMostEarly; ++id) {
    if (!waits[id] || values[id].IsStore()) continue;
    ++tried;
    Head longer = HeadEndingAt(values, waits, id);
    if (longer.carried.size() <= kMostCarried && CountVarying(values, longer.members) <= kMostEarly)
      head.emplace(std::move(longer));
  }
  if (!head) return std::nullopt;
  Ids early(values.get_allocator());
  for (Id id = 0; id < size; ++id) {
    if (head->members[id] && !values[id].uniform) early.push_back(id);
  }
  const Ids rest = Remainder(values, waits, *head);

  Copier next(values, size);
  for (const Id id : early) next.Copy(id, false);
  next.Carry(head->carried);
  const auto middle = static_cast<Id>(values.size());

  Copier present(values, size);
  for (Id cell = 0; cell < head->carried.size(); ++cell)
    present.Add(head->carried[cell], {Code::kCarried, kNone, kNone, cell});
  // The early work is spread over the first half of the turn.
  for (std::size_t i = 0, done = 0; i < rest.size(); ++i) {
    present.Copy(rest[i], false);
    while (done < early.size() && done * rest.size() < 2 * (i + 1) * early.size()) {
      next.Copy(early[done], true);
      if (++done == early.size()) next.Carry(head->carried);
    }
  }
  return Pipeline{{size, middle}, {middle, static_cast<Id>(values.size())}};
}

}  // namespace emberbox::vm::native
