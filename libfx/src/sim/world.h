#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "sim/draw_order.h"
#include "sim/emitter.h"
#include "sim/shading.h"
#include "sim/strips.h"

namespace emberbox::fx {

/// The systems of one effect asset. Instances that pre-warm get a group to themselves, since their
/// past must be played while the others stand still.
struct Group {
  EffectPtr effect;
  std::vector<System> systems;
  bool warming = false;

  [[nodiscard]] bool empty() const;
};

struct SystemId {
  std::uint32_t group = 0;
  std::uint32_t system = 0;
};

/// What a handle names: an instance and its descendants.
struct Family {
  std::uint32_t generation = 1;
  std::uint32_t group = 0;
  std::uint32_t row = kNowhere;  ///< In the group's first system, until that instance ends.
  std::uint32_t members = 0;
};

/// EffectWorld's insides. Members refer to each other by index, so the default copy is whole.
class World {
 public:
  explicit World(Simd simd) : environment_(simd) {}

  // Calls (world.cpp).
  [[nodiscard]] Environment& environment() { return environment_; }
  void SetLimits(const WorldLimits& limits);
  void SetColors(const ColorTable& colors);
  EffectHandle Spawn(const EffectPtr& effect, SpawnOptions options);
  [[nodiscard]] const Family* Find(EffectHandle handle) const;
  [[nodiscard]] System& RootOf(const Family& family) { return groups_[family.group].systems[0]; }
  [[nodiscard]] const Effect* AssetOf(const Family& family) const {
    return groups_[family.group].effect.get();
  }
  /// Calls `visit` on the instance and its children. False if the handle is stale.
  template <typename Visitor>
  bool ForEachMember(EffectHandle handle, const Visitor& visit);
  /// Removes the instances of one family, or with a null handle of all.
  void Remove(EffectHandle handle);
  void Replace(const EffectPtr& before, const EffectPtr& after);
  void ClearParticles();

  // Time (world_step.cpp).
  void AdvanceTo(double time);
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] std::span<const EffectNotice> notices() const { return notices_; }

  // Draw data (draw.cpp).
  std::size_t Draw(const View& view, const ParticleStreams& streams,
                   std::vector<ParticleBatch>& batches) const;

  [[nodiscard]] std::size_t strip_vertex_count() const;

  // Inspection (inspect.cpp).
  [[nodiscard]] std::size_t particle_count() const { return environment_.particles; }
  [[nodiscard]] WorldStats Stats(bool by_name) const;
  [[nodiscard]] std::vector<EmitterState> Emitters() const;
  [[nodiscard]] std::vector<ParticleState> Particles(EffectHandle handle, const View& view) const;
  [[nodiscard]] WorldBounds LiveBounds(EffectHandle handle) const;
  [[nodiscard]] std::uint64_t Hash() const;

 private:
  struct Elder {
    double age;
    std::array<std::uint64_t, 3> order;
    std::uint32_t pool;
    std::uint32_t index;
  };

  [[nodiscard]] System& At(SystemId id) { return groups_[id.group].systems[id.system]; }
  [[nodiscard]] const System& At(SystemId id) const { return groups_[id.group].systems[id.system]; }
  [[nodiscard]] EffectHandle HandleOf(const Instance& instance) const;
  [[nodiscard]] bool Belongs(const Instance& instance, EffectHandle handle) const;

  std::uint32_t GroupFor(const EffectPtr& effect);
  void ApplyLayerCaps(System& system) const;
  /// Nothing if the limit on emitters forbids it.
  std::optional<std::uint32_t> AddInstance(SystemId id, const SpawnOptions& options,
                                           std::uint32_t family, double now);
  /// Removes the instances for which `gone` holds. They have no particles.
  template <typename Predicate>
  void Retire(System& system, const Predicate& gone);
  void ReleaseInstance(System& system, std::uint32_t row);
  void LeaveFamily(std::uint32_t slot);
  void Restart(std::uint32_t slot, const EffectPtr& after);
  void DropUnusedGroups();

  void FollowObjects();
  void Warm(std::uint32_t group);
  /// Steps the systems of group `only`, or with kNowhere of all, from one time to another.
  void Run(double from, double to, std::uint32_t only);
  void StepSystem(System& system, double share);
  void EndStep(double now, std::uint32_t only);
  void Resolve(const Event& event, double now);
  void EvictLayer(std::string_view layer, std::size_t cap);

  Environment environment_;
  ColorTable colors_;
  double time_ = 0;
  std::vector<Group> groups_;
  std::map<const Effect*, std::uint32_t> shared_groups_;
  /// The systems that have instances, in the order that they got their first. Everything is
  /// stepped, drawn and hashed in this order, so results never depend on which group was reused.
  std::vector<SystemId> active_;
  std::vector<Family> families_;
  std::vector<std::uint32_t> free_families_;
  std::uint64_t next_serial_ = 0;
  std::uint64_t next_seed_ = 0;
  std::size_t emitters_ = 0;
  std::uint64_t dropped_effects_ = 0;
  std::vector<EffectNotice> notices_;

  /// Wraps scratch memory that a copy of the world need not take.
  template <typename T>
  struct Scratch : T {
    Scratch() = default;
    Scratch(const Scratch& /*other*/) : T() {}
    Scratch& operator=(const Scratch&) = delete;
  };
  Scratch<std::vector<Event>> resolving_;
  Scratch<std::vector<Elder>> elders_;
  Scratch<std::vector<std::pair<SystemId, Pool*>>> layer_pools_;
  mutable Scratch<DrawOrder> order_;
  mutable Scratch<Strips> strips_;
};

template <typename Visitor>
bool World::ForEachMember(EffectHandle handle, const Visitor& visit) {
  const Family* family = Find(handle);
  if (family == nullptr) return false;
  if (family->members == 1 && family->row != kNowhere) {
    visit(RootOf(*family).instances[family->row]);
    return true;
  }
  for (System& system : groups_[family->group].systems) {
    for (const std::uint32_t row : system.live) {
      if (system.instances[row].handle == handle.slot) visit(system.instances[row]);
    }
  }
  return true;
}

template <typename Predicate>
void World::Retire(System& system, const Predicate& gone) {
  std::erase_if(system.live, [&](std::uint32_t row) {
    if (!gone(row)) return false;
    ReleaseInstance(system, row);
    return true;
  });
}

}  // namespace emberbox::fx
