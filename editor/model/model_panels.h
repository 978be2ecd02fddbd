#pragma once

namespace emberbox::editor {

class Shell;

/// The panels for params, `mapTex` names, override bits and skin boxes.
void AddModelPanels(Shell& shell);

}  // namespace emberbox::editor
