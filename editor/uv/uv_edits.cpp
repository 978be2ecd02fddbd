#include "uv/uv_edits.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "document/values.h"
#include "uv/unwrap.h"

namespace emberbox::editor {
namespace {

/// The front first.
constexpr std::array<std::string_view, 6> kSides{"front", "back", "left", "right", "top", "bottom"};

std::string Term(const Json& value) {
  return IsExpression(value) ? "(" + value.string() + ")" : ToFieldText(value);
}

Json Sum(std::initializer_list<Json> terms) {
  double number = 0;
  std::string text;
  for (const Json& term : terms) {
    if (!IsExpression(term)) {
      number += term.number();
    } else {
      text += (text.empty() ? "" : " + ") + Term(term);
    }
  }
  return text.empty() ? Json(Tidy(number)) : Offset(text, number);
}

Json Choose(const Json& condition, const Json& yes, const Json& no) {
  if (const std::optional<bool> known = condition.ToBool()) return *known ? yes : no;
  if (!IsExpression(condition)) return condition.number() != 0 ? yes : no;
  return Term(condition) + " ? " + Term(yes) + " : " + Term(no);
}

/// The pair that a box's unwrap starts at.
Json TexOffsOf(const Definition& definition, const JsonPath& box) {
  const JsonPath written = FindBoxField(definition, box, "texOffs");
  if (written.empty()) return Json::Array{0, 0};
  const Json& value = definition.Get(written);
  return value.is_string() ? definition.Get({"mapTex", value.string()}) : value;
}

/// The rectangle that the unwrap has for a face.
Json UnwrappedRectangle(const Definition& definition, const JsonPath& face) {
  const JsonPath box = face.Parent().Parent();
  const auto extent = [&](std::size_t axis) {
    const Json& size = definition.Get(box / "size")[axis];
    const Json whole = IsExpression(size) ? Json("math.floor" + Term(size))
                                          : Json(std::floor(size.number() + 1e-6));
    return Choose(definition.Value(box / "floorUv"), whole, size);
  };
  const Json start = TexOffsOf(definition, box);
  const Json& u = start[0];
  const Json& v = start[1];
  const Json w = extent(0);
  const Json d = extent(2);
  const Json top = Sum({v, d});
  const Json bottom = Sum({v, d, extent(1)});
  const std::string& side = face.back().key;
  if (side == "right") return Json::Array{u, top, Sum({u, d}), bottom};
  if (side == "front") return Json::Array{Sum({u, d}), top, Sum({u, d, w}), bottom};
  if (side == "left") return Json::Array{Sum({u, d, w}), top, Sum({u, d, w, d}), bottom};
  if (side == "back") return Json::Array{Sum({u, d, w, d}), top, Sum({u, d, w, d, w}), bottom};
  if (side == "top") return Json::Array{Sum({u, d}), v, Sum({u, d, w}), top};
  const Json& flipped = definition.Value(box / "humanoid");
  return Json::Array{Sum({u, d, w}), Choose(flipped, top, v), Sum({u, d, w, w}),
                     Choose(flipped, v, top)};
}

/// Null if the face keeps its place in the unwrap.
const Json& OwnRectangle(const Definition& definition, const JsonPath& face) {
  const Json& written = definition.Get(face);
  return written.is_array() ? written : written["uv"];
}

Json RectangleOf(const Definition& definition, const JsonPath& face) {
  const Json& own = OwnRectangle(definition, face);
  return own.is_null() ? UnwrappedRectangle(definition, face) : own;
}

/// A face that `faces` leaves out is not drawn, so a new one must list them all.
void ListFaces(const JsonPath& box, Definition& edit) {
  if (edit.Has(box / "faces")) return;
  Json faces;
  for (const std::string_view side : kSides) faces.Set(side, Json::Object{});
  edit.Set(box / "faces", std::move(faces));
}

void SetRectangle(const JsonPath& face, Json rectangle, Definition& edit) {
  ListFaces(face.Parent().Parent(), edit);
  const bool bare = edit.Get(face).members().empty();
  edit.Set(bare ? face : face / "uv", std::move(rectangle));
}

/// `values` are u and v in turn.
Json Shifted(Json values, const QPointF& by) {
  Json::Array& items = values.MutableItems();
  for (std::size_t i = 0; i < items.size(); ++i) {
    const double delta = i % 2 == 0 ? by.x() : by.y();
    if (delta != 0) items[i] = Offset(items[i], delta);
  }
  return values;
}

/// The top left of a rectangle of plain numbers.
std::optional<QPointF> CornerOf(const Json& rectangle) {
  if (std::ranges::any_of(rectangle.items(), IsExpression)) return std::nullopt;
  return QPointF(std::min(rectangle[0].number(), rectangle[2].number()),
                 std::min(rectangle[1].number(), rectangle[3].number()));
}

}  // namespace

void ShiftIsland(const Definition& start, const JsonPath& island, const QPoint& by,
                 Definition& edit) {
  if (island.key(0) == "mapTex") {
    edit.Set(island, Shifted(start.Get(island), by));
  } else if (island.back().key == "texOffs") {
    edit.Set(island, Shifted(TexOffsOf(start, island.Parent()), by));
  } else if (!island.back().is_index()) {
    SetRectangle(island, Shifted(RectangleOf(start, island), by), edit);
  } else {
    Json polygons = start.Get(island / "faces");
    for (Json& polygon : polygons.MutableItems()) {
      Json::Array uvs;
      for (std::size_t i = 0; i < polygon["vertices"].items().size(); ++i) {
        const Json& uv = polygon["uvs"][i];
        uvs.push_back(Shifted(uv.is_null() ? Json::Array{0, 0} : uv, by));
      }
      polygon.Set("uvs", std::move(uvs));
    }
    edit.Set(island / "faces", std::move(polygons));
  }
}

void StretchFace(const Definition& start, const JsonPath& face, const std::array<int, 4>& by,
                 Definition& edit) {
  const Json before = RectangleOf(start, face);
  Json::Array after;
  for (std::size_t i = 0; i < 4; ++i) {
    const auto first = before[i % 2].ToNumber();
    const auto second = before[i % 2 + 2].ToNumber();
    const int delta = by[first && second && *first > *second ? i ^ 2 : i];
    after.push_back(delta == 0 ? before[i] : Offset(before[i], delta));
  }
  SetRectangle(face, std::move(after), edit);
}

void FlipFace(const JsonPath& face, std::size_t axis, Definition& edit) {
  Json rectangle = RectangleOf(edit, face);
  Json::Array& values = rectangle.MutableItems();
  if (values.size() != 4) return;
  std::swap(values[axis], values[axis + 2]);
  SetRectangle(face, std::move(rectangle), edit);
}

void TurnFace(const JsonPath& face, Definition& edit) {
  ListFaces(face.Parent().Parent(), edit);
  Json fields = edit.Get(face);
  if (fields.is_array()) fields = Json::Object{{"uv", fields, {}}};
  const int rotation = (fields["rotation"].integer() + 450) % 360;
  fields.Set("rotation", rotation);
  if (rotation == 0) fields.Erase("rotation");
  edit.Set(face, std::move(fields));
}

bool IsPerFace(const Definition& definition, const JsonPath& box) {
  return std::ranges::any_of(definition.Get(box / "faces").members(), [](const JsonMember& face) {
    return face.value.is_array() || face.value.Has("uv");
  });
}

void UsePerFace(const JsonPath& box, Definition& edit) {
  ListFaces(box, edit);
  for (const std::string_view side : kSides) {
    const JsonPath face = box / "faces" / side;
    if (edit.Has(face)) SetRectangle(face, RectangleOf(edit, face), edit);
  }
}

void UseBoxUv(const JsonPath& box, Definition& edit) {
  if (!IsPerFace(edit, box)) return;
  std::optional<QPointF> shift;
  Json kept = Json::Object{};
  bool plain = true;
  for (const std::string_view side : kSides) {
    const JsonPath face = box / "faces" / side;
    const Json& material = edit.Get(face)["material"];
    plain = plain && edit.Has(face) && material.is_null();
    if (!edit.Has(face)) continue;
    Json& fields = kept.Set(side, Json::Object{});
    if (!material.is_null()) fields.Set("material", material);
    const auto now = CornerOf(RectangleOf(edit, face));
    const auto then = CornerOf(UnwrappedRectangle(edit, face));
    if (!shift && now && then) shift = *now - *then;
  }
  if (shift && !shift->isNull()) edit.Set(box / "texOffs", Shifted(TexOffsOf(edit, box), *shift));
  if (plain) {
    edit.Remove(box / "faces");
  } else {
    edit.Set(box / "faces", std::move(kept));
  }
}

}  // namespace emberbox::editor
