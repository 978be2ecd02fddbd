#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "emberbox/animator.h"
#include "emberbox/api.h"
#include "emberbox/effect_world.h"

namespace emberbox {

/// Names a model in a scene, with all that it wears. It goes stale, harmlessly, on removal.
struct ActorHandle {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  friend bool operator==(const ActorHandle&, const ActorHandle&) = default;
};

struct ActorEvent {
  ActorHandle actor;
  FiredEvent event;
};

/// Plays models together with their attached effects, in one effect world. Attachments follow their
/// models in fixed steps, so how time is cut into frames does not matter. A copy is a complete
/// checkpoint, in which the same handles work.
///
///     Scene scene;
///     const ActorHandle dragon = scene.Add(model, {.position = {0, 64, 0}});
///     scene.model(dragon)->Play(*model->FindClip("breathe"));
///     scene.Advance(frame_seconds);
///     scene.effects().Draw(view, list);
class EMBERBOX_API Scene {
 public:
  static constexpr double kTickRate = 60;

  explicit Scene(Simd simd = DefaultSimd());
  Scene(const Scene&);
  Scene(Scene&&) noexcept;
  Scene& operator=(const Scene&);
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  /// For the host, limits, drawing, and effects that no model wears. Only the scene advances it.
  [[nodiscard]] EffectWorld& effects();
  [[nodiscard]] const EffectWorld& effects() const;

  /// Its effects start at the next Advance, which may be of 0 seconds. Null for a null model.
  ActorHandle Add(ModelPtr model, const Placement& placement = {}, std::uint64_t seed = kNextSeed);
  /// Its effects stop emitting, and their particles live out their time.
  bool Remove(ActorHandle actor);
  /// It travels there during the next Advance.
  bool Move(ActorHandle actor, const Placement& placement);
  bool Teleport(ActorHandle actor, const Placement& placement);
  /// Leaves its particles out of draw data, for culling. They go on moving.
  bool SetVisible(ActorHandle actor, bool visible);

  /// As ModelInstance::Replace, and the effects that it wears start again.
  bool Replace(ActorHandle actor, ModelPtr model);

  /// As EffectWorld's Move and Teleport, for an effect that no model wears. It travels evenly over
  /// all the steps of the next Advance.
  bool MoveEffect(EffectHandle effect, const Placement& placement);
  bool TeleportEffect(EffectHandle effect, const Placement& placement);

  /// Poses it at once, with what has been set since the last Advance. Null for a stale handle.
  const ModelPose* Pose(ActorHandle actor);
  /// A part's faces, for SpawnOptions::surface. Null if there is no such actor or part.
  [[nodiscard]] std::shared_ptr<const EmitSurface> SurfaceOf(ActorHandle actor, std::uint32_t part);

  /// These are null for a stale handle, and last until the next Add. Inputs and clips are set on
  /// the instance. The pose is that of the last Advance, with the model at the origin.
  [[nodiscard]] ModelInstance* model(ActorHandle actor);
  [[nodiscard]] const ModelInstance* model(ActorHandle actor) const;
  [[nodiscard]] const ModelPose* pose(ActorHandle actor) const;
  [[nodiscard]] const Placement* placement(ActorHandle actor) const;
  /// Around the posed model and all of its live particles.
  [[nodiscard]] WorldBounds LiveBounds(ActorHandle actor) const;

  /// As EffectWorld's.
  void Advance(double seconds);
  void AdvanceTo(double time);
  [[nodiscard]] double time() const;

  /// What the clips and the effects fired during the last Advance.
  [[nodiscard]] std::span<const ActorEvent> events() const;
  [[nodiscard]] std::span<const EffectNotice> notices() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace emberbox
