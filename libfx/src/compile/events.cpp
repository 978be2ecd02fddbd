#include "compile/events.h"

#include <fmt/core.h>

#include <iterator>

#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/random.h"
#include "emberbox/internal/text.h"

namespace emberbox::fx {
namespace {

constexpr int kMaxNesting = 16;
constexpr int kMaxActions = 256;

const format::Type& ActionType() {
  const format::Type& map = *EffectFormat().FindField("events")->type;
  return *map.parts[0]->parts[1];
}

class ActionCompiler {
 public:
  ActionCompiler(Pass& pass, Actions& actions)
      : pass_(pass), build_(pass.build()), actions_(actions) {}

  void Compile(const Json& json, std::uint32_t site, Node fired, int nesting) {
    if (nesting > kMaxNesting || ++count_ > kMaxActions) {
      return Error(json, fmt::format("an event nests at most {} deep and has at most {} actions; "
                                     "does a named one contain itself?",
                                     kMaxNesting, kMaxActions));
    }
    if (json.is_string()) {
      if (const Json* named = Lookup(json)) Compile(*named, site, fired, nesting + 1);
      return;
    }
    const Fields action(pass_, format::Record(json, ActionType()), site);
    pass_.Run(action["run"], action.Site("run"), fired);
    if (action.Has("effect") || action.Has("emit")) {
      AddSpawn(action, fired);
    } else {
      for (const char* field : {"count", "inheritVelocity", "params"}) {
        action.WarnIfGiven(field, R"(without "effect" or "emit")");
      }
    }
    if (action.Has("notify")) Add(fired, pass_.Constant(0)).notice = action["notify"].string();
    std::uint32_t step = 0;
    for (const Json& inner : action["sequence"].items()) {
      Compile(inner, random::Hash(action.Site("sequence"), step++), fired, nesting + 1);
    }
    Choose(action, fired, nesting);
  }

 private:
  void Error(const Json& at, std::string message) {
    build_.diagnostics().Error(at.span(), std::move(message));
  }

  const Json* Lookup(const Json& name) {
    const auto& events = build_.system.events;
    const auto found = events.find(name.string());
    if (found != events.end()) return found->second;
    Error(name, Quote(name.string()) + R"( is not among this file's "events")" +
                    DidYouMean(name.string(), KeysOf(events)));
    return nullptr;
  }

  void Choose(const Fields& action, Node fired, int nesting) {
    const std::span<const Json> choices = action["choose"].items();
    const auto site_of = [&](std::size_t i) {
      return random::Hash(action.Site("choose"), static_cast<std::uint32_t>(i));
    };
    std::vector<Node> edges{pass_.Constant(0)};
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const Json* choice = choices[i].is_string() ? Lookup(choices[i]) : &choices[i];
      const bool weighted = choice != nullptr && choice->Has("weight");
      const Node weight =
          weighted ? Scalar(pass_, (*choice)["weight"], site_of(i)) : pass_.Constant(1);
      edges.push_back(edges.back() + Max(weight, 0));
    }
    if (choices.empty()) return;
    const Node pick = Random(pass_.RandomKey(), action.Site("choose")) * edges.back();
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const Node chosen = And(pick >= edges[i], pick < edges[i + 1]);
      Compile(choices[i], site_of(i), And(fired, chosen), nesting + 1);
    }
  }

  stored::ActionT& Add(Node count, Node inherit) {
    stored::ActionT& out = *actions_.emplace_back(std::make_unique<stored::ActionT>());
    out.count = std::make_unique<stored::Port>(pass_.Publish(count));
    out.inherit = std::make_unique<stored::Port>(pass_.Publish(inherit));
    return out;
  }

  void AddSpawn(const Fields& action, Node fired) {
    const SystemDefinition* target = &build_.system;
    stored::ActionT& out = Add(Select(fired, Max(Floor(action.FreshNumber("count")), 0), 0),
                               action.Number("inheritVelocity"));
    if (action.Has("effect")) {
      const std::optional<std::uint32_t> child = build_.effect.FindChild(action["effect"]);
      if (!child) return;
      out.system = static_cast<std::int32_t>(*child);
      target = &build_.effect.systems()[*child];
    }
    if (action.Has("emit")) {
      const std::string& name = action["emit"].string();
      const auto emitter = target->emitters.find(name);
      if (emitter == target->emitters.end()) {
        return Error(action["emit"], "there is no emitter " + Quote(name) +
                                         DidYouMean(name, KeysOf(target->emitters)));
      }
      out.emitter = static_cast<std::int32_t>(emitter->second);
    }
    for (const JsonMember& argument : action["params"].members()) {
      AddArgument(action, argument, *target, out);
    }
  }

  void AddArgument(const Fields& action, const JsonMember& argument, const SystemDefinition& target,
                   stored::ActionT& out) {
    const std::string name = ToLower(argument.key);
    std::size_t number = 0;
    if (out.system >= 0) {
      const auto param = target.params.find(name);
      if (param == target.params.end() || !target.out.params[param->second]->declared) {
        return build_.diagnostics().Error(argument.key_span,
                                          "the child effect has no param " + Quote(argument.key) +
                                              DidYouMean(name, KeysOf(target.params)));
      }
      number = param->second;
    } else {
      const std::set<std::string>& names = target.arguments[out.emitter];
      number = static_cast<std::size_t>(std::distance(names.begin(), names.find(name)));
    }
    if (out.arguments.size() == kMaxArguments || (out.system < 0 && number >= kMaxArguments)) {
      return build_.diagnostics().Error(
          argument.key_span, fmt::format("at most {} values can be handed on", kMaxArguments));
    }
    const Node value = Scalar(pass_, argument.value, random::HashName(name, action.Site("params")));
    out.arguments.emplace_back(static_cast<std::uint32_t>(number), pass_.Publish(value));
  }

  Pass& pass_;
  EmitterBuild& build_;
  Actions& actions_;
  int count_ = 0;
};

}  // namespace

Phase PhaseOfEvent(const std::string& on) {
  if (on == "birth") return Phase::kBirth;
  const bool of_emitter = on == "start" || on == "time" || on == "distance" || on == "end";
  return of_emitter ? Phase::kClock : Phase::kStep;
}

std::vector<Fields> EventsOf(Pass& pass) {
  std::vector<Fields> events = Fields(pass, pass.build().definition, 0).Children("events");
  std::erase_if(events,
                [&](const Fields& e) { return PhaseOfEvent(e["on"].string()) != pass.phase(); });
  return events;
}

void CompileEvent(const Fields& event, Node happened, Actions& actions) {
  Pass& pass = event.pass();
  const std::string& on = event["on"].string();
  if (on != "age" && on != "time" && on != "distance") {
    event.WarnIfGiven("at", "on " + on);
    event.WarnIfGiven("every", "on " + on);
  }
  if (on != "collision") event.WarnIfGiven("minSpeed", "on " + on);
  Node fired = And(happened, event.Number("when"));
  if (event.Has("chance")) {
    fired = And(fired, Random(pass.RandomKey(), event.Site("roll")) < event.Number("chance"));
  }
  ActionCompiler(pass, actions).Compile(event["do"], event.Site("do"), fired, 0);
}

}  // namespace emberbox::fx
