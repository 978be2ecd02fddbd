#include "uv/unwrap.h"

#include <algorithm>
#include <map>
#include <utility>

#include "model/nodes.h"

namespace emberbox::editor {
namespace {

JsonPath AnchorOf(const Definition& definition, const JsonPath& box) {
  if (box.key(2) == "meshes") return box;
  const JsonPath written = FindBoxField(definition, box, "texOffs");
  if (!written.empty() && definition.Get(written).is_string()) {
    return {"mapTex", definition.Get(written).string()};
  }
  const bool alone = box.key(0) == "parts" && definition.Get(box.Parent()).items().size() == 1;
  return (alone && !written.StartsWith(box) ? box.First(2) : box) / "texOffs";
}

}  // namespace

std::string_view SideName(Side side) {
  constexpr std::array<std::string_view, 7> kNames{"left",  "right", "top", "bottom",
                                                   "front", "back",  ""};
  return kNames[static_cast<std::size_t>(side)];
}

JsonPath FindBoxField(const Definition& definition, const JsonPath& box, std::string_view key) {
  if (definition.Has(box / key)) return box / key;
  if (box.key(0) == "parts" && definition.Has(box.First(2) / key)) return box.First(2) / key;
  return {};
}

JsonPath UvBox::PathOf(const UvFace& face) const {
  return face.side == Side::kNone ? path : path / "faces" / SideName(face.side);
}

bool UvBox::IsIn(const Selection& selection) const {
  return std::ranges::any_of(
      selection, [&](const JsonPath& item) { return item.size() > 1 && path.StartsWith(item); });
}

bool UvBox::IsIn(const Selection& selection, const UvFace& face) const {
  return std::ranges::any_of(selection, [&](const JsonPath& item) {
    if (item.size() <= path.size()) return item.size() > 1 && path.StartsWith(item);
    return item.key(path.size() + 1) == SideName(face.side) && item.StartsWith(path);
  });
}

Unwrap::Unwrap(const Definition& definition, ModelPtr compiled) : model(std::move(compiled)) {
  if (!model) return;
  std::vector<std::vector<std::uint32_t>> faces_of(model->shapes().size());
  for (std::uint32_t i = 0; i < model->faces().size(); ++i) {
    faces_of[model->faces()[i].shape].push_back(i);
  }
  const NodeMap nodes(definition, *model);
  std::map<JsonPath, std::size_t> places;
  for (std::uint32_t shape = 0; shape < faces_of.size(); ++shape) {
    if (faces_of[shape].empty()) continue;
    const JsonPath path = nodes.OfShape(shape);
    if (!IsBox(KindOf(path)) && KindOf(path) != NodeKind::kMesh) continue;
    const auto [place, added] = places.try_emplace(path, boxes.size());
    if (added) boxes.push_back({path, AnchorOf(definition, path)});
    const JsonPath size_path = FindBoxField(definition, path, "texSize");
    const Json size = size_path.empty() ? Json() : definition.Get(size_path);
    const Json& written = definition.Get(path / "faces");
    for (const std::uint32_t index : faces_of[shape]) {
      const Face& face = model->faces()[index];
      const Json& given = written[SideName(face.side)];
      const Vec2& usual = model->materials()[face.material].tex_size;
      boxes[place->second].faces.push_back({index,
                                            face.side,
                                            face.material,
                                            given.is_array() || given.Has("uv"),
                                            {size[0].number(usual[0]), size[1].number(usual[1])}});
    }
  }
}

std::vector<bool> Unwrap::Selected(const Selection& selection) const {
  std::vector<bool> selected(model ? model->faces().size() : 0);
  for (const UvBox& box : boxes) {
    for (const UvFace& face : box.faces) selected[face.index] = box.IsIn(selection, face);
  }
  return selected;
}

}  // namespace emberbox::editor
