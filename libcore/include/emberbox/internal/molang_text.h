#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "emberbox/internal/json.h"

/// Edits of Molang as text, for exports that keep it as it was written.
namespace emberbox::molang {

/// `text` with each word, such as "v.speed", "math.sin" or "this", as `replace` gives it. Numbers
/// and 'strings' are not words.
[[nodiscard]] std::string ReplaceWords(std::string_view text,
                                       const std::function<std::string(std::string_view)>& replace);

/// Whether any string in `value` calls math.random or one of its kind.
[[nodiscard]] bool DrawsAtRandom(const Json& value);

/// A number or Molang whose value is `factor` times that of `value`. Only results are multiplied,
/// so statements assign what they did before.
[[nodiscard]] Json Multiply(const Json& value, float factor);

}  // namespace emberbox::molang
