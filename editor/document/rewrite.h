#pragma once

#include <string>
#include <string_view>

#include "emberbox/internal/json.h"

namespace emberbox::editor {

/// The text of `now`, which began as a copy of `was`, the JSON parsed from `text`. Whatever still
/// has its span keeps its spelling, layout and comments, even if it has moved; the rest is laid out
/// like its neighbours.
[[nodiscard]] std::string Rewrite(std::string_view text, const Json& was, const Json& now);

/// Makes `target` equal to `value`, keeping the spans and key order of all that they have in
/// common.
void Assign(Json& target, const Json& value);

/// `value` as if it had been made in code.
[[nodiscard]] Json WithoutSpans(Json value);

}  // namespace emberbox::editor
