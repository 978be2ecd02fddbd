#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QToolButton>
#include <algorithm>
#include <map>

#include "document/strings.h"
#include "effects/color_control.h"
#include "effects/emitter_edits.h"
#include "effects/install.h"
#include "effects/module_fields.h"
#include "effects/value_control.h"
#include "inspector/field_row.h"
#include "inspector/form.h"
#include "panels/widgets.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

/// A form whose main fields depend on its values, such as a shape's on its type.
class ModuleForm final : public Control {
 public:
  explicit ModuleForm(const Slot& slot) : Control(slot) { Stack(this); }

  void Refresh() override {
    std::vector<std::string> main = MainFields(slot().type->name, slot().value());
    if (form_ == nullptr || main != main_) {
      Discard(form_);
      main_ = std::move(main);
      form_ = new Form(slot(), {.main = main_});
      layout()->addWidget(form_);
    }
    form_->Refresh();
  }
  [[nodiscard]] bool wide() const override { return true; }

 private:
  Form* form_ = nullptr;
  std::vector<std::string> main_;
};

/// The choice that decides which of an object's other fields apply.
class VariantControl final : public Control {
 public:
  VariantControl(const Slot& slot, std::string_view owner) : Control(slot) {
    for (const std::string& choice : slot.type->choices) box_->addItem(FromUtf8(choice));
    box_->setMaxVisibleItems(16);
    Across(this)->addWidget(box_);
    connect(box_, &QComboBox::activated, this, [slot, owner](int index) {
      slot.document->Change(tr("Change %1").arg(FromUtf8(owner).toLower()), [&](Edit& edit) {
        SetVariant(edit, slot.path, owner, slot.type->choices[index]);
      });
    });
  }

  void Refresh() override {
    box_->setCurrentIndex(box_->findText(FromUtf8(slot().value().string())));
  }

 private:
  QComboBox* box_ = MakeComboBox();
};

/// `init.direction`: one of three words, or a vector.
class DirectionControl final : public Control {
 public:
  explicit DirectionControl(const Slot& slot)
      : Control(slot), vector_(new ValueControl(slot.As(EffectType("Value")))) {
    box_->addItem(tr("Out of the shape"), "out");
    box_->addItem(tr("Into the shape"), "in");
    box_->addItem(tr("Any way"), "random");
    box_->addItem(tr("This way:"));
    QBoxLayout* column = Stack(this);
    column->addWidget(box_);
    column->addWidget(vector_);
    connect(box_, &QComboBox::activated, this, [this] {
      const QString word = box_->currentData().toString();
      if (word.isEmpty() && !vector_->isHidden()) return;
      this->slot().Set(word.isEmpty() ? Json(Json::Array{0, 1, 0}) : Json(word.toStdString()));
    });
  }

  void Refresh() override {
    const int word =
        slot().value().is_string() ? box_->findData(FromUtf8(slot().value().string())) : -1;
    box_->setCurrentIndex(word >= 0 ? word : box_->count() - 1);
    vector_->setVisible(word < 0);
    if (word < 0) vector_->Refresh();
  }
  [[nodiscard]] bool wide() const override { return !vector_->isHidden() && vector_->wide(); }

 private:
  QComboBox* box_ = MakeComboBox();
  ValueControl* vector_;
};

/// An emitter: the modules that it has, each of which folds, and a menu of what it can gain.
class EmitterControl final : public Control {
 public:
  explicit EmitterControl(const Slot& slot)
      : Control(slot), rows_(Stack(this)), own_(new Form(slot, {.only = {"name", "layer"}})) {
    QToolButton* add = MakeMenuButton([this](QMenu& menu) { FillMenu(menu); });
    add->setObjectName("add_module");
    add->setText(tr("Add a module, force or event"));
    add->setIcon(MakeIcon(Icon::kAdd));
    add->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    rows_->addWidget(add);
    rows_->addWidget(own_);
  }

  void Refresh() override {
    own_->Refresh();
    int place = 1;
    for (const format::Field& field : slot().type->fields) {
      if (field.type->kind != format::Kind::kObject && field.type->kind != format::Kind::kList)
        continue;
      FieldRow*& row = modules_[field.name];
      if (!slot().document->definition().Has(slot().path / field.name)) {
        Discard(std::exchange(row, nullptr));
        continue;
      }
      if (row == nullptr) rows_->insertWidget(place, row = MakeModule(field));
      row->Refresh();
      ++place;
    }
  }
  [[nodiscard]] bool wide() const override { return true; }

 private:
  FieldRow* MakeModule(const format::Field& field) {
    const Slot module = slot().Child(field.name, *field.type);
    auto* row = new FieldRow(module, FromUtf8(field.Title()));
    row->SetRemover([module] {
      module.document->Change(tr("Remove %1").arg(FromUtf8(module.field->name)),
                              [&](Edit& edit) { edit.Set(module.path, {}); });
    });
    return row;
  }

  void FillMenu(QMenu& menu) {
    std::map<std::string_view, QMenu*> groups{{"", &menu}};
    for (const Addition& addition : Additions()) {
      JsonPath path = slot().path;
      for (const PathStep& step : addition.place) path = path / step;
      if (!addition.listed && slot().document->definition().Has(path)) continue;
      QMenu*& group = groups[addition.group];
      if (group == nullptr) group = menu.addMenu(FromUtf8(addition.group));
      const QString title = FromUtf8(addition.title);
      QAction* action = group->addAction(title, this, [emitter = slot(), &addition, title] {
        JsonPath added;
        emitter.document->Change(tr("Add %1").arg(title.toLower()), [&](Edit& edit) {
          added = AddToEmitter(edit, emitter.path, addition);
        });
        if (!added.empty()) emitter.document->Reveal(added / "");  // Within it, so that it unfolds.
      });
      action->setToolTip(
          FromUtf8(slot().document->definition().Describe(path).field->help).remove('`'));
    }
  }

  QBoxLayout* rows_;
  Form* own_;
  std::map<std::string, FieldRow*> modules_;
};

Control* MakeEffectControl(const Slot& slot) {
  if (slot.document->kind() != AssetKind::kEffect) return nullptr;
  const std::string& type = slot.type->name;
  const bool of_values = slot.type->kind == format::Kind::kTuple &&
                         format::Resolve(*slot.type->parts[0]).name == "Value";
  if (type == "Value" || of_values) return new ValueControl(slot);
  if (type == "Color") return new ColorControl(slot, Access::Of(slot));
  if (type == "Emitter") return new EmitterControl(slot);
  if (slot.type->kind == format::Kind::kObject && !MainFields(type, {}).empty())
    return new ModuleForm(slot);
  if (slot.path.key(0) == "colors" && slot.type->kind == format::Kind::kText) {
    return new ColorControl(slot, Access::Of(slot), true);
  }
  if (slot.type == EffectType("Init").FindField("direction")->type.get())
    return new DirectionControl(slot);
  for (const auto& [owner, field] :
       {std::pair("Shape", "type"), {"Force", "type"}, {"Event", "on"}}) {
    if (slot.field == EffectType(owner).FindField(field)) return new VariantControl(slot, owner);
  }
  return nullptr;
}

}  // namespace

void InstallEffectControls(Controls& controls) {
  controls.Add(MakeEffectControl);
  controls.rename = [others = controls.rename](Edit& edit, const JsonPath& path,
                                               const std::string& name) {
    return edit.kind() == AssetKind::kEffect ? RenameInEffect(edit, path, name)
                                             : others(edit, path, name);
  };
}

}  // namespace emberbox::editor
