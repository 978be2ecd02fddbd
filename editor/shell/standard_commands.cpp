#include "shell/standard_commands.h"

#include <QApplication>
#include <QMenu>
#include <QMessageBox>
#include <QUndoStack>

#include "document/strings.h"
#include "shell/command_palette.h"
#include "shell/command_set.h"
#include "shell/dock_layout.h"
#include "shell/document_tabs.h"
#include "shell/icons.h"
#include "shell/main_window.h"

namespace emberbox::editor {
namespace {

void AddHistoryCommand(MainWindow& window, bool undo) {
  const QString word = undo ? Shell::tr("&Undo") : Shell::tr("&Redo");
  const auto action = std::make_shared<QAction*>();
  *action = window.commands().Add(
      {.id = undo ? "undo" : "redo",
       .menu = "Edit",
       .text = word,
       .icon = MakeIcon(undo ? Icon::kUndo : Icon::kRedo),
       .tool_group = "history"},
      [&window, undo] {
        QUndoStack& history = window.document()->history();
        window.Say((undo ? Shell::tr("Undone: %1") : Shell::tr("Redone: %1"))
                       .arg(undo ? history.undoText() : history.redoText()));
        undo ? history.undo() : history.redo();
      },
      [&window, undo, word, action] {
        const QUndoStack* history =
            window.document() != nullptr ? &window.document()->history() : nullptr;
        const bool possible =
            history != nullptr && (undo ? history->canUndo() : history->canRedo());
        (*action)->setText(
            possible ? word + ' ' + (undo ? history->undoText() : history->redoText()) : word);
        return possible;
      });
  (*action)->setShortcuts(
      undo ? QList<QKeySequence>{Qt::CTRL | Qt::Key_Z}
           : QList<QKeySequence>{Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
}

}  // namespace

void AddEditCommands(MainWindow& window) {
  CommandSet& commands = window.commands();
  AddHistoryCommand(window, true);
  AddHistoryCommand(window, false);
  window.AddSeparator("Edit");
  const auto add = [&](Verb verb, const char* id, const QString& text, const QKeySequence& keys,
                       const QIcon& icon = {}) {
    commands.Add(
        {.id = id, .menu = "Edit", .text = text, .icon = icon, .keys = keys},
        [&window, verb] {
          if (const auto* run = window.commands().FindVerb(verb)) (*run)(*window.document());
        },
        [&commands, verb] { return commands.FindVerb(verb) != nullptr; });
  };
  add(Verb::kCut, "cut", Shell::tr("Cu&t"), QKeySequence::Cut);
  add(Verb::kCopy, "copy", Shell::tr("&Copy"), QKeySequence::Copy);
  add(Verb::kPaste, "paste", Shell::tr("&Paste"), QKeySequence::Paste);
  add(Verb::kDuplicate, "duplicate", Shell::tr("D&uplicate"), Qt::CTRL | Qt::Key_D,
      MakeIcon(Icon::kDuplicate));
  add(Verb::kRename, "rename", Shell::tr("Re&name"), Qt::Key_F2);
  add(Verb::kDelete, "delete", Shell::tr("&Delete"), Qt::Key_Delete, MakeIcon(Icon::kDelete));
  window.AddSeparator("Edit");
  add(Verb::kSelectAll, "select_all", Shell::tr("Select &All"), QKeySequence::SelectAll);
  QObject::connect(qApp, &QApplication::focusChanged, &commands, &CommandSet::Refresh);
}

void AddWindowCommands(MainWindow& window) {
  CommandSet& commands = window.commands();
  const auto turn = [&](const char* id, const QString& text, const QKeySequence& keys, int by) {
    DocumentTabs& tabs = window.tabs();
    commands.Add(
        {.id = id, .menu = "Window", .text = text, .keys = keys},
        [&tabs, by] {
          tabs.setCurrentIndex((tabs.currentIndex() + by + tabs.count()) % tabs.count());
        },
        [&tabs] { return tabs.count() > 1; });
  };
  turn("next_tab", Shell::tr("&Next Tab"), Qt::CTRL | Qt::Key_Tab, 1);
  turn("previous_tab", Shell::tr("&Previous Tab"), Qt::CTRL | Qt::SHIFT | Qt::Key_Tab, -1);
  commands.Add({.id = "reset_layout", .menu = "Window", .text = Shell::tr("&Reset Layout")},
               [&window] { window.docks().Reset(); });
  window.AddSeparator("Window");
}

void AddHelpCommands(MainWindow& window) {
  CommandSet& commands = window.commands();
  commands
      .Add({.id = "find_command",
            .menu = "Help",
            .text = Shell::tr("&Find a Command…"),
            .icon = MakeIcon(Icon::kSearch),
            .tool_group = "end"},
           [&window] { new CommandPalette(window); })
      ->setShortcuts({Qt::CTRL | Qt::Key_K, Qt::CTRL | Qt::SHIFT | Qt::Key_P});
  commands.Add(
      {.id = "mouse_help",
       .menu = "Help",
       .text = Shell::tr("&Mouse and Keys"),
       .keys = QKeySequence::HelpContents},
      [&window] {
        QMessageBox::about(
            &window, Shell::tr("Mouse and Keys"),
            Shell::tr(
                "<table cellpadding=3>"
                "<tr><td><b>Click</b><td>Select; with Ctrl or Shift, select more"
                "<tr><td><b>Drag</b><td>Orbit, or move a handle"
                "<tr><td><b>Right or middle drag</b><td>Pan"
                "<tr><td><b>Wheel</b><td>Zoom"
                "<tr><td><b>Drag a number</b><td>Change it; finer with Shift, coarser with Ctrl"
                "<tr><td><b>Click a number</b><td>Type a value or an expression"
                "<tr><td><b>Escape</b><td>Take a drag back"
                "<tr><td><b>Space</b><td>Play or pause"
                "<tr><td><b>Ctrl+K</b><td>Find any command, and see its key</table>"));
      });
  commands.Add({.id = "about", .menu = "Help", .text = Shell::tr("&About Emberbox")}, [&window] {
    QMessageBox::about(
        &window, Shell::tr("About Emberbox"),
        Shell::tr("<h3>Emberbox %1</h3><p>Box models and particle effects, from editor to "
                  "game.<p>MIT licence. Built with Qt %2.")
            .arg(FromUtf8(Version()), qVersion()));
  });
}

}  // namespace emberbox::editor
