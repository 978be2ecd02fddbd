#include "document/values.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "emberbox/internal/text.h"

namespace emberbox::editor {
namespace {

/// `text` with all that is in brackets or quotes blanked out.
std::string TopLevel(std::string_view text) {
  std::string top(text);
  int depth = 0;
  bool quoted = false;
  for (char& c : top) {
    quoted ^= c == '\'';
    const bool was_inside = depth > 0 || quoted;
    if (!quoted) depth += (c == '(' || c == '{' || c == '[') - (c == ')' || c == '}' || c == ']');
    if (was_inside && (depth > 0 || quoted)) c = '_';
  }
  return top;
}

/// Whether a term can be added to its end without brackets.
bool IsSum(std::string_view text) {
  return TopLevel(text).find_first_of("?:<>=&|;") == std::string::npos;
}

/// Applies `change` to a plain expression, or to what the last statement of a script returns.
template <typename Change>
std::string ChangeResult(std::string_view text, const Change& change) {
  constexpr std::string_view kReturn = "return";
  const std::string top = ToLower(TopLevel(text));
  const std::size_t statement =
      top.find(';') == std::string::npos ? top.size() : top.rfind(kReturn);
  if (statement == top.size()) return change(Trim(text));
  if (statement == std::string::npos) return std::string(text);  // It has no value to change.
  const std::size_t begin = statement + kReturn.size();
  const std::size_t end = std::min(top.find(';', begin), top.size());
  return std::string(text.substr(0, begin)) + ' ' + change(Trim(text.substr(begin, end - begin))) +
         std::string(text.substr(end));
}

std::string AddTerm(std::string_view text, double delta) {
  std::string stem = IsSum(text) ? std::string(text) : '(' + std::string(text) + ')';
  const std::size_t sign = TopLevel(stem).find_last_of("+-");
  if (sign != std::string::npos) {
    const std::string_view before = Trim(std::string_view(stem).substr(0, sign));
    const std::optional<double> term = ParseNumber(std::string_view(stem).substr(sign + 1));
    const bool exponent = sign >= 2 && (stem[sign - 1] == 'e' || stem[sign - 1] == 'E') &&
                          std::string_view("0123456789.").find(stem[sign - 2]) != std::string::npos;
    if (term && !exponent && !before.empty() &&
        std::string_view("*/+-!").find(before.back()) == std::string_view::npos) {
      delta += stem[sign] == '-' ? -*term : *term;
      stem = std::string(before);
    }
  }
  delta = Tidy(delta);
  return delta == 0 ? stem : stem + (delta < 0 ? " - " : " + ") + WriteJsonLine(std::abs(delta));
}

std::string Minus(std::string_view text) {
  const std::string top = TopLevel(text);
  const bool one_term = IsSum(text) && top.find_first_of("+-", 1) == std::string::npos;
  if (!one_term) return "-(" + std::string(text) + ')';
  if (!text.starts_with('-')) return '-' + std::string(text);
  const bool bracketed = top.starts_with("-(") && top.find(')') == top.size() - 1;
  return std::string(bracketed ? text.substr(2, text.size() - 3) : text.substr(1));
}

}  // namespace

bool IsExpression(const Json& value) { return value.is_string() && !value.ToNumber(); }

double Tidy(double number) {
  return std::abs(number) < 1e11 ? std::round(number * 1e4) / 1e4 + 0.0 : number;
}

Json Offset(const Json& value, double delta) {
  if (delta == 0 && !value.is_null()) return value;
  if (!IsExpression(value))
    return Tidy((value.is_bool() ? value.boolean() : value.number()) + delta);
  return ChangeResult(value.string(), [&](std::string_view text) { return AddTerm(text, delta); });
}

Json Negate(const Json& value) {
  if (!IsExpression(value)) return 0.0 - value.number();
  return ChangeResult(value.string(), Minus);
}

std::string ToFieldText(const Json& value) {
  if (value.is_null()) return {};
  return value.is_string() ? value.string() : WriteJsonLine(value);
}

Json FromFieldText(std::string_view text) {
  text = Trim(text);
  if (text.empty()) return {};
  if (text == "true" || text == "false") return text == "true";
  const std::optional<double> number = ParseNumber(text);
  return number ? Json(*number) : Json(text);
}

Json BlankValue(const format::Type& unresolved) {
  const format::Type& type = format::Resolve(unresolved);
  Json::Array items;
  switch (type.kind) {
    case format::Kind::kBool:
      return false;
    case format::Kind::kNumber:
    case format::Kind::kInteger:
    case format::Kind::kExpression:
      return std::clamp(0.0, type.min, type.max);
    case format::Kind::kChoice:
      return type.choices.front();
    case format::Kind::kTuple:
      for (const format::TypePtr& part : type.parts) items.push_back(BlankValue(*part));
      return items;
    case format::Kind::kList:
      while (static_cast<double>(items.size()) < type.min)
        items.push_back(BlankValue(*type.parts[0]));
      return items;
    case format::Kind::kMap:
    case format::Kind::kObject: {
      Json object = Json::Object{};
      for (const format::Field& field : type.fields) {
        if (field.required()) object.Set(field.name, BlankValue(*field.type));
      }
      return object;
    }
    case format::Kind::kOneOf:
      return BlankValue(*type.parts[0]);
    default:
      return "";
  }
}

}  // namespace emberbox::editor
