#pragma once

#include "shell/shell.h"

class QMenu;

namespace emberbox::editor {

/// The Animate workspace, and the Inputs panel.
void InstallAnimate(Shell& shell);

namespace animate {

void InstallClipPreview(Shell& shell);
void InstallPoseTools(Shell& shell);
void InstallOnionSkin(Shell& shell);
/// Returns the menu for a right click among keys.
QMenu* InstallKeyCommands(Shell& shell);
void InstallClipList(Shell& shell);
void InstallPosePanel(Shell& shell);
void InstallKeyTimeline(Shell& shell, QMenu* menu);
void InstallGraphPanel(Shell& shell, QMenu* menu);
void InstallInputsPanel(Shell& shell);

}  // namespace animate
}  // namespace emberbox::editor
