#include "sim/runner.h"

#include <cstring>

namespace emberbox::fx {
namespace {

void Widen(Columns& columns, std::size_t count) {
  if (columns.columns() >= count) return;
  columns = Columns(count);
  columns.Reserve(vm::kBlock, 0);
}

bool IsSameForAll(const float* column, const System& system) {
  // Free rows too, which seldom differ, so that it is one pass over memory.
  if (std::memcmp(column, column + 1, (system.instances.size() - 1) * sizeof(float)) == 0)
    return true;
  const std::span<const std::uint32_t> rows = system.live;
  const auto bits = [&](std::uint32_t row) { return std::bit_cast<std::uint32_t>(column[row]); };
  const std::uint32_t first = bits(rows[0]);
  return std::ranges::all_of(rows, [&](std::uint32_t row) { return bits(row) == first; });
}

}  // namespace

ParticleRunner::ParticleRunner(const Environment& environment, const System& system,
                               const Pool& pool, const Routine& routine, std::size_t which)
    : environment_(environment),
      system_(system),
      pool_(pool),
      routine_(routine),
      bound_(environment.work.bound[which]) {
  Workspace& work = environment.work;
  Widen(work.scratch, pool.stored->scratch_columns());
  const std::span<const vm::Slot> slots = routine.program.slots;
  if (bound_.bindings.size() < slots.size()) bound_.bindings.resize(slots.size());
  bound_.code = nullptr;
  bound_.of_particles.clear();
  bound_.of_instances.clear();
  const std::uint32_t first_row = system.live[0];
  const bool several = system.live.size() > 1;
  for (std::uint32_t index = 0; index < slots.size(); ++index) {
    const std::uint32_t column = ColumnOf(slots[index].id);
    const Table table = TableOf(slots[index].id);
    vm::Binding& binding = bound_.bindings[index];
    binding.uniform = table != Table::kParticle && table != Table::kScratch;
    if (table == Table::kParticle) {
      bound_.of_particles.emplace_back(index, pool.particles[column]);
    } else if (table == Table::kScratch) {
      binding.data = work.scratch[column];
    } else if (table == Table::kWorld) {
      binding.data = &system.uniforms[column];
    } else {
      const float* values = table == Table::kEmitter ? pool.values[column] : system.values[column];
      binding.data = const_cast<float*>(values) + first_row;
      if (several && !IsSameForAll(values, system)) bound_.of_instances.emplace_back(index, values);
    }
  }
  Widen(work.gathered, bound_.of_instances.size());
}

void ParticleRunner::Run(const Block& block) const {
  Workspace& work = environment_.work;
  if (routine_.reads_light) LightBlock(environment_, system_, pool_, block);
  for (const auto& [slot, column] : bound_.of_particles) {
    // Opening the effect checked that a draw, whose pool is constant, writes none of these.
    bound_.bindings[slot].data = const_cast<float*>(column) + block.first;
  }
  const float* owners = pool_.particles[particle::kOwner] + block.first;
  std::size_t next = 0;
  for (const auto& [slot, column] : bound_.of_instances) {
    float* lanes = work.gathered[next++];
    for (std::size_t i = 0; i < block.count; ++i)
      lanes[i] = column[std::bit_cast<std::uint32_t>(owners[i])];
    bound_.bindings[slot] = vm::Binding::Lanes(lanes);
  }
  work.machine.Run(routine_.program, bound_.bindings, block.count, bound_.code);
}

void RunForRows(Environment& environment, System& system, Pool& pool, const Routine& routine,
                std::span<const std::uint32_t> rows) {
  if (routine.program.code.empty() || rows.empty()) return;
  // Whole vectors from a boundary, so that every instruction set touches the same rows.
  const auto [lowest, highest] = std::ranges::minmax(rows);
  const std::size_t first = lowest / vm::kVector * vm::kVector;
  const std::size_t count = vm::Padded(highest + 1 - first);
  float* selected = pool.values[emitter::kSelected];
  for (const std::uint32_t row : rows) selected[row] = 1;
  std::vector<vm::Binding>& bindings = environment.work.bound[0].bindings;
  bindings.clear();
  for (const vm::Slot& slot : routine.program.slots) {
    const std::uint32_t column = ColumnOf(slot.id);
    Columns& table = TableOf(slot.id) == Table::kEmitter ? pool.values : system.values;
    bindings.push_back(TableOf(slot.id) == Table::kWorld
                           ? vm::Binding::Uniform(&system.uniforms[column])
                           : vm::Binding::Lanes(table[column] + first));
  }
  environment.work.machine.Run(routine.program, bindings, count);
  for (const std::uint32_t row : rows) selected[row] = 0;
}

std::span<const Position> LocateBlock(Workspace& work, const System& system, const Pool& pool,
                                      const Block& block) {
  for (std::size_t i = 0; i < block.count; ++i) {
    const Position point = system.PositionOf(pool, block.first + i);
    // A host should never have to cope with NaN.
    work.points[i] =
        IsUsable(point) ? point : system.instances[pool.OwnerOf(block.first + i)].current;
  }
  return std::span(work.points).first(block.count);
}

void LightBlock(const Environment& environment, const System& system, const Pool& pool,
                const Block& block) {
  Workspace& work = environment.work;
  const std::span<LightLevel> levels = std::span(work.levels).first(block.count);
  std::ranges::fill(levels, LightLevel());
  if (environment.game != nullptr)
    environment.game->FindLight(LocateBlock(work, system, pool, block), levels);
  for (std::size_t i = 0; i < block.count; ++i) {
    work.scratch[scratch::kSky][i] = ClampLevel(levels[i].sky);
    work.scratch[scratch::kBlockLight][i] = ClampLevel(levels[i].block);
  }
}

}  // namespace emberbox::fx
