#pragma once

#include <memory>

#include "shell/shell.h"
#include "viewport/tool.h"

namespace emberbox::editor {

/// The View menu, and its buttons.
void InstallView(Shell& shell);

/// Adds a tool to the viewport, and the command that chooses it. Leave `run` and `checked` empty.
QAction* AddViewportTool(Shell& shell, Command command, std::unique_ptr<ViewportTool> tool);

}  // namespace emberbox::editor
