#pragma once

#include <QImage>
#include <QObject>
#include <QTemporaryDir>
#include <QTest>
#include <functional>
#include <memory>

#include "shell/main_window.h"

namespace emberbox::editor {

/// The base of a Qt Test that drives the editor. Each test function gets a shown, active window of
/// 1366x768 and an empty folder. End the file with EMBERBOX_EDITOR_TEST(Class) and its ".moc".
class EditorFixture : public QObject {
  Q_OBJECT

 public:
  /// Sets up the application as the editor does, with settings and recovery files of its own.
  static int Main(int argc, char** argv, const std::function<QObject*()>& make);

 protected Q_SLOTS:
  void init();
  void cleanup();

 protected:
  [[nodiscard]] MainWindow& window() const { return *window_; }
  [[nodiscard]] Document& document() const { return *window_->document(); }
  [[nodiscard]] std::string Text() const { return std::string(document().text()); }
  /// The value at `path` as one line of JSON.
  [[nodiscard]] QString JsonAt(const JsonPath& path) const;

  /// Files in the test's folder. Write replaces by rename, as most programs save.
  [[nodiscard]] QString Path(const QString& name) const { return folder_->filePath(name); }
  void Write(const QString& name, const QByteArray& bytes) const;
  [[nodiscard]] QByteArray Read(const QString& name) const;
  /// Opens it, paused.
  Document& Open(const QString& name);
  /// Goes through File ▸ New: "Empty model", "Empty effect", or a shipped asset's name.
  Document& New(const QString& template_name, const QString& name = "untitled");
  /// Presses Ctrl+S, and answers with this file if there is a dialog.
  void SaveAs(const QString& name);

  /// By object name, or the first such widget within that, preferring one that is visible. A
  /// control's is its path: "parts.head.pos[1]".
  template <typename Widget = QWidget>
  [[nodiscard]] Widget& Find(const QString& name) const {
    return *static_cast<Widget*>(
        FindWidget(name, [](QWidget* widget) { return dynamic_cast<Widget*>(widget) != nullptr; }));
  }
  void Click(const QString& name) const;
  /// Clicks the text or number field of that name, or in it, types over it and presses Enter.
  void Type(const QString& name, const QString& text) const;
  /// To whatever has the focus, so shortcuts work.
  void Keys(const QKeySequence& keys) const;
  /// Triggers a command by its id, as its menu item would.
  void Run(const QString& id) const;
  static void Drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {},
                   Qt::MouseButton button = Qt::LeftButton);

  /// Call these before what opens a modal dialog; they are used in order. One that is left over
  /// fails the test, as does a dialog that has no answer.
  void OnDialog(std::function<void(QWidget& dialog)> answer);
  void AnswerButton(const QString& text);
  void AnswerFile(const QString& name);
  void WaitForJobs() const;
  /// Handles what is pending, and makes the window active again after a dialog.
  void Settle() const;

  /// Saves a picture of the window as NAME.png in $EMBERBOX_SHOTS, if that is set.
  void Shot(const QString& name) const;

 private:
  [[nodiscard]] QWidget* FindWidget(const QString& name,
                                    const std::function<bool(QWidget*)>& fits) const;
  void AnswerDialog();

  std::unique_ptr<QTemporaryDir> folder_;
  std::unique_ptr<MainWindow> window_;
  std::vector<std::function<void(QWidget&)>> answers_;
  std::vector<QWidget*> answering_;
};

}  // namespace emberbox::editor

// NOLINTBEGIN(bugprone-macro-parentheses): it names a type.
#define EMBERBOX_EDITOR_TEST(Class)                                                     \
  int main(int argc, char** argv) {                                                     \
    return emberbox::editor::EditorFixture::Main(argc, argv, [] { return new Class; }); \
  }
// NOLINTEND(bugprone-macro-parentheses)
