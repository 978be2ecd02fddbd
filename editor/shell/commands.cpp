#include "shell/commands.h"

#include <QActionGroup>
#include <QDesktopServices>
#include <QDockWidget>
#include <QHBoxLayout>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QStatusBar>
#include <QToolButton>
#include <QUrl>
#include <utility>

#include "document/strings.h"
#include "panels/transport_bar.h"
#include "shell/document_tabs.h"
#include "shell/file_dialogs.h"
#include "shell/icons.h"
#include "shell/main_window.h"
#include "viewport/view_area.h"

namespace emberbox::editor {

Commands::Commands(MainWindow& window) : window_(window) {
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(4, 0, 6, 0);
  layout->setSpacing(2);
  QMenuBar& bar = *window.menuBar();
  AddFileMenu(*bar.addMenu(tr("&File")));
  QMenu& view = *bar.addMenu(tr("&View"));
  AddCameraItems(view);
  view.addSeparator();
  AddLookItems(view);
  bar.addMenu(tr("&Playback"))->addActions(window.transport().actions());
  AddWindowMenu(*bar.addMenu(tr("&Window")));
  AddHelpMenu(*bar.addMenu(tr("&Help")));
}

QAction* Commands::AddFor(QMenu& menu, const QString& text, const QKeySequence& keys,
                          bool needs_asset, const std::function<void(Document&)>& run) {
  QAction* action = menu.addAction(text, keys, this, [this, run] { run(*document()); });
  (needs_asset ? need_asset_ : need_document_).push_back(action);
  return action;
}

void Commands::AddButton(QAction* action, const char* name, const QIcon& icon) {
  action->setObjectName(name);
  action->setIcon(icon);
  action->setIconVisibleInMenu(!action->isCheckable());
  layout()->addWidget(MakeToolButton(action));
}

void Commands::AddFileMenu(QMenu& menu) {
  const auto wrote = [this](const QString& path) {
    if (!path.isEmpty()) window_.statusBar()->showMessage(tr("Wrote %1").arg(path), 5000);
  };
  menu.addAction(MakeIcon(Icon::kFolder), tr("&Open…"), QKeySequence::Open, this, [this] {
    for (const QString& path : AskForFiles(&window_, document())) window_.Open(path);
  });
  menu.addAction(tr("Open &Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
    const QString path = AskForFolder(&window_, document());
    if (!path.isEmpty()) window_.Open(path);
  });
  menu.addAction(tr("Browse &Samples"), this, [this] { window_.ShowSamples(); });
  menu.addSeparator();
  AddFor(menu, tr("&Reload"), QKeySequence::Refresh, false, &Document::Reload);
  AddFor(menu, tr("Edit in &Another Program"), {}, false, [](const Document& document) {
    QDesktopServices::openUrl(QUrl::fromLocalFile(FromPath(document.location().path)));
  });
  menu.addSeparator();
  AddFor(menu, tr("&Export…"), Qt::CTRL | Qt::Key_E, true,
         [this, wrote](const Document& document) { wrote(ExportDocument(&window_, document)); });
  AddFor(menu, tr("Save &Picture…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, true,
         [this, wrote](const Document& document) {
           wrote(SavePicture(&window_, document, window_.view().Picture()));
         });
  menu.addSeparator();
  AddFor(menu, tr("&Close"), Qt::CTRL | Qt::Key_W, false,
         [this](const Document&) { window_.tabs().Close(window_.tabs().currentIndex()); });
  menu.addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, &window_, &QWidget::close);
}

void Commands::AddCameraItems(QMenu& menu) {
  AddButton(AddFor(menu, tr("Frame &All"), Qt::Key_A, true, &Document::FrameAll), "frame",
            MakeIcon(Icon::kFrame));
  AddFor(menu, tr("Frame &Selection"), Qt::Key_F, true, &Document::FrameSelection);
  AddFor(menu, tr("Select &Nothing"), Qt::Key_Escape, true,
         [](Document& document) { document.Select({}); });
  AddFor(menu, tr("Reset &Camera"), Qt::Key_0, true, [](Document& document) {
    document.SetCamera(DefaultCamera(*document.playback().player()));
    document.FrameAll();
  });
  QMenu& sides = *menu.addMenu(tr("&Look From"));
  const auto side = [&](const QString& text, const QKeySequence& keys, double yaw, double pitch) {
    AddFor(sides, text, keys, true,
           [yaw, pitch](Document& document) { document.LookFrom(yaw, pitch, true); });
  };
  side(tr("&Front"), Qt::Key_1, 0, 0);
  side(tr("&Back"), Qt::CTRL | Qt::Key_1, 180, 0);
  side(tr("&Left"), Qt::Key_3, 90, 0);
  side(tr("&Right"), Qt::CTRL | Qt::Key_3, -90, 0);
  side(tr("&Top"), Qt::Key_7, 0, 90);
  side(tr("B&ottom"), Qt::CTRL | Qt::Key_7, 0, -90);
  orthographic_ = AddFor(menu, tr("&Orthographic"), Qt::Key_5, true, [](Document& document) {
    const OrbitCamera& camera = document.camera();
    document.LookFrom(camera.yaw, camera.pitch, !camera.orthographic);
  });
  orthographic_->setCheckable(true);
  AddButton(orthographic_, "orthographic", MakeIcon(Icon::kOrthographic));
}

void Commands::AddLookItems(QMenu& menu) {
  using Change = std::function<void(PreviewOptions&, bool)>;
  const auto add = [this](QMenu& to, const QString& text, bool on, const Change& change) {
    QAction* action = to.addAction(text, this, [this, change](bool checked) {
      PreviewOptions look = window_.view().look();
      change(look, checked);
      window_.view().SetLook(look);
    });
    action->setCheckable(true);
    action->setChecked(on);
    return action;
  };
  QAction* grid = add(menu, tr("&Grid"), true, [](auto& look, bool on) { look.grid = on; });
  grid->setShortcut(Qt::Key_G);
  AddButton(grid, "grid", MakeIcon(Icon::kGrid));
  add(menu, tr("S&hade Faces"), true, [](auto& look, bool on) { look.shading = on; });
  add(menu, tr("An&ti-aliasing"), true, [](auto& look, bool on) { look.antialias = on ? 2 : 1; });

  QMenu& backgrounds = *menu.addMenu(tr("&Background"));
  auto* group = new QActionGroup(this);
  for (const auto& choice : {std::pair(tr("&Slate"), kPreviewBackground),
                             {tr("&Night"), {0.04F, 0.05F, 0.08F, 1}},
                             {tr("Sk&y"), {0.53F, 0.7F, 0.92F, 1}},
                             {tr("&Paper"), {0.86F, 0.86F, 0.84F, 1}}}) {
    group->addAction(add(backgrounds, choice.first, choice.second == kPreviewBackground,
                         [color = choice.second](auto& look, bool) { look.background = color; }));
  }
}

void Commands::AddWindowMenu(QMenu& menu) {
  const auto turn = [this](int by) {
    return [this, by](const Document&) {
      DocumentTabs& tabs = window_.tabs();
      tabs.setCurrentIndex((tabs.currentIndex() + by + tabs.count()) % tabs.count());
    };
  };
  AddFor(menu, tr("&Next Tab"), Qt::CTRL | Qt::Key_Tab, false, turn(1));
  AddFor(menu, tr("&Previous Tab"), Qt::CTRL | Qt::SHIFT | Qt::Key_Tab, false, turn(-1));
  menu.addSeparator();
  for (const QDockWidget* dock : window_.findChildren<QDockWidget*>()) {
    menu.addAction(dock->toggleViewAction());
  }
}

void Commands::AddHelpMenu(QMenu& menu) {
  menu.addAction(tr("&Mouse and Keys"), QKeySequence::HelpContents, this, [this] {
    QMessageBox::about(&window_, tr("Mouse and Keys"),
                       tr("<table cellpadding=3>"
                          "<tr><td><b>Drag</b><td>Orbit"
                          "<tr><td><b>Right, middle or Shift drag</b><td>Pan"
                          "<tr><td><b>Wheel</b><td>Zoom"
                          "<tr><td><b>Double click</b><td>Frame all"
                          "<tr><td><b>Space</b><td>Play or pause"
                          "</table><p>The menus show the other keys. Save the file or its texture "
                          "in any program, and the preview follows."));
  });
  menu.addAction(tr("&About Emberbox"), this, [this] {
    QMessageBox::about(&window_, tr("About Emberbox"),
                       tr("<h3>Emberbox %1</h3><p>Box models and particle effects, from editor to "
                          "game.<p>MIT licence. Built with Qt %2.")
                           .arg(FromUtf8(Version()), qVersion()));
  });
}

void Commands::Subscribe(Document& document) {
  Follow(document, &Document::AssetChanged, [this] { Rebuild(); });
  Follow(document, &Document::CameraChanged, [this] { Rebuild(); });
}

void Commands::Rebuild() {
  for (QAction* action : need_document_) action->setEnabled(document() != nullptr);
  for (QAction* action : need_asset_) action->setEnabled(player() != nullptr);
  orthographic_->setChecked(document() != nullptr && document()->camera().orthographic);
}

}  // namespace emberbox::editor
