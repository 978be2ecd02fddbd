// Writes draw data, an emitter at a time.

#include <cmath>

#include "emberbox/internal/exact_math.h"
#include "sim/quads.h"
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

bool NeedsSorting(const DrawPlan& plan, ParticleBlend blend) {
  return plan.sorted && (blend == ParticleBlend::kAlpha || blend == ParticleBlend::kPremultiplied);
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
         std::vector<ParticleBatch>& batches, DrawOrder& order, Strips& strips)
      : environment_(environment),
        view_(view),
        streams_(streams),
        batches_(batches),
        order_(order),
        strips_(strips),
        room_(std::min({streams.instances.size(), streams.uvs.size(), streams.axes.size()})) {
    batches.clear();
    order.Reset();
  }

  void Write(const System& system, const Pool& pool, float lag) {
    plan_ = &pool.data->plan;
    const bool in_shader = pool.stored->weather() != nullptr && environment_.shader_weather;
    if (!plan_->visible || (pool.count == 0 && !in_shader)) return;
    if (in_shader) WriteWeather(system, pool, lag);
    const std::size_t count =
        plan_->has_quads ? std::min(pool.count, room_ - written_ - order_.size()) : pool.count;
    if (count == 0) return;
    Aim(system, pool, view_, lag);
    const bool in_order = plan_->has_quads && HasOneSurface(system, pool) &&
                          !NeedsSorting(*plan_, plan_->materials[0].surface.blend);
    if (in_order && plan_->strip_vertices == 0) {
      WriteInOrder(system, pool, count);
    } else {
      WriteShaded(system, pool, count, in_order);
    }
    if (!in_order) return;
    AddBatch(written_, count);
    written_ += count;
  }

  /// Returns how many entries of `instances` were written.
  std::size_t Finish() {
    if (order_.size() > 0) written_ = order_.Write(streams_, written_, batches_);
    if (batches_.size() > 1) order_.GroupByBlend(batches_);
    return written_;
  }

 private:
  /// Completes a copy of the plan's batch.
  ParticleBatch& Describe(ParticleBatch& batch, const Surface& surface) const {
    batch.texture = surface.texture;
    batch.blend = surface.blend;
    batch.smooth = surface.smooth;
    batch.wrap = surface.wrap;
    batch.axes = {view_.right, view_.up};
    if (plan_->upright)
      batch.axes = {UnitOr({view_.right[0], 0, view_.right[2]}, {1, 0, 0}), {0, 1, 0}};
    return batch;
  }

  ParticleBatch& AddBatch(std::size_t first, std::size_t count) {
    ParticleBatch& batch =
        Describe(batches_.emplace_back(plan_->batch), plan_->materials[0].surface);
    batch.first = static_cast<std::uint32_t>(first);
    batch.count = static_cast<std::uint32_t>(count);
    return batch;
  }

  void AddStreamless(BatchKind kind, std::size_t first, std::size_t count) {
    ParticleBatch& batch = AddBatch(first, count);
    batch.kind = kind;
    batch.has_uvs = batch.has_axes = false;
  }

  void WriteWeather(const System& system, const Pool& pool, float lag) {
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

  /// Writes the pool's first `count` quads, on the game's workers if that is worth it.
  void WriteInOrder(const System& system, const Pool& pool, std::size_t count) const {
    const QuadRun run{system, pool, view_.apply_light, streams_, written_};
    Crew& crew = environment_.crew;
    if (crew.Split(environment_, count, plan_->batch.lit || pool.data->draw.reads_light) == 1)
      return WriteQuads(environment_, run, 0, count);
    crew.Run(
        [&](const Crew::Part& part) { WriteQuads(part.environment, run, part.first, part.end); });
  }

  /// For particles that make strips, or whose quads must be put in order.
  void WriteShaded(const System& system, const Pool& pool, std::size_t count, bool in_order) {
    const stored::Look& look = *pool.stored->look();
    Shader shader(environment_, system, pool, view_.apply_light);
    kinds_ = 0;
    for (std::size_t first = 0; first < count; first += vm::kBlock) {
      const Block block{first, std::min(vm::kBlock, count - first)};
      shader.Shade(block);
      shader.MapToAtlas(block);
      if (look.form() == stored::Form::Ribbon) strips_.AddRibbonPoints(shader, pool, block);
      if (look.trail() != nullptr) strips_.AddTrails(shader, system, pool, block, view_);
      if (in_order) {
        WriteShadedQuads(shader, block.count, streams_, written_ + first);
      } else if (plan_->has_quads) {
        HoldBack(shader, block.count);
      }
    }
    const std::size_t vertices = strips_.Flush(view_, streams_.vertices.subspan(vertices_));
    if (vertices > 0) AddStreamless(BatchKind::kStrip, vertices_, vertices);
    vertices_ += vertices;
  }

  std::uint32_t KindOf(const Surface& surface) {
    for (std::size_t i = 0; i < kinds_; ++i) {
      if (known_[i].first == surface) return known_[i].second;
    }
    ParticleBatch batch = plan_->batch;
    const std::uint32_t kind = order_.AddKind(Describe(batch, surface));
    kinds_ = std::min(kinds_ + 1, known_.size());
    known_[kinds_ - 1] = {surface, kind};
    return kind;
  }

  void HoldBack(const Shader& shader, std::size_t count) {
    const ParticleStreams staged = order_.Stage(count);
    WriteShadedQuads(shader, count, staged, 0);
    const Vec3 forward = Cross(view_.up, view_.right);
    for (std::size_t first = 0, end = 0; first < count; first = end) {
      const Surface& surface = shader.surface(first);
      end = shader.has_one_surface() ? count : first + 1;
      while (end < count && shader.surface(end) == surface) ++end;
      if (surface.texture == nullptr) continue;
      order_.Add(KindOf(surface), first, end,
                 NeedsSorting(*plan_, surface.blend) ? &forward : nullptr);
    }
    order_.Commit(count);
  }

  const Environment& environment_;
  const View& view_;
  const ParticleStreams& streams_;
  std::vector<ParticleBatch>& batches_;
  DrawOrder& order_;
  Strips& strips_;
  std::size_t room_;
  std::size_t written_ = 0;
  std::size_t vertices_ = 0;

  // Of the pool in hand.
  const DrawPlan* plan_ = nullptr;
  std::array<std::pair<Surface, std::uint32_t>, 16> known_;
  std::size_t kinds_ = 0;
};

}  // namespace

std::size_t World::Draw(const View& view, const ParticleStreams& streams,
                        std::vector<ParticleBatch>& batches) const {
  Writer writer(environment_, view, streams, batches, order_, strips_);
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
    for (const Pool& pool : At(id).pools) count += pool.count * pool.data->plan.strip_vertices;
  }
  return count;
}

}  // namespace fx
}  // namespace emberbox
