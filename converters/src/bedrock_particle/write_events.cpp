// `events` and their actions.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bedrock_particle/molang_text.h"
#include "bedrock_particle/part.h"
#include "bedrock_particle/variables.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters::bedrock_particle {
namespace {

using Object = Json::Object;
using Role = PartKey::Role;

constexpr std::string_view kOfEmitter = "emitter_lifetime_events";
constexpr std::string_view kOfParticle = "particle_lifetime_events";
/// Of an action that must be written once for each time that it is done.
constexpr double kMostRepeats = 64;

Json InOrder(Json::Array nodes) {
  if (nodes.size() == 1) return std::move(nodes[0]);
  return nodes.empty() ? Object() : Object{{"sequence", std::move(nodes)}};
}

std::size_t IndexOfEmitter(const System& system, const std::string& name) {
  const std::span<const Json> emitters = (*system.json)["emitters"].items();
  const auto found = std::ranges::find_if(
      emitters, [&](const Json& emitter) { return emitter["name"].string() == name; });
  return static_cast<std::size_t>(found - emitters.begin());
}

class EventWriter {
 public:
  EventWriter(Part& part, const Fields& event)
      : part_(part), values_(part.values), event_(event), on_(event["on"].string()) {}

  void Write() {
    const bool of_emitter = on_ == "start" || on_ == "time" || on_ == "distance" || on_ == "end";
    if (of_emitter && part_.key.role != Role::kMain) return;
    when_ = of_emitter ? When::kFiring : When::kFresh;
    const std::string_view component = of_emitter ? kOfEmitter : kOfParticle;
    if (on_ == "start" || on_ == "birth" || on_ == "end" || on_ == "death") {
      const std::string name = Name();
      AddName(part_[component],
              on_ == "start" || on_ == "birth" ? "creation_event" : "expiration_event", name);
    } else if (on_ == "collision") {
      WriteCollision();
    } else if (on_ == "distance") {
      WriteDistance();
    } else if (on_ == "time" || on_ == "age" || on_ == "step") {
      WriteTimeline(component);
    } else {
      part_.Lose(event_["on"], "an event on " + Quote(on_));
    }
  }

 private:
  double Fixed(std::string_view field) { return values_.Fixed(event_, field, when_); }

  /// Adds the event.
  std::string Name() {
    Json node = Node(event_["do"]);
    const Term condition = values_.Number(event_["when"], when_);
    if (!condition.constant()) {
      part_.Lose(event_["when"], "an event's condition", "it counts as always true");
    }
    const double chance = condition.Is(0) ? 0 : std::clamp(Fixed("chance"), 0.0, 1.0);
    if (chance < 1) {
      node.Set("weight", Tidy(chance));
      node = Object{{"randomize", Json::Array{node, Object{{"weight", Tidy(1 - chance)}}}}};
    }
    return AddEvent(part_, on_, std::move(node));
  }

  void WriteCollision() {
    const Json* collision = part_.components.Find("minecraft:particle_motion_collision");
    if (collision == nullptr) return event_.Skip({"do", "when", "chance", "minSpeed"});
    Json hits = (*collision)["events"];
    hits.Push(Object{{"event", Name()}, {"min_speed", Fixed("minSpeed")}});
    part_["particle_motion_collision"].Set("events", std::move(hits));
  }

  void WriteDistance() {
    const double every = Fixed("every");
    const double first = event_.Has("at") ? Fixed("at") : every;
    const std::string name = Name();
    Json& component = part_[kOfEmitter];
    if (every <= 0) return AddAt(component, "travel_distance_events", first, name);
    if (first != every) {
      part_.Lose(event_["at"], "a first distance that differs from the later ones");
    }
    Json repeated = component["looping_travel_distance_events"];
    repeated.Push(Object{{"distance", every}, {"effects", Json::Array{name}}});
    component.Set("looping_travel_distance_events", std::move(repeated));
  }

  /// The latest that the event can fire.
  double Horizon() {
    const Json& duration = part_.emitter.Child("clock").json()["duration"];
    if (on_ == "time" && duration.is_null()) return HUGE_VAL;
    const Term span = on_ == "time" ? values_.Number(duration, When::kEmitter) : part_.lifetime;
    return std::max(values_.Estimate(span, 0), values_.Estimate(span, 1));
  }

  void WriteTimeline(std::string_view component) {
    const double every =
        on_ == "step" ? 1 / (*values_.system().json)["tickRate"].number(60) : Fixed("every");
    const double first = on_ != "step" && event_.Has("at") ? Fixed("at") : every;
    const double horizon = Horizon() + (on_ == "age" ? 1e-6 : -1e-6);
    const std::string name = Name();
    for (int firing = 0; firing == 0 || (every > 0 && first + firing * every <= horizon);
         ++firing) {
      if (firing == kMostFirings) {
        return part_.Lose(event_.json(), "so many firings", "only the first 256 happen");
      }
      AddAt(part_[component], "timeline", first + firing * every, name);
    }
  }

  Json Node(const Json& json) {
    if (json.is_string()) return Node((*values_.system().json)["events"][json.string()]);
    const Fields action = values_.ledger().Open(json, "Action");
    action.Skip({"weight"});
    Json::Array steps;
    if (action.Has("run")) {
      if (when_ == When::kFresh) {
        part_.Lose(action["run"], "an event that sets a particle's variables",
                   "it sets the emitter's");
      }
      steps.emplace_back(Object{
          {"expression", values_.sheet().WriteScript(values_.Script(action["run"], when_))}});
    }
    if (action.Has("effect") || action.Has("emit")) Spawn(action, steps);
    if (action.Has("notify")) {
      part_.Lose(action["notify"], "a notice to the game", "it becomes a sound of that name");
      steps.emplace_back(Object{{"sound_effect", Object{{"event_name", action["notify"]}}}});
    }
    for (const Json& step : action["sequence"].items()) steps.push_back(Node(step));
    Json choices;
    for (const Json& choice : action["choose"].items()) {
      const Json& named =
          choice.is_string() ? (*values_.system().json)["events"][choice.string()] : choice;
      const double weight = values_.Fixed(values_.ledger().Open(named, "Action"), "weight", when_);
      choices.Push(Node(choice)).Set("weight", weight);
    }
    if (!choices.is_null()) steps.emplace_back(Object{{"randomize", std::move(choices)}});
    return InOrder(std::move(steps));
  }

  /// A value for a script that runs in the child, which sees nothing of its parent.
  std::string Argument(const std::string& name, const Json& value) {
    Term term = values_.Number(value, when_);
    const std::string text = values_.sheet().WriteScript(term.text());
    if (!VariablesIn(Json(text)).empty()) {
      term = values_.Estimate(term);
      part_.Lose(value, "handing on a value that depends on the parent",
                 "it is fixed at " + term.text());
    }
    return values_.sheet().WriteScript(fmt::format("v.{} = {};", name, term.text()));
  }

  void Repeat(const Json& node, const Fields& action, Json::Array& steps) {
    const double count = std::max(values_.Fixed(action, "count", when_), 0.0);
    if (count > kMostRepeats) part_.Lose(action["count"], "so large a count here", "it is 64");
    steps.insert(steps.end(), static_cast<std::size_t>(std::min(count, kMostRepeats)), node);
  }

  void Spawn(const Fields& action, Json::Array& steps) {
    // A child is written for its constant params, since some of its timing may follow from them.
    std::map<std::string, double> constants;
    std::string script;
    for (const JsonMember& param : action["params"].members()) {
      if (action.Has("effect") && param.value.is_number()) {
        constants[ToLower(param.key)] = param.value.number();
      } else {
        script += (script.empty() ? "" : " ") + Argument(ToLower(param.key), param.value);
      }
    }
    const System* target = action.Has("effect")
                               ? part_.conversion.Child(action["effect"], constants)
                               : part_.key.system;
    if (target == nullptr) return;
    const auto start = [&](const PartKey& key, std::string_view type) {
      Json node = Start(part_, key, type);
      if (!script.empty()) node.Find("particle_effect")->Set("pre_effect_expression", script);
      return node;
    };
    const PartKey entry = EntryOf(*target);
    if (!action.Has("emit")) {
      // Only a single particle can take over a velocity, so that must be all that the child bears.
      const Json& emitter = (*target->json)["emitters"][entry.emitter];
      const bool is_single =
          entry.role == Role::kMain &&
          emitter["spawn"]["bursts"] == Json(Json::Array{Object{{"count", 1}}}) &&
          !emitter["spawn"].Has("rate") && !emitter["spawn"].Has("scatter") &&
          !emitter["clock"].Has("loop");
      const bool carries = is_single && action.json()["inheritVelocity"] == Json(1);
      if (carries) action.Skip({"inheritVelocity"});
      return Repeat(start(entry, carries ? "particle_with_velocity" : "emitter"), action, steps);
    }
    if (action.Has("effect") && entry.role != Role::kManual)
      steps.push_back(start(entry, "emitter"));

    PartKey key{target, Role::kManual, IndexOfEmitter(*target, action["emit"].string())};
    const double share = values_.Fixed(action, "inheritVelocity", when_);
    const bool inherits = share >= 0.5;
    if (share != 0 && share != 1) {
      part_.Lose(action["inheritVelocity"], "inheriting a share of the velocity",
                 inherits ? "all of it is" : "none of it is");
    }
    if (inherits || (script.empty() && action["count"] == Json(1))) {
      return Repeat(start(key, inherits ? "particle_with_velocity" : "particle"), action, steps);
    }
    key.role = Role::kHandful;
    script += (script.empty() ? "" : " ") + Argument("emit_count", action["count"]);
    steps.push_back(start(key, "emitter"));
  }

  Part& part_;
  Values& values_;
  const Fields& event_;
  const std::string& on_;
  When when_ = When::kFresh;
};

}  // namespace

std::string AddEvent(Part& part, std::string_view stem, Json node) {
  std::string name = fmt::format("{}_{}", stem, part.events.members().size() + 1);
  Append(part.events, name, std::move(node));
  return name;
}

Json Start(Part& part, const PartKey& key, std::string_view type) {
  return Object{
      {"particle_effect", Object{{"effect", part.conversion.Identifier(key)}, {"type", type}}}};
}

void AddName(Json& owner, std::string_view field, const std::string& name) {
  Json names = owner[field].is_string() ? Json::Array{owner[field]} : owner[field];
  if (names.is_null()) {
    names = name;
  } else {
    names.Push(name);
  }
  owner.Set(field, std::move(names));
}

void AddAt(Json& component, std::string_view field, double at, const std::string& name) {
  if (!component.Has(field)) component.Set(field, Object());
  std::string key = Term(Tidy(at)).text();
  if (key.find('.') == std::string::npos) key += ".0";
  AddName(*component.Find(field), key, name);
}

void WriteEvents(Part& part) {
  for (const Fields& event : part.emitter.Children("events")) EventWriter(part, event).Write();
}

}  // namespace emberbox::converters::bedrock_particle
