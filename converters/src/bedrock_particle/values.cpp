// Expressions and variables. values_kinds.cpp has the ranges, curves and colours.

#include "bedrock_particle/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "bedrock_particle/molang_text.h"
#include "bedrock_particle/particle_format.h"
#include "bedrock_particle/variables.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bedrock_particle {
namespace {

class EstimateScope final : public molang::Scope {
 public:
  EstimateScope(vm::Graph& graph, const System& system, double share)
      : graph_(graph), system_(system), share_(share) {}

  std::optional<vm::Node> Read(molang::Space /*space*/, const std::string& name) override {
    const auto param = system_.params.find(name);
    if (param != system_.params.end()) return graph_.Constant(static_cast<float>(param->second));
    const bool random = Worksheet::IsDraw(name) || name.find("_random_") != std::string::npos;
    return graph_.Constant(random ? static_cast<float>(share_) : 0);
  }
  bool Write(const std::string& /*name*/, vm::Node /*value*/) override { return true; }
  vm::Node RandomKey() override { return graph_.Constant(0); }

 private:
  vm::Graph& graph_;
  const System& system_;
  double share_;
};

/// Turns each math.random(a, b) into math.lerp(a, b, DRAW), where `draw` gives the nth DRAW.
template <typename Draw>
std::string FixDraws(const std::string& text, const Draw& draw) {
  std::multimap<std::size_t, std::pair<std::size_t, std::string>> edits;  // Begin, end and text.
  for (const Word& word : WordsOf(text)) {
    const std::size_t open = text.find('(', word.end);
    if (word.space != 'm' || word.name != "random" || open == std::string::npos) continue;
    const std::size_t close = EndOfOperand(text, EndOfOperand(text, open + 1) + 1);
    edits.insert({close, {close, ", " + draw(edits.size()).text()}});
    edits.insert({word.begin, {word.end, "math.lerp"}});
  }
  std::string out;
  std::size_t copied = 0;
  for (const auto& [begin, edit] : edits) {
    out.append(text, copied, begin - copied).append(edit.second);
    copied = edit.first;
  }
  return out.append(text, copied);
}

}  // namespace

Values::Values(const System& system, const Json& emitter, Ledger& ledger)
    : system_(&system),
      ledger_(&ledger),
      read_(VariablesIn(emitter)),
      has_duration_(emitter["clock"].Has("duration")) {
  const Json& file = *system.json;
  for (const JsonMember& curve : file["curves"].members()) {
    curves_[ToLower(curve.key)] = &curve.value;
  }
  read_.merge(VariablesIn(file["curves"]));
  for (const Json* field : {&emitter["vars"]["emitterStep"], &emitter["vars"]["step"],
                            &emitter["events"], &file["events"]}) {
    changing_.merge(ScriptUse(WriteJsonLine(*field)).assigned);
  }
}

bool Values::Reads(std::string_view prefix) const {
  const auto next = read_.lower_bound(std::string(prefix));
  return next != read_.end() && next->starts_with(prefix);
}

Term Values::Builtin(const std::string& name, const Json& place, When when) {
  if (const auto given = provided_.find(name); given != provided_.end()) return given->second;
  if (IsBedrockBuiltin(name)) {
    return name == "emitter_lifetime" && !has_duration_ ? Term(0) : Term::Of("v." + name);
  }
  const bool living = when == When::kStep || when == When::kFresh;
  if (name == "particle_life") {
    return living ? Term::Of("v.particle_age") / Term::Of("v.particle_lifetime") : Term(0);
  }
  if (name == "delta_time") return 1 / (*system_->json)["tickRate"].number(60);
  if (name == "emitter_progress") {
    return Clamp(Term::Of("v.emitter_age") / Builtin("emitter_lifetime", place, when), 0, 1);
  }
  if (name == "particle_birth_time" || name == "particle_birth_progress") {
    const Term now =
        Builtin(name.ends_with("time") ? "emitter_age" : "emitter_progress", place, when);
    return living ? Lasting(now) : now;
  }
  if (name == "particle_index") {
    ledger_->Lose(place, Quote("v." + name), "it is drawn at random");
    return Floor(sheet_.Draw(this, name) * 720);
  }
  const Term usual = name.ends_with("light") ? 15 : name.starts_with("surface_color") ? 1 : 0;
  ledger_->Lose(place, Quote("v." + name), "it reads as " + usual.text());
  return usual;
}

Term Values::Variable(const std::string& name, const Json& place, When when) {
  if (IsEffectBuiltin(name)) return Builtin(name, place, when);
  const auto curve = curves_.find(name);
  if (curve == curves_.end()) return Term::Of("v." + name);
  // Wherever it is read, it has the same draws.
  when = when == When::kOnce     ? When::kBirth
         : when == When::kFresh  ? When::kStep
         : when == When::kFiring ? When::kEmitter
                                 : when;
  // The entry is made first, so that a curve that reads itself ends.
  const auto [value, is_new] = curve_values_.try_emplace({name, when});
  if (is_new) value->second = sheet_.Share(Number(*curve->second, when));
  return value->second;
}

std::string Values::Translate(const Json& text, When when) {
  std::string out =
      ReplaceWords(text.string(), [&](const Word& word) -> std::optional<std::string> {
        if ((word.space != 'v' && word.space != 'q') || word.assigned) return std::nullopt;
        if (IsEffectBuiltin(word.name) || curves_.contains(word.name)) {
          return Variable(word.name, text, when).Enclosed();
        }
        if (word.space == 'v') return std::nullopt;
        if (system_->params.contains(word.name)) return "v." + word.name;
        ledger_->Lose(text, "an input such as " + Quote("q." + word.name),
                      "it works only if the game has that query");
        return std::nullopt;
      });
  if (when != When::kBirth) return out;
  return FixDraws(out, [&](std::size_t call) { return sheet_.Draw(&text, std::to_string(call)); });
}

std::string Values::Script(const Json& script, When when) {
  return AsStatements(Translate(script, when));
}

double Values::Estimate(const Term& term, double share) const {
  if (const std::optional<double>& constant = term.constant()) return *constant;
  vm::Graph graph;
  EstimateScope scope(graph, *system_, share);
  Diagnostics ignored;
  const Json text = FixDraws(sheet_.Write(term).string(), [&](std::size_t) { return Term(share); });
  return Json(molang::Compile(text, 0, scope, graph, ignored).constant().value_or(0)).number();
}

double Values::Fixed(const Fields& owner, std::string_view field, When when) {
  const Json& value = owner[field];
  const Term term = Number(value, when);
  const double estimate = Estimate(term);
  if (!term.constant()) {
    ledger_->Lose(value, fmt::format("a {} that varies", Quote(field)),
                  "it is fixed at " + Term(estimate).text());
  }
  return estimate;
}

Term Values::Lasting(const Term& term) {
  const std::string text = sheet_.WriteScript(term.text());
  const bool changes = std::ranges::any_of(WordsOf(text), [&](const Word& word) {
    return word.space == 'q' || word.name.ends_with("_age") || changing_.contains(word.name) ||
           word.name.starts_with("emitter_") || word.name.starts_with("__emitter");
  });
  return changes || DrawsAtRandom(text) ? sheet_.Keep(term) : term;
}

}  // namespace emberbox::converters::bedrock_particle
