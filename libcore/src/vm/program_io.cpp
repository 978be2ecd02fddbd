#include "emberbox/internal/program_io.h"

#include <bit>

namespace emberbox::vm {
namespace {

template <typename Stored, typename Out, typename Convert>
void ReadAll(const Stored* stored, std::vector<Out>& out, const Convert& convert) {
  if (stored == nullptr) return;
  out.reserve(stored->size());
  for (const auto element : *stored) out.push_back(convert(element));
}

}  // namespace

std::unique_ptr<fb::ProgramT> StoreProgram(const Program& program) {
  auto stored = std::make_unique<fb::ProgramT>();
  for (const Instruction& i : program.code) {
    stored->code.emplace_back(static_cast<std::uint32_t>(i.op), i.target, i.a, i.b, i.c);
  }
  for (const float constant : program.constants) {
    stored->constants.push_back(std::bit_cast<std::uint32_t>(constant));
  }
  for (const Table& table : program.tables) stored->tables.emplace_back(table.offset, table.size);
  stored->table_data = program.table_data;
  for (const Slot& slot : program.slots) stored->slots.push_back(slot.id);
  stored->registers = program.registers;
  return stored;
}

Result<Program> OpenProgram(const fb::Program* stored) {
  Program program;
  if (stored == nullptr) return program;
  ReadAll(stored->code(), program.code, [](const fb::Instruction* i) {
    return Instruction{static_cast<Op>(i->op()), i->target(), i->a(), i->b(), i->c()};
  });
  ReadAll(stored->constants(), program.constants,
          [](std::uint32_t bits) { return std::bit_cast<float>(bits); });
  ReadAll(stored->tables(), program.tables,
          [](const fb::Table* table) { return Table{table->offset(), table->size()}; });
  ReadAll(stored->table_data(), program.table_data, [](float value) { return value; });
  ReadAll(stored->slots(), program.slots, [](std::uint32_t id) { return Slot{id}; });
  program.registers = stored->registers();
  if (const Result<> verified = Verify(program); !verified) return Failure(verified.error());
  return program;
}

}  // namespace emberbox::vm
