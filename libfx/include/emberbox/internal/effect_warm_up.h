#pragma once

#include "emberbox/effect.h"

namespace emberbox {

/// How many steps of `prewarm` an instance takes at once as it starts.
[[nodiscard]] double WarmUpSteps(const Effect& effect);

}  // namespace emberbox
