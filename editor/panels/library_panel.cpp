#include "panels/library_panel.h"

#include <QEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QPixmap>
#include <QVBoxLayout>
#include <algorithm>
#include <utility>

#include "document/strings.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

constexpr int kThumbnail = 68;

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
      list_(new QListWidget) {
  search_->setObjectName("search");
  search_->setPlaceholderText(tr("Search"));
  search_->addAction(MakeIcon(Icon::kSearch), QLineEdit::LeadingPosition);
  list_->setObjectName("library");
  list_->setViewMode(QListView::IconMode);
  list_->setMovement(QListView::Static);
  list_->setResizeMode(QListView::Adjust);
  list_->setIconSize({kThumbnail, kThumbnail});
  list_->setGridSize({kThumbnail + 14, kThumbnail + fontMetrics().height() + 10});
  list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  list_->viewport()->installEventFilter(this);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(search_);
  layout->addWidget(list_);

  connect(search_, &QLineEdit::textChanged, this, &LibraryPanel::Filter);
  connect(list_, &QListWidget::itemClicked, this, [this](auto* item) { Choose(item, true); });
  connect(list_, &QListWidget::itemActivated, this, [this](auto* item) { Choose(item, false); });
  idle_.setInterval(5);
  connect(&idle_, &QTimer::timeout, this, [this] {
    if (!DrawThumbnail()) idle_.stop();
  });
}

void LibraryPanel::SetAssets(const QString& title, std::vector<converters::AssetSource> assets) {
  setWindowTitle(title);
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
    item->setToolTip(name);
    item->setSizeHint(list_->gridSize() - QSize(2, 2));
  }
  Filter();
}

void LibraryPanel::ChooseFirst() {
  if (assets_.empty()) return;
  list_->setCurrentRow(0);
  Choose(list_->item(0), true);
}

void LibraryPanel::Highlight(const Document* document) {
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
    item->setHidden(!item->toolTip().contains(search_->text().trimmed(), Qt::CaseInsensitive));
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
