#include "emberbox/internal/graph.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "emberbox/internal/exact_math.h"
#include "vm/assembler.h"

namespace emberbox::vm {
namespace {

bool GivesBits(Op op) { return op == Op::kHash || op == Op::kToIndex || op == Op::kSearch; }

bool GivesTruth(Op op) { return op >= Op::kLess && op <= Op::kOr; }

bool AlwaysFinite(Op op) {
  return GivesTruth(op) || op == Op::kFinite || op == Op::kSin || op == Op::kCos || op == Op::kLn ||
         op == Op::kRandom || op == Op::kToFloat || op == Op::kMod;
}

bool KeepsFinite(Op op) {
  return (op >= Op::kMin && op <= Op::kCopySign) || op == Op::kSelect || op == Op::kAtan2;
}

/// Runs `program`, whose last slot is its result, on one lane with the other slots at 0.
float RunOnce(const Program& program) {
  const StandardFloatMode mode;
  std::vector<float> values(program.slots.size() * kVector);
  std::vector<Binding> bindings;
  bindings.reserve(program.slots.size());
  for (std::size_t i = 0; i < program.slots.size(); ++i) {
    bindings.push_back(Binding::Lanes(&values[i * kVector]));
  }
  Machine(Simd::kScalar).Run(program, bindings, 1);
  return *bindings.back().data;
}

float Fold(Op op, const std::array<float, 3>& operands, std::span<const float> table) {
  Program program{.constants = {operands.begin(), operands.end()}, .slots = {Slot{}}};
  Instruction instruction{op, MakeOperand(Bank::kSlot, 0), MakeOperand(Bank::kConstant, 0),
                          MakeOperand(Bank::kConstant, 1), MakeOperand(Bank::kConstant, 2)};
  if (TableRows(op) != 0) instruction.c = AddTable(program, table, TableRows(op));
  program.code = {instruction};
  const float result = RunOnce(program);
  // Which NaN arithmetic makes depends on the processor, and a pack's bytes must not.
  return std::isnan(result) && !GivesBits(op) ? std::numeric_limits<float>::quiet_NaN() : result;
}

}  // namespace

std::optional<float> Node::constant() const {
  const Graph::Entry& entry = graph->entries_[id];
  if (entry.role != Graph::Role::kConstant) return std::nullopt;
  return std::bit_cast<float>(entry.detail);
}

std::size_t Graph::KeyHash::operator()(const Key& key) const {
  std::uint64_t hash = 0;
  for (const std::uint32_t word : key) hash = (hash + word) * 0x9e37'79b9'7f4a'7c15U;
  return static_cast<std::size_t>(hash >> 32);
}

Node Graph::Append(const Entry& entry) {
  entries_.push_back(entry);
  return {this, static_cast<std::uint32_t>(entries_.size() - 1)};
}

Node Graph::Intern(const Entry& entry) {
  const Key key{static_cast<std::uint32_t>(entry.role) << 8 | static_cast<std::uint32_t>(entry.op),
                entry.operands[0], entry.operands[1], entry.operands[2], entry.detail};
  const auto [place, added] = known_.try_emplace(key, static_cast<std::uint32_t>(entries_.size()));
  return added ? Append(entry) : Node{this, place->second};
}

Node Graph::Constant(float value) { return Bits(std::bit_cast<std::uint32_t>(value)); }

Node Graph::Bits(std::uint32_t bits) {
  return Intern({.role = Role::kConstant,
                 .finite = std::isfinite(std::bit_cast<float>(bits)),
                 .detail = bits});
}

Node Graph::Load(std::uint32_t id) { return Intern({.role = Role::kLoad, .detail = id}); }

Node Graph::LoadFinite(std::uint32_t id) {
  const Node node = Load(id);
  entries_[node.id].finite = true;
  return node;
}

void Graph::Store(std::uint32_t id, Node value) { stores_[id] = value.id; }

std::optional<Node> Graph::Simplify(Op op, Node a, Node b, Node c) {
  const auto is_truth = [&](Node node) {
    const Entry& entry = entries_[node.id];
    return entry.role == Role::kCompute && GivesTruth(entry.op);
  };
  const auto as_truth = [&](Node node) {
    return is_truth(node) ? node : Apply(Op::kNotEqual, node, Constant(0));
  };
  switch (op) {
    case Op::kAdd:
      if (a.Is(0)) return b;
      [[fallthrough]];
    case Op::kSubtract:
      if (b.Is(0)) return a;
      break;
    case Op::kMultiply:
      if (a.Is(1)) return b;
      [[fallthrough]];
    case Op::kDivide:
      if (b.Is(1)) return a;
      if (a.Is(0) || b.Is(0)) return Constant(0);
      break;
    case Op::kPow:
      if (b.Is(1)) return a;
      if (b.Is(2)) return Apply(Op::kMultiply, a, a);
      break;
    case Op::kAnd:
    case Op::kOr:
      if (b.constant()) std::swap(a, b);
      if (a.constant()) return a.Is(0) == (op == Op::kAnd) ? as_truth(a) : as_truth(b);
      break;
    case Op::kSelect:
      if (a.constant()) return a.Is(0) ? c : b;
      if (b.SameAs(c)) return b;
      break;
    case Op::kEqual:
      if (a.SameAs(b) && entries_[a.id].finite) return Constant(1);
      break;
    case Op::kFinite:
      if (entries_[a.id].finite) return a;
      break;
    default:
      break;
  }
  return std::nullopt;
}

Node Graph::Compute(Op op, const std::array<Node, 3>& operands, std::uint32_t table) {
  Entry entry{.op = op, .detail = table};
  std::array<float, 3> values{};
  bool constant = true;
  bool finite = true;
  for (int i = 0; i < OperandCount(op); ++i) {
    entry.operands[i] = operands[i].id;
    values[i] = operands[i].constant().value_or(0);
    constant = constant && operands[i].constant();
    finite = finite && entries_[operands[i].id].finite;
  }
  if (constant) {
    return Constant(Fold(op, values, TableRows(op) != 0 ? tables_[table] : std::span<float>()));
  }
  if (const std::optional<Node> simpler = Simplify(op, operands[0], operands[1], operands[2])) {
    return *simpler;
  }
  entry.finite = AlwaysFinite(op) || (finite && KeepsFinite(op));
  return Intern(entry);
}

Node Graph::Apply(Op op, Node a, Node b, Node c) { return Compute(op, {a, b, c}, 0); }

Node Graph::ApplyTable(Op op, std::span<const float> rows, Node a, Node b) {
  std::vector<std::uint32_t> key{TableRows(op)};
  for (const float value : rows) key.push_back(std::bit_cast<std::uint32_t>(value));
  const auto [place, added] =
      table_numbers_.try_emplace(std::move(key), static_cast<std::uint32_t>(tables_.size()));
  if (added) tables_.emplace_back(rows.begin(), rows.end());
  return Compute(op, {a, b, {}}, place->second);
}

std::vector<Node> Graph::BeginLoop(std::span<const Node> initial) {
  const auto number = static_cast<std::uint32_t>(loops_.size());
  Loop loop;
  std::vector<Node> carried;
  for (const Node value : initial) {
    carried.push_back(Append({.role = Role::kCarried, .operands = {value.id}, .detail = number}));
    loop.carried.push_back(carried.back().id);
  }
  loop.begin = Append({.role = Role::kLoopBegin, .detail = number}).id;
  loops_.push_back(std::move(loop));
  open_loops_.push_back(number);
  return carried;
}

std::vector<Node> Graph::EndLoop(std::span<const Node> next, Node again) {
  const std::uint32_t number = open_loops_.back();
  open_loops_.pop_back();
  // Fresh copies, so that the carried values can all change at once when the turn ends.
  const auto copy = [&](std::uint32_t id) { return Append({.operands = {id}}); };
  Loop& loop = loops_[number];
  for (const Node value : next) loop.next.push_back(copy(value.id).id);
  loop.again = copy(again.id).id;
  loop.end = Append({.role = Role::kLoopEnd, .detail = number}).id;
  std::vector<Node> results;
  results.reserve(loop.carried.size());
  for (const std::uint32_t id : loop.carried) results.push_back(copy(id));
  return results;
}

std::vector<bool> Graph::Needed(std::vector<std::uint32_t> roots) const {
  std::vector<bool> needed(entries_.size());
  while (!roots.empty()) {
    const std::uint32_t id = roots.back();
    roots.pop_back();
    if (needed[id]) continue;
    needed[id] = true;
    const Entry& entry = entries_[id];
    if (entry.role == Role::kCompute) {
      roots.insert(roots.end(), entry.operands.begin(),
                   entry.operands.begin() + OperandCount(entry.op));
    } else if (entry.role == Role::kCarried) {
      const Loop& loop = loops_[entry.detail];
      roots.insert(roots.end(), {entry.operands[0], loop.next[id - loop.carried[0]], loop.again,
                                 loop.begin, loop.end});
    }
  }
  return needed;
}

std::vector<std::uint32_t> Graph::SlotsUsedBy(std::span<const Node> values) const {
  std::vector<std::uint32_t> roots;
  for (const Node value : values) roots.push_back(value.id);
  const std::vector<bool> needed = Needed(std::move(roots));
  std::vector<std::uint32_t> slots;
  for (std::size_t id = 0; id < entries_.size(); ++id) {
    if (needed[id] && entries_[id].role == Role::kLoad) slots.push_back(entries_[id].detail);
  }
  std::ranges::sort(slots);
  return slots;
}

float Graph::Evaluate(Node value) const {
  if (value.constant()) return *value.constant();
  constexpr std::uint32_t kLastSlot = ~0U;
  const Result<Program> program = Assembler(*this, {{kLastSlot, value.id}}).Assemble();
  return program ? RunOnce(*program) : 0;
}

Result<Program> Graph::Finish() const { return Assembler(*this, stores_).Assemble(); }

}  // namespace emberbox::vm
