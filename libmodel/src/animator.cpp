#include "emberbox/animator.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "emberbox/internal/exact_math.h"
#include "workspace.h"

namespace emberbox {
namespace {

/// Some thirty thousand years, which keeps every count of steps exact.
constexpr double kEndOfTime = 1e12;
/// A call that would take more steps than this takes longer ones, so that it always ends soon.
constexpr std::uint64_t kMaxStepsAtOnce = 1 << 16;

template <typename T>
std::span<T> From(std::span<T> items, std::size_t first) {
  return items.empty() ? items : items.subspan(first);
}

void MoveTo(model::Workspace& workspace, model::State& state, double time,
            std::vector<FiredEvent>* events) {
  const model::Data& data = state.variant->data();
  const model::Rig& rig = *data.rig;
  if (rig.stepped) {
    workspace.Prepare(data);
    const double rate = rig.header.tick_rate;
    const std::uint64_t last = model::StepsIn(time, rig.header.tick_rate);
    const std::uint64_t stride = (last - state.steps) / kMaxStepsAtOnce + 1;
    while (state.steps < last) {
      const std::uint64_t taken = std::min(stride, last - state.steps);
      state.steps += taken;
      workspace.Step(state, static_cast<double>(state.steps) / rate,
                     static_cast<double>(taken) / rate, events);
    }
  } else if (time > state.time &&
             (!rig.events.empty() || std::ranges::any_of(data.clips, &Clip::has_clock))) {
    workspace.Prepare(data);
    workspace.Step(state, time, 1.0 / rig.header.tick_rate, events);
  }
  state.time = time;
}

}  // namespace

Animator::Animator(Simd simd) : workspace_(std::make_unique<model::Workspace>(simd)) {}
Animator::Animator(Animator&&) noexcept = default;
Animator& Animator::operator=(Animator&&) noexcept = default;
Animator::~Animator() = default;

void Animator::Advance(ModelInstance& instance, double seconds, std::vector<FiredEvent>* events) {
  const StandardFloatMode float_mode;
  AdvanceTo(instance, instance.time() + seconds, events);
}

void Animator::AdvanceTo(ModelInstance& instance, double time, std::vector<FiredEvent>* events) {
  if (!(time > instance.time())) return;
  const StandardFloatMode float_mode;
  const std::size_t before = events != nullptr ? events->size() : 0;
  MoveTo(*workspace_, instance.state(), std::min(time, kEndOfTime), events);
  if (events != nullptr) {
    std::ranges::sort(std::span(*events).subspan(before), {}, [](const FiredEvent& event) {
      return std::tuple(event.time, event.clip, event.event);
    });
  }
}

void Animator::Seek(ModelInstance& instance, double time) {
  const StandardFloatMode float_mode;
  model::State& state = instance.state();
  state.time = 0;
  state.steps = 0;
  std::ranges::fill(state.kept, std::numeric_limits<float>::quiet_NaN());
  for (model::Playback& playback : state.playbacks) {
    playback.position.reset();
    playback.position_time = playback.start;
  }
  if (time > 0) MoveTo(*workspace_, state, std::min(time, kEndOfTime), nullptr);
}

void Animator::Pose(const ModelInstance& instance, ModelPose& pose) {
  const Model& model = *instance.model();
  if (pose.model != instance.model()) pose.model = instance.model();
  pose.parts.resize(model.parts().size());
  pose.matrices.resize(model.parts().size());
  pose.bones.resize(model.bones().size());
  pose.materials.resize(model.materials().size());
  pose.signals.resize(model.signal_count());
  const std::array<const ModelInstance*, 1> instances = {&instance};
  Pose(instances, {pose.parts, pose.matrices, pose.bones, pose.materials, pose.signals});
}

bool Animator::Pose(std::span<const ModelInstance* const> instances, const PoseOutput& output) {
  if (instances.empty()) return true;
  const Model& model = *instances[0]->model();
  const std::size_t parts = model.parts().size();
  const std::size_t bones = model.bones().size();
  const std::size_t materials = model.materials().size();
  const auto fits = [&](auto span, std::size_t each) {
    return span.empty() || span.size() >= each * instances.size();
  };
  const auto matches = [&](const ModelInstance* one) { return one->model().get() == &model; };
  if (!fits(output.parts, parts) || !fits(output.matrices, parts) || !fits(output.bones, bones) ||
      !fits(output.materials, materials) || !fits(output.signals, model.signal_count()) ||
      !std::ranges::all_of(instances, matches)) {
    return false;
  }

  const StandardFloatMode float_mode;
  const std::size_t block = workspace_->Prepare(model.data());
  std::array<const model::State*, model::Workspace::kMaxLanes> states;
  for (std::size_t first = 0; first < instances.size(); first += block) {
    const std::size_t count = std::min(block, instances.size() - first);
    for (std::size_t i = 0; i < count; ++i) states[i] = &instances[first + i]->state();
    workspace_->Pose({states.data(), count},
                     {From(output.parts, first * parts), From(output.matrices, first * parts),
                      From(output.bones, first * bones), From(output.materials, first * materials),
                      From(output.signals, first * model.signal_count())});
  }
  return true;
}

}  // namespace emberbox
