#pragma once

#include <functional>
#include <optional>

#include "inspector/form.h"
#include "panels/panel.h"

class QLabel;
class QScrollArea;

namespace emberbox::editor {

/// A scrolling Form that follows the document. A panel for a model's params is
///
///     new FormPanel(shell.controls(), {.only = {"params", "inputs"}})
class FormPanel : public Panel {
 public:
  /// The object to show, asked after each edit and selection; nothing shows `hint`.
  using Subject = std::function<std::optional<JsonPath>(const Document&)>;

  /// With no subject it shows the file's own fields.
  FormPanel(const Controls& controls, FormOptions options, Subject subject = {},
            const QString& hint = {});

 protected:
  [[nodiscard]] virtual Control* MakeForm(const Slot& slot) const;
  void Subscribe(Document& document) override;
  void Rebuild() override;
  virtual void Refresh();

 private:
  const Controls& controls_;
  FormOptions options_;
  Subject subject_;
  QScrollArea* scroll_;
  QLabel* hint_;
  Control* form_ = nullptr;
};

}  // namespace emberbox::editor
