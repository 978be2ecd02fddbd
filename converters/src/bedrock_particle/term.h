#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "emberbox/internal/json.h"

namespace emberbox::converters::bedrock_particle {

/// One Molang expression under construction. Arithmetic on constants is done at once, and brackets
/// appear only where they are needed, so that the result reads as if a person had written it.
class Term {
 public:
  Term(double value = 0);
  /// `text` is one expression, not a list of statements.
  [[nodiscard]] static Term Of(std::string_view text);
  /// "math.NAME(arguments)".
  [[nodiscard]] static Term Call(std::string_view name, std::initializer_list<Term> arguments);
  /// For comparisons and logic: "a SYMBOL b".
  [[nodiscard]] static Term Test(const Term& a, std::string_view symbol, const Term& b);

  [[nodiscard]] const std::optional<double>& constant() const { return constant_; }
  [[nodiscard]] bool Is(double value) const { return constant_ == value; }
  [[nodiscard]] const std::string& text() const { return text_; }
  /// The text in a form that can stand wherever a name can.
  [[nodiscard]] std::string Enclosed() const { return Within(Level::kAtom); }
  /// A number or a string.
  [[nodiscard]] Json ToJson() const;

  friend Term operator+(const Term& a, const Term& b);
  friend Term operator-(const Term& a, const Term& b);
  friend Term operator*(const Term& a, const Term& b);
  friend Term operator/(const Term& a, const Term& b);
  friend Term Select(const Term& test, const Term& then, const Term& otherwise);

 private:
  /// How tightly it binds.
  enum class Level : std::uint8_t { kAny, kSum, kProduct, kAtom };

  Term(std::string text, Level level);
  [[nodiscard]] std::string Within(Level level) const;

  std::optional<double> constant_;
  std::string text_;
  Level level_ = Level::kAtom;
};

[[nodiscard]] Term Select(const Term& test, const Term& then, const Term& otherwise);
[[nodiscard]] Term Lerp(const Term& a, const Term& b, const Term& share);
[[nodiscard]] Term Clamp(const Term& value, const Term& low, const Term& high);
[[nodiscard]] Term Floor(const Term& value);

using Term3 = std::array<Term, 3>;

[[nodiscard]] Term3 operator+(const Term3& a, const Term3& b);
[[nodiscard]] Term3 operator-(const Term3& a, const Term3& b);
[[nodiscard]] Term3 operator*(const Term3& a, const Term3& b);
[[nodiscard]] Term3 operator*(const Term3& a, const Term& factor);
[[nodiscard]] Term Dot(const Term3& a, const Term3& b);
[[nodiscard]] Term3 Cross(const Term3& a, const Term3& b);
[[nodiscard]] bool IsZero(const Term3& vector);

}  // namespace emberbox::converters::bedrock_particle
