#include "outline/inliner.h"

#include <fmt/core.h>

#include <utility>

#include "emberbox/internal/molang_text.h"
#include "emberbox/internal/text.h"

namespace emberbox::model {
namespace {

/// Past these an expression is of no use to an editor, and variables that double at each level
/// would never end.
constexpr std::size_t kMostInlined = 4096;
constexpr int kDeepest = 16;

std::string Literal(float value) {
  const std::string text = WriteJsonLine(value + 0.0F);
  return value < 0 ? "(" + text + ")" : text;
}

}  // namespace

Inliner::Inliner(const Build& build, const ModelInstance& instance)
    : build_(build), instance_(instance), scripted_(build.symbols.size()) {
  for (const Unit& unit : build.units) {
    for (const char* field : {"prepare", "update"}) {
      for (const Json& script : unit.definition.fields[field].items()) {
        for (const molang::NameUse& use : molang::FindNames(script.string())) {
          const auto symbol = unit.variables.Find(use.name);
          if (use.assigned && symbol) scripted_[*symbol] = true;
        }
      }
    }
  }
}

outline::Portable Inliner::Inline(Json value, const Site& site, float length) {
  length_ = length;
  Visit(value, site);
  return {std::move(value), std::exchange(obstacle_, {})};
}

void Inliner::Visit(Json& value, const Site& site) {
  if (value.is_array()) {
    for (Json& item : value.MutableItems()) Visit(item, site);
  } else if (value.is_object()) {
    for (JsonMember& member : value.MutableMembers()) Visit(member.value, site);
  } else if (value.is_string()) {
    inlined_ = 0;
    value = InlineText(value.string(), site);
    if (value.ToNumber()) value = value.number();
  }
}

std::string Inliner::InlineText(std::string_view text, const Site& site) {
  return molang::ReplaceWords(text, [&](std::string_view word) {
    std::optional<std::string> replacement = Replacement(ToLower(word), site);
    const std::string_view after = text.substr(word.data() + word.size() - text.data());
    if (replacement && Trim(after).starts_with("??")) obstacle_ = "?? after " + std::string(word);
    return std::move(replacement).value_or(std::string(word));
  });
}

std::optional<std::string> Inliner::Replacement(const std::string& word, const Site& site) {
  const std::size_t dot = word.find('.');
  if (dot == std::string::npos) return std::nullopt;
  const std::string space = word.substr(0, dot);
  const std::string name = word.substr(dot + 1);
  std::optional<std::uint32_t> symbol;
  if (space == "v" || space == "variable") {
    for (std::size_t i = site.locals.size(); i-- > 0;) {
      if (site.locals[i].name == name) return std::to_string(site.locals[i].value);
    }
    symbol = site.unit->variables.Find(name);
  } else if (space == "q" || space == "query") {
    symbol = site.unit->queries.Find(name);
    if (!symbol) symbol = build_.inputs.Find(name);
    if (!symbol) return BuiltIn(name);
  }
  return symbol ? Definition(*symbol) : std::nullopt;
}

std::optional<std::string> Inliner::BuiltIn(std::string_view name) const {
  if (name == "anim_length") return Literal(length_);
  constexpr std::string_view kOverride = "override.";
  if (!name.starts_with(kOverride)) return std::nullopt;
  const auto bit = FindAnimOverride(name.substr(kOverride.size()));
  return bit && instance_.Has(*bit) ? "1" : "0";
}

std::optional<std::string> Inliner::Definition(std::uint32_t index) {
  const Symbol& symbol = build_.symbols[index];
  if (scripted_[index]) obstacle_ = fmt::format("v.{}, which a script sets", symbol.name);
  if (symbol.assigned) return std::nullopt;
  if (symbol.setting != kNoIndex) {
    const float value = instance_.Get(symbol.setting);
    const bool stays = value == 0 && !instance_.model()->settings()[symbol.setting].structural;
    return stays ? std::nullopt : std::optional(Literal(value));
  }
  if (symbol.row == kNoIndex || symbol.formula == nullptr) return Literal(symbol.initial);

  const std::string formula = ToLower(symbol.formula->string());
  inlined_ += formula.size();
  if (molang::DrawsAtRandom(formula)) {
    obstacle_ = fmt::format("v.{}, which is drawn once for each instance", symbol.name);
  } else if (formula.find(';') != std::string::npos || inlined_ > kMostInlined ||
             depth_ == kDeepest) {
    obstacle_ = fmt::format("v.{}, whose formula is too long to write out", symbol.name);
  }
  if (!obstacle_.empty()) return std::nullopt;
  ++depth_;
  const std::string text = InlineText(Trim(symbol.formula->string()), symbol.site);
  --depth_;
  return "(" + text + ")";
}

}  // namespace emberbox::model
