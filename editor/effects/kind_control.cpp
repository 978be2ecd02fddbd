#include "effects/kind_control.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QToolButton>
#include <algorithm>
#include <stdexcept>

#include "document/strings.h"
#include "effects/key_editor.h"
#include "emberbox/internal/effect_io.h"
#include "inspector/form.h"
#include "inspector/suggestions.h"
#include "panels/widgets.h"

namespace emberbox::editor {
namespace {

template <typename Change>
void EditKey(const Access& curve, std::size_t index, DragId drag, const Change& change) {
  CurveKeys keys(curve.get());
  if (index >= keys.keys().size()) return;
  change(keys);
  curve.set(keys.json(), drag);
}

Access KeyTime(const Access& curve, std::size_t index) {
  return {[=] {
            const CurveKeys keys(curve.get());
            return index < keys.keys().size() ? Json(keys.keys()[index].time) : Json();
          },
          [=](const Json& time, DragId drag) {
            EditKey(curve, index, drag,
                    [&](CurveKeys& keys) { keys.SetTime(index, time.number()); });
          }};
}

Access KeyValue(const Access& curve, std::size_t index) {
  return {[=] {
            const CurveKeys keys(curve.get());
            return index < keys.keys().size() ? ValueOfKey(keys.written(index)) : Json();
          },
          [=](const Json& value, DragId drag) {
            if (value.is_null()) return;
            EditKey(curve, index, drag, [&](CurveKeys& keys) { keys.SetWritten(index, value); });
          }};
}

}  // namespace

const format::Type& EffectType(std::string_view name) {
  static const std::vector<const format::Type*> kTypes = format::NamedTypes(EffectFormat());
  const auto found = std::ranges::find(kTypes, name, &format::Type::name);
  if (found == kTypes.end()) throw std::logic_error("no type " + std::string(name));
  return **found;
}

Access Access::Of(const Slot& slot) {
  return {[slot] { return slot.value(); },
          [slot](Json value, DragId drag) { slot.Set(std::move(value), drag); }};
}

Access Access::Member(const std::string& key) const {
  return {[outer = *this, key] { return outer.get()[key]; },
          [outer = *this, key](Json value, DragId drag) {
            if (value.is_null()) return;
            Json whole = outer.get();
            whole.Set(key, std::move(value));
            outer.set(std::move(whole), drag);
          }};
}

Access Access::Component(std::size_t index, std::size_t width) const {
  return {[outer = *this, index] {
            const Json whole = outer.get();
            return whole.is_array() ? whole[index] : whole;
          },
          [outer = *this, index, width](const Json& value, DragId drag) {
            Json whole = outer.get();
            if (!whole.is_array()) whole = Json::Array(width, whole.is_null() ? Json(0) : whole);
            Json::Array& items = whole.MutableItems();
            items.resize(std::max(items.size(), index + 1), 0);
            items[index] = value.is_null() ? Json(0) : value;
            outer.set(std::move(whole), drag);
          }};
}

KindControl::KindControl(Slot slot, Access access)
    : Control(std::move(slot)),
      access_(std::move(access)),
      button_(MakeMenuButton([this](QMenu& menu) { FillMenu(menu, access_.get()); })),
      head_(new QHBoxLayout) {
  setObjectName(NameOf());
  button_->setObjectName(NameOf(":kind"));
  button_->setIconSize({14, 14});
  button_->setFixedSize(22, 22);
  head_->setSpacing(2);
  head_->addWidget(button_);
  Stack(this)->addLayout(head_);
}

QString KindControl::NameOf(const QString& part) const {
  return FromUtf8(slot().path.ToString()) + part;
}

DragId KindControl::Gesture(bool continues) {
  if (!continues) drag_ = slot().document->NewDrag();
  return drag_;
}

void KindControl::Refresh() {
  const Json value = access_.get();
  std::string wanted = LayoutOf(value) + (options_ ? "+" : "-");
  for (const JsonMember& member : value.members()) {
    if (member.key != "interpolation") wanted += member.key;  // Which options are given.
  }
  if (wanted != layout_) {
    layout_ = std::move(wanted);
    for (QWidget* old : {beside_, below_}) {
      if (old != nullptr) Discard(old);
    }
    refreshers_.clear();
    below_ = key_row_ = keys_ = nullptr;
    beside_ = new QWidget;
    Across(beside_);
    head_->insertWidget(0, beside_, 1);
    Build(value);
  }
  for (const auto& refresh : refreshers_) refresh();
}

void KindControl::SetKind(const QIcon& icon, const QString& name) {
  button_->setIcon(icon);
  button_->setHidden(icon.isNull());
  button_->setToolTip(tr("%1. Click for another kind of value.").arg(name));
}

void KindControl::AddBeside(QWidget* widget, int stretch) {
  static_cast<QBoxLayout*>(beside_->layout())->addWidget(widget, stretch);
}

void KindControl::AddNote(const QString& text) { AddBeside(MakeNote(text)); }

void KindControl::AddBelow(QWidget* widget) {
  if (below_ == nullptr) {
    below_ = new QWidget;
    Stack(below_);
    layout()->addWidget(below_);
  }
  below_->layout()->addWidget(widget);
}

void KindControl::AddRow(const QString& label, Control* control) {
  auto* row = new QWidget;
  QLabel* name = MakeNote(label);
  name->setFixedSize(36, 22);
  QBoxLayout* line = Across(row);
  line->addWidget(name, 0, Qt::AlignTop);
  line->addWidget(control, 1);
  AddBelow(row);
  OnRefresh([control] { control->Refresh(); });
}

NumberField* KindControl::MakeNumber(const Access& number, const NumberOptions& options) {
  auto* field = new NumberField(options);
  field->on_drag_start = [this] { drag_ = slot().document->NewDrag(); };
  field->on_drag_cancel = [this] { slot().document->CancelDrag(drag_); };
  field->on_change = [this, number](const Json& value, bool dragging) {
    number.set(value, dragging ? drag_ : kNoDrag);
  };
  field->names = [this] { return ExpressionNames(*slot().document); };
  return field;
}

void KindControl::AddNumber(const JsonPath& path, const Access& number,
                            const NumberOptions& options) {
  NumberField* field = MakeNumber(number, options);
  field->setObjectName(FromUtf8(path.ToString()));
  AddBeside(field);
  OnRefresh([this, field, number] {
    const bool is_field = slot().field != nullptr && slot().path.back().key == slot().field->name;
    field->SetValue(number.get(), is_field && slot().document->Get(slot().path).is_null());
  });
}

void KindControl::AddKeys(KeyEditor* editor) {
  keys_ = editor;
  key_layout_.clear();
  editor->setObjectName(NameOf(":keys"));
  editor->edited = [this](const Json& curve, bool continues) {
    access_.set(curve, Gesture(continues));
  };
  editor->selection_changed = [this] { ShowKey(); };
  QToolButton* presets = MakeMenuButton([editor](QMenu& menu) { editor->AddPresets(menu); });
  presets->setObjectName(NameOf(":presets"));
  presets->setText(tr("Presets…"));
  AddBeside(presets, 0);
  auto* holder = new QWidget;
  Stack(holder)->addWidget(editor);
  AddBelow(holder);
  OnRefresh([this] {
    keys_->Show(access_.get(), slot().document->Get({"colors"}));
    ShowKey();
  });
}

void KindControl::ShowKey() {
  if (keys_ == nullptr) return;
  const CurveKeys& keys = keys_->curve();
  const int index = keys_->selected();
  const bool full = index >= 0 && keys.written(index).Has("time");
  std::string wanted = std::to_string(index) + (full ? "+" : "-");
  if (wanted == key_layout_) return refresh_key_();
  key_layout_ = std::move(wanted);
  if (key_row_ != nullptr) Discard(key_row_);
  key_row_ = new QWidget;
  keys_->parentWidget()->layout()->addWidget(key_row_);
  QBoxLayout* stack = Stack(key_row_);
  refresh_key_ = [] {};
  if (index < 0) {
    stack->addWidget(MakeNote(tr("Drag a key, or double-click to add one.")));
    key_row_->setMinimumHeight(22);
    return;
  }

  const Slot key = slot()
                       .Child(keys.list_name(), *slot().type)
                       .Child(keys.keys()[index].item, EffectType("Key"));
  const bool bare = !full && !key.value().is_null() && key.value().items().size() != 2;
  const Access time = KeyTime(access_, index);
  NumberField* field = MakeNumber(time, {.step = 0.01});
  field->setObjectName(NameOf(":time"));
  field->setToolTip(tr("The key's time"));
  field->setFixedWidth(52);
  KindControl* value = MakeNested(
      bare ? key.As(*slot().type) : key.Child(full ? PathStep("value") : PathStep(1), *slot().type),
      KeyValue(access_, index));
  auto* line = new QHBoxLayout;
  line->setSpacing(4);
  for (QWidget* widget : std::initializer_list<QWidget*>{MakeNote(tr("At")), field}) {
    widget->setFixedHeight(22);
    line->addWidget(widget, 0, Qt::AlignTop);
  }
  line->addWidget(value, 1);
  stack->addLayout(line);
  Form* more = nullptr;
  if (full && options_) {
    more = new Form(key, {.skip = {"time", "value"}});
    stack->addWidget(more);
  }
  refresh_key_ = [=] {
    field->SetValue(time.get());
    value->Refresh();
    if (more != nullptr) more->Refresh();
  };
  refresh_key_();
}

void KindControl::AddOptions(std::string_view type, const std::vector<std::string>& fields) {
  FormOptions shown;
  const Json value = access_.get();
  for (const std::string& field : fields) {
    if (options_ || (value.Has(field) && field != "interpolation")) shown.only.push_back(field);
  }
  if (shown.only.empty()) return;
  auto* form = new Form(slot().As(EffectType(type)), shown);
  AddBelow(form);
  OnRefresh([form] { form->Refresh(); });
}

void KindControl::AddKind(QMenu& menu, const QIcon& icon, const QString& name, bool current,
                          std::function<Json(const Json&)> convert) {
  QAction* action = menu.addAction(icon, name, this, [this, convert = std::move(convert)] {
    access_.set(convert(access_.get()), kNoDrag);
    Relayout();
  });
  if (current) menu.setDefaultAction(action);
}

void KindControl::Relayout() {
  // The outermost form, since it is for a control's row to place it by wide().
  Control* outermost = this;
  for (QWidget* widget = this; widget != nullptr; widget = widget->parentWidget()) {
    if (auto* control = dynamic_cast<Control*>(widget)) outermost = control;
  }
  outermost->Refresh();
}

void KindControl::AddOptionsSwitch(QMenu& menu) {
  menu.addSeparator();
  QAction* action = menu.addAction(tr("All Options"), this, [this] {
    options_ = !options_;
    Relayout();
  });
  action->setCheckable(true);
  action->setChecked(options_);
}

}  // namespace emberbox::editor
