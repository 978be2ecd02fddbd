#include "source/code_edit.h"

#include <QPainter>
#include <QTextBlock>
#include <algorithm>

#include "shell/theme.h"

namespace emberbox::editor {

CodeEdit::CodeEdit() : gutter_(new QWidget(this)) {
  setFont(theme::CodeFont());
  setFrameShape(QFrame::NoFrame);
  setUndoRedoEnabled(false);
  setTabStopDistance(4.0 * fontMetrics().horizontalAdvance(' '));
  gutter_->installEventFilter(this);
  connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEdit::PlaceGutter);
  connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
}

bool CodeEdit::event(QEvent* event) {
  const auto* key =
      event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event) : nullptr;
  const bool history = key != nullptr && key->modifiers().testFlag(Qt::ControlModifier) &&
                       (key->key() == Qt::Key_Z || key->key() == Qt::Key_Y);
  return !history && QPlainTextEdit::event(event);
}

bool CodeEdit::eventFilter(QObject* watched, QEvent* event) {
  if (watched != gutter_ || event->type() != QEvent::Paint)
    return QPlainTextEdit::eventFilter(watched, event);
  PaintGutter();
  return true;
}

void CodeEdit::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  PlaceGutter();
}

void CodeEdit::keyPressEvent(QKeyEvent* event) {
  const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (isReadOnly() || (!enter && event->key() != Qt::Key_Tab))
    return QPlainTextEdit::keyPressEvent(event);
  const QString line = textCursor().block().text().left(textCursor().positionInBlock());
  const QString unit = line.startsWith('\t') ? "\t" : "  ";
  if (!enter) return insertPlainText(unit);
  const QString indent =
      line.left(std::ranges::find_if_not(line, [](QChar c) { return c.isSpace(); }) - line.begin());
  insertPlainText('\n' + indent + (line.endsWith('{') || line.endsWith('[') ? unit : QString()));
  ensureCursorVisible();
}

void CodeEdit::PlaceGutter() {
  const int width =
      fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 99))) + 14;
  setViewportMargins(width, 0, 0, 0);
  gutter_->setGeometry(0, 0, width, height());
}

void CodeEdit::PaintGutter() {
  QPainter painter(gutter_);
  painter.fillRect(gutter_->rect(), theme::kBase);
  painter.setFont(font());
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
    if (line.top() > viewport()->height()) break;
    painter.setPen(block == textCursor().block() ? theme::kText : theme::kFaintText);
    painter.drawText(QRectF(0, line.top(), gutter_->width() - 6, line.height()), Qt::AlignRight,
                     QString::number(block.blockNumber() + 1));
  }
}

}  // namespace emberbox::editor
