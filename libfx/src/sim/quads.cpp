#include "sim/quads.h"

#include "sim/kernels.h"

namespace emberbox::fx {
namespace {

/// Past this many, draw data would only push the particles out of the cache, so it goes straight to
/// memory. AMD's last-level cache takes writes quickly enough to be worth filling.
std::size_t MostCached() {
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
  if (__builtin_cpu_is("amd")) return 131'072;
#endif
  return 32'768;
}

void WriteUvsAndAxes(const Shader& shader, std::size_t count, const ParticleStreams& out,
                     std::size_t at) {
  const ParticleBatch& batch = shader.plan().batch;
  if (batch.has_uvs) {
    WriteUvs(
        shader.simd(),
        {shader[look::kUv], shader[look::kUv + 1], shader[look::kUv + 2], shader[look::kUv + 3]},
        count, &out.uvs[at]);
  }
  if (!batch.has_axes) return;
  std::array<const float*, 6> lanes;
  for (std::size_t c = 0; c < lanes.size(); ++c) lanes[c] = shader[look::kAxes + c];
  WriteAxes(shader.simd(), lanes, count, &out.axes[at]);
}

/// Has the draw program's machine code write the instances. Returns how far that got.
std::size_t WriteByProgram(const Environment& environment, const QuadRun& run, std::size_t first,
                           std::size_t end, bool past_cache) {
  const auto& [system, pool, apply_light, streams, at] = run;
  ParticleInstance* const out = &streams.instances[at];
  vm::Access access{vm::Access::Output::kRecords};
  if (past_cache && reinterpret_cast<std::uintptr_t>(out) % kCacheLine == 0)
    access.output = vm::Access::Output::kRecordsPastCache;
  const ParticleRunner runner(environment, system, pool, kInstanceJob, end - first, access);
  if (!runner.has_code()) return first;
  if (at + vm::Padded(end) > streams.instances.size()) end = end / vm::kVector * vm::kVector;
  const ParticleBatch& batch = pool.data->plan.batch;
  if (!batch.has_uvs && !batch.has_axes) {
    const std::size_t most = runner.is_self_contained() ? end : vm::kBlock;
    for (; first < end; first += most) runner.RunInto({first, std::min(most, end - first)}, out);
    return end;
  }
  Shader shader(environment, system, pool, apply_light);
  for (; first < end; first += vm::kBlock) {
    const Block block{first, std::min(vm::kBlock, end - first)};
    runner.RunInto(block, out);
    shader.Complete(block);
    shader.MapToAtlas(block);
    WriteUvsAndAxes(shader, block.count, streams, at + first);
  }
  return end;
}

}  // namespace

void WriteQuads(const Environment& environment, const QuadRun& run, std::size_t first,
                std::size_t end) {
  const bool past_cache = run.pool.count > MostCached();
  if (run.pool.data->draw.program.record)
    first = WriteByProgram(environment, run, first, end, past_cache);
  if (first < end) {
    Shader shader(environment, run.system, run.pool, run.apply_light);
    for (; first < end; first += vm::kBlock) {
      const Block block{first, std::min(vm::kBlock, end - first)};
      shader.Shade(block);
      shader.MapToAtlas(block);
      WriteShadedQuads(shader, block.count, run.streams, run.at + first, past_cache);
    }
  }
  if (past_cache) FinishWrites();
}

void WriteShadedQuads(const Shader& shader, std::size_t count, const ParticleStreams& out,
                      std::size_t at, bool past_cache) {
  const InstanceLanes lanes{
      {shader[look::kPosition], shader[look::kPosition + 1], shader[look::kPosition + 2]},
      shader[look::kAngle],
      {shader[look::kSize], shader[look::kSize + 1]},
      {shader[look::kColor], shader[look::kColor + 1], shader[look::kColor + 2],
       shader[look::kColor + 3]},
      shader.light()};
  WriteInstances(shader.simd(), lanes, count, &out.instances[at], past_cache);
  WriteUvsAndAxes(shader, count, out, at);
}

}  // namespace emberbox::fx
