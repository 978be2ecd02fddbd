#include "document/rewrite.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace emberbox::editor {
namespace {

constexpr std::size_t kWidth = 100;
// An old line is broken up only if it gains an object or grows past this. One that was longer from
// the start was meant to be one line.
constexpr std::size_t kWidestLine = 160;
constexpr std::size_t kEnd = std::string_view::npos;
constexpr std::string_view kSpace = " \t\r\n";

bool IsContainer(const Json& value) { return value.is_array() || value.is_object(); }
std::size_t Count(const Json& value) { return value.items().size() + value.members().size(); }
const Json& Child(const Json& value, std::size_t i) {
  return value.is_array() ? value[i] : value.members()[i].value;
}
std::size_t Begin(const Json& value, std::size_t i) {
  return value.is_array() ? value[i].span().begin : value.members()[i].key_span.begin;
}
bool IsBlank(std::string_view text) { return text.find_first_not_of(kSpace) == kEnd; }

/// Past the comment or string that starts at `at`, or else `at`.
std::size_t SkipToken(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return std::min(text.find_first_of("\r\n", at), text.size());
  if (rest.starts_with("/*")) return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  if (!rest.starts_with('"')) return at;
  for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  return std::min(at + 1, text.size());
}

/// The first character that is neither in a comment nor one of `passed`.
std::size_t SkipTrivia(std::string_view text, std::string_view passed) {
  std::size_t at = 0;
  while (at < text.size()) {
    if (passed.find(text[at]) != kEnd) {
      ++at;
    } else if (text[at] == '/' && SkipToken(text, at) != at) {
      at = SkipToken(text, at);
    } else {
      break;
    }
  }
  return at;
}

/// What stands between two elements, or between one and a bracket.
struct Gap {
  explicit Gap(std::string_view text) {
    if (const std::size_t at = SkipTrivia(text, kSpace); text.substr(at).starts_with(',')) {
      comma = true;
      before_comma = text.substr(0, at);
      text.remove_prefix(at + 1);
    }
    const std::size_t at = SkipTrivia(text, " \t");
    if (at < text.size() && (text[at] == '\r' || text[at] == '\n')) remark = text.substr(0, at);
    lead = text.substr(remark.size());
  }

  std::string_view before_comma;
  bool comma = false;
  std::string_view remark;  // The rest of the line, which belongs to what is before.
  std::string_view lead;    // This belongs to what follows.
};

/// An element of the old tree.
struct Origin {
  const Json* parent = nullptr;
  std::size_t index = 0;

  [[nodiscard]] const Json& value() const { return Child(*parent, index); }
};

/// How the lines of moved text change their indentation.
struct Shift {
  std::string_view from;
  std::string to;
};

class Writer {
 public:
  Writer(std::string_view text, const Json& root)
      : text_(text), root_(root), newline_(text.find("\r\n") != kEnd ? "\r\n" : "\n") {
    if (Count(root) > 0) unit_ = IndentAt(text, Begin(root, 0));
    if (unit_.empty()) unit_ = "  ";
  }

  std::string Write(const Json& now) {
    out_.reserve(text_.size() + 256);
    out_ = text_.substr(0, root_.span().begin);
    Emit(now, &root_, {}, false);
    return std::move(out_.append(text_.substr(root_.span().end)));
  }

 private:
  static std::size_t LineStart(std::string_view text, std::size_t at) {
    return at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  }
  static std::string_view IndentAt(std::string_view text, std::size_t at) {
    const std::string_view line = text.substr(0, at).substr(LineStart(text, at));
    return line.substr(0, line.find_first_not_of(" \t"));
  }
  [[nodiscard]] std::string Indent() const { return std::string(IndentAt(out_, out_.size())); }
  [[nodiscard]] std::size_t Column() const { return out_.size() - LineStart(out_, out_.size()); }
  [[nodiscard]] std::string_view Slice(std::size_t begin, std::size_t end) const {
    return text_.substr(begin, end - begin);
  }

  /// The gap before element `i`, which may be one past the last.
  [[nodiscard]] Gap GapBefore(const Json& parent, std::size_t i) const {
    return Gap(Slice(i == 0 ? parent.span().begin + 1 : Child(parent, i - 1).span().end,
                     i == Count(parent) ? parent.span().end - 1 : Begin(parent, i)));
  }

  [[nodiscard]] std::optional<Origin> Find(const Span& span) const {
    if (span.source != root_.span().source) return std::nullopt;
    for (const Json* parent = &root_; Count(*parent) > 0;) {
      std::size_t low = 0;
      for (std::size_t high = Count(*parent); high - low > 1;) {
        const std::size_t middle = (low + high) / 2;
        (Begin(*parent, middle) <= span.begin ? low : high) = middle;
      }
      const Json& child = Child(*parent, low);
      if (child.span().begin == span.begin) return Origin{parent, low};
      parent = &child;
    }
    return std::nullopt;
  }

  void Copy(std::string_view text, const Shift& shift) {
    if (shift.from == shift.to) {
      out_ += text;
      return;
    }
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t next = std::max(SkipToken(text, at), at + 1);
      out_ += text.substr(at, next - at);
      const bool indented = text[at] == '\n' && text.substr(next).starts_with(shift.from) &&
                            text.substr(next).find_first_of("\r\n") != 0;
      if (indented) out_ += shift.to;
      at = next + (indented ? shift.from.size() : 0);
    }
  }

  /// With `flat`, what is new stays on the line.
  void Emit(const Json& now, const Json* was, const Shift& shift, bool flat) {
    const std::string_view old = was != nullptr ? Slice(was->span().begin, was->span().end) : "";
    if (was != nullptr && *was == now) return Copy(old, shift);
    if (!IsContainer(now)) {
      out_ += WriteJsonLine(now);
      return;
    }
    const bool kept = was != nullptr && IsContainer(*was) && was->is_array() == now.is_array() &&
                      (!IsBlank(old.substr(1, old.size() - 2))) &&
                      (Count(now) > 0 || old.find('/') != kEnd);
    if (kept && old.find('\n') != kEnd) return EmitElements(now, was, shift, Style::kAsBefore);

    const std::size_t start = out_.size();
    const std::size_t added = added_;
    EmitElements(now, kept ? was : nullptr, shift, Style::kFlat);
    if (flat || Count(now) == 0 || (Column() < kWidth && out_.find('\n', start) == kEnd)) return;
    if (kept) {
      const std::size_t line_end = std::min(text_.find('\n', was->span().end), text_.size());
      const bool outgrown = added != added_ || Column() > kWidestLine;
      if (!outgrown || line_end - LineStart(text_, was->span().begin) > kWidestLine) return;
    }
    const bool has_depth =
        now.is_object() || std::ranges::any_of(now.items(), IsContainer) || Count(now) > 4;
    if (!has_depth) return;
    out_.resize(start);
    EmitElements(now, kept ? was : nullptr, shift, Style::kBlock);
  }

  enum class Style { kAsBefore, kFlat, kBlock };

  /// The white space that leads up to element `i` of `was`, without any comments.
  [[nodiscard]] std::string Spacing(const Json& was, std::size_t i) const {
    const std::string_view lead = GapBefore(was, i).lead;
    if (lead.find('\n') == kEnd) return std::string(IsBlank(lead) ? lead : i == 0 ? "" : " ");
    return newline_ + std::string(IndentAt(text_, Begin(was, i)));
  }

  void EmitUsualLead(const Json* was, std::size_t i, const Shift& shift, const Json& element) {
    if (was == nullptr || Count(*was) == 0) {
      out_ += i > 0 ? " " : "";
      return;
    }
    const std::size_t like = i == 0 ? 0 : std::min(i, Count(*was) - 1);
    const std::string spacing = Spacing(*was, like);
    if (i > 0 && spacing.find('\n') == kEnd && element.is_object() && was->is_array() &&
        Slice(was->span().begin, was->span().end).find('\n') != kEnd) {
      return Copy(newline_ + std::string(IndentAt(text_, was->span().begin)) + unit_, shift);
    }
    Copy(i > 0 && like == 0 && spacing.empty() ? " " : spacing, shift);
  }

  /// Ends the line if it has a comment that would swallow what comes next.
  void CloseRemark(std::string_view remark, std::size_t end, const std::string& indent) {
    if (remark.find("//") == kEnd || out_.find_first_of("\r\n", end) == end) return;
    out_.insert(end, newline_ + indent);
  }

  void EmitElements(const Json& now, const Json* was, const Shift& shift, Style style) {
    const std::string indent = Indent();
    const Gap tail = was != nullptr ? GapBefore(*was, Count(*was)) : Gap("");
    out_ += now.is_array() ? '[' : '{';
    std::string_view remark = was != nullptr ? GapBefore(*was, 0).remark : "";
    out_ += remark;
    for (std::size_t i = 0; i < Count(now); ++i) {
      const Json& element = Child(now, i);
      const std::optional<Origin> origin = Find(element.span());
      const bool stayed = origin && origin->parent == was;
      added_ += !stayed && element.is_object() ? 1 : 0;
      const std::string_view lead = origin ? GapBefore(*origin->parent, origin->index).lead : "";
      const std::size_t remark_end = out_.size();
      Shift inner = shift;
      if (stayed && style != Style::kBlock &&
          (!IsBlank(lead) || (i == 0) == (origin->index == 0))) {
        Copy(lead, shift);
      } else {
        if (style == Style::kBlock) {
          out_.append(newline_).append(indent).append(unit_);
        } else {
          EmitUsualLead(was, i, shift, element);
        }
        if (origin && !stayed) {
          inner = {IndentAt(text_, Begin(*origin->parent, origin->index)), Indent()};
        }
        if (!IsBlank(lead)) Copy(lead.substr(lead.find_first_not_of(kSpace)), inner);
      }
      CloseRemark(remark, remark_end, indent);
      if (now.is_object()) EmitKey(now.members()[i].key, origin);
      Emit(element, origin ? &origin->value() : nullptr, inner, style == Style::kFlat);
      const Gap after = origin ? GapBefore(*origin->parent, origin->index + 1) : Gap("");
      Copy(after.before_comma, inner);
      if (i + 1 < Count(now) || tail.comma) out_ += ',';
      out_ += remark = after.remark;
    }
    const std::size_t remark_end = out_.size();
    if (style != Style::kBlock || !IsBlank(tail.lead)) Copy(tail.lead, shift);
    if (style == Style::kBlock) out_.append(newline_).append(indent);
    CloseRemark(remark, remark_end, indent);
    out_ += now.is_array() ? ']' : '}';
  }

  void EmitKey(const std::string& key, const std::optional<Origin>& origin) {
    if (!origin || !origin->parent->is_object()) {
      out_.append(WriteJsonLine(key)).append(": ");
      return;
    }
    const JsonMember& old = origin->parent->members()[origin->index];
    out_ += old.key == key ? std::string(Slice(old.key_span.begin, old.key_span.end))
                           : WriteJsonLine(key);
    out_ += Slice(old.key_span.end, old.value.span().begin);
  }

  std::string_view text_;
  const Json& root_;
  std::string newline_;
  std::string unit_;
  std::string out_;
  std::size_t added_ = 0;  // Objects written that were not in their container before.
};

/// Pairs each new item with an equal old one if it can, and the rest in order.
void AssignItems(Json::Array& items, std::span<const Json> values) {
  constexpr std::size_t kFurthest = 64;  // Keeps the search linear.
  const bool pairwise = items.size() == values.size() && std::ranges::none_of(items, IsContainer);
  std::vector<std::size_t> sources(values.size(), kEnd);
  std::vector<bool> used(items.size());
  for (std::size_t i = 0, expected = 0; i < values.size() && !pairwise; ++i) {
    for (std::size_t step = 0; step < 2 * kFurthest && sources[i] == kEnd; ++step) {
      const std::size_t at = step % 2 == 0 ? expected + step / 2 : expected - 1 - step / 2;
      if (at >= items.size() || used[at] || !(items[at] == values[i])) continue;
      used[sources[i] = at] = true;
      expected = at + 1;
    }
  }
  Json::Array result;
  for (std::size_t i = 0, spare = 0; i < values.size(); ++i) {
    while (spare < items.size() && used[spare]) ++spare;
    if (sources[i] == kEnd && spare < items.size()) sources[i] = spare++;
    result.push_back(sources[i] == kEnd ? Json() : std::move(items[sources[i]]));
    Assign(result.back(), values[i]);
  }
  items = std::move(result);
}

void ClearSpans(Json& value) {
  value.set_span({});
  if (value.is_array()) std::ranges::for_each(value.MutableItems(), ClearSpans);
  if (!value.is_object()) return;
  for (JsonMember& member : value.MutableMembers()) {
    member.key_span = {};
    ClearSpans(member.value);
  }
}

}  // namespace

std::string Rewrite(std::string_view text, const Json& was, const Json& now) {
  return Writer(text, was).Write(now);
}

void Assign(Json& target, const Json& value) {
  if (target == value || (value.is_number() && target.ToNumber() == value.number())) return;
  if (target.is_array() && value.is_array())
    return AssignItems(target.MutableItems(), value.items());
  if (!target.is_object() || !value.is_object()) {
    const Span place = target.span();
    target = WithoutSpans(value).At(place);
    return;
  }
  std::erase_if(target.MutableMembers(),
                [&](const JsonMember& old) { return !value.Has(old.key); });
  for (const JsonMember& member : value.members()) {
    Json* existing = target.Find(member.key);
    Assign(existing != nullptr ? *existing : target.Set(member.key, {}), member.value);
  }
}

Json WithoutSpans(Json value) {
  ClearSpans(value);
  return value;
}

}  // namespace emberbox::editor
