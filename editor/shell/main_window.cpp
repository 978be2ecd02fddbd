#include "shell/main_window.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDockWidget>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QSplitter>
#include <QStatusBar>
#include <QToolButton>
#include <QUndoStack>
#include <QUrl>
#include <QtEvents>
#include <algorithm>

#include "document/recovery.h"
#include "document/storage.h"
#include "document/strings.h"
#include "inspector/inspector_panel.h"
#include "panels/library_panel.h"
#include "panels/widgets.h"
#include "shell/command_set.h"
#include "shell/dock_layout.h"
#include "shell/document_tabs.h"
#include "shell/features.h"
#include "shell/icons.h"
#include "shell/job_bar.h"
#include "shell/recent_files.h"
#include "shell/saving.h"
#include "shell/standard_commands.h"
#include "shell/start_page.h"
#include "shell/status_line.h"
#include "source/problems_panel.h"
#include "source/source_panel.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

/// A menu bar asks its corner's size only once, and the buttons in this one come and go.
class Corner final : public QWidget {
  [[nodiscard]] QSize sizeHint() const override {
    return {fontMetrics().averageCharWidth() * 50, fontMetrics().height() + 12};
  }
};

}  // namespace

MainWindow::MainWindow(LoadOptions options)
    : options_(std::move(options)),
      controls_(std::make_unique<Controls>()),
      tabs_(new DocumentTabs(options_)),
      view_(new ViewArea),
      library_(new LibraryPanel(
          options_, [this](Player& player, int side) { return view_->Thumbnail(player, side); })),
      status_(new StatusLine(*this)),
      middle_(new QSplitter),
      view_column_(Stack(new QWidget(middle_))),
      commands_(std::make_unique<CommandSet>(*this)),
      docks_(std::make_unique<DockLayout>(*this, *middle_)),
      tracked_{view_, status_} {
  setWindowIcon(MakeIcon(Icon::kApplication));
  setAcceptDrops(true);
  resize(1366, 768);
  AddMiddle();
  statusBar()->setSizeGripEnabled(false);
  statusBar()->addPermanentWidget(status_);

  AddFileCommands(*this);
  AddEditCommands(*this);
  AddWorkspaceSwitch();
  AddWindowCommands(*this);
  AddPanel({"inspector", tr("Inspector"), Place::kRight, kAllSpaces, 0},
           new InspectorPanel(*controls_));
  InstallFeatures(*this);
  AddDock({"library", tr("Library"), Place::kLeftLower, kModelSpace | kEffectSpace, 20}, library_,
          nullptr);
  InstallProblems(*this);
  InstallSource(*this);
  AddClosingCommands(*this);
  AddHelpCommands(*this);

  tabs_->may_close = [this](Document& document) { return ConfirmClose(*this, document); };
  connect(tabs_, &DocumentTabs::Opened, this, &MainWindow::Adopt);
  connect(tabs_, &DocumentTabs::Closing, this, [this](const Document& document) {
    if (recovery_) recovery_->Forget(document);
  });
  connect(tabs_, &DocumentTabs::CurrentDocumentChanged, this, &MainWindow::Show);
  connect(library_, &LibraryPanel::Chosen, this,
          [this](const Location& location, bool glance) { OpenAsset(location, glance); });
  ShowSamples();
  Show(nullptr);
  view_->setFocus();
}

// The panels let go of the document before the tabs destroy it.
MainWindow::~MainWindow() {
  link_.reset();
  docks_->SetDocument(nullptr);
  for (Panel* panel : tracked_) panel->SetDocument(nullptr);
  Q_EMIT DocumentChanged(nullptr);
  tabs_->disconnect(this);
  hide();  // While all that hears of it is still here.
}

void MainWindow::AddMiddle() {
  auto* stage = new QGridLayout;
  start_page_ = new StartPage(*this);
  stage->addWidget(view_, 0, 0);
  stage->addWidget(start_page_, 0, 0);  // The view stays under it, to draw thumbnails.
  view_column_->setSpacing(0);
  view_column_->addLayout(stage, 1);
  middle_->setChildrenCollapsible(false);
  middle_->setHandleWidth(3);
  auto* strip = new QWidget;
  strip->setObjectName("tab_strip");
  Across(strip)->addWidget(tabs_);
  setCentralWidget(new QWidget);
  QBoxLayout* column = Stack(centralWidget());
  column->setSpacing(0);
  column->addWidget(strip);
  column->addWidget(middle_, 1);
}

void MainWindow::AddWorkspaceSwitch() {
  auto* corner = new Corner;
  QBoxLayout* row = Across(corner);
  row->setSpacing(0);
  row->addStretch();
  const auto add = [&](Workspace workspace, const char* id, const QString& text, Qt::Key key) {
    const Workspaces family = workspace == kEffectSpace ? Workspaces{kEffectSpace} : kModelSpaces;
    QAction* action = AddCommand(
        {.id = id,
         .menu = "Window",
         .text = text,
         .keys = Qt::ALT | key,
         .workspaces = family,
         .run = [this, workspace](Document&) { SetWorkspace(workspace); },
         .checked = [this, workspace](const Document&) { return workspace_ == workspace; }});
    QToolButton* button = MakeToolButton(action);
    button->setProperty("role", "workspace");
    row->addWidget(button);
    bars_.emplace_back(button, family);
  };
  add(kModelSpace, "model_space", tr("Model"), Qt::Key_1);
  add(kPaintSpace, "paint_space", tr("Paint"), Qt::Key_2);
  add(kAnimateSpace, "animate_space", tr("Animate"), Qt::Key_3);
  add(kEffectSpace, "effect_space", tr("Effect"), Qt::Key_1);
  AddSeparator("Window");
  menuBar()->setCornerWidget(corner);
}

void MainWindow::AddDock(const PanelInfo& info, QWidget* content, Panel* panel) {
  QDockWidget* dock = docks_->Add(info, content, panel);
  QAction* action = commands_->Add(
      {.id = info.id + "_panel",
       .menu = "Window",
       .text = info.title,
       .workspaces = info.workspaces == 0
                         ? kAllSpaces
                         : (info.workspaces & kEffectSpace) |
                               ((info.workspaces & kModelSpaces) != 0 ? kModelSpaces : 0)},
      [this, dock, id = info.id] {
        dock->visibleRegion().isEmpty() ? ShowPanel(id) : dock->hide();
      });
  action->setCheckable(true);
  const auto tick = [dock, action] { action->setChecked(!dock->isHidden()); };
  connect(dock->toggleViewAction(), &QAction::toggled, action, tick);
  connect(action, &QAction::triggered, action, tick);
}

void MainWindow::AddPanel(const PanelInfo& info, Panel* panel) { AddDock(info, panel, panel); }
void MainWindow::Track(Panel* panel) { tracked_.push_back(panel); }

void MainWindow::AddViewBar(QWidget* bar, Workspaces workspaces) {
  view_column_->addWidget(bar);
  bars_.emplace_back(bar, workspaces);
}

void MainWindow::AddToolWidget(QWidget* widget, const QString& group, Workspaces workspaces) {
  commands_->AddToolWidget(widget, group, workspaces);
}

QAction* MainWindow::AddCommand(Command command) { return commands_->Add(std::move(command)); }
void MainWindow::AddSeparator(const QString& menu) { commands_->Menu(menu).addSeparator(); }
void MainWindow::RefreshCommands() { commands_->Refresh(); }

void MainWindow::AddVerb(Verb verb, QWidget* scope, Workspaces workspaces,
                         std::function<void(Document&)> run) {
  commands_->AddVerb(verb, scope, workspaces, std::move(run));
}

void MainWindow::AddDropHandler(std::function<bool(const QString& path, QPoint global)> take) {
  drop_handlers_.push_back(std::move(take));
}

Document* MainWindow::document() const { return tabs_->current(); }
std::vector<Document*> MainWindow::documents() const { return tabs_->documents(); }
bool MainWindow::busy() const { return status_->jobs().busy(); }
void MainWindow::ShowPanel(const QString& id) { docks_->Show(id); }
void MainWindow::Say(const QString& message) { statusBar()->showMessage(message, 6000); }
Document& MainWindow::OpenAsset(const Location& location, bool glance) {
  return tabs_->Open(location, glance);
}

void MainWindow::RunJob(const QString& title, std::function<void(Job&)> work,
                        std::function<void()> done) {
  status_->jobs().Run(title, std::move(work), std::move(done));
}

void MainWindow::SetWorkspace(Workspace workspace) {
  if ((workspace == kEffectSpace) == (workspace_ == kEffectSpace)) Enter(workspace);
}

void MainWindow::Enter(Workspace workspace) {
  const bool changed = std::exchange(workspace_, workspace) != workspace;
  if (workspace != kEffectSpace) model_workspace_ = workspace;
  if (isVisible()) docks_->Enter(workspace);
  for (const auto& [bar, workspaces] : bars_)
    bar->setVisible(document() != nullptr && (workspaces & workspace) != 0);
  if (changed) Q_EMIT WorkspaceChanged(workspace);
  RefreshCommands();
}

void MainWindow::Open(const QString& path) {
  std::error_code ignored;
  const std::filesystem::path file = ToPath(path);
  const converters::FileFormat* format = converters::FormatOfPath(file);
  const bool pack = format != nullptr && format->is_pack();
  const bool shipped = path.startsWith("emberbox:");
  NoteRecentFile(path);
  if (!pack && !shipped && !std::filesystem::is_directory(file, ignored)) {
    constexpr std::uintmax_t kLargeFile = 1 << 20;
    const bool large = std::filesystem::file_size(file, ignored) >= kLargeFile && !ignored;
    if (large && isVisible()) {
      auto [load, show] = tabs_->OpenLater({file});
      RunJob(
          tr("Opening %1").arg(FromPath(file.filename())),
          [load = std::move(load)](Job&) { load(); }, std::move(show));
    } else {
      tabs_->Open({file});
    }
    return;
  }
  Diagnostics diagnostics;
  const std::string argument =
      (shipped ? path : FromPath(std::filesystem::absolute(file, ignored))).toStdString();
  std::vector<converters::AssetSource> assets =
      converters::FindAssets({&argument, 1}, {}, diagnostics).assets;
  if (assets.empty()) {
    if (pack || shipped) tabs_->Open({file});  // Its problems say what is wrong.
    Say(tr("There are no models or effects in %1").arg(path));
    return;
  }
  if (shipped) {
    tabs_->Open({assets.front().path});
    return;
  }
  const auto name = std::filesystem::weakly_canonical(file, ignored).filename();
  if (pack) {
    library_->SetAssets(tr("Library: %1").arg(FromPath(name)), std::move(assets));
  } else {
    library_->Browse(std::filesystem::absolute(file, ignored));
  }
  library_->ChooseFirst();
  ShowPanel("library");
}

void MainWindow::ShowSamples() {
  library_->SetAssets(tr("Library: samples"), converters::ShippedAssets());
}

void MainWindow::Adopt(Document& document) {
  if (recovery_) recovery_->Track(document);
  connect(&document, &Document::Refused, this, [this](const QString& reason) {
    Say(reason);
    QApplication::beep();
  });
  // A tab in the background asks when it is next shown.
  connect(
      &document, &Document::Conflicted, &document,
      [this, &document] {
        if (&document == this->document()) AskAboutConflicts(*this, document);
      },
      Qt::QueuedConnection);
  if (document.asset() == nullptr) QTimer::singleShot(0, this, [this] { ShowPanel("problems"); });
}

void MainWindow::Show(Document* document) {
  link_ = std::make_unique<QObject>();
  docks_->SetDocument(nullptr);
  for (Panel* panel : tracked_) panel->SetDocument(document);
  ShowStatus();
  docks_->SetDocument(document);
  start_page_->setVisible(document == nullptr);
  library_->Highlight(document);
  Q_EMIT DocumentChanged(document);
  if (document == nullptr) return;
  connect(document, &Document::StatusChanged, link_.get(), [this] { ShowStatus(); });
  const auto refresh = [this] { RefreshCommands(); };
  connect(document, &Document::SelectionChanged, link_.get(), refresh);
  connect(document, &Document::StateChanged, link_.get(), refresh);
  connect(document, &Document::CameraChanged, link_.get(), refresh);
  connect(&document->history(), &QUndoStack::indexChanged, link_.get(), refresh);
  connect(&document->playback(), &Playback::TransportChanged, link_.get(), refresh);
  connect(&document->playback(), &Playback::OptionsChanged, link_.get(), refresh);
  connect(document, &Document::StatusChanged, link_.get(), [this, document] {
    if (!document->modified()) library_->Outdate(*document);
  });
  if (!document->storage().conflicts().empty()) Q_EMIT document->Conflicted();
}

void MainWindow::ShowStatus() {
  const Document* shown = document();
  setWindowTitle(shown != nullptr ? tr("%1[*] – Emberbox").arg(shown->title()) : "Emberbox");
  setWindowModified(shown != nullptr && shown->modified());
  Enter(shown == nullptr                      ? kModelSpace
        : shown->kind() == AssetKind::kEffect ? kEffectSpace
                                              : model_workspace_);
}

void MainWindow::Remember(bool size_too) {
  const QSettings settings;
  if (size_too) restoreGeometry(settings.value("geometry").toByteArray());
  docks_->Restore(settings.value("layouts").toMap());
  remembers_ = true;
}

void MainWindow::StartRecovery(const QString& folder) {
  recovery_ = std::make_unique<Recovery>(folder);
  recovery_->on_failure = [this](const QString& problem) {
    Say(tr("Autosave failed: %1").arg(problem));
  };
  for (Document* open : documents()) recovery_->Track(*open);
  std::vector<LostWork> lost = recovery_->FindLost();
  const RecoveryChoice choice =
      lost.empty() ? RecoveryChoice::kDiscard : AskAboutLostWork(*this, lost);
  if (choice == RecoveryChoice::kLater) return;
  if (choice == RecoveryChoice::kDiscard) lost.clear();
  for (LostWork& work : lost) tabs_->Open(work.location, false, std::move(work.draft));
  recovery_->DropLost();
}

void MainWindow::showEvent(QShowEvent* /*event*/) { docks_->Enter(workspace_); }

void MainWindow::closeEvent(QCloseEvent* event) {
  if (QWidget* typing = focusWidget()) typing->clearFocus();
  if (busy() && QMessageBox::question(this, "Emberbox",
                                      tr("A file is still being written. Cancel that and quit?")) !=
                    QMessageBox::Yes) {
    return event->ignore();
  }
  for (Document* open : documents()) {
    if (open->modified()) tabs_->setCurrentIndex(tabs_->IndexOf(open));
    if (!ConfirmClose(*this, *open)) return event->ignore();
  }
  if (!remembers_) return;
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  settings.setValue("layouts", docks_->Save());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
  }
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);  // A move would have the sender delete the file.
  event->accept();
  for (const QUrl& url : event->mimeData()->urls()) {
    const auto takes = [&](const auto& take) {
      return take(url.toLocalFile(), mapToGlobal(event->position().toPoint()));
    };
    if (url.isLocalFile() && std::ranges::none_of(drop_handlers_, takes)) Open(url.toLocalFile());
  }
}

}  // namespace emberbox::editor
