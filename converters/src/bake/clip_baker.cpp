#include "bake/clip_baker.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "emberbox/animator.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bake {
namespace {

constexpr double kSamplesPerSecond = 240;
/// Samples times parts, for one clip and for all. They bound the memory and the time.
constexpr double kClipBudget = 1e7;
constexpr double kModelBudget = 1e8;
constexpr double kMostSamples = 2e5;
/// A faster spin than this from sample to sample is recorded again, more finely.
constexpr float kLargestTurnPerSample = 20;
constexpr float kJumpSeconds = 1e-4F;

/// A clip with no length is searched for a period in these steps.
constexpr double kPeriodStep = 0.05;
constexpr std::size_t kLongestPeriodSteps = 200;
constexpr float kDefaultDuration = 4;
constexpr double kLongestClockedRun = 120;

class ClipBaker {
 public:
  ClipBaker(const ModelInstance& instance, std::uint32_t index, ExportJob& job)
      : instance_(instance),
        model_(*instance.model()),
        index_(index),
        clip_(model_.clips()[index]),
        job_(job) {
    const double budget =
        std::min(kClipBudget, kModelBudget / static_cast<double>(model_.clips().size()));
    most_samples_ =
        std::clamp(budget / static_cast<double>(model_.parts().size() + 1), 2.0, kMostSamples);
  }

  Recording Record() {
    ChooseDuration();
    if (duration_ * kSamplesPerSecond > most_samples_) {
      Warning(fmt::format("is too large to sample {} times a second, so it is less exact",
                          kSamplesPerSecond));
    }
    Recording recording(instance_, index_, Samples(kSamplesPerSecond), scrub_);
    if (const float turn = recording.LargestTurn(); turn > kLargestTurnPerSample) {
      const double finer = std::min(std::ceil(turn / kLargestTurnPerSample), 16.0F);
      recording = Recording(instance_, index_, Samples(kSamplesPerSecond * finer), scrub_);
    }
    return recording;
  }

  std::vector<BakedTrack> Bake(const ModelPose& rest) {
    const Recording recording = Record();
    if (recording.colors_change) Warning("changes a material's colour, which stays fixed in glTF");
    if (clip_.automatic && recording.still()) return {};  // The nodes are in this pose already.
    std::vector<BakedTrack> tracks = Fit(recording, rest);
    if (tracks.empty()) Warning("moves nothing, and is left out");
    return tracks;
  }

 private:
  void Warning(std::string_view message) {
    job_.Warning(fmt::format("clip {} {}", Quote(clip_.name), message));
  }

  void ChooseDuration() {
    if (clip_.length <= 0) {
      duration_ =
          job_.options().duration > 0 ? static_cast<float>(job_.options().duration) : FindPeriod();
      return;
    }
    const float pause = clip_.loop == LoopMode::kLoop ? clip_.loop_delay : 0;
    if (!clip_.has_clock) {
      duration_ = std::min(clip_.start_delay + clip_.length + pause, 1e9F);
    } else if (const std::optional<float> run = RunClock()) {
      duration_ = *run;
    } else {
      Warning(
          "has a clock that does not reach its end with these inputs, so it is baked at its "
          "own speed");
      scrub_ = true;
      duration_ = std::min(clip_.length, 1e9F);
    }
  }

  /// How long the clip's clock takes to get through it.
  [[nodiscard]] std::optional<float> RunClock() const {
    ModelInstance instance = instance_;
    Animator animator;
    instance.Play(index_, {.loop = LoopMode::kOnce});
    for (int step = 1; step <= kLongestClockedRun * kSamplesPerSecond; ++step) {
      animator.Advance(instance, step / kSamplesPerSecond - instance.time());
      if (instance.IsPlaying(index_)) continue;
      if (step == 1) break;
      return static_cast<float>((step - 1) / kSamplesPerSecond);
    }
    return std::nullopt;
  }

  float FindPeriod() {
    const std::size_t count =
        std::min(2 * kLongestPeriodSteps, static_cast<std::size_t>(most_samples_));
    std::vector<Sample> samples(count);
    for (std::size_t i = 0; i < count; ++i) {
      // Off the round times, at which a wave may be 0 every time.
      samples[i].time = static_cast<float>((static_cast<double>(i) + 0.27) * kPeriodStep);
    }
    const Recording recording(instance_, index_, std::move(samples), false);
    if (recording.still()) return 0;
    for (std::size_t lag = 1; lag <= count / 2; ++lag) {
      if (recording.RepeatsAfter(lag)) {
        return static_cast<float>(static_cast<double>(lag) * kPeriodStep);
      }
    }
    Warning(
        fmt::format("has no length and does not repeat, so its first {} seconds are baked; "
                    "--duration chooses",
                    kDefaultDuration));
    return kDefaultDuration;
  }

  /// When a key of the clip is reached. Nothing if its clock decides that.
  [[nodiscard]] std::optional<float> TimeOf(const TrackKey& key) const {
    if (clip_.has_clock && !scrub_) return std::nullopt;
    const float time = scrub_ ? key.time : key.time + clip_.start_delay;
    return time <= duration_ ? std::optional(time) : std::nullopt;
  }

  /// An even grid, every key, and a moment before each jump.
  [[nodiscard]] std::vector<Sample> Samples(double rate) const {
    std::map<float, bool> moments{{0, false}, {duration_, false}};
    const auto add = [&](float time, bool jumps) {
      moments[time] |= jumps && time > 0;
      const float before = std::min(time - kJumpSeconds, time * (1 - 2e-6F));
      if (jumps && before > 0) moments.try_emplace(before, false);
    };
    const double steps = std::min(std::ceil(duration_ * rate), most_samples_);
    for (int i = 1; i < steps; ++i) add(static_cast<float>(double{duration_} * i / steps), false);
    if (clip_.start_delay < duration_ && !scrub_) add(clip_.start_delay, true);
    for (const Track& track : clip_.tracks) {
      for (const TrackKey& key : track.keys) {
        if (const std::optional<float> time = TimeOf(key)) add(*time, key.jumps || track.stepped);
      }
    }
    std::vector<Sample> samples;
    samples.reserve(moments.size());
    for (const auto& [time, jumps] : moments) {
      // A grid point a hair's breadth before a jump may be rounded to either side of it.
      while (jumps && samples.size() > 1 && !samples.back().after_jump &&
             samples.back().time > time * (1 - 1e-6F)) {
        samples.pop_back();
      }
      samples.push_back({time, jumps});
    }
    return samples;
  }

  [[nodiscard]] std::vector<BakedTrack> Fit(const Recording& recording,
                                            const ModelPose& rest) const {
    std::map<std::pair<std::uint32_t, Channel>, std::vector<float>> key_times;
    for (const Track& track : clip_.tracks) {
      std::vector<float>& times = key_times[{track.part, track.channel}];
      for (const TrackKey& key : track.keys) {
        if (const std::optional<float> time = TimeOf(key)) times.push_back(*time);
      }
    }
    const bool loops = clip_.loop == LoopMode::kLoop || clip_.length <= 0;
    std::vector<BakedTrack> tracks;
    for (std::uint32_t part = 0; part < recording.parts.size(); ++part) {
      const PartPose& node = rest.parts[part];
      for (const auto& [channel, at_rest] :
           {std::pair(Channel::kPos, node.pos), std::pair(Channel::kRot, node.rot),
            std::pair(Channel::kScale, node.scale)}) {
        const Series<Vec3>& series = recording.parts[part][static_cast<std::size_t>(channel)];
        const auto own = key_times.find({part, channel});
        if (own == key_times.end() && series.constant() && series[0] == at_rest) continue;
        const auto wanted = own != key_times.end() ? own->second : std::span<const float>();
        tracks.push_back(
            {channel, part, FitKeys(series, channel, recording.samples, wanted, loops)});
      }
    }
    for (std::uint32_t bone = 0; bone < recording.bones_drawn.size(); ++bone) {
      const Series<bool>& drawn = recording.bones_drawn[bone];
      if (drawn.constant() && drawn[0] == (rest.bones[bone] != kHiddenBone)) continue;
      tracks.push_back({Channel::kVisible, bone, FitVisibility(drawn, recording.samples)});
    }
    return tracks;
  }

  const ModelInstance& instance_;
  const Model& model_;
  std::uint32_t index_;
  const Clip& clip_;
  ExportJob& job_;
  double most_samples_ = 0;
  float duration_ = 0;
  bool scrub_ = false;
};

}  // namespace

Recording RecordClip(const ModelInstance& instance, std::uint32_t clip, ExportJob& job) {
  return ClipBaker(instance, clip, job).Record();
}

std::vector<BakedClip> BakeClips(const ModelInstance& instance, const ModelPose& rest,
                                 ExportJob& job) {
  std::vector<BakedClip> clips;
  for (std::uint32_t clip = 0; clip < instance.model()->clips().size(); ++clip) {
    std::vector<BakedTrack> tracks = ClipBaker(instance, clip, job).Bake(rest);
    if (!tracks.empty()) clips.push_back({clip, std::move(tracks)});
  }
  return clips;
}

}  // namespace emberbox::converters::bake
