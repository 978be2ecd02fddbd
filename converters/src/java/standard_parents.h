#pragma once

#include <optional>
#include <string_view>

#include "emberbox/internal/json.h"

namespace emberbox::converters::java {

/// A stand-in, with no spans, for one of the plain shapes that the game supplies as parents, such
/// as "block/cube_all". `name` has no namespace.
[[nodiscard]] std::optional<Json> StandardParent(std::string_view name);

}  // namespace emberbox::converters::java
