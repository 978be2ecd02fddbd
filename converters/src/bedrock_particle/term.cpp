#include "bedrock_particle/term.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bedrock_particle {
namespace {

/// As Molang has it: a result that a float cannot hold is 0.
double Finite(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() ? value : 0;
}

/// With no exponent, which not every reader of Molang takes.
std::string Spell(double value) {
  std::string text = fmt::format("{}", static_cast<float>(value) + 0.0F);
  if (text.find('e') == std::string::npos) return text;
  text = fmt::format("{:.12f}", value);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::optional<double> Fold(std::string_view name, std::span<const Term> arguments) {
  std::array<double, 3> x{};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::optional<double>& value = arguments[i].constant();
    if (!value) return std::nullopt;
    x.at(i) = *value;
  }
  if (name == "abs") return std::abs(x[0]);
  if (name == "floor") return std::floor(x[0]);
  if (name == "sqrt") return std::sqrt(std::max(x[0], 0.0));
  if (name == "sin") return SinDegrees(static_cast<float>(x[0]));
  if (name == "cos") return CosDegrees(static_cast<float>(x[0]));
  if (name == "min") return std::min(x[0], x[1]);
  if (name == "max") return std::max(x[0], x[1]);
  if (name == "mod") return std::fmod(x[0], x[1]);
  if (name == "clamp") return std::min(std::max(x[0], x[1]), x[2]);
  return std::nullopt;
}

}  // namespace

Term::Term(double value) : constant_(Finite(value)), text_(Spell(Finite(value))) {}

Term::Term(std::string text, Level level) : text_(std::move(text)), level_(level) {}

Term Term::Of(std::string_view text) {
  text = Trim(text);
  if (const std::optional<double> value = ParseNumber(text)) return *value;
  if (text.empty()) return 0;
  return {std::string(text), molang::IsName(text) ? Level::kAtom : Level::kAny};
}

Term Term::Call(std::string_view name, std::initializer_list<Term> arguments) {
  if (const std::optional<double> value = Fold(name, arguments)) return *value;
  std::string list;
  for (const Term& argument : arguments) list += (list.empty() ? "" : ", ") + argument.text_;
  return {fmt::format("math.{}({})", name, list), Level::kAtom};
}

Term Term::Test(const Term& a, std::string_view symbol, const Term& b) {
  if (a.constant_ && b.constant_) {
    if (symbol == "<") return *a.constant_ < *b.constant_ ? 1 : 0;
    if (symbol == ">=") return *a.constant_ >= *b.constant_ ? 1 : 0;
  }
  return {fmt::format("{} {} {}", a.Within(Level::kSum), symbol, b.Within(Level::kSum)),
          Level::kAny};
}

std::string Term::Within(Level level) const { return level_ >= level ? text_ : "(" + text_ + ")"; }

Json Term::ToJson() const {
  return constant_ ? Json(static_cast<float>(*constant_) + 0.0F) : Json(text_);
}

Term operator+(const Term& a, const Term& b) {
  if (a.constant_ && b.constant_) return *a.constant_ + *b.constant_;
  if (a.Is(0) || b.Is(0)) return a.Is(0) ? b : a;
  if (b.constant_ && *b.constant_ < 0) return a - Term(-*b.constant_);
  return {a.Within(Term::Level::kSum) + " + " + b.Within(Term::Level::kSum), Term::Level::kSum};
}

Term operator-(const Term& a, const Term& b) {
  if (a.constant_ && b.constant_) return *a.constant_ - *b.constant_;
  if (b.Is(0)) return a;
  if (a.Is(0)) return b * -1;
  if (b.constant_ && *b.constant_ < 0) return a + Term(-*b.constant_);
  return {a.Within(Term::Level::kSum) + " - " + b.Within(Term::Level::kProduct), Term::Level::kSum};
}

Term operator*(const Term& a, const Term& b) {
  if (a.constant_ && b.constant_) return *a.constant_ * *b.constant_;
  if (a.Is(0) || b.Is(0)) return 0;
  if (a.Is(1) || b.Is(1)) return a.Is(1) ? b : a;
  return {a.Within(Term::Level::kProduct) + " * " + b.Within(Term::Level::kProduct),
          Term::Level::kProduct};
}

Term operator/(const Term& a, const Term& b) {
  if (a.Is(0) || b.Is(0)) return 0;
  if (a.constant_ && b.constant_) return *a.constant_ / *b.constant_;
  if (b.Is(1)) return a;
  return {a.Within(Term::Level::kProduct) + " / " + b.Enclosed(), Term::Level::kProduct};
}

// Every part is bracketed, since older engines group nested conditions the other way.
Term Select(const Term& test, const Term& then, const Term& otherwise) {
  if (test.constant_) return test.Is(0) ? otherwise : then;
  if (then.text_ == otherwise.text_) return then;
  return {fmt::format("{} ? {} : {}", test.Enclosed(), then.Within(Term::Level::kSum),
                      otherwise.Within(Term::Level::kSum)),
          Term::Level::kAny};
}

Term Lerp(const Term& a, const Term& b, const Term& share) {
  if (a.constant() || share.constant()) return a + (b - a) * share;
  return Term::Call("lerp", {a, b, share});
}

Term Clamp(const Term& value, const Term& low, const Term& high) {
  return Term::Call("clamp", {value, low, high});
}

Term Floor(const Term& value) { return Term::Call("floor", {value}); }

Term3 operator+(const Term3& a, const Term3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
Term3 operator-(const Term3& a, const Term3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
Term3 operator*(const Term3& a, const Term3& b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2]}; }
Term3 operator*(const Term3& a, const Term& factor) { return a * Term3{factor, factor, factor}; }

Term Dot(const Term3& a, const Term3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Term3 Cross(const Term3& a, const Term3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

bool IsZero(const Term3& vector) {
  return std::ranges::all_of(vector, [](const Term& component) { return component.Is(0); });
}

}  // namespace emberbox::converters::bedrock_particle
