#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "emberbox/effect_world.h"
#include "sim/bound_slots.h"
#include "sim/columns.h"

/// What a world holds. All instances of one effect share their tables, so that a thousand small
/// emitters run as one large one: a particle names its instance, and programs look that up.
namespace emberbox::fx {

inline constexpr std::uint32_t kNowhere = 0xffff'ffffU;

/// How many whole steps fit in `time`. The slack keeps a decimal time from losing its last one.
[[nodiscard]] std::int64_t StepsIn(double time, double tick_rate);

struct Instance {
  std::uint64_t serial = 0;  ///< The order of spawning.
  std::uint64_t seed = 0;
  std::uint32_t handle = 0;  ///< The slot of the effect that it is, or is a child of.
  std::uint32_t depth = 0;   ///< How many events led to it.
  bool pending = true;
  bool paused = false;
  bool stopped = false;
  bool keep = false;
  bool present = true;  ///< False while the object that it follows is missing.
  bool hidden = false;
  std::optional<Placement> shown;  ///< Where to draw it, if not at its target.
  std::shared_ptr<const EmitSurface> surface;
  std::optional<std::uint32_t> object;
  Placement from_object;

  Position anchor{};
  Placement target;      ///< Where it will be when the present Advance ends.
  Position departure{};  ///< Where it was when that began.
  Position previous{};   ///< At the last two steps.
  Position current{};
  double distance = 0;  ///< Travelled by the last step,
  double stride = 0;    ///< and during it.
};

/// Where one instance of one emitter has got to.
struct Clock {
  std::int64_t ticks = 0;  ///< Since the loop began; negative during the delay.
  double owed = 0;         ///< Towards the next steady birth, in births × steps a second.
  double wait = 0;         ///< Until the next random birth, in births.
  double next_scatter = 0;
  double bursts_quiet_until = 0;  ///< They need no look before this step.
  Position fallen{};              ///< How far weather has moved.
  std::uint32_t scatter_left = 0;
  std::uint32_t draws = 0;
  std::uint32_t loop = 0;
  std::uint32_t born = 0;
  std::uint32_t alive = 0;
  bool more_bursts = false;
  bool idle = false;  ///< Nothing more is scheduled.
  bool ended = false;
};

using Arguments = std::array<float, kMaxArguments>;

/// Particles that one instance is about to bear.
struct Birth {
  std::uint32_t row = 0;
  std::uint32_t count = 0;
  /// The first takes `partial` of a step, and each next one `spacing` less. If they are `random`,
  /// each takes up to `spacing` less than `partial`.
  float partial = 0;
  float spacing = 0;
  bool random = false;
  /// From an event or the game, rather than on the emitter's path.
  std::optional<Position> place;
  Vec3 velocity{};
  std::uint32_t depth = 0;
  std::optional<Arguments> arguments;
  std::uint32_t first_index = 0;  ///< Given on admission.
};

/// The ways that an emitter's programs run over its particles.
enum Job : std::uint8_t { kBirthJob, kStepJob, kSettleJob, kShadeJob, kInstanceJob, kJobCount };

/// One emitter, for all instances.
struct Pool {
  explicit Pool(const EmitterData& emitter);

  [[nodiscard]] std::uint32_t OwnerOf(std::size_t particle) const {
    return particles.GetBits(particle::kOwner, particle);
  }

  /// A ribbon joins only particles whose indices follow on, so skipping one ends it.
  void BreakRibbon(std::uint32_t row) {
    if (stored->look()->form() == stored::Form::Ribbon) ++clocks[row].born;
  }

  /// `indices` descend.
  void Remove(std::span<const std::uint32_t> indices);
  /// The two parts of that, for a pool in no order. The last particle before `end` fills each hole,
  /// highest hole first, so it is never a dead one.
  void Disown(std::span<const std::uint32_t> indices);
  void FillHoles(std::span<const std::uint32_t> holes, std::size_t end);

  const EmitterData* data;
  const stored::Emitter* stored;
  bool local;  ///< As stored, and nearer to hand.
  Columns particles;
  std::size_t count = 0;
  Columns values;  ///< The emitter table.
  std::vector<Clock> clocks;
  std::vector<Birth> births;
  std::size_t layer_cap = WorldLimits::kNone;
  mutable std::array<BoundSlots, kJobCount> bound;
};

/// One effect file, for all instances. An instance has the same row in every table.
struct System {
  System(const EffectData& effect_data, std::uint32_t group_index, std::uint32_t system_index);

  /// Starts an instance with the params' defaults, and returns its row.
  std::uint32_t Add(const SpawnOptions& options);
  /// Frees rows that have been taken out of `live`.
  void Release(std::uint32_t row);

  void SetParam(std::uint32_t row, std::uint32_t param, float value);
  void SetColors(const ColorTable& colors);
  void SetTarget(std::uint32_t row, const Placement& placement);
  /// Puts the instance at its target with no path there.
  void Arrive(std::uint32_t row);
  /// Takes a step to `share` of the way from its departure to its target.
  void Travel(std::uint32_t row, double share);
  /// The next Advance departs from the targets.
  void EndAdvance();

  /// Between the world and the frame that `pool` measures its particles in.
  [[nodiscard]] Position ToWorld(const Pool& pool, std::uint32_t row, const Vec3& point) const {
    const Position& origin = pool.local ? instances[row].current : instances[row].anchor;
    const Vec3 offset = pool.local ? DirectionToWorld(pool, row, point) : point;
    return {origin[0] + offset[0], origin[1] + offset[1], origin[2] + offset[2]};
  }
  /// The same for the three columns from `column` on, of the particles from `first` on.
  void ToWorld(const Pool& pool, std::uint32_t column, std::size_t first,
               std::span<Position> points) const;
  [[nodiscard]] Vec3 FromWorld(const Pool& pool, std::uint32_t row, const Position& point) const;
  [[nodiscard]] Vec3 DirectionToWorld(const Pool& pool, std::uint32_t row,
                                      const Vec3& direction) const;
  [[nodiscard]] Vec3 DirectionFromWorld(const Pool& pool, std::uint32_t row,
                                        const Vec3& direction) const;

  [[nodiscard]] Position PositionOf(const Pool& pool, std::size_t particle) const {
    return ToWorld(pool, pool.OwnerOf(particle),
                   pool.particles.Get3(particle::kPosition, particle));
  }

  const EffectData* effect;
  const SystemData* data;
  std::uint32_t group;
  std::uint32_t index;
  std::int64_t step = 0;  ///< The last one taken, counted from the world's time 0.
  /// No instance moves, follows anything or is shown elsewhere, so steps need not visit them.
  bool still = false;
  std::vector<Instance> instances;
  std::vector<std::uint32_t> live;     ///< Rows, oldest first.
  std::vector<std::uint32_t> pending;  ///< Those of them that have not begun.
  std::vector<std::uint32_t> free_rows;
  /// The instance table and the world's row. Drawing writes only columns that no step reads.
  mutable Columns values;
  mutable std::vector<float> uniforms;
  std::vector<Pool> pools;

 private:
  void Settle(std::uint32_t row);
};

inline Vec3 Offset(const Position& to, const Position& from) {
  return {static_cast<float>(to[0] - from[0]), static_cast<float>(to[1] - from[1]),
          static_cast<float>(to[2] - from[2])};
}

[[nodiscard]] inline bool IsUsable(const Position& position) {
  constexpr double kFarthest = 1e12;
  return std::abs(position[0]) <= kFarthest && std::abs(position[1]) <= kFarthest &&
         std::abs(position[2]) <= kFarthest;
}
[[nodiscard]] bool IsUsable(std::span<const float> values);
[[nodiscard]] bool IsUsable(const Placement& placement);

}  // namespace emberbox::fx
