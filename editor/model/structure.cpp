#include "model/structure.h"

#include <QObject>
#include <algorithm>
#include <cmath>
#include <utility>

#include "document/values.h"
#include "model/references.h"
#include "model/targets.h"

namespace emberbox::editor {
namespace {

/// The first place, in reading order, where `width` by `height` texels are unused; else (0, 0).
std::array<int, 2> FreeTexOffs(const Model& model, int width, int height) {
  constexpr float kLargestSearched = 1024;
  const Vec2 size = model.materials()[0].tex_size;
  const int columns = static_cast<int>(std::min(size[0], kLargestSearched));
  const int rows = static_cast<int>(std::min(size[1], kLargestSearched));
  std::vector<Bounds> used(model.shapes().size());
  for (const Face& face : model.faces()) {
    for (const ModelVertex& vertex : model.vertices().subspan(face.first_vertex, face.corners)) {
      used[face.shape].Include({vertex.uv[0] * size[0], vertex.uv[1] * size[1], 0});
    }
  }
  const auto whole = [](float texels) { return static_cast<int>(std::clamp(texels, -1e6F, 1e6F)); };
  for (int v = 0; v + height <= rows; ++v) {
    std::vector<std::pair<int, int>> spans;
    for (const Bounds& patch : used) {
      if (patch.empty() || whole(patch.min[1] + 0.01F) >= v + height) continue;
      if (whole(patch.max[1] + 0.99F) <= v) continue;
      spans.emplace_back(whole(patch.min[0] + 0.01F), whole(patch.max[0] + 0.99F));
    }
    std::ranges::sort(spans);
    int u = 0;
    for (const auto& [from, to] : spans) {
      if (from < u + width) u = std::max(u, to);
    }
    if (u + width <= columns) return {u, v};
  }
  return {};
}

/// The middle of the top of what is on a part, to the nearest pixel.
Point TopOf(const Edit& edit, const Model& model, const std::string& part) {
  const NodeMap map(edit, model);
  Point top(0);
  bool found = false;
  for (const Shape& shape : model.shapes()) {
    if (map.written(shape.part) != part) continue;
    const Point middle = Transform(ToMatrix(shape.frame), {0.5, 0, 0.5});
    if (!std::exchange(found, true) || middle.y < top.y) top = middle;
  }
  return {std::round(top.x) + 0.0, std::round(top.y) + 0.0, std::round(top.z) + 0.0};
}

/// A cube that stands on `base`.
Json Cube(const Model& model, const Point& base, int side) {
  Json box;
  box.Set("texOffs", FreeTexOffs(model, 4 * side, 2 * side));
  box.Set("origin", ToPosition(base - Point(0.5, 1, 0.5) * static_cast<double>(side)));
  box.Set("size", std::array{side, side, side});
  return box;
}

}  // namespace

void HangPart(Edit& edit, const std::string& part, const std::string& parent) {
  if (parent.empty() || edit.Has(PartPath(parent))) return edit.Reparent(part, parent);
  edit.Set(PartPath(part) / "parent", parent);
}

JsonPath AppendNode(Edit& edit, NodeKind kind, const std::string& part, Json fields) {
  if (kind == NodeKind::kLocator) {
    const std::string name = fields["name"].string();
    edit.Insert(PartPath(part) / "locators", std::move(fields));
    return PartPath(part) / "locators" / name;
  }
  JsonPath list = PartPath(part) / (kind == NodeKind::kMesh ? "meshes" : "boxes");
  if (kind == NodeKind::kSkinBox) list = {"skinBoxes"};
  const std::size_t index = edit.Get(list).items().size();
  edit.Insert(list, std::move(fields));
  return list / index;
}

Json FieldsOn(const Definition& definition, const JsonPath& node, const std::string& part) {
  Json fields = definition.Get(node);
  const NodeKind kind = KindOf(node);
  if (kind != NodeKind::kBox && kind != NodeKind::kMesh) return fields;
  for (const std::string_view key : {"texOffs", "texSize", "mirror", "material"}) {
    if (fields.Has(key) || (kind == NodeKind::kMesh && key != "material")) continue;
    const Json& here = definition.Get(node.First(2) / key);
    if (here == (part.empty() ? Json() : definition.Get(PartPath(part) / key))) continue;
    const Json& value = definition.Value(node.First(2) / key);
    fields.Set(key, value.is_null() ? definition.Value({key}) : value);
  }
  return fields;
}

void AddPart(Edit& edit, const Model& model, const std::string& parent, bool with_box) {
  const std::string name = FreePartName(edit, with_box ? "part" : "group");
  Json part;
  part.Set("name", name);
  Point pos(0, 24, 0);
  if (!parent.empty()) {
    pos = TopOf(edit, model, parent);
  } else if (with_box && !model.shapes().empty()) {
    // Beside what is there, where it can be seen.
    for (const Shape& shape : model.shapes()) {
      const Matrix frame = RestMatrix(model, shape.part) * ToMatrix(shape.frame);
      pos.x = std::max(pos.x, std::ceil(Transform(frame, {1, 0.5, 0.5}).x) + 4);
    }
  }
  part.Set("pos", ToPosition(pos));
  if (with_box) {
    part.Set("boxes", Json::Array{Cube(model, Point(0), model.shapes().empty() ? 8 : 4)});
  }
  edit.Insert({"parts"}, std::move(part));
  if (!parent.empty()) edit.Reparent(name, parent);
  edit.Select({PartPath(name)});
}

void AddBox(Edit& edit, const Model& model, const std::string& part) {
  if (part.empty()) return AddPart(edit, model, part, true);
  edit.Select({AppendNode(edit, NodeKind::kBox, part, Cube(model, TopOf(edit, model, part), 2))});
}

void AddSkinBox(Edit& edit, const Model& model, const std::string& part) {
  if (edit.parts().empty()) return edit.Refuse(QObject::tr("A skin box needs a part to be on"));
  const std::string holder = part.empty() ? edit.parts().front().name : part;
  Json box = Cube(model, TopOf(edit, model, holder), 2);
  box.MutableMembers().insert(box.MutableMembers().begin(), {"part", holder, {}});
  edit.Select({AppendNode(edit, NodeKind::kSkinBox, holder, std::move(box))});
}

void AddLocator(Edit& edit, const std::string& part) {
  if (part.empty()) return edit.Refuse(QObject::tr("Select the part that the locator is to be on"));
  Json locator;
  locator.Set("name", FreeLocatorName(edit, "locator"));
  edit.Select({AppendNode(edit, NodeKind::kLocator, part, std::move(locator))});
}

void DeleteNodes(Edit& edit, const Selection& selection) {
  Selection nodes = Outermost(edit, selection);
  // From the back, so that indices hold; parts last, as they take skin boxes with them.
  std::ranges::sort(nodes, std::greater());
  std::ranges::stable_partition(nodes, [](const JsonPath& node) { return IsBox(KindOf(node)); });
  for (const JsonPath& node : nodes) {
    const NodeKind kind = KindOf(node);
    if (kind == NodeKind::kPart || kind == NodeKind::kLocator) DropReferences(edit, node);
    if (!edit.Remove(node)) {
      return edit.Refuse(
          QObject::tr("That comes from the model that this one extends, so it stays"));
    }
  }
  edit.Select({});
}

}  // namespace emberbox::editor
