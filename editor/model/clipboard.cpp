#include "model/clipboard.h"

#include <QObject>
#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "emberbox/internal/source.h"
#include "emberbox/internal/text.h"
#include "model/references.h"
#include "model/structure.h"

namespace emberbox::editor {
namespace {

constexpr std::array<std::pair<NodeKind, const char*>, 4> kLists{
    {{NodeKind::kBox, "boxes"},
     {NodeKind::kMesh, "meshes"},
     {NodeKind::kLocator, "locators"},
     {NodeKind::kSkinBox, "skinBoxes"}}};
/// In an order in which each may use the next.
constexpr std::array kMaps{"mapTex", "layers", "materials", "variables", "params"};

void Append(Json& holder, std::string_view list, Json item) {
  Json* items = holder.Find(list);
  (items != nullptr ? *items : holder.Set(list, Json::Array{})).Push(std::move(item));
}

/// Parts are listed flat, parents first. All but the outermost have a `parent`.
Json Collect(const Definition& definition, const Selection& nodes, const std::string& destination) {
  Json clip;
  for (const JsonPath& node : nodes) {
    const NodeKind kind = KindOf(node) == NodeKind::kLayerBox ? NodeKind::kSkinBox : KindOf(node);
    if (kind != NodeKind::kPart) {
      Append(clip, std::ranges::find(kLists, kind, &decltype(kLists)::value_type::first)->second,
             FieldsOn(definition, node, destination));
      continue;
    }
    for (const WrittenPart& part : BranchOf(definition, node[1].key)) {
      Json fields = PartFields(definition, part.name);
      if (part.name != node[1].key) fields.Set("parent", part.parent);
      Append(clip, "parts", std::move(fields));
    }
  }
  return clip;
}

Selection AddParts(Edit& edit, std::span<const Json> parts, const std::string& holder) {
  Selection added;
  std::map<std::string, std::string> names;
  for (Json part : parts) {
    const std::string old = part["name"].string();
    const std::string name = names[old] = FreePartName(edit, old.empty() ? "part" : old);
    const std::string parent = part["parent"].string();
    const Json locators = part["locators"];
    part.Set("name", name);
    part.Erase("parent");
    part.Erase("locators");
    edit.Insert({"parts"}, std::move(part));
    for (Json locator : locators.items()) {
      locator.Set("name", FreeLocatorName(edit, locator["name"].string()));
      AppendNode(edit, NodeKind::kLocator, name, std::move(locator));
    }
    const auto original = std::ranges::find_if(
        names, [&](const auto& entry) { return CopyNumber(entry.first, parent).has_value(); });
    if (!parent.empty() && names.contains(parent)) {
      edit.Reparent(name, names[parent]);
    } else if (original != names.end()) {
      HangPart(edit, name, CopyName(original->second, *CopyNumber(original->first, parent)));
    } else {
      if (!holder.empty()) HangPart(edit, name, holder);
      added.push_back(PartPath(name));
    }
  }
  return added;
}

Selection Add(Edit& edit, const Json& clip, const std::string& part) {
  Selection added = AddParts(edit, clip["parts"].items(), part);
  for (const auto& [kind, list] : kLists) {
    for (Json fields : clip[list].items()) {
      if (kind == NodeKind::kSkinBox && !part.empty()) fields.Set("part", part);
      if (kind == NodeKind::kLocator) {
        fields.Set("name", FreeLocatorName(edit, fields["name"].string()));
      }
      added.push_back(AppendNode(edit, kind, part, std::move(fields)));
    }
  }
  return added;
}

}  // namespace

Json PartFields(const Definition& definition, const std::string& part) {
  const JsonPath path = PartPath(part);
  Json fields;
  fields.Set("name", part);
  for (std::string key : definition.Names(path)) {
    if (key == "addBoxes") key = "boxes";
    if (key != "children" && key != "parent" && key != "remove") {
      fields.Set(key, definition.Get(path / key));
    }
  }
  return fields;
}

std::string CopyNodes(const Definition& definition, const Selection& selection) {
  Json clip = Collect(definition, Outermost(definition, selection), {});
  if (clip.is_null()) return {};
  for (const std::string_view map : kMaps) {
    const std::string text = ToLower(WriteJsonLine(clip));
    const bool read = map == "params" || map == "variables";
    Json entries;
    for (const std::string& name : definition.Names({map})) {
      if (text.find(ToLower(read ? "." + name : WriteJsonLine(name))) == std::string::npos)
        continue;
      Json& entry = entries.Set(name, definition.Get({map, name}));
      if (map != "layers") continue;
      entry.Erase("parts");
      entry.Erase("boxes");
    }
    if (!entries.is_null()) clip.Set(map, std::move(entries));
  }
  return WriteJson(clip);
}

void PasteNodes(Edit& edit, std::string_view text, const std::string& part) {
  Diagnostics ignored;
  const Source source("clipboard", text, ignored);
  const Json clip = ParseJson(source, DuplicateKeys::kAllow, ignored).value_or(Json());
  bool loose = false;
  for (const auto& [kind, list] : kLists) loose |= !clip[list].items().empty();
  if (!loose && clip["parts"].items().empty()) {
    return edit.Refuse(QObject::tr("The clipboard holds no parts, boxes or locators"));
  }
  if (loose && part.empty()) return edit.Refuse(QObject::tr("Select the part to paste into"));
  for (const char* map : kMaps) {
    for (const JsonMember& entry : clip[map].members()) {
      if (!edit.Has({map, entry.key})) edit.Set({map, entry.key}, entry.value);
    }
  }
  edit.Select(Add(edit, clip, part));
}

void DuplicateNodes(Edit& edit, const Selection& selection) {
  Selection copies;
  for (const JsonPath& node : Outermost(edit, selection)) {
    std::string part = PartOf(edit, node);
    if (KindOf(node) == NodeKind::kLayerBox) {
      copies.push_back(node.Parent() / edit.Get(node.Parent()).items().size());
      edit.Insert(node.Parent(), edit.Get(node));
      continue;
    }
    const Json clip = Collect(edit, {node}, part);
    if (KindOf(node) == NodeKind::kPart) part = BranchOf(edit, part).front().parent;
    for (JsonPath& copy : Add(edit, clip, part)) copies.push_back(std::move(copy));
  }
  edit.Select(std::move(copies));
}

}  // namespace emberbox::editor
