#include "panels/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QToolButton>
#include <QWheelEvent>
#include <utility>

namespace emberbox::editor {
namespace {

class ComboBox final : public QComboBox {
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

QBoxLayout* Tight(QBoxLayout::Direction direction, QWidget* parent) {
  auto* layout = new QBoxLayout(direction, parent);
  layout->setContentsMargins({});
  layout->setSpacing(3);
  return layout;
}

}  // namespace

QBoxLayout* Stack(QWidget* parent) { return Tight(QBoxLayout::TopToBottom, parent); }
QBoxLayout* Across(QWidget* parent) { return Tight(QBoxLayout::LeftToRight, parent); }

QLabel* MakeNote(const QString& text) {
  auto* label = new QLabel(text);
  label->setProperty("role", "note");
  label->setTextFormat(Qt::PlainText);
  label->setMinimumWidth(1);
  return label;
}

QToolButton* MakeLink(const QString& text, const QIcon& icon) {
  auto* button = new QToolButton;
  button->setText(text);
  button->setIcon(icon);
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setFocusPolicy(Qt::TabFocus);
  button->setProperty("role", "link");
  return button;
}

QComboBox* MakeComboBox() {
  auto* box = new ComboBox;
  box->setFocusPolicy(Qt::TabFocus);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(3);
  return box;
}

QMenu* MakePopup(QWidget* parent) {
  auto* menu = new QMenu(parent);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->setToolTipsVisible(true);
  return menu;
}

QToolButton* MakeMenuButton(std::function<void(QMenu&)> fill) {
  auto* button = new QToolButton;
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::TabFocus);
  QObject::connect(button, &QToolButton::clicked, button, [button, fill = std::move(fill)] {
    QMenu* menu = MakePopup(button);
    fill(*menu);
    menu->popup(button->mapToGlobal(QPoint(0, button->height())));
  });
  return button;
}

}  // namespace emberbox::editor
