#include "bbmodel/animations.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "bedrock/attachments.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/text.h"
#include "import/keys.h"

namespace emberbox::converters::bbmodel {
namespace {

struct ChannelName {
  std::string_view theirs;
  std::string_view ours;
  double rest;
};

constexpr std::array<ChannelName, 3> kChannels{
    {{"position", "pos", 0}, {"rotation", "rot", 0}, {"scale", "scale", 1}}};

/// Before version 3.7 a key is its own only data point.
std::span<const Json> DataPoints(const Json& key) {
  return key["data_points"].items().empty() ? std::span(&key, 1) : key["data_points"].items();
}

class ClipImporter {
 public:
  ClipImporter(const Json& animation, const Project& project, const NodeNames& names)
      : animation_(animation),
        project_(project),
        read_(project.read),
        names_(names),
        title_(Quote(read_.Text(animation, "name"))) {}

  Json Import() {
    Json clip = ObjectAt(animation_);
    if (read_.Number(animation_, "length") > 0) clip.Set("length", Seconds(animation_["length"]));
    const Json& loop = animation_["loop"];
    if (loop.string() == "loop" || loop.boolean()) clip.Set("loop", true);
    if (loop.string() == "hold") clip.Set("loop", "hold");
    if (read_.Flag(animation_, "override")) clip.Set("blend", "replace");
    SetClipTiming(animation_, clip);
    clip.Set("axes", project_.OlderThan(5, 0) ? "bedrock" : "blockbench");
    for (const JsonMember& animator : read_.Map(animation_, "animators")) AddAnimator(animator);
    if (!parts_.is_null()) clip.Set("parts", std::move(parts_));
    std::ranges::stable_sort(events_, {}, [](const Json& event) { return event["time"].number(); });
    if (!events_.empty()) clip.Set("events", std::move(events_));
    return clip;
  }

 private:
  void Warning(const Json& place, std::string_view message) const {
    project_.Warning(place, fmt::format("animation {}: {}", title_, message));
  }

  void AddAnimator(const JsonMember& member) {
    const Json& animator = member.value;
    const std::span<const Json> keys = read_.List(animator, "keyframes");
    if (keys.empty()) return;
    if (member.key == "effects" || animator["type"].string() == "effect") {
      for (const Json& key : keys) AddEvents(key);
      return;
    }
    const std::string* part = FindPart(member);
    const std::string name = Quote(animator["name"].string());
    if (part == nullptr) {
      return Warning(animator, fmt::format("{} is not a group, so its keys are left out", name));
    }
    if (!animated_.insert(*part).second) {
      return Warning(animator, fmt::format("a second set of keys for {} is left out", name));
    }
    if (animator["rotation_global"].boolean()) {
      Warning(animator["rotation_global"], name + " turns with its parent, not in global space");
    }
    if (animator["quaternion_interpolation"].boolean()) {
      Warning(animator["quaternion_interpolation"],
              name + " is interpolated by angles, not by quaternions");
    }
    Append(parts_, *part, ImportChannels(animator));
  }

  [[nodiscard]] const std::string* FindPart(const JsonMember& animator) const {
    const auto by_uuid = names_.parts.find(animator.key);
    if (by_uuid != names_.parts.end()) return &by_uuid->second;
    if (names_.locators.contains(animator.key)) return nullptr;
    const auto by_name = names_.parts_by_name.find(ToLower(animator.value["name"].string()));
    return by_name != names_.parts_by_name.end() ? &by_name->second : nullptr;
  }

  Json ImportChannels(const Json& animator) const {
    std::array<std::vector<const Json*>, kChannels.size()> sorted;
    for (const Json& key : animator["keyframes"].items()) {
      const std::string& name = key["channel"].string();
      const auto* const channel = std::ranges::find(kChannels, name, &ChannelName::theirs);
      if (channel == kChannels.end()) {
        Warning(key, fmt::format("a key of channel {} is left out", Quote(name)));
      } else {
        sorted[static_cast<std::size_t>(channel - kChannels.begin())].push_back(&key);
      }
    }
    Json channels = ObjectAt(animator);
    for (std::size_t c = 0; c < kChannels.size(); ++c) {
      std::vector<const Json*>& keys = sorted[c];
      if (keys.empty()) continue;
      std::ranges::stable_sort(keys, {}, [](const Json* key) { return (*key)["time"].number(); });
      channels.Set(kChannels[c].ours, ImportKeys(keys, kChannels[c].rest));
    }
    return channels;
  }

  Json ImportKeys(std::span<const Json* const> keys, double rest) const {
    const auto is_bezier = [&](std::size_t i) {
      return i < keys.size() && (*keys[i])["interpolation"].string() == "bezier";
    };
    Json::Array out;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Json& theirs = *keys[i];
      Json key = ObjectAt(theirs);
      key.Set("time", theirs["time"].is_null() ? Json(0) : Seconds(theirs["time"]));
      const std::span<const Json> points = DataPoints(theirs);
      if (points.size() > 1) {
        key.Set("pre", Value(points[0], rest));
        key.Set("post", Value(points[1], rest));
      } else {
        key.Set("value", Value(points[0], rest));
      }
      WriteInterpolation(theirs, key);
      if (i > 0 && (is_bezier(i) || is_bezier(i - 1))) WriteHandle(theirs, "left", -0.1, key);
      if (i + 1 < keys.size() && (is_bezier(i) || is_bezier(i + 1))) {
        WriteHandle(theirs, "right", 0.1, key);
      }
      if (i > 0) WriteEasing(theirs, out.back(), key);
      out.push_back(std::move(key));
    }
    const Json& first = out.front();
    const bool is_constant = out.size() == 1 && first.Has("value") && first["time"].number() == 0;
    return is_constant ? first["value"] : Json(std::move(out));
  }

  static Json Value(const Json& point, double rest) {
    Json value = Json(Json::Array()).At(point.span());
    for (const char* axis : {"x", "y", "z"}) {
      value.Push(point[axis].is_null() ? Json(rest) : Expression(point[axis]));
    }
    return value;
  }

  void WriteInterpolation(const Json& theirs, Json& key) const {
    const Json& given = theirs["interpolation"];
    const std::string& name = given.string();
    if (name == "catmullrom") {
      key.Set("interpolation", "catmullRom");
    } else if (name == "step" || name == "bezier") {
      key.Set("interpolation", name);
    } else if (!name.empty() && name != "linear") {
      Warning(given, fmt::format("interpolation {} is unknown, and becomes linear", Quote(name)));
    }
  }

  void WriteHandle(const Json& theirs, const std::string& side, double usual, Json& key) const {
    const Point usual_time{usual, usual, usual};
    const Point time = read_.Triple(theirs, "bezier_" + side + "_time", usual_time);
    if (time != usual_time) key.Set(side + "Time", TidyList(time));
    SetUnlessZero(key, side + "Value", read_.Triple(theirs, "bezier_" + side + "_value"));
  }

  /// GeckoLib puts an easing on the key that it arrives at, and we on the one that it leaves.
  void WriteEasing(const Json& theirs, Json& before, const Json& key) const {
    if (const Result<> done = SetEasing(theirs, before, key); !done) {
      Warning(theirs["easing"], fmt::format("easing {} becomes linear: {}",
                                            Quote(theirs["easing"].string()), done.error()));
    }
  }

  void AddEvents(const Json& key) {
    const std::string& channel = key["channel"].string();
    for (const Json& point : DataPoints(key)) {
      Json event = ObjectAt(point);
      event.Set("time", key["time"].is_null() ? Json(0) : Seconds(key["time"]));
      if (channel == "timeline") {
        AddInstructions(point.Has("script") ? point["script"] : point["instructions"], event);
      } else if (channel == "particle" || channel == "sound") {
        AddEffect(point, channel, std::move(event));
      } else {
        Warning(key, fmt::format("a key of channel {} is left out", Quote(channel)));
      }
    }
  }

  void AddEffect(const Json& point, const std::string& type, Json event) {
    std::string name = read_.Text(point, "effect");
    if (name.empty()) name = LastPathStep(point["file"].string());
    if (!name.empty()) event.Set("name", name);
    event.Set("type", type);
    const std::string& locator = point["locator"].string();
    if (const auto found = names_.locators_by_name.find(ToLower(locator));
        !locator.empty() && found != names_.locators_by_name.end()) {
      event.Set("locator", found->second);
    } else if (!locator.empty()) {
      Warning(point["locator"], fmt::format("there is no locator {}", Quote(locator)));
    }
    if (type == "particle") bedrock::MarkParticleEvent(event, point["script"]);
    events_.push_back(std::move(event));
  }

  void AddInstructions(const Json& script, Json& event) {
    if (IsBlank(script)) return;
    SetInstruction(script, event);
    events_.push_back(std::move(event));
  }

  const Json& animation_;
  const Project& project_;
  const FieldReader& read_;
  const NodeNames& names_;
  std::string title_;
  std::set<std::string> animated_;
  Json parts_;
  Json::Array events_;
};

}  // namespace

std::map<std::string, std::string> ParticleFiles(const Project& project) {
  std::map<std::string, std::string> files;
  for (const Json& animation : project.root["animations"].items()) {
    for (const Json& key : animation["animators"]["effects"]["keyframes"].items()) {
      for (const Json& point : DataPoints(key)) {
        const std::string_view file = LastPathStep(point["file"].string());
        if (!file.empty() && key["channel"].string() == "particle")
          files.try_emplace(ToLower(point["effect"].string()), file);
      }
    }
  }
  return files;
}

Json ImportAnimations(const Project& project, const NodeNames& names) {
  const std::span<const Json> animations = project.read.List(project.root, "animations");
  UniqueNames clip_names;
  for (const Json& animation : animations) clip_names.Expect(animation["name"].string());
  Json clips;
  for (const Json& animation : animations) {
    if (!project.read.IsObject(animation, "each animation")) continue;
    const std::string name = project.read.Text(animation, "name");
    Append(clips, clip_names.Claim(name.empty() ? "animation" : name),
           ClipImporter(animation, project, names).Import());
  }
  return clips;
}

}  // namespace emberbox::converters::bbmodel
