#pragma once

#include <string_view>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"

namespace emberbox::converters {

/// `effect`, from FlattenEffect, with each weather emitter turned into an ordinary one that fills
/// the same box round the effect's own place. `tool` names the other format in warnings.
[[nodiscard]] Json WithoutWeather(Json effect, std::string_view tool, Diagnostics& diagnostics);

}  // namespace emberbox::converters
