#pragma once

#include <optional>
#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"

namespace emberbox::converters {

/// The errors that Molang in a string has whatever its names mean.
[[nodiscard]] std::vector<Diagnostic> MolangErrors(const Json& text);

/// `script` as named formulas, if it is nothing but assignments to different variables.
[[nodiscard]] std::optional<Json> AsVariables(const Json& script);

/// Reports MolangErrors in a model's channels, naming the clip, part and time of each. An artist
/// knows a key by those, and not by a line in a file that a tool wrote.
void CheckChannels(const Json& model, Diagnostics& diagnostics);

}  // namespace emberbox::converters
