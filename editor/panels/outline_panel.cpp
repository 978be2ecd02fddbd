#include "panels/outline_panel.h"

#include <QHeaderView>
#include <QLocale>
#include <QSet>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "document/counts.h"
#include "document/strings.h"
#include "shell/icons.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

constexpr int kNameRole = Qt::UserRole;
constexpr int kDeepest = 64;  // Qt walks a tree by recursion, so deeper parts become siblings.

QTreeWidgetItem* AddItem(QTreeWidgetItem* parent, const QString& text, const QString& name,
                         const QIcon& icon) {
  auto* item = new QTreeWidgetItem(parent, QStringList{text});
  item->setData(0, kNameRole, name);
  item->setIcon(0, icon);
  item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  item->setForeground(1, theme::kDimText);
  return item;
}

}  // namespace

OutlinePanel::OutlinePanel() : tree_(new QTreeWidget) {
  tree_->setObjectName("emitters");
  tree_->setColumnCount(2);
  tree_->setUniformRowHeights(true);
  tree_->setIndentation(14);
  tree_->header()->setStretchLastSection(false);
  tree_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  tree_->header()->resizeSection(1, 64);
  tree_->headerItem()->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(tree_);

  connect(tree_, &QTreeWidget::itemSelectionChanged, this, [this] {
    const QList<QTreeWidgetItem*> chosen = tree_->selectedItems();
    if (document() == nullptr) return;
    if (chosen.empty()) return document()->Select({});
    const std::string name = chosen[0]->data(0, kNameRole).toString().toStdString();
    document()->Select(
        {JsonPath{document()->kind() == AssetKind::kModel ? "parts" : "emitters", name}});
  });
  refresh_.setSingleShot(true);
  refresh_.setInterval(100);
  connect(&refresh_, &QTimer::timeout, this, &OutlinePanel::ShowState);
}

void OutlinePanel::Subscribe(Document& document) {
  items_.clear();
  Follow(document, &Document::AssetChanged, [this] { Rebuild(); });
  Follow(document, &Document::SelectionChanged, [this] { ShowSelection(); });
  Follow(document.playback(), &Playback::TimeChanged, [this](bool moved) {
    if (moved && !refresh_.isActive()) refresh_.start();
  });
}

void OutlinePanel::Rebuild() {
  QSet<QString> folded;
  for (const QTreeWidgetItem* item : items_) {
    if (item->childCount() > 0 && !item->isExpanded())
      folded << item->data(0, kNameRole).toString();
  }
  const QSignalBlocker quiet(tree_);
  tree_->clear();
  items_.clear();
  tree_->setHeaderHidden(player() == nullptr);
  if (player() == nullptr) return;
  if (const ModelPtr& model = player()->asset().model) {
    AddParts(*model);
  } else {
    AddEmitters(*player()->asset().effect);
  }
  tree_->expandAll();
  for (QTreeWidgetItem* item : items_) {
    if (folded.contains(item->data(0, kNameRole).toString())) item->setExpanded(false);
  }
  ShowSelection();
  ShowState();
}

void OutlinePanel::AddParts(const Model& model) {
  tree_->setHeaderLabels({tr("Part"), tr("Shapes")});
  std::vector<int> shapes(model.parts().size());
  for (const Shape& shape : model.shapes()) ++shapes[shape.part];
  const QIcon solid = MakeIcon(Icon::kBox);
  const QIcon joint = MakeIcon(Icon::kJoint);
  std::vector<int> depths;
  for (const Part& part : model.parts()) {
    const bool root = part.parent == kNoIndex;
    depths.push_back(root ? 0 : depths[part.parent] + 1);
    QTreeWidgetItem* parent = root ? tree_->invisibleRootItem() : items_[part.parent];
    if (depths.back() > kDeepest) parent = parent->parent();
    const int count = shapes[items_.size()];
    const QString name = FromUtf8(part.name);
    items_.push_back(AddItem(parent, name, name, count > 0 ? solid : joint));
    if (count > 0) items_.back()->setText(1, QString::number(count));
  }
  const QIcon pin = MakeIcon(Icon::kLocator);
  for (const Locator& locator : model.locators()) {
    QTreeWidgetItem* item = AddItem(items_[locator.part], FromUtf8(locator.name), {}, pin);
    item->setFlags(Qt::ItemIsEnabled);
    item->setToolTip(0, tr("A locator"));
  }
}

void OutlinePanel::AddEmitters(const Effect& effect) {
  tree_->setHeaderLabels({tr("Emitter"), tr("Live")});
  const QIcon sparks = MakeIcon(Icon::kSparks);
  QHash<QString, QTreeWidgetItem*> children;
  for (const EmitterInfo& emitter : effect.emitters()) {
    const QString name = FromUtf8(emitter.name);
    const qsizetype slash = emitter.in_child ? name.lastIndexOf('/') : -1;
    QTreeWidgetItem* parent = tree_->invisibleRootItem();
    if (slash >= 0) {
      QTreeWidgetItem*& group = children[name.left(slash)];
      if (group == nullptr) {
        group = AddItem(parent, name.left(slash), {}, MakeIcon(Icon::kFolder));
        group->setFlags(Qt::ItemIsEnabled);
        group->setToolTip(0, tr("A child effect"));
      }
      parent = group;
    }
    QStringList modules;
    for (const std::string& module : emitter.modules) modules << FromUtf8(module);
    items_.push_back(AddItem(parent, name.mid(slash + 1), name, sparks));
    items_.back()->setToolTip(0, tr("Modules: %1").arg(modules.join(", ")));
  }
}

void OutlinePanel::ShowSelection() {
  const QString name = FromUtf8(document()->current().key(1));
  const QSignalBlocker quiet(tree_);
  if (name.isEmpty()) tree_->clearSelection();
  for (QTreeWidgetItem* item : items_) {
    if (item->data(0, kNameRole).toString() == name) tree_->setCurrentItem(item);
  }
}

void OutlinePanel::ShowState() {
  if (player() == nullptr) return;
  if (const ModelPose* pose = player()->pose()) {
    for (std::size_t i = 0; i < items_.size(); ++i) {
      items_[i]->setForeground(0, pose->parts[i].branch_visible ? theme::kText : theme::kFaintText);
    }
    return;
  }
  const std::vector<std::size_t> counts = LiveCounts(*player());
  for (std::size_t i = 0; i < items_.size(); ++i) {
    items_[i]->setText(1, QLocale().toString(qulonglong{counts[i]}));
  }
}

}  // namespace emberbox::editor
