#pragma once

#include <string>
#include <string_view>

#include "emberbox/internal/format.h"
#include "emberbox/internal/json.h"

/// Small jobs on the values of fields.
namespace emberbox::editor {

/// Whether it is Molang, as opposed to a number, even one in a string.
[[nodiscard]] bool IsExpression(const Json& value);

/// Rounded to four places, so that a drag never writes 0.30000000000000004.
[[nodiscard]] double Tidy(double number);

/// `value` plus `delta`. An expression stays, and gains or changes a last term: "v.reach + 2".
/// Every drag goes through this, from the value at its start.
[[nodiscard]] Json Offset(const Json& value, double delta);
/// Minus `value`; an expression stays, and negating it twice gives it back.
[[nodiscard]] Json Negate(const Json& value);

/// As it is typed in a field, and back: a number if the text is one, else true, false or a string.
[[nodiscard]] std::string ToFieldText(const Json& value);
[[nodiscard]] Json FromFieldText(std::string_view text);

/// The plainest valid value of a type: an object has just its required fields.
[[nodiscard]] Json BlankValue(const format::Type& unresolved);

}  // namespace emberbox::editor
