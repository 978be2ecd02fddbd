#pragma once

#include <QDialog>
#include <QTimer>
#include <vector>

#include "shell/shell.h"

class QLineEdit;
class QListWidget;
class QTabBar;

namespace emberbox::editor {

/// Asks what a new model or effect starts from, and its name.
class TemplateGallery final : public QDialog {
 public:
  TemplateGallery(Shell& shell, AssetKind kind);

  [[nodiscard]] AssetKind kind() const;
  /// Null for an empty one.
  [[nodiscard]] const converters::AssetSource* source() const;
  [[nodiscard]] QString name() const;

 private:
  void AddItem(const QString& text, AssetKind kind, int source);
  void Filter();
  void DrawThumbnail();

  Shell& shell_;
  std::vector<converters::AssetSource> sources_;
  QTabBar* kinds_;
  QLineEdit* search_;
  QListWidget* list_;
  QLineEdit* name_;
  QTimer idle_;  // One thumbnail at a time keeps the dialog responsive.
};

}  // namespace emberbox::editor
