#include "bedrock_particle/worksheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "bedrock_particle/molang_text.h"
#include "bedrock_particle/variables.h"
#include "import/import_tools.h"

namespace emberbox::converters::bedrock_particle {
namespace {

/// A placeholder is this, a word for its kind, an underscore and a number.
constexpr std::string_view kMark = "__";
constexpr std::size_t kLongTerm = 48;
constexpr std::size_t kRandoms = 4;  // That Bedrock gives a particle, and as many an emitter.

std::string Placeholder(std::string_view kind, std::size_t number) {
  return fmt::format("{}{}_{}", kMark, kind, number);
}

/// Hands out Bedrock's lasting random numbers, and makes more from their lower digits.
class Randoms {
 public:
  Randoms(std::string_view owner, const std::set<std::string>& in_use) : owner_(owner) {
    for (std::size_t i = kRandoms; i > 0; --i) {
      if (!in_use.contains(Name(i))) free_.push_back(i);
    }
  }

  std::string Next() {
    if (!free_.empty()) {
      std::string name = "v." + Name(free_.back());
      free_.pop_back();
      return name;
    }
    const std::size_t n = made_++;
    return fmt::format("math.mod(v.{} * {} + v.{} * {}, 1)", Name(n % kRandoms + 1), 37 + 24 * n,
                       Name((n + 1) % kRandoms + 1), 59 + 14 * n * n % 211);
  }

 private:
  [[nodiscard]] std::string Name(std::size_t number) const {
    return fmt::format("{}_random_{}", owner_, number);
  }

  std::string_view owner_;
  std::vector<std::size_t> free_;
  std::size_t made_ = 0;
};

class Namer {
 public:
  explicit Namer(const std::set<std::string>& in_use)
      : in_use_(in_use), particle_("particle", in_use), emitter_("emitter", in_use) {}

  void Rename(Json& value) {
    if (value.is_string()) {
      value = ReplaceWords(value.string(), [&](const Word& word) { return NameOf(word); });
    } else if (value.is_array()) {
      for (Json& item : value.MutableItems()) Rename(item);
    } else if (value.is_object()) {
      for (JsonMember& member : value.MutableMembers()) Rename(member.value);
    }
  }

  /// The placeholders of the curves that were met, and their names.
  [[nodiscard]] const std::vector<std::pair<std::string, std::string>>& curves() const {
    return curves_;
  }

 private:
  std::optional<std::string> NameOf(const Word& word) {
    if (word.space == 0 || !word.name.starts_with(kMark)) return std::nullopt;
    std::string& name = names_[word.name];
    if (!name.empty()) return name;
    const std::string kind = word.name.substr(kMark.size(), word.name.rfind('_') - kMark.size());
    if (kind == "particle") return name = particle_.Next();
    if (kind == "emitter") return name = emitter_.Next();
    do {
      name = fmt::format("{}_{}", kind, ++counts_[kind]);
    } while (in_use_.contains(name));
    if (kind == "curve") curves_.emplace_back(word.name, name);
    return name = fmt::format("{}.{}", word.space, name);
  }

  const std::set<std::string>& in_use_;
  Randoms particle_;
  Randoms emitter_;
  std::map<std::string, std::string> names_;
  std::map<std::string, int> counts_;
  std::vector<std::pair<std::string, std::string>> curves_;
};

}  // namespace

Term Worksheet::Draw(const void* owner, std::string_view purpose, bool of_emitter) {
  const std::size_t number =
      draws_.try_emplace({owner, std::string(purpose)}, draws_.size()).first->second;
  return Term::Of("v." + Placeholder(of_emitter ? "emitter" : "particle", number));
}

bool Worksheet::IsDraw(std::string_view name) {
  return name.starts_with("__particle_") || name.starts_with("__emitter_");
}

Term Worksheet::Share(const Term& term) {
  if (term.text().size() < kLongTerm) return term;
  std::string& name = shared_[term.text()];
  if (name.empty()) {
    name = Placeholder("part", statements_.size());
    statements_[name] = fmt::format("t.{} = {};", name, term.text());
  }
  return Term::Of("t." + name);
}

Term Worksheet::Adopt(const std::string& text) {
  if (text.find(';') == std::string::npos) return Term::Of(text);
  const std::string name = Placeholder("part", statements_.size());
  // A loop of one turn is a block that a "return" can leave.
  const std::string body = ReplaceReturns(AsStatements(text), [&](std::string_view value) {
    return fmt::format("{{ t.{} = {}; break; }}", name, value);
  });
  statements_[name] = fmt::format("t.{} = 0; loop(1, {{ {} }});", name, body);
  originals_["t." + name] = text;
  return Term::Of("t." + name);
}

Term Worksheet::AddCurve(Json curve) {
  const auto same = std::ranges::find(curves_, curve, &decltype(curves_)::value_type::second);
  if (same != curves_.end()) return Term::Of("v." + same->first);
  const std::string name = Placeholder("curve", curves_.size());
  curves_[name] = std::move(curve);
  return Term::Of("v." + name);
}

Term Worksheet::Keep(const Term& term) {
  for (const auto& [name, kept] : kept_) {
    if (kept.text() == term.text()) return Term::Of("v." + name);
  }
  const std::string name = Placeholder("born", kept_.size());
  kept_.emplace(name, term);
  return Term::Of("v." + name);
}

void Worksheet::AppendNeeded(const std::string& text, std::set<std::string>& done,
                             std::string& out) const {
  for (const Word& word : WordsOf(text)) {
    const auto statement = statements_.find(word.name);
    if (statement == statements_.end() || !done.insert(word.name).second) continue;
    AppendNeeded(statement->second, done, out);
    out.append(statement->second).append(" ");
  }
}

std::string Worksheet::WriteScript(const std::string& script) const {
  std::set<std::string> done;
  std::string out;
  AppendNeeded(script, done, out);
  return out + script;
}

Json Worksheet::Write(const Term& term) const {
  if (const auto original = originals_.find(term.text()); original != originals_.end()) {
    return WriteScript(original->second);
  }
  std::set<std::string> done;
  std::string out;
  AppendNeeded(term.text(), done, out);
  return out.empty() ? term.ToJson() : Json(fmt::format("{}return {};", out, term.text()));
}

Json Worksheet::Write(const Term3& vector) const {
  return Json::Array{Write(vector[0]), Write(vector[1]), Write(vector[2])};
}

std::string Worksheet::KeptIn(const Json& components) const {
  std::set<std::string> done;
  std::string out;
  const auto append = [&](const auto& self, const std::string& text) -> void {
    for (const Word& word : WordsOf(text)) {
      const auto kept = kept_.find(word.name);
      if (kept == kept_.end() || !done.insert(word.name).second) continue;
      self(self, WriteScript(kept->second.text()));
      out += fmt::format("v.{} = {}; ", word.name, kept->second.text());
    }
  };
  append(append, WriteJsonLine(components));
  return out;
}

Json Worksheet::Finish(Json& components, Json& events) const {
  std::set<std::string> in_use = VariablesIn(components);
  in_use.merge(VariablesIn(events));
  Namer namer(in_use);
  namer.Rename(components);
  namer.Rename(events);
  Json curves;
  for (const auto& [placeholder, name] : namer.curves()) {
    const auto curve = curves_.find(placeholder);
    if (curve != curves_.end()) Append(curves, "variable." + name, curve->second);
  }
  return curves;
}

}  // namespace emberbox::converters::bedrock_particle
