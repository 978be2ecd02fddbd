#include "model/entry_panel.h"

#include <QHeaderView>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>
#include <QTreeWidget>
#include <QVBoxLayout>
#include <algorithm>
#include <utility>

#include "document/strings.h"
#include "model/model_commands.h"
#include "model/nodes.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "shell/theme.h"

namespace emberbox::editor {

EntryPanel::EntryPanel(const Controls& controls, EntryOptions options)
    : controls_(controls),
      options_(std::move(options)),
      list_(new QTreeWidget),
      hint_(MakeNote(options_.hint)),
      scroll_(new QScrollArea) {
  list_->setObjectName(FromUtf8(options_.field) + ".list");
  list_->setColumnCount(2);
  list_->setHeaderHidden(true);
  list_->setIndentation(10);
  list_->setUniformRowHeights(true);
  list_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  list_->header()->setSectionResizeMode(QHeaderView::Stretch);
  hint_->setWordWrap(true);
  hint_->setMargin(12);
  hint_->setAlignment(Qt::AlignTop);
  scroll_->setWidgetResizable(true);
  scroll_->setFrameShape(QFrame::NoFrame);
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(MakeButtons());
  layout->addWidget(hint_, 1);
  layout->addWidget(list_);
  layout->addWidget(scroll_, 1);

  connect(list_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
    if (item == nullptr) return;
    const JsonPath entry = entries_[list_->indexOfTopLevelItem(item)];
    Choose(entry);
    if (options_.selects) document()->Select({entry});
  });
  connect(list_, &QTreeWidget::itemDoubleClicked, this, &EntryPanel::Rename);
  connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
    // The item has to outlive its own signal.
    const auto rename = [this, owner = document(),
                         entry = entries_[list_->indexOfTopLevelItem(item)],
                         name = item->text(0).trimmed().toStdString()] {
      if (document() != owner) return;
      const bool renamed = RenameNode(*owner, entry, name);
      Choose(renamed && !entry.back().is_index() ? entry.Parent() / name : entry);
    };
    QMetaObject::invokeMethod(this, rename, Qt::QueuedConnection);
  });
}

QWidget* EntryPanel::MakeButtons() {
  auto* bar = new QWidget;
  auto* layout = new QHBoxLayout(bar);
  layout->setContentsMargins(4, 3, 4, 3);
  layout->setSpacing(1);
  const auto add = [&](const char* name, Icon icon, const QString& tip,
                       const std::function<void()>& press) {
    QToolButton* button = MakeToolButton(MakeIcon(icon), tip, [this, press] {
      if (document() != nullptr) press();
    });
    button->setObjectName(FromUtf8(options_.field) + name);
    layout->addWidget(button);
    return button;
  };
  add(".add", Icon::kAdd, tr("Add"), [this] {
    const JsonPath entry = options_.add(*document());
    if (!document()->definition().Has(entry)) return;
    Choose(entry);
    if (!entry.back().is_index()) Rename();
  });
  need_entry_.push_back(add(".remove", Icon::kDelete, tr("Remove"), [this] { Remove(); }));
  layout->addStretch();
  if (options_.use) {
    QToolButton* use = add(".use", Icon::kTick, {}, [this] { options_.use(*document(), chosen_); });
    use->setText(options_.use_text);
    use->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    need_entry_.push_back(use);
  }
  return bar;
}

void EntryPanel::Rename() {
  if (list_->currentItem() == nullptr) return;
  list_->setFocus();
  list_->editItem(list_->currentItem(), 0);
}

void EntryPanel::Remove() {
  if (chosen_.empty()) return;
  document()->Change(tr("Remove"), [this](Edit& edit) { options_.remove(edit, chosen_); });
}

void EntryPanel::Subscribe(Document& document) {
  Follow(document, &Document::DefinitionChanged, [this] { Refresh(); });
  Follow(document, &Document::SelectionChanged, [this] {
    const JsonPath node = NodeOf(this->document()->current());
    if (options_.selects && node.key(0) == options_.field) Choose(node);
  });
}

void EntryPanel::Rebuild() {
  Discard(scroll_->takeWidget());
  control_ = nullptr;
  chosen_ = document() != nullptr ? NodeOf(document()->current()) : JsonPath();
  Refresh();
}

void EntryPanel::Choose(const JsonPath& entry) {
  chosen_ = entry;
  Refresh();
}

void EntryPanel::ShowEntries() {
  constexpr int kMostRows = 8;
  const QSignalBlocker quiet(list_);
  const int count = static_cast<int>(entries_.size());
  while (list_->topLevelItemCount() > count) delete list_->topLevelItem(count);
  for (int row = 0; row < count; ++row) {
    const JsonPath& entry = entries_[row];
    QTreeWidgetItem* item =
        row < list_->topLevelItemCount() ? list_->topLevelItem(row) : new QTreeWidgetItem(list_);
    QString name = FromUtf8(entry.back().is_index() ? document()->Get(entry)["name"].string()
                                                    : entry.back().key);
    if (name.isEmpty()) name = tr("box %1").arg(row + 1);
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setText(0, name);
    item->setText(1, options_.summary(document()->definition(), entry));
    item->setForeground(1, theme::kDimText);
    QFont font = list_->font();
    font.setItalic(document()->definition().ProvenanceOf(entry) != Provenance::kOwn);
    item->setFont(0, font);
    if (entry == chosen_ && list_->currentItem() != item) list_->setCurrentItem(item);
  }
  list_->setFixedHeight(std::min(count, kMostRows) * std::max(list_->sizeHintForRow(0), 0) + 4);
}

void EntryPanel::Refresh() {
  entries_.clear();
  if (document() != nullptr) {
    const Json& field = document()->Get({options_.field});
    for (const JsonMember& member : field.members())
      entries_.push_back({options_.field, member.key});
    for (std::size_t i = 0; i < field.items().size(); ++i) entries_.push_back({options_.field, i});
  }
  if (std::ranges::count(entries_, chosen_) == 0)
    chosen_ = entries_.empty() ? JsonPath() : entries_[0];
  ShowEntries();
  hint_->setVisible(entries_.empty());
  list_->setVisible(!entries_.empty());
  scroll_->setVisible(!entries_.empty());
  for (QWidget* button : need_entry_) button->setEnabled(!entries_.empty());

  if (control_ != nullptr && control_->slot().path != chosen_) {
    control_ = nullptr;
    Discard(scroll_->takeWidget());
  }
  if (control_ == nullptr && !chosen_.empty()) {
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(6, 8, 6, 6);
    control_ = options_.control(Slot::At(*document(), chosen_, controls_));
    layout->addWidget(control_);
    layout->addStretch();
    scroll_->setWidget(page);
  }
  if (control_ != nullptr) control_->Refresh();
}

}  // namespace emberbox::editor
