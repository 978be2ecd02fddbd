#include "sim/runner.h"

#include <cstring>

#include "sim/kernels.h"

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
  bound_.of_instances.clear();
  vm::Binding* const bindings = bound_.bindings.data();
  std::uint32_t index = 0;
  const auto bind = [&](Table table, const auto& to) {
    for (const std::uint32_t end = routine.table_ends[static_cast<std::size_t>(table)]; index < end;
         ++index)
      bindings[index] = to(ColumnOf(slots[index].id));
  };
  const auto bind_rows = [&](Table table, const Columns& values) {
    const float* const first = values[0] + system.live[0];
    bind(table, [first, stride = values.stride()](std::uint32_t c) {
      return vm::Binding::Uniform(first + c * stride);
    });
  };
  index = routine.table_ends[static_cast<std::size_t>(Table::kParticle)];  // Run binds those.
  bind(Table::kScratch, [first = work.scratch[0], stride = work.scratch.stride()](std::uint32_t c) {
    return vm::Binding::Lanes(first + c * stride);
  });
  const std::uint32_t first_of_rows = index;
  bind_rows(Table::kEmitter, pool.values);
  bind_rows(Table::kInstance, system.values);
  for (std::uint32_t slot = first_of_rows; slot < index && system.live.size() > 1; ++slot) {
    const float* const column = bindings[slot].data - system.live[0];
    if (!IsSameForAll(column, system)) bound_.of_instances.emplace_back(slot, column);
  }
  bind(Table::kWorld, [&](std::uint32_t c) { return vm::Binding::Uniform(&system.uniforms[c]); });
  Widen(work.gathered, bound_.of_instances.size());
}

void ParticleRunner::Run(const Block& block) const {
  Workspace& work = environment_.work;
  if (routine_.reads_light) LightBlock(environment_, system_, pool_, block);
  // Opening the effect checked that a draw, whose pool is constant, writes none of these.
  float* const first = const_cast<float*>(pool_.particles[0]) + block.first;
  const std::size_t stride = pool_.particles.stride();
  vm::Binding* const bindings = bound_.bindings.data();
  const vm::Slot* const slots = routine_.program.slots.data();
  for (std::size_t i = 0, end = routine_.table_ends[static_cast<std::size_t>(Table::kParticle)];
       i < end; ++i)
    bindings[i] = vm::Binding::Lanes(first + ColumnOf(slots[i].id) * stride);
  std::size_t next = 0;
  for (const auto& [slot, column] : bound_.of_instances) {
    float* lanes = work.gathered[next++];
    Gather(work.simd(), column, static_cast<std::uint32_t>(system_.instances.size() - 1),
           first + particle::kOwner * stride, block.count, lanes);
    bindings[slot] = vm::Binding::Lanes(lanes);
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
  const std::span<Position> points = std::span(work.points).first(block.count);
  system.ToWorld(pool, particle::kPosition, block.first, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    // A host should never have to cope with NaN.
    if (!IsUsable(points[i])) points[i] = system.instances[pool.OwnerOf(block.first + i)].current;
  }
  return points;
}

void LightBlock(const Environment& environment, const System& system, const Pool& pool,
                const Block& block) {
  Workspace& work = environment.work;
  const std::span<LightLevel> levels = std::span(work.levels).first(block.count);
  std::ranges::fill(levels, LightLevel());
  if (environment.game != nullptr)
    environment.game->FindLight(LocateBlock(work, system, pool, block), levels);
  float* const skies = work.scratch[scratch::kSky];
  float* const lamps = work.scratch[scratch::kBlockLight];
  for (std::size_t i = 0; i < levels.size(); ++i) {
    skies[i] = ClampLevel(levels[i].sky);
    lamps[i] = ClampLevel(levels[i].block);
  }
}

}  // namespace emberbox::fx
