#pragma once

namespace emberbox::editor {

class Shell;

/// The UV menu.
void AddUvCommands(Shell& shell);

}  // namespace emberbox::editor
