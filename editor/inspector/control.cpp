#include "inspector/control.h"

#include <algorithm>
#include <array>

#include "document/strings.h"
#include "document/values.h"
#include "inspector/collection_control.h"
#include "inspector/compound_controls.h"
#include "inspector/form.h"
#include "inspector/scalar_controls.h"
#include "inspector/text_controls.h"

namespace emberbox::editor {
namespace {

/// The same field of each selected thing that is of the same kind as the one that `path` is in.
std::vector<JsonPath> Fellows(const Document& document, const JsonPath& path) {
  const JsonPath subject = SubjectOf(document.current());
  std::vector<JsonPath> fellows;
  if (subject.empty() || SubjectOf(path) != subject || path.back().key == "name") return fellows;
  for (const JsonPath& selected : document.selection()) {
    JsonPath other = SubjectOf(selected);
    if (other == subject || other.size() != subject.size() || other.key(0) != subject.key(0) ||
        other.key(2) != subject.key(2)) {
      continue;
    }
    for (std::size_t i = subject.size(); i < path.size(); ++i) other = std::move(other) / path[i];
    fellows.push_back(std::move(other));
  }
  return fellows;
}

/// The part's field that stands in for the box's field at or above `path`; else empty.
JsonPath GivenByPart(const Definition& definition, const JsonPath& path) {
  constexpr std::array<std::string_view, 4> kShared{"texOffs", "texSize", "mirror", "material"};
  if (path.size() < 5 || path.key(0) != "parts" || path.key(2) != "boxes" ||
      std::ranges::count(kShared, path.key(4)) == 0 || definition.Has(path.First(5))) {
    return {};
  }
  const JsonPath field = path.First(2) / path[4];
  return definition.Has(field) ? field : JsonPath();
}

Control* MakeForKind(const Slot& slot) {
  switch (slot.type->kind) {
    case format::Kind::kBool:
      return MakeSwitch(slot);
    case format::Kind::kNumber:
    case format::Kind::kInteger:
    case format::Kind::kExpression:
      return MakeNumber(slot);
    case format::Kind::kText:
    case format::Kind::kPath:
      return MakeText(slot);
    case format::Kind::kChoice:
      return MakeChoice(slot);
    case format::Kind::kScript:
      return MakeScript(slot);
    case format::Kind::kTuple:
      return MakeTuple(slot);
    case format::Kind::kList:
    case format::Kind::kMap:
      return new CollectionControl(slot);
    case format::Kind::kObject:
      return new Form(slot, UsualOptions(slot));
    case format::Kind::kOneOf:
      return MakeOneOf(slot);
    case format::Kind::kLater:
      break;
  }
  return MakeForKind(slot.As(*slot.type));
}

}  // namespace

Slot Slot::At(Document& document, JsonPath path, const Controls& controls) {
  const FieldInfo info = document.definition().Describe(path);
  return {&document, std::move(path), info.type, info.field, &controls};
}

Slot Slot::Child(PathStep step, const format::Type& child) const {
  const format::Field* member = type->FindField(step.key);
  return {document, path / std::move(step), &format::Resolve(child),
          member != nullptr ? member : field, controls};
}

Slot Slot::As(const format::Type& alternative) const {
  return {document, path, &format::Resolve(alternative), field, controls};
}

const Json& Slot::value() const {
  const JsonPath given = GivenByPart(document->definition(), path);
  if (given.empty()) return document->Value(path);
  return document->Value(path.size() > 5 ? given / path[5] : given);
}

void Slot::Set(Json value, DragId drag) const {
  const Slot slot = *this;  // The change may discard the control that this belongs to.
  const QString name =
      field != nullptr ? FromUtf8(field->Title()).toLower() : Document::tr("value");
  const auto change = [&](Edit& edit) {
    std::vector<JsonPath> places = Fellows(*slot.document, slot.path);
    std::erase_if(places, [&](const JsonPath& other) {
      return drag != kNoDrag && IsExpression(edit.Get(other));
    });
    places.push_back(slot.path);
    for (const JsonPath& place : places) {
      if (value.is_null()) {
        edit.Revert(place);
      } else {
        const JsonPath given = GivenByPart(edit, place);
        if (!given.empty() && edit.Get(given).is_array())
          edit.Set(place.First(5), Json(edit.Get(given)));
        edit.Set(place, value);
      }
    }
  };
  slot.document->Change(
      (value.is_null() ? Document::tr("Reset %1") : Document::tr("Change %1")).arg(name), change,
      drag);
}

void Discard(QWidget* widget) {
  if (widget == nullptr) return;
  // Nothing may find it by name any more, or hear from it as it loses the focus.
  for (QObject* child : widget->findChildren<QObject*>() + QObjectList{widget}) {
    child->setObjectName({});
    child->blockSignals(true);
  }
  widget->hide();
  widget->deleteLater();
}

void Controls::Add(Factory factory) { factories_.push_back(std::move(factory)); }

void Controls::Add(std::string type_name, Factory factory) {
  Add([name = std::move(type_name), make = std::move(factory)](const Slot& slot) {
    return slot.type->name == name ? make(slot) : nullptr;
  });
}

Control* Controls::Make(const Slot& slot) const {
  Control* control = nullptr;
  for (auto factory = factories_.rbegin(); factory != factories_.rend() && control == nullptr;
       ++factory) {
    control = (*factory)(slot);
  }
  if (control == nullptr) control = MakeForKind(slot);
  control->setObjectName(FromUtf8(slot.path.ToString()));
  return control;
}

}  // namespace emberbox::editor
