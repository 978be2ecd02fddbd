#pragma once

#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"

namespace emberbox::fx {

/// One definition from a chain of conformed ones, the furthest base first. Every emitter of the
/// result has a name of its own.
[[nodiscard]] Json MergeChain(std::vector<Json> chain, Diagnostics& diagnostics);

}  // namespace emberbox::fx
