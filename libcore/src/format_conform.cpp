#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "emberbox/internal/format.h"
#include "emberbox/internal/format_match.h"
#include "emberbox/internal/text.h"

namespace emberbox::format {
namespace {

/// What `type` takes, as a phrase for a message.
std::string Wanted(const Type& unresolved) {
  const Type& type = Resolve(unresolved);
  switch (type.kind) {
    case Kind::kBool:
      return "true or false";
    case Kind::kNumber:
      return "a number";
    case Kind::kInteger:
      return "a whole number";
    case Kind::kPath:
      return "a file name";
    case Kind::kChoice:
      return fmt::format("one of {}", fmt::join(type.choices, ", "));
    case Kind::kExpression:
      return "a number or an expression";
    case Kind::kScript:
      return "an expression";
    case Kind::kTuple:
      return fmt::format("a list of {} values", type.parts.size());
    case Kind::kList:
      return "a list";
    case Kind::kMap:
      return "an object";
    case Kind::kObject: {
      const auto required = std::ranges::find_if(type.fields, &Field::required);
      return required == type.fields.end() ? "an object"
                                           : "an object with " + Quote(required->name);
    }
    case Kind::kOneOf: {
      std::vector<std::string> phrases;
      for (const TypePtr& part : type.parts) {
        std::string phrase = Wanted(*part);
        if (std::ranges::count(phrases, phrase) == 0) phrases.push_back(std::move(phrase));
      }
      return fmt::format("{}", fmt::join(phrases, ", or "));
    }
    default:
      return "text";
  }
}

int Likeness(const Json& value, const Type& unresolved);

int ObjectLikeness(const Json& value, const Type& type) {
  int missing = 0;
  int known = 0;
  for (const Field& field : type.fields) {
    const bool given = value.Has(field.name);
    missing += field.required() && !given ? 1 : 0;
    known += given ? 1 : 0;
  }
  const bool has_required = std::ranges::any_of(type.fields, &Field::required);
  if (missing > 0) return std::min(known, 3);
  return (has_required ? 12 : 4) + std::min(known, 7);
}

/// How much `value` looks like a `type`, from 0 for not at all. It picks which alternative to
/// check against, and so which error an almost-right value gets.
int Likeness(const Json& value, const Type& unresolved) {
  const Type& type = Resolve(unresolved);
  switch (type.kind) {
    case Kind::kBool:
      return value.is_bool() ? 5 : value.ToBool() ? 3 : 0;
    case Kind::kNumber:
    case Kind::kInteger:
      return value.ToNumber() ? 5 : 0;
    case Kind::kChoice:
      return !value.is_string() ? 0 : std::ranges::count(type.choices, value.string()) > 0 ? 5 : 1;
    case Kind::kExpression:
      return value.is_number() ? 5 : value.is_string() || value.is_bool() ? 2 : 0;
    case Kind::kTuple:
    case Kind::kList: {
      if (!value.is_array()) return 0;
      const bool fits = type.kind == Kind::kList || value.items().size() == type.parts.size();
      const bool starts_right = value.items().empty() || Likeness(value[0], *type.parts[0]) > 0;
      return 1 + (fits ? 1 : 0) + (starts_right ? 2 : 0);
    }
    case Kind::kMap:
      return value.is_object() ? 4 : 0;
    case Kind::kObject:
      return value.is_object() ? ObjectLikeness(value, type) : 0;
    case Kind::kOneOf: {
      int best = 0;
      for (const TypePtr& part : type.parts) best = std::max(best, Likeness(value, *part));
      return best;
    }
    default:
      return value.is_string() ? 2 : 0;
  }
}

const Type* Likeliest(const Json& value, const Type& one_of) {
  const Type* best = nullptr;
  int best_likeness = 0;
  for (const TypePtr& part : one_of.parts) {
    const int likeness = Likeness(value, *part);
    if (likeness <= best_likeness) continue;
    best = part.get();
    best_likeness = likeness;
  }
  return best;
}

void CollectPaths(Json& value, const Type& unresolved, std::vector<Json*>& paths) {
  const Type& type = Resolve(unresolved);
  if (type.kind == Kind::kPath && value.is_string()) {
    paths.push_back(&value);
  } else if (type.kind == Kind::kOneOf) {
    for (const TypePtr& part : type.parts) {
      if (std::ranges::count(Resolve(*part).choices, value.string()) > 0) return;
      const std::size_t before = paths.size();
      CollectPaths(value, *part, paths);
      if (paths.size() != before) return;
    }
  } else if (type.kind == Kind::kList && value.is_array()) {
    for (Json& item : value.MutableItems()) CollectPaths(item, *type.parts[0], paths);
  } else if (type.kind == Kind::kMap && value.is_object()) {
    for (JsonMember& member : value.MutableMembers()) {
      CollectPaths(member.value, *type.parts[0], paths);
    }
  } else if (type.kind == Kind::kObject && value.is_object()) {
    for (JsonMember& member : value.MutableMembers()) {
      if (const Field* field = type.FindField(member.key)) {
        CollectPaths(member.value, *field->type, paths);
      }
    }
  }
}

class Conformer {
 public:
  explicit Conformer(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  /// `field` is the nearest enclosing key; empty for the file itself.
  bool Check(Json& value, const Type& unresolved, std::string_view field) {
    const Type& type = Resolve(unresolved);
    switch (type.kind) {
      case Kind::kBool:
        if (!value.ToBool()) break;
        value = Json(value.boolean()).At(value.span());
        return true;
      case Kind::kNumber:
      case Kind::kInteger:
        if (!value.ToNumber()) break;
        return CheckNumber(value, type, field);
      case Kind::kExpression:
        if (value.is_bool()) value = Json(value.boolean() ? 1 : 0).At(value.span());
        if (value.ToNumber()) return CheckNumber(value, type, field);
        if (!value.is_string()) break;
        return true;
      case Kind::kChoice:
        if (!value.is_string()) break;
        return CheckChoice(value, type, field);
      case Kind::kTuple:
      case Kind::kList:
        if (!value.is_array()) break;
        return type.kind == Kind::kTuple ? CheckTuple(value, type, field)
                                         : CheckList(value, type, field);
      case Kind::kMap:
      case Kind::kObject:
        if (!value.is_object()) break;
        return CheckMembers(value, type);
      case Kind::kOneOf:
        return CheckOneOf(value, type, field);
      default:
        if (value.is_number()) value = Json(WriteJsonLine(value)).At(value.span());
        if (!value.is_string()) break;
        return true;
    }
    return Mismatch(value, Wanted(type), field);
  }

 private:
  bool Mismatch(const Json& value, std::string_view wanted, std::string_view field,
                std::string_view hint = {}) {
    std::string found(value.TypeName());
    if (value.is_string()) found = Quote(value.string());
    if (value.is_number() || value.is_bool()) found = WriteJsonLine(value);
    if (value.is_array()) found = fmt::format("a list of {}", value.items().size());
    diagnostics_.Error(value.span(),
                       fmt::format("{} takes {}, not {}{}",
                                   field.empty() ? "the file" : Quote(field), wanted, found, hint));
    return false;
  }

  bool CheckNumber(Json& value, const Type& type, std::string_view field) {
    const double number = value.number();
    value = Json(number).At(value.span());
    if (type.kind == Kind::kInteger && number != std::floor(number)) {
      return Mismatch(value, Wanted(type), field);
    }
    if (!(std::abs(number) <= std::numeric_limits<float>::max())) {
      return Mismatch(value, "a number within ±3.4e38", field);
    }
    if (number >= type.min && number <= type.max) return true;
    if (type.max == kUnbounded) return Mismatch(value, fmt::format("{} or more", type.min), field);
    if (type.min == -kUnbounded) return Mismatch(value, fmt::format("{} or less", type.max), field);
    return Mismatch(value, fmt::format("{} to {}", type.min, type.max), field);
  }

  bool CheckChoice(const Json& value, const Type& type, std::string_view field) {
    if (std::ranges::count(type.choices, value.string()) > 0) return true;
    return Mismatch(value, Wanted(type), field, DidYouMean(value.string(), type.choices));
  }

  bool CheckTuple(Json& value, const Type& type, std::string_view field) {
    Json::Array& items = value.MutableItems();
    if (items.size() != type.parts.size()) return Mismatch(value, Wanted(type), field);
    bool ok = true;
    for (std::size_t i = 0; i < items.size(); ++i) ok &= Check(items[i], *type.parts[i], field);
    return ok;
  }

  bool CheckList(Json& value, const Type& type, std::string_view field) {
    Json::Array& items = value.MutableItems();
    const auto size = static_cast<double>(items.size());
    if (size < type.min) return Mismatch(value, fmt::format("at least {} items", type.min), field);
    if (size > type.max) return Mismatch(value, fmt::format("at most {} items", type.max), field);
    Keep(items, [&](Json& item) { return Check(item, *type.parts[0], field); });
    return static_cast<double>(items.size()) >= type.min;
  }

  bool CheckMembers(Json& value, const Type& type) {
    bool complete = true;
    for (const Field& field : type.fields) {
      if (!field.required() || !value[field.name].is_null()) continue;
      diagnostics_.Error(value.span(), fmt::format("missing {}", Quote(field.name)));
      complete = false;
    }
    Keep(value.MutableMembers(), [&](JsonMember& member) {
      if (member.value.is_null() || member.key.starts_with("//")) return false;
      if (type.kind == Kind::kMap) return Check(member.value, *type.parts[0], member.key);
      const Field* field = type.FindField(member.key);
      if (field == nullptr) {
        if (!member.key.starts_with('$')) WarnUnknown(member, type);
        return false;
      }
      const bool ok = Check(member.value, *field->type, member.key);
      complete &= ok || !field->required();
      return ok;
    });
    return complete;
  }

  void WarnUnknown(const JsonMember& member, const Type& type) {
    if (diagnostics_.full(Severity::kWarning)) return;
    std::vector<std::string> names;
    names.reserve(type.fields.size());
    for (const Field& field : type.fields) names.push_back(field.name);
    diagnostics_.Warning(member.key_span,
                         fmt::format("unknown key {} is ignored{}", Quote(member.key),
                                     DidYouMean(member.key, names)));
  }

  bool CheckOneOf(Json& value, const Type& type, std::string_view field) {
    const Type* best = Likeliest(value, type);
    return best != nullptr ? Check(value, *best, field) : Mismatch(value, Wanted(type), field);
  }

  /// Like erase_if turned round, for a predicate that changes the element.
  template <typename T, typename Predicate>
  static void Keep(std::vector<T>& elements, const Predicate& keep) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (!keep(elements[i])) continue;
      if (kept != i) elements[kept] = std::move(elements[i]);
      ++kept;
    }
    elements.resize(kept);
  }

  Diagnostics& diagnostics_;
};

}  // namespace

bool Conform(Json& value, const Type& type, Diagnostics& diagnostics) {
  return Conformer(diagnostics).Check(value, type, {});
}

const Type& Alternative(const Json& value, const Type& type) {
  const Type& resolved = Resolve(type);
  if (resolved.kind != Kind::kOneOf) return resolved;
  const Type* best = Likeliest(value, resolved);
  return Resolve(best != nullptr ? *best : *resolved.parts[0]);
}

std::vector<Json*> FindPaths(Json& value, const Type& type) {
  std::vector<Json*> paths;
  CollectPaths(value, type, paths);
  return paths;
}

}  // namespace emberbox::format
