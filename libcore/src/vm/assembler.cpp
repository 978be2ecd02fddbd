#include "vm/assembler.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace emberbox::vm {
namespace {

constexpr std::uint32_t kNowhere = ~0U;

}  // namespace

std::uint32_t AddTable(Program& program, std::span<const float> values, std::uint32_t rows) {
  std::vector<float>& data = program.table_data;
  if (data.empty()) data.resize(kVector);
  program.tables.push_back({static_cast<std::uint32_t>(data.size() - kVector),
                            static_cast<std::uint32_t>(values.size() / rows)});
  data.insert(data.end() - kVector, values.begin(), values.end());
  return static_cast<std::uint32_t>(program.tables.size() - 1);
}

Assembler::Assembler(const Graph& graph, Graph::Stores stores)
    : graph_(graph), stores_(std::move(stores)), entries_(graph.entries_) {
  std::erase_if(stores_, [&](const auto& store) {
    const Entry& value = entries_[store.second];
    return value.role == Role::kLoad && value.detail == store.first;
  });
  std::vector<std::uint32_t> roots;
  roots.reserve(stores_.size());
  for (const auto& [slot, id] : stores_) roots.push_back(id);
  needed_ = graph.Needed(std::move(roots));
}

std::vector<std::uint32_t> Assembler::OperandsOf(std::uint32_t id) const {
  const Entry& entry = entries_[id];
  if (!needed_[id]) return {};
  if (entry.role == Role::kCompute || entry.role == Role::kCarried) {
    return {entry.operands.begin(), entry.operands.begin() + OperandCount(entry.op)};
  }
  if (entry.role != Role::kLoopEnd) return {};
  const Graph::Loop& loop = graph_.loops_[entry.detail];
  std::vector<std::uint32_t> operands{loop.again};
  for (std::size_t i = 0; i < loop.carried.size(); ++i) {
    if (needed_[loop.carried[i]]) operands.insert(operands.end(), {loop.carried[i], loop.next[i]});
  }
  return operands;
}

void Assembler::Fuse() {
  std::vector<std::uint32_t> uses(entries_.size());
  for (std::uint32_t id = 0; id < entries_.size(); ++id) {
    for (const std::uint32_t operand : OperandsOf(id)) ++uses[operand];
  }
  for (const auto& [slot, id] : stores_) ++uses[id];
  for (std::uint32_t id = 0; id < entries_.size(); ++id) {
    Entry& sum = entries_[id];
    for (int side = 0; side < 2 && needed_[id] && sum.op == Op::kAdd; ++side) {
      const std::uint32_t term = sum.operands[side];
      const Entry& product = entries_[term];
      if (product.op != Op::kMultiply || uses[term] != 1) continue;
      sum.op = Op::kMultiplyAdd;
      sum.operands = {product.operands[0], product.operands[1], sum.operands[1 - side]};
      needed_[term] = false;
    }
  }
}

void Assembler::FindLifetimes() {
  last_use_.assign(entries_.size(), 0);
  std::vector<const Graph::Loop*> open;
  for (std::uint32_t id = 0; id < entries_.size(); ++id) {
    const Entry& entry = entries_[id];
    if (!needed_[id]) continue;
    if (entry.role == Role::kLoopBegin) open.push_back(&graph_.loops_[entry.detail]);
    last_use_[id] = id;
    for (const std::uint32_t operand : OperandsOf(id)) {
      // A value from before a loop must last through all of its turns.
      const auto loop = std::ranges::find_if(open, [&](auto* l) { return l->begin > operand; });
      last_use_[operand] = std::max(last_use_[operand], loop != open.end() ? (*loop)->end : id);
    }
    if (entry.role == Role::kLoopEnd) open.pop_back();
  }
}

void Assembler::PlaceSlots() {
  places_.assign(entries_.size(), kNowhere);
  std::map<std::uint32_t, std::uint32_t> loads;
  for (std::uint32_t id = 0; id < entries_.size(); ++id) {
    if (needed_[id] && entries_[id].role == Role::kLoad) loads[entries_[id].detail] = id;
  }
  for (const auto& [slot, id] : loads) slot_operands_[slot];
  for (const auto& [slot, id] : stores_) slot_operands_[slot];
  for (auto& [slot, operand] : slot_operands_) {
    operand = MakeOperand(Bank::kSlot, static_cast<std::uint32_t>(program_.slots.size()));
    program_.slots.push_back({slot});
  }
  for (const auto& [slot, id] : loads) places_[id] = slot_operands_[slot];

  const auto forever = static_cast<std::uint32_t>(entries_.size());
  for (const auto& [slot, id] : stores_) last_use_[id] = forever;
  for (const auto& [slot, id] : stores_) {
    const auto load = loads.find(slot);
    const bool old_value_done = load == loads.end() || last_use_[load->second] <= id;
    if (old_value_done && entries_[id].role == Role::kCompute && places_[id] == kNowhere) {
      places_[id] = slot_operands_[slot];
    }
  }
}

std::uint32_t Assembler::TakeRegister() {
  if (free_registers_.empty()) return MakeOperand(Bank::kRegister, program_.registers++);
  const std::uint32_t operand = free_registers_.back();
  free_registers_.pop_back();
  return operand;
}

void Assembler::EmitCopy(std::uint32_t target, std::uint32_t source) {
  program_.code.push_back({Op::kCopy, target, source});
}

void Assembler::EmitValue(std::uint32_t id) {
  const Entry& entry = entries_[id];
  std::array<std::uint32_t, 3> operands{};
  for (int i = 0; i < OperandCount(entry.op); ++i) operands[i] = places_[entry.operands[i]];
  if (TableRows(entry.op) != 0) {
    const auto [table, added] = tables_.try_emplace(entry.detail);
    if (added) {
      table->second = AddTable(program_, graph_.tables_[entry.detail], TableRows(entry.op));
    }
    operands[2] = table->second;
  }
  if (places_[id] == kNowhere) {
    places_[id] = TakeRegister();
    expiring_[last_use_[id]].push_back(places_[id]);
  }
  program_.code.push_back({entry.op, places_[id], operands[0], operands[1], operands[2]});
}

void Assembler::Emit(std::uint32_t id) {
  const Entry& entry = entries_[id];
  // Lanes are independent, so a result may take the register of one of its own operands.
  free_registers_.insert(free_registers_.end(), expiring_[id].begin(), expiring_[id].end());
  switch (entry.role) {
    case Role::kConstant:
      places_[id] =
          MakeOperand(Bank::kConstant, static_cast<std::uint32_t>(program_.constants.size()));
      program_.constants.push_back(std::bit_cast<float>(entry.detail));
      break;
    case Role::kLoad:
      break;
    case Role::kLoopBegin:
      loop_starts_.push_back(static_cast<std::uint32_t>(program_.code.size()));
      break;
    case Role::kLoopEnd: {
      const std::vector<std::uint32_t> operands = OperandsOf(id);
      for (std::size_t i = 1; i < operands.size(); i += 2) {
        EmitCopy(places_[operands[i]], places_[operands[i + 1]]);
      }
      program_.code.push_back({Op::kRepeat, 0, places_[operands[0]], 0, loop_starts_.back()});
      loop_starts_.pop_back();
      break;
    }
    default:
      EmitValue(id);
  }
}

void Assembler::EmitLateStores() {
  // A slot that is both copied from and stored to is saved first, as in swapping two of them.
  for (const auto& [slot, id] : stores_) {
    const bool is_load = entries_[id].role == Role::kLoad;
    if (is_load && BankOf(places_[id]) == Bank::kSlot && stores_.contains(entries_[id].detail)) {
      const std::uint32_t saved = TakeRegister();
      EmitCopy(saved, std::exchange(places_[id], saved));
    }
  }
  for (const auto& [slot, id] : stores_) {
    if (places_[id] != slot_operands_[slot]) EmitCopy(slot_operands_[slot], places_[id]);
  }
}

Result<Program> Assembler::Assemble() {
  Fuse();
  FindLifetimes();
  PlaceSlots();
  expiring_.resize(entries_.size() + 1);
  for (std::uint32_t id = 0; id < entries_.size(); ++id) {
    if (needed_[id]) Emit(id);
  }
  EmitLateStores();
  if (program_.registers > kMaxRegisters) {
    return Failure(fmt::format("the expressions need more than {} values at once", kMaxRegisters));
  }
  return Verify(program_).map([&] { return std::move(program_); });
}

}  // namespace emberbox::vm
