#pragma once

namespace emberbox::editor {

class Shell;

/// Adds every panel, tool and control that is not the shell's own.
void InstallFeatures(Shell& shell);

}  // namespace emberbox::editor
