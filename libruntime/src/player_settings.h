#pragma once

#include <vector>

#include "emberbox/player.h"

/// Turns a player's options, which are text, into calls. Each reports what it cannot apply.
namespace emberbox {

void ApplySettings(const PlayerOptions& options, ModelInstance& instance, Diagnostics& diagnostics);

[[nodiscard]] std::vector<ParamValue> ResolveSettings(const PlayerOptions& options,
                                                      const Effect& effect,
                                                      Diagnostics& diagnostics);

}  // namespace emberbox
