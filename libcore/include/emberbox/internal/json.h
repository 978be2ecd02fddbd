#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "emberbox/diagnostics.h"

namespace emberbox {

struct JsonMember;

/// A JSON value that remembers where it was written. Objects keep their order.
///
/// Reading never fails: a missing member or item is null, and a value of another type reads as
/// empty. Importers build these too, and give them the spans of the file that they came from.
class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<JsonMember>;

  Json();
  Json(bool value);
  Json(double value);
  /// Becomes the shortest decimal that reads back as `value`: 0.1F is 0.1.
  Json(float value);
  template <std::integral T>
  Json(T value) : Json(static_cast<double>(value)) {}
  Json(std::string value);
  Json(std::string_view value);
  Json(const char* value);
  Json(Array items);
  Json(Object members);
  template <typename T, std::size_t N>
  Json(const std::array<T, N>& items) : Json(Array(items.begin(), items.end())) {}

  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  [[nodiscard]] bool is_null() const { return value_.index() == 0; }
  [[nodiscard]] bool is_bool() const { return value_.index() == 1; }
  [[nodiscard]] bool is_number() const { return value_.index() == 2; }
  [[nodiscard]] bool is_string() const { return value_.index() == 3; }
  [[nodiscard]] bool is_array() const { return value_.index() == 4; }
  [[nodiscard]] bool is_object() const { return value_.index() == 5; }

  /// A number, or a string that holds one.
  [[nodiscard]] std::optional<double> ToNumber() const;
  /// true or false, 1 or 0, or a string that holds one of them.
  [[nodiscard]] std::optional<bool> ToBool() const;

  [[nodiscard]] double number(double otherwise = 0) const { return ToNumber().value_or(otherwise); }
  /// The number as a float; one past a float's range becomes the largest.
  [[nodiscard]] float real(float otherwise = 0) const;
  /// The number cut towards zero and held within an int's range.
  [[nodiscard]] int integer(int otherwise = 0) const;
  [[nodiscard]] bool boolean(bool otherwise = false) const { return ToBool().value_or(otherwise); }
  [[nodiscard]] const std::string& string() const;
  [[nodiscard]] std::span<const Json> items() const;
  [[nodiscard]] std::span<const JsonMember> members() const;

  /// Takes time in proportion to the number of members: walk large maps with members().
  [[nodiscard]] const Json* Find(std::string_view key) const;
  [[nodiscard]] Json* Find(std::string_view key);
  [[nodiscard]] bool Has(std::string_view key) const { return Find(key) != nullptr; }
  const Json& operator[](std::string_view key) const;
  const Json& operator[](std::size_t index) const;

  /// These make the value an empty array or object first, if it is not one.
  Array& MutableItems();
  Object& MutableMembers();
  Json& Push(Json item);
  Json& Set(std::string_view key, Json value);
  void Erase(std::string_view key);

  [[nodiscard]] const Span& span() const { return span_; }
  void set_span(const Span& span) { span_ = span; }
  /// This value, said to stand at `span`: `Json(1).At(original.span())`.
  [[nodiscard]] Json At(const Span& span) &&;
  /// Where byte `offset` of this string is written, escapes allowed for.
  [[nodiscard]] Span SpanInString(std::size_t offset) const;

  /// "a number", "a list" and so on, for messages.
  [[nodiscard]] std::string_view TypeName() const;

  /// Compares values and member order, not places.
  friend bool operator==(const Json& a, const Json& b);

 private:
  std::variant<std::monostate, bool, double, std::string, Array, Object> value_;
  Span span_;
};

struct JsonMember {
  std::string key;
  Json value;
  Span key_span;
};

enum class DuplicateKeys : bool { kAllow, kWarn };

/// Reads JSON as people write it: with comments, trailing commas and line breaks in strings. Of
/// duplicate keys the last wins. The result points into `source`, which must outlive it.
[[nodiscard]] std::optional<Json> ParseJson(const Source& source, DuplicateKeys duplicates,
                                            Diagnostics& diagnostics);

/// Strict JSON, laid out for people: whatever fits in `width` columns stays on one line.
/// Ends with a newline. Numbers that JSON cannot hold are written as null.
[[nodiscard]] std::string WriteJson(const Json& value, std::size_t width = 100);

/// Strict JSON on one line, with no newline.
[[nodiscard]] std::string WriteJsonLine(const Json& value);

}  // namespace emberbox
