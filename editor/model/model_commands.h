#pragma once

#include <string>

#include "shell/shell.h"

namespace emberbox::editor {

/// The Model menu, the viewport's tools for models, and the panels that go with them.
void InstallModel(Shell& shell);

/// One step of undo, after which it is still selected, hidden and locked as it was. False if the
/// name was refused.
bool RenameNode(Document& document, const JsonPath& path, const std::string& name);

}  // namespace emberbox::editor
