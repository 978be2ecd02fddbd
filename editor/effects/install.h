#pragma once

#include <memory>

#include "effects/effect_view.h"
#include "shell/shell.h"

/// The parts of the effect editor, each of which adds itself to the window.
namespace emberbox::editor {

void InstallEffects(Shell& shell);

void InstallEffectControls(Controls& controls);
void InstallEmitterList(Shell& shell);
void InstallEffectTimeline(Shell& shell);
void InstallPreviewPanel(Shell& shell);
void InstallSpritePanel(Shell& shell);
void InstallCostPanel(Shell& shell, const std::shared_ptr<EffectView>& view);
void InstallEffectOverlays(Shell& shell, const std::shared_ptr<EffectView>& view);
void InstallEffectGizmos(Shell& shell);
void InstallAttaching(Shell& shell);
void InstallOutputs(Shell& shell);

}  // namespace emberbox::editor
