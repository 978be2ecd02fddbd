#include "panels/library_panel.h"

#include <QComboBox>
#include <QEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QPixmap>
#include <QToolButton>
#include <QUrl>
#include <QVBoxLayout>
#include <algorithm>
#include <utility>

#include "document/strings.h"
#include "emberbox/internal/files.h"
#include "panels/widgets.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

constexpr int kThumbnail = 68;
constexpr std::size_t kThumbnailParticles = 3000;
constexpr int kFileRole = Qt::UserRole;
constexpr int kKindRole = Qt::UserRole + 1;  // As the index of its filter.

class FileList final : public QListWidget {
 protected:
  [[nodiscard]] QStringList mimeTypes() const override { return {"text/uri-list"}; }
  [[nodiscard]] QMimeData* mimeData(const QList<QListWidgetItem*>& items) const override {
    if (items.empty() || items[0]->data(kFileRole).isNull()) return nullptr;
    auto* dragged = new QMimeData;
    dragged->setUrls({QUrl::fromLocalFile(items[0]->data(kFileRole).toString())});
    return dragged;
  }
  [[nodiscard]] Qt::DropActions supportedDropActions() const override { return Qt::CopyAction; }
};

Location LocationOf(const converters::AssetSource& source) {
  return {source.path.lexically_normal(), source.pack ? source.name : ""};
}

QIcon Untinted(const QPixmap& picture) {
  QIcon icon(picture);
  icon.addPixmap(picture, QIcon::Selected);
  return icon;
}

}  // namespace

LibraryPanel::LibraryPanel(LoadOptions options, Painter painter)
    : options_(std::move(options)),
      painter_(std::move(painter)),
      search_(new QLineEdit),
      kind_(new QComboBox),
      list_(new FileList) {
  search_->setObjectName("search");
  search_->setPlaceholderText(tr("Search"));
  search_->addAction(MakeIcon(Icon::kSearch), QLineEdit::LeadingPosition);
  list_->setObjectName("library");
  list_->setViewMode(QListView::IconMode);
  list_->setMovement(QListView::Static);
  list_->setDragDropMode(QAbstractItemView::DragOnly);
  list_->setResizeMode(QListView::Adjust);
  list_->setIconSize({kThumbnail, kThumbnail});
  list_->setGridSize({kThumbnail + 14, kThumbnail + fontMetrics().height() + 10});
  list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  list_->viewport()->installEventFilter(this);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  kind_->setObjectName("library_kind");
  kind_->addItems({tr("All"), tr("Models"), tr("Effects")});
  QToolButton* sources = MakeMenuButton([this](QMenu& menu) { AddSources(menu); });
  sources->setObjectName("library_source");
  sources->setIcon(MakeIcon(Icon::kFolder));
  sources->setToolTip(tr("Choose what to browse"));
  auto* bar = new QWidget;
  QBoxLayout* line = Across(bar);
  line->addWidget(search_, 1);
  line->addWidget(kind_);
  line->addWidget(sources);
  layout->addWidget(bar);
  layout->addWidget(list_);

  connect(search_, &QLineEdit::textChanged, this, &LibraryPanel::Filter);
  connect(list_, &QListWidget::itemClicked, this, [this](auto* item) { Choose(item, true); });
  connect(list_, &QListWidget::itemActivated, this, [this](auto* item) { Choose(item, false); });
  connect(kind_, &QComboBox::currentIndexChanged, this, &LibraryPanel::Filter);
  rescan_.setSingleShot(true);
  rescan_.setInterval(400);
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, &rescan_, qOverload<>(&QTimer::start));
  connect(&rescan_, &QTimer::timeout, this, [this] {
    if (!folder_.empty()) Browse(folder_);
  });
  idle_.setInterval(5);
  connect(&idle_, &QTimer::timeout, this, [this] {
    if (!DrawThumbnail()) idle_.stop();
  });
}

void LibraryPanel::SetAssets(const QString& title, std::vector<converters::AssetSource> assets) {
  setWindowTitle(title);
  folder_.clear();
  if (!watcher_.directories().empty()) watcher_.removePaths(watcher_.directories());
  assets_ = std::move(assets);
  std::ranges::stable_partition(assets_, [](const converters::AssetSource& source) {
    return source.format != nullptr && source.format->kind == AssetKind::kModel;
  });
  drawn_.assign(assets_.size(), false);
  list_->clear();
  const QIcon model = MakeIcon(Icon::kBox);
  const QIcon effect = MakeIcon(Icon::kSparks);
  for (const converters::AssetSource& source : assets_) {
    const QString name = FromUtf8(source.name);
    const bool is_effect = source.format != nullptr && source.format->kind == AssetKind::kEffect;
    auto* item = new QListWidgetItem(is_effect ? effect : model, name.section('/', -1), list_);
    item->setToolTip("<qt>" + name.toHtmlEscaped());
    if (!source.pack) item->setData(kFileRole, FromPath(source.path));
    if (source.format != nullptr && source.format->kind)
      item->setData(kKindRole, is_effect ? 2 : 1);
    item->setSizeHint(list_->gridSize() - QSize(2, 2));
  }
  Filter();
}

void LibraryPanel::Browse(const std::filesystem::path& folder) {
  const std::string argument = PathToUtf8(folder);
  Diagnostics ignored;  // A folder with no assets is only empty.
  converters::Inputs found = converters::FindAssets({&argument, 1}, {}, ignored);
  const auto known = [this](const converters::AssetSource& source) {
    return std::ranges::count(assets_, source.path, &converters::AssetSource::path) > 0;
  };
  if (folder != folder_ || found.assets.size() != assets_.size() ||
      !std::ranges::all_of(found.assets, known)) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
    const std::filesystem::path shown =
        folder;  // It may be the member that is about to be cleared.
    SetAssets(tr("Library: %1").arg(FromPath(shown.filename())), std::move(found.assets));
    folder_ = shown;
  }
  found.listings.push_back(folder_);
  for (const std::filesystem::path& listing : found.listings) {
    if (QFileInfo(FromPath(listing)).isDir()) watcher_.addPath(FromPath(listing));
  }
}

void LibraryPanel::AddSources(QMenu& menu) {
  menu.addAction(tr("The Samples"), this,
                 [this] { SetAssets(tr("Library: samples"), converters::ShippedAssets()); });
  menu.addAction(tr("This File's Folder"), this, [this] { Browse(beside_); })
      ->setEnabled(!beside_.empty());
  menu.addAction(tr("Another Folder…"), this, [this] {
    const QString folder =
        QFileDialog::getExistingDirectory(this, tr("Browse Folder"), FromPath(beside_));
    if (!folder.isEmpty()) Browse(ToPath(folder));
  });
}

void LibraryPanel::ChooseFirst() {
  if (assets_.empty()) return;
  list_->setCurrentRow(0);
  Choose(list_->item(0), true);
}

void LibraryPanel::Highlight(const Document* document) {
  beside_ = document != nullptr ? document->location().path.parent_path() : "";
  list_->clearSelection();
  if (document != nullptr) list_->setCurrentRow(RowOf(*document));
}

void LibraryPanel::Outdate(const Document& document) {
  const int row = RowOf(document);
  if (row < 0) return;
  drawn_[row] = false;
  idle_.start();
}

int LibraryPanel::RowOf(const Document& document) const {
  const auto found = std::ranges::find(assets_, document.location(), LocationOf);
  return found == assets_.end() ? -1 : static_cast<int>(found - assets_.begin());
}

void LibraryPanel::Choose(const QListWidgetItem* item, bool glance) {
  Q_EMIT Chosen(LocationOf(assets_[list_->row(item)]), glance);
}

void LibraryPanel::Filter() {
  for (int row = 0; row < list_->count(); ++row) {
    QListWidgetItem* item = list_->item(row);
    const QVariant kind = item->data(kKindRole);
    const bool other = kind_->currentIndex() > 0 && kind.isValid() && kind != kind_->currentIndex();
    item->setHidden(
        other ||
        !FromUtf8(assets_[row].name).contains(search_->text().trimmed(), Qt::CaseInsensitive));
  }
}

bool LibraryPanel::eventFilter(QObject* watched, QEvent* event) {
  // Whatever brings other items into sight also paints them.
  if (event->type() == QEvent::Paint && !idle_.isActive()) idle_.start();
  return QWidget::eventFilter(watched, event);
}

bool LibraryPanel::DrawThumbnail() {
  for (int row = 0; isVisible() && row < list_->count(); ++row) {
    QListWidgetItem* item = list_->item(row);
    if (drawn_[row] || !list_->visualItemRect(item).intersects(list_->viewport()->rect())) continue;
    drawn_[row] = true;
    Diagnostics ignored;  // They are shown when the asset is opened.
    const std::optional<Asset> asset = converters::OpenAsset(assets_[row], options_, ignored).asset;
    PlayerOptions play;
    play.limits.particles = kThumbnailParticles;
    if (asset && asset->effect) play.stage = asset->effect->preview().stage;
    std::optional<Player> player = asset ? Player::Create(*asset, play, ignored) : std::nullopt;
    if (!player) {
      item->setIcon(MakeIcon(Icon::kError));
    } else if (QImage image = painter_(*player, qRound(kThumbnail * devicePixelRatio()));
               !image.isNull()) {
      image.setDevicePixelRatio(devicePixelRatio());
      item->setIcon(Untinted(QPixmap::fromImage(image)));
    }
    return true;
  }
  return false;
}

}  // namespace emberbox::editor
