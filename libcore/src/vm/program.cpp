#include "emberbox/internal/program.h"

#include <fmt/core.h>

#include <array>

namespace emberbox::vm {
namespace {

class Verifier {
 public:
  explicit Verifier(Program& program) : program_(program), assigned_(program.registers) {}

  /// What is wrong with instruction `at`, or null.
  const char* Check(std::size_t at) {
    const Instruction& instruction = program_.code[at];
    if (instruction.op >= Op::kCount) return "an unknown operation";
    const std::array operands{instruction.a, instruction.b, instruction.c};
    for (int i = 0; i < OperandCount(instruction.op); ++i) {
      if (!Read(operands[i])) return "a bad operand";
    }
    if (instruction.op == Op::kRepeat) return instruction.c <= at ? nullptr : "a forward jump";
    if (TableRows(instruction.op) != 0 && !Fits(instruction.c, TableRows(instruction.op))) {
      return "a bad table";
    }
    return Write(instruction.target) ? nullptr : "a bad target";
  }

 private:
  bool Read(std::uint32_t operand) {
    const std::uint32_t index = IndexOf(operand);
    if (BankOf(operand) == Bank::kRegister) return index < assigned_.size() && assigned_[index];
    if (BankOf(operand) == Bank::kConstant) return index < program_.constants.size();
    if (BankOf(operand) != Bank::kSlot || index >= program_.slots.size()) return false;
    Slot& slot = program_.slots[index];
    slot.read = slot.read || !slot.written;
    return true;
  }

  bool Write(std::uint32_t operand) {
    const std::uint32_t index = IndexOf(operand);
    if (BankOf(operand) == Bank::kRegister && index < assigned_.size()) {
      assigned_[index] = true;
      return true;
    }
    if (BankOf(operand) != Bank::kSlot || index >= program_.slots.size()) return false;
    program_.slots[index].written = true;
    return true;
  }

  [[nodiscard]] bool Fits(std::uint32_t number, std::uint64_t rows) const {
    if (number >= program_.tables.size()) return false;
    const Table& table = program_.tables[number];
    return table.size > 0 &&
           table.offset + rows * table.size + kVector <= program_.table_data.size();
  }

  Program& program_;
  std::vector<bool> assigned_;
};

}  // namespace

Result<> Verify(Program& program) {
  if (program.registers > kMaxRegisters || program.registers > program.code.size()) {
    return Failure("a program has too many registers");
  }
  program.machine_code.Clear();
  for (Slot& slot : program.slots) slot = {slot.id};
  Verifier verifier(program);
  for (std::size_t at = 0; at < program.code.size(); ++at) {
    if (const char* problem = verifier.Check(at)) {
      return Failure(fmt::format("instruction {} of a program has {}", at, problem));
    }
  }
  return {};
}

}  // namespace emberbox::vm
