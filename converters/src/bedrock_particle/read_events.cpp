// The named events, and the components that fire them.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "bedrock_particle/import.h"
#include "bedrock_particle/molang_text.h"
#include "bedrock_particle/particle_format.h"
#include "bedrock_particle/variables.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters::bedrock_particle {
namespace {

namespace fs = std::filesystem;
using Object = Json::Object;

constexpr std::size_t kMostParams = 8;  // That an action hands on.

/// What an event must know of the effect that it starts.
struct Child {
  std::string emitter;
  bool manual = false;
  std::map<std::string, double> params;
};

/// The child's problems are reported when it is loaded.
Child Inspect(const fs::path& path) {
  Diagnostics ignored;
  LoadContext context({}, ignored);
  std::optional<Json> effect = context.ReadJson(path, DuplicateKeys::kAllow);
  if (effect) effect = CheckParticleFile(std::move(*effect), ignored);
  if (!effect) return {};
  return {EmitterName(*effect), IsManual(*effect), AdoptVariables(*effect).params};
}

/// The values of a script that only assigns, each variable once and none from another.
std::optional<Object> PlainAssignments(std::string_view script) {
  Object values;
  std::set<std::string> names;
  for (std::size_t begin = 0, end = 0; begin < script.size(); begin = end + 1) {
    end = EndOfOperand(script, begin);
    const std::string_view statement = Trim(script.substr(begin, end - begin));
    if (statement.empty()) continue;
    const std::vector<Word> words = WordsOf(statement);
    if (words.empty() || words[0].begin != 0 || words[0].space != 'v' || !words[0].assigned) {
      return std::nullopt;
    }
    const bool depends = std::ranges::any_of(std::span(words).subspan(1), [](const Word& word) {
      return word.space == 't' || (word.space == 'v' && !IsBedrockBuiltin(word.name));
    });
    if (depends || !names.insert(words[0].name).second) return std::nullopt;
    const std::string_view value = Trim(statement.substr(statement.find('=') + 1));
    const std::optional<double> number = ParseNumber(value);
    values.push_back({words[0].name, number ? Json(*number) : Json(value)});
  }
  return values;
}

class ActionReader {
 public:
  explicit ActionReader(Import& in) : in_(in) {}

  Json Read(const Json& node) {
    Json action = ObjectAt(node);
    Json sequence;
    Carry(action, "run", node["expression"], 0);
    if (node["particle_effect"].Has("effect")) ReadSpawn(node["particle_effect"], action);
    if (const Json& sound = node["sound_effect"]["event_name"]; !sound.is_null()) {
      in_.Warn(sound.span(), fmt::format("sound {} is left to the game, as a notice of that name",
                                         Quote(sound.string())));
      (action.Has("notify") ? sequence.Push(Object()) : action).Set("notify", sound);
    }
    if (node.Has("log")) in_.Warn(node["log"].span(), R"("log" is ignored)");
    for (const Json& step : node["sequence"].items()) sequence.Push(Read(step));
    SetUnlessEmpty(action, "sequence", std::move(sequence));
    Json choices;
    for (const Json& choice : node["randomize"].items()) {
      Carry(choices.Push(Read(choice)), "weight", choice["weight"], 1);
    }
    SetUnlessEmpty(action, "choose", std::move(choices));
    return action;
  }

 private:
  void ReadSpawn(const Json& spawn, Json& action) {
    const Json& identifier = spawn["effect"];
    const std::optional<fs::path> path = in_.pack.FindParticle(identifier.string());
    if (!path) {
      in_.Warn(identifier.span(),
               fmt::format("effect {} cannot be found, so the game gets a notice of that name",
                           Quote(identifier.string())));
      action.Set("notify", identifier);
      return;
    }
    action.Set("effect", in_.pack.Reference(*path, identifier.span()));
    const std::string& type = spawn["type"].string();
    if (type == "emitter_bound") {
      in_.Warn(spawn["type"].span(), "the child effect stays where it starts, not bound");
    }
    // A manual emitter bears its one particle as it starts.
    if (type.starts_with("particle") && !ChildAt(*path).manual) {
      action.Set("emit", ChildAt(*path).emitter);
    }
    if (type == "particle_with_velocity") action.Set("inheritVelocity", 1);
    const Json& script = spawn["pre_effect_expression"];
    if (script.is_string()) ReadArguments(script, ChildAt(*path), action);
  }

  /// The script belongs to the child. Run here instead, it needs names of its own.
  Object RunInParent(const Json& script, Json& action) const {
    const ScriptUse use(script.string());
    const std::string renamed =
        ReplaceWords(script.string(), [&](const Word& word) -> std::optional<std::string> {
          if (word.space != 'v' || IsBedrockBuiltin(word.name)) return std::nullopt;
          if (use.assigned.contains(word.name)) return "v.child." + word.name;
          in_.Warn(script.span(), fmt::format("{} reads as 0: a child cannot see its parent's "
                                              "variables",
                                              Quote("v." + word.name)));
          return "0";
        });
    const std::string before = AsStatements(action["run"].string());
    action.Set("run", Json(before + (before.empty() ? "" : " ") + renamed).At(script.span()));
    Object values;
    for (const std::string& name : use.assigned) values.push_back({name, "v.child." + name});
    return values;
  }

  void ReadArguments(const Json& script, const Child& child, Json& action) const {
    std::optional<Object> values = PlainAssignments(script.string());
    if (!values) values = RunInParent(script, action);
    Json params;
    for (JsonMember& value : *values) {
      const std::string name = AdoptedName(value.key);
      if (!child.params.contains(name)) {
        in_.Warn(script.span(), Quote("v." + name) + " is not among the child effect's params");
      } else if (params.members().size() == kMostParams) {
        in_.Warn(script.span(), fmt::format("{} is left out: at most {} values are handed on",
                                            Quote("v." + name), kMostParams));
      } else {
        params.Set(name, std::move(value.value).At(script.span()));
      }
    }
    SetUnlessEmpty(action, "params", std::move(params));
  }

  const Child& ChildAt(const fs::path& path) {
    const auto [child, is_new] = children_.try_emplace(path);
    if (is_new) child->second = Inspect(path);
    return child->second;
  }

  Import& in_;
  std::map<fs::path, Child> children_;
};

class TriggerReader {
 public:
  explicit TriggerReader(const Import& in) : in_(in) {
    for (const JsonMember& event : in.effect["events"].members()) known_[event.key] = &event.value;
  }

  Json Read() {
    const Json& emitter = in_["emitter_lifetime_events"];
    Add({{"on", "start"}}, emitter["creation_event"]);
    AddEach("time", emitter["timeline"]);
    AddEach("distance", emitter["travel_distance_events"]);
    for (const Json& repeated : emitter["looping_travel_distance_events"].items()) {
      Add({{"on", "distance"}, {"every", repeated["distance"]}}, repeated["effects"]);
    }
    Add({{"on", "end"}}, emitter["expiration_event"]);

    of_particles_ = true;
    const Json& particle = in_["particle_lifetime_events"];
    Add({{"on", "birth"}}, particle["creation_event"]);
    AddEach("age", particle["timeline"]);
    for (const Json& hit : OneOrMore(in_["particle_motion_collision"]["events"])) {
      Add({{"on", "collision"}, {"minSpeed", Or(hit["min_speed"], 2)}}, hit["event"]);
    }
    Add({{"on", "death"}}, particle["expiration_event"]);
    return std::move(triggers_);
  }

 private:
  static std::span<const Json> OneOrMore(const Json& value) {
    return value.is_array() || value.is_null() ? value.items() : std::span(&value, 1);
  }

  void AddEach(const char* on, const Json& timeline) {
    for (const JsonMember& entry : timeline.members()) {
      if (const std::optional<double> at = NumberOfKey(entry, in_)) {
        Add({{"on", on}, {"at", *at}}, entry.value);
      }
    }
  }

  void Add(Object trigger, const Json& names) {
    Json found;
    for (const Json& name : OneOrMore(names)) {
      const auto event = known_.find(name.string());
      if (event == known_.end()) {
        in_.Warn(name.span(), "there is no event " + Quote(name.string()) + ", so nothing happens");
        continue;
      }
      if (of_particles_ && checked_.insert(event->second).second) WarnOfAssignments(*event->second);
      found.Push(name);
    }
    if (found.is_null()) return;
    trigger.push_back({"do", found.items().size() == 1 ? found[0] : Object{{"sequence", found}}});
    triggers_.Push(Json(std::move(trigger)).At(names.span()));
  }

  void WarnOfAssignments(const Json& node) const {
    if (!ScriptUse(node["expression"].string()).assigned.empty()) {
      in_.Warn(node["expression"].span(),
               "fired by a particle, this changes that particle's variables, not the emitter's");
    }
    for (const char* list : {"sequence", "randomize"}) {
      for (const Json& inner : node[list].items()) WarnOfAssignments(inner);
    }
  }

  const Import& in_;
  std::map<std::string, const Json*> known_;
  std::set<const Json*> checked_;
  bool of_particles_ = false;
  Json triggers_;
};

}  // namespace

Json ReadActions(Import& in) {
  ActionReader reader(in);
  Json actions;
  for (const JsonMember& event : in.effect["events"].members()) {
    Append(actions, event.key, reader.Read(event.value));
  }
  return actions;
}

Json ReadTriggers(const Import& in) { return TriggerReader(in).Read(); }

}  // namespace emberbox::converters::bedrock_particle
