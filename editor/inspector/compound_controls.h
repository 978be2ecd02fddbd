#pragma once

#include "inspector/control.h"

namespace emberbox::editor {

/// Its components side by side.
[[nodiscard]] Control* MakeTuple(const Slot& slot);
/// The control of the alternative that the value is, and a button to change to another.
[[nodiscard]] Control* MakeOneOf(const Slot& slot);

}  // namespace emberbox::editor
