#include <fmt/format.h>

#include <algorithm>

#include "emberbox/internal/format.h"
#include "emberbox/internal/text.h"

namespace emberbox::format {
namespace {

std::string Spell(const Type& type);

std::string Mention(const Type& unresolved) {
  const Type& type = Resolve(unresolved);
  if (type.name.empty()) return Spell(type);
  std::string anchor = ToLower(type.name);
  std::ranges::replace(anchor, ' ', '-');
  return fmt::format("[{}](#{})", type.name, anchor);
}

std::vector<std::string> MentionAll(const std::vector<TypePtr>& types) {
  std::vector<std::string> mentions;
  mentions.reserve(types.size());
  for (const TypePtr& type : types) mentions.push_back(Mention(*type));
  return mentions;
}

std::string Range(const Type& type) {
  const bool has_min = type.min > -kUnbounded;
  const bool has_max = type.max < kUnbounded;
  if (has_min && has_max) return fmt::format(", {} to {}", type.min, type.max);
  if (has_min) return fmt::format(" ≥ {}", type.min);
  return has_max ? fmt::format(" ≤ {}", type.max) : "";
}

std::string Spell(const Type& type) {
  switch (type.kind) {
    case Kind::kBool:
      return "boolean";
    case Kind::kNumber:
      return "number" + Range(type);
    case Kind::kInteger:
      return "integer" + Range(type);
    case Kind::kExpression:
      return "expression" + Range(type);
    case Kind::kScript:
      return "statements";
    case Kind::kPath:
      return "path";
    case Kind::kChoice:
      return fmt::format("`{}`", fmt::join(type.choices, "`, `"));
    case Kind::kTuple: {
      const std::vector<std::string> parts = MentionAll(type.parts);
      const bool alike = std::ranges::count(parts, parts[0]) == std::ssize(parts);
      return alike ? fmt::format("{} × ({})", parts.size(), parts[0])
                   : fmt::format("\\[{}\\]", fmt::join(parts, "; "));
    }
    case Kind::kList:
      return "list of " + Mention(*type.parts[0]);
    case Kind::kMap:
      return "name → " + Mention(*type.parts[0]);
    case Kind::kObject:
      return "object";
    case Kind::kOneOf:
      return fmt::format("{}", fmt::join(MentionAll(type.parts), " or "));
    default:
      return "text";
  }
}

std::string Row(const Field& field) {
  const bool is_code = !field.fallback.empty() && !field.required();
  std::string help;
  for (const char c : field.help) help += c == '|' ? std::string("\\|") : std::string(1, c);
  return fmt::format("| `{}` | {} | {} | {} | {} |\n", field.name, Mention(*field.type),
                     is_code ? "`" + field.fallback + "`" : field.fallback, field.unit, help);
}

}  // namespace

std::string MakeReference(const Type& root) {
  std::string page;
  for (const Type* type : NamedTypes(root)) {
    page += fmt::format("\n## {}\n\n{}\n\n", type->name, type->help);
    if (type->kind != Kind::kObject) {
      page += fmt::format("Written as: {}.\n", Spell(*type));
      continue;
    }
    page += "| Field | Type | Default | Unit | Meaning |\n|---|---|---|---|---|\n";
    for (const Field& field : type->fields) page += Row(field);
  }
  return page;
}

}  // namespace emberbox::format
