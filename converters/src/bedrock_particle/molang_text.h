#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Looks into Molang and changes it as text, so that all else stays as its author wrote it.
namespace emberbox::converters::bedrock_particle {

/// A name or keyword, and where it stands.
struct Word {
  std::size_t begin = 0;
  std::size_t end = 0;
  char space = 0;    ///< 'v', 'q', 't' or 'm' (math) for a name with that prefix, long or short.
  std::string name;  ///< In lower case, without such a prefix.
  bool assigned = false;
};

[[nodiscard]] std::vector<Word> WordsOf(std::string_view text);

/// `text` with each word for which `replace` has something else.
[[nodiscard]] std::string ReplaceWords(
    std::string_view text, const std::function<std::optional<std::string>(const Word&)>& replace);

/// Where the operand that starts at `begin` ends: at a ";" or "," outside brackets, at a bracket
/// that it did not open, or at the end.
[[nodiscard]] std::size_t EndOfOperand(std::string_view text, std::size_t begin);

/// `text` with each "return VALUE" replaced by what `replace` makes of VALUE.
[[nodiscard]] std::string ReplaceReturns(
    std::string_view text, const std::function<std::string(std::string_view)>& replace);

/// Whether it calls math.random or one of its kin, and so differs each time that it is evaluated.
[[nodiscard]] bool DrawsAtRandom(std::string_view text);

/// `text` ending in a ";", so that more statements can follow. Empty if it is blank.
[[nodiscard]] std::string AsStatements(std::string_view text);

}  // namespace emberbox::converters::bedrock_particle
