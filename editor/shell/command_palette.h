#pragma once

#include <QFrame>
#include <vector>

class QLineEdit;
class QMainWindow;
class QTreeWidget;

namespace emberbox::editor {

/// Finds any item of the window's menus by a few letters of its name, and runs it. It deletes
/// itself when it closes.
class CommandPalette final : public QFrame {
 public:
  explicit CommandPalette(QMainWindow& window);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Entry {
    QString menu;
    QAction* action;
  };

  void Collect(const QList<QAction*>& actions, const QString& menu);
  void Filter();
  void Run();

  std::vector<Entry> entries_;
  QLineEdit* search_;
  QTreeWidget* list_;
};

}  // namespace emberbox::editor
