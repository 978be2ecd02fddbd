#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

#include "emberbox/internal/json.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/source.h"
#include "emberbox/internal/text.h"

namespace emberbox {
namespace {

std::optional<char32_t> ReadUnit(std::string_view text, std::size_t at) {
  if (at + 6 > text.size() || text.substr(at, 2) != "\\u") return std::nullopt;
  unsigned unit = 0;
  const char* digits = text.data() + at + 2;
  if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) return std::nullopt;
  return unit;
}

/// Appends the escape that starts at `at` to `out` and steps past it. False if it is not one.
bool ReadEscape(std::string_view text, std::size_t& at, std::string& out) {
  if (std::optional<char32_t> code = ReadUnit(text, at)) {
    at += 6;
    const std::optional<char32_t> low = ReadUnit(text, at);
    if (*code >> 10 == 0x36 && low && *low >> 10 == 0x37) {
      code = 0x10000 + ((*code & 0x3FF) << 10 | (*low & 0x3FF));
      at += 6;
    }
    AppendUtf8(out, *code);
    return true;
  }
  constexpr std::string_view kLetters = "\"\\/bfnrt'";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t'";
  const std::size_t which = at + 1 < text.size() ? kLetters.find(text[at + 1]) : kLetters.npos;
  if (which == kLetters.npos) return false;
  out += kMeanings[which];
  at += 2;
  return true;
}

bool IsWordCharacter(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         c == '.' || c == '+' || c == '-';
}

/// Recursive descent. It stops at the first syntax error, since what follows one is guesswork.
class Parser {
 public:
  Parser(const Source& source, DuplicateKeys duplicates, Diagnostics& diagnostics)
      : source_(source), text_(source.text()), duplicates_(duplicates), diagnostics_(diagnostics) {}

  std::optional<Json> Document() {
    Json value;
    if (!SkipSpace()) return std::nullopt;
    if (AtEnd()) {
      Fail(at_, "the file is empty");
    } else if (Value(value, 1) && SkipSpace()) {
      if (AtEnd()) return value;
      Expected("the end of the file");
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool AtEnd() const { return at_ >= text_.size(); }
  [[nodiscard]] char Peek() const { return AtEnd() ? '\0' : text_[at_]; }

  [[nodiscard]] Span From(std::size_t begin) const {
    return {&source_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_)};
  }

  bool Fail(std::size_t at, std::string message) {
    diagnostics_.Error(From(at), std::move(message));
    return false;
  }

  [[nodiscard]] std::string_view NextWord() const {
    std::size_t end = at_;
    while (end < text_.size() && IsWordCharacter(text_[end])) ++end;
    return text_.substr(at_, end - at_);
  }

  bool Expected(std::string_view what) {
    if (AtEnd()) return Fail(at_, fmt::format("expected {}, but the file ends here", what));
    std::size_t length = std::max<std::size_t>(NextWord().size(), 1);
    while (at_ + length < text_.size() && (text_[at_ + length] & 0xC0) == 0x80) ++length;
    const std::string_view found = text_.substr(at_, length);
    const bool odd_quote = found == "'" || found == "“" || found == "”" || found == "„";
    return Fail(
        at_, fmt::format("expected {}, found {}{}", what, found == "\"" ? "a string" : Quote(found),
                         odd_quote ? "; strings take straight double quotes" : ""));
  }

  bool SkipSpace() {
    while (!AtEnd()) {
      const char c = text_[at_];
      const std::string_view rest = text_.substr(at_);
      if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
        ++at_;
      } else if (rest.starts_with("\u00A0")) {  // Comes with text pasted from web pages.
        at_ += 2;
      } else if (rest.starts_with("//")) {
        at_ += std::min(rest.find_first_of("\r\n"), rest.size());
      } else if (rest.starts_with("/*")) {
        const std::size_t end = rest.find("*/", 2);
        if (end == rest.npos) return Fail(at_, "this comment is never closed");
        at_ += end + 2;
      } else {
        break;
      }
    }
    return true;
  }

  bool Value(Json& value, int depth) {
    const std::size_t begin = at_;
    const char c = Peek();
    bool ok = false;
    if (c == '{' || c == '[') {
      if (depth > limits::kJsonDepth) {
        return Fail(at_, fmt::format("nested more than {} deep", limits::kJsonDepth));
      }
      ok = c == '{' ? Members(value.MutableMembers(), depth) : Items(value.MutableItems(), depth);
    } else if (c == '"') {
      std::string text;
      ok = String(text);
      value = std::move(text);
    } else {
      ok = Word(value);
    }
    value.set_span(From(begin));
    return ok;
  }

  bool Word(Json& value) {
    const std::string_view word = NextWord();
    if (word == "true" || word == "false") {
      value = word == "true";
    } else if (const std::optional<double> number = ParseNumber(word)) {
      value = *number;
    } else if (word.find_first_of("0123456789") <= 1) {
      return Fail(at_, fmt::format("{} is not a number that can be held", Quote(word)));
    } else if (word != "null") {
      return Expected("a value");
    }
    at_ += word.size();
    return true;
  }

  bool String(std::string& out) {
    const std::size_t begin = at_++;
    while (true) {
      std::size_t stop = at_;
      while (stop < text_.size() && text_[stop] != '"' && text_[stop] != '\\') ++stop;
      if (stop == text_.size()) return Fail(begin, "this string is never closed");
      out.append(text_.substr(at_, stop - at_));
      at_ = stop;
      if (text_[at_] == '"') break;
      if (!ReadEscape(text_, at_, out)) {
        return Fail(at_, R"(unknown escape; write a backslash as "\\", or use "/" in paths)");
      }
    }
    ++at_;
    return true;
  }

  /// Reads `element` until `close`, with commas between and perhaps one after.
  template <typename Element>
  bool Sequence(char close, const Element& element) {
    const std::size_t open = at_++;
    while (SkipSpace()) {
      if (Peek() == close) {
        ++at_;
        return true;
      }
      if (!element() || !SkipSpace()) return false;
      if (Peek() == ',') {
        ++at_;
      } else if (Peek() != close) {
        return Expected(fmt::format(R"("," or the "{}" that closes line {})", close,
                                    source_.Locate(From(open).begin).line));
      }
    }
    return false;
  }

  bool Items(Json::Array& items, int depth) {
    return Sequence(']', [&] { return Value(items.emplace_back(), depth + 1); });
  }

  bool Member(JsonMember& member, int depth) {
    const std::size_t begin = at_;
    if (Peek() != '"') return Expected("a name in double quotes");
    if (!String(member.key)) return false;
    member.key_span = From(begin);
    if (!SkipSpace()) return false;
    if (Peek() != ':') return Expected(R"(":")");
    ++at_;
    return SkipSpace() && Value(member.value, depth + 1);
  }

  bool Members(Json::Object& members, int depth) {
    if (!Sequence('}', [&] { return Member(members.emplace_back(), depth); })) return false;
    DropDuplicates(members);
    return true;
  }

  void DropDuplicates(Json::Object& members) {
    order_.resize(members.size());
    std::iota(order_.begin(), order_.end(), 0U);
    std::ranges::sort(order_, [&](std::uint32_t a, std::uint32_t b) {
      return std::tie(members[a].key, a) < std::tie(members[b].key, b);
    });
    bool any = false;
    for (std::size_t i = 1; i < order_.size(); ++i) {
      JsonMember& earlier = members[order_[i - 1]];
      const JsonMember& later = members[order_[i]];
      if (earlier.key != later.key) continue;
      if (duplicates_ == DuplicateKeys::kWarn && !diagnostics_.full(Severity::kWarning)) {
        diagnostics_.Warning(
            later.key_span,
            fmt::format("duplicate key {} replaces the one on line {}", Quote(later.key),
                        source_.Locate(earlier.key_span.begin).line));
      }
      earlier.key_span.source = nullptr;
      any = true;
    }
    if (any) std::erase_if(members, [](const JsonMember& m) { return !m.key_span.source; });
  }

  const Source& source_;
  std::string_view text_;
  DuplicateKeys duplicates_;
  Diagnostics& diagnostics_;
  std::size_t at_ = 0;
  std::vector<std::uint32_t> order_;
};

}  // namespace

std::optional<Json> ParseJson(const Source& source, DuplicateKeys duplicates,
                              Diagnostics& diagnostics) {
  return Parser(source, duplicates, diagnostics).Document();
}

Span Json::SpanInString(std::size_t offset) const {
  if (span_.source == nullptr) return span_;
  const std::string_view text = span_.source->text().substr(0, span_.end);
  if (span_.begin >= text.size() || text[span_.begin] != '"') return span_;
  std::string written;
  std::size_t at = span_.begin + 1;
  std::size_t found = at;
  while (at + 1 < text.size()) {
    if (text[at] != '\\' || !ReadEscape(text, at, written)) written += text[at++];
    if (written.size() <= offset) found = at;
  }
  // An importer may have wrapped what was written, as in "-(...)".
  const std::size_t prefix = string().find(written);
  if (prefix == std::string::npos || prefix > offset) return span_;
  if (prefix > 0) return Json(written).At(span_).SpanInString(offset - prefix);
  return {span_.source, static_cast<std::uint32_t>(found), span_.end};
}

}  // namespace emberbox
