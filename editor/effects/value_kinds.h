#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "emberbox/geometry.h"
#include "emberbox/internal/json.h"

/// The forms that an effect's values and colours take, and how one turns into another.
namespace emberbox::editor {

/// kComponents is a list with a value for each axis.
enum class ValueKind : std::uint8_t { kConstant, kRange, kCurve, kExpression, kComponents };

[[nodiscard]] ValueKind KindOfValue(const Json& value);

/// A number that stands for one component: a range's middle, a curve's largest key, or the number
/// that an expression starts with.
[[nodiscard]] double TypicalValue(const Json& value, std::size_t component = 0);

/// `value` in another kind, at about the same size. `width` is how many components the field has.
[[nodiscard]] Json ConvertValue(const Json& value, ValueKind kind, std::size_t width);

/// `value` plus `delta`, in whatever kind it is: both ends of a range, every key of a curve, the
/// last term of an expression, and every component of a list.
[[nodiscard]] Json Shifted(const Json& value, double delta);
/// The same with an amount for each of `width` components, which one number stands for.
[[nodiscard]] Json Shifted(const Json& value, const Position& delta, std::size_t width = 3);

/// How many components the Value `field` of the named object type may have.
[[nodiscard]] std::size_t WidthOfField(std::string_view object, std::string_view field);
/// Whether that field is a place or a direction, for which one number is seldom what is meant.
[[nodiscard]] bool IsVectorField(std::string_view object, std::string_view field);

enum class ColorKind : std::uint8_t {
  kSolid,
  kGradient,
  kRange,
  kFadeIn,
  kFadeOut,
  kChannels,
  kNamed,
  kEntry,
};

[[nodiscard]] ColorKind KindOfColor(const Json& color);
/// `table` is the file's `colors`.
[[nodiscard]] Vec4 TypicalColor(const Json& color, const Json& table);
[[nodiscard]] Json ConvertColor(const Json& color, ColorKind kind, const Json& table);
/// "#rrggbb", with alpha only where that is not 1.
[[nodiscard]] std::string HexOf(const Vec4& color);

/// `value` to the nearest multiple of the power of ten that is next below `precision`.
[[nodiscard]] double Tidy(double value, double precision);

}  // namespace emberbox::editor
