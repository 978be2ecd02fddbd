#pragma once

#include "viewport/overlay.h"

/// What the viewport draws to show where things are.
namespace emberbox::editor {

/// The block that a model stands on, ruled in pixels, with a mark on its front edge.
void AddGround(Overlay& overlay);

/// A grid behind everything, for an orthographic view that sees the ground edge on.
void AddBackdrop(Overlay& overlay);

/// The three axes, small, in the bottom left corner. A model's file has Y down and Z backwards.
void AddCompass(Overlay& overlay, bool model_space);

}  // namespace emberbox::editor
