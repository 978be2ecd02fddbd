#include "workspace.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "emberbox/internal/random.h"
#include "pose_kernel.h"

namespace emberbox::model {
namespace {

/// More rows than this leave the cache anyway, so such a model takes one vector of lanes at a time.
constexpr std::size_t kFewRows = 4096;
/// Event times are floats: 0.1 is a little after a clock's 0.1.
constexpr double kEventSlack = 1e-6;
/// A leap in time reports the events of only this many loops, the last ones.
constexpr double kMaxLoopsAtOnce = 64;

template <typename Vector>
void Grow(Vector& memory, std::size_t size) {
  if (memory.size() < size) memory.resize(size);
}

/// Most clips are off in every lane, so it looks at a vector of them at a time.
bool AnyNonZero(const float* values, std::size_t count) {
  std::uint32_t bits = 0;
  std::size_t i = 0;
  for (; i + vm::kVector <= count; i += vm::kVector) {
    for (std::size_t k = 0; k < vm::kVector; ++k)
      bits |= std::bit_cast<std::uint32_t>(values[i + k]);
  }
  for (; i < count; ++i) bits |= std::bit_cast<std::uint32_t>(values[i]);
  return bits << 1 != 0;
}

}  // namespace

std::uint64_t StepsIn(double time, float tick_rate) {
  return static_cast<std::uint64_t>(time * tick_rate + 0.0001);
}

std::size_t Workspace::Prepare(const Data& model) {
  model_ = &model;
  rig_ = model.rig.get();
  const std::size_t lanes = rig_->header.rows <= kFewRows ? kMaxLanes : vm::kVector;
  Grow(rows_, rig_->header.rows * lanes);
  Grow(frames_, rig_->joints.size() * kFrameFloats);
  for (const vm::Program& program : rig_->programs) {
    machine_.Reserve(program);
    Grow(bindings_, program.slots.size());
  }
  return lanes;
}

void Workspace::Fill(std::uint32_t row, float value) {
  for (float *at = Row(row), *end = at + stride_; at != end; at += vm::kVector) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < vm::kVector; ++i) at[i] = value;
  }
}

void Workspace::Run(std::uint32_t program) {
  if (program == kNoProgram) return;
  const vm::Program& code = rig_->programs[program];
  for (std::size_t i = 0; i < code.slots.size(); ++i) {
    bindings_[i] = vm::Binding::Lanes(Row(code.slots[i].id));
  }
  machine_.Run(code, {bindings_.data(), code.slots.size()}, lanes_);
}

void Workspace::RunScript(std::uint32_t program, State& state) {
  Run(program);
  const auto kept = rig_->kept_rows;
  for (const vm::Slot& slot : rig_->programs[program].slots) {
    const auto found = std::ranges::lower_bound(kept, slot.id);
    if (slot.written && found != kept.end() && *found == slot.id) {
      state.kept[found - kept.begin()] = *Row(slot.id);
    }
  }
}

void Workspace::Gather(std::span<const State* const> states, float seconds) {
  lanes_ = states.size();
  stride_ = vm::Padded(lanes_);
  std::array<const float*, kMaxLanes> values;
  std::array<const float*, kMaxLanes> kept;
  const std::size_t lanes = lanes_;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const State& state = *states[lane];
    const auto step = static_cast<std::uint32_t>(StepsIn(now_[lane], rig_->header.tick_rate));
    Row(kLifeTimeRow)[lane] = static_cast<float>(now_[lane]);
    Row(kDeltaTimeRow)[lane] = seconds;
    Row(kInstanceKeyRow)[lane] = std::bit_cast<float>(state.key);
    Row(kStepKeyRow)[lane] = std::bit_cast<float>(random::Hash(state.key, step));
    Row(kOverridesRow)[lane] =
        static_cast<float>(state.OverridesInForce() & ((1U << kAnimOverrideCount) - 1));
    values[lane] = state.values.data();
    kept[lane] = state.kept.data();
  }
  const auto fill = [lanes](float* row, const auto& lists, std::size_t item) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < lanes; ++lane) row[lane] = lists[lane][item];
  };
  for (std::size_t i = 0; i < rig_->settings.size(); ++i)
    fill(Row(rig_->settings[i].row), values, i);
  for (std::size_t i = 0; i < rig_->kept_rows.size(); ++i) fill(Row(rig_->kept_rows[i]), kept, i);
  Run(rig_->header.defaults);
}

bool Workspace::StartClip(std::span<const State* const> states, std::uint32_t clip) {
  const Clip& played = model_->clips[clip];
  float* weights = Row(kClipWeightRow);
  bool any = false;
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    const Playback& playback = states[lane]->playbacks[clip];
    positions_[lane].reset();
    weights[lane] = 0;
    if (!playback.started) continue;
    const double elapsed = playback.Elapsed(played, now_[lane]);
    if (elapsed < -kEventSlack && !playback.scrubbed) continue;
    positions_[lane] = std::max(elapsed, 0.0);
    weights[lane] = playback.WeightAt(now_[lane]);
    any |= !playback.stopped || weights[lane] != 0;
  }
  return any;
}

void Workspace::RunClock(std::span<const State* const> states, std::uint32_t clip) {
  const Clip& played = model_->clips[clip];
  const ClipRecord& record = rig_->clips[clip];
  float* times = Row(kClipTimeRow);
  float* deltas = Row(kDeltaTimeRow);
  std::array<float, kMaxLanes> step_lengths;
  std::copy_n(deltas, lanes_, step_lengths.begin());
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    const Playback& playback = states[lane]->playbacks[clip];
    const double since = (now_[lane] - playback.position_time) * playback.speed;
    times[lane] = playback.Wrap(played, playback.position.value_or(0)).value_or(played.length);
    deltas[lane] = static_cast<float>(std::clamp(since, 0.0, positions_[lane].value_or(0)));
  }
  Run(record.clock);
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    if (!positions_[lane]) continue;
    const float result = Row(kClipClockRow)[lane];
    double position = std::isfinite(result) ? result : 0;
    if ((record.flags & ClipRecord::kIntegrates) != 0) {
      // The clock saw the wrapped time, so only its change carries over.
      const auto& before = states[lane]->playbacks[clip].position;
      const bool moved = deltas[lane] > kEventSlack || !before;
      position = before.value_or(0) + (moved ? position - times[lane] : 0);
    }
    positions_[lane] = position;
  }
  std::copy_n(step_lengths.begin(), lanes_, deltas);
}

bool Workspace::PlaceClip(std::span<const State* const> states, std::uint32_t clip) {
  if (!StartClip(states, clip)) return false;
  const Clip& played = model_->clips[clip];
  Fill(kClipLengthRow, played.length);
  if (played.has_clock) RunClock(states, clip);
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    const Playback& playback = states[lane]->playbacks[clip];
    std::optional<float> time = playback.scrubbed;
    if (!time && positions_[lane]) time = playback.Wrap(played, *positions_[lane]);
    Row(kClipTimeRow)[lane] = time.value_or(played.length);
    if (!time) Row(kClipWeightRow)[lane] = 0;
  }
  return true;
}

bool Workspace::PlaceUndirected(std::span<const State* const> states, std::uint32_t clip) {
  const Clip& played = model_->clips[clip];
  if (!played.automatic) return false;
  if (played.has_clock || played.length > 0 || played.start_delay > 0) {
    return PlaceClip(states, clip);
  }
  std::copy_n(Row(kLifeTimeRow), lanes_, Row(kClipTimeRow));
  Fill(kClipLengthRow, 0.0F);
  Fill(kClipWeightRow, 1.0F);
  return true;
}

void Workspace::ApplyLayers(std::span<const State* const> states) {
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    const State& state = *states[lane];
    const bool bare = (state.OverridesInForce() & MaskOf(AnimOverride::kDontRenderArmour)) != 0;
    if (!bare && state.layers_shown == 0 && state.layers_hidden == 0) continue;
    for (std::size_t layer = 0; layer < rig_->layers.size(); ++layer) {
      const LayerRecord& record = rig_->layers[layer];
      float& shown = Row(record.row)[lane];
      if ((state.layers_shown >> layer & 1) != 0) shown = 1;
      if ((state.layers_hidden >> layer & 1) != 0 || (bare && record.armor != 0)) shown = 0;
    }
  }
}

void Workspace::WriteMaterials(std::span<MaterialPose> materials) {
  auto out = materials.begin();
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    for (const MaterialRecord& material : rig_->materials) {
      const auto at = [&](std::size_t i) {
        const Number& number = material.pose[i];
        return number.varies() ? Row(number.row)[lane] : number.value;
      };
      *out++ = {{at(0), at(1)}, {at(2), at(3)}, {at(4), at(5), at(6), at(7)}};
    }
  }
}

void Workspace::MarkClipRanges(std::span<const State* const> states, std::uint32_t clip) {
  for (const AttachmentRecord& attachment : rig_->attachments) {
    if (attachment.clip != clip) continue;
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      const float time = Row(kClipTimeRow)[lane];
      const bool within = time >= attachment.clip_range[0] && time < attachment.clip_range[1];
      const bool playing = Row(kClipWeightRow)[lane] != 0 && !states[lane]->playbacks[clip].stopped;
      Row(attachment.clip_row)[lane] = within && playing ? 1 : 0;
    }
  }
}

void Workspace::WriteSignals(std::span<float> signals) {
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    const std::span<float> own = signals.subspan(lane * rig_->signals.size(), rig_->signals.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
      const Number& number = rig_->signals[i].value;
      own[i] = number.varies() ? Row(number.row)[lane] : number.value;
    }
    for (const AttachmentRecord& attachment : rig_->attachments) {
      const bool held_back = attachment.clip != kNoIndex && Row(attachment.clip_row)[lane] == 0;
      if (held_back) own[attachment.signals.first] = 0;
    }
  }
}

void Workspace::Pose(std::span<const State* const> states, const PoseOutput& output) {
  std::uint64_t directed = 0;
  for (std::size_t lane = 0; lane < states.size(); ++lane) {
    now_[lane] = states[lane]->time;
    directed |= states[lane]->directed_clips;
  }
  Gather(states, 1 / rig_->header.tick_rate);
  for (const Joint& joint : rig_->joints) {
    for (const Number& channel : joint.channels) {
      if (channel.varies()) Fill(channel.row, channel.value);
    }
  }
  for (const AttachmentRecord& attachment : rig_->attachments) {
    if (attachment.clip != kNoIndex) Fill(attachment.clip_row, 0.0F);
  }
  Run(rig_->header.rest);
  for (std::uint32_t clip = 0; clip < rig_->clips.size(); ++clip) {
    const bool on =
        (directed & ClipBit(clip)) != 0 ? PlaceClip(states, clip) : PlaceUndirected(states, clip);
    if (!on) continue;
    Run(rig_->clips[clip].weight);
    MarkClipRanges(states, clip);
    const float* weights = Row(kClipWeightRow);
    if (AnyNonZero(weights, lanes_)) {
      Run(rig_->clips[clip].pose);
    }
  }
  Run(rig_->header.finish);
  ApplyLayers(states);
  if (!output.materials.empty()) WriteMaterials(output.materials);
  if (!output.signals.empty()) WriteSignals(output.signals);
  WritePoses(machine_.simd(), {rig_->joints, model_->geometry.bones, rig_->layers, rows_.data(),
                               stride_, lanes_, frames_.data(), output});
}

void Workspace::FireEvents(State& state, std::uint32_t clip, std::vector<FiredEvent>* events) {
  const Clip& played = model_->clips[clip];
  const Playback& playback = state.playbacks[clip];
  // The weight row is 0 past the end of a clip, whose last events must still be passed.
  *Row(kClipWeightRow) = playback.stopped || playback.scrubbed ? 0 : 1;
  Run(rig_->clips[clip].weight);
  if (*Row(kClipWeightRow) == 0 || playback.to_weight == 0) return;

  const double position = *positions_[0];
  const double to = position + kEventSlack;
  const bool loops = playback.loop == LoopMode::kLoop && played.length > 0;
  const double period = loops ? double{played.length} + played.loop_delay : 0;
  const double last_loop = loops ? std::floor(to / period) : 0;
  // A clock that starts far along has not passed through the loops before.
  const double beginning = played.has_clock ? last_loop : 0;
  const double from = playback.position ? *playback.position + kEventSlack : -HUGE_VAL;
  const double first_loop = !playback.position ? beginning : loops ? std::floor(from / period) : 0;

  const auto count = static_cast<int>(std::clamp(last_loop - first_loop, -1.0, kMaxLoopsAtOnce));
  for (int back = count; back >= 0; --back) {
    const double loop_start = (last_loop - back) * period;
    const auto is_past = [&](const ClipEvent& event) { return loop_start + event.time <= from; };
    const auto first = std::ranges::partition_point(played.events, is_past) - played.events.begin();
    for (auto i = static_cast<std::uint32_t>(first); i < played.events.size(); ++i) {
      const float time = played.events[i].time;
      if (loop_start + time > to || (played.length > 0 && time > played.length)) break;
      RunScript(rig_->events[rig_->clips[clip].events.first + i].script, state);
      const bool timed = !played.has_clock && playback.speed > 0;
      const double ago = timed ? std::max(position - loop_start - time, 0.0) / playback.speed : 0;
      if (events != nullptr) events->push_back({now_[0] - ago, clip, i});
    }
  }
}

void Workspace::Step(State& state, double now, double seconds, std::vector<FiredEvent>* events) {
  const std::array<const State*, 1> states = {&state};
  now_[0] = now;
  Gather(states, static_cast<float>(seconds));
  RunScript(rig_->header.update, state);
  bool prepared = false;
  for (std::uint32_t clip = 0; clip < rig_->clips.size(); ++clip) {
    const Clip& played = model_->clips[clip];
    if (!played.has_clock && played.events.empty()) continue;
    // Clocks and weights may read what `prepare` sets, as they do in a pose.
    if (!std::exchange(prepared, true)) {
      Gather(states, static_cast<float>(seconds));
      Run(rig_->header.rest);
    }
    if (!PlaceClip(states, clip) || !positions_[0]) continue;
    if (!played.events.empty()) FireEvents(state, clip, events);
    state.playbacks[clip].position = positions_[0];
    state.playbacks[clip].position_time = now;
  }
}

}  // namespace emberbox::model
