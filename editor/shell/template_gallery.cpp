#include "shell/template_gallery.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QRegularExpressionValidator>
#include <QTabBar>

#include "document/strings.h"
#include "shell/icons.h"
#include "shell/theme.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

constexpr int kSide = 104;
enum Role { kKindRole = Qt::UserRole, kSourceRole, kDrawnRole };

QIcon Untinted(const QPixmap& picture) {
  QIcon icon(picture);
  icon.addPixmap(picture, QIcon::Selected);
  return icon;
}

QIcon Tile(Icon icon, double ratio) {
  QPixmap tile(QSize(kSide, kSide) * ratio);
  tile.setDevicePixelRatio(ratio);
  tile.fill(theme::kWindow);
  QPainter painter(&tile);
  MakeIcon(icon).paint(&painter, QRect(kSide / 2 - 18, kSide / 2 - 18, 36, 36));
  return Untinted(tile);
}

}  // namespace

TemplateGallery::TemplateGallery(Shell& shell, AssetKind kind)
    : QDialog(&shell),
      shell_(shell),
      sources_(converters::ShippedAssets()),
      kinds_(new QTabBar),
      search_(new QLineEdit),
      list_(new QListWidget),
      name_(new QLineEdit) {
  setWindowTitle(tr("New"));
  kinds_->setObjectName("template_kinds");
  kinds_->setDrawBase(false);
  kinds_->setExpanding(false);
  kinds_->addTab(MakeIcon(Icon::kBox), tr("Models"));
  kinds_->addTab(MakeIcon(Icon::kSparks), tr("Effects"));
  kinds_->setCurrentIndex(kind == AssetKind::kModel ? 0 : 1);
  search_->setPlaceholderText(tr("Search"));
  search_->addAction(MakeIcon(Icon::kSearch), QLineEdit::LeadingPosition);
  search_->setMaximumWidth(240);
  list_->setObjectName("templates");
  list_->setViewMode(QListView::IconMode);
  list_->setMovement(QListView::Static);
  list_->setResizeMode(QListView::Adjust);
  list_->setIconSize({kSide, kSide});
  list_->setGridSize({kSide + 20, kSide + fontMetrics().height() + 16});
  list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  AddItem(tr("Empty model"), AssetKind::kModel, -1);
  AddItem(tr("Empty effect"), AssetKind::kEffect, -1);
  for (int i = 0; i < std::ssize(sources_); ++i)
    AddItem(FromUtf8(sources_[i].name), *sources_[i].format->kind, i);
  name_->setObjectName("template_name");
  name_->setValidator(
      new QRegularExpressionValidator(QRegularExpression(R"([^./\\:*?"<>|][^/\\:*?"<>|]*)"), this));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* create = buttons->addButton(tr("Create"), QDialogButtonBox::AcceptRole);

  auto* top = new QHBoxLayout;
  top->addWidget(kinds_, 1);
  top->addWidget(search_);
  auto* bottom = new QHBoxLayout;
  bottom->addWidget(new QLabel(tr("Name")));
  bottom->addWidget(name_, 1);
  bottom->addWidget(buttons, 1);
  auto* column = new QVBoxLayout(this);
  column->addLayout(top);
  column->addWidget(list_);
  column->addLayout(bottom);

  connect(kinds_, &QTabBar::currentChanged, this, &TemplateGallery::Filter);
  connect(search_, &QLineEdit::textChanged, this, &TemplateGallery::Filter);
  connect(list_, &QListWidget::currentRowChanged, this, [this, create](int row) {
    create->setEnabled(row >= 0);
    name_->setPlaceholderText(source() != nullptr ? FromUtf8(source()->name).section('/', -1)
                                                  : tr("untitled"));
  });
  connect(list_, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(&idle_, &QTimer::timeout, this, &TemplateGallery::DrawThumbnail);
  idle_.start(10);
  Filter();
  resize(6 * list_->gridSize().width() + 46, 540);
  name_->setFocus();
}

AssetKind TemplateGallery::kind() const {
  return kinds_->currentIndex() == 0 ? AssetKind::kModel : AssetKind::kEffect;
}

const converters::AssetSource* TemplateGallery::source() const {
  const int index =
      list_->currentItem() != nullptr ? list_->currentItem()->data(kSourceRole).toInt() : -1;
  return index >= 0 ? &sources_[index] : nullptr;
}

QString TemplateGallery::name() const {
  return name_->text().trimmed().isEmpty() ? name_->placeholderText() : name_->text().trimmed();
}

void TemplateGallery::AddItem(const QString& text, AssetKind kind, int source) {
  const Icon icon = source < 0                  ? Icon::kAdd
                    : kind == AssetKind::kModel ? Icon::kBox
                                                : Icon::kSparks;
  auto* item = new QListWidgetItem(Tile(icon, devicePixelRatioF()), text.section('/', -1), list_);
  item->setToolTip(text);
  item->setData(kKindRole, static_cast<int>(kind));
  item->setData(kSourceRole, source);
  item->setData(kDrawnRole, source < 0);
}

void TemplateGallery::Filter() {
  int first = -1;
  for (int row = list_->count() - 1; row >= 0; --row) {
    QListWidgetItem& item = *list_->item(row);
    item.setHidden(item.data(kKindRole) != static_cast<int>(kind()) ||
                   !item.toolTip().contains(search_->text(), Qt::CaseInsensitive));
    if (!item.isHidden()) first = row;
  }
  list_->setCurrentRow(first);
}

void TemplateGallery::DrawThumbnail() {
  for (int row = 0; row < list_->count(); ++row) {
    QListWidgetItem& item = *list_->item(row);
    if (item.data(kDrawnRole).toBool() ||
        !list_->visualItemRect(&item).intersects(list_->viewport()->rect()))
      continue;
    item.setData(kDrawnRole, true);
    Diagnostics ignored;
    const auto opened = converters::OpenAsset(sources_[item.data(kSourceRole).toInt()],
                                              shell_.load_options(), ignored);
    if (!opened.asset) return;
    PlayerOptions options;
    if (opened.asset->effect) options.stage = opened.asset->effect->preview().stage;
    std::optional<Player> player = Player::Create(*opened.asset, options, ignored);
    QImage picture =
        player ? shell_.view().Thumbnail(*player, qRound(kSide * devicePixelRatioF())) : QImage();
    picture.setDevicePixelRatio(devicePixelRatioF());
    if (!picture.isNull()) item.setIcon(Untinted(QPixmap::fromImage(picture)));
    return;
  }
}

}  // namespace emberbox::editor
