#pragma once

namespace emberbox::editor {

class Controls;

/// Check boxes for override bits, names whose references follow, and lists to choose a part from.
void AddModelControls(Controls& controls);

}  // namespace emberbox::editor
