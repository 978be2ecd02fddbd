#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "emberbox/internal/graph.h"

namespace emberbox::vm {

/// Appends a table, keeping the padding last, and returns its number.
std::uint32_t AddTable(Program& program, std::span<const float> values, std::uint32_t rows);

/// Turns the needed part of a graph into instructions: fuses multiplies into adds, reuses
/// registers, and writes results straight to their slots wherever the old value is done with.
class Assembler {
 public:
  Assembler(const Graph& graph, Graph::Stores stores);

  [[nodiscard]] Result<Program> Assemble();

 private:
  using Entry = Graph::Entry;
  using Role = Graph::Role;

  [[nodiscard]] std::vector<std::uint32_t> OperandsOf(std::uint32_t id) const;
  void Fuse();
  void FindLifetimes();
  void PlaceSlots();
  void Emit(std::uint32_t id);
  void EmitValue(std::uint32_t id);
  void EmitCopy(std::uint32_t target, std::uint32_t source);
  void EmitLateStores();
  std::uint32_t TakeRegister();

  const Graph& graph_;
  Graph::Stores stores_;
  std::vector<Entry> entries_;
  std::vector<bool> needed_;
  std::vector<std::uint32_t> last_use_;
  std::vector<std::uint32_t> places_;  // The operand that holds each entry.
  std::vector<std::vector<std::uint32_t>> expiring_;
  std::map<std::uint32_t, std::uint32_t> slot_operands_;
  std::map<std::uint32_t, std::uint32_t> tables_;
  std::vector<std::uint32_t> loop_starts_;
  std::vector<std::uint32_t> free_registers_;
  Program program_;
};

}  // namespace emberbox::vm
