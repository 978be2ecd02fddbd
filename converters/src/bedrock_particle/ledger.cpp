#include "bedrock_particle/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/source.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bedrock_particle {

Fields::Fields(Ledger& ledger, const Json& json, const format::Type& type)
    : ledger_(&ledger), json_(&json), type_(&format::Resolve(type)) {
  if (json.is_object()) ledger.opened_.try_emplace(json_, type_);
}

const Json& Fields::operator[](std::string_view field) const {
  const Json& value = format::Record(*json_, *type_)[field];
  ledger_->taken_.insert(&value);
  return value;
}

void Fields::Skip(std::initializer_list<std::string_view> fields) const {
  for (const std::string_view field : fields) ledger_->taken_.insert(json_->Find(field));
}

Fields Fields::Child(std::string_view field) const {
  const Json& child = (*this)[field];
  return {*ledger_, child, *type_->FindField(field)->type};
}

std::vector<Fields> Fields::Children(std::string_view field) const {
  std::vector<Fields> children;
  for (const Json& child : (*this)[field].items()) {
    children.emplace_back(*ledger_, child, *type_->FindField(field)->type->parts[0]);
  }
  return children;
}

Ledger::Ledger(Diagnostics& diagnostics) : diagnostics_(&diagnostics) {
  for (const format::Type* type : format::NamedTypes(EffectFormat())) types_[type->name] = type;
}

Fields Ledger::Open(const Json& json, std::string_view type) {
  return {*this, json, *types_.at(type)};
}

void Ledger::Lose(const Json& place, std::string_view feature, std::string_view outcome) const {
  diagnostics_->Warning(place.span(), fmt::format("Bedrock cannot express {}, so {}", feature,
                                                  outcome.empty() ? "it is left out" : outcome));
}

void Ledger::ReportUntaken() const {
  std::vector<std::pair<const JsonMember*, const format::Type*>> untaken;
  for (const auto& [object, type] : opened_) {
    for (const JsonMember& member : object->members()) {
      const format::Field* field = type->FindField(member.key);
      const bool is_default = field != nullptr && field->fallback_value == member.value;
      if (!is_default && !taken_.contains(&member.value)) untaken.emplace_back(&member, type);
    }
  }
  std::ranges::sort(untaken, {}, [](const auto& entry) {
    const Span& span = entry.first->value.span();
    return std::tuple(span.source != nullptr ? span.source->path() : "", span.begin,
                      entry.second->name, entry.first->key);
  });
  for (const auto& [member, type] : untaken) {
    Lose(member->value, fmt::format("the {}'s {}", ToLower(type->name), Quote(member->key)));
  }
}

}  // namespace emberbox::converters::bedrock_particle
