#include "emberbox/frame_builder.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

#include "emberbox/effect_world.h"
#include "frame/model_batches.h"
#include "frame/output.h"
#include "frame/ready_made.h"

namespace emberbox {
namespace {

using frame::Lens;
using frame::Slab;

// The C API's streams are the runtime's own, under other names.
static_assert(sizeof(ebx_quad) == sizeof(ParticleInstance) &&
              offsetof(ebx_quad, angle) == offsetof(ParticleInstance, angle) &&
              offsetof(ebx_quad, color) == offsetof(ParticleInstance, color));
static_assert(sizeof(ebx_strip_vertex) == sizeof(StripVertex) &&
              offsetof(ebx_strip_vertex, uv) == offsetof(StripVertex, uv));
static_assert(sizeof(ebx_axes) == sizeof(ParticleAxes) && sizeof(ebx_uv_rect) == sizeof(Vec4) &&
              sizeof(ebx_bone) == sizeof(Affine));
static_assert(sizeof(ebx_weather) == sizeof(WeatherDraw) &&
              offsetof(ebx_weather, color) == offsetof(WeatherDraw, color) &&
              offsetof(ebx_weather, streak) == offsetof(WeatherDraw, streak));
static_assert(EBX_BLEND_ADD == static_cast<int>(ParticleBlend::kAdd) &&
              EBX_BLEND_ALPHA == static_cast<int>(ParticleBlend::kAlpha));
static_assert(sizeof(ebx_vertex) == 44 && sizeof(ebx_mesh_vertex) == 64 &&
              sizeof(ebx_mesh_instance) == 36);

constexpr float kParticleCutoff = 0.5F;

bool Fits(const ParticleDrawList& list, const ParticleBatch& batch) {
  const std::size_t end = std::size_t{batch.first} + batch.count;
  if (batch.kind == BatchKind::kWeather) return true;
  if (batch.kind == BatchKind::kStrip) return end <= list.vertices.size();
  if (batch.kind == BatchKind::kModels && (batch.model == nullptr || !*batch.model)) return false;
  return end <= list.instances.size() && (!batch.has_uvs || end <= list.uvs.size()) &&
         (!batch.has_axes || end <= list.axes.size());
}

template <typename To, typename From>
std::span<To> Retype(From* items, std::size_t count) {
  return {reinterpret_cast<To*>(items), count};
}

/// Keeps only the quads of `batch` that can be seen, in their order.
void Cull(ParticleBatch& batch, const ParticleStreams& streams, const Lens& lens) {
  const auto is_seen = [&](std::size_t i) {
    return lens.Sees(std::bit_cast<ebx_quad>(streams.instances[i]),
                     std::bit_cast<ebx_axes>(batch.has_axes ? streams.axes[i] : batch.axes));
  };
  // Testing a quad costs about as much as writing it, so a large batch must seem worth it.
  constexpr std::size_t kSamples = 32;
  if (const std::size_t stride = batch.count / kSamples; stride >= kSamples) {
    std::size_t seen = 0;
    for (std::size_t i = 0; i < kSamples; ++i) seen += is_seen(batch.first + i * stride) ? 1 : 0;
    if (seen * 4 >= kSamples * 3) return;
  }
  std::uint32_t end = batch.first;
  for (std::size_t i = batch.first; i < batch.first + batch.count; ++i) {
    if (!is_seen(i)) continue;
    streams.instances[end] = streams.instances[i];
    if (batch.has_uvs) streams.uvs[end] = streams.uvs[i];
    if (batch.has_axes) streams.axes[end] = streams.axes[i];
    ++end;
  }
  batch.count = end - batch.first;
}

}  // namespace

struct FrameBuilder::State {
  State(std::shared_ptr<frame::Resources> resources, std::pmr::memory_resource* memory)
      : out(std::move(resources), memory),
        quads(CacheLineAllocator<ParticleInstance>(memory)),
        uvs(memory),
        axes(memory),
        strips(memory) {}

  void Begin(const ebx_view& view) {
    out.Begin(view);
    models.Reset();
    particles.clear();
    shown = {.view = &out.lens.view};
  }

  void PointAt(const ParticleInstance* instances, const Vec4* own_uvs, const ParticleAxes* own_axes,
               const StripVertex* vertices) {
    shown.quads = reinterpret_cast<const ebx_quad*>(instances);
    shown.quad_uvs = reinterpret_cast<const ebx_uv_rect*>(own_uvs);
    shown.quad_axes = reinterpret_cast<const ebx_axes*>(own_axes);
    shown.strip_vertices = reinterpret_cast<const ebx_strip_vertex*>(vertices);
  }

  void WriteBatch(const ParticleBatch& from, const Slab& slab) {
    const ebx_batch_kind kind = from.kind == BatchKind::kQuads   ? EBX_BATCH_QUADS
                                : from.kind == BatchKind::kStrip ? EBX_BATCH_STRIP
                                                                 : EBX_BATCH_WEATHER;
    ebx_batch& batch = out.Add(kind, static_cast<ebx_blend>(from.blend), kParticleCutoff,
                               out.Hold(from.texture).texture->shown);
    batch.first = from.first;
    batch.count = from.count;
    batch.smooth = from.smooth;
    batch.wrap = from.wrap;
    batch.depth_bias = true;
    batch.lit = from.lit;
    batch.name = out.text.Copy(from.emitter);
    batch.layer = out.text.Copy(from.layer);
    batch.tag = out.text.Copy(from.tag);
    batch.depth_range[0] = slab.nearest;
    batch.depth_range[1] = slab.farthest;
    batch.has_uvs = from.has_uvs;
    batch.has_axes = from.has_axes;
    batch.uv = std::bit_cast<ebx_uv_rect>(from.uv);
    batch.axes = std::bit_cast<ebx_axes>(from.axes);
    if (kind == EBX_BATCH_WEATHER)
      batch.weather = reinterpret_cast<const ebx_weather*>(&from.weather);
    if (!out.lens.view.ready_made_particles) {
      std::uint32_t& used = kind == EBX_BATCH_STRIP ? shown.strip_vertex_count : shown.quad_count;
      if (kind != EBX_BATCH_WEATHER) used = std::max(used, batch.first + batch.count);
      return;
    }
    const auto first = static_cast<std::uint32_t>(out.indices.size());
    ExpandParticles(batch, shown, out);
    batch.kind = EBX_BATCH_TRIANGLES;
    batch.first = first;
    batch.count = static_cast<std::uint32_t>(out.indices.size()) - first;
    batch.depth_range[0] = -EBX_FAR;
    batch.depth_range[1] = EBX_FAR;
    batch.has_uvs = batch.has_axes = false;
    batch.weather = nullptr;
    if (batch.count == 0) out.batches.pop_back();
  }

  void WriteParticles(bool solid, const Slab& slab) {
    for (const ParticleBatch& batch : particles) {
      if (batch.count > 0 && batch.kind != BatchKind::kModels &&
          frame::IsSolid(static_cast<ebx_blend>(batch.blend)) == solid)
        WriteBatch(batch, slab);
    }
  }

  const ebx_frame& Finish(std::span<const ModelDraw> draws) {
    for (const ModelDraw& draw : draws) models.Add(draw, out);
    for (const ParticleBatch& batch : particles) {
      if (batch.kind == BatchKind::kModels) models.Add(batch, shown, out);
    }
    const std::span<const float> depths = models.Arrange();
    models.WriteSolid(out);
    WriteParticles(true, {});
    shown.solid_count = static_cast<std::uint32_t>(out.batches.size());
    const bool between = out.lens.view.depth_ranges || out.lens.view.ready_made_particles;
    Slab rest;
    for (std::uint32_t group = 0; group < depths.size(); ++group) {
      if (between && depths[group] < rest.farthest) {
        WriteParticles(false, {depths[group], rest.farthest});
        rest.farthest = depths[group];
      }
      models.WriteGroup(group, out);
    }
    WriteParticles(false, rest);
    return Publish();
  }

  const ebx_frame& Publish() {
    const auto show = [](const auto& items, auto& pointer, std::uint32_t& count) {
      pointer = reinterpret_cast<std::remove_reference_t<decltype(pointer)>>(items.data());
      count = static_cast<std::uint32_t>(items.size());
    };
    pointers.clear();
    for (const ebx_batch& batch : out.batches) pointers.push_back(&batch);
    released.clear();
    released.swap(out.released);
    std::ranges::copy(out.lens.view_projection, shown.view_projection);
    show(pointers, shown.batches, shown.batch_count);
    show(out.vertices, shown.vertices, shown.vertex_count);
    show(out.indices, shown.indices, shown.index_count);
    show(out.mesh_instances, shown.mesh_instances, shown.mesh_instance_count);
    show(out.bones, shown.bones, shown.bone_count);
    show(released, shown.released, shown.released_count);
    return shown;
  }

  frame::Output out;
  frame::ModelBatches models;
  AlignedVector<ParticleInstance> quads;
  std::pmr::vector<Vec4> uvs;
  std::pmr::vector<ParticleAxes> axes;
  std::pmr::vector<StripVertex> strips;
  std::vector<ParticleBatch> particles;
  std::vector<const ebx_batch*> pointers;
  std::vector<ebx_resource> released;
  ebx_frame shown{};
};

FrameBuilder::FrameBuilder() : FrameBuilder(std::make_shared<frame::Resources>(), ArrayHeap()) {}

FrameBuilder::FrameBuilder(std::shared_ptr<frame::Resources> resources,
                           std::pmr::memory_resource* memory)
    : state_(std::make_unique<State>(std::move(resources), memory)) {}

FrameBuilder::~FrameBuilder() = default;

void FrameBuilder::Sweep() { state_->out.Sweep(); }
std::string_view FrameBuilder::error() const { return state_->out.error; }

const ebx_frame& FrameBuilder::Build(const ebx_view& view, std::span<const ModelDraw> models,
                                     const EffectWorld& effects) {
  State& state = *state_;
  state.Begin(view);
  const auto room = [](auto& stream, std::size_t count) {
    if (stream.size() < count) {
      stream.clear();  // Nothing need be copied over.
      stream.resize(count + count / 2);
    }
    return std::span(stream);
  };
  const bool theirs = view.quads != nullptr && !view.ready_made_particles;
  const std::size_t count = effects.particle_count();
  ParticleStreams streams =
      theirs ? ParticleStreams{Retype<ParticleInstance>(view.quads, view.quad_capacity),
                               Retype<Vec4>(view.quad_uvs, view.quad_capacity),
                               Retype<ParticleAxes>(view.quad_axes, view.quad_capacity)}
             : ParticleStreams{room(state.quads, count), room(state.uvs, count),
                               room(state.axes, count)};
  streams.vertices = room(state.strips, effects.strip_vertex_count());
  effects.Draw({.eye = {view.eye.x, view.eye.y, view.eye.z},
                .right = frame::ToVec3(view.right),
                .up = frame::ToVec3(view.up),
                .orthographic = view.orthographic,
                .interpolate = view.interpolate,
                .apply_light = view.apply_light},
               streams, state.particles);
  for (ParticleBatch& batch : state.particles) {
    if (view.cull && !theirs && !view.ready_made_particles && batch.kind == BatchKind::kQuads)
      Cull(batch, streams, state.out.lens);
  }
  state.PointAt(streams.instances.data(), streams.uvs.data(), streams.axes.data(),
                streams.vertices.data());
  return state.Finish(models);
}

const ebx_frame& FrameBuilder::Build(const ebx_view& view, std::span<const ModelDraw> models,
                                     const ParticleDrawList& particles) {
  State& state = *state_;
  state.Begin(view);
  for (const ParticleBatch& batch : particles.batches) {
    if (batch.texture != nullptr && Fits(particles, batch)) {
      state.particles.push_back(batch);
    } else if (batch.count > 0) {
      state.out.error = "a particle batch has no texture, or lies outside its streams";
    }
  }
  state.PointAt(particles.instances.data(), particles.uvs.data(), particles.axes.data(),
                particles.vertices.data());
  return state.Finish(models);
}

}  // namespace emberbox
