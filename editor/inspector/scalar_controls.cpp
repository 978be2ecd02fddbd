#include "inspector/scalar_controls.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QToolButton>
#include <array>
#include <memory>

#include "document/strings.h"
#include "document/values.h"
#include "inspector/suggestions.h"
#include "panels/widgets.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

class NumberControl final : public Control {
 public:
  explicit NumberControl(const Slot& slot) : Control(slot), field_(MakeNumberField(slot)) {
    Across(this)->addWidget(field_);
  }

  void Refresh() override {
    field_->SetValue(slot().value(), !slot().document->definition().Has(slot().path));
  }

 private:
  NumberField* field_;
};

class SwitchControl final : public Control {
 public:
  explicit SwitchControl(const Slot& slot) : Control(slot), box_(new QCheckBox) {
    QBoxLayout* row = Across(this);
    row->addWidget(box_);
    connect(box_, &QCheckBox::clicked, this, [this](bool on) { this->slot().Set(on); });
    if (slot.type->kind != format::Kind::kExpression) return;
    field_ = MakeNumberField(slot);
    formula_ = MakeToolButton({}, tr("Use an expression"), [this] {
      field_->show();
      field_->setFocus();
      field_->selectAll();
    });
    formula_->setText(QStringLiteral("ƒ"));
    formula_->setProperty("role", "small");
    row->addWidget(field_, 100);
    row->addStretch(1);
    row->addWidget(formula_);
  }

  void Refresh() override {
    const bool expression = field_ != nullptr && IsExpression(slot().value());
    box_->setChecked(slot().value().boolean(slot().value().number() != 0));
    box_->setHidden(expression);
    if (field_ == nullptr) return;
    field_->SetValue(slot().value());
    field_->setVisible(expression);
    formula_->setHidden(expression);
  }

 private:
  QCheckBox* box_;
  NumberField* field_ = nullptr;
  QToolButton* formula_ = nullptr;
};

/// A model box's `faceMask`, as a button for each face.
class FaceMaskControl final : public Control {
 public:
  explicit FaceMaskControl(const Slot& slot) : Control(slot), field_(MakeNumberField(slot)) {
    QBoxLayout* row = Across(this);
    row->setSpacing(1);
    const QStringList names{tr("Left"),   tr("Right"), tr("Top"),
                            tr("Bottom"), tr("Front"), tr("Back")};
    const QStringList letters{tr("L"), tr("R"), tr("T"), tr("Bo"), tr("F"), tr("Ba")};
    for (int i = 0; i < names.size(); ++i) {
      QToolButton* button = MakeToolButton(
          {}, names[i], [this, i] { this->slot().Set(this->slot().value().integer() ^ (1 << i)); });
      button->setText(letters[i]);
      button->setCheckable(true);
      button->setProperty("role", "chip");
      button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
      row->addWidget(buttons_[i] = button, 2);
    }
    row->addWidget(field_, 3);
  }

  void Refresh() override {
    field_->SetValue(slot().value(), !slot().document->definition().Has(slot().path));
    for (std::size_t i = 0; i < buttons_.size(); ++i) {
      buttons_[i]->setHidden(IsExpression(slot().value()));
      buttons_[i]->setChecked((slot().value().integer() >> i & 1) != 0);
    }
  }

 private:
  NumberField* field_;
  std::array<QToolButton*, 6> buttons_{};
};

class ChoiceControl final : public Control {
 public:
  explicit ChoiceControl(const Slot& slot) : Control(slot), box_(MakeComboBox()) {
    for (const std::string& choice : slot.type->choices) box_->addItem(FromUtf8(choice));
    Across(this)->addWidget(box_);
    connect(box_, &QComboBox::activated, this,
            [this](int i) { this->slot().Set(this->slot().type->choices[i]); });
  }

  void Refresh() override {
    box_->setCurrentIndex(box_->findText(FromUtf8(slot().value().string())));
  }

 private:
  QComboBox* box_;
};

QString ShortUnit(const std::string& unit) {
  if (unit == "pixels") return "px";
  if (unit == "seconds") return "s";
  return unit == "degrees" ? QStringLiteral("°") : FromUtf8(unit);
}

}  // namespace

NumberOptions NumberOptionsFor(const Slot& slot) {
  NumberOptions options{.min = slot.type->min, .max = slot.type->max};
  options.whole = slot.type->kind == format::Kind::kInteger;
  options.expressions = !options.whole && slot.type->kind != format::Kind::kNumber;
  const std::string unit = slot.field != nullptr ? slot.field->unit : "";
  const std::string name = slot.field != nullptr ? slot.field->name : "";
  options.unit = ShortUnit(unit);
  const bool counted = unit == "pixels" || unit == "texels" || unit.starts_with("degrees") ||
                       unit.starts_with("°") || name == "faceMask" || name == "count" ||
                       name == "repeat";
  options.step = name == "grow"                   ? 0.25
                 : options.whole || counted       ? 1
                 : options.max - options.min <= 1 ? 0.01
                                                  : 0.05;
  if (!slot.path.empty() && slot.path.back().index < 3 && name != "uv") {
    constexpr std::array<QColor, 3> kAxes{QColor(232, 92, 92), QColor(118, 200, 110),
                                          QColor(96, 150, 245)};
    const Json& whole = slot.document->Value(slot.path.Parent());
    if (!whole.is_array() || whole.items().size() <= 3)
      options.stripe = kAxes[slot.path.back().index];
  }
  return options;
}

NumberField* MakeNumberField(const Slot& slot) {
  auto* field = new NumberField(NumberOptionsFor(slot));
  field->setPlaceholderText(QStringLiteral("–"));  // It has no default of its own: see its help.
  const auto drag = std::make_shared<DragId>();
  field->on_drag_start = [slot, drag] { *drag = slot.document->NewDrag(); };
  field->on_drag_cancel = [slot, drag] { slot.document->CancelDrag(*drag); };
  field->on_change = [slot, drag](const Json& value, bool dragging) {
    slot.Set(value, dragging ? *drag : kNoDrag);
  };
  field->names = [slot] { return ExpressionNames(*slot.document); };
  return field;
}

Control* MakeSwitch(const Slot& slot) { return new SwitchControl(slot); }
Control* MakeChoice(const Slot& slot) { return new ChoiceControl(slot); }

Control* MakeNumber(const Slot& slot) {
  if (slot.field != nullptr && slot.type->kind == format::Kind::kExpression) {
    const format::Field& field = *slot.field;
    if (field.fallback_value.is_bool() || field.name == "mirror") return new SwitchControl(slot);
    if (field.name == "faceMask") return new FaceMaskControl(slot);
  }
  return new NumberControl(slot);
}

}  // namespace emberbox::editor
