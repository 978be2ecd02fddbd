#include "emberbox/internal/json.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "emberbox/internal/text.h"

namespace emberbox {
namespace {

const Json& Null() {
  static const Json kNull;
  return kNull;
}

double ShortestDecimal(float value) {
  if (!std::isfinite(value)) return value;
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  double decimal = value;
  std::from_chars(digits.data(), end, decimal);
  return decimal;
}

template <typename T>
T Narrow(double value) {
  if (std::isnan(value)) return 0;
  return static_cast<T>(
      std::clamp<double>(value, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()));
}

}  // namespace

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(float value) : value_(ShortestDecimal(value)) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(std::string_view value) : value_(std::string(value)) {}
Json::Json(const char* value) : value_(std::string(value)) {}
Json::Json(Array items) : value_(std::move(items)) {}
Json::Json(Object members) : value_(std::move(members)) {}
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

std::optional<double> Json::ToNumber() const {
  if (is_number()) return std::get<double>(value_);
  return is_string() ? ParseNumber(string()) : std::nullopt;
}

std::optional<bool> Json::ToBool() const {
  if (is_bool()) return std::get<bool>(value_);
  const std::optional<double> as_number = ToNumber();
  if (as_number == 0.0 || as_number == 1.0) return as_number == 1.0;
  if (string().size() > 16) return std::nullopt;
  const std::string word = ToLower(Trim(string()));
  if (word == "true" || word == "false") return word == "true";
  return std::nullopt;
}

float Json::real(float otherwise) const {
  const std::optional<double> value = ToNumber();
  return value ? Narrow<float>(*value) : otherwise;
}

int Json::integer(int otherwise) const { return Narrow<int>(number(otherwise)); }

const std::string& Json::string() const {
  static const std::string kEmpty;
  return is_string() ? std::get<std::string>(value_) : kEmpty;
}

std::span<const Json> Json::items() const {
  if (!is_array()) return {};
  return std::get<Array>(value_);
}

std::span<const JsonMember> Json::members() const {
  if (!is_object()) return {};
  return std::get<Object>(value_);
}

const Json* Json::Find(std::string_view key) const {
  for (const JsonMember& member : members()) {
    if (member.key == key) return &member.value;
  }
  return nullptr;
}

Json* Json::Find(std::string_view key) { return const_cast<Json*>(std::as_const(*this).Find(key)); }

const Json& Json::operator[](std::string_view key) const {
  const Json* value = Find(key);
  return value != nullptr ? *value : Null();
}

const Json& Json::operator[](std::size_t index) const {
  return index < items().size() ? items()[index] : Null();
}

Json::Array& Json::MutableItems() {
  return is_array() ? std::get<Array>(value_) : value_.emplace<Array>();
}

Json::Object& Json::MutableMembers() {
  return is_object() ? std::get<Object>(value_) : value_.emplace<Object>();
}

Json& Json::Push(Json item) { return MutableItems().emplace_back(std::move(item)); }

Json& Json::Set(std::string_view key, Json value) {
  if (Json* existing = Find(key)) return *existing = std::move(value);
  const Span place = value.span();
  MutableMembers().push_back({std::string(key), std::move(value), place});
  return MutableMembers().back().value;
}

void Json::Erase(std::string_view key) {
  if (!is_object()) return;
  std::erase_if(MutableMembers(), [&](const JsonMember& member) { return member.key == key; });
}

Json Json::At(const Span& span) && {
  span_ = span;
  return std::move(*this);
}

std::string_view Json::TypeName() const {
  constexpr std::array<std::string_view, 6> kNames{"null", "true or false", "a number",
                                                   "text", "a list",        "an object"};
  return kNames[value_.index()];
}

bool operator==(const Json& a, const Json& b) {
  if (a.value_.index() != b.value_.index()) return false;
  if (a.is_bool()) return a.boolean() == b.boolean();
  if (a.is_number()) return a.number() == b.number();
  return a.string() == b.string() && std::ranges::equal(a.items(), b.items()) &&
         std::ranges::equal(a.members(), b.members(), [](const JsonMember& x, const JsonMember& y) {
           return x.key == y.key && x.value == y.value;
         });
}

}  // namespace emberbox
