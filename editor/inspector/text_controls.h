#pragma once

#include "inspector/control.h"

namespace emberbox::editor {

/// A line of text, with a list of what it may name or a button to find a file.
[[nodiscard]] Control* MakeText(const Slot& slot);
[[nodiscard]] Control* MakeScript(const Slot& slot);

}  // namespace emberbox::editor
