#pragma once

#include "inspector/control.h"
#include "inspector/number_field.h"

namespace emberbox::editor {

[[nodiscard]] Control* MakeSwitch(const Slot& slot);
[[nodiscard]] Control* MakeChoice(const Slot& slot);
/// For a number or an expression. One that is usually true or false gets a switch as well.
[[nodiscard]] Control* MakeNumber(const Slot& slot);

/// The range, step, unit and axis that suit a slot.
[[nodiscard]] NumberOptions NumberOptionsFor(const Slot& slot);
/// A field that writes to the slot, a drag as one step. Its owner gives it its values.
[[nodiscard]] NumberField* MakeNumberField(const Slot& slot);

}  // namespace emberbox::editor
