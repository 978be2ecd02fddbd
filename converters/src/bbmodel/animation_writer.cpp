#include "bbmodel/animation_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "editable/animation.h"
#include "emberbox/internal/random.h"

namespace emberbox::converters::bbmodel {
namespace {

constexpr editable::Dialect kDialect{
    "Blockbench", "blockbench", {{{-1, -1, 1}, {-1, -1, 1}}}, true};
constexpr int kFramesPerSecond = 24;

/// Blockbench keeps numbers as Molang too.
std::string Text(const Json& value) {
  return value.is_string() ? value.string() : WriteJsonLine(value);
}

Json DataPoint(const Json& values) {
  return Json::Object{
      {"x", Text(values[0]), {}}, {"y", Text(values[1]), {}}, {"z", Text(values[2]), {}}};
}

Json Keyframe(std::string_view channel, const Json& time, const Json& point, Uuids& ids) {
  Json key;
  key.Set("channel", channel);
  key.Set("data_points", Json::Array(1, point));
  key.Set("uuid", ids.Next());
  key.Set("time", time);
  key.Set("interpolation", "linear");
  return key;
}

void AddKeys(std::string_view channel, std::span<const Json> keys, Uuids& ids, Json::Array& out) {
  const bool has_handles = std::ranges::any_of(
      keys, [](const Json& key) { return key["interpolation"].string() == "bezier"; });
  for (const Json& ours : keys) {
    Json key = Keyframe(channel, ours["time"], DataPoint(ours["pre"]), ids);
    if (ours["pre"] != ours["post"]) key.Find("data_points")->Push(DataPoint(ours["post"]));
    key.Set("interpolation", ours["interpolation"]);
    if (has_handles) {
      key.Set("bezier_linked", false);
      for (const std::string side : {"left", "right"}) {
        key.Set("bezier_" + side + "_time", ours[side + "Time"]);
        key.Set("bezier_" + side + "_value", ours[side + "Value"]);
      }
    }
    out.push_back(std::move(key));
  }
}

Json::Array EffectKeys(std::span<const editable::Event> events, Uuids& ids) {
  Json::Array keys;
  for (const editable::Event& event : events) {
    const auto instruct = [&](const std::string& text) {
      if (text.empty()) return;
      keys.push_back(Keyframe("timeline", event.time, Json::Object{{"script", text, {}}}, ids));
    };
    if (event.type == ClipEventType::kEvent) {
      instruct(event.name);
    } else {
      Json point = Json::Object{{"effect", event.name, {}}, {"locator", event.locator, {}}};
      if (!event.effect_script.empty()) point.Set("script", event.effect_script);
      if (!event.file.empty()) point.Set("file", event.file);
      keys.push_back(Keyframe(event.type == ClipEventType::kSound ? "sound" : "particle",
                              event.time, point, ids));
    }
    instruct(event.script);
  }
  return keys;
}

Json Animator(std::string_view name, std::string_view type, Json::Array keys) {
  Json animator;
  animator.Set("name", name);
  animator.Set("type", type);
  animator.Set("keyframes", std::move(keys));
  return animator;
}

}  // namespace

Uuids::Uuids(std::string_view model_name) : key_(random::HashName(model_name)) {}

std::string Uuids::Next() {
  ++count_;
  return fmt::format("{:08x}-0000-4000-8000-{:012x}", random::Hash(key_, count_), count_);
}

Json WriteAnimations(const editable::Figure& figure, std::span<const std::string> groups,
                     Uuids& ids, ExportJob& job) {
  constexpr std::array<const char*, 3> kLoops{"once", "hold", "loop"};
  Json::Array list;
  for (const editable::Animation& animation : MakeAnimations(figure, kDialect, job)) {
    Json out;
    out.Set("uuid", ids.Next());
    out.Set("name", animation.name);
    out.Set("loop", kLoops.at(static_cast<std::size_t>(animation.loop)));
    out.Set("override", animation.replaces);
    out.Set("length", animation.length);
    out.Set("snapping", kFramesPerSecond);
    for (const JsonMember& field : animation.timing.members())
      out.Set(field.key, Text(field.value));
    Json::Object animators;
    for (const editable::AnimatedBone& bone : animation.bones) {
      Json::Array keys;
      for (std::size_t c = 0; c < bone.channels.size(); ++c) {
        AddKeys(editable::kChannelNames[c], bone.channels[c].items(), ids, keys);
      }
      animators.push_back(
          {groups[bone.bone], Animator(figure.bones[bone.bone].name, "bone", std::move(keys)), {}});
    }
    if (Json::Array keys = EffectKeys(animation.events, ids); !keys.empty()) {
      animators.push_back({"effects", Animator("Effects", "effect", std::move(keys)), {}});
    }
    out.Set("animators", std::move(animators));
    list.push_back(std::move(out));
  }
  return list;
}

}  // namespace emberbox::converters::bbmodel
