#pragma once

#include "inspector/form_panel.h"

namespace emberbox::editor {

/// The form of what is selected, or of the file if nothing is, under a trail that leads back up.
class InspectorPanel final : public FormPanel {
 public:
  explicit InspectorPanel(const Controls& controls);

 private:
  [[nodiscard]] Control* MakeForm(const Slot& slot) const override {
    return slot.controls->Make(slot);
  }
  void Refresh() override;

  QLabel* trail_;
};

}  // namespace emberbox::editor
