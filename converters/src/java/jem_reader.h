#pragma once

#include <optional>

#include "emberbox/converters/inputs.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::converters::java {

[[nodiscard]] bool RecognizeJem(const Json& content);

/// The geometry of an OptiFine entity model (.jem) or of one of its parts (.jpm).
[[nodiscard]] std::optional<Json> ReadJem(const AssetSource& source, LoadContext& context);

}  // namespace emberbox::converters::java
