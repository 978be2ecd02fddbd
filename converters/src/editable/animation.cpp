#include "editable/animation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "bake/clip_baker.h"
#include "bedrock/attachments.h"
#include "editable/effects.h"
#include "editable/keys.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/model_io.h"
#include "emberbox/internal/molang_text.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::editable {
namespace {

using bake::Recording;
using bake::Series;

constexpr std::array<const char*, 3> kOurChannels{"pos", "rot", "scale"};
constexpr auto kScale = static_cast<std::size_t>(Channel::kScale);
/// How much of a clip with no length is compared.
constexpr float kComparedSeconds = 4;
constexpr int kComparisons = 61;

/// One channel of one bone on its way out.
struct Curve {
  std::uint32_t bone = 0;
  std::size_t channel = 0;
  Json original;
  Json keys;  ///< Null while it is yet to be baked.
  bool baked = false;
  bool hides = false;  ///< It also stands for the part's `visible`.
};

/// Adds the keys of attached effects that belong in this clip.
void AddEffectEvents(const Figure& figure, std::uint32_t clip, const ExportJob& job,
                     std::vector<Event>& events) {
  for (const EffectKey& key : figure.effect_keys) {
    if (key.clip != clip) continue;
    events.push_back(
        {.time = key.time,
         .type = ClipEventType::kParticle,
         .name = key.effect,
         .locator = key.locator,
         .effect_script = key.script,
         .file = PathToUtf8(job.Sibling(bedrock::ParticleSuffix(key.effect)).filename())});
  }
  std::ranges::stable_sort(events, {}, [](const Event& event) { return event.time.number(); });
}

class ClipTranslator {
 public:
  ClipTranslator(const Figure& figure, std::uint32_t index, const Dialect& dialect, ExportJob& job)
      : figure_(figure),
        index_(index),
        clip_(figure.original.model()->clips()[index]),
        outline_(figure.outline.clips[index]),
        dialect_(dialect),
        job_(job),
        out_{std::string(clip_.name), clip_.length, clip_.loop, outline_.replaces} {}

  Animation Run() {
    if (clip_.length <= 0) out_.loop = LoopMode::kLoop;
    AddTiming();
    AddEvents();
    AddCurves();
    // Baking one channel takes away what its Molang assigned, which another may have read.
    for (bool again = true; again; again = DropThoseThatDiffer()) BakeTheRest();
    for (const auto& [reason, names] : reasons_) {
      Warning(fmt::format("{} cannot have {}, so the motion of {} is baked to plain keys",
                          dialect_.title, reason, ListOf(names)));
    }
    std::map<std::uint32_t, std::size_t> places;
    for (Curve& curve : curves_) {
      const auto [place, is_new] = places.try_emplace(curve.bone, out_.bones.size());
      if (is_new) out_.bones.push_back({curve.bone});
      out_.bones[place->second].channels[curve.channel] = std::move(curve.keys);
    }
    return std::move(out_);
  }

 private:
  void Warning(std::string_view message) {
    job_.Warning(fmt::format("clip {}: {}", Quote(clip_.name), message));
  }

  bool Keeps(const outline::Portable& field, std::string_view what) {
    if (field.obstacle.empty()) return !field.value.is_null();
    Warning(
        fmt::format("{} cannot have {}, so {} is left out", dialect_.title, field.obstacle, what));
    return false;
  }

  void AddTiming() {
    if (Keeps(outline_.clock, "its clock"))
      out_.timing.Set("anim_time_update", outline_.clock.value);
    if (Keeps(outline_.weight, "its weight") && outline_.weight.value != Json(1)) {
      out_.timing.Set("blend_weight", outline_.weight.value);
    }
    if (clip_.start_delay > 0) out_.timing.Set("start_delay", clip_.start_delay);
    if (clip_.loop_delay > 0) out_.timing.Set("loop_delay", clip_.loop_delay);
    if (clip_.layer != 0) Warning("its layer is left out");
  }

  void AddEvents() {
    for (std::size_t i = 0; i < clip_.events.size(); ++i) {
      const ClipEvent& ours = clip_.events[i];
      Event event{ours.time, ours.type, std::string(ours.name)};
      if (ours.locator != kNoIndex) event.locator = figure_.model().locators()[ours.locator].name;
      const outline::Portable& script = outline_.scripts[i];
      if (Keeps(script, "an event's script")) event.script = script.value.string();
      if (ours.type == ClipEventType::kEvent && !event.locator.empty()) {
        Warning(fmt::format("the locator of event {} is left out", Quote(ours.name)));
      }
      if (ours.type == ClipEventType::kParticle && figure_.outline.effects.contains(event.name)) {
        event = {.time = ours.time, .script = event.script};  // The rest is in the effect's keys.
      }
      out_.events.push_back(std::move(event));
    }
    AddEffectEvents(figure_, index_, job_, out_.events);
  }

  /// What a value of ours, in model space and the part's frame, is multiplied by in the tool.
  [[nodiscard]] float Factor(const Curve& curve, std::size_t axis) const {
    if (curve.channel == kScale) return 1;
    return dialect_.signs[curve.channel][axis] *
           figure_.bones[curve.bone].factors[curve.channel][axis];
  }

  void MarkForBaking(Curve& curve, const std::string& reason) {
    curve.keys = Json();
    std::vector<std::string>& names = reasons_[reason];
    const std::string& name = figure_.bones[curve.bone].name;
    if (names.empty() || names.back() != name) names.push_back(name);
  }

  void AddCurves() {
    std::vector<std::string> lost;
    for (const outline::Track& track : outline_.tracks) {
      if (track.channel <= Channel::kScale) {
        AddCurve(track);
      } else if (track.channel == Channel::kVisible && figure_.rest.parts[track.part].visible) {
        // A part's channels are listed together, its scale just before this.
        const bool scales = !curves_.empty() && curves_.back().bone == track.part &&
                            curves_.back().channel == kScale;
        if (!scales) curves_.push_back({track.part, kScale, track.value});
        curves_.back().hides = true;
        MarkForBaking(curves_.back(), "\"visible\" but as a scale of 0");
      } else {
        lost.push_back(figure_.bones[track.part].name);
      }
    }
    if (!lost.empty()) Warning(fmt::format("showing and hiding {} is left out", ListOf(lost)));
  }

  void AddCurve(const outline::Track& track) {
    Curve curve{track.part, static_cast<std::size_t>(track.channel), track.value};
    Vec3 factors{1, 1, 1};
    for (std::size_t axis = 0; axis < 3 && curve.channel != kScale; ++axis) {
      factors[axis] = Factor(curve, axis) * outline_.signs[curve.channel][axis];
    }
    if (Result<Json> keys = TranslateKeys(track, factors, dialect_)) {
      curve.keys = std::move(*keys);
    } else {
      MarkForBaking(curve, keys.error());
    }
    curves_.push_back(std::move(curve));
  }

  /// What the tool's keys must give for the bone to move as in `recording`.
  [[nodiscard]] Vec3 Wanted(const Curve& curve, const Recording& recording, std::size_t i) const {
    const PartPose& pose = figure_.rest.parts[curve.bone];
    const Vec3 rest = std::array{pose.pos, pose.rot, pose.scale}[curve.channel];
    Vec3 value = recording.parts[curve.bone][curve.channel][i];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (curve.channel == kScale) {
        value[axis] = rest[axis] != 0 ? value[axis] / rest[axis] : 1;
        continue;
      }
      // A top part's recorded position has the whole model's scale in it already.
      const bool scaled = curve.channel == 0 && figure_.bones[curve.bone].parent == kNoIndex;
      value[axis] =
          (value[axis] - rest[axis]) * (scaled ? dialect_.signs[0][axis] : Factor(curve, axis));
    }
    return curve.hides && !recording.bones_drawn[curve.bone][i] ? Vec3{} : value;
  }

  void BakeTheRest() {
    for (Curve& curve : curves_) {
      if (!curve.keys.is_null()) continue;
      if (!recording_) recording_ = bake::RecordClip(figure_.outline.instance, index_, job_);
      Series<Vec3> series;
      for (std::size_t i = 0; i < recording_->samples.size(); ++i) {
        series.Add(i, Wanted(curve, *recording_, i));
      }
      curve.keys = BakeKeys(series, static_cast<Channel>(curve.channel), recording_->samples,
                            curve.original, out_.loop == LoopMode::kLoop, dialect_);
      curve.baked = true;
      if (!series.constant()) out_.length = recording_->samples.back().time;
    }
  }

  /// A model with a part for each curve, which plays the keys as the tool would. Null if it cannot.
  [[nodiscard]] ModelPtr MakeStandIn() const {
    Json clip;
    clip.Set("axes", dialect_.axes);
    clip.Set("loop", clip_.loop == LoopMode::kLoop);
    clip.Set("length", clip_.length);
    Json::Array parts;
    Json::Object moved;
    for (const Curve& curve : curves_) {
      Json part;
      part.Set("name", "p" + std::to_string(parts.size()));
      part.Set("pos", RestOf(curve.bone)[0]);
      part.Set("rot", RestOf(curve.bone)[1]);
      Json channels = Json::Object();
      if (!curve.baked) channels.Set(kOurChannels[curve.channel], ToOurKeys(curve.keys));
      moved.push_back({part["name"].string(), std::move(channels), {}});
      parts.push_back(std::move(part));
    }
    clip.Set("parts", std::move(moved));
    Json::Array scripts;
    for (const Event& event : out_.events) {
      if (event.script.empty()) continue;
      scripts.emplace_back(Json::Object{{"time", event.time, {}}, {"script", event.script, {}}});
    }
    clip.Set("events", std::move(scripts));
    Json model;
    model.Set("parts", std::move(parts));
    model.Set("animations", Json::Object{{"clip", std::move(clip), {}}});
    Diagnostics ignored;
    LoadContext context({}, ignored);
    return CompileModel(std::move(model), context);
  }

  /// A bone's position from its parent, and its angles.
  [[nodiscard]] std::array<Point, 2> RestOf(std::uint32_t index) const {
    const Bone& bone = figure_.bones[index];
    const Point above = bone.parent == kNoIndex ? Point{} : figure_.bones[bone.parent].pivot;
    return {Subtract(bone.pivot, above), bone.rot};
  }

  /// An even grid, off the round times at which keys jump.
  [[nodiscard]] std::vector<bake::Sample> ComparedMoments() const {
    const float length = clip_.length > 0 ? clip_.length : kComparedSeconds;
    std::vector<bake::Sample> samples;
    samples.reserve(kComparisons);
    for (int i = 0; i < kComparisons; ++i) {
      samples.push_back({length * (static_cast<float>(i) + 0.377F) / kComparisons});
    }
    return samples;
  }

  [[nodiscard]] bool Matches(std::size_t index, const Recording& theirs) const {
    const Curve& curve = curves_[index];
    for (std::size_t i = 0; i < theirs.samples.size(); ++i) {
      const Vec3 wanted = Wanted(curve, *ours_, i);
      const Vec3 got = theirs.parts[index][curve.channel][i];
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double value = curve.channel == kScale
                                 ? got[axis]
                                 : (got[axis] - RestOf(curve.bone)[curve.channel][axis]) *
                                       dialect_.signs[curve.channel][axis];
        const double allowed = kBakingTolerances[curve.channel] / 4 + 1e-5 * std::abs(value);
        if (std::abs(value - wanted[axis]) > allowed) return false;
      }
    }
    return true;
  }

  bool DropThoseThatDiffer() {
    if (std::ranges::all_of(curves_, &Curve::baked)) return false;
    if (!ours_) ours_.emplace(figure_.outline.instance, index_, ComparedMoments(), false);
    std::optional<Recording> theirs;
    if (ModelPtr stand_in = MakeStandIn()) {
      theirs.emplace(ModelInstance(std::move(stand_in)), 0, ours_->samples, false);
    }
    bool dropped = false;
    for (std::size_t i = 0; i < curves_.size(); ++i) {
      Curve& curve = curves_[i];
      if (curve.baked || (theirs && (Matches(i, *theirs) || molang::DrawsAtRandom(curve.keys)))) {
        continue;
      }
      MarkForBaking(curve, "the same curves");
      dropped = true;
    }
    return dropped;
  }

  const Figure& figure_;
  std::uint32_t index_;
  const Clip& clip_;
  const outline::Clip& outline_;
  const Dialect& dialect_;
  ExportJob& job_;
  Animation out_;
  std::vector<Curve> curves_;
  std::map<std::string, std::vector<std::string>> reasons_;  // The bones that each has had baked.
  std::optional<Recording> recording_;                       // For baking.
  std::optional<Recording> ours_;                            // For comparing.
};

}  // namespace

std::vector<Animation> MakeAnimations(const Figure& figure, const Dialect& dialect,
                                      ExportJob& job) {
  std::vector<Animation> animations;
  std::vector<std::string> automatic;
  for (const Clip& clip : figure.original.model()->clips()) {
    const auto index = static_cast<std::uint32_t>(animations.size());
    animations.push_back(ClipTranslator(figure, index, dialect, job).Run());
    if (clip.automatic) automatic.emplace_back(clip.name);
  }
  Animation always{.loop = LoopMode::kHold};
  AddEffectEvents(figure, kNoIndex, job, always.events);
  if (!always.events.empty()) {
    UniqueNames names;
    for (const Animation& other : animations) static_cast<void>(names.Claim(other.name));
    always.name = automatic.emplace_back(names.Claim("effects"));
    animations.push_back(std::move(always));
  }
  WriteEffectFiles(figure, job);
  if (!automatic.empty()) {
    job.Warning(fmt::format("{} has no automatic clips, so {} will play only when asked",
                            dialect.title, ListOf(automatic)));
  }
  return animations;
}

}  // namespace emberbox::converters::editable
