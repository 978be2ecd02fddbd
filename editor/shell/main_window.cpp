#include "shell/main_window.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QHBoxLayout>
#include <QLabel>
#include <QMimeData>
#include <QStatusBar>
#include <QTimer>
#include <QUrl>
#include <algorithm>

#include "document/counts.h"
#include "document/strings.h"
#include "panels/controls_panel.h"
#include "panels/library_panel.h"
#include "panels/outline_panel.h"
#include "panels/problems_panel.h"
#include "panels/transport_bar.h"
#include "shell/commands.h"
#include "shell/document_tabs.h"
#include "shell/icons.h"
#include "viewport/view_area.h"

namespace emberbox::editor {

MainWindow::MainWindow(const LoadOptions& options)
    : tabs_(new DocumentTabs(options)),
      view_(new ViewArea),
      transport_(new TransportBar),
      library_(new LibraryPanel(
          options, [this](Player& player, int side) { return view_->Thumbnail(player, side); })),
      counts_(new QLabel),
      panels_{view_, transport_} {
  setWindowIcon(MakeIcon(Icon::kApplication));
  setAcceptDrops(true);
  resize(1366, 768);
  AddDocks();

  auto* commands = new Commands(*this);
  panels_.push_back(commands);
  auto* strip = new QWidget;
  strip->setObjectName("tab_strip");
  strip->setMinimumHeight(34);
  auto* strip_layout = new QHBoxLayout(strip);
  strip_layout->setContentsMargins({});
  strip_layout->addWidget(tabs_, 1, Qt::AlignBottom);
  strip_layout->addWidget(commands);
  setCentralWidget(new QWidget);
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(strip);
  layout->addWidget(view_, 1);
  layout->addWidget(transport_);

  counts_->setObjectName("counts");
  counts_->setTextFormat(Qt::PlainText);
  counts_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  counts_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  statusBar()->setSizeGripEnabled(false);
  statusBar()->addWidget(new QWidget, 1);  // Keeps room for messages.
  statusBar()->addPermanentWidget(counts_, 2);

  connect(tabs_, &DocumentTabs::CurrentDocumentChanged, this, &MainWindow::Show);
  connect(library_, &LibraryPanel::Chosen, this,
          [this](const Location& location, bool glance) { tabs_->Open(location, glance); });
  ShowSamples();
  Show(nullptr);
  view_->setFocus();
}

// The panels let go of the document before the tabs destroy it.
MainWindow::~MainWindow() { Show(nullptr); }

void MainWindow::AddDocks() {
  auto* outline = new OutlinePanel;
  auto* controls = new ControlsPanel;
  auto* problems = new ProblemsPanel;
  panels_.insert(panels_.end(), {outline, controls, problems});
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  QDockWidget* upper = AddDock("outline_dock", tr("Outline"), outline, Qt::LeftDockWidgetArea);
  QDockWidget* lower = AddDock("library_dock", tr("Library"), library_, Qt::LeftDockWidgetArea);
  QDockWidget* right = AddDock("controls_dock", tr("Controls"), controls, Qt::RightDockWidgetArea);
  problems_ = AddDock("problems_dock", tr("Problems"), problems, Qt::BottomDockWidgetArea);
  resizeDocks({upper, right}, {268, 300}, Qt::Horizontal);
  resizeDocks({upper, lower}, {340, 380}, Qt::Vertical);
}

QDockWidget* MainWindow::AddDock(const char* name, const QString& title, QWidget* content,
                                 Qt::DockWidgetArea area) {
  auto* dock = new QDockWidget(title);
  dock->setObjectName(name);
  dock->setWidget(content);
  dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
  connect(content, &QWidget::windowTitleChanged, dock, &QWidget::setWindowTitle);
  addDockWidget(area, dock);
  return dock;
}

Document* MainWindow::document() const { return tabs_->current(); }

void MainWindow::Open(const QString& path) {
  std::error_code ignored;
  const std::filesystem::path file = ToPath(path);
  const converters::FileFormat* format = converters::FormatOfPath(file);
  const bool pack = format != nullptr && format->is_pack();
  const bool shipped = path.startsWith("emberbox:");
  if (!pack && !shipped && !std::filesystem::is_directory(file, ignored)) {
    tabs_->Open({file});
    return;
  }
  Diagnostics diagnostics;
  const std::string argument =
      (shipped ? path : FromPath(std::filesystem::absolute(file, ignored))).toStdString();
  std::vector<converters::AssetSource> assets =
      converters::FindAssets({&argument, 1}, {}, diagnostics).assets;
  if (assets.empty()) {
    if (pack || shipped) tabs_->Open({file});  // Its problems say what is wrong.
    statusBar()->showMessage(tr("There are no models or effects in %1").arg(path), 8000);
    return;
  }
  if (shipped) {
    tabs_->Open({assets.front().path});
    return;
  }
  const auto name = std::filesystem::weakly_canonical(file, ignored).filename();
  library_->SetAssets(tr("Library: %1").arg(FromPath(name)), std::move(assets));
  library_->ChooseFirst();
}

void MainWindow::ShowSamples() {
  library_->SetAssets(tr("Library: samples"), converters::ShippedAssets());
}

void MainWindow::Show(Document* document) {
  for (Panel* panel : panels_) panel->SetDocument(document);
  link_ = std::make_unique<QObject>();
  setWindowTitle(document != nullptr ? tr("%1 – Emberbox").arg(document->title()) : "Emberbox");
  library_->Highlight(document);
  counts_->clear();
  if (document == nullptr) return;
  ShowCounts();
  auto* refresh = new QTimer(link_.get());
  refresh->setSingleShot(true);
  refresh->setInterval(100);
  connect(refresh, &QTimer::timeout, this, &MainWindow::ShowCounts);
  connect(&document->playback(), &Playback::TimeChanged, refresh, [refresh](bool moved) {
    if (moved && !refresh->isActive()) refresh->start();
  });
  connect(document, &Document::ProblemsChanged, link_.get(), [this, document] {
    library_->Outdate(*document);
    if (document->has_errors()) {
      problems_->show();
      statusBar()->clearMessage();
    } else {
      statusBar()->showMessage(tr("Reloaded %1").arg(document->title()), 3000);
    }
  });
}

void MainWindow::ShowCounts() {
  if (const Player* player = document()->playback().player()) counts_->setText(DebugLine(*player));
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
    if (url.isLocalFile()) Open(url.toLocalFile());
  }
}

}  // namespace emberbox::editor
