#pragma once

#include "emberbox/pack.h"

/// The menus that the window has whatever its features.
namespace emberbox::editor {

class MainWindow;

/// All but its last items, so that features' come before those.
void AddFileCommands(MainWindow& window);
void AddClosingCommands(MainWindow& window);
void AddEditCommands(MainWindow& window);
void AddWindowCommands(MainWindow& window);
void AddHelpCommands(MainWindow& window);

/// Shows the gallery of templates, and opens what is chosen.
void NewDocument(MainWindow& window, AssetKind kind);

}  // namespace emberbox::editor
