#pragma once

#include <cstdint>
#include <optional>

#include "emberbox/anim_overrides.h"
#include "inspector/control.h"

class QCheckBox;

namespace emberbox::editor {

/// The mask that a list of names, a name or a number stands for. Nothing for an expression.
[[nodiscard]] std::optional<std::uint32_t> ReadOverrideBits(const Json& value);

/// `value` with one bit changed, written in the same way: names stay names, and a mask a mask.
[[nodiscard]] Json WithOverrideBit(const Json& value, AnimOverride bit, bool on);

/// A check box for each bit, named by the field's path and the bit: "animOverrides.ArmsDown".
class OverrideBits final : public Control {
 public:
  explicit OverrideBits(Slot place);

  void Refresh() override;
  [[nodiscard]] bool wide() const override { return true; }

 private:
  std::array<QCheckBox*, kAnimOverrideCount> boxes_{};
};

}  // namespace emberbox::editor
