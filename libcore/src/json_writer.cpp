#include <fmt/core.h>

#include <cmath>
#include <iterator>

#include "emberbox/internal/json.h"
#include "emberbox/internal/spelling.h"

namespace emberbox {
namespace {

void WriteString(std::string_view text, std::string& out) {
  out += '"';
  for (const char c : ToUtf8(text)) {  // A file name can be any bytes.
    if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else if (c == '\n') {
      out += "\\n";
    } else if (static_cast<unsigned char>(c) < 0x20) {
      fmt::format_to(std::back_inserter(out), "\\u{:04x}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  out += '"';
}

void WriteScalar(const Json& value, std::string& out) {
  if (value.is_string()) {
    WriteString(value.string(), out);
  } else if (value.is_bool()) {
    out += value.boolean() ? "true" : "false";
  } else if (value.is_number() && std::isfinite(value.number())) {
    fmt::format_to(std::back_inserter(out), "{}", value.number() + 0.0);  // Never "-0".
  } else {
    out += "null";
  }
}

/// Writes the brackets and the elements of `value`, calling `before` ahead of each element.
template <typename Before, typename Element>
bool WriteElements(const Json& value, std::string& out, const Before& before,
                   const Element& element) {
  out += value.is_array() ? '[' : '{';
  const std::size_t size = value.items().size() + value.members().size();
  for (std::size_t i = 0; i < size; ++i) {
    if (i > 0) out += ',';
    before(i);
    if (value.is_object()) {
      WriteString(value.members()[i].key, out);
      out += ": ";
    }
    if (!element(value.is_array() ? value[i] : value.members()[i].value)) return false;
  }
  return true;
}

/// Gives up, returning false, once `out` is longer than `limit`.
bool WriteLine(const Json& value, std::size_t limit, std::string& out) {
  if (!value.is_array() && !value.is_object()) {
    WriteScalar(value, out);
  } else if (WriteElements(
                 value, out, [&](std::size_t i) { out.append(i > 0 ? 1 : 0, ' '); },
                 [&](const Json& child) { return WriteLine(child, limit, out); })) {
    out += value.is_array() ? ']' : '}';
  }
  return out.size() <= limit;
}

void WriteBlock(const Json& value, std::size_t width, std::size_t indent, std::string& out) {
  const std::size_t start = out.size();
  const std::size_t line_start = out.rfind('\n') + 1;
  const bool can_break = !value.items().empty() || !value.members().empty();
  if (WriteLine(value, can_break ? line_start + width - 1 : out.max_size(), out)) return;
  out.resize(start);
  const auto new_line = [&](std::size_t spaces) { out.append("\n").append(spaces, ' '); };
  WriteElements(
      value, out, [&](std::size_t) { new_line(indent + 2); },
      [&](const Json& child) {
        WriteBlock(child, width, indent + 2, out);
        return true;
      });
  new_line(indent);
  out += value.is_array() ? ']' : '}';
}

}  // namespace

std::string WriteJson(const Json& value, std::size_t width) {
  std::string out;
  WriteBlock(value, width, 0, out);
  return out + "\n";
}

std::string WriteJsonLine(const Json& value) {
  std::string out;
  WriteLine(value, out.max_size(), out);
  return out;
}

}  // namespace emberbox
