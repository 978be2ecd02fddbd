#pragma once

#include <QIcon>
#include <QKeySequence>
#include <QMainWindow>
#include <QString>
#include <cstdint>
#include <functional>

#include "document/document.h"
#include "document/job.h"

class QAction;

namespace emberbox::editor {

class Controls;
class Panel;
class ViewArea;

/// A set of panels and tools for one job. A model has the first three, and an effect the last.
enum Workspace : std::uint8_t {
  kModelSpace = 1,
  kPaintSpace = 2,
  kAnimateSpace = 4,
  kEffectSpace = 8,
};
/// Any of them, joined with `|`.
using Workspaces = unsigned;
inline constexpr Workspaces kModelSpaces = kModelSpace | kPaintSpace | kAnimateSpace;
inline constexpr Workspaces kAllSpaces = kModelSpaces | kEffectSpace;

/// Where a panel starts. Those that share a place are tabs, the lowest `order` in front.
enum class Place : std::uint8_t {
  kLeft,        ///< About 250 px wide: what there is.
  kLeftLower,   ///< Under it.
  kRight,       ///< About 320 px wide: the inspector, whose order is 0, and other forms.
  kRightLower,  ///< Under it.
  kBottom,      ///< Under the view, between the sides: timelines.
  kBeside,      ///< A large canvas that shares the middle with the view.
};

struct PanelInfo {
  QString id;  ///< The dock's object name is this and "_dock".
  QString title;
  Place place = Place::kRight;
  Workspaces workspaces = kAllSpaces;  ///< Where it is open at first.
  int order = 10;
};

/// Something that the user can do: from a menu, the command palette, and perhaps a key or a button.
struct Command {
  QString id;    ///< The object name of its action and its button.
  QString menu;  ///< "Model", or "View/Look From". File, Edit, View, Window and Help exist.
  QString text;
  QIcon icon;
  QKeySequence keys;
  /// Elsewhere it is hidden, so other workspaces can use its key.
  Workspaces workspaces = kAllSpaces;
  /// A button on the tool bar. Those of one group stand together.
  QString tool_group;
  QString help;  ///< A sentence for the tip.
  /// These are called only with a document that has an asset. Without one it is disabled.
  std::function<void(Document&)> run;
  std::function<bool(const Document&)> enabled;
  std::function<bool(const Document&)> checked;  ///< If set, it is a switch or one of a choice.
};

/// The items of the Edit menu whose meaning depends on where the user is.
enum class Verb : std::uint8_t { kCut, kCopy, kPaste, kDuplicate, kDelete, kRename, kSelectAll };

/// The window, as features see it. Each has a function `void InstallX(Shell&)`, which is called
/// from shell/features.cpp and adds its panels, commands and controls.
class Shell : public QMainWindow {
  Q_OBJECT

 public:
  /// Docks a panel, takes it over, and keeps it on the current document. While it is out of sight
  /// it has none, so it costs nothing; nor has it one of a kind that its workspaces do not edit.
  virtual void AddPanel(const PanelInfo& info, Panel* panel) = 0;
  /// Keeps a panel that is placed by other means on the current document, always.
  virtual void Track(Panel* panel) = 0;
  /// Puts a strip directly under the view, such as the transport. Track it if it is a Panel.
  virtual void AddViewBar(QWidget* bar, Workspaces workspaces) = 0;
  /// Puts a widget on the tool bar, such as a brush size.
  virtual void AddToolWidget(QWidget* widget, const QString& group, Workspaces workspaces) = 0;
  virtual QAction* AddCommand(Command command) = 0;
  virtual void AddSeparator(const QString& menu) = 0;
  /// Says what a verb does while the focus is in `scope`, or with null anywhere else in those
  /// workspaces. Text fields keep their own meanings.
  virtual void AddVerb(Verb verb, QWidget* scope, Workspaces workspaces,
                       std::function<void(Document&)> run) = 0;
  /// Offers it each file that is dropped on the window, before that is opened. True if it took it.
  virtual void AddDropHandler(std::function<bool(const QString& path, QPoint global)> take) = 0;
  /// Asks `enabled` and `checked` again. A command, an edit, a selection and StateChanged do too.
  virtual void RefreshCommands() = 0;

  /// Null while there is none.
  [[nodiscard]] virtual Document* document() const = 0;
  [[nodiscard]] virtual std::vector<Document*> documents() const = 0;
  [[nodiscard]] virtual Workspace workspace() const = 0;
  [[nodiscard]] virtual ViewArea& view() const = 0;
  [[nodiscard]] virtual Controls& controls() const = 0;
  [[nodiscard]] virtual const LoadOptions& load_options() const = 0;

  /// Ignored if the document is of the other kind.
  virtual void SetWorkspace(Workspace workspace) = 0;
  /// Opens a panel and brings it to the front.
  virtual void ShowPanel(const QString& id) = 0;
  /// A file gets a tab. A folder or a pack fills the library, and shows its first asset.
  virtual void Open(const QString& path) = 0;
  /// The tab of a `glance` is taken over by the next one, unless it has been edited.
  virtual Document& OpenAsset(const Location& location, bool glance) = 0;
  /// Shows a few words in the status line for a while.
  virtual void Say(const QString& message) = 0;
  /// Runs `work` on another thread, with progress and a cancel button in the status line. It must
  /// touch no document or widget. Then, unless it was cancelled, shows the job's problems and calls
  /// `done` on this thread if there was no error.
  virtual void RunJob(const QString& title, std::function<void(Job&)> work,
                      std::function<void()> done = {}) = 0;

 Q_SIGNALS:
  /// A document that is being closed outlives this signal.
  void DocumentChanged(emberbox::editor::Document* document);
  void WorkspaceChanged(emberbox::editor::Workspace workspace);
};

}  // namespace emberbox::editor
