// Reading a Definition. definition_edit.cpp changes one.

#include "document/definition.h"

#include <algorithm>
#include <set>
#include <utility>

#include "document/definition_index.h"
#include "document/inheritance.h"
#include "emberbox/internal/format_match.h"
#include "emberbox/internal/source.h"

namespace emberbox::editor {
namespace {

using format::Kind;

const Json& Null() {
  static const Json kNull;
  return kNull;
}

const Json& OrNull(const Json* value) { return value != nullptr ? *value : Null(); }

/// The type of what `step` leads to within a `type`, which is no OneOf.
FieldInfo StepInto(const format::Type& type, const PathStep& step) {
  if (type.kind == Kind::kObject) {
    const format::Field* field = type.FindField(step.key);
    return {field != nullptr ? field->type.get() : nullptr, field};
  }
  if (type.kind == Kind::kTuple && step.index < type.parts.size())
    return {type.parts[step.index].get()};
  if (type.kind == Kind::kList || (type.kind == Kind::kMap && !step.is_index())) {
    return {type.parts[0].get()};
  }
  return {};
}

FieldInfo StepInto(const format::Type& type, const Json& value, const PathStep& step) {
  if (type.kind != Kind::kOneOf) return StepInto(type, step);
  FieldInfo found;
  const auto attempt = [&](const format::Type& part) {
    const bool is_list = part.kind == Kind::kList || part.kind == Kind::kTuple;
    if (found.type == nullptr && (step.is_index() || !is_list)) found = StepInto(part, value, step);
  };
  attempt(format::Alternative(value, type));
  for (const format::TypePtr& part : type.parts) attempt(format::Resolve(*part));
  return found;
}

/// Follows one step from a value of this type, reading shorthands as what they stand for.
const Json& Follow(const Json& value, const format::Type* type, const PathStep& step) {
  if (const Json* child = FindChild(value, step, Null())) return *child;
  if (type == nullptr || value.is_null() || value.is_object()) return Null();
  if (step.is_index()) return !value.is_array() && step.index < Spread(*type) ? value : Null();
  return !step.key.empty() && ShorthandField(*type) == step.key ? value : Null();
}

/// An item with no name is numbered after the base's, and the new ones before it.
std::string NameInList(const Json& list, std::size_t index, const Json& inherited) {
  if (list[index].Has("name")) return list[index]["name"].string();
  const auto is_new = [&](const Json& item) {
    return !item.Has("name") || FindChild(inherited, item["name"].string(), Null()) == nullptr;
  };
  return ItemName(list[index], inherited.items().size() +
                                   std::ranges::count_if(list.items().first(index), is_new));
}

/// A file may go on naming a part that it removes from its base, but not one that never was.
void DropMentions(Json& value, std::string_view key, const std::set<std::string>& removed) {
  const auto mentions = [&](const Json& item) {
    const bool names_parts = key == "parts" || key == "head";
    return removed.contains((item.is_string() && names_parts ? item : item["part"]).string());
  };
  if (value.is_array()) {
    std::erase_if(value.MutableItems(), mentions);
  } else if (value.is_object()) {
    std::erase_if(value.MutableMembers(), [&](const JsonMember& member) {
      return key == "parts" ? removed.contains(member.key) : mentions(member.value);
    });
    for (JsonMember& member : value.MutableMembers())
      DropMentions(member.value, member.key, removed);
  }
}

bool Holds(const Span& span, std::uint32_t offset) {
  return span.source != nullptr && span.begin <= offset && offset <= span.end;
}

}  // namespace

const Json* FindChild(const Json& value, const PathStep& step, const Json& inherited) {
  const std::span<const Json> items = value.items();
  if (step.is_index()) return step.index < items.size() ? &items[step.index] : nullptr;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].is_object() && NameInList(value, i, inherited) == step.key) return &items[i];
  }
  return value.Find(step.key);
}

std::size_t Spread(const format::Type& type) {
  if (type.kind != Kind::kOneOf) return 0;
  std::size_t count = 0;
  bool scalar = false;
  for (const format::TypePtr& part : type.parts) {
    scalar |= part->kind == Kind::kExpression || part->kind == Kind::kNumber;
    if (part->kind == Kind::kTuple) count = part->parts.size();
    if (part->kind == Kind::kList && part->min == 2) count = 3;
  }
  return scalar ? count : 0;
}

Definition::Definition(AssetKind kind, Json own, std::shared_ptr<const Bases> bases)
    : kind_(kind), own_(std::move(own)), bases_(std::move(bases)) {}

bool Definition::InPart(const JsonPath& path) const {
  return kind_ == AssetKind::kModel && path.size() >= 2 && path.key(0) == "parts";
}

Definition::Index& Definition::index() const {
  if (cache_.index) return *cache_.index;
  Index& index = *(cache_.index = std::make_shared<Index>());
  std::vector<WrittenPart> all;
  std::vector<bool> removed;
  const auto add = [&](const Json& part, const std::string& holder) {
    const auto [place, added] = index.places.try_emplace(part["name"].string(), all.size());
    if (added) all.push_back({place->first, {}});
    removed.resize(all.size());
    removed[place->second] = part["remove"].boolean();
    if (!holder.empty()) all[place->second].parent = holder;
    if (part["parent"].is_string()) all[place->second].parent = part["parent"].string();
  };
  const auto walk = [&](const auto& self, const Json& list, const std::string& holder) -> void {
    for (const Json& part : list.items()) {
      const std::string& name = part["name"].string();
      if (name.empty() || !index.own_parts.try_emplace(name, Index::OwnPart{&part, holder}).second)
        continue;
      add(part, holder);
      self(self, part["children"], name);
    }
  };
  if (bases_) {
    for (const Json& part : bases_->merged["parts"].items()) add(part, {});
  }
  walk(walk, own_["parts"], {});

  for (WrittenPart& part : all) {
    if (!part.parent.empty()) part.parent = WrittenName(part.parent);
  }
  // A parent may be written after its child, so this takes a pass for each such step.
  for (bool spreading = std::ranges::count(removed, true) > 0; std::exchange(spreading, false);) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (removed[i] || all[i].parent.empty() || !removed[index.places[all[i].parent]]) continue;
      removed[i] = spreading = true;
    }
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (removed[i]) {
      index.places.erase(all[i].name);
    } else {
      index.places[all[i].name] = index.parts.size();
      index.parts.push_back(std::move(all[i]));
    }
  }
  return index;
}

const Json& Definition::Root(const JsonPath& root) const {
  const bool is_part = root.size() == 2;
  const Json* own = own_.Find(root.key(0));
  if (is_part) {
    if (!index().places.contains(root[1].key)) return Null();
    const auto found = index().own_parts.find(root[1].key);
    own = found != index().own_parts.end() ? found->second.json : nullptr;
  }
  const Json& base = Inherited(root);
  if (own == nullptr || own->is_null()) return base;
  const bool is_tree = !is_part && root.key(0) == "parts";
  if (is_tree || (base.is_null() && !(is_part && own->Has("addBoxes")))) return *own;
  const auto [entry, added] = index().merged.try_emplace(root, base);
  if (added) Merge(kind_, root, entry->second, *own);
  return entry->second;
}

Definition::Reading Definition::Read(const JsonPath& path, Layer layer) const {
  const JsonPath root = path.First(InPart(path) ? 2 : 1);
  Reading reading{.given = &own_, .value = &own_, .info = {&FormatOf(kind_)}};
  for (std::size_t i = 0; i < path.size(); ++i) {
    const format::Type* type = reading.info.type;
    const FieldInfo next = type != nullptr ? StepInto(*type, *reading.value, path[i]) : FieldInfo{};
    if (i + 1 > root.size()) {
      const bool written = reading.given == reading.value;
      reading.value = &Follow(*reading.value, type, path[i]);
      reading.given = written ? reading.value : &Null();
    } else if (i + 1 < root.size()) {
      reading.given = reading.value = &Null();
    } else if (layer == Layer::kMerged) {
      reading.given = reading.value = &Root(root);
    } else {
      reading.given = reading.value =
          i == 0 ? &bases_->merged[root.key(0)] : &bases_->Part(root[1].key);
    }
    if (reading.value->is_null() && next.field != nullptr)
      reading.value = &next.field->fallback_value;
    reading.info.type = next.type != nullptr ? &format::Resolve(*next.type) : nullptr;
    if (next.field != nullptr || next.type == nullptr) reading.info.field = next.field;
  }
  return reading;
}

const Json& Definition::Get(const JsonPath& path) const {
  return *Read(path, Layer::kMerged).given;
}
const Json& Definition::Value(const JsonPath& path) const {
  return *Read(path, Layer::kMerged).value;
}
FieldInfo Definition::Describe(const JsonPath& path) const {
  return Read(path, Layer::kMerged).info;
}

const Json& Definition::Inherited(const JsonPath& path) const {
  if (!bases_ || path.empty() || RuleAt(kind_, path) == Rule::kApart) return Null();
  if (InPart(path) && bases_->Part(path[1].key).Has("remove")) return Null();
  return *Read(path, Layer::kBases).given;
}

bool Definition::Merges(const JsonPath& path) const {
  if (Inherited(path).is_null()) return false;
  for (std::size_t depth = 1; depth <= path.size(); ++depth) {
    const JsonPath above = path.First(depth);
    if (RuleAt(kind_, above) == Rule::kReplace) return false;
    if (Supplants(above, Inherited(above), OrNull(FindOwn(above)))) return false;
  }
  return true;
}

std::optional<JsonPath> Definition::OwnPath(JsonPath path) const {
  for (std::size_t i = 1; i < path.size(); ++i) {
    if (!path[i].is_index()) continue;
    const JsonPath list = path.First(i);
    if (i == 3 && InPart(path) && path.key(2) == "boxes") {
      const Json& part = OrNull(FindOwn(path.First(2)));
      const std::size_t first =
          (part.Has("boxes") ? part["boxes"] : Inherited(list)).items().size();
      if (path[i].index < first || !part.Has("addBoxes")) break;
      path[2] = "addBoxes";
      path[i].index -= first;
    } else if (RuleAt(kind_, list) == Rule::kAppend && Merges(list)) {
      const std::size_t first = Inherited(list).items().size();
      if (path[i].index < first) return std::nullopt;
      path[i].index -= first;
    }
    break;
  }
  return path;
}

const Json* Definition::FindOwn(const JsonPath& path) const {
  const std::optional<JsonPath> written = OwnPath(path);
  if (!written) return nullptr;
  const Json* value = &own_;
  std::size_t depth = 0;
  if (InPart(path)) {
    const auto found = index().own_parts.find(path[1].key);
    value = found != index().own_parts.end() ? found->second.json : nullptr;
    depth = 2;
  }
  for (; value != nullptr && depth < path.size(); ++depth) {
    const Json* child =
        FindChild(*value, (*written)[depth], depth == 1 ? Inherited(path.First(1)) : Null());
    if (child == nullptr && !value->is_object()) {
      child = &Follow(*value, Describe(path.First(depth)).type, path[depth]);
    }
    value = child != nullptr && !child->is_null() ? child : nullptr;
  }
  return value;
}

Provenance Definition::ProvenanceOf(const JsonPath& path) const {
  const Json* own = FindOwn(path);
  if (own == nullptr) return Has(path) ? Provenance::kInherited : Provenance::kDefault;
  const Json& base = Inherited(path);
  if (base.is_null()) {
    const bool new_field =
        path.size() > 2 && !path.back().is_index() && Inherited(path.Parent()).is_object();
    return new_field ? Provenance::kOverride : Provenance::kOwn;
  }
  // What was only copied along with a neighbour, or names the item, overrides nothing.
  const bool incidental = !path.empty() && (path.back().key == "name" || !Merges(path.Parent())) &&
                          path.size() > 1 && *own == base;
  return incidental ? Provenance::kInherited : Provenance::kOverride;
}

std::span<const WrittenPart> Definition::parts() const { return index().parts; }

std::string Definition::WrittenName(std::string_view compiled) const {
  constexpr std::string_view kDigits = "0123456789";
  const auto& places = index().places;
  std::string name(compiled);
  if (places.contains(name)) return name;
  // Each enclosing repeat either fills in a "{index}" or adds its number to the end.
  const auto matches = [&](const auto& self, std::string_view pattern,
                           std::string_view text) -> bool {
    if (pattern.empty()) return text.find_first_not_of("0123456789_") == std::string_view::npos;
    const std::size_t close = pattern.find('}');
    if (pattern[0] != '{' || close == std::string_view::npos) {
      return text.starts_with(pattern[0]) && self(self, pattern.substr(1), text.substr(1));
    }
    const std::size_t digits = std::min(text.find_first_not_of(kDigits), text.size());
    return digits > 0 && self(self, pattern.substr(close + 1), text.substr(digits));
  };
  for (std::string stem = name;
       !stem.empty() && matches(matches, "", stem.substr(stem.size() - 1));) {
    stem.pop_back();
    if (places.contains(stem)) return stem;
  }
  std::string best;
  for (const auto& [written, place] : places) {
    const bool better = std::pair(written.size(), written) > std::pair(best.size(), best);
    if (written.find('{') != std::string::npos && better && matches(matches, written, name))
      best = written;
  }
  return best;
}

std::vector<std::string> Definition::Names(const JsonPath& path) const {
  std::vector<std::string> names;
  if (kind_ == AssetKind::kModel && path == JsonPath{"parts"}) {
    for (const WrittenPart& part : parts()) names.push_back(part.name);
    return names;
  }
  const Json& value = Get(path);
  for (const JsonMember& member : value.members()) names.push_back(member.key);
  for (const Json& item : value.items()) names.push_back(ItemName(item, names.size()));
  return names;
}

std::string Definition::FreeName(const JsonPath& path, std::string_view wanted) const {
  const std::vector<std::string> names = Names(path);
  const std::set<std::string> taken(names.begin(), names.end());
  const std::string stem(wanted.substr(0, wanted.find_last_not_of("0123456789") + 1));
  std::string name(wanted);
  for (int number = 2; taken.contains(name) || !Inherited(path / name).is_null(); ++number) {
    name = stem + std::to_string(number);
  }
  return name;
}

JsonPath Definition::PathAt(std::uint32_t offset) const {
  JsonPath path;
  for (const Json* value = &own_; value != nullptr;) {
    const Json& container = *std::exchange(value, nullptr);
    for (const JsonMember& member : container.members()) {
      if (!Holds({member.key_span.source, member.key_span.begin, member.value.span().end}, offset))
        continue;
      path = std::move(path) / member.key;
      value = &member.value;
      break;
    }
    const std::span<const Json> items = container.items();
    const auto item =
        std::ranges::lower_bound(items, offset, {}, [](const Json& v) { return v.span().end; });
    if (item == items.end() || !Holds(item->span(), offset)) continue;
    value = &*item;
    auto position = static_cast<std::size_t>(item - items.begin());
    const bool in_part = InPart(path) && path.size() == 3;
    if (in_part && path.key(2) == "children") path = {"parts"};
    if (in_part && path.key(2) == "addBoxes") {
      path[2] = "boxes";
      position += Get(path).items().size() - items.size();
    } else if (RuleAt(kind_, path) == Rule::kAppend && Merges(path)) {
      position += Inherited(path).items().size();
    }
    const bool named = RuleAt(kind_, path) == Rule::kByName;
    path = path / (named ? PathStep(NameInList(container, position, Inherited(path)))
                         : PathStep(position));
  }
  return path;
}

std::filesystem::path Definition::BaseFileOf(const JsonPath& path) const {
  const Source* source = Inherited(path).span().source;
  return source != nullptr ? source->path() : std::filesystem::path();
}

Json Definition::Flattened() const {
  Bases all = bases_ ? *bases_ : Bases();
  all.Add(kind_, own_);
  Json* flat = all.merged.Find("parts");
  if (flat == nullptr) return std::move(all.merged);
  std::map<std::string, std::vector<std::string>> children;
  for (const WrittenPart& part : parts()) children[part.parent].push_back(part.name);
  const auto nest = [&](const auto& self, const std::string& parent, int depth, Json& top) -> Json {
    constexpr int kDeepest = 60;  // JSON may nest only so far, so deeper parts name their parents.
    Json list = Json::Array{};
    for (const std::string& name : children[parent]) {
      Json part = all.Part(name);
      Json nested = self(self, name, depth + 1, top);
      if (!nested.items().empty()) part.Set("children", std::move(nested));
      const bool nests = depth < kDeepest && part["parent"].string() == parent;
      if (nests) part.Erase("parent");
      (nests ? list : top).Push(std::move(part));
    }
    return list;
  };
  Json loose;
  Json tree = nest(nest, {}, 0, loose);
  for (const Json& part : loose.items()) tree.Push(part);
  *flat = std::move(tree);
  std::set<std::string> removed;
  for (const auto& [name, place] : all.part_places) {
    if (!name.empty() && !index().places.contains(name)) removed.insert(name);
  }
  DropMentions(all.merged, {}, removed);
  return std::move(all.merged);
}

}  // namespace emberbox::editor
