#pragma once

#include <QString>

#include "emberbox/player.h"

namespace emberbox::editor {

/// One line of sizes: a model's parts and faces, or particles in all and by layer.
[[nodiscard]] QString DebugLine(const Player& player);

}  // namespace emberbox::editor
