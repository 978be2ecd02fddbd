#pragma once

#include <string>

#include "emberbox/model_pose.h"
#include "model/nodes.h"

namespace emberbox::editor {

/// Hangs nodes from `parent`, or parts with "" from the top, and changes their fields so that at
/// rest they are where they were. Parts go before their new sibling `before`, or last. A box keeps
/// its size in pixels, even on a part of another scale.
void ReparentNodes(Edit& edit, const ModelPose& pose, const Selection& selection,
                   const std::string& parent, const std::string& before = {});

}  // namespace emberbox::editor
