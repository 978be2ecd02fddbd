#pragma once

#include <string>

#include "model/nodes.h"

/// Mirroring is across X = 0 of the frame that a node is written in, which for a part on a centred
/// body is the middle of the creature. The texture is mirrored with it.
namespace emberbox::editor {

/// "rightLeg" for "leftLeg", "ear_l" for "ear_r", "Hand.L" for "Hand.R". Empty if it has no side.
[[nodiscard]] std::string TwinName(const std::string& name);

/// Turns the nodes, and all that they carry, into their mirror images.
void FlipNodes(Edit& edit, const Selection& selection);

/// Adds their mirror images, on the twin of their part if it has one, and selects those. A part
/// whose twin exists makes that its mirror image again.
void MirrorNodes(Edit& edit, const Selection& selection);

}  // namespace emberbox::editor
