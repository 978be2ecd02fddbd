#include "bedrock_particle/molang_text.h"

#include <algorithm>

#include "emberbox/internal/text.h"

namespace emberbox::converters::bedrock_particle {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsNameCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || IsDigit(c) || c == '_' || c == '.' ||
         (c & 0x80) != 0;
}

/// The quote that ends the string at `quote`, or the last character if none does.
std::size_t EndOfString(std::string_view text, std::size_t quote) {
  return std::min(text.find('\'', quote + 1), text.size() - 1);
}

Word ReadWord(std::string_view text, std::size_t begin, std::size_t end) {
  Word word{.begin = begin, .end = end, .name = ToLower(text.substr(begin, end - begin))};
  for (const std::string_view prefix :
       {"v.", "variable.", "q.", "query.", "t.", "temp.", "math."}) {
    if (!word.name.starts_with(prefix)) continue;
    word.space = prefix[0];
    word.name.erase(0, prefix.size());
    break;
  }
  const std::string_view rest =
      text.substr(std::min(text.find_first_not_of(" \t\r\n", end), text.size()));
  word.assigned = rest.starts_with('=') && !rest.starts_with("==");
  return word;
}

}  // namespace

std::vector<Word> WordsOf(std::string_view text) {
  std::vector<Word> words;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    while (at < text.size() && IsNameCharacter(text[at])) ++at;
    if (at == begin) {
      at = (text[at] == '\'' ? EndOfString(text, at) : at) + 1;
    } else if (!IsDigit(text[begin]) && text[begin] != '.') {
      words.push_back(ReadWord(text, begin, at));
    }
  }
  return words;
}

std::string ReplaceWords(std::string_view text,
                         const std::function<std::optional<std::string>(const Word&)>& replace) {
  std::string out;
  std::size_t copied = 0;
  for (const Word& word : WordsOf(text)) {
    const std::optional<std::string> other = replace(word);
    if (!other) continue;
    out.append(text.substr(copied, word.begin - copied)).append(*other);
    copied = word.end;
  }
  return out.append(text.substr(copied));
}

std::size_t EndOfOperand(std::string_view text, std::size_t begin) {
  int depth = 0;
  for (std::size_t at = begin; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\'') at = EndOfString(text, at);
    if (c == '(' || c == '{') ++depth;
    if (c == ')' || c == '}') --depth;
    if (depth < 0 || (depth == 0 && (c == ';' || c == ','))) return at;
  }
  return text.size();
}

std::string ReplaceReturns(std::string_view text,
                           const std::function<std::string(std::string_view)>& replace) {
  std::string out;
  std::size_t copied = 0;
  for (const Word& word : WordsOf(text)) {
    if (word.space != 0 || word.name != "return" || word.begin < copied) continue;
    out.append(text.substr(copied, word.begin - copied));
    copied = EndOfOperand(text, word.end);
    out.append(replace(Trim(text.substr(word.end, copied - word.end))));
  }
  return out.append(text.substr(copied));
}

bool DrawsAtRandom(std::string_view text) {
  return std::ranges::any_of(WordsOf(text), [](const Word& word) {
    return word.space == 'm' &&
           (word.name.starts_with("random") || word.name.starts_with("die_roll"));
  });
}

std::string AsStatements(std::string_view text) {
  const std::string statements(Trim(text));
  return statements.empty() || statements.ends_with(';') ? statements : statements + ";";
}

}  // namespace emberbox::converters::bedrock_particle
