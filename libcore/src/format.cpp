#include "emberbox/internal/format.h"

#include <set>
#include <stdexcept>
#include <utility>

#include "emberbox/internal/source.h"
#include "emberbox/internal/text.h"

namespace emberbox::format {
namespace {

TypePtr Make(Type type) { return std::make_shared<const Type>(std::move(type)); }

void ForgetSpans(Json& value) {
  value.set_span({});
  if (value.is_array()) {
    for (Json& item : value.MutableItems()) ForgetSpans(item);
  } else if (value.is_object()) {
    for (JsonMember& member : value.MutableMembers()) {
      member.key_span = {};
      ForgetSpans(member.value);
    }
  }
}

Json ParseFallback(const Field& field) {
  Diagnostics diagnostics;
  const Source source(field.name, field.fallback, diagnostics);
  std::optional<Json> value = ParseJson(source, DuplicateKeys::kWarn, diagnostics);
  if (!value) throw std::logic_error("bad default: " + diagnostics.ToString());
  ForgetSpans(*value);
  return std::move(*value);
}

void CollectNamed(const Type& unresolved, std::set<std::string>& seen,
                  std::vector<const Type*>& found) {
  const Type& type = Resolve(unresolved);
  if (!type.name.empty()) {
    if (!seen.insert(type.name).second) return;
    found.push_back(&type);
  }
  for (const TypePtr& part : type.parts) CollectNamed(*part, seen, found);
  for (const Field& field : type.fields) CollectNamed(*field.type, seen, found);
}

}  // namespace

bool Field::required() const { return fallback == kRequired; }

std::string Field::Title() const {
  std::string title;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z') title += ' ';
    title += c == '_' ? ' ' : c;
  }
  title = ToLower(title);
  if (!title.empty() && title[0] >= 'a' && title[0] <= 'z') {
    title[0] = static_cast<char>(title[0] - 'a' + 'A');
  }
  return title;
}

const Field* Type::FindField(std::string_view field) const {
  for (const Field& candidate : fields) {
    if (candidate.name == field) return &candidate;
  }
  return nullptr;
}

TypePtr Bool() { return Make({.kind = Kind::kBool}); }
TypePtr Text() { return Make({.kind = Kind::kText}); }
TypePtr Path() { return Make({.kind = Kind::kPath}); }
TypePtr Script() { return Make({.kind = Kind::kScript}); }
TypePtr Later(TypePtr (*resolve)()) { return Make({.kind = Kind::kLater, .resolve = resolve}); }
TypePtr Map(TypePtr value) { return Make({.kind = Kind::kMap, .parts = {std::move(value)}}); }

TypePtr Number(double min, double max) {
  return Make({.kind = Kind::kNumber, .min = min, .max = max});
}

TypePtr Integer(double min, double max) {
  return Make({.kind = Kind::kInteger, .min = min, .max = max});
}

TypePtr Expression(double min, double max) {
  return Make({.kind = Kind::kExpression, .min = min, .max = max});
}

TypePtr Choice(std::vector<std::string> choices) {
  return Make({.kind = Kind::kChoice, .choices = std::move(choices)});
}

TypePtr Tuple(std::vector<TypePtr> parts) {
  return Make({.kind = Kind::kTuple, .parts = std::move(parts)});
}

TypePtr Vector(const TypePtr& item, std::size_t size) {
  return Tuple(std::vector<TypePtr>(size, item));
}

TypePtr List(TypePtr item, double min_size, double max_size) {
  return Make({.kind = Kind::kList, .min = min_size, .max = max_size, .parts = {std::move(item)}});
}

TypePtr Object(std::string name, std::string help, std::vector<Field> fields) {
  for (Field& field : fields) {
    if (!field.fallback.empty() && !field.required()) field.fallback_value = ParseFallback(field);
  }
  return Make({.kind = Kind::kObject,
               .name = std::move(name),
               .help = std::move(help),
               .fields = std::move(fields)});
}

TypePtr OneOf(std::vector<TypePtr> alternatives) {
  return Make({.kind = Kind::kOneOf, .parts = std::move(alternatives)});
}

TypePtr Named(std::string name, std::string help, const TypePtr& type) {
  Type named = *type;
  named.name = std::move(name);
  named.help = std::move(help);
  return Make(std::move(named));
}

const Type& Resolve(const Type& type) {
  return type.kind == Kind::kLater ? Resolve(*type.resolve()) : type;
}

std::vector<const Type*> NamedTypes(const Type& root) {
  std::set<std::string> seen;
  std::vector<const Type*> found;
  CollectNamed(root, seen, found);
  return found;
}

const Field& Record::Describe(std::string_view field) const {
  const Field* described = type_->FindField(field);
  if (described == nullptr) {
    throw std::logic_error(type_->name + " has no field " + std::string(field));
  }
  return *described;
}

bool Record::Has(std::string_view field) const { return value_->Has(Describe(field).name); }

const Json& Record::operator[](std::string_view field) const {
  const Field& described = Describe(field);
  const Json* given = value_->Find(field);
  return given != nullptr ? *given : described.fallback_value;
}

Record Record::Child(std::string_view field) const {
  return {(*this)[field], *Describe(field).type};
}

std::vector<Record> Record::Children(std::string_view field) const {
  const Type& item_type = *Resolve(*Describe(field).type).parts.at(0);
  std::vector<Record> records;
  for (const Json& item : (*this)[field].items()) records.emplace_back(item, item_type);
  return records;
}

}  // namespace emberbox::format
