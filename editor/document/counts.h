#pragma once

#include <QString>
#include <cstddef>
#include <vector>

#include "emberbox/player.h"

namespace emberbox::editor {

/// Live particles of each of the effect's emitters, in the order of Effect::emitters().
[[nodiscard]] std::vector<std::size_t> LiveCounts(const Player& player);

/// One line of sizes: a model's parts and faces, or particles in all and by layer.
[[nodiscard]] QString DebugLine(const Player& player);

}  // namespace emberbox::editor
