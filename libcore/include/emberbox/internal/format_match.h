#pragma once

#include <vector>

#include "emberbox/internal/format.h"

/// Relates values to their descriptions.
namespace emberbox::format {

/// The alternative of a OneOf that Conform would check `value` against, or the first if there is
/// none. Any other type is its own alternative. The result is resolved.
[[nodiscard]] const Type& Alternative(const Json& value, const Type& type);

/// The strings in `value` that its description says are paths.
[[nodiscard]] std::vector<Json*> FindPaths(Json& value, const Type& type);

}  // namespace emberbox::format
