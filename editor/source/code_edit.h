#pragma once

#include <QPlainTextEdit>

namespace emberbox::editor {

/// A text editor with line numbers and indentation that follows. It has no history of its own, and
/// leaves the keys for undo and redo to the window.
class CodeEdit final : public QPlainTextEdit {
 public:
  CodeEdit();

 protected:
  bool event(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void PlaceGutter();
  void PaintGutter();

  QWidget* gutter_;
};

}  // namespace emberbox::editor
