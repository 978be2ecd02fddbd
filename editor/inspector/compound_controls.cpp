#include "inspector/compound_controls.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>
#include <algorithm>

#include "document/inheritance.h"
#include "document/strings.h"
#include "document/values.h"
#include "emberbox/internal/format_match.h"
#include "inspector/suggestions.h"
#include "panels/widgets.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

using format::Kind;

class TupleControl final : public Control {
 public:
  explicit TupleControl(const Slot& slot) : Control(slot) {
    QBoxLayout* row = Across(this);
    for (std::size_t i = 0; i < slot.type->parts.size(); ++i) {
      parts_.push_back(slot.controls->Make(slot.Child(i, *slot.type->parts[i])));
      row->addWidget(parts_.back(), 1, Qt::AlignTop);
    }
  }

  void Refresh() override { std::ranges::for_each(parts_, &Control::Refresh); }
  [[nodiscard]] bool wide() const override { return std::ranges::any_of(parts_, &Control::wide); }

 private:
  std::vector<Control*> parts_;
};

QString TitleOf(const format::Type& type) {
  if (!type.name.empty()) return Control::tr("%1, in full").arg(FromUtf8(type.name));
  switch (type.kind) {
    case Kind::kBool:
      return Control::tr("On or off");
    case Kind::kNumber:
    case Kind::kInteger:
      return Control::tr("A number");
    case Kind::kExpression:
      return Control::tr("One number or expression");
    case Kind::kPath:
      return Control::tr("A file");
    case Kind::kChoice:
      return Control::tr("A choice");
    case Kind::kTuple:
      return Control::tr("%1 values").arg(type.parts.size());
    case Kind::kList:
      return format::Resolve(*type.parts[0]).name == "Key" ? Control::tr("Keys")
                                                           : Control::tr("A list");
    default:
      return Control::tr("A name");
  }
}

/// The value as another alternative, keeping as much of it as that can hold.
Json Convert(const Slot& slot, const format::Type& to) {
  const Json& value = slot.value();
  const std::string_view main = ShorthandField(*slot.type);
  Json result = BlankValue(to);
  if (!main.empty() && to.kind == Kind::kObject) {
    if (!value.is_null()) result.Set(main, value);
  } else if (!main.empty() && value.Has(main)) {
    result = value[main];
  } else if (to.kind == Kind::kTuple &&
             (value.is_number() ||
              (value.is_string() && slot.type->parts.back()->kind != Kind::kText))) {
    result = Json::Array(to.parts.size(), value);
  } else if (to.kind == Kind::kTuple && value.is_string() &&
             slot.document->Get({"mapTex", value.string()}).is_array()) {
    result = slot.document->Get({"mapTex", value.string()});
  } else if ((to.kind == Kind::kExpression || to.kind == Kind::kNumber) && value.is_array() &&
             value[0].is_number()) {
    result = value[0];
  } else if (to.kind == Kind::kText) {
    const QString usual = slot.field->name == "color" ? "#ffffff" : QString();
    result = Referents(*slot.document, slot.path).value(0, usual).toStdString();
  } else if (to.kind == Kind::kList && format::Resolve(*to.parts[0]).name == "Key") {
    result = Json::Array{Json::Object{{"time", 0}, {"value", value.is_null() ? Json(0) : value}}};
  }
  return result;
}

class OneOfControl final : public Control {
 public:
  explicit OneOfControl(const Slot& slot) : Control(slot), row_(Across(this)) {
    QToolButton* button =
        MakeToolButton(MakeIcon(Icon::kMore), tr("Give it in another form"), [this] { Offer(); });
    button->setProperty("role", "small");
    button->setObjectName(FromUtf8(slot.path.ToString()) + ":form");
    row_->setSpacing(0);
    row_->addWidget(button, 0, Qt::AlignTop);
  }

  void Refresh() override {
    const Json& value = slot().value();
    const format::Type* type = &format::Alternative(value, *slot().type);
    // With no value yet, a shorthand takes less room than the object that it stands for.
    if (value.is_null() && !ShorthandField(*slot().type).empty())
      type = &format::Resolve(*slot().type->parts.back());
    if (inner_ == nullptr || inner_->slot().type != type) {
      Discard(inner_);
      inner_ = slot().controls->Make(slot().As(*type));
      row_->insertWidget(0, inner_, 1);
    }
    inner_->Refresh();
  }

  [[nodiscard]] bool wide() const override { return inner_->wide(); }

 private:
  void Offer() {
    QMenu* menu = MakePopup(this);
    for (const format::TypePtr& part : slot().type->parts) {
      const format::Type* type = &format::Resolve(*part);
      QAction* action = menu->addAction(TitleOf(*type), this, [this, type] {
        if (type != inner_->slot().type) slot().Set(Convert(slot(), *type));
      });
      action->setCheckable(true);
      action->setChecked(type == inner_->slot().type);
    }
    menu->popup(mapToGlobal(QPoint(width() - menu->sizeHint().width(), 22)));
  }

  QBoxLayout* row_;
  Control* inner_ = nullptr;
};

}  // namespace

Control* MakeTuple(const Slot& slot) { return new TupleControl(slot); }
Control* MakeOneOf(const Slot& slot) { return new OneOfControl(slot); }

}  // namespace emberbox::editor
