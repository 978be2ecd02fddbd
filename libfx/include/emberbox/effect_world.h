#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/effect.h"
#include "emberbox/emit_surface.h"
#include "emberbox/host.h"
#include "emberbox/particle_draw.h"
#include "emberbox/simd.h"

namespace emberbox {

namespace fx {
class World;
}

struct EMBERBOX_API WorldLimits {
  static constexpr std::size_t kNone = 0x7fff'ffff;

  std::size_t particles = 4'000'000;          ///< In the whole world. Further births are dropped.
  std::size_t particles_per_emitter = kNone;  ///< Lowers every emitter's `spawn.max`.
  std::size_t emitters = kNone;               ///< Further effects are refused.
  std::size_t initial_pool = 256;             ///< Pools start at least this large, and double.
  std::size_t events_per_step = 100'000;
  /// Caps shared by all emitters that name the layer. Past one, the layer's oldest particles go.
  std::map<std::string, std::size_t, std::less<>> layers;

  /// "unlimited" (as above), "console" (five capped layers), and the three sizes "standard",
  /// "highPerformance" and "lowMemory".
  [[nodiscard]] static std::optional<WorldLimits> Preset(std::string_view name);
  [[nodiscard]] static std::span<const std::string> PresetNames();

  /// What is wrong with these limits; empty if nothing is.
  [[nodiscard]] std::string Validate() const;
};

/// Names one playing effect. It goes stale, harmlessly, once that has ended.
struct EffectHandle {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  friend bool operator==(const EffectHandle&, const EffectHandle&) = default;
};

struct ParamValue {
  std::uint32_t param = 0;  ///< From Effect::FindParam.
  float value = 0;
};

/// Stands for 0 the first time, then 1, and so on, so that no two instances look alike.
inline constexpr std::uint64_t kNextSeed = ~std::uint64_t{0};

struct SpawnOptions {
  Placement placement;
  std::uint64_t seed = kNextSeed;
  Vec3 velocity{};         ///< Added to each particle's at birth.
  float power = 1;         ///< Multiplies each particle's velocity at birth.
  float scale = 1;         ///< Multiplies drawn sizes.
  Vec4 color{1, 1, 1, 1};  ///< Multiplies drawn colours.
  Vec3 box{};              ///< The size of the `hostBox` shape, such as a creature's.
  std::span<const ParamValue> params;
  /// Follows this object of the host's, with `placement` relative to it.
  std::optional<std::uint32_t> object;
  /// Stays until it is stopped even when it has nothing left to do, so that Emit can feed it.
  bool keep = false;
  /// What the `surface` shape bears from, such as a part of a model.
  std::shared_ptr<const EmitSurface> surface;
};

/// A `notify` action that fired.
struct EffectNotice {
  EffectHandle effect;
  std::string_view name;  ///< Lives as long as the effect asset.
  Position position{};
  Vec3 velocity{};
};

/// One particle as of the last step, in world space.
struct ParticleState {
  EffectHandle effect;
  std::string_view emitter;
  std::uint32_t index = 0;  ///< How many the emitter bore before it.
  Position position{};
  Vec3 velocity{};
  float age = 0;
  float lifetime = 0;
  Vec2 size{};
  float angle = 0;
  Vec4 color{};
  Vec4 uv{};
};

/// One emitter of one playing effect or of its children.
struct EmitterState {
  EffectHandle effect;
  std::string_view name;
  std::string_view layer;
  Position position{};
  std::size_t particles = 0;
  bool emitting = false;  ///< It is not paused or stopped, and has births to come.
};

struct WorldStats {
  std::size_t effects = 0;
  std::size_t emitters = 0;
  std::size_t particles = 0;
  std::size_t bytes = 0;  ///< Of particle and emitter state, spare room included.
  /// Totals since the world began, of what a limit refused.
  std::uint64_t dropped_particles = 0;
  std::uint64_t dropped_effects = 0;
  std::uint64_t dropped_events = 0;
  /// Live particles by layer; those with none are under "".
  std::map<std::string, std::size_t> layers;
  /// Live particles by EmitterInfo::name.
  std::map<std::string, std::size_t> by_emitter;
};

/// Entries that replace, by name, the `colors` of effect files. Item 3 of a list is "name.3".
using ColorTable = std::map<std::string, Vec4, std::less<>>;

/// Plays effects. Its state is a function of the assets, the calls made, and the host's answers,
/// on any processor. Worlds are independent, and each is for one thread at a time. A copy is a
/// complete checkpoint, in which the same handles work.
///
///     EffectWorld world;
///     world.Spawn(effect, {.placement = {.position = {0, 64, 0}}});
///     world.Advance(frame_seconds);
///     world.Draw(view, list);
///
/// Calls that return bool do nothing and return false for a stale handle, an index out of range or
/// a number that is not finite.
class EMBERBOX_API EffectWorld {
 public:
  explicit EffectWorld(Simd simd = DefaultSimd());
  EffectWorld(const EffectWorld&);
  EffectWorld(EffectWorld&&) noexcept;
  EffectWorld& operator=(const EffectWorld&);
  EffectWorld& operator=(EffectWorld&&) noexcept;
  ~EffectWorld();

  /// `host` must outlive its use here. Null is fully lit air.
  void SetHost(const Host* host);
  void SetJobs(const JobSystem& jobs);
  /// Where particles are kept from now on; null is operator new. It must outlive the world's
  /// copies.
  void SetMemory(std::pmr::memory_resource* memory);
  /// False, changing nothing, unless `limits.Validate()` is empty.
  bool SetLimits(const WorldLimits& limits);
  void SetColors(const ColorTable& colors);
  /// The brightness, from 0 to 1, of each light level.
  void SetLightCurve(const std::array<float, 16>& brightness);

  /// Weather is drawn by a shader, as batches of kind kWeather, unless this turns that off. Then it
  /// is ordinary particles, born around the viewer.
  void SetShaderWeather(bool on);
  /// Effects that have weather move here with each Advance. Games set it to the camera's place.
  void SetViewer(const Position& position);

  /// The effect starts at the next Advance, which may be of 0 seconds. The handle is null if a
  /// limit or the options forbid it.
  EffectHandle Spawn(const EffectPtr& effect, const SpawnOptions& options = {});
  /// Whether Spawn would take these options: their numbers are finite and their params exist.
  [[nodiscard]] static bool AreUsable(const Effect& effect, const SpawnOptions& options);
  /// Makes `count` particles from one of the effect's own emitters at the next Advance, with the
  /// shape centred on `position` and `velocity` added.
  bool Emit(EffectHandle effect, std::uint32_t emitter, std::uint32_t count,
            const Position& position, const Vec3& velocity = {});

  /// The emitter travels there during the next Advance, bearing particles along the way.
  bool Move(EffectHandle effect, const Placement& placement);
  /// The emitter is there at once, with nothing born between.
  bool Teleport(EffectHandle effect, const Placement& placement);
  /// The value is held within the param's range.
  bool SetParam(EffectHandle effect, std::uint32_t param, float value);
  /// A paused effect's clocks stand still while its particles live on.
  bool SetPaused(EffectHandle effect, bool paused);
  /// Ends emission, its present children's too; the effect goes when its last particle has.
  bool Stop(EffectHandle effect);
  /// Removes the effect with its particles and children at once.
  bool Remove(EffectHandle effect);
  /// Starts every instance of `before` that has not been stopped again, as one of `after`. Each
  /// keeps its handle, its options and, by name, the params that were not at their defaults.
  void Replace(const EffectPtr& before, const EffectPtr& after);
  /// Removes every particle. Emitters go on.
  void ClearParticles();
  /// Removes every effect.
  void Clear();

  /// Runs every fixed step that falls due. A negative time or NaN counts as 0, and more than a
  /// minute as one minute, so that a game that was suspended does not stall.
  void Advance(double seconds);
  /// Goes on to a time on the world's clock, which starts at 0, however far off that is.
  void AdvanceTo(double time);
  [[nodiscard]] double time() const;
  /// What fired during the last Advance, in order.
  [[nodiscard]] std::span<const EffectNotice> notices() const;

  /// These three change the picture and never the state. The first leaves an effect out of draw
  /// data, for culling. The other two last until the next Advance: one draws an effect's local
  /// particles as if it stood elsewhere, and one interpolates as if it were `seconds` later.
  bool SetVisible(EffectHandle effect, bool visible);
  bool ShowAt(EffectHandle effect, const Placement& placement);
  void ShowLater(double seconds);

  /// Writes draw data, replaces `batches`, and returns how many particles it wrote.
  std::size_t Draw(const View& view, const ParticleStreams& streams,
                   std::vector<ParticleBatch>& batches) const;
  std::size_t Draw(const View& view, ParticleDrawList& list) const;

  [[nodiscard]] bool IsAlive(EffectHandle effect) const;
  /// Null for a stale handle.
  [[nodiscard]] const Effect* AssetOf(EffectHandle effect) const;
  /// Where it was last sent. Nothing for a stale handle, or once only its children are left.
  [[nodiscard]] std::optional<Placement> PlacementOf(EffectHandle effect) const;
  [[nodiscard]] std::size_t particle_count() const;
  /// At least as many as ribbons and trails will write.
  [[nodiscard]] std::size_t strip_vertex_count() const;
  /// Without `by_name` it leaves the two maps empty, and allocates nothing.
  [[nodiscard]] WorldStats Stats(bool by_name = true) const;
  /// Oldest first.
  [[nodiscard]] std::vector<EmitterState> Emitters() const;
  /// The particles of one effect and its children, or with a null handle of all, ordered by
  /// instance, emitter and birth. Colours are lit as `view` says; it is never interpolated.
  [[nodiscard]] std::vector<ParticleState> Particles(EffectHandle effect = {},
                                                     const View& view = {}) const;
  /// A box around the quads of those same particles, wherever interpolation puts them.
  [[nodiscard]] WorldBounds LiveBounds(EffectHandle effect = {}) const;
  /// Covers the exact bits of every particle and emitter.
  [[nodiscard]] std::uint64_t Hash() const;

 private:
  std::unique_ptr<fx::World> world_;
};

}  // namespace emberbox
