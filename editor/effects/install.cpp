#include "effects/install.h"

namespace emberbox::editor {

void InstallEffects(Shell& shell) {
  const auto view = std::make_shared<EffectView>();
  InstallEffectControls(shell.controls());
  InstallEmitterList(shell);
  InstallEffectTimeline(shell);
  InstallPreviewPanel(shell);
  InstallSpritePanel(shell);
  InstallCostPanel(shell, view);
  InstallEffectGizmos(shell);
  InstallEffectOverlays(shell, view);
  InstallAttaching(shell);
  InstallOutputs(shell);
}

}  // namespace emberbox::editor
