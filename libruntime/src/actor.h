#pragma once

#include <vector>

#include "emberbox/scene.h"

namespace emberbox {

/// One model of a scene, and the effects that it has started.
class Actor {
 public:
  Actor(ModelPtr model, const Placement& where, std::uint64_t seed, double now);

  [[nodiscard]] bool wears_effects() const { return !instance.model()->attachments().empty(); }

  /// Takes the model to the scene's time `now`, `share` of the way to `placement`. It must then
  /// be posed.
  void AdvanceTo(double now, double share, Animator& animator, std::vector<FiredEvent>& fired);
  /// Before the world's step: moves and feeds its effects, and stops those whose time is over.
  void Steer(EffectWorld& world);
  /// After it: starts those that are due.
  void StartEffects(EffectWorld& world);
  /// Between steps: draws local particles where the model now is.
  void Show(EffectWorld& world) const;

  void Replace(ModelPtr model, EffectWorld& world);
  [[nodiscard]] std::shared_ptr<const EmitSurface> SurfaceOfPart(std::uint32_t part) const;

  void StopEffects(EffectWorld& world) const;
  void SetVisible(EffectWorld& world, bool visible);
  [[nodiscard]] WorldBounds LiveBounds(const EffectWorld& world) const;

  ModelInstance instance;
  ModelPose pose;
  Placement placement;
  Position departure;  ///< Where it was when the present Advance began.
  bool jumped = false;
  bool fresh = true;  ///< It has not yet been advanced.

 private:
  struct Worn {
    std::uint32_t attachment;
    std::uint32_t locator;
    std::uint32_t clip;  ///< Whose event started it, if one did.
    EffectHandle handle;
    bool emitting = true;
  };

  [[nodiscard]] bool MayEmit(const Attachment& attachment, std::uint32_t locator) const;
  [[nodiscard]] Placement PlaceOf(const Attachment& attachment, std::uint32_t locator) const;
  void Start(EffectWorld& world, std::uint32_t index, std::uint32_t locator, std::uint32_t clip);

  std::uint64_t seed_;
  double born_;
  Position position_{};  // As of the last pose.
  bool visible_ = true;
  std::vector<Worn> worn_;
  std::vector<FiredEvent> waiting_;    // Passed since the last step.
  std::vector<std::uint32_t> starts_;  // For each attachment.
  std::vector<bool> on_;               // The same: whether its condition held at the last step.
};

}  // namespace emberbox
