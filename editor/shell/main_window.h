#pragma once

#include <QTimer>
#include <memory>
#include <vector>

#include "inspector/control.h"
#include "shell/shell.h"

class QDockWidget;
class QLabel;
class QSplitter;
class QBoxLayout;

namespace emberbox::editor {

class CommandSet;
class DockLayout;
class DocumentTabs;
class JobBar;
class LibraryPanel;
class Recovery;
class StatusLine;

/// Puts the parts of the shell together, and keeps each one on the current document.
class MainWindow final : public Shell {
 public:
  explicit MainWindow(LoadOptions options = {});
  ~MainWindow() override;

  /// Takes up the size and layouts of last time, and saves them on closing. Call it before show().
  void Remember(bool size_too);
  /// Offers back what a crash left in `folder`, and from then on keeps unsaved work there.
  void StartRecovery(const QString& folder);
  void ShowSamples();

  [[nodiscard]] DocumentTabs& tabs() const { return *tabs_; }
  [[nodiscard]] LibraryPanel& library() const { return *library_; }
  [[nodiscard]] CommandSet& commands() const { return *commands_; }
  [[nodiscard]] DockLayout& docks() const { return *docks_; }
  [[nodiscard]] bool busy() const;

  void AddPanel(const PanelInfo& info, Panel* panel) override;
  void Track(Panel* panel) override;
  void AddViewBar(QWidget* bar, Workspaces workspaces) override;
  void AddToolWidget(QWidget* widget, const QString& group, Workspaces workspaces) override;
  QAction* AddCommand(Command command) override;
  void AddSeparator(const QString& menu) override;
  void AddVerb(Verb verb, QWidget* scope, Workspaces workspaces,
               std::function<void(Document&)> run) override;
  void AddDropHandler(std::function<bool(const QString& path, QPoint global)> take) override;
  void RefreshCommands() override;

  [[nodiscard]] Document* document() const override;
  [[nodiscard]] std::vector<Document*> documents() const override;
  [[nodiscard]] Workspace workspace() const override { return workspace_; }
  [[nodiscard]] ViewArea& view() const override { return *view_; }
  [[nodiscard]] Controls& controls() const override { return *controls_; }
  [[nodiscard]] const LoadOptions& load_options() const override { return options_; }

  void SetWorkspace(Workspace workspace) override;
  void ShowPanel(const QString& id) override;
  void Open(const QString& path) override;
  Document& OpenAsset(const Location& location, bool glance) override;
  void Say(const QString& message) override;
  void RunJob(const QString& title, std::function<void(Job&)> work,
              std::function<void()> done = {}) override;

 protected:
  void showEvent(QShowEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void AddMiddle();
  void AddWorkspaceSwitch();
  void AddDock(const PanelInfo& info, QWidget* content, Panel* panel);
  void Adopt(Document& document);
  void Show(Document* document);
  void ShowStatus();
  void Enter(Workspace workspace);

  LoadOptions options_;
  std::unique_ptr<Controls> controls_;
  DocumentTabs* tabs_;
  ViewArea* view_;
  LibraryPanel* library_;
  StatusLine* status_;
  QSplitter* middle_;
  QBoxLayout* view_column_;
  QWidget* start_page_ = nullptr;
  std::unique_ptr<CommandSet> commands_;
  std::unique_ptr<DockLayout> docks_;
  std::unique_ptr<Recovery> recovery_;
  std::vector<Panel*> tracked_;
  std::vector<std::pair<QWidget*, Workspaces>> bars_;
  std::vector<std::function<bool(const QString&, QPoint)>> drop_handlers_;
  Workspace workspace_ = kModelSpace;
  Workspace model_workspace_ = kModelSpace;  // To go back to after an effect.
  bool remembers_ = false;
  std::unique_ptr<QObject> link_;  // Holds the connections to the current document.
};

}  // namespace emberbox::editor
