#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "emberbox/aligned_vector.h"
#include "emberbox/animator.h"
#include "emberbox/internal/program.h"
#include "state.h"

namespace emberbox::model {

/// Runs a model's programs on a block of instances, one to a lane.
class Workspace {
 public:
  static constexpr std::size_t kMaxLanes = 112;  // Not a power of two: rows must not alias.

  explicit Workspace(Simd simd) : machine_(simd) {}

  /// Makes room for all that `model` can ask for, and returns how many lanes a block may have.
  std::size_t Prepare(const Data& model);

  /// `output` starts at the first of `states`.
  void Pose(std::span<const State* const> states, const PoseOutput& output);

  /// Runs `update`, the clocks and the events for the time that ends at `now`.
  void Step(State& state, double now, double seconds, std::vector<FiredEvent>* events);

 private:
  float* Row(std::uint32_t row) { return &rows_[row * stride_]; }
  void Fill(std::uint32_t row, float value);
  void Run(std::uint32_t program);
  /// Runs a script on the one lane, and keeps the variables that it assigns.
  void RunScript(std::uint32_t program, State& state);

  /// Loads the instances, as they are at `now_`, into the rows.
  void Gather(std::span<const State* const> states, float seconds);
  /// Sets `positions_` and the rows of the clip's time and weight. False if it is off in all lanes.
  bool PlaceClip(std::span<const State* const> states, std::uint32_t clip);
  /// The same without a look at each instance, for a clip that none of them has directed.
  bool PlaceUndirected(std::span<const State* const> states, std::uint32_t clip);
  bool StartClip(std::span<const State* const> states, std::uint32_t clip);
  void RunClock(std::span<const State* const> states, std::uint32_t clip);
  void FireEvents(State& state, std::uint32_t clip, std::vector<FiredEvent>* events);
  void ApplyLayers(std::span<const State* const> states);
  void WriteMaterials(std::span<MaterialPose> materials);
  /// Notes which of the attachments that span `clip`, the one just placed, are within their range.
  void MarkClipRanges(std::span<const State* const> states, std::uint32_t clip);
  void WriteSignals(std::span<float> signals);

  vm::Machine machine_;
  AlignedVector<float> rows_;
  AlignedVector<float> frames_;
  std::vector<vm::Binding> bindings_;

  const Data* model_ = nullptr;
  const Rig* rig_ = nullptr;
  std::size_t lanes_ = 0;
  std::size_t stride_ = 0;
  std::array<double, kMaxLanes> now_{};
  std::array<std::optional<double>, kMaxLanes> positions_{};  ///< Nothing before the clip begins.
};

/// How many whole steps fit into `time`.
[[nodiscard]] std::uint64_t StepsIn(double time, float tick_rate);

}  // namespace emberbox::model
