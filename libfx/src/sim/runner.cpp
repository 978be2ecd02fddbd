#include "sim/runner.h"

#include <cstring>
#include <utility>

#include "sim/kernels.h"

namespace emberbox::fx {
namespace {

bool IsSameForAll(const float* column, const System& system) {
  // Free rows too, which seldom differ, so that it is one pass over memory.
  if (std::memcmp(column, column + 1, (system.instances.size() - 1) * sizeof(float)) == 0)
    return true;
  const std::span<const std::uint32_t> rows = system.live;
  const auto bits = [&](std::uint32_t row) { return std::bit_cast<std::uint32_t>(column[row]); };
  const std::uint32_t first = bits(rows[0]);
  return std::ranges::all_of(rows, [&](std::uint32_t row) { return bits(row) == first; });
}

const Routine& RoutineOf(const EmitterData& emitter, Job job) {
  static constexpr std::array kRoutines{&EmitterData::birth, &EmitterData::step,
                                        &EmitterData::settle, &EmitterData::draw,
                                        &EmitterData::draw};
  return emitter.*kRoutines[job];
}

}  // namespace

ParticleRunner::ParticleRunner(const Environment& environment, const System& system,
                               const Pool& pool, Job job, std::size_t count, vm::Access access)
    : environment_(environment),
      system_(system),
      pool_(pool),
      routine_(RoutineOf(*pool.data, job)),
      bound_(environment.is_helper ? environment.work.bound[job] : pool.bound[job]) {
  Workspace& work = environment.work;
  work.scratch.Widen(pool.stored->scratch_columns());
  const std::uint32_t row = system.live[0];
  bool changed = false;
  const auto note = [&changed](auto& known, auto present) {
    changed |= std::exchange(known, present) != present;
  };
  auto& [tables, strides] = bound_.source;
  note(tables[0], pool.particles[0]);
  note(tables[1], std::as_const(work.scratch)[0]);
  note(tables[2], pool.values[0] + row);
  note(tables[3], std::as_const(system.values)[0] + row);
  note(tables[4], std::as_const(system.uniforms).data());
  note(strides[0], pool.particles.stride());
  note(strides[1], pool.values.stride());
  note(strides[2], system.values.stride());
  note(bound_.access, access);
  if (changed || environment.is_helper || system.live.size() > 1 || !bound_.of_instances.empty())
    Bind();
  bound_.code = work.machine.Find(routine_.program, bound_.bindings, count, access, bound_.code);
}

void ParticleRunner::Bind() const {
  const std::span<const vm::Slot> slots = routine_.program.slots;
  bound_.bindings.resize(slots.size() + 1);
  bound_.code = nullptr;
  bound_.of_instances.clear();
  vm::Binding* const bindings = bound_.bindings.data();
  const auto& [tables, strides] = bound_.source;
  Workspace& work = environment_.work;
  std::uint32_t index = 0;
  const auto bind = [&](Table table, std::size_t stride, vm::Binding::Kind kind) {
    // Opening the effect checked that a program writes only the tables that it may.
    auto* const first = const_cast<float*>(tables[static_cast<std::size_t>(table)]);
    for (const std::uint32_t end = routine_.table_ends[static_cast<std::size_t>(table)];
         index < end; ++index)
      bindings[index] = {first + ColumnOf(slots[index].id) * stride, kind};
  };
  bind(Table::kParticle, strides[0], vm::Binding::Kind::kLanes);
  bind(Table::kScratch, work.scratch.stride(), vm::Binding::Kind::kInBlock);
  const std::uint32_t first_of_rows = index;
  bind(Table::kEmitter, strides[1], vm::Binding::Kind::kUniform);
  bind(Table::kInstance, strides[2], vm::Binding::Kind::kUniform);
  for (std::uint32_t slot = first_of_rows; slot < index && system_.live.size() > 1; ++slot) {
    const float* const column = bindings[slot].data - system_.live[0];
    if (IsSameForAll(column, system_)) continue;
    bound_.of_instances.push_back({slot, column});
    bindings[slot].kind = vm::Binding::Kind::kInBlock;
  }
  bind(Table::kWorld, 1, vm::Binding::Kind::kUniform);
  work.gathered.Widen(bound_.of_instances.size());
}

void ParticleRunner::Supply(const Block& block) const {
  Workspace& work = environment_.work;
  if (routine_.reads_light) LightBlock(environment_, system_, pool_, block);
  std::size_t next = 0;
  for (const auto& [slot, column] : bound_.of_instances) {
    float* const lanes = bound_.bindings[slot].data = work.gathered[next++];
    Gather(work.simd(), column, static_cast<std::uint32_t>(system_.instances.size() - 1),
           pool_.particles[particle::kOwner] + block.first, block.count, lanes);
  }
}

void ParticleRunner::Run(const Block& block) const {
  vm::Machine& machine = environment_.work.machine;
  if (!is_self_contained()) Supply(block);
  if (bound_.code == nullptr && block.first > 0)
    bound_.code = machine.Find(routine_.program, bound_.bindings, block.count, bound_.access);
  machine.Run(routine_.program, bound_.bindings.data(), block.first, block.count, bound_.code);
}

void ParticleRunner::RunInto(const Block& block, ParticleInstance* out) const {
  bound_.bindings.back() = vm::Binding::Lanes(reinterpret_cast<float*>(out));
  Run(block);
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
  std::vector<vm::Binding>& bindings = environment.work.row_bindings;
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
  SplitLevels(work.simd(), levels.data(), levels.size(), work.scratch[scratch::kSky],
              work.scratch[scratch::kBlockLight]);
}

}  // namespace emberbox::fx
