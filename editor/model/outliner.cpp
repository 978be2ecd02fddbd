#include "model/outliner.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolButton>
#include <QVBoxLayout>
#include <algorithm>

#include "document/strings.h"
#include "model/model_commands.h"
#include "model/model_icons.h"
#include "model/reparent.h"
#include "shell/icons.h"
#include "shell/theme.h"
#include "viewport/part_marks.h"

namespace emberbox::editor {
namespace {

enum Column : std::uint8_t { kName, kRepeat, kLock, kEye, kColumns };
constexpr int kRowRole = Qt::UserRole;

QString LabelOf(const OutlineRow& row) {
  if (row.folded > 0) return QObject::tr("%1 boxes").arg(row.folded);
  if (!row.name.empty()) return FromUtf8(row.name);
  const std::size_t number = row.path.back().index + 1;
  switch (KindOf(row.path)) {
    case NodeKind::kMesh:
      return QObject::tr("mesh %1").arg(number);
    case NodeKind::kSkinBox:
      return QObject::tr("skin box %1").arg(number);
    case NodeKind::kLayerBox:
      return QObject::tr("%1 box %2").arg(FromUtf8(row.path[1].key)).arg(number);
    default:
      return QObject::tr("box %1").arg(number);
  }
}

}  // namespace

Outliner::Outliner(const QList<QAction*>& buttons, QMenu* menu)
    : tree_(new OutlineTree), search_(new QLineEdit) {
  search_->setObjectName("outline_search");
  search_->setPlaceholderText(tr("Find"));
  search_->setClearButtonEnabled(true);
  auto* bar = new QHBoxLayout;
  bar->setContentsMargins(4, 3, 4, 3);
  bar->setSpacing(1);
  for (QAction* action : buttons) bar->addWidget(MakeToolButton(action));
  bar->addSpacing(4);
  bar->addWidget(search_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(bar);
  layout->addWidget(tree_);

  tree_->setObjectName("outline");
  tree_->setColumnCount(kColumns);
  tree_->setHeaderHidden(true);
  tree_->setUniformRowHeights(true);
  tree_->setIndentation(13);
  tree_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  tree_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  tree_->setContextMenuPolicy(Qt::CustomContextMenu);
  QHeaderView& header = *tree_->header();
  header.setStretchLastSection(false);
  header.setMinimumSectionSize(0);
  header.setSectionResizeMode(kName, QHeaderView::Stretch);
  header.resizeSection(kRepeat, 32);
  header.resizeSection(kLock, 22);
  header.resizeSection(kEye, 24);

  tree_->holds_others = [this](const auto& item) { return RowOf(item).is_part(); };
  tree_->on_drop = [this](const OutlineTree::Drop& drop) { Reparent(drop); };
  tree_->on_button = [this](QTreeWidgetItem& item, int column) {
    const OutlineRow& row = RowOf(item);
    if (column == kRepeat || !row.is_part()) return document()->Select({row.path});
    auto& marks = document()->State<PartMarks>();
    PartSet& marked = column == kEye ? marks.hidden : marks.locked;
    if (marked.erase(row.name) == 0) marked.insert(row.name);
    Q_EMIT document()->StateChanged();
  };
  const auto fold = [this](const QTreeWidgetItem* item) {
    if (!busy_) document()->State<Folds>().open[RowOf(*item).path] = item->isExpanded();
  };
  connect(tree_, &QTreeWidget::itemExpanded, this, fold);
  connect(tree_, &QTreeWidget::itemCollapsed, this, fold);
  connect(tree_, &QTreeWidget::itemSelectionChanged, this, &Outliner::TakeSelection);
  connect(tree_, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
    if (!busy_) Rename(*item);
  });
  connect(tree_, &QWidget::customContextMenuRequested, this,
          [this, menu](QPoint at) { menu->popup(tree_->viewport()->mapToGlobal(at)); });
  connect(search_, &QLineEdit::textChanged, this, &Outliner::Filter);
}

const OutlineRow& Outliner::RowOf(const QTreeWidgetItem& item) const {
  return rows_[item.data(kName, kRowRole).toULongLong()];
}

void Outliner::Subscribe(Document& document) {
  Follow(document, &Document::DefinitionChanged, [this] { Refresh(); });
  Follow(document, &Document::SelectionChanged, [this] { ShowSelection(); });
  Follow(document, &Document::StateChanged, [this] { ShowMarks(); });
}

void Outliner::Rebuild() {
  rows_ = document() != nullptr ? OutlineOf(document()->definition()) : std::vector<OutlineRow>();
  tree_->hint = document() != nullptr ? tr("No parts yet.\nPress N to add one.") : QString();
  Fill();
}

void Outliner::Refresh() {
  std::vector<OutlineRow> rows = OutlineOf(document()->definition());
  if (rows == rows_) return;
  rows_ = std::move(rows);
  const int scroll = tree_->verticalScrollBar()->value();
  Fill();
  tree_->doItemsLayout();
  tree_->verticalScrollBar()->setValue(scroll);
  if (tree_->currentItem() != nullptr) tree_->scrollToItem(tree_->currentItem());
}

void Outliner::Fill() {
  {
    const QScopedValueRollback guard(busy_, true);
    tree_->CancelDrag();
    tree_->clear();
    items_.clear();
    by_path_.clear();
    if (document() == nullptr) return;
    const std::map<NodeKind, QIcon> icons{{NodeKind::kPart, MakeIcon(Icon::kJoint)},
                                          {NodeKind::kBox, MakeIcon(Icon::kBox)},
                                          {NodeKind::kMesh, MakeIcon(ModelIcon::kMesh)},
                                          {NodeKind::kLocator, MakeIcon(Icon::kLocator)},
                                          {NodeKind::kSkinBox, MakeIcon(ModelIcon::kSkinBox)},
                                          {NodeKind::kLayerBox, MakeIcon(ModelIcon::kSkinBox)}};
    QList<QTreeWidgetItem*> top;
    std::vector<bool> branches(rows_.size());
    for (const OutlineRow& row : rows_) {
      const bool root = row.parent == OutlineRow::kTop;
      const NodeKind kind = row.folded > 0 ? NodeKind::kBox : KindOf(row.path);
      auto* item =
          new QTreeWidgetItem(root ? nullptr : items_[row.parent], QStringList{LabelOf(row)});
      item->setData(kName, kRowRole, qulonglong{items_.size()});
      item->setIcon(kName, icons.at(kind));
      item->setFlags(row.folded > 0 ? Qt::ItemIsEnabled : item->flags() | Qt::ItemIsEditable);
      if (kind != NodeKind::kPart) item->setForeground(kName, theme::kDimText);
      if (!row.drawn) item->setForeground(kName, theme::kFaintText);
      if (row.inherited) {
        QFont font = tree_->font();
        font.setItalic(true);
        item->setFont(kName, font);
        item->setToolTip(kName, tr("From the model that this one extends. Edits override it."));
      }
      if (!row.repeat.empty()) {
        item->setText(kRepeat, "×" + FromUtf8(row.repeat));
        item->setForeground(kRepeat, theme::kDimText);
        item->setToolTip(kRepeat, tr("It is repeated, and an edit changes every copy."));
      }
      if (root) top << item;
      if (!root && kind == NodeKind::kPart) branches[row.parent] = true;
      items_.push_back(item);
      by_path_[row.path] = item;
    }
    tree_->addTopLevelItems(top);
    const auto& folds = document()->State<Folds>().open;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const auto fold = folds.find(rows_[i].path);
      if (fold != folds.end() ? fold->second : branches[i]) items_[i]->setExpanded(true);
    }
    tree_->setColumnHidden(
        kRepeat, std::ranges::all_of(rows_, [](const auto& row) { return row.repeat.empty(); }));
  }
  ShowMarks();
  if (!search_->text().isEmpty()) Filter();
  ShowSelection();
}

void Outliner::ShowMarks() {
  const QScopedValueRollback guard(busy_, true);
  const auto& marks = document()->State<PartMarks>();
  const std::array icons{MakeIcon(ModelIcon::kUnlocked), MakeIcon(ModelIcon::kLocked),
                         MakeIcon(ModelIcon::kShown), MakeIcon(ModelIcon::kHidden)};
  const auto show = [&](QTreeWidgetItem& item, int column, bool on, const QString& tip) {
    if (item.data(column, kRowRole) == QVariant(on)) return;
    item.setData(column, kRowRole, on);
    item.setIcon(column, icons[(column - kLock) * 2 + (on ? 1 : 0)]);
    item.setToolTip(column, tip);
  };
  const QString lock = tr("Lock: clicks in the view pass through it");
  const QString eye = tr("Hide while working. The file is not changed.");
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (!rows_[i].is_part()) continue;
    show(*items_[i], kLock, marks.locked.contains(rows_[i].name), lock);
    show(*items_[i], kEye, marks.hidden.contains(rows_[i].name), eye);
  }
}

void Outliner::Filter() {
  const QScopedValueRollback guard(busy_, true);
  std::vector<bool> leads(rows_.size());  // To a match.
  for (std::size_t i = rows_.size(); i-- > 0;) {
    const bool shown =
        leads[i] || items_[i]->text(kName).contains(search_->text(), Qt::CaseInsensitive);
    if (shown && rows_[i].parent != OutlineRow::kTop) leads[rows_[i].parent] = true;
    if (items_[i]->isHidden() == shown) items_[i]->setHidden(!shown);
    if (leads[i] && !search_->text().isEmpty()) items_[i]->setExpanded(true);
  }
}

void Outliner::ShowSelection() {
  if (busy_) return;
  const QScopedValueRollback guard(busy_, true);
  QItemSelection rows;
  QTreeWidgetItem* last = nullptr;
  for (const JsonPath& path : document()->selection()) {
    const auto found = by_path_.find(NodeOf(path));
    if (found == by_path_.end()) continue;
    last = found->second;
    rows.append({tree_->indexFromItem(last), tree_->indexFromItem(last, kColumns - 1)});
  }
  tree_->selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
  tree_->setCurrentItem(last, kName, QItemSelectionModel::NoUpdate);
  if (last != nullptr) tree_->scrollToItem(last);
}

void Outliner::TakeSelection() {
  if (busy_ || document() == nullptr) return;
  const QScopedValueRollback guard(busy_, true);
  Selection selection;
  const QTreeWidgetItem* current = tree_->currentItem();
  for (const QTreeWidgetItem* item : tree_->selectedItems()) {
    if (item != current) selection.push_back(RowOf(*item).path);
  }
  if (current != nullptr && current->isSelected()) selection.push_back(RowOf(*current).path);
  document()->Select(std::move(selection));
}

void Outliner::RenameCurrent() {
  if (document() == nullptr) return;
  const auto found = by_path_.find(NodeOf(document()->current()));
  if (found == by_path_.end()) return;
  tree_->setFocus();
  tree_->editItem(found->second);
}

void Outliner::Rename(const QTreeWidgetItem& item) {
  // The item has to outlive its own signal.
  QMetaObject::invokeMethod(
      this,
      [this, owner = document(), path = RowOf(item).path, name = item.text(kName).trimmed()] {
        if (document() != owner) return;
        if (!RenameNode(*owner, path, name.toStdString())) Fill();
      },
      Qt::QueuedConnection);
}

void Outliner::Reparent(const OutlineTree::Drop& drop) {
  if (player() == nullptr || player()->pose() == nullptr) return;
  const std::string parent =
      drop.parent != nullptr ? RowOf(*drop.parent).path[1].key : std::string();
  const std::string before = drop.before != nullptr ? RowOf(*drop.before).name : std::string();
  document()->Change(tr("Re-parent"), [&](Edit& edit) {
    ReparentNodes(edit, *player()->pose(), document()->selection(), parent, before);
  });
}

}  // namespace emberbox::editor
