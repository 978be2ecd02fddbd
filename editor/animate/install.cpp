#include "animate/install.h"

namespace emberbox::editor {

void InstallAnimate(Shell& shell) {
  animate::InstallClipPreview(shell);
  animate::InstallPoseTools(shell);
  shell.AddSeparator("Animate");
  QMenu* key_menu = animate::InstallKeyCommands(shell);
  animate::InstallOnionSkin(shell);
  animate::InstallClipList(shell);
  animate::InstallPosePanel(shell);
  animate::InstallKeyTimeline(shell, key_menu);
  animate::InstallGraphPanel(shell, key_menu);
  animate::InstallInputsPanel(shell);
}

}  // namespace emberbox::editor
