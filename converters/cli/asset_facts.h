#pragma once

#include "emberbox/asset.h"
#include "emberbox/internal/json.h"

namespace emberbox::cli {

/// An asset's contents, sizes and costs, as `info --json` prints them.
[[nodiscard]] Json FactsOf(const Asset& asset);

}  // namespace emberbox::cli
