#include "inspector/form_panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QTimer>
#include <utility>

#include "panels/widgets.h"

namespace emberbox::editor {

FormPanel::FormPanel(const Controls& controls, FormOptions options, Subject subject,
                     const QString& hint)
    : controls_(controls),
      options_(std::move(options)),
      subject_(std::move(subject)),
      scroll_(new QScrollArea),
      hint_(new QLabel(hint)) {
  Stack(this)->addWidget(scroll_);
  scroll_->setFrameShape(QFrame::NoFrame);
  scroll_->setWidgetResizable(true);
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll_->setFocusPolicy(Qt::ClickFocus);
  auto* page = new QWidget;
  page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QBoxLayout* column = Stack(page);
  column->setContentsMargins(4, 4, 4, 8);
  hint_->setProperty("role", "note");
  hint_->setWordWrap(true);
  hint_->setMargin(8);
  column->addWidget(hint_);
  column->addStretch();
  scroll_->setWidget(page);
}

Control* FormPanel::MakeForm(const Slot& slot) const { return new Form(slot, options_); }

void FormPanel::Subscribe(Document& document) {
  Follow(document, &Document::DefinitionChanged, [this] { Refresh(); });
  Follow(document, &Document::SelectionChanged, [this] { Refresh(); });
  Follow(document, &Document::Revealed, [this](const JsonPath& path) {
    if (form_ == nullptr || !path.StartsWith(form_->slot().path)) return;
    QWidget* row = RevealRow(*form_, path);
    if (row != nullptr)
      QTimer::singleShot(0, row, [this, row] { scroll_->ensureWidgetVisible(row); });
  });
}

void FormPanel::Rebuild() {
  Discard(std::exchange(form_, nullptr));
  Refresh();
}

void FormPanel::Refresh() {
  std::optional<Slot> slot;
  if (document() != nullptr && document()->definition().own().is_object()) {
    const std::optional<JsonPath> path = subject_ ? subject_(*document()) : JsonPath();
    if (path) slot = Slot::At(*document(), *path, controls_);
    if (slot && slot->type != nullptr && slot->type->kind == format::Kind::kOneOf)
      slot = slot->As(*slot->type->parts[0]);
    if (slot && (slot->type == nullptr || slot->type->kind != format::Kind::kObject)) slot.reset();
  }
  if (form_ != nullptr &&
      (!slot || slot->path != form_->slot().path || slot->type != form_->slot().type)) {
    Discard(std::exchange(form_, nullptr));
  }
  hint_->setVisible(!slot && !hint_->text().isEmpty());
  if (!slot) return;
  const bool fresh = form_ == nullptr;
  if (fresh) form_ = MakeForm(*slot);
  form_->setEnabled(document()->editable());
  form_->Refresh();
  if (!fresh) return;
  static_cast<QBoxLayout*>(scroll_->widget()->layout())->insertWidget(0, form_);
  form_->show();
}

}  // namespace emberbox::editor
