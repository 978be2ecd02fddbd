#include "molang/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"

namespace emberbox::molang {
namespace {

using Kind = Token::Kind;

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

/// Any character outside ASCII counts as a letter, so that params can be named in any script.
bool IsLetter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}

bool IsNameCharacter(char c) { return IsLetter(c) || IsDigit(c) || c == '.'; }

/// The run of name characters that starts `text`, taking in the sign of an exponent.
std::string_view Word(std::string_view text, bool number) {
  std::size_t size = 0;
  for (; size < text.size(); ++size) {
    const bool after_e = number && size > 0 && (text[size - 1] == 'e' || text[size - 1] == 'E');
    if (!IsNameCharacter(text[size]) && !(after_e && (text[size] == '-' || text[size] == '+')))
      break;
  }
  return text.substr(0, size);
}

/// Fills in `token` from the start of `rest`. Gives how many bytes it took, or what is wrong.
tl::expected<std::size_t, std::string> ReadToken(std::string_view rest, Token& token) {
  if (IsDigit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && IsDigit(rest[1]))) {
    const std::string_view word = Word(rest, true);
    const bool suffixed = word.ends_with('f') || word.ends_with('F');
    const std::optional<double> value = ParseNumber(word.substr(0, word.size() - suffixed));
    if (!value || *value > std::numeric_limits<float>::max()) {
      return tl::unexpected(fmt::format("{} is not a number that can be held", Quote(word)));
    }
    token = {Kind::kNumber, std::string(word), static_cast<float>(*value)};
    return word.size();
  }
  if (IsLetter(rest[0])) {
    token = {Kind::kName, ToLower(Word(rest, false))};
    return token.text.size();
  }
  if (rest[0] == '\'') {
    const std::size_t close = rest.find('\'', 1);
    if (close == rest.npos) return tl::unexpected<std::string>("this string is never closed");
    token = {Kind::kString, std::string(rest.substr(1, close - 1))};
    return close + 1;
  }
  constexpr std::array<std::string_view, 8> kPairs{"<=", ">=", "==", "!=", "&&", "||", "??", "->"};
  const std::size_t size = std::ranges::count(kPairs, rest.substr(0, 2)) > 0 ? 2 : 1;
  if (size == 1 && std::string_view("+-*/<>=!?:;,(){}[]").find(rest[0]) == rest.npos) {
    const char* hint = rest[0] == '%' ? "; use math.mod" : rest[0] == '^' ? "; use math.pow" : "";
    return tl::unexpected(fmt::format("unexpected {}{}", Quote(rest.substr(0, 1)), hint));
  }
  token = {Kind::kSymbol, std::string(rest.substr(0, size))};
  return size;
}

}  // namespace

tl::expected<std::vector<Token>, SyntaxError> Tokenize(std::string_view text) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != text.npos;) {
    Token& token = tokens.emplace_back();
    const auto size = ReadToken(text.substr(at), token);
    if (!size) return tl::unexpected(SyntaxError{at, size.error()});
    token.offset = at;
    at += *size;
  }
  tokens.push_back({.offset = text.size()});
  return tokens;
}

bool IsName(std::string_view name) {
  return !name.empty() && !name.ends_with('.') && std::ranges::all_of(name, IsNameCharacter);
}

}  // namespace emberbox::molang
