// Turns each clip into programs, and describes its tracks and events.

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "compile/build.h"
#include "compile/keyframes.h"
#include "compile/motion.h"
#include "emberbox/internal/node_math.h"

namespace emberbox::model {
namespace {

using vm::Node;

struct ChannelField {
  const char* name;
  Channel channel;
  std::size_t first;  ///< Among a joint's channels.
  std::size_t axes;
};

constexpr ChannelField kChannelFields[] = {
    {"pos", Channel::kPos, Joint::kPos, 3},
    {"rot", Channel::kRot, Joint::kRot, 3},
    {"scale", Channel::kScale, Joint::kScale, 3},
    {"visible", Channel::kVisible, Joint::kVisible, 1},
    {"hideBoxes", Channel::kHideBoxes, Joint::kHideBoxes, 1}};

LoopMode ReadLoop(const Json& loop) {
  if (loop.boolean() || loop.string() == "loop") return LoopMode::kLoop;
  return loop.string() == "hold" ? LoopMode::kHold : LoopMode::kOnce;
}

KeyMode ReadKeyMode(const std::string& name) {
  if (name == "step") return KeyMode::kStep;
  if (name == "catmullRom" || name == "catmullrom") return KeyMode::kCatmullRom;
  return name == "bezier" ? KeyMode::kBezier : KeyMode::kLinear;
}

template <typename T>
std::uint32_t Count(const std::vector<T>& items) {
  return static_cast<std::uint32_t>(items.size());
}

/// A key or an event.
struct Timed {
  float time;
  Record record;
};

class ClipCompiler {
 public:
  ClipCompiler(Build& build, Unit& unit, const JsonMember& member)
      : build_(build),
        tables_(build.tables),
        unit_(unit),
        name_(member.key),
        record_(member.value, FileFieldType("animations")),
        site_(unit.site().Within("animations").Within(name_)),
        key_type_(ObjectTypeOf(ObjectTypeOf(FileFieldType("animations"), "parts"), "pos")) {}

  void Run() {
    clip_.name = build_.AddText(unit_.prefix + name_);
    clip_.loop = static_cast<std::uint32_t>(ReadLoop(record_["loop"]));
    clip_.layer = record_["layer"].integer();
    if (record_["auto"].boolean()) clip_.flags |= ClipRecord::kAutomatic;
    if (record_.Has("clock")) CompileClock();
    CompileWeight();
    CompileParts();
    CompileEvents();
    const std::span<Number> timing = clip_.timing;
    timing[0].value = last_time_;
    if (record_.Has("length")) build_.ShapeNumbers(record_, "length", site_, timing.subspan(0, 1));
    build_.ShapeNumbers(record_, "startDelay", site_, timing.subspan(1, 1));
    build_.ShapeNumbers(record_, "loopDelay", site_, timing.subspan(2, 1));
    tables_.clips.push_back(clip_);
  }

 private:
  void CompileClock() {
    Formulas clock(build_, Formulas::Mode::kClip);
    vm::Graph& graph = clock.graph();
    const Node time = clock.Compile(record_["clock"], site_.Within("clock"));
    if (std::ranges::count(graph.SlotsUsedBy({&time, 1}), kClipTimeRow) > 0) {
      clip_.flags |= ClipRecord::kIntegrates;
    }
    graph.Store(kClipClockRow, time);
    clip_.clock = clock.Finish(record_["clock"].span(), graph.Load(kClipWeightRow));
  }

  void CompileWeight() {
    Formulas formulas(build_, Formulas::Mode::kClip);
    const Node factor = formulas.Compile(record_["weight"], site_.Within("weight"));
    steady_weight_ = factor.constant().has_value();
    const Node weight = formulas.graph().LoadFinite(kClipWeightRow);
    if (!factor.Is(1)) formulas.graph().Store(kClipWeightRow, Finite(weight * factor));
    clip_.weight = formulas.Finish(record_["weight"].span(), weight);
  }

  void CompileParts() {
    const Allowed allowed = unit_.allowed | ReadAllowed(record_["allow"], build_.diagnostics);
    clip_.tracks.first = Count(tables_.tracks);
    for (const JsonMember& member : record_["parts"].members()) {
      const std::vector<std::uint32_t> parts = build_.FindParts(unit_, member.key);
      if (parts.empty() && !allowed[kMissingPart] && !unit_.copies.contains(member.key) &&
          !unit_.definition.removed_parts.contains(member.key)) {
        build_.diagnostics.Warning(
            member.key_span,
            fmt::format("clip {} moves the part {}, which does not exist{} [missingPart]",
                        Quote(name_), Quote(member.key),
                        build_.part_names.Hint(member.key, build_.diagnostics)));
      }
      for (const std::uint32_t part : parts) {
        if ((parts.size() > 1 || unit_.carried()) && !build_.Repeat(member.value)) return;
        for (const ChannelField& field : kChannelFields) {
          if (const Json* value = member.value.Find(field.name))
            CompileChannel(part, field, *value);
        }
      }
    }
    clip_.tracks.count = Count(tables_.tracks) - clip_.tracks.first;
    channels_.Commit();
    clip_.pose = pose_.Finish(record_.span(), weight_);
  }

  std::vector<Timed> ByTime(const Json& list, const format::Type& type, const Site& site) {
    std::vector<Timed> sorted;
    for (const Json& item : list.items()) {
      const float time = std::max(build_.FixedNumber(item["time"], site), 0.0F) + 0.0F;
      sorted.push_back({time, {item, type}});
      last_time_ = std::max(last_time_, time);
    }
    std::ranges::stable_sort(sorted, {}, &Timed::time);
    return sorted;
  }

  /// Whether the file's values for this axis have the opposite sign to the model's.
  [[nodiscard]] bool IsReversed(Channel channel, std::size_t axis) const {
    const std::string& axes = record_["axes"].string();
    if (axes == "bedrock") return channel == Channel::kPos && axis == 1;
    return axes == "blockbench" && channel <= Channel::kRot && axis < 2;
  }

  Keyframe ReadKey(const Timed& timed, std::size_t axis, const Site& site, Node so_far) {
    const Record& key = timed.record;
    const auto first_of = [&](std::initializer_list<const char*> names) -> const Json& {
      const auto given = std::ranges::find_if(names, [&](const char* n) { return key.Has(n); });
      if (given != names.end()) return key[*given];
      build_.diagnostics.Error(key.span(), R"(missing "value")");
      return key["value"];
    };
    const auto compile = [&](const Json& value) {
      return pose_.Compile(value, site, axis, so_far);
    };
    const auto seconds = [&](const Json& value) {
      return (value.is_array() ? value[axis] : value).real();
    };
    const Json& pre = first_of({"pre", "value", "post"});
    const Json& post = first_of({"post", "value", "pre"});
    Keyframe frame{timed.time, compile(pre)};
    frame.split = &pre != &post;
    frame.post = frame.split ? compile(post) : frame.pre;
    frame.mode = ReadKeyMode((key.Has("interpolation") ? key : record_)["interpolation"].string());
    frame.easing = key["easing"].string();
    frame.left_time = seconds(key["leftTime"]);
    frame.right_time = seconds(key["rightTime"]);
    frame.left_value = compile(key["leftValue"]);
    frame.right_value = compile(key["rightValue"]);
    return frame;
  }

  /// Reads one axis of the keys, and notes in `track` and its keys what kind of curve that makes.
  std::vector<Keyframe> ReadAxis(std::span<const Timed> keys, const ChannelField& field,
                                 std::size_t axis, const Site& site, Node so_far,
                                 TrackRecord& track) {
    std::vector<Keyframe> frames;
    for (const Timed& key : keys) {
      Keyframe frame = ReadKey(key, axis, site.Within(frames.size()), so_far);
      if (field.axes == 1) frame.mode = KeyMode::kStep;
      // Two keys at one time are one key that jumps.
      if (!frames.empty() && frames.back().time == frame.time) {
        frame.pre = frames.back().pre;
        frame.split = true;
        frames.pop_back();
      }
      frames.push_back(frame);
    }
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const Keyframe& frame = frames[i];
      if (axis == 0) tables_.keys.push_back({frame.time, 0});
      const KeyMode mode = i > 0 ? ModeBetween(frames[i - 1], frame) : KeyMode::kStep;
      const Node arriving = i > 0 && mode == KeyMode::kStep ? frames[i - 1].post : frame.pre;
      if (!arriving.SameAs(frame.post)) tables_.keys[track.keys.first + i].jumps = 1;
      if (mode != KeyMode::kStep) track.flags &= ~TrackRecord::kStepped;
      if (mode > KeyMode::kLinear || !frame.pre.constant() || !frame.post.constant())
        track.flags = 0;
    }
    track.keys.count = Count(frames);
    return frames;
  }

  /// Every formula here gives exactly `so_far` at no weight.
  Node Blend(Channel channel, Node so_far, std::optional<Node> rest, Node value) {
    if (channel >= Channel::kVisible) return Select(weight_ >= 0.5F, value, so_far);
    const bool scales = channel == Channel::kScale;
    if (rest) {
      const Node target = scales ? *rest * value : *rest + value;
      return Select(weight_, so_far * (1 - weight_) + target * weight_, so_far);
    }
    if (!scales) return so_far + value * weight_;
    return value.Is(1) ? so_far : so_far * ((1 - weight_) + value * weight_);
  }

  void CompileChannel(std::uint32_t part, const ChannelField& field, const Json& value) {
    const PartSource& source = build_.parts[part];
    const Site site = Site{&unit_, source.locals, site_.key}.Within(source.key).Within(field.name);
    const bool keyed = value.is_array() && (value.items().empty() || value[0].is_object());
    const std::vector<Timed> keys = keyed ? ByTime(value, key_type_, site) : std::vector<Timed>();
    if (keyed && keys.empty()) return;

    TrackRecord track{part,
                      static_cast<std::uint32_t>(field.channel),
                      steady_weight_ ? TrackRecord::kStepped | TrackRecord::kLinear : 0,
                      {Count(tables_.keys), 0}};
    KeySampler sampler(pose_.graph().LoadFinite(kClipTimeRow),
                       static_cast<LoopMode>(clip_.loop) == LoopMode::kLoop);
    for (std::size_t axis = 0; axis < field.axes; ++axis) {
      const std::size_t channel = field.first + axis;
      const Node so_far = channels_.Get(part, channel);
      std::optional<Node> rest;
      if (record_["blend"].string() == "replace") rest = channels_.Rest(part, channel);
      const bool reversed = IsReversed(field.channel, axis);
      const Node seen = reversed ? -rest.value_or(so_far) : rest.value_or(so_far);
      const Node result =
          keyed ? Finite(sampler.Sample(ReadAxis(keys, field, axis, site, seen, track)))
                : pose_.Compile(value, site, axis, seen);
      if (!keyed && !result.constant()) track.flags = 0;
      channels_.Set(part, channel, Blend(field.channel, so_far, rest, reversed ? -result : result));
    }
    tables_.tracks.push_back(track);
  }

  void CompileEvents() {
    const format::Type& type = ObjectTypeOf(FileFieldType("animations"), "events");
    clip_.events.first = Count(tables_.events);
    for (const auto& [time, record] : ByTime(record_["events"], type, site_)) {
      EventRecord event{build_.AddText(record["name"].string()), time};
      const std::string& kind = record["type"].string();
      if (kind == "sound") event.type = static_cast<std::uint32_t>(ClipEventType::kSound);
      if (kind == "particle") event.type = static_cast<std::uint32_t>(ClipEventType::kParticle);
      if (const std::string& locator = record["locator"].string(); !locator.empty()) {
        event.locator = build_.locator_names.Find(unit_.prefix + locator).value_or(kNoIndex);
        if (event.locator == kNoIndex) {
          build_.diagnostics.Warning(record["locator"].span(),
                                     "there is no locator " + Quote(locator) +
                                         build_.locator_names.Hint(locator, build_.diagnostics));
        }
      }
      if (record.Has("script")) {
        Formulas script(build_, Formulas::Mode::kClip);
        script.Compile(record["script"], site_.Within("events").Within(clip_.events.count));
        event.script = script.Finish(record["script"].span());
      }
      tables_.events.push_back(event);
      ++clip_.events.count;
    }
  }

  Build& build_;
  Tables<Owned>& tables_;
  Unit& unit_;
  const std::string& name_;
  Record record_;
  Site site_;
  const format::Type& key_type_;

  ClipRecord clip_;
  float last_time_ = 0;
  bool steady_weight_ = true;
  Formulas pose_{build_, Formulas::Mode::kClip};
  Channels channels_{build_, pose_.graph()};
  Node weight_ = pose_.graph().LoadFinite(kClipWeightRow);
};

}  // namespace

void CompileClips(Build& build) {
  std::vector<std::pair<Unit*, const JsonMember*>> clips;
  for (Unit& unit : build.units) {
    for (const JsonMember& clip : unit.file()["animations"].members()) {
      clips.emplace_back(&unit, &clip);
    }
  }
  std::ranges::stable_sort(clips, {}, [](const auto& clip) {
    const Json& fields = clip.second->value;
    return std::tuple(fields["layer"].integer(), !fields["auto"].boolean());
  });
  for (const auto& [unit, clip] : clips) {
    if (!build.refused) ClipCompiler(build, *unit, *clip).Run();
  }
}

}  // namespace emberbox::model
