#include "effects/key_editor.h"

#include <QKeyEvent>
#include <QMenu>
#include <algorithm>
#include <utility>

#include "document/strings.h"

namespace emberbox::editor {
namespace {

bool Deletes(const QKeyEvent& event) {
  return event.key() == Qt::Key_Delete || event.key() == Qt::Key_Backspace;
}

}  // namespace

KeyEditor::KeyEditor() {
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void KeyEditor::Show(const Json& curve, const Json& table) {
  if (dragging_) return;
  curve_ = CurveKeys(curve, table);
  committed_ = curve_.json();
  if (selected_ >= std::ssize(curve_.keys())) selected_ = -1;
  Refit();
  update();
}

void KeyEditor::Select(int index) {
  if (std::exchange(selected_, index) != index && selection_changed) selection_changed();
  update();
}

void KeyEditor::AddPresets(QMenu& menu) {
  for (const CurvePreset& preset : Presets()) {
    menu.addAction(Picture(CurveKeys(preset.curve)), FromUtf8(preset.name), this, [this, preset] {
      Select(-1);
      curve_.Apply(preset.curve);
      Commit();
    });
  }
  menu.addSeparator();
  menu.addAction(tr("Reverse"), this, [this] {
    curve_.Reverse();
    Commit();
  });
}

void KeyEditor::Commit() {
  if (!dragging_) Refit();
  update();
  if (curve_.json() == committed_) return;
  committed_ = curve_.json();
  const Json sent = committed_;  // The hook may call Show.
  if (edited) edited(sent, std::exchange(continues_, dragging_));
}

void KeyEditor::BeginDrag() {
  dragging_ = true;
  continues_ = false;
}

void KeyEditor::RemoveSelected() {
  const int doomed = selected_;
  if (doomed < 0 || dragging_) return;
  Select(-1);
  curve_.Remove(doomed);
  Commit();
}

std::pair<double, double> KeyEditor::TimeRange() const {
  if (curve_.keys().empty()) return {0, 1};
  return {std::min(curve_.keys().front().time, 0.0), std::max(curve_.keys().back().time, 1.0)};
}

bool KeyEditor::event(QEvent* event) {
  // Here Delete is for a key, not for the emitter.
  if (event->type() == QEvent::ShortcutOverride && Deletes(*static_cast<QKeyEvent*>(event))) {
    event->accept();
    return true;
  }
  return QWidget::event(event);
}

void KeyEditor::keyPressEvent(QKeyEvent* event) {
  const auto count = static_cast<int>(curve_.keys().size());
  if (Deletes(*event)) {
    RemoveSelected();
  } else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
    Select(std::clamp(selected_ + (event->key() == Qt::Key_Left ? -1 : 1), 0, count - 1));
  } else {
    QWidget::keyPressEvent(event);
  }
}

void KeyEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
  dragging_ = continues_ = false;
  Refit();
  update();
}

}  // namespace emberbox::editor
