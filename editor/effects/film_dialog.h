#pragma once

#include "shell/shell.h"

namespace emberbox::editor {

/// These ask how and where, and then draw the document's asset on another thread, as it is now
/// previewed.
void BakeFlipbook(Shell& shell, Document& document);
void RecordGif(Shell& shell, Document& document);

}  // namespace emberbox::editor
