#include "shell/command_palette.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QTreeWidget>
#include <algorithm>
#include <optional>

#include "panels/widgets.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

/// Lower is better. Every word must be in the name or its menu, or at least its letters in order.
std::optional<int> Rank(const QString& query, const QString& name, const QString& menu) {
  int rank = name.startsWith(query, Qt::CaseInsensitive) ? -1 : 0;
  for (const QString& word : query.split(' ', Qt::SkipEmptyParts)) {
    if (name.contains(word, Qt::CaseInsensitive)) continue;
    rank += 1;
    if (menu.contains(word, Qt::CaseInsensitive)) continue;
    rank += 4;
    qsizetype at = -1;
    for (const QChar letter : word) {
      at = name.indexOf(letter, at + 1, Qt::CaseInsensitive);
      if (at < 0) return std::nullopt;
    }
  }
  return rank;
}

}  // namespace

CommandPalette::CommandPalette(QMainWindow& window)
    : QFrame(&window, Qt::Popup), search_(new QLineEdit), list_(new QTreeWidget) {
  setObjectName("palette");
  setAttribute(Qt::WA_DeleteOnClose);
  Collect(window.menuBar()->actions(), {});
  search_->setObjectName("palette_search");
  search_->setPlaceholderText(tr("Type a command"));
  search_->installEventFilter(this);
  list_->setColumnCount(3);
  list_->setHeaderHidden(true);
  list_->setRootIsDecorated(false);
  list_->setFocusPolicy(Qt::NoFocus);
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list_->header()->resizeSection(1, 140);
  list_->header()->resizeSection(2, 110);
  QBoxLayout* column = Stack(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->addWidget(search_);
  column->addWidget(list_);
  connect(search_, &QLineEdit::textChanged, this, &CommandPalette::Filter);
  connect(search_, &QLineEdit::returnPressed, this, &CommandPalette::Run);
  connect(list_, &QTreeWidget::itemClicked, this, &CommandPalette::Run);
  Filter();
  resize(560, 380);
  move(window.mapToGlobal(QPoint((window.width() - width()) / 2, 70)));
  show();
  search_->setFocus();
}

void CommandPalette::Collect(const QList<QAction*>& actions, const QString& menu) {
  for (QAction* action : actions) {
    if (!action->isVisible() || action->isSeparator() || !action->isEnabled()) continue;
    if (const QMenu* inner = action->menu()) {
      Collect(inner->actions(),
              menu.isEmpty() ? action->iconText() : menu + " › " + action->iconText());
    } else {
      entries_.push_back({menu, action});
    }
  }
}

void CommandPalette::Filter() {
  std::vector<std::pair<int, std::size_t>> found;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (const auto rank = Rank(search_->text(), entries_[i].action->iconText(), entries_[i].menu))
      found.emplace_back(*rank, i);
  }
  std::ranges::sort(found);
  list_->clear();
  QPixmap blank(16, 16);
  blank.fill(Qt::transparent);
  for (const auto& [rank, i] : found) {
    const QAction& action = *entries_[i].action;
    auto* item = new QTreeWidgetItem(list_, {action.iconText(), entries_[i].menu,
                                             action.shortcut().toString(QKeySequence::NativeText)});
    item->setIcon(0, action.icon().isNull() ? QIcon(blank) : action.icon());
    item->setData(0, Qt::UserRole, qulonglong{i});
    item->setToolTip(0, action.statusTip());
    item->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
    for (const int column : {1, 2}) item->setForeground(column, theme::kDimText);
  }
  list_->setCurrentItem(list_->topLevelItem(0));
}

void CommandPalette::Run() {
  if (list_->currentItem() == nullptr) return;
  QAction* action = entries_[list_->currentItem()->data(0, Qt::UserRole).toULongLong()].action;
  close();
  QMetaObject::invokeMethod(action, &QAction::trigger, Qt::QueuedConnection);
}

bool CommandPalette::eventFilter(QObject* /*watched*/, QEvent* event) {
  const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
  const bool moves =
      key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
  if (moves) QCoreApplication::sendEvent(list_, event);
  return moves;
}

}  // namespace emberbox::editor
