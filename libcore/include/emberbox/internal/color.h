#pragma once

#include <optional>
#include <string_view>

#include "emberbox/geometry.h"

namespace emberbox {

/// "#rrggbb" or "#rrggbbaa" as four values from 0 to 1.
[[nodiscard]] std::optional<Vec4> ParseHexColor(std::string_view text);

}  // namespace emberbox
