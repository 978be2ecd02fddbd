#pragma once

#include "effects/kind_control.h"

namespace emberbox::editor {

/// Edits a Color in any of its forms.
class ColorControl final : public KindControl {
 public:
  /// `hex_only` is for an entry of the colour table, which has no other form.
  ColorControl(Slot slot, Access access, bool hex_only = false);

 private:
  [[nodiscard]] std::string LayoutOf(const Json& value) const override;
  void Build(const Json& value) override;
  void FillMenu(QMenu& menu, const Json& value) override;
  [[nodiscard]] KindControl* MakeNested(Slot slot, Access access) const override;

  void BuildSolid();
  void BuildGradient();
  void AddName(const Access& name);
  void AddColor(const QString& label, const std::string& key);

  bool hex_only_;
};

}  // namespace emberbox::editor
