#include "model/model_panels.h"

#include <utility>

#include "document/strings.h"
#include "document/values.h"
#include "inspector/form_panel.h"
#include "model/entry_panel.h"
#include "model/model_controls.h"
#include "model/references.h"
#include "model/structure.h"
#include "shell/shell.h"

namespace emberbox::editor {
namespace {

QString Text(const Json& value) { return FromUtf8(ToFieldText(value)); }

JsonPath AddEntry(Document& document, const char* field, const char* name, const Json& value) {
  JsonPath entry{field, document.definition().FreeName({field}, name)};
  document.Change(QObject::tr("Add %1").arg(name), [&](Edit& edit) { edit.Set(entry, value); });
  return entry;
}

EntryOptions Params() {
  return {
      .field = "params",
      .hint = QObject::tr("A param is a number that varies the model, such as the length of a "
                          "tail. Add one, and type v.NAME in any number field."),
      .add = [](Document& document) { return AddEntry(document, "params", "param", 1); },
      .remove = RemoveAndInline,
      .summary = [](const Definition& definition,
                    const JsonPath& entry) { return Text(definition.Value(entry / "default")); },
      .control = [](const Slot& slot) { return new Form(slot.As(*slot.type->parts.front())); }};
}

/// The `texOffs` that places a node on the texture. That of a part's only box wins over the part's.
JsonPath OffsetOf(const Definition& definition, const JsonPath& node) {
  const Json& boxes = definition.Get(node / "boxes");
  const bool inner = boxes.items().size() == 1 && boxes[0].Has("texOffs");
  return (inner ? node / "boxes" / 0 : node) / "texOffs";
}

void UseOffset(Document& document, const JsonPath& entry) {
  document.Change(QObject::tr("Use texture offset"), [&](Edit& edit) {
    bool used = false;
    for (const JsonPath& path : document.selection()) {
      if (KindOf(path) != NodeKind::kPart && !IsBox(KindOf(path))) continue;
      edit.Set(OffsetOf(edit, NodeOf(path)), entry.back().key);
      used = true;
    }
    if (!used) edit.Refuse(QObject::tr("Select the parts or boxes that are to use it"));
  });
}

EntryOptions Offsets() {
  return {.field = "mapTex",
          .hint = QObject::tr("A mapTex name stands for a place on the texture. Boxes that use the "
                              "name share its pixels, and move on the texture together."),
          .add =
              [](Document& document) {
                const Json& here =
                    document.Get(OffsetOf(document.definition(), NodeOf(document.current())));
                return AddEntry(
                    document, "mapTex", "offset",
                    here.is_array() ? Json::Array{here[0], here[1]} : Json::Array{0, 0});
              },
          .remove = RemoveAndInline,
          .summary =
              [](const Definition& definition, const JsonPath& entry) {
                return Text(definition.Get(entry / 0)) + ", " + Text(definition.Get(entry / 1));
              },
          .control = [](const Slot& slot) { return slot.controls->Make(slot); },
          .use_text = QObject::tr("Use for Selection"),
          .use = UseOffset};
}

EntryOptions SkinBoxes() {
  return {
      .field = "skinBoxes",
      .hint = QObject::tr("A skin box adds to a part, such as a hat on a head, and stays when an "
                          "override bit hides that part. Select a part, and add one."),
      .add =
          [](Document& document) {
            JsonPath entry{"skinBoxes", document.Get({"skinBoxes"}).items().size()};
            if (document.asset() == nullptr) return entry;
            const ModelPtr model = document.asset()->model;
            document.Change(QObject::tr("Add skin box"), [&](Edit& edit) {
              AddSkinBox(edit, *model, PartOf(edit, document.current()));
            });
            return entry;
          },
      .remove = [](Edit& edit, const JsonPath& entry) { DeleteNodes(edit, {entry}); },
      .summary =
          [](const Definition& definition, const JsonPath& entry) {
            return QObject::tr("on %1").arg(Text(definition.Get(entry / "part")));
          },
      .control = [](const Slot& slot) { return new Form(slot, UsualOptions(slot)); },
      .selects = true};
}

}  // namespace

void AddModelPanels(Shell& shell) {
  AddModelControls(shell.controls());
  const auto add = [&](const char* id, const QString& title, Place place, int order,
                       EntryOptions options) {
    auto* panel = new EntryPanel(shell.controls(), std::move(options));
    shell.AddPanel({id, title, place, kModelSpace, order}, panel);
    shell.AddVerb(Verb::kRename, panel, kModelSpaces, [panel](Document&) { panel->Rename(); });
    shell.AddVerb(Verb::kDelete, panel, kModelSpaces, [panel](Document&) { panel->Remove(); });
  };
  add("params", QObject::tr("Params"), Place::kRightLower, 11, Params());
  add("map_tex", QObject::tr("mapTex"), Place::kRightLower, 12, Offsets());
  add("skin_boxes", QObject::tr("Skin Boxes"), Place::kRight, 3, SkinBoxes());
  shell.AddPanel({"overrides", QObject::tr("Overrides"), Place::kRight, kModelSpace, 4},
                 new FormPanel(shell.controls(), {.only = {"animOverrides"}}));
}

}  // namespace emberbox::editor
