// Writes draw data: a batch for each surface of each emitter.

#include <cmath>

#include "sim/kernels.h"
#include "sim/world.h"

namespace emberbox::fx {
namespace {

ParticleAxes SharedAxes(stored::Facing facing, const View& view) {
  if (facing != stored::Facing::Upright) return {view.right, view.up};
  const float length = std::sqrt(view.right[0] * view.right[0] + view.right[2] * view.right[2]);
  if (!(length > 1e-6F)) return {{1, 0, 0}, {0, 1, 0}};
  return {{view.right[0] / length, 0, view.right[2] / length}, {0, 1, 0}};
}

Vec4 UvAt(const Shader& shader, std::size_t lane) {
  return {shader[look::kUv][lane], shader[look::kUv + 1][lane], shader[look::kUv + 2][lane],
          shader[look::kUv + 3][lane]};
}

template <typename T>
std::span<T> RoomFor(std::vector<T>& buffer, std::size_t count) {
  if (buffer.size() < count) buffer.resize(std::max(count, buffer.size() * 2));
  return buffer;
}

/// Appends one pool after another to the caller's streams.
class Writer {
 public:
  Writer(const Environment& environment, const View& view, const ParticleStreams& streams,
         std::vector<ParticleBatch>& batches, DrawScratch& scratch)
      : environment_(environment),
        view_(view),
        streams_(streams),
        batches_(batches),
        scratch_(scratch),
        room_(std::min({streams.instances.size(), streams.uvs.size(), streams.axes.size()})) {}

  [[nodiscard]] std::size_t written() const { return written_; }

  void Write(const System& system, const Pool& pool, float lag) {
    const stored::Look& look = *pool.stored->look();
    const std::size_t count = std::min(pool.count, room_ - written_);
    if (count == 0 || !look.visible()) return;
    Shader shader(environment_, system, pool, view_, lag);
    batch_ = {.lit = look.lit(),
              .has_uvs = shader.has_uvs(),
              .has_axes = look.facing() == stored::Facing::PerParticle,
              .axes = SharedAxes(look.facing(), view_),
              .emitter = pool.data->name,
              .layer = TextOf(pool.stored->layer()),
              .tag = TextOf(look.tag())};
    if (!shader.has_one_surface()) return WriteInOrder(shader, count);
    for (std::size_t first = 0; first < count; first += vm::kBlock) {
      WriteBlock(shader, {first, std::min(vm::kBlock, count - first)}, streams_, written_ + first);
    }
    AddBatch(shader.surface(0), count);
  }

 private:
  void WriteBlock(Shader& shader, const Block& block, const ParticleStreams& out, std::size_t at) {
    shader.Shade(block);
    const auto result = [&](std::uint32_t name) { return shader[name]; };
    const InstanceLanes lanes{
        {result(look::kPosition), result(look::kPosition + 1), result(look::kPosition + 2)},
        result(look::kAngle),
        {result(look::kSize), result(look::kSize + 1)},
        {result(look::kColor), result(look::kColor + 1), result(look::kColor + 2),
         result(look::kColor + 3)},
        shader.light()};
    WriteInstances(environment_.work.simd(), lanes, block.count, &out.instances[at]);
    if (!batch_.has_uvs) batch_.uv = UvAt(shader, 0);
    for (std::size_t i = 0; i < block.count && batch_.has_uvs; ++i)
      out.uvs[at + i] = UvAt(shader, i);
    for (std::size_t i = 0; i < block.count && batch_.has_axes; ++i) {
      for (std::size_t c = 0; c < 3; ++c) {
        out.axes[at + i].right[c] = shader[look::kAxes + c][i];
        out.axes[at + i].up[c] = shader[look::kAxes + 3 + c][i];
      }
    }
  }

  /// Goes by way of scratch memory, since the caller's may be slow to read back.
  void WriteInOrder(Shader& shader, std::size_t count) {
    const ParticleStreams staged{RoomFor(scratch_.list.instances, count),
                                 RoomFor(scratch_.list.uvs, count),
                                 RoomFor(scratch_.list.axes, count)};
    std::vector<Surface>& surfaces = scratch_.surfaces;
    std::vector<std::uint64_t>& order = scratch_.order;
    surfaces.clear();
    order.clear();
    for (std::size_t first = 0; first < count; first += vm::kBlock) {
      const Block block{first, std::min(vm::kBlock, count - first)};
      WriteBlock(shader, block, staged, first);
      for (std::size_t i = 0; i < block.count; ++i) {
        if (shader.surface(i).texture == nullptr) continue;
        const auto number = static_cast<std::uint64_t>(
            std::ranges::find(surfaces, shader.surface(i)) - surfaces.begin());
        if (number == surfaces.size()) surfaces.push_back(shader.surface(i));
        order.push_back(number << 32 | (first + i));
      }
    }
    if (surfaces.size() > 1) std::ranges::sort(order);
    for (auto entry = order.begin(); entry != order.end();) {
      const std::uint64_t number = *entry >> 32;
      std::size_t at = written_;
      for (; entry != order.end() && *entry >> 32 == number; ++entry, ++at) {
        const auto from = static_cast<std::uint32_t>(*entry);
        streams_.instances[at] = staged.instances[from];
        if (batch_.has_uvs) streams_.uvs[at] = staged.uvs[from];
        if (batch_.has_axes) streams_.axes[at] = staged.axes[from];
      }
      AddBatch(surfaces[number], at - written_);
    }
  }

  void AddBatch(const Surface& surface, std::size_t count) {
    ParticleBatch& batch = batches_.emplace_back(batch_);
    batch.first = static_cast<std::uint32_t>(written_);
    batch.count = static_cast<std::uint32_t>(count);
    batch.texture = surface.texture;
    batch.blend = surface.blend;
    batch.smooth = surface.smooth;
    batch.wrap = surface.wrap;
    written_ += count;
  }

  const Environment& environment_;
  const View& view_;
  const ParticleStreams& streams_;
  std::vector<ParticleBatch>& batches_;
  DrawScratch& scratch_;
  std::size_t room_;
  std::size_t written_ = 0;
  ParticleBatch batch_;
};

}  // namespace

std::size_t World::Draw(const View& view, const ParticleStreams& streams,
                        std::vector<ParticleBatch>& batches) const {
  batches.clear();
  Writer writer(environment_, view, streams, batches, draw_);
  for (const SystemId id : active_) {
    const System& system = At(id);
    const double ahead = time_ * system.data->tick_rate - static_cast<double>(system.step);
    const float lag = view.interpolate ? static_cast<float>(std::clamp(1 - ahead, 0.0, 1.0)) : 0;
    for (const Pool& pool : system.pools) writer.Write(system, pool, lag);
  }
  std::ranges::sort(batches, {},
                    [](const ParticleBatch& batch) { return std::pair(batch.blend, batch.first); });
  return writer.written();
}

}  // namespace emberbox::fx
