#include "bedrock_particle/variables.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "bedrock_particle/molang_text.h"
#include "bedrock_particle/particle_format.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bedrock_particle {
namespace {

/// Visits the strings that may be Molang. Names of events, sounds and blocks only look like it.
template <typename Visitor>
void VisitMolang(Json& value, const Visitor& visit) {
  constexpr std::array<std::string_view, 11> kPlainText{
      "description",
      "effect",
      "effects",
      "event",
      "creation_event",
      "expiration_event",
      "timeline",
      "travel_distance_events",
      "log",
      "sound_effect",
      "pre_effect_expression"};  // The last is the child's.
  if (value.is_string()) visit(value);
  if (value.is_array()) {
    for (Json& item : value.MutableItems()) VisitMolang(item, visit);
  }
  if (!value.is_object()) return;
  for (JsonMember& member : value.MutableMembers()) {
    if (member.key == "events" && member.value.is_object()) {
      for (JsonMember& event : member.value.MutableMembers()) VisitMolang(event.value, visit);
    } else if (std::ranges::count(kPlainText, member.key) == 0) {
      VisitMolang(member.value, visit);
    }
  }
}

template <typename Rename>
void RenameVariables(Json& effect, const Rename& rename) {
  VisitMolang(effect, [&](Json& text) {
    text = Json(ReplaceWords(text.string(), [&](const Word& word) {
             return word.space == 'v' ? rename(word.name) : std::nullopt;
           })).At(text.span());
  });
}

struct Use {
  Span place;
  bool assigned = false;
  bool read_bare = false;  ///< Other than on the left of "??".
  bool guarded = false;
  std::optional<double> fallback;  ///< The right side of every "??", if that is one number.

  void Add(std::string_view text, const Word& word) {
    const std::string_view rest = Trim(text.substr(word.end));
    assigned |= word.assigned;
    if (!rest.starts_with("??")) {
      read_bare |= !word.assigned;
      return;
    }
    const std::optional<double> number = ParseNumber(rest.substr(2, EndOfOperand(rest, 2) - 2));
    fallback = !guarded || fallback == number ? number : std::nullopt;
    guarded = true;
  }
};

/// Returns their names.
std::set<std::string> AdoptCurves(Json& effect) {
  std::set<std::string> names;
  Json* curves = effect.Find("curves");
  if (curves == nullptr) return names;
  for (JsonMember& curve : curves->MutableMembers()) {
    const std::vector<Word> words = WordsOf(curve.key);
    if (words.size() == 1) curve.key = AdoptedName(words[0].name);
    names.insert(curve.key);
  }
  return names;
}

void CollectVariables(const Json& value, std::set<std::string>& names) {
  for (Word& word : WordsOf(value.string())) {
    if (word.space == 'v') names.insert(std::move(word.name));
  }
  for (const Json& item : value.items()) CollectVariables(item, names);
  for (const JsonMember& member : value.members()) CollectVariables(member.value, names);
}

}  // namespace

std::string AdoptedName(const std::string& name) {
  if (IsBedrockBuiltin(name)) return name;
  if (IsEffectBuiltin(name)) return name + "_";
  // The first version of the format spelt them "ParticleAge" and "EmitterRandom1".
  for (const std::string owner : {"particle", "emitter"}) {
    if (!name.starts_with(owner)) continue;
    std::string modern = owner + "_" + name.substr(owner.size());
    if (modern.find("random") != std::string::npos) modern.insert(modern.size() - 1, "_");
    if (IsBedrockBuiltin(modern)) return modern;
  }
  return name;
}

GameInputs AdoptVariables(Json& effect) {
  const std::set<std::string> curves = AdoptCurves(effect);
  RenameVariables(effect, [](const std::string& name) {
    const std::string adopted = AdoptedName(name);
    return adopted != name ? std::optional("v." + adopted) : std::nullopt;
  });

  GameInputs inputs;
  std::map<std::string, Use> uses;
  VisitMolang(effect, [&](const Json& text) {
    for (const Word& word : WordsOf(text.string())) {
      if (word.space == 'q') inputs.unset.try_emplace("q." + word.name, text.span());
      if (word.space != 'v' || IsBedrockBuiltin(word.name) || curves.contains(word.name)) continue;
      uses.try_emplace(word.name, Use{text.span()}).first->second.Add(text.string(), word);
    }
  });

  // A param always counts as set, so one whose "??" cannot become its default is left an input.
  std::set<std::string> optional;
  for (const auto& [name, use] : uses) {
    if (!molang::IsName(name)) continue;
    if (use.fallback && (use.assigned || !use.read_bare)) {
      inputs.params[name] = *use.fallback;
    } else if (!use.assigned && use.guarded) {
      optional.insert(name);
    } else if (!use.assigned) {
      inputs.params[name] = 0;
      inputs.unset["v." + name] = use.place;
    }
  }
  RenameVariables(effect, [&](const std::string& name) {
    return optional.contains(name) ? std::optional("q." + name) : std::nullopt;
  });
  return inputs;
}

std::set<std::string> VariablesIn(const Json& value) {
  std::set<std::string> names;
  CollectVariables(value, names);
  return names;
}

ScriptUse::ScriptUse(std::string_view script) {
  std::set<std::string> pending;  // An assignment takes effect at the end of its statement.
  std::size_t statement_end = script.find(';');
  for (const Word& word : WordsOf(script)) {
    if (word.begin > statement_end) {
      assigned.insert(pending.begin(), pending.end());
      pending.clear();
      statement_end = script.find(';', word.begin);
    }
    if (word.space != 'v') continue;
    if (word.assigned) {
      pending.insert(word.name);
    } else if (!assigned.contains(word.name)) {
      needed.insert(word.name);
    }
  }
  assigned.insert(pending.begin(), pending.end());
}

bool ScriptUse::Accumulates() const {
  return std::ranges::any_of(needed,
                             [&](const std::string& name) { return assigned.contains(name); });
}

}  // namespace emberbox::converters::bedrock_particle
