// Changing a Definition.

#include <algorithm>
#include <utility>

#include "document/definition.h"
#include "document/definition_index.h"
#include "document/inheritance.h"
#include "document/rewrite.h"
#include "document/values.h"

namespace emberbox::editor {
namespace {

using format::Kind;

/// Adds a member where the format's order of fields would have it.
Json& AddMember(Json& object, const format::Type* type, const std::string& key) {
  Json::Object& members = object.MutableMembers();
  auto place = members.end();
  if (const format::Field* field = type != nullptr ? type->FindField(key) : nullptr) {
    place = std::find_if(members.rbegin(), members.rend(), [&](const JsonMember& member) {
              const format::Field* other = type->FindField(member.key);
              return other != nullptr ? other < field : member.key.starts_with('$');
            }).base();
  }
  return members.insert(place, {key, {}, {}})->value;
}

void EraseItem(Json& list, const Json* item) {
  Json::Array& items = list.MutableItems();
  items.erase(items.begin() + (item - items.data()));
}

bool InClip(const JsonPath& path) { return path.size() >= 2 && path.key(0) == "animations"; }

bool CanBeRemoved(const format::Type* type) {
  if (type != nullptr && type->kind == Kind::kOneOf) type = type->parts[0].get();
  return type != nullptr && type->FindField("remove") != nullptr;
}

}  // namespace

Json& Definition::MutableOwn() {
  cache_.index.reset();
  return own_;
}

void Definition::Touch(const JsonPath& path) {
  const std::string_view field = path.key(2);
  const bool shapes_tree = path.size() < 3 || field == "name" || field == "parent" ||
                           field == "children" || field == "remove";
  if (path.empty() || (path.key(0) == "parts" && shapes_tree)) cache_.index.reset();
  if (cache_.index) cache_.index->merged.erase(path.First(InPart(path) ? 2 : 1));
}

Json* Definition::Mutable(const JsonPath& path) { return const_cast<Json*>(FindOwn(path)); }

Json& Definition::ListOf(const std::string& part) {
  const std::string& holder = index().own_parts.at(part).holder;
  return *Mutable(holder.empty() ? JsonPath{"parts"} : JsonPath{"parts", holder, "children"});
}

void Definition::DetachClip(const JsonPath& path) {
  const JsonPath place = path.First(2);
  Json clip = Get(place);
  clip.Erase("merge");
  if (!clip.Has("parts")) clip.Set("parts", Json::Object{});
  Assign(*Reach(place), clip);
  Touch(place);
}

Json Definition::Starter(const JsonPath& path, const PathStep* next) const {
  const Rule rule = RuleAt(kind_, path);
  if (rule == Rule::kByName || rule == Rule::kAppend) return Json::Array{};
  if (rule == Rule::kOverlay) return Json::Object{};
  const Reading reading = Read(path, Layer::kMerged);
  if (!reading.value->is_null()) return WithoutSpans(*reading.value);
  if (next == nullptr) return {};
  if (!next->is_index()) return Json::Object{};
  const format::Type* type = reading.info.type;
  if (type != nullptr && type->kind == Kind::kOneOf) {
    const auto list = std::ranges::find_if(type->parts, [](const format::TypePtr& part) {
      return part->kind == Kind::kTuple || part->kind == Kind::kList;
    });
    type = list != type->parts.end() ? list->get() : nullptr;
  }
  return type != nullptr ? BlankValue(*type) : Json::Array{};
}

void Definition::Open(Json& value, const JsonPath& path, const PathStep& step) const {
  const bool wants_list = step.is_index() || RuleAt(kind_, path) == Rule::kByName;
  if (wants_list ? value.is_array() : value.is_object()) return;
  const format::Type* type = Describe(path).type;
  const Span place = value.span();
  Json opened = wants_list ? Json(Json::Array{}) : Json(Json::Object{});
  if (type != nullptr && wants_list && !value.is_object()) {
    const std::size_t usual = Describe(path).field->fallback_value.items().size();
    const std::size_t count = Spread(*type) > 0 && usual > 0 ? usual : Spread(*type);
    opened = Json::Array(count, WithoutSpans(value));
  } else if (type != nullptr && !wants_list && !ShorthandField(*type).empty()) {
    opened.Set(ShorthandField(*type), WithoutSpans(value));
  }
  value = std::move(opened).At(place);
}

Json* Definition::Reach(const JsonPath& path) {
  std::optional<JsonPath> written = OwnPath(path);
  if (!written && InClip(path)) {
    DetachClip(path);
    written = OwnPath(path);
  }
  if (!written) {
    blocked_ = path;
    return nullptr;
  }
  Json* value = &own_;
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    const JsonPath above = path.First(depth);
    const JsonPath here = path.First(depth + 1);
    const PathStep& step = (*written)[depth];
    const bool is_part = depth == 1 && InPart(path);
    Open(*value, above, step);

    Json* child =
        is_part ? Mutable(here) : const_cast<Json*>(FindChild(*value, step, Inherited(above)));
    if (child == nullptr || child->is_null()) {
      Json starter = Starter(here, depth + 1 < path.size() ? &path[depth + 1] : nullptr);
      if (depth == 2 && InPart(path) && step.key == "boxes" && value->Has("addBoxes")) {
        starter.MutableItems().resize(Inherited(here).items().size());
      }
      child = child != nullptr ? child : &Add(*value, above, step);
      if (!step.is_index() && value->is_array()) starter.Set("name", step.key);
      if (depth == 1 && InClip(path) && !Inherited(here).is_null()) starter.Set("merge", true);
      Assign(*child, starter);
      Touch(is_part ? here : path);
    } else if (RuleAt(kind_, here) == Rule::kOverlay && (*child)["remove"].boolean()) {
      child->Erase("remove");
      Touch(here);
    }
    // Without this, a clip's first `parts` would take the place of all the base's.
    if (depth == 1 && InClip(path) && path.key(2) == "parts" && Merges(here) &&
        !child->Has("parts")) {
      Assign(child->Has("merge") ? *child->Find("merge") : child->Set("merge", {}), true);
    }
    value = child;
  }
  return value;
}

Json& Definition::Add(Json& container, const JsonPath& path, const PathStep& step) const {
  const format::Type* type = Describe(path).type;
  if (container.is_object()) return AddMember(container, type, step.key);
  const format::Type* item = Describe(path / step).type;
  while (step.is_index() && container.items().size() < step.index) {
    container.Push(item != nullptr ? BlankValue(*item) : Json(0));
  }
  return container.Push({});
}

void Definition::SetOverBase(const JsonPath& path, const Json& value) {
  const Rule rule = RuleAt(kind_, path);
  if (rule == Rule::kAppend) {
    const std::span<const Json> inherited = Inherited(path).items();
    const std::span<const Json> items = value.items();
    if (items.size() < inherited.size() ||
        !std::ranges::equal(inherited, items.first(inherited.size()))) {
      if (!InClip(path)) {
        blocked_ = path;
        return;
      }
      DetachClip(path);
      return Set(path, value);
    }
    const std::span<const Json> own = items.subspan(inherited.size());
    Assign(*Reach(path), Json::Array(own.begin(), own.end()));
    return Touch(path);
  }
  if (rule == Rule::kOverlay && !value.is_object()) {
    return Set(path / (path.key(0) == "skins" ? "texture" : "default"), value);
  }
  std::vector<std::string> gone = Names(path);
  const auto set = [&](const std::string& name, const Json& element) {
    std::erase(gone, name);
    Set(path / name, element);
  };
  for (const JsonMember& member : value.members()) set(member.key, member.value);
  for (std::size_t i = 0; i < value.items().size(); ++i) set(ItemName(value[i], i), value[i]);
  for (const std::string& name : gone) {
    const bool structural = name == "name" || name == "parent" || name == "merge";
    if (!(structural && rule == Rule::kOverlay) && !Remove(path / name)) blocked_ = path / name;
  }
}

void Definition::Set(const JsonPath& path, Json value) {
  if (value.is_null()) {
    if (Has(path) && !Remove(path)) blocked_ = path;
    return;
  }
  if (Get(path) == value) return;
  if (RuleAt(kind_, path) == Rule::kOverlay && Merges(path) &&
      !Supplants(path, Inherited(path), value)) {
    return SetOverBase(path, value);
  }
  if (RuleAt(kind_, path) != Rule::kOverlay && Merges(path)) return SetOverBase(path, value);
  // A shorthand stays one for as long as it can.
  if (!path.empty() && !path.back().is_index()) {
    const Json* parent = FindOwn(path.Parent());
    const format::Type* type =
        parent != nullptr && !parent->is_object() ? Describe(path.Parent()).type : nullptr;
    if (type != nullptr && ShorthandField(*type) == path.back().key) {
      Assign(*Reach(path.Parent()), value);
      return Touch(path);
    }
  }
  const bool named = !path.empty() && RuleAt(kind_, path.Parent()) == Rule::kByName;
  if (InPart(path) && path.size() == 3 && path.key(2) == "boxes") {
    if (Json* part = Mutable(path.First(2))) part->Erase("addBoxes");
    Touch(path);
  }
  Json* target = Reach(path);
  if (target == nullptr) return;
  for (const char* kept : {"name", "children"}) {
    if (named && !value.Has(kept) && target->Has(kept)) value.Set(kept, (*target)[kept]);
  }
  Assign(*target, value);
  Touch(path);
}

void Definition::Insert(const JsonPath& list, Json item, std::size_t index) {
  const std::size_t size = Get(list).items().size();
  const bool by_name = RuleAt(kind_, list) == Rule::kByName;
  const bool boxes = InPart(list) && list.size() == 3 && list.key(2) == "boxes";
  JsonPath own_list = list;
  if (boxes && index >= size && Has(list) &&
      (FindOwn(list) == nullptr || FindOwn(list.Parent())->Has("addBoxes"))) {
    own_list[2] = "addBoxes";
  } else if (!by_name && (boxes || Merges(list))) {
    Json::Array items(Get(list).items().begin(), Get(list).items().end());
    items.insert(items.begin() + static_cast<std::ptrdiff_t>(std::min(index, size)),
                 std::move(item));
    return Set(list, std::move(items));
  }
  Json::Array& items = Reach(own_list)->MutableItems();
  const std::size_t at = by_name && Merges(list) ? items.size() : std::min(index, items.size());
  items.insert(items.begin() + static_cast<std::ptrdiff_t>(at), WithoutSpans(std::move(item)));
  Touch(list);
}

void Definition::EraseOwn(const JsonPath& path) {
  const Json* own = FindOwn(path);
  if (own == nullptr) return;
  if (InPart(path) && path.size() == 2) {
    const std::string& name = index().own_parts.at(path[1].key).holder;
    Json* holder = name.empty() ? nullptr : Mutable({"parts", name});
    EraseItem(ListOf(path[1].key), own);
    if (holder != nullptr && (*holder)["children"].items().empty()) holder->Erase("children");
  } else if (const JsonPath written = *OwnPath(path);
             written.key(2) != path.key(2) && path.size() == 4) {
    Json& part = *Mutable(path.First(2));
    EraseItem(*part.Find("addBoxes"), own);
    if (part["addBoxes"].items().empty()) part.Erase("addBoxes");
  } else if (Json* parent = Mutable(path.Parent()); parent == own) {
    return EraseOwn(path.Parent());  // It is a shorthand for its parent.
  } else if (parent->is_array()) {
    EraseItem(*parent, own);
  } else {
    parent->Erase(path.back().key);
  }
  Touch(path);
}

bool Definition::Remove(const JsonPath& path) {
  if (path.empty() || !Has(path)) return false;
  if (InPart(path) && path.size() == 2) {
    // Those that hang from it by name are written elsewhere.
    for (const WrittenPart& part : std::vector(parts().begin(), parts().end())) {
      const Json* own = FindOwn({"parts", part.name});
      if (part.parent == path[1].key && own != nullptr && part.name != path[1].key &&
          (Inherited({"parts", part.name}).is_null() || own->Has("parent")) &&
          removing_.insert(part.name).second) {
        Remove({"parts", part.name});
        removing_.erase(part.name);
      }
    }
  }
  const JsonPath parent = path.Parent();
  if (Inherited(path).is_null() || !(parent.empty() || Merges(parent))) {
    // Whatever holds it must be this file's own first.
    if (FindOwn(path) == nullptr && Reach(path) == nullptr) return false;
    EraseOwn(path);
    return true;
  }
  const FieldInfo info = Describe(path);
  if (CanBeRemoved(info.type) && RuleAt(kind_, path) == Rule::kOverlay) {
    Json stub = Json::Object{};
    if (RuleAt(kind_, parent) == Rule::kByName) stub.Set("name", path.back().key);
    stub.Set("remove", true);
    if (InPart(path) && path.size() == 2) EraseOwn(path);
    Assign(*Reach(path), stub);
    Touch(path);
    return true;
  }
  if (InClip(path)) {
    DetachClip(path);
    return Remove(path);
  }
  if (info.field == nullptr || info.field->name != path.back().key) return false;
  const bool is_list = info.type->kind == Kind::kList && RuleAt(kind_, path) == Rule::kReplace;
  if (info.field->fallback_value.is_null() && !is_list) return false;
  Set(path, is_list ? Json::Array{} : info.field->fallback_value);
  return true;
}

void Definition::Revert(const JsonPath& path) {
  if (path.empty() || FindOwn(path) == nullptr) return;
  const bool copied = path.size() > 1 && !Merges(path.Parent());
  const format::Type* holder = Describe(path.Parent()).type;
  if (copied && !Inherited(path).is_null()) {
    Set(path, Inherited(path));
  } else if (path.back().is_index() && holder != nullptr && holder->kind != Kind::kList) {
    const Json& usual = Describe(path).field->fallback_value;
    Set(path, usual.is_array() ? usual[path.back().index] : usual.is_null() ? Json(0) : usual);
  } else if (InPart(path) && path.size() == 2 && Merges(path) && FindOwn(path)->Has("children")) {
    std::erase_if(Mutable(path)->MutableMembers(), [](const JsonMember& member) {
      return member.key != "name" && member.key != "children";
    });
    Touch(path);
  } else {
    EraseOwn(path);
  }
  // Drops what no longer overrides anything.
  for (JsonPath above = path; !above.empty(); above = above.Parent()) {
    const Json* own = FindOwn(above);
    if (own == nullptr || Inherited(above).is_null()) continue;
    if (above.size() > 1 && !Merges(above.Parent())) continue;
    const bool moved =
        InPart(above) && above.size() == 2 && !index().own_parts.at(above[1].key).holder.empty();
    const bool hollow = Merges(above) && own->items().empty() &&
                        (own->is_array() || own->is_object()) &&
                        std::ranges::all_of(own->members(), [](const JsonMember& member) {
                          return member.key == "name" || member.key == "merge";
                        });
    if (!moved && (hollow || (!Merges(above) && *own == Inherited(above)))) EraseOwn(above);
  }
}

bool Definition::Move(const JsonPath& item, std::size_t index) {
  if (item.empty() || !Has(item) || Merges(item.Parent())) return false;
  Json* list = nullptr;
  if (InPart(item) && item.size() == 2) {
    list = &ListOf(item[1].key);
  } else {
    if (InPart(item) && item.key(2) == "boxes" && item.size() == 4) {
      const Json boxes = Get(item.Parent());
      if (Json* part = Mutable(item.First(2))) part->Erase("addBoxes");
      Touch(item);
      Assign(*Reach(item.Parent()), boxes);
    }
    list = Reach(item.Parent());
  }
  if (list == nullptr || !list->is_array()) return false;
  Json::Array& items = list->MutableItems();
  const Json* own = FindOwn(item);
  Json moved = *own;
  EraseItem(*list, own);
  items.insert(items.begin() + static_cast<std::ptrdiff_t>(std::min(index, items.size())),
               std::move(moved));
  Touch(item.Parent());
  return true;
}

bool Definition::Rename(const JsonPath& path, const std::string& name) {
  if (path.empty() || name.empty() || !Has(path)) return false;
  if (path.back().is_index()) {
    Set(path / "name", name);
    return true;
  }
  const JsonPath parent = path.Parent();
  if (Has(parent / name)) return false;
  if (!Inherited(path).is_null() && Merges(parent)) {
    if (!InClip(path) || path.size() == 2) return false;
    DetachClip(path);
  }
  if (RuleAt(kind_, parent) == Rule::kByName) {
    Json& item = *Reach(path);
    Assign(item.Has("name") ? *item.Find("name") : AddMember(item, Describe(path).type, "name"),
           name);
  } else {
    for (JsonMember& member : Reach(parent)->MutableMembers()) {
      if (member.key == path.back().key) member.key = name;
    }
  }
  Touch(parent.empty() ? parent : path);
  return true;
}

void Definition::Reparent(const std::string& part, const std::string& parent,
                          const std::string& before) {
  // The arguments may be references into what is about to change.
  const JsonPath path{"parts", part};
  const JsonPath target{"parts", parent};
  const PathStep sibling(before);
  if (!Has(path) || (!parent.empty() && !Has(target))) return;
  std::size_t steps = parts().size();
  for (std::string above = parent; !above.empty() && steps-- > 0;) {
    if (above == part) return;
    above = parts()[index().places.at(above)].parent;
  }
  if (!Inherited(path).is_null()) {
    if (Inherited(path / "parent").string() == target[1].key && FindOwn(path) != nullptr &&
        index().own_parts.at(part).holder.empty()) {
      return Revert(path / "parent");
    }
    return Set(path / "parent", target[1].key);
  }
  Json moved = *FindOwn(path);
  moved.Erase("parent");
  // Its old list stays until the part has its new place, in case they are the same.
  const std::string holder = index().own_parts.at(part).holder;
  EraseItem(ListOf(part), FindOwn(path));
  Touch(path);
  Json& list = *Reach(target[1].key.empty() ? JsonPath{"parts"} : target / "children");
  Json::Array& items = list.MutableItems();
  const Json* next = sibling.key.empty() ? nullptr : FindChild(list, sibling, {});
  items.insert(next != nullptr ? items.begin() + (next - items.data()) : items.end(),
               std::move(moved));
  Touch(path);
  const Json* left = holder.empty() ? nullptr : FindOwn({"parts", holder, "children"});
  if (left != nullptr && left->items().empty()) EraseOwn({"parts", holder, "children"});
}

}  // namespace emberbox::editor
