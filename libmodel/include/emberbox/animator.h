#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/model_instance.h"
#include "emberbox/model_pose.h"
#include "emberbox/simd.h"

namespace emberbox {

namespace model {
class Workspace;
}

/// A clip's timeline passed `clips()[clip].events[event]`.
struct FiredEvent {
  double time = 0;  ///< On the instance's clock.
  std::uint32_t clip = 0;
  std::uint32_t event = 0;
};

/// Moves model instances through time and poses them. It holds only scratch memory, so results
/// never depend on which animator is used; each thread needs its own. Once it has met a model, it
/// allocates nothing more for it.
///
///     ModelInstance boar(model);
///     boar.Play(*model->FindClip("trot"));
///     animator.Seek(boar, 0.25);
///     animator.Pose(boar, pose);
class EMBERBOX_API Animator {
 public:
  explicit Animator(Simd simd = DefaultSimd());
  Animator(Animator&&) noexcept;
  Animator& operator=(Animator&&) noexcept;
  ~Animator();

  /// Moves time on, and appends to `events` those that were passed, in order. Scripts and clocks
  /// that keep state run in fixed steps, so how a span of time is cut up does not matter.
  void Advance(ModelInstance& instance, double seconds, std::vector<FiredEvent>* events = nullptr);

  /// The same, up to a time on the instance's own clock.
  void AdvanceTo(ModelInstance& instance, double time, std::vector<FiredEvent>* events = nullptr);

  /// Goes to exactly `time`, forwards or back, as if the present settings had held since time 0.
  /// Reports no events.
  void Seek(ModelInstance& instance, double time);

  void Pose(const ModelInstance& instance, ModelPose& pose);

  /// Poses instances that have the same model(), many times faster than one by one and with the
  /// same bits. False, with nothing written, if their models differ or a span is too short.
  bool Pose(std::span<const ModelInstance* const> instances, const PoseOutput& output);

 private:
  std::unique_ptr<model::Workspace> workspace_;
};

}  // namespace emberbox
