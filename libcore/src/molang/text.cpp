#include <fmt/core.h>

#include "emberbox/internal/molang_text.h"
#include "emberbox/internal/text.h"

namespace emberbox::molang {
namespace {

bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool IsInWord(char c) { return IsLetter(c) || (c >= '0' && c <= '9') || c == '.'; }

/// The length of the word, number, string or other character that `text` starts with.
std::size_t TokenLength(std::string_view text) {
  if (text[0] == '\'') return std::min(text.find('\'', 1), text.size() - 1) + 1;
  std::size_t length = 1;
  while (IsInWord(text[0]) && length < text.size() && IsInWord(text[length])) ++length;
  return length;
}

/// How far `text` goes before a ";", or a bracket that closes one opened earlier.
std::size_t ExpressionLength(std::string_view text) {
  std::size_t at = 0;
  for (int depth = 0; at < text.size(); at += TokenLength(text.substr(at))) {
    if (text[at] == '(' || text[at] == '{') ++depth;
    if (text[at] == ')' || text[at] == '}') --depth;
    if (depth < 0 || (depth == 0 && text[at] == ';')) break;
  }
  return at;
}

std::string Product(std::string_view expression, float factor) {
  expression = Trim(expression);
  if (factor != -1) return fmt::format("({}) * {}", expression, WriteJsonLine(factor));
  if (expression.starts_with("-(") &&
      ExpressionLength(expression.substr(2)) + 3 == expression.size()) {
    return std::string(expression.substr(2, expression.size() - 3));
  }
  return fmt::format("-({})", expression);
}

}  // namespace

std::string ReplaceWords(std::string_view text,
                         const std::function<std::string(std::string_view)>& replace) {
  std::string out;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, TokenLength(text));
    out += IsLetter(token[0]) ? replace(token) : std::string(token);
    text.remove_prefix(token.size());
  }
  return out;
}

bool DrawsAtRandom(const Json& value) {
  const std::string text = ToLower(WriteJsonLine(value));
  return text.find("math.random") != std::string::npos ||
         text.find("math.die_roll") != std::string::npos;
}

Json Multiply(const Json& value, float factor) {
  if (factor == 1) return value;
  if (!value.is_string() || value.ToNumber()) return value.real() * factor + 0.0F;
  std::string_view text = value.string();
  std::string out;
  bool has_statements = false;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, TokenLength(text));
    out += token;
    text.remove_prefix(token.size());
    const bool returns = ToLower(token) == "return";
    has_statements |= returns || token == ";";
    if (!returns) continue;
    const std::size_t length = ExpressionLength(text);
    out += ' ' + Product(text.substr(0, length), factor);
    text.remove_prefix(length);
  }
  return has_statements ? out : Product(out, factor);
}

}  // namespace emberbox::molang
