#include "import/import_tools.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "emberbox/internal/text.h"

namespace emberbox::converters {

void FieldReader::Mismatch(const Json& value, std::string_view name,
                           std::string_view wanted) const {
  if (value.is_null()) return;
  const std::string found = value.is_string()  ? Quote(value.string())
                            : value.is_array() ? fmt::format("a list of {}", value.items().size())
                                               : std::string(value.TypeName());
  diagnostics_->Error(value.span(), fmt::format("{} takes {}, not {}", Quote(name), wanted, found));
}

double FieldReader::Number(const Json& object, std::string_view key, double otherwise) const {
  const Json& value = object[key];
  if (!value.ToNumber()) Mismatch(value, key, "a number");
  return value.number(otherwise);
}

bool FieldReader::Flag(const Json& object, std::string_view key, bool otherwise) const {
  const Json& value = object[key];
  if (!value.ToBool()) Mismatch(value, key, "true or false");
  return value.boolean(otherwise);
}

std::string FieldReader::Text(const Json& object, std::string_view key) const {
  const Json& value = object[key];
  if (value.is_number()) return WriteJsonLine(value);
  if (!value.is_string()) Mismatch(value, key, "text");
  return value.string();
}

std::span<const Json> FieldReader::List(const Json& object, std::string_view key) const {
  const Json& value = object[key];
  if (!value.is_array()) Mismatch(value, key, "a list");
  return value.items();
}

std::span<const JsonMember> FieldReader::Map(const Json& object, std::string_view key) const {
  const Json& value = object[key];
  const bool is_empty_list = value.is_array() && value.items().empty();
  if (!value.is_object() && !is_empty_list) Mismatch(value, key, "an object");
  return value.members();
}

bool FieldReader::IsObject(const Json& value, std::string_view what) const {
  if (value.is_object()) return true;
  diagnostics_->Error(value.span(),
                      fmt::format("{} must be an object, not {}", what, value.TypeName()));
  return false;
}

void FieldReader::ReadVector(const Json& value, std::string_view name,
                             std::span<double> out) const {
  if (value.items().size() != out.size()) {
    return Mismatch(value, name, fmt::format("a list of {} numbers", out.size()));
  }
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (!value[i].ToNumber()) Mismatch(value[i], name, "numbers");
    if (value[i].is_null()) {
      // JavaScript writes NaN so, and the tools themselves go on reading such files.
      diagnostics_->Warning(value[i].span(),
                            fmt::format("null in {} is read as {}", Quote(name), out[i]));
    }
    out[i] = value[i].number(out[i]);
  }
}

double Tidy(double value) { return std::abs(value) < 1e9 ? std::round(value * 1e5) / 1e5 : value; }

Json TidyList(std::span<const double> values) {
  Json::Array list;
  list.reserve(values.size());
  for (const double value : values) list.emplace_back(Tidy(value));
  return list;
}

void SetUnlessZero(Json& object, std::string_view key, std::span<const double> values) {
  if (std::ranges::any_of(values, [](double value) { return Tidy(value) != 0; })) {
    object.Set(key, TidyList(values));
  }
}

Json ObjectAt(const Json& original) { return Json(Json::Object()).At(original.span()); }

void Append(Json& object, std::string key, Json value) {
  const Span place = value.span();
  object.MutableMembers().push_back({std::move(key), std::move(value), place});
}

void InheritSpans(Json& value) {
  const auto inherit = [&](Json& child) {
    if (child.span().source == nullptr) child.set_span(value.span());
    InheritSpans(child);
  };
  if (value.is_array()) std::ranges::for_each(value.MutableItems(), inherit);
  if (!value.is_object()) return;
  for (JsonMember& member : value.MutableMembers()) {
    inherit(member.value);
    if (member.key_span.source == nullptr) member.key_span = member.value.span();
  }
}

std::optional<Json> Finish(Json definition, std::size_t errors, const Diagnostics& diagnostics) {
  if (diagnostics.error_count() != errors) return std::nullopt;
  InheritSpans(definition);
  return definition;
}

Result<Bytes> DecodeDataUrl(std::string_view url) {
  constexpr std::string_view kMarker = ";base64,";
  const std::size_t marker = url.find(kMarker);
  if (marker == std::string_view::npos) return Failure("it is not base64");
  constexpr auto kValues = [] {
    constexpr std::string_view kDigits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (int i = 0; i < 64; ++i) values[static_cast<unsigned char>(kDigits[i])] = i;
    return values;
  }();
  Bytes bytes;
  bytes.reserve(url.size() / 4 * 3);
  unsigned bits = 0;
  int count = 0;
  for (const char c : url.substr(marker + kMarker.size())) {
    const int value = kValues[static_cast<unsigned char>(c)];
    if (value < 0) {
      if (c == '=' || c == ' ' || c == '\n' || c == '\r') continue;
      return Failure("its base64 is damaged");
    }
    bits = (bits << 6 | static_cast<unsigned>(value)) & 0xFFFF;
    count += 6;
    if (count >= 8) {
      count -= 8;
      bytes.push_back(static_cast<std::uint8_t>(bits >> count));
    }
  }
  return bytes;
}

bool IsRelativePath(std::string_view path) {
  return !path.empty() && path.front() != '/' && path.front() != '\\' &&
         path.find_first_of(std::string_view(":\0", 2)) == std::string_view::npos;
}

std::string_view LastPathStep(std::string_view path) {
  return path.substr(path.find_last_of("/\\:") + 1);
}

}  // namespace emberbox::converters
