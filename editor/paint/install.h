#pragma once

namespace emberbox::editor {

class Shell;

/// The Paint workspace, and the paint tools for an effect's sprites.
void InstallPaint(Shell& shell);

}  // namespace emberbox::editor
