#include "model/nodes.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace emberbox::editor {
namespace {

/// What stands before and after the marks of a name such as "leg{i}_tip".
std::pair<std::string_view, std::string_view> AroundMarks(std::string_view written) {
  const std::size_t open = written.find('{');
  const std::size_t close = written.rfind('}');
  if (close == std::string_view::npos || open > close) return {written, {}};
  return {written.substr(0, open), written.substr(close + 1)};
}

}  // namespace

NodeKind KindOf(const JsonPath& path) {
  if (path.key(0) == "skinBoxes" && path.size() >= 2) return NodeKind::kSkinBox;
  const std::string_view list = path.size() >= 4 ? path.key(2) : "";
  if (path.key(0) == "layers") return list == "boxes" ? NodeKind::kLayerBox : NodeKind::kNone;
  if (path.key(0) != "parts" || path.size() < 2) return NodeKind::kNone;
  if (list == "boxes") return NodeKind::kBox;
  if (list == "meshes") return NodeKind::kMesh;
  return list == "locators" ? NodeKind::kLocator : NodeKind::kPart;
}

JsonPath NodeOf(const JsonPath& path) {
  const NodeKind kind = KindOf(path);
  if (kind == NodeKind::kNone) return {};
  return path.First(kind == NodeKind::kPart || kind == NodeKind::kSkinBox ? 2 : 4);
}

std::string WrittenFor(const Definition& definition, const std::string& reference) {
  if (reference.empty() || definition.Has(PartPath(reference))) return reference;
  return definition.WrittenName(reference);
}

std::string PartOf(const Definition& definition, const JsonPath& node) {
  if (KindOf(node) == NodeKind::kNone) return {};
  if (node.key(0) == "parts") return node[1].key;
  return WrittenFor(definition, definition.Get(NodeOf(node) / "part").string());
}

std::vector<WrittenPart> BranchOf(const Definition& definition, const std::string& part) {
  std::multimap<std::string, const WrittenPart*> children;
  std::vector<WrittenPart> branch;
  for (const WrittenPart& other : definition.parts()) {
    if (other.name == part) {
      branch.push_back(other);  // Left out of `children`, so that a circle of parents ends.
    } else {
      children.emplace(WrittenFor(definition, other.parent), &other);
    }
  }
  for (std::size_t i = 0; i < branch.size(); ++i) {
    const auto [first, last] = children.equal_range(branch[i].name);
    for (auto child = first; child != last; ++child) branch.push_back(*child->second);
  }
  // One that hangs from a single copy of its parent says which.
  for (WrittenPart& member : branch) {
    const std::string& copy = definition.Get(PartPath(member.name) / "parent").string();
    if (CopyNumber(member.parent, copy)) member.parent = copy;
  }
  return branch;
}

Selection Outermost(const Definition& definition, const Selection& selection) {
  std::set<std::string> chosen;
  for (const JsonPath& path : selection) {
    if (KindOf(path) == NodeKind::kPart) chosen.insert(path[1].key);
  }
  std::map<std::string_view, const std::string*> parents;
  if (!chosen.empty() && selection.size() > 1) {
    for (const WrittenPart& part : definition.parts()) parents[part.name] = &part.parent;
  }
  const auto carried = [&](const JsonPath& node) {
    std::string part = PartOf(definition, node);
    if (KindOf(node) != NodeKind::kPart && chosen.contains(part)) return true;
    for (std::size_t depth = 0; depth < parents.size() && parents.contains(part); ++depth) {
      part = WrittenFor(definition, *parents[part]);
      if (chosen.contains(part)) return true;
    }
    return false;
  };
  Selection nodes;
  std::set<JsonPath> seen;
  for (const JsonPath& path : selection) {
    JsonPath node = NodeOf(path);
    if (node.empty() || !definition.Has(node) || carried(node)) continue;
    if (seen.insert(node).second) nodes.push_back(std::move(node));
  }
  return nodes;
}

Selection AttachedBoxes(const Definition& definition) {
  Selection lists{JsonPath{"skinBoxes"}};
  for (const std::string& layer : definition.Names({"layers"})) {
    lists.push_back({"layers", layer, "boxes"});
  }
  Selection boxes;
  for (const JsonPath& list : lists) {
    const std::size_t count = definition.Get(list).items().size();
    for (std::size_t i = 0; i < count; ++i) boxes.push_back(list / i);
  }
  return boxes;
}

NodeMap::NodeMap(const Definition& definition, const Model& model)
    : definition_(definition), model_(model) {
  written_.reserve(model.parts().size());
  for (const Part& part : model.parts()) written_.push_back(definition.WrittenName(part.name));
}

JsonPath NodeMap::OfPart(std::uint32_t part) const {
  if (!written_[part].empty()) return PartPath(written_[part]);
  const std::span<const Part> parts = model_.parts();
  while (parts[part].parent != kNoIndex && written_[parts[part].parent].empty()) {
    part = parts[part].parent;
  }
  const std::optional<std::uint32_t> locator = model_.FindLocator(parts[part].name);
  const bool carried = locator && !written_[model_.locators()[*locator].part].empty();
  return carried ? OfLocator(*locator) : JsonPath();
}

JsonPath NodeMap::OfShape(std::uint32_t index) const {
  const Shape& shape = model_.shapes()[index];
  const std::string& part = written_[shape.part];
  if (part.empty()) return OfPart(shape.part);
  if (shape.kind == ShapeKind::kSkinBox) return {"skinBoxes", shape.index};
  if (shape.kind == ShapeKind::kLayerBox) {
    const auto face = std::ranges::find(model_.faces(), index, &Face::shape);
    if (face == model_.faces().end()) return {};
    const std::uint32_t layer = model_.bones()[face->bone].layer;
    JsonPath own{"layers", model_.layers()[layer].name, "boxes", shape.index};
    if (PartOf(definition_, own) == part) return own;
  }
  return {"parts", part, shape.kind == ShapeKind::kMesh ? "meshes" : "boxes", shape.index};
}

JsonPath NodeMap::OfLocator(std::uint32_t index) const {
  const Locator& locator = model_.locators()[index];
  if (written_[locator.part].empty()) return OfPart(locator.part);
  const JsonPath list = PartPath(written_[locator.part]) / "locators";
  const bool copy = written_[locator.part] != model_.parts()[locator.part].name;
  for (const std::string& name : definition_.Names(list)) {
    if (copy ? CopyNumber(name, locator.name).has_value() : name == locator.name)
      return list / name;
  }
  return {};
}

std::optional<std::string> CopyNumber(std::string_view written, std::string_view name) {
  const auto [before, after] = AroundMarks(written);
  if (name.size() <= before.size() + after.size() || !name.starts_with(before) ||
      !name.ends_with(after)) {
    return std::nullopt;
  }
  const std::string_view number =
      name.substr(before.size(), name.size() - before.size() - after.size());
  if (number.front() == '_' || number.find_first_not_of("0123456789_") != std::string_view::npos) {
    return std::nullopt;
  }
  return std::string(number);
}

std::string CopyName(std::string written, std::string_view number) {
  const auto [before, after] = AroundMarks(written);
  return written.replace(before.size(), written.size() - before.size() - after.size(), number);
}

}  // namespace emberbox::editor
