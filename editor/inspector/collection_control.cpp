#include "inspector/collection_control.h"

#include <QBoxLayout>
#include <QInputDialog>
#include <QToolButton>
#include <algorithm>

#include "document/inheritance.h"
#include "document/strings.h"
#include "document/values.h"
#include "inspector/field_row.h"
#include "inspector/suggestions.h"
#include "panels/widgets.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

constexpr std::size_t kPage = 40;

/// What one element is called: "box" in "boxes".
std::string Singular(const Slot& slot) {
  const format::Type& item = format::Resolve(*slot.type->parts[0]);
  const std::string& name = slot.field->name;
  if (name == "parts") return "part";
  if (name.ends_with("xes") || name.ends_with("shes")) return name.substr(0, name.size() - 2);
  if (name == "vertices") return "vertex";
  if (name.ends_with('s')) return name.substr(0, name.size() - 1);
  return item.name == "Key" ? "key" : slot.type->kind == format::Kind::kMap ? "name" : "item";
}

}  // namespace

CollectionControl::CollectionControl(const Slot& slot)
    : Control(slot),
      rows_(Stack(this)),
      add_(MakeLink(
          tr("Add %1").arg(FromUtf8(format::Field{.name = Singular(slot)}.Title()).toLower()),
          MakeIcon(Icon::kAdd))),
      more_(MakeLink({}, MakeIcon(Icon::kUnfolded))),
      limit_(kPage) {
  add_->setObjectName(FromUtf8(slot.path.ToString()) + ":add");
  rows_->addWidget(more_);
  rows_->addWidget(add_);
  connect(add_, &QToolButton::clicked, this, &CollectionControl::Add);
  connect(more_, &QToolButton::clicked, this, [this] {
    limit_ += kPage;
    Refresh();
  });
}

std::vector<PathStep> CollectionControl::Steps() const {
  std::vector<PathStep> steps;
  if (slot().type->kind == format::Kind::kMap ||
      RuleAt(slot().document->kind(), slot().path) == Rule::kByName) {
    for (std::string& name : slot().document->definition().Names(slot().path))
      steps.emplace_back(std::move(name));
  } else {
    for (std::size_t i = 0; i < slot().value().items().size(); ++i) steps.emplace_back(i);
  }
  return steps;
}

void CollectionControl::Refresh() {
  const std::vector<PathStep> steps = Steps();
  const std::size_t shown = std::min(steps.size(), limit_);
  while (elements_.size() > shown) {
    Discard(elements_.back());
    elements_.pop_back();
  }
  elements_.resize(shown);
  for (std::size_t i = 0; i < shown; ++i) {
    FieldRow*& row = elements_[i];
    if (row == nullptr || row->slot().path.back() != steps[i]) {
      const int place = rows_->indexOf(row != nullptr ? static_cast<QWidget*>(row) : more_);
      Discard(row);
      rows_->insertWidget(place, row = MakeElement(steps[i]));
    }
    row->Refresh();
  }
  more_->setText(tr("%1 more").arg(steps.size() - shown));
  more_->setVisible(shown < steps.size());
  add_->setEnabled(static_cast<double>(steps.size()) < slot().type->max);
}

FieldRow* CollectionControl::MakeElement(const PathStep& step) {
  const Slot element = slot().Child(step, *slot().type->parts[0]);
  const QString noun = FromUtf8(format::Field{.name = Singular(slot())}.Title());
  auto* row = new FieldRow(element, step.is_index() ? QString("%1 %2").arg(noun).arg(step.index + 1)
                                                    : FromUtf8(step.key));
  Document* document = slot().document;
  const JsonPath path = element.path;
  if (slot().type->kind == format::Kind::kMap) row->SetRenamer([this, path] { Rename(path); });
  if (step.is_index() && step.index > 0) {
    row->addAction(tr("Move Up"), this, [document, path] {
      document->Change(tr("Move up"), [&](Edit& edit) { edit.Move(path, path.back().index - 1); });
    });
  }
  row->SetRemover([document, path, noun] {
    document->Change(tr("Remove %1").arg(noun.toLower()), [&](Edit& edit) { edit.Set(path, {}); });
  });
  return row;
}

void CollectionControl::Add() {
  const Slot list = slot();
  const format::Type& type = format::Resolve(*list.type->parts[0]);
  Json item = BlankValue(ShorthandField(type).empty() ? type : *type.parts.back());
  const std::vector<PathStep> steps = Steps();
  const bool named = list.type->kind == format::Kind::kMap ||
                     RuleAt(list.document->kind(), list.path) == Rule::kByName;
  const QStringList referents = Referents(*list.document, list.path / "");
  const auto unused = std::ranges::find_if(referents, [&](const QString& name) {
    return std::ranges::count(steps, PathStep(name.toStdString())) == 0;
  });
  if (item.Has("size")) item.Set("size", Json::Array{4, 4, 4});
  if (item.Has("part"))
    item.Set("part", Referents(*list.document, list.path / 0 / "part").value(0).toStdString());
  if (item.is_string()) item = Referents(*list.document, list.path / 0).value(0).toStdString();
  if (item.Has("time") && !steps.empty()) {
    item = list.value().items().back();
    item.Set("time", Offset(item["time"], 0.5));
  }
  limit_ = std::max(limit_, steps.size() + 1);
  list.document->Change(add_->text(), [&](Edit& edit) {
    if (!named) return edit.Insert(list.path, item);
    const std::string name = edit.FreeName(
        list.path, unused != referents.end() ? unused->toStdString() : Singular(list));
    item.Erase("name");
    edit.Set(list.path / name, item);
  });
  if (elements_.size() > steps.size()) elements_.back()->Unfold();
}

void CollectionControl::Rename(const JsonPath& path) {
  Document& document = *slot().document;
  const std::string name = QInputDialog::getText(window(), tr("Rename"), tr("New name:"),
                                                 QLineEdit::Normal, FromUtf8(path.back().key))
                               .trimmed()
                               .toStdString();
  if (name.empty() || name == path.back().key) return;
  document.Change(tr("Rename"), [&](Edit& edit) {
    if (!slot().controls->rename(edit, path, name))
      edit.Refuse(tr("That name is taken, or the old one is inherited."));
  });
}

}  // namespace emberbox::editor
