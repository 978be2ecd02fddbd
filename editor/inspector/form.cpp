#include "inspector/form.h"

#include <QBoxLayout>
#include <QToolButton>
#include <algorithm>

#include "document/strings.h"
#include "inspector/field_row.h"
#include "panels/widgets.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

bool Contains(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

/// The format's own names are short, for those who type them.
QString TitleOf(const format::Field& field) {
  for (const auto& [name, title] : {std::pair("pos", Form::tr("Position")),
                                    {"rot", Form::tr("Rotation")},
                                    {"texOffs", Form::tr("UV offset")},
                                    {"texSize", Form::tr("UV size")},
                                    {"faceMask", Form::tr("Faces")},
                                    {"floorUv", Form::tr("Floor UV")},
                                    {"uv", Form::tr("UV")},
                                    {"uvs", Form::tr("UVs")},
                                    {"mapTex", Form::tr("UV names (mapTex)")},
                                    {"allow", Form::tr("Allowed warnings")}}) {
    if (field.name == name) return title;
  }
  return field.name == "faces" && field.type->name == "Faces" ? Form::tr("Per-face UV")
                                                              : FromUtf8(field.Title());
}

}  // namespace

FormOptions UsualOptions(const Slot& slot) {
  // Other means write these, and Get merges the last into `boxes`.
  FormOptions options{.skip = {"remove", "children", "addBoxes"}};
  const std::string& type = slot.type->name;
  if (type == "Model") {
    options.skip.emplace_back("parts");
    options.main = {"description", "texture", "texSize", "scale",   "params",    "inputs",
                    "materials",   "skins",   "layers",  "effects", "animations"};
  } else if (type == "Effect") {
    options.skip.emplace_back("emitters");
  } else if (type == "Part") {
    options.main = {"name", "pos", "rot", "scale", "visible", "boxes"};
  } else if (type == "Box" || type == "SkinBox") {
    options.main = {"part", "origin", "size", "grow", "rot", "texOffs", "mirror", "faceMask"};
  } else if (type == "Locator") {
    options.main = {"name", "pos", "rot"};
  } else if (type == "Material") {
    options.main = {"texture", "blend", "color", "emissive"};
  } else if (type == "Animation") {
    options.main = {"length", "loop", "auto", "weight"};
  } else if (type == "Key" && slot.document->kind() == AssetKind::kModel) {
    options.main = {"time", "value", "interpolation"};
  } else if (type == "Attachment") {
    options.main = {"effect", "part", "locator", "pos", "rot", "scale"};
  }
  return options;
}

Form::Form(Slot slot, const FormOptions& options) : Control(std::move(slot)), rows_(Stack(this)) {
  const format::Type& type = *this->slot().type;
  for (const std::string& name : options.only) {
    if (const format::Field* field = type.FindField(name)) entries_.push_back({field});
  }
  for (const format::Field& field : type.fields) {
    if (options.only.empty() && !Contains(options.skip, field.name)) entries_.push_back({&field});
  }
  if (options.only.empty()) {
    std::ranges::stable_partition(entries_,
                                  [](const Entry& entry) { return !Folds(*entry.field->type); });
  }
  for (Entry& entry : entries_)
    entry.main = options.main.empty() || Contains(options.main, entry.field->name);
  if (options.main.empty()) return;
  more_ = MakeLink({}, {});
  more_->setObjectName(FromUtf8(this->slot().path.ToString()) + ":more");
  more_->setCheckable(true);
  rows_->addWidget(more_);
  connect(more_, &QToolButton::toggled, this, &Form::Refresh);
}

void Form::Refresh() {
  const bool all = more_ != nullptr && more_->isChecked();
  int place = 0;
  int waiting = 0;
  for (Entry& entry : entries_) {
    const JsonPath path = slot().path / entry.field->name;
    const bool shown = entry.main || all || slot().document->definition().Has(path);
    if (shown && entry.row == nullptr) {
      entry.row =
          new FieldRow(slot().Child(entry.field->name, *entry.field->type), TitleOf(*entry.field));
      rows_->insertWidget(place, entry.row);
    }
    waiting += shown ? 0 : 1;
    if (entry.row == nullptr) continue;
    ++place;
    if (shown) entry.row->Refresh();
    entry.row->setVisible(shown);
  }
  if (more_ == nullptr) return;
  const QString text = all ? tr("Fewer fields") : tr("%1 more fields").arg(waiting);
  more_->setVisible(all || waiting > 0);
  if (more_->text() == text) return;
  more_->setText(text);
  more_->setIcon(MakeIcon(Icon::kMore));
}

QWidget* RevealRow(const Control& form, const JsonPath& path) {
  FieldRow* nearest = nullptr;
  for (std::size_t depth = form.slot().path.size() + 1; depth <= path.size(); ++depth) {
    auto* row = form.findChild<QWidget*>(FromUtf8(path.First(depth).ToString()) + ":row");
    if (row == nullptr) continue;
    nearest = static_cast<FieldRow*>(row);
    if (depth < path.size()) nearest->Unfold();
  }
  return nearest;
}

}  // namespace emberbox::editor
