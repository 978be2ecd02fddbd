#include "inspector/text_controls.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QToolButton>
#include <algorithm>

#include "document/strings.h"
#include "document/values.h"
#include "inspector/suggestions.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

class TextControl final : public Control {
 public:
  explicit TextControl(const Slot& slot) : Control(slot), line_(new QLineEdit) {
    QBoxLayout* row = Across(this);
    line_->setMinimumWidth(30);
    row->addWidget(line_);
    connect(line_, &QLineEdit::editingFinished, this, &TextControl::Commit);
    connect(line_, &QLineEdit::returnPressed, line_, &QWidget::clearFocus);
    QToolButton* button = nullptr;
    if (slot.type->kind == format::Kind::kPath) {
      button = MakeToolButton(MakeIcon(Icon::kFolder), tr("Choose a file"), [this] { Browse(); });
    } else if (!Referents(*slot.document, slot.path).empty()) {
      button = MakeToolButton(MakeIcon(Icon::kUnfolded), tr("Choose"), [this] { Offer(); });
    }
    if (button == nullptr) return;
    button->setProperty("role", "small");
    row->addWidget(button);
  }

  void Refresh() override {
    if (line_->hasFocus() && line_->isModified()) return;
    line_->setText(FromUtf8(ToFieldText(slot().document->Get(slot().path))));
    line_->setPlaceholderText(FromUtf8(slot().value().string()));
    if (!line_->hasFocus()) line_->setCursorPosition(0);
  }

 private:
  void Commit() {
    if (!line_->isModified()) return;
    line_->setModified(false);
    const std::string text = line_->text().toStdString();
    const JsonPath item = slot().path.Parent();
    const bool identifies = slot().path.back().key == "name" && !item.empty() &&
                            !item.back().is_index() &&
                            slot().document->Get(item.Parent()).is_array();
    if (!identifies) {
      const bool optional = !slot().path.back().is_index() &&
                            slot().path.back().key == slot().field->name &&
                            !slot().field->required();
      slot().Set(text.empty() && optional ? Json() : Json(text));
    } else {
      slot().document->Change(tr("Rename"), [&](Edit& edit) {
        if (text == item.back().key) return;
        if (!slot().controls->rename(edit, item, text))
          edit.Refuse(tr("That name is taken, or the old one is inherited."));
        edit.Select({item.Parent() / text});
      });
    }
    Refresh();
  }

  void Browse() {
    Document& document = *slot().document;
    const bool image = slot().field->name.starts_with("texture") || slot().path.key(0) == "skins";
    const QString file = QFileDialog::getOpenFileName(
        window(), FromUtf8(slot().field->Title()), FromPath(document.location().path.parent_path()),
        image ? tr("Images (*.png *.jpg *.jpeg *.tga *.bmp *.gif);;All files (*)")
              : tr("All files (*)"));
    if (!file.isEmpty()) slot().Set(document.ReferenceTo(ToPath(file)));
  }

  void Offer() {
    QMenu* menu = MakePopup(this);
    for (const QString& name : Referents(*slot().document, slot().path)) {
      menu->addAction(QString(name).replace('&', "&&"), this,
                      [this, name] { slot().Set(name.toStdString()); });
    }
    menu->popup(line_->mapToGlobal(line_->rect().bottomLeft()));
  }

  QLineEdit* line_;
};

class ScriptControl final : public Control {
 public:
  explicit ScriptControl(const Slot& slot) : Control(slot), text_(new QPlainTextEdit) {
    Across(this)->addWidget(text_);
    text_->setFont(theme::CodeFont());
    text_->setTabChangesFocus(true);
    text_->setPlaceholderText(tr("v.name = value;"));
    text_->installEventFilter(this);
  }

  void Refresh() override {
    const QString script = FromUtf8(ToFieldText(slot().value()));
    if (!text_->document()->isModified() && script != text_->toPlainText())
      text_->setPlainText(script);
    const int lines =
        std::clamp(static_cast<int>(script.count('\n') + script.size() / 32) + 1, 2, 8);
    text_->setFixedHeight(lines * text_->fontMetrics().lineSpacing() + 12);
  }

  [[nodiscard]] bool wide() const override { return true; }

 private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::FocusOut && text_->document()->isModified() && !signalsBlocked()) {
      text_->document()->setModified(false);
      const std::string script = text_->toPlainText().toStdString();
      slot().Set(script.empty() ? Json() : Json(script));
    }
    return false;
  }

  QPlainTextEdit* text_;
};

}  // namespace

Control* MakeText(const Slot& slot) { return new TextControl(slot); }
Control* MakeScript(const Slot& slot) { return new ScriptControl(slot); }

}  // namespace emberbox::editor
