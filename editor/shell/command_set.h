#pragma once

#include <QObject>
#include <functional>
#include <map>
#include <vector>

#include "shell/shell.h"

class QMenu;
class QToolBar;

namespace emberbox::editor {

/// The window's menus and tool bar. It keeps their items shown, enabled and ticked.
class CommandSet final : public QObject {
 public:
  explicit CommandSet(Shell& shell);

  /// Makes it if need be. New menus come before Window and Help.
  QMenu& Menu(const QString& path);
  QAction* Add(Command command);
  /// For what needs no asset: `command.run` is unused, and with no `enabled` it always is.
  QAction* Add(Command command, std::function<void()> run, std::function<bool()> enabled = {});
  void AddToolWidget(QWidget* widget, const QString& group, Workspaces workspaces);
  void AddVerb(Verb verb, QWidget* scope, Workspaces workspaces,
               std::function<void(Document&)> run);
  /// What the verb does where the focus now is; null if nothing.
  [[nodiscard]] const std::function<void(Document&)>* FindVerb(Verb verb) const;
  void Refresh();

 private:
  struct Entry {
    Command command;
    QAction* action;
    std::function<bool()> enabled;
  };
  struct Tool {
    QString group;
    Workspaces workspaces;
    QAction* place;
  };
  struct Meaning {
    Verb verb;
    QWidget* scope;
    Workspaces workspaces;
    std::function<void(Document&)> run;
  };

  void RefreshBars();

  Shell& shell_;
  QToolBar* bar_;
  QAction* bar_end_;  // The stretch before the group "end".
  std::map<QString, QMenu*> menus_;
  std::map<QString, QAction*> separators_;  // Each ends its group.
  std::vector<Entry> entries_;
  std::vector<Tool> tools_;
  std::vector<Meaning> meanings_;
};

}  // namespace emberbox::editor
