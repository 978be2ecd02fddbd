#include "model/outline_tree.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <utility>

#include "shell/theme.h"

namespace emberbox::editor {

bool OutlineTree::event(QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride || !drop_) return QTreeWidget::event(event);
  event->accept();
  return true;
}

void OutlineTree::mousePressEvent(QMouseEvent* event) {
  CancelDrag();
  QTreeWidgetItem* item = itemAt(event->pos());
  const int column = columnAt(event->pos().x());
  if (item != nullptr && event->button() == Qt::LeftButton) {
    if (!item->flags().testFlag(Qt::ItemIsSelectable))
      return item->setExpanded(!item->isExpanded());
    if (column > 0) return on_button(*item, column);
    const bool on_row = visualItemRect(item).left() <= event->pos().x();
    if (on_row && event->modifiers() == Qt::NoModifier) pressed_ = event->pos();
    held_selection_ = pressed_ && item->isSelected();
    if (held_selection_) return;
  }
  if (item == nullptr) clearSelection();
  QTreeWidget::mousePressEvent(event);
}

void OutlineTree::mouseDoubleClickEvent(QMouseEvent* event) {
  QTreeWidgetItem* item = itemAt(event->pos());
  if (item == nullptr || columnAt(event->pos().x()) > 0 ||
      event->pos().x() < visualItemRect(item).left()) {
    return mousePressEvent(event);
  }
  editItem(item);
}

void OutlineTree::mouseMoveEvent(QMouseEvent* event) {
  constexpr int kScrollMargin = 12;
  if (event->buttons() == Qt::NoButton) return QTreeWidget::mouseMoveEvent(event);
  if (!pressed_) return;
  const int y = event->pos().y();
  if (!drop_ && (event->pos() - *pressed_).manhattanLength() < QApplication::startDragDistance()) {
    return;
  }
  const int scroll = y > viewport()->height() - kScrollMargin ? 1 : y < kScrollMargin ? -1 : 0;
  verticalScrollBar()->setValue(verticalScrollBar()->value() + scroll);
  drop_ = DropAt(event->pos());
  viewport()->setCursor(Qt::ClosedHandCursor);
  viewport()->update();
}

OutlineTree::Drop OutlineTree::DropAt(QPoint at) const {
  QTreeWidgetItem* item = itemAt(viewport()->width() / 2, at.y());
  if (item == nullptr) return {};
  if (!holds_others(*item)) return {item->parent()};
  const QRect row = visualItemRect(item);
  return at.y() < row.top() + row.height() / 4 ? Drop{item->parent(), item} : Drop{item};
}

void OutlineTree::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Drop> drop = drop_;
  const bool clicked = pressed_ && held_selection_ && !drop;
  CancelDrag();
  if (clicked)
    setCurrentItem(itemAt(event->pos()), 0,
                   QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  setState(state() == EditingState ? EditingState : NoState);
  if (!drop || !viewport()->rect().contains(event->pos())) return;
  if (drop->parent == nullptr || !drop->parent->isSelected()) on_drop(*drop);
}

void OutlineTree::keyPressEvent(QKeyEvent* event) {
  drop_ ? CancelDrag() : QTreeWidget::keyPressEvent(event);
}

void OutlineTree::CancelDrag() {
  pressed_.reset();
  drop_.reset();
  viewport()->unsetCursor();
  viewport()->update();
}

void OutlineTree::paintEvent(QPaintEvent* event) {
  QTreeWidget::paintEvent(event);
  QPainter painter(viewport());
  if (topLevelItemCount() == 0) {
    painter.setPen(theme::kDimText);
    painter.drawText(viewport()->rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     hint);
  }
  if (!drop_) return;
  painter.setPen(QPen(theme::kAccent, 2));
  const int right = viewport()->width() - 2;
  if (drop_->before != nullptr) {
    const QRect row = visualItemRect(drop_->before);
    painter.drawLine(row.left(), row.top() + 1, right, row.top() + 1);
  } else if (drop_->parent != nullptr) {
    QRect row = visualItemRect(drop_->parent);
    row.setRight(right);
    painter.drawRect(row.adjusted(0, 1, 0, -1));
  } else {
    painter.drawRect(viewport()->rect().adjusted(1, 1, -1, -1));
  }
}

}  // namespace emberbox::editor
