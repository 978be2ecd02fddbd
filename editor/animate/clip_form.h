#pragma once

#include <utility>

#include "animate/session.h"
#include "inspector/form_panel.h"

namespace emberbox::editor::animate {

/// A form whose subject may also depend on the current clip and the selected keys.
class ClipForm : public FormPanel {
 public:
  using FormPanel::FormPanel;

  [[nodiscard]] static std::optional<JsonPath> OfClip(const Document& document) {
    const std::string clip = CurrentClip(document);
    return clip.empty() ? std::nullopt : std::optional(ClipPath(clip));
  }

 private:
  void Subscribe(Document& document) override {
    FormPanel::Subscribe(document);
    Follow(document, &Document::StateChanged, [this] { Refresh(); });
  }
};

}  // namespace emberbox::editor::animate
