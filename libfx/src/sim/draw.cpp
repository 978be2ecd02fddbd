// Writes draw data, an emitter at a time.

#include <cmath>

#include "emberbox/internal/exact_math.h"
#include "sim/kernels.h"
#include "sim/world.h"
#include "vectors.h"

namespace emberbox {

Affine ParticlePlacement(const ParticleInstance& instance, const ParticleAxes& axes) {
  const Vec3 out = fx::Cross(axes.right, axes.up);
  Affine frame;
  for (std::size_t r = 0; r < 3; ++r)
    frame.rows[r] = {axes.right[r], axes.up[r], out[r], instance.position[r]};
  return frame * MakeTransform({}, {0, instance.angle, 0},
                               {instance.size[0], instance.size[0], instance.size[0]});
}

namespace fx {
namespace {

constexpr std::size_t kMostDrops = 1'000'000;
constexpr double kSwaySeconds = 4;
/// Past this many, draw data would only push the particles out of the cache.
constexpr std::size_t kMostCached = 32'768;

ParticleAxes SharedAxes(stored::Facing facing, const View& view) {
  if (facing != stored::Facing::Upright) return {view.right, view.up};
  return {UnitOr({view.right[0], 0, view.right[2]}, {1, 0, 0}), {0, 1, 0}};
}

Vec4 UvAt(const Shader& shader, std::size_t lane) {
  return {shader[look::kUv][lane], shader[look::kUv + 1][lane], shader[look::kUv + 2][lane],
          shader[look::kUv + 3][lane]};
}

bool NeedsSorting(const stored::Look& look, ParticleBlend blend) {
  return look.sorted() &&
         (blend == ParticleBlend::kAlpha || blend == ParticleBlend::kPremultiplied);
}

float Fraction(double value) { return static_cast<float>(value - std::floor(value)); }

WeatherDraw DescribeWeather(const System& system, const Pool& pool, std::uint32_t row,
                            const View& view, float lag) {
  const stored::Weather& weather = *pool.stored->weather();
  const auto value = [&](std::uint32_t name) {
    return pool.values.Get(*weather.ports()->Get(name), row);
  };
  const Clock& clock = pool.clocks[row];
  const double behind = system.instances[row].paused ? 0 : lag / system.data->tick_rate;
  WeatherDraw draw{
      .sway = weather.sway(),
      .sway_phase = Fraction((static_cast<double>(clock.ticks) / system.data->tick_rate - behind) /
                             kSwaySeconds),
      .streak = weather.streak()};
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    draw.area[axis] = weather.area()->Get(axis);
    draw.velocity[axis] = value(weather::kVelocity + axis);
    for (std::size_t pace = 0; pace < draw.offsets.size(); ++pace) {
      const double factor = 1 + weather.variation() * (static_cast<double>(pace) * 2 / 3 - 1);
      const double fallen = (clock.fallen[axis] - draw.velocity[axis] * behind) * factor;
      draw.offsets[pace][axis] = Fraction((fallen - view.eye[axis]) / draw.area[axis]);
    }
  }
  for (std::uint32_t c = 0; c < 2; ++c)
    draw.size[c] = value(weather::kSize + c) * system.values[instance::kScale][row];
  for (std::uint32_t c = 0; c < 4; ++c)
    draw.color[c] = value(weather::kColor + c) * system.values[instance::kTint + c][row];
  return draw;
}

/// Appends one pool after another to the caller's streams.
class Writer {
 public:
  Writer(const Environment& environment, const View& view, const ParticleStreams& streams,
         std::vector<ParticleBatch>& batches, DrawOrder& order, Strips& strips,
         std::vector<Shader>& part_shaders)
      : environment_(environment),
        view_(view),
        streams_(streams),
        batches_(batches),
        order_(order),
        strips_(strips),
        part_shaders_(part_shaders),
        room_(std::min({streams.instances.size(), streams.uvs.size(), streams.axes.size()})) {
    batches.clear();
    order.Reset();
  }

  void Write(const System& system, const Pool& pool, float lag) {
    const stored::Look& look = *pool.stored->look();
    const bool in_shader = pool.stored->weather() != nullptr && environment_.shader_weather;
    if (!look.visible() || (pool.count == 0 && !in_shader)) return;
    Shader shader(environment_, system, pool, view_, lag);
    const bool is_model = look.form() == stored::Form::Model;
    // Field by field, since a batch is large and most of it is for weather.
    batch_.kind = is_model ? BatchKind::kModels : BatchKind::kQuads;
    batch_.lit = look.lit();
    batch_.has_uvs = shader.has_uvs();
    batch_.has_axes = look.facing() == stored::Facing::PerParticle;
    batch_.uv = {0, 0, 1, 1};
    batch_.axes = SharedAxes(look.facing(), view_);
    batch_.emitter = pool.data->name;
    batch_.layer = TextOf(pool.stored->layer());
    batch_.tag = TextOf(look.tag());
    batch_.model = is_model ? &system.effect->models[look.model()] : nullptr;
    surface_ = shader.surface(0);
    if (in_shader) WriteWeather(system, pool, lag);
    WriteParticles(shader, system, pool, lag);
  }

  /// Returns how many entries of `instances` were written.
  std::size_t Finish() {
    written_ = order_.Write(streams_, written_, batches_);
    order_.GroupByBlend(batches_);
    return written_;
  }

 private:
  /// Completes a copy of `batch_`.
  static ParticleBatch& Describe(ParticleBatch& batch, const Surface& surface, std::size_t first,
                                 std::size_t count) {
    batch.first = static_cast<std::uint32_t>(first);
    batch.count = static_cast<std::uint32_t>(count);
    batch.texture = surface.texture;
    batch.blend = surface.blend;
    batch.smooth = surface.smooth;
    batch.wrap = surface.wrap;
    return batch;
  }

  void AddStreamless(BatchKind kind, std::size_t first, std::size_t count) {
    ParticleBatch& batch = Describe(batches_.emplace_back(batch_), surface_, first, count);
    batch.kind = kind;
    batch.has_uvs = batch.has_axes = false;
  }

  void WriteWeather(const System& system, const Pool& pool, float lag) {
    const std::span<const stored::Port> ports = Items(pool.stored->look()->ports());
    for (std::size_t c = 0; c < 4 && !batch_.has_uvs; ++c)
      batch_.uv[c] = ports[look::kUv + c].value();
    for (const std::uint32_t row : system.live) {
      const Clock& clock = pool.clocks[row];
      const bool falling = !clock.ended && clock.ticks >= 0 &&
                           pool.values.Get(*pool.stored->clock()->active(), row) != 0;
      const std::size_t drops = ToCount(
          pool.values.Get(*pool.stored->weather()->ports()->Get(weather::kDrops), row), kMostDrops);
      if (!falling || drops == 0 || system.instances[row].hidden || system.instances[row].pending)
        continue;
      AddStreamless(BatchKind::kWeather, 0, drops);
      batches_.back().weather = DescribeWeather(system, pool, row, view_, lag);
    }
  }

  /// Writes the pool's first `count` quads on the game's workers, if that is worth it. Returns how
  /// many are left to the caller: the first block, which describes the batch, or else all.
  std::size_t ShareOut(const System& system, const Pool& pool, std::size_t count, float lag) {
    Crew& crew = environment_.crew;
    const std::size_t parts =
        crew.Split(environment_, count, pool.stored->look()->lit() || pool.data->draw.reads_light);
    if (parts == 1) return count;
    part_shaders_.clear();  // Making one writes to the system, so the tasks cannot.
    for (std::size_t i = 0; i < parts; ++i)
      part_shaders_.emplace_back(crew.part(i).environment, system, pool, view_, lag);
    crew.Run([&](const Crew::Part& part) {
      Shader& shader = part_shaders_[part.index];
      for (std::size_t first = std::max(part.first, vm::kBlock); first < part.end;
           first += vm::kBlock) {
        const Block block{first, std::min(vm::kBlock, part.end - first)};
        shader.Shade(block);
        shader.MapToAtlas(block);
        WriteBlock(shader, block.count, streams_, written_ + first, count > kMostCached);
      }
      FinishWrites();
    });
    return vm::kBlock;
  }

  void WriteParticles(Shader& shader, const System& system, const Pool& pool, float lag) {
    const stored::Look& look = *pool.stored->look();
    const bool is_ribbon = look.form() == stored::Form::Ribbon;
    const bool has_quads = !is_ribbon && (look.trail() == nullptr || look.trail()->head());
    const bool direct = shader.has_one_surface() && !NeedsSorting(look, surface_.blend);
    const std::size_t count =
        has_quads ? std::min(pool.count, room_ - written_ - order_.size()) : pool.count;
    kinds_ = 0;
    const bool plain = has_quads && direct && look.trail() == nullptr;
    const std::size_t own = plain ? ShareOut(system, pool, count, lag) : count;
    for (std::size_t first = 0; first < own; first += vm::kBlock) {
      const Block block{first, std::min(vm::kBlock, count - first)};
      shader.Shade(block);
      shader.MapToAtlas(block);
      if (first == 0 && !batch_.has_uvs) batch_.uv = UvAt(shader, 0);
      if (is_ribbon) strips_.AddRibbonPoints(shader, pool, block);
      if (look.trail() != nullptr) strips_.AddTrails(shader, system, pool, block, view_);
      if (has_quads && direct)
        WriteBlock(shader, block.count, streams_, written_ + first, count > kMostCached);
      if (has_quads && !direct) HoldBack(shader, look, block.count);
    }
    if (count > kMostCached) FinishWrites();
    if (const std::size_t vertices = strips_.Flush(view_, streams_.vertices.subspan(vertices_));
        vertices > 0) {
      AddStreamless(BatchKind::kStrip, vertices_, vertices);
      vertices_ += vertices;
    }
    if (!has_quads || !direct || count == 0) return;
    Describe(batches_.emplace_back(batch_), surface_, written_, count);
    written_ += count;
  }

  void WriteBlock(const Shader& shader, std::size_t count, const ParticleStreams& out,
                  std::size_t at, bool past_cache) const {
    const InstanceLanes lanes{
        {shader[look::kPosition], shader[look::kPosition + 1], shader[look::kPosition + 2]},
        shader[look::kAngle],
        {shader[look::kSize], shader[look::kSize + 1]},
        {shader[look::kColor], shader[look::kColor + 1], shader[look::kColor + 2],
         shader[look::kColor + 3]},
        shader.light()};
    WriteInstances(environment_.work.simd(), lanes, count, &out.instances[at], past_cache);
    for (std::size_t i = 0; i < count && batch_.has_uvs; ++i) out.uvs[at + i] = UvAt(shader, i);
    for (std::size_t i = 0; i < count && batch_.has_axes; ++i) {
      for (std::size_t c = 0; c < 3; ++c) {
        out.axes[at + i].right[c] = shader[look::kAxes + c][i];
        out.axes[at + i].up[c] = shader[look::kAxes + 3 + c][i];
      }
    }
  }

  std::uint32_t KindOf(const Surface& surface) {
    for (std::size_t i = 0; i < kinds_; ++i) {
      if (known_[i].first == surface) return known_[i].second;
    }
    ParticleBatch batch = batch_;
    const std::uint32_t kind = order_.AddKind(Describe(batch, surface, 0, 0));
    kinds_ = std::min(kinds_ + 1, known_.size());
    known_[kinds_ - 1] = {surface, kind};
    return kind;
  }

  void HoldBack(const Shader& shader, const stored::Look& look, std::size_t count) {
    const ParticleStreams staged = order_.Stage(count);
    WriteBlock(shader, count, staged, 0, false);
    const Vec3 forward = Cross(view_.up, view_.right);
    for (std::size_t i = 0; i < count; ++i) {
      const Surface& surface = shader.surface(i);
      if (surface.texture == nullptr) continue;
      order_.Add(KindOf(surface), static_cast<std::uint32_t>(order_.size() + i),
                 NeedsSorting(look, surface.blend), Dot(staged.instances[i].position, forward));
    }
    order_.Commit(count);
  }

  const Environment& environment_;
  const View& view_;
  const ParticleStreams& streams_;
  std::vector<ParticleBatch>& batches_;
  DrawOrder& order_;
  Strips& strips_;
  std::vector<Shader>& part_shaders_;
  std::size_t room_;
  std::size_t written_ = 0;
  std::size_t vertices_ = 0;

  // Of the pool in hand.
  ParticleBatch batch_;
  Surface surface_;  // Its first material's.
  std::array<std::pair<Surface, std::uint32_t>, 16> known_;
  std::size_t kinds_ = 0;
};

}  // namespace

std::size_t World::Draw(const View& view, const ParticleStreams& streams,
                        std::vector<ParticleBatch>& batches) const {
  Writer writer(environment_, view, streams, batches, order_, strips_, part_shaders_);
  for (const SystemId id : active_) {
    const System& system = At(id);
    const double ahead = (time_ + environment_.draw_lead) * system.data->tick_rate -
                         static_cast<double>(system.step);
    const float lag = view.interpolate ? static_cast<float>(std::clamp(1 - ahead, 0.0, 1.0)) : 0;
    for (const Pool& pool : system.pools) writer.Write(system, pool, lag);
  }
  return writer.Finish();
}

std::size_t World::strip_vertex_count() const {
  std::size_t count = 0;
  for (const SystemId id : active_) {
    for (const Pool& pool : At(id).pools) count += StripVertices(pool);
  }
  return count;
}

}  // namespace fx
}  // namespace emberbox
