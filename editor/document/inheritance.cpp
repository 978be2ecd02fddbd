#include "document/inheritance.h"

#include <algorithm>
#include <initializer_list>

#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/model_io.h"

namespace emberbox::editor {
namespace {

bool IsAny(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

Rule OverlayIf(bool condition) { return condition ? Rule::kOverlay : Rule::kReplace; }

Rule ModelRule(const JsonPath& path) {
  const std::string_view top = path.key(0);
  const std::size_t depth = path.size();
  if (top == "parts") {
    if (depth == 1 || (depth == 3 && path.key(2) == "locators")) return Rule::kByName;
    return OverlayIf(depth == 2 || (depth == 3 && path.key(2) == "allow") ||
                     (depth == 4 && path.key(2) == "locators"));
  }
  if (top == "animations") {
    if (depth == 3 && path.key(2) == "events") return Rule::kAppend;
    return OverlayIf(depth <= 2 || (depth <= 4 && path.key(2) == "parts"));
  }
  if (IsAny(top, {"params", "inputs", "skins", "effects", "layers", "materials"})) {
    return OverlayIf(depth <= 2);
  }
  if (depth > 1) return Rule::kReplace;
  if (top == "skinBoxes") return Rule::kAppend;
  if (top == "prepare" || top == "update") return Rule::kApart;
  return OverlayIf(IsAny(top, {"variables", "mapTex", "young", "allow"}));
}

Rule EffectRule(const JsonPath& path) {
  const std::string_view top = path.key(0);
  if (top == "emitters") {
    if (path.size() == 1) return Rule::kByName;
    return OverlayIf(
        path.size() == 2 ||
        (path.size() == 3 && !IsAny(path.key(2), {"name", "remove", "layer", "events"})));
  }
  if (top == "params") return OverlayIf(path.size() <= 2);
  return OverlayIf(path.size() == 1 && IsAny(top, {"curves", "colors", "events", "preview"}));
}

void MergeNamed(AssetKind kind, const JsonPath& path, Json::Array& items, const Json& changes) {
  for (const Json& change : changes.items()) {
    const std::string name = ItemName(change, items.size());
    auto found =
        std::ranges::find(items, name, [](const Json& item) { return item["name"].string(); });
    if (found == items.end()) found = items.insert(found, Json::Object{{"name", name}});
    Merge(kind, path / name, *found, change);
  }
  std::erase_if(items, [](const Json& item) { return item.is_null(); });
}

void MergeMembers(AssetKind kind, const JsonPath& path, Json& base, const Json& change) {
  const bool is_part = path.size() == 2 && path.key(0) == "parts";
  base.MutableMembers();
  base.set_span(change.span());
  for (const JsonMember& member : change.members()) {
    if (member.value.is_null() || (path.empty() && member.key == "parts") ||
        (is_part && IsAny(member.key, {"children", "addBoxes"}))) {
      continue;
    }
    Json* target = base.Find(member.key);
    if (target == nullptr) target = &base.Set(member.key, {});
    Merge(kind, path / member.key, *target, member.value);
    if (target->is_null()) base.Erase(member.key);
  }
  if (!is_part) return;
  for (const Json& box : change["addBoxes"].items()) {
    Json* boxes = base.Find("boxes");
    (boxes != nullptr ? *boxes : base.Set("boxes", {})).Push(box);
  }
}

void AddParts(Bases& bases, Json::Array& flat, const Json& list, const std::string& parent) {
  for (const Json& part : list.items()) {
    const std::string& name = part["name"].string();
    const auto [place, added] = bases.part_places.try_emplace(name, flat.size());
    if (added) flat.emplace_back();
    Json& merged = flat[place->second];
    if (!parent.empty()) merged.Set("parent", parent);
    Merge(AssetKind::kModel, {"parts", name}, merged, part);
    if (merged.is_null()) merged = Json::Object{{"name", name}, {"remove", true}};
    AddParts(bases, flat, part["children"], name);
  }
}

}  // namespace

const format::Type& FormatOf(AssetKind kind) {
  return kind == AssetKind::kModel ? ModelFormat() : EffectFormat();
}

Rule RuleAt(AssetKind kind, const JsonPath& path) {
  if (path.empty()) return Rule::kOverlay;
  if (path.size() == 1 && path.key(0) == "extends") return Rule::kApart;
  return kind == AssetKind::kModel ? ModelRule(path) : EffectRule(path);
}

std::string_view ShorthandField(const format::Type& type) {
  if (type.kind != format::Kind::kOneOf) return {};
  for (const format::TypePtr& part : type.parts) {
    if (part->name == "Setting" || part->name == "Param") return "default";
    if (part->name == "Skin") return "texture";
    if (part->name == "Face") return "uv";
    if (part->name == "Repeat") return "count";
  }
  return {};
}

bool Supplants(const JsonPath& path, const Json& base, const Json& change) {
  if (path.size() == 2 && path.key(0) == "animations") {
    return change.Has("parts") && !change["merge"].boolean();
  }
  return path.size() == 3 && path.key(0) == "emitters" && path.key(2) == "shape" &&
         change.Has("type") && change["type"] != base["type"];
}

void Merge(AssetKind kind, const JsonPath& path, Json& base, const Json& change) {
  const Rule rule = RuleAt(kind, path);
  if (rule == Rule::kByName) return MergeNamed(kind, path, base.MutableItems(), change);
  if (rule == Rule::kAppend) {
    base.MutableItems().insert(base.MutableItems().end(), change.items().begin(),
                               change.items().end());
  } else if (rule == Rule::kApart && base.is_string() && path.key(0) != "extends") {
    const bool ended = base.string().find_last_not_of(" \n") == base.string().rfind(';');
    base = base.string() + (ended ? " " : "; ") + change.string();
  } else if (rule != Rule::kOverlay || (!base.is_object() && !change.is_object())) {
    base = change;
  } else if (change["remove"].boolean()) {
    base = {};
  } else {
    const char* main = path.key(0) == "skins" ? "texture" : "default";
    if (Supplants(path, base, change)) base = {};
    if (!base.is_null() && !base.is_object()) base = Json::Object{{main, base}};
    if (change.is_object()) return MergeMembers(kind, path, base, change);
    base.Set(main, change);
  }
}

std::string ItemName(const Json& item, std::size_t position) {
  return item.Has("name") ? item["name"].string() : "emitter" + std::to_string(position);
}

void Bases::Add(AssetKind kind, const Json& file) {
  Merge(kind, {}, merged, file);
  merged.Erase("extends");
  if (!file.Has("parts")) return;
  Json* parts = merged.Find("parts");
  if (parts == nullptr) parts = &merged.Set("parts", {});
  AddParts(*this, parts->MutableItems(), file["parts"], {});
}

const Json& Bases::Part(const std::string& name) const {
  const auto found = part_places.find(name);
  return merged["parts"][found != part_places.end() ? found->second : part_places.size()];
}

}  // namespace emberbox::editor
