#include "shell/dock_layout.h"

#include <QDockWidget>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>
#include <algorithm>
#include <map>
#include <utility>

#include "panels/panel.h"

namespace emberbox::editor {
namespace {

Qt::DockWidgetArea AreaOf(Place place) {
  if (place == Place::kBottom) return Qt::BottomDockWidgetArea;
  return place == Place::kLeft || place == Place::kLeftLower ? Qt::LeftDockWidgetArea
                                                             : Qt::RightDockWidgetArea;
}

}  // namespace

DockLayout::DockLayout(Shell& shell, QSplitter& middle) : shell_(shell), middle_(middle) {
  shell.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks |
                       QMainWindow::GroupedDragging);
  shell.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  shell.setDocumentMode(true);
  shell.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  shell.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
}

QDockWidget* DockLayout::Add(const PanelInfo& info, QWidget* content, Panel* panel) {
  auto* dock = new QDockWidget(info.title, &shell_);
  dock->setObjectName(info.id + "_dock");
  dock->setWidget(content);
  dock->setFeatures(QDockWidget::DockWidgetClosable);
  if (info.place == Place::kBeside) {
    middle_.insertWidget(middle_.count() - 1, dock);
  } else {
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    shell_.addDockWidget(AreaOf(info.place), dock);
  }
  dock->hide();
  if (panel != nullptr) panel->SetDocument(nullptr);
  connect(content, &QWidget::windowTitleChanged, dock, &QWidget::setWindowTitle);
  const auto trim = [this] { QTimer::singleShot(0, this, &DockLayout::TrimTitles); };
  connect(dock, &QDockWidget::dockLocationChanged, this, trim);
  connect(dock, &QDockWidget::visibilityChanged, this,
          [this, trim, index = entries_.size()](bool visible) {
            entries_[index].in_sight = visible;
            Feed(entries_[index]);
            trim();
          });
  entries_.push_back({info, dock, panel});
  return dock;
}

QDockWidget* DockLayout::Find(const QString& id) const {
  const auto found =
      std::ranges::find(entries_, id, [](const Entry& entry) { return entry.info.id; });
  return found != entries_.end() ? found->dock : nullptr;
}

void DockLayout::Show(const QString& id) {
  QDockWidget* dock = Find(id);
  if (dock == nullptr) return;
  const bool was_closed = dock->isHidden();
  dock->show();
  dock->raise();
  if (was_closed && middle_.indexOf(dock) >= 0)
    middle_.setSizes(QList<int>(middle_.count(), shell_.width()));
}

void DockLayout::SetDocument(Document* document) {
  document_ = document;
  for (Entry& entry : entries_) Feed(entry);
}

void DockLayout::Feed(Entry& entry) {
  Document* document = entry.in_sight ? document_ : nullptr;
  if (document != nullptr && entry.info.workspaces != 0) {
    const Workspaces its =
        document->kind() == AssetKind::kModel ? kModelSpaces : Workspaces{kEffectSpace};
    if ((entry.info.workspaces & its) == 0) document = nullptr;
  }
  if (entry.panel != nullptr && std::exchange(entry.shown, document) != document)
    entry.panel->SetDocument(document);
}

void DockLayout::TrimTitles() {
  for (QTabBar* tabs : shell_.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly))
    tabs->setDrawBase(false);
  for (const Entry& entry : entries_) {
    const bool tabbed =
        !entry.dock->isHidden() &&
        std::ranges::any_of(shell_.tabifiedDockWidgets(entry.dock),
                            [](const QDockWidget* other) { return !other->isHidden(); });
    QWidget* title = entry.dock->titleBarWidget();
    if (tabbed == (title != nullptr)) continue;
    entry.dock->setTitleBarWidget(tabbed ? new QWidget : nullptr);
    delete title;
  }
}

// An arrangement that was saved with other panels is of no use.
int DockLayout::Version() const {
  QByteArray ids;
  for (const Entry& entry : entries_) ids += entry.info.id.toUtf8();
  return qChecksum(ids);
}

void DockLayout::Remember() {
  if (!workspace_) return;
  QStringList beside;
  for (const Entry& entry : entries_) {
    if (entry.info.place == Place::kBeside && !entry.dock->isHidden()) beside << entry.info.id;
  }
  saved_[QString::number(*workspace_)] =
      QVariantList{shell_.saveState(Version()), middle_.saveState(), beside};
}

bool DockLayout::Recall() {
  const QVariantList state = saved_.value(QString::number(*workspace_)).toList();
  if (state.size() != 3 || !shell_.restoreState(state[0].toByteArray(), Version())) return false;
  for (const Entry& entry : entries_) {
    if (entry.info.place == Place::kBeside)
      entry.dock->setVisible(state[2].toStringList().contains(entry.info.id));
  }
  middle_.restoreState(state[1].toByteArray());
  return true;
}

void DockLayout::Enter(Workspace workspace) {
  if (workspace_ == workspace) return;
  Remember();
  workspace_ = workspace;
  if (!Recall()) Reset();
  TrimTitles();
}

QVariantMap DockLayout::Save() {
  Remember();
  return saved_;
}

void DockLayout::Reset() {
  std::vector<const Entry*> order;
  order.reserve(entries_.size());
  for (const Entry& entry : entries_) order.push_back(&entry);
  std::ranges::stable_sort(order, {}, [](const Entry* entry) {
    return std::pair(entry->info.place, entry->info.order);
  });
  for (const Entry* entry : order) {
    if (entry->info.place != Place::kBeside) shell_.removeDockWidget(entry->dock);
  }
  std::map<Place, QDockWidget*> last;
  std::map<Place, QDockWidget*> front;
  for (const Entry* entry : order) {
    const Place place = entry->info.place;
    if (place != Place::kBeside) {
      shell_.addDockWidget(AreaOf(place), entry->dock);
      if (QDockWidget* before = std::exchange(last[place], entry->dock))
        shell_.tabifyDockWidget(before, entry->dock);
    }
    const bool open = (entry->info.workspaces & *workspace_) != 0;
    entry->dock->setVisible(open);
    if (open) front.try_emplace(place, entry->dock);
  }
  const int width = shell_.width();
  const int height = shell_.height();
  for (const auto& [place, dock] : front) {
    dock->raise();
    if (place == Place::kBeside) continue;
    if (place == Place::kBottom) {
      shell_.resizeDocks({dock}, {std::max(height * 28 / 100, 200)}, Qt::Vertical);
      continue;
    }
    const bool left = AreaOf(place) == Qt::LeftDockWidgetArea;
    const bool lower = place == Place::kLeftLower || place == Place::kRightLower;
    shell_.resizeDocks({dock},
                       {left ? std::max(width * 18 / 100, 272) : std::max(width * 21 / 100, 330)},
                       Qt::Horizontal);
    shell_.resizeDocks({dock}, {height * (lower ? 36 : 52) / 100}, Qt::Vertical);
  }
  middle_.setSizes(QList<int>(middle_.count(), width));
}

}  // namespace emberbox::editor
