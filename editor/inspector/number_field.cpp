#include "inspector/number_field.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QCompleter>
#include <QKeyEvent>
#include <QPainter>
#include <QStringListModel>
#include <algorithm>
#include <cmath>
#include <utility>

#include "document/strings.h"
#include "document/values.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

constexpr double kPixelsPerStep = 6;
constexpr QColor kExpressionText{140, 200, 250};

double Gearing(Qt::KeyboardModifiers modifiers) {
  return modifiers.testFlag(Qt::ShiftModifier)     ? 0.1
         : modifiers.testFlag(Qt::ControlModifier) ? 10
                                                   : 1;
}

/// Where the name that ends at the cursor begins.
int WordStart(const QString& text, int cursor) {
  while (cursor > 0 && (text[cursor - 1].isLetterOrNumber() || text[cursor - 1] == '_' ||
                        text[cursor - 1] == '.')) {
    --cursor;
  }
  return cursor;
}

}  // namespace

NumberField::NumberField(NumberOptions options) : options_(std::move(options)) {
  setCursor(Qt::SizeHorCursor);
  setFocusPolicy(Qt::TabFocus);  // A press may be the start of a drag.
  if (options_.stripe.isValid()) setTextMargins(1, 0, 0, 0);
}

QSize NumberField::sizeHint() const { return {64, QLineEdit::sizeHint().height()}; }

// What is being typed takes room from the neighbours.
QSize NumberField::minimumSizeHint() const {
  const int wanted = hasFocus() ? fontMetrics().horizontalAdvance(text()) + 20 : 0;
  return {std::clamp(wanted, 26, 132), QLineEdit::sizeHint().height()};
}

void NumberField::SetValue(const Json& value, bool faint) {
  if (value == value_ && faint == faint_ && text() == FromUtf8(ToFieldText(value))) return;
  value_ = value;
  faint_ = faint;
  if (!hasFocus() || !isModified()) Show();
}

void NumberField::Show() {
  setText(FromUtf8(ToFieldText(value_)));
  if (!hasFocus()) setCursorPosition(0);
  setToolTip(IsExpression(value_) ? "<qt>" + text().toHtmlEscaped() : QString());
  theme::SetTextColor(*this, IsExpression(value_) ? kExpressionText
                             : faint_             ? theme::kDimText
                                                  : theme::kText);
}

Json NumberField::Moved(const Json& from, double delta) const {
  Json moved = Offset(from, options_.whole ? std::round(delta) : delta);
  return IsExpression(moved) ? moved : Json(std::clamp(moved.number(), options_.min, options_.max));
}

void NumberField::Commit() {
  if (!isModified()) return;
  setModified(false);
  Json typed = FromFieldText(text().toStdString());
  if (typed.is_string()) {  // Much of the world writes 1,5.
    const Json decimal = FromFieldText(text().replace(',', '.').toStdString());
    if (decimal.is_number()) typed = decimal;
  }
  if (typed.is_number()) {
    typed = std::clamp(options_.whole ? std::round(typed.number()) : typed.number(), options_.min,
                       options_.max);
  }
  const bool usable = options_.expressions || typed.is_number() || typed.is_null();
  if (usable && (faint_ || !(typed == value_))) {
    value_ = typed;
    if (on_change) on_change(typed, false);
  }
  Show();
}

void NumberField::Complete() {
  if (!options_.expressions || !names) return;
  if (completer_ == nullptr) {
    completer_ = new QCompleter(new QStringListModel(this), this);
    completer_->setWidget(this);
    completer_->setCaseSensitivity(Qt::CaseInsensitive);
    completer_->setFilterMode(Qt::MatchContains);
    connect(completer_, qOverload<const QString&>(&QCompleter::activated), this,
            [this](const QString& name) {
              const int start = WordStart(text(), cursorPosition());
              setSelection(start, cursorPosition() - start);
              insert(name);
            });
  }
  const QString word = text().left(cursorPosition()).mid(WordStart(text(), cursorPosition()));
  const QStringList known = !word.isEmpty() && word[0].isLetter() ? names() : QStringList();
  static_cast<QStringListModel*>(completer_->model())->setStringList(known);
  completer_->setCompletionPrefix(word);
  if (completer_->completionCount() == 0 || known.contains(word))
    return completer_->popup()->hide();
  completer_->complete(QRect(0, 0, std::max(width(), 220), height()));
}

bool NumberField::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    auto* key = static_cast<QKeyEvent*>(event);
    // With nothing typed, these are the document's.
    if (!isModified() && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)))
      return false;
    if (key->key() == Qt::Key_Escape || key->key() == Qt::Key_Up || key->key() == Qt::Key_Down) {
      event->accept();
      return true;
    }
  }
  if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Tab &&
      completer_ != nullptr && completer_->popup()->isVisible()) {
    const QModelIndex chosen = completer_->popup()->currentIndex();
    completer_->popup()->hide();
    Q_EMIT completer_->activated(chosen.isValid() ? chosen.data().toString()
                                                  : completer_->currentCompletion());
    return true;
  }
  return QLineEdit::event(event);
}

void NumberField::paintEvent(QPaintEvent* event) {
  QLineEdit::paintEvent(event);
  QPainter painter(this);
  if (options_.stripe.isValid()) painter.fillRect(1, 3, 2, height() - 6, options_.stripe);
  if (hasFocus() || fontMetrics().horizontalAdvance(text() + ' ' + options_.unit) + 12 > width())
    return;
  painter.setPen(theme::kFaintText);
  painter.drawText(rect().adjusted(0, 0, -5, 0), Qt::AlignRight | Qt::AlignVCenter, options_.unit);
}

void NumberField::mousePressEvent(QMouseEvent* event) {
  if (hasFocus() || event->button() != Qt::LeftButton) return QLineEdit::mousePressEvent(event);
  if (QWidget* typing = QApplication::focusWidget()) typing->clearFocus();  // Commits it.
  drag_ = {.start_x = event->pos().x(), .last_x = event->pos().x(), .from = value_};
}

void NumberField::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) return hasFocus() ? QLineEdit::mouseMoveEvent(event) : void();
  const int x = event->pos().x();
  if (!drag_->moved) {
    if (std::abs(x - drag_->start_x) < 4) return;
    drag_->moved = true;
    grabKeyboard();
    if (on_drag_start) on_drag_start();
  }
  const double gearing = Gearing(event->modifiers());
  drag_->steps += (x - std::exchange(drag_->last_x, x)) / kPixelsPerStep * gearing;
  const double grain = std::min(gearing, 1.0);
  const Json moved = Moved(drag_->from, std::round(drag_->steps / grain) * grain * options_.step);
  if (moved == value_) return;
  SetValue(moved);
  if (on_change) on_change(moved, true);
}

void NumberField::mouseReleaseEvent(QMouseEvent* event) {
  if (!drag_) return QLineEdit::mouseReleaseEvent(event);
  if (std::exchange(drag_, std::nullopt)->moved) return releaseKeyboard();
  setFocus(Qt::MouseFocusReason);
  selectAll();
}

void NumberField::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const bool enter = key == Qt::Key_Return || key == Qt::Key_Enter;
  if (drag_) {
    if (key != Qt::Key_Escape) return;
    releaseKeyboard();
    SetValue(std::exchange(drag_, std::nullopt)->from);
    if (on_drag_cancel) on_drag_cancel();
  } else if (completer_ != nullptr && completer_->popup()->isVisible() &&
             (key == Qt::Key_Escape || (enter && completer_->popup()->currentIndex().isValid()))) {
    event->ignore();  // The completer takes it.
  } else if (enter || key == Qt::Key_Escape) {
    if (completer_ != nullptr) completer_->popup()->hide();
    if (!enter) Show();
    Commit();
    clearFocus();
  } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
    Commit();
    const Json moved =
        Moved(value_, (key == Qt::Key_Up ? 1 : -1) * options_.step * Gearing(event->modifiers()));
    SetValue(moved);
    if (on_change) on_change(moved, false);
    selectAll();
  } else {
    const QString before = text();
    QLineEdit::keyPressEvent(event);
    updateGeometry();
    if (text() != before) Complete();
  }
}

void NumberField::focusInEvent(QFocusEvent* event) {
  setCursor(Qt::IBeamCursor);
  updateGeometry();
  QLineEdit::focusInEvent(event);
}

void NumberField::focusOutEvent(QFocusEvent* event) {
  QLineEdit::focusOutEvent(event);
  if (event->reason() == Qt::PopupFocusReason) return;
  setCursor(Qt::SizeHorCursor);
  updateGeometry();
  if (!signalsBlocked()) Commit();
  setCursorPosition(0);
}

}  // namespace emberbox::editor
