#include "shell/command_set.h"

#include <QApplication>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>
#include <algorithm>
#include <ranges>
#include <utility>

#include "shell/icons.h"

namespace emberbox::editor {

CommandSet::CommandSet(Shell& shell) : shell_(shell), bar_(new QToolBar) {
  for (const char* name : {"Help", "Window", "File", "Edit", "View"}) Menu(name);
  bar_->setObjectName("tool_bar");
  bar_->setMovable(false);
  bar_->setIconSize({18, 18});
  bar_->toggleViewAction()->setVisible(false);
  auto* stretch = new QWidget;
  stretch->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar_end_ = bar_->addWidget(stretch);
  shell.addToolBar(bar_);
}

QMenu& CommandSet::Menu(const QString& path) {
  const QString key = QString(path).remove('&');
  if (const auto found = menus_.find(key); found != menus_.end()) return *found->second;
  if (path.contains('/'))
    return *(menus_[key] = Menu(path.section('/', 0, -2)).addMenu(path.section('/', -1)));
  auto* menu = new QMenu('&' + key, &shell_);
  const auto last = menus_.find(key == "Window" ? "Help" : "Window");
  shell_.menuBar()->insertMenu(last != menus_.end() ? last->second->menuAction() : nullptr, menu);
  return *(menus_[key] = menu);
}

QAction* CommandSet::Add(Command command) {
  const auto run = command.run;
  const auto enabled = command.enabled;
  return Add(
      std::move(command), [this, run] { run(*shell_.document()); },
      [this, enabled] {
        const Document* document = shell_.document();
        return document != nullptr && document->asset() != nullptr &&
               (!enabled || enabled(*document));
      });
}

QAction* CommandSet::Add(Command command, std::function<void()> run,
                         std::function<bool()> enabled) {
  auto* action = new QAction(command.icon, command.text, &shell_);
  action->setObjectName(command.id);
  action->setShortcut(command.keys);
  action->setStatusTip(command.help);
  action->setCheckable(command.checked != nullptr);
  action->setIconVisibleInMenu(!action->isCheckable());
  connect(action, &QAction::triggered, this, [this, run = std::move(run)] {
    // What has been typed in a field counts before a key such as Ctrl+S acts.
    if (auto* field = qobject_cast<QLineEdit*>(QApplication::focusWidget());
        field != nullptr && field->isModified()) {
      field->clearFocus();
    }
    run();
    Refresh();
  });
  if (command.menu.isEmpty()) {
    shell_.addAction(action);
  } else {
    Menu(command.menu).addAction(action);
  }
  if (!command.tool_group.isEmpty()) {
    QToolButton* button = MakeToolButton(action);
    button->setIconSize(bar_->iconSize());
    AddToolWidget(button, command.tool_group, command.workspaces);
  }
  entries_.push_back({std::move(command), action, std::move(enabled)});
  return action;
}

void CommandSet::AddToolWidget(QWidget* widget, const QString& group, Workspaces workspaces) {
  QAction*& separator = separators_[group];
  if (separator == nullptr && group != "end") separator = bar_->insertSeparator(bar_end_);
  tools_.push_back({group, workspaces, bar_->insertWidget(separator, widget)});
}

void CommandSet::AddVerb(Verb verb, QWidget* scope, Workspaces workspaces,
                         std::function<void(Document&)> run) {
  meanings_.push_back({verb, scope, workspaces, std::move(run)});
}

const std::function<void(Document&)>* CommandSet::FindVerb(Verb verb) const {
  if (shell_.document() == nullptr || shell_.document()->asset() == nullptr) return nullptr;
  for (const QWidget* scope = shell_.focusWidget();; scope = scope->parentWidget()) {
    for (const Meaning& meaning : meanings_) {
      const bool applies = (meaning.workspaces & shell_.workspace()) != 0;
      if (meaning.verb == verb && meaning.scope == scope && applies) return &meaning.run;
    }
    if (scope == nullptr) return nullptr;
  }
}

void CommandSet::Refresh() {
  const Document* document = shell_.document();
  const bool has_asset = document != nullptr && document->asset() != nullptr;
  for (const Entry& entry : entries_) {
    const bool here = (entry.command.workspaces & shell_.workspace()) != 0;
    entry.action->setVisible(here);
    entry.action->setEnabled(here && (!entry.enabled || entry.enabled()));
    if (entry.command.checked)
      entry.action->setChecked(here && has_asset && entry.command.checked(*document));
  }
  RefreshBars();
}

void CommandSet::RefreshBars() {
  std::map<QString, bool> groups;
  for (const Tool& tool : tools_) {
    tool.place->setVisible((tool.workspaces & shell_.workspace()) != 0);
    groups[tool.group] |= tool.place->isVisible();
  }
  for (const auto& [group, separator] : separators_) {
    if (separator != nullptr) separator->setVisible(groups[group]);
  }
  // A submenu sorts after its parent, and so is settled first.
  for (const auto& entry : std::views::reverse(menus_)) {
    entry.second->menuAction()->setVisible(std::ranges::any_of(
        entry.second->actions(),
        [](const QAction* action) { return action->isVisible() && !action->isSeparator(); }));
  }
}

}  // namespace emberbox::editor
