#pragma once

#include <QDialog>
#include <filesystem>
#include <optional>

#include "document/document.h"

class QFormLayout;
class QLineEdit;

namespace emberbox::editor {

/// A form that ends with the file to write, and asks before it replaces one.
class OutputDialog final : public QDialog {
 public:
  /// The file is at first the document's name with `ending`, whose extension it keeps.
  OutputDialog(QWidget* parent, const Document& document, const QString& title, const QString& verb,
               const QString& ending);

  [[nodiscard]] QFormLayout& form() const { return *form_; }
  /// Shows it. Nothing if the user cancels.
  [[nodiscard]] std::optional<std::filesystem::path> Ask();

  void accept() override;

 private:
  [[nodiscard]] QString File() const;

  QFormLayout* form_;
  QLineEdit* file_;
  QString folder_;
  QString extension_;
};

}  // namespace emberbox::editor
