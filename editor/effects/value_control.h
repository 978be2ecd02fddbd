#pragma once

#include "effects/kind_control.h"

namespace emberbox::editor {

/// Edits a Value as a constant, a range, a curve, an expression, or one of those for each axis.
class ValueControl final : public KindControl {
 public:
  /// With as many components as the slot's field has. That may also be a tuple of values.
  explicit ValueControl(const Slot& slot);
  /// With one.
  ValueControl(Slot slot, Access access)
      : ValueControl(std::move(slot), std::move(access), 1, false) {}

 private:
  ValueControl(Slot slot, Access access, std::size_t width, bool vector);

  [[nodiscard]] std::string LayoutOf(const Json& value) const override;
  void Build(const Json& value) override;
  void FillMenu(QMenu& menu, const Json& value) override;
  [[nodiscard]] KindControl* MakeNested(Slot slot, Access access) const override;

  void BuildComponents(const Json& value);
  void BuildRange(const Json& value);
  void BuildCurve();
  [[nodiscard]] bool is_tuple() const { return slot().type->kind == format::Kind::kTuple; }
  [[nodiscard]] std::size_t AxesOf(const Json& value) const;
  [[nodiscard]] bool ShowsAxes(const Json& value) const;
  [[nodiscard]] bool FitsOneLine(const Json& value) const;
  [[nodiscard]] NumberOptions Numbers() const;

  std::size_t width_;
  bool vector_;
  bool apart_ = false;  // The user asked for a row for each part.
};

}  // namespace emberbox::editor
