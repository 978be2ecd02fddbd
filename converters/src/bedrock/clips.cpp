#include "bedrock/clips.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "bedrock/attachments.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/keys.h"
#include "import/molang_check.h"

namespace emberbox::converters::bedrock {
namespace {

/// A model's names by their lower case, since Bedrock ignores case.
struct RigNames {
  std::map<std::string, std::string> parts;
  std::map<std::string, std::string> locators;

  void Add(const Json& list) {
    for (const Json& part : list.items()) {
      parts.try_emplace(ToLower(part["name"].string()), part["name"].string());
      for (const Json& locator : part["locators"].items()) {
        locators.try_emplace(ToLower(locator["name"].string()), locator["name"].string());
      }
      Add(part["children"]);
    }
  }
};

/// A list, or one thing that stands for a list of one.
std::span<const Json> OneOrMany(const Json& value) {
  return value.is_array() ? value.items() : std::span(&value, 1);
}

class ClipImporter {
 public:
  ClipImporter(const JsonMember& animation, const RigNames& names, bool names_are_complete,
               Diagnostics& diagnostics)
      : animation_(animation.value),
        title_(Quote(animation.key)),
        names_(names),
        names_are_complete_(names_are_complete),
        diagnostics_(diagnostics),
        read_(diagnostics) {}

  Json Import() {
    Json clip = ObjectAt(animation_);
    if (read_.Number(animation_, "animation_length") > 0) {
      clip.Set("length", Seconds(animation_["animation_length"]));
    }
    WriteLoop(clip);
    if (read_.Flag(animation_, "override_previous_animation")) clip.Set("blend", "replace");
    SetClipTiming(animation_, clip);
    clip.Set("axes", "bedrock");
    Json parts;
    std::set<std::string> animated;
    for (const auto& [name, bone, place] : read_.Map(animation_, "bones")) {
      if (!read_.IsObject(bone, "each bone")) continue;
      if (!animated.insert(ToLower(name)).second) {
        Warning(place, fmt::format("a second set of keys for {} is left out", Quote(name)));
        continue;
      }
      const auto known = names_.parts.find(ToLower(name));
      Append(parts, known != names_.parts.end() ? known->second : name, ImportChannels(name, bone));
    }
    if (!parts.is_null()) clip.Set("parts", std::move(parts));
    for (const char* list : {"timeline", "particle_effects", "sound_effects"}) AddEvents(list);
    std::ranges::stable_sort(events_, {}, [](const Json& event) { return event["time"].number(); });
    if (!events_.empty()) clip.Set("events", std::move(events_));
    return clip;
  }

 private:
  void Warning(const Span& place, std::string_view message) const {
    diagnostics_.Warning(place, fmt::format("animation {}: {}", title_, message));
  }

  void WriteLoop(Json& clip) const {
    const Json& loop = animation_["loop"];
    if (loop.boolean() || loop.string() == "loop") {
      clip.Set("loop", true);
    } else if (loop.string() == "hold_on_last_frame") {
      clip.Set("loop", "hold");
    } else if (!loop.is_null() && !loop.ToBool() && loop.string() != "play_once") {
      Warning(loop.span(), "this way to loop is unknown, so it plays once");
    }
  }

  /// The entries of a map from times, in order.
  [[nodiscard]] std::vector<std::pair<Json, const Json*>> Timeline(
      std::span<const JsonMember> members) const {
    std::vector<std::pair<Json, const Json*>> entries;
    for (const auto& [key, value, place] : members) {
      if (const std::optional<double> time = ParseNumber(key)) {
        entries.emplace_back(Seconds(Json(*time).At(place)), &value);
      } else {
        Warning(place, fmt::format("{} is not a time, and is left out", Quote(key)));
      }
    }
    std::ranges::stable_sort(entries, {}, [](const auto& entry) { return entry.first.number(); });
    return entries;
  }

  [[nodiscard]] Json ImportChannels(const std::string& name, const Json& bone) const {
    Json channels = ObjectAt(bone);
    for (const auto& [key, channel, place] : bone.members()) {
      if (key == "position" || key == "rotation" || key == "scale") {
        Json ours = ImportChannel(channel);
        if (!ours.is_null()) channels.Set(key == "scale" ? key : key.substr(0, 3), std::move(ours));
      } else if (key == "relative_to") {
        Warning(place, fmt::format("\"relative_to\" is left out, so {} turns with its parent",
                                   Quote(name)));
      } else {
        Warning(place, fmt::format("channel {} of {} is left out", Quote(key), Quote(name)));
      }
    }
    return channels;
  }

  [[nodiscard]] Json ImportChannel(const Json& channel) const {
    if (channel.is_null()) return {};
    if (!channel.is_object() || channel.Has("vector")) return Value(channel);
    if (channel.Has("pre") || channel.Has("post")) {
      return Value(channel[channel.Has("post") ? "post" : "pre"]);
    }
    Json keys;
    for (auto& [time, theirs] : Timeline(channel.members())) {
      Json key = ImportKey(std::move(time), *theirs);
      const Json& eased = theirs->Has("easing")            ? *theirs
                          : (*theirs)["pre"].Has("easing") ? (*theirs)["pre"]
                                                           : (*theirs)["post"];
      if (!keys.is_null()) {
        // GeckoLib puts an easing on the key that it arrives at, and we on the one that it leaves.
        if (const Result<> done = SetEasing(eased, keys.MutableItems().back(), key); !done) {
          Warning(eased["easing"].span(),
                  fmt::format("easing {} becomes linear: {}", Quote(eased["easing"].string()),
                              done.error()));
        }
      }
      keys.Push(std::move(key));
    }
    return keys;
  }

  [[nodiscard]] Json ImportKey(Json time, const Json& theirs) const {
    Json key = ObjectAt(theirs);
    key.Set("time", std::move(time));
    const Json& pre = theirs["pre"];
    const Json& post = theirs["post"];
    if (!pre.is_null() && !post.is_null() && pre != post) {
      key.Set("pre", Value(pre));
      key.Set("post", Value(post));
    } else {
      key.Set("value", Value(!post.is_null() ? post : !pre.is_null() ? pre : theirs));
    }
    const std::string mode = ToLower(read_.Text(theirs, "lerp_mode"));
    if (mode == "catmullrom" || mode == "step") {
      key.Set("interpolation", mode == "step" ? "step" : "catmullRom");
    } else if (!mode.empty() && mode != "linear") {
      Warning(theirs["lerp_mode"].span(),
              fmt::format("lerp_mode {} is unknown, and becomes linear", Quote(mode)));
    }
    return key;
  }

  [[nodiscard]] Json Value(const Json& given) const {
    const Json& value = given.Has("vector") ? given["vector"] : given;
    if (value.is_number() || value.is_string()) return Expression(value);
    for (const Json& axis : value.items()) {
      if (axis.is_null()) Warning(axis.span(), "null is read as 0");
    }
    Json axes = Json(Json::Array(3, 0)).At(value.span());
    if (value[0].is_object()) {
      // The oldest files turn about named axes: [{"y": "q.target_y_rotation"}].
      for (const Json& turn : value.items()) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          const Json& angle = turn[std::string_view("xyz").substr(axis, 1)];
          if (!angle.is_null()) axes.MutableItems()[axis] = Expression(angle);
        }
      }
    } else if (value.items().size() == 1) {
      return Expression(value[0]);
    } else if (value.items().size() == 3) {
      std::ranges::transform(value.items(), axes.MutableItems().begin(), Expression);
    } else {
      diagnostics_.Error(value.span(), fmt::format("animation {}: a value must be a number, "
                                                   "Molang, or a list of three of them",
                                                   title_));
    }
    return axes;
  }

  void AddEvents(std::string_view list) {
    for (const auto& [time, entry] : Timeline(read_.Map(animation_, list))) {
      for (const Json& theirs : OneOrMany(*entry)) {
        if (IsBlank(theirs)) continue;
        Json event = ObjectAt(theirs);
        event.Set("time", time);
        if (list != "timeline") {
          WriteEffect(theirs, list.substr(0, list.find('_')), event);
        } else if (theirs.is_string()) {
          SetInstruction(theirs, event);
        } else {
          Warning(theirs.span(), "an instruction that is not text is left out");
          continue;
        }
        events_.push_back(std::move(event));
      }
    }
  }

  void WriteEffect(const Json& theirs, std::string_view type, Json& event) const {
    const std::string name = theirs.is_string() ? theirs.string() : read_.Text(theirs, "effect");
    if (!name.empty()) event.Set("name", name);
    event.Set("type", type);
    const std::string locator = read_.Text(theirs, "locator");
    if (const auto known = names_.locators.find(ToLower(locator)); known != names_.locators.end()) {
      event.Set("locator", known->second);
    } else if (!locator.empty() && !names_are_complete_) {
      event.Set("locator", theirs["locator"]);
    } else if (!locator.empty()) {
      Warning(theirs["locator"].span(), fmt::format("there is no locator {}", Quote(locator)));
    }
    if (type == "particle") MarkParticleEvent(event, theirs["pre_effect_script"]);
    if (!theirs["bind_to_actor"].boolean(true)) {
      Warning(theirs["bind_to_actor"].span(),
              "\"bind_to_actor\" is left out, so the effect follows the model");
    }
  }

  const Json& animation_;
  std::string title_;
  const RigNames& names_;
  bool names_are_complete_;
  Diagnostics& diagnostics_;
  FieldReader read_;
  Json::Array events_;
};

struct VariableUses {
  std::map<std::string, Span> read;
  std::set<std::string> provided;

  void Add(const Json& value) {
    for (const Json& item : value.items()) Add(item);
    for (const JsonMember& member : value.members()) {
      if (member.key != "name" && member.key != "locator") Add(member.value);
    }
    const std::string& text = value.string();
    if (text.find('.') == std::string::npos) return;
    // Next to "??", being unset has a meaning, which a param would take away.
    const bool has_fallback = text.find("??") != std::string::npos;
    for (molang::NameUse& use : molang::FindNames(text)) {
      if (use.space != molang::Space::kVariable) continue;
      if (use.assigned || has_fallback) provided.insert(use.name);
      read.try_emplace(std::move(use.name), value.span());
    }
  }
};

}  // namespace

void AddClips(std::span<const JsonMember> animations, Json& model, Diagnostics& diagnostics) {
  RigNames names;
  names.Add(model["parts"]);
  Json::Object clips(model["animations"].members().begin(), model["animations"].members().end());
  std::map<std::string, std::size_t> indices;
  for (std::size_t i = 0; i < clips.size(); ++i) indices[ToLower(clips[i].key)] = i;
  for (const JsonMember& animation : animations) {
    if (!FieldReader(diagnostics).IsObject(animation.value, "each animation")) continue;
    const auto [index, is_new] = indices.try_emplace(ToLower(animation.key), clips.size());
    if (is_new) {
      clips.emplace_back();
    } else {
      diagnostics.Warning(animation.key_span, fmt::format("animation {} replaces an earlier one",
                                                          Quote(animation.key)));
    }
    clips[index->second] = {
        animation.key, ClipImporter(animation, names, !model.Has("extends"), diagnostics).Import(),
        animation.key_span};
  }
  if (!clips.empty()) model.Set("animations", std::move(clips));
  CheckChannels(model, diagnostics);
}

void DeclareGameVariables(Json& model, Diagnostics& diagnostics) {
  VariableUses uses;
  for (const char* key : {"variables", "prepare", "animations"}) uses.Add(model[key]);
  for (const JsonMember& variable : model["variables"].members())
    uses.provided.insert(variable.key);
  Json params;
  for (const auto& [name, place] : uses.read) {
    if (uses.provided.contains(name)) continue;
    diagnostics.Warning(
        place,
        fmt::format("nothing sets {}, so it becomes a param that starts at 0", Quote("v." + name)));
    Append(params, name, Json(0).At(place));
  }
  if (!params.is_null()) model.Set("params", std::move(params));
}

}  // namespace emberbox::converters::bedrock
