#include <utility>

#include "emberbox/internal/format.h"

namespace emberbox::format {
namespace {

Json Describe(const Type& type);

Json Refer(const Type& unresolved) {
  const Type& type = Resolve(unresolved);
  if (type.name.empty()) return Describe(type);
  std::string target = "#/definitions/";
  for (const char c : type.name) target += c == ' ' ? std::string("%20") : std::string(1, c);
  return Json::Object{{"$ref", target}};
}

Json DescribeField(const Field& field) {
  Json schema;
  schema.Set("title", field.Title());
  schema.Set("description", field.help + (field.unit.empty() ? "" : " Unit: " + field.unit + "."));
  if (!field.fallback_value.is_null()) schema.Set("default", field.fallback_value);
  const Json type = Refer(*field.type);
  if (type.Has("$ref")) {
    schema.Set("allOf", Json::Array{type});  // Draft 7 ignores whatever stands beside a $ref.
  } else {
    for (const JsonMember& member : type.members()) schema.Set(member.key, member.value);
  }
  return schema;
}

void DescribeObject(const Type& type, Json& schema) {
  schema.Set("type", "object");
  Json properties = Json::Object{};
  Json required;
  for (const Field& field : type.fields) {
    properties.Set(field.name, DescribeField(field));
    if (field.required()) required.Push(field.name);
  }
  schema.Set("properties", std::move(properties));
  if (!required.is_null()) schema.Set("required", std::move(required));
  schema.Set("patternProperties", Json::Object{{"^(\\$|//)", true}});
  schema.Set("additionalProperties", false);
}

Json ReferToAll(const std::vector<TypePtr>& types) {
  Json list;
  for (const TypePtr& type : types) list.Push(Refer(*type));
  return list;
}

Json Describe(const Type& type) {
  Json schema;
  if (!type.help.empty()) schema.Set("description", type.help);
  const auto set_range = [&](std::string_view low, std::string_view high, double least) {
    if (type.min > least) schema.Set(low, type.min);
    if (type.max < kUnbounded) schema.Set(high, type.max);
  };
  switch (type.kind) {
    case Kind::kBool:
      schema.Set("type", "boolean");
      break;
    case Kind::kNumber:
    case Kind::kInteger:
      schema.Set("type", type.kind == Kind::kNumber ? "number" : "integer");
      set_range("minimum", "maximum", -kUnbounded);
      break;
    case Kind::kExpression:
      schema.Set("type", Json::Array{"number", "string", "boolean"});
      set_range("minimum", "maximum", -kUnbounded);
      break;
    case Kind::kChoice:
      schema.Set("enum", Json::Array(type.choices.begin(), type.choices.end()));
      break;
    case Kind::kTuple:
      schema.Set("type", "array");
      schema.Set("items", ReferToAll(type.parts));
      schema.Set("minItems", type.parts.size());
      schema.Set("maxItems", type.parts.size());
      break;
    case Kind::kList:
      schema.Set("type", "array");
      schema.Set("items", Refer(*type.parts[0]));
      set_range("minItems", "maxItems", 0);
      break;
    case Kind::kMap:
      schema.Set("type", "object");
      schema.Set("additionalProperties", Refer(*type.parts[0]));
      break;
    case Kind::kObject:
      DescribeObject(type, schema);
      break;
    case Kind::kOneOf:
      schema.Set("anyOf", ReferToAll(type.parts));
      break;
    default:
      schema.Set("type", "string");
  }
  return schema;
}

}  // namespace

Json MakeSchema(const Type& root, std::string_view title) {
  Json schema;
  schema.Set("$schema", "http://json-schema.org/draft-07/schema#");
  schema.Set("title", title);
  schema.Set("allOf", Json::Array{Refer(root)});
  Json definitions = Json::Object{};
  for (const Type* type : NamedTypes(root)) definitions.Set(type->name, Describe(*type));
  schema.Set("definitions", std::move(definitions));
  return schema;
}

}  // namespace emberbox::format
