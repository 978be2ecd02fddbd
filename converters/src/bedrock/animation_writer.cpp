#include "bedrock/animation_writer.h"

#include <fmt/core.h>

#include <utility>

#include "editable/animation.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters::bedrock {
namespace {

constexpr editable::Dialect kDialect{"Bedrock", "bedrock", {{{1, -1, 1}, {1, 1, 1}}}};

/// "0.0" or "0.25", never with an exponent.
std::string TimeKey(const Json& seconds) {
  const std::string text = WriteJsonLine(seconds);
  if (text.find('e') != std::string::npos) return fmt::format("{:.12f}", seconds.number());
  return text.find('.') == std::string::npos ? text + ".0" : text;
}

Json WriteChannel(std::span<const Json> keys) {
  if (keys.size() == 1 && keys[0]["pre"] == keys[0]["post"]) return keys[0]["post"];
  Json channel;
  for (const Json& key : keys) {
    Json out;
    if (key["pre"] != key["post"]) out.Set("pre", key["pre"]);
    out.Set("post", key["post"]);
    if (key["interpolation"].string() == "catmullrom") out.Set("lerp_mode", "catmullrom");
    Append(channel, TimeKey(key["time"]), out.members().size() == 1 ? key["post"] : out);
  }
  return channel;
}

/// Entries come in order of time, and several at one time make a list.
void AddToTimeline(Json& timeline, const Json& time, Json entry) {
  const std::string key = TimeKey(time);
  if (timeline.members().empty() || timeline.members().back().key != key) {
    return Append(timeline, key, std::move(entry));
  }
  Json& earlier = timeline.MutableMembers().back().value;
  if (!earlier.is_array()) earlier = Json::Array(1, earlier);
  earlier.Push(std::move(entry));
}

void WriteEvents(std::span<const editable::Event> events, Json& out) {
  constexpr std::array<const char*, 3> kLists{"timeline", "sound_effects", "particle_effects"};
  std::array<Json, 3> lists;  // By ClipEventType.
  for (const editable::Event& event : events) {
    if (event.type != ClipEventType::kEvent) {
      Json effect = Json::Object{{"effect", event.name, {}}};
      if (!event.locator.empty()) effect.Set("locator", event.locator);
      if (!event.effect_script.empty()) effect.Set("pre_effect_script", event.effect_script);
      AddToTimeline(lists.at(static_cast<std::size_t>(event.type)), event.time, std::move(effect));
    } else if (!event.name.empty()) {
      // The game takes anything for Molang but a command, an entity event or statements.
      const bool stands =
          event.name.starts_with('/') || event.name.starts_with('@') || event.name.ends_with(';');
      AddToTimeline(lists[0], event.time, stands ? event.name : "@s " + event.name);
    }
    if (!event.script.empty()) AddToTimeline(lists[0], event.time, event.script);
  }
  for (std::size_t i = 0; i < lists.size(); ++i) {
    if (!lists[i].is_null()) out.Set(kLists[i], std::move(lists[i]));
  }
}

Json WriteAnimation(const editable::Animation& animation, const editable::Figure& figure) {
  Json out = Json::Object();
  if (animation.loop == LoopMode::kLoop) out.Set("loop", true);
  if (animation.loop == LoopMode::kHold) out.Set("loop", "hold_on_last_frame");
  if (animation.length > 0) out.Set("animation_length", animation.length);
  if (animation.replaces) out.Set("override_previous_animation", true);
  for (const auto& [key, value, place] : animation.timing.members()) {
    out.Set(key, value.is_string() ? value.string() : WriteJsonLine(value));
  }
  Json bones;
  for (const editable::AnimatedBone& bone : animation.bones) {
    Json channels;
    for (std::size_t c = 0; c < bone.channels.size(); ++c) {
      if (bone.channels[c].is_null()) continue;
      channels.Set(editable::kChannelNames[c], WriteChannel(bone.channels[c].items()));
    }
    Append(bones, figure.bones[bone.bone].name, std::move(channels));
  }
  if (!bones.is_null()) out.Set("bones", std::move(bones));
  WriteEvents(animation.events, out);
  return out;
}

}  // namespace

std::string ShortIdentifier(const ExportJob& job) {
  constexpr std::string_view kPrefix = "geometry.";
  const std::string name = ToLower(SafeWord(LastPathStep(job.asset().name)));
  return name.starts_with(kPrefix) ? name.substr(kPrefix.size()) : name;
}

Json WriteAnimations(const editable::Figure& figure, ExportJob& job) {
  UniqueNames names;
  Json animations = Json::Object();
  for (const editable::Animation& animation : MakeAnimations(figure, kDialect, job)) {
    const std::string name =
        animation.name.starts_with("animation.")
            ? animation.name
            : fmt::format("animation.{}.{}", ShortIdentifier(job), SafeWord(animation.name));
    Append(animations, names.Claim(name), WriteAnimation(animation, figure));
  }
  Json file;
  file.Set("format_version", "1.8.0");
  file.Set("animations", std::move(animations));
  return file;
}

}  // namespace emberbox::converters::bedrock
