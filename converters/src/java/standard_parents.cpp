#include "java/standard_parents.h"

#include <algorithm>
#include <array>
#include <string>

#include "import/shapes.h"

namespace emberbox::converters::java {
namespace {

/// The texture keys of a box's sides, in the order of kSides. An empty one has no face.
using Keys = std::array<std::string_view, 6>;

constexpr Keys Column(std::string_view side, std::string_view top, std::string_view bottom) {
  return {side, side, top, bottom, side, side};
}
constexpr Keys All(std::string_view key) { return Column(key, key, key); }
constexpr Keys kSlab = Column("side", "top", "bottom");

/// A row for each box; a shape of several has several rows.
struct Row {
  std::string_view name;
  Keys keys;
  Point from{0, 0, 0};
  Point to{16, 16, 16};
  bool diagonal = false;
};

constexpr auto kRows = std::to_array<Row>({
    {"cube", {"west", "east", "up", "down", "north", "south"}},
    {"cube_all", All("all")},
    {"leaves", All("all")},
    {"cube_column", Column("side", "end", "end")},
    {"cube_top", Column("side", "top", "side")},
    {"cube_bottom_top", kSlab},
    {"orientable", {"side", "side", "top", "top", "front", "side"}},
    {"orientable_with_bottom", {"side", "side", "top", "bottom", "front", "side"}},
    {"slab", kSlab, {0, 0, 0}, {16, 8, 16}},
    {"slab_top", kSlab, {0, 8, 0}, {16, 16, 16}},
    {"stairs", kSlab, {0, 0, 0}, {16, 8, 16}},
    {"stairs", Column("side", "top", ""), {8, 8, 0}, {16, 16, 16}},
    {"inner_stairs", kSlab, {0, 0, 0}, {16, 8, 16}},
    {"inner_stairs", Column("side", "top", ""), {8, 8, 0}, {16, 16, 16}},
    {"inner_stairs", {"side", "", "top", "", "side", "side"}, {0, 8, 8}, {8, 16, 16}},
    {"outer_stairs", kSlab, {0, 0, 0}, {16, 8, 16}},
    {"outer_stairs", Column("side", "top", ""), {8, 8, 8}, {16, 16, 16}},
    {"fence_post", All("texture"), {6, 0, 6}, {10, 16, 10}},
    {"fence_side", All("texture"), {7, 12, 0}, {9, 15, 9}},
    {"fence_side", All("texture"), {7, 6, 0}, {9, 9, 9}},
    {"template_wall_post", All("wall"), {4, 0, 4}, {12, 16, 12}},
    {"template_wall_side", All("wall"), {5, 0, 0}, {11, 14, 8}},
    {"template_wall_side_tall", All("wall"), {5, 0, 0}, {11, 16, 8}},
    {"wall_inventory", All("wall"), {4, 0, 4}, {12, 16, 12}},
    {"wall_inventory", All("wall"), {5, 0, 0}, {11, 13, 16}},
    {"pressure_plate_up", All("texture"), {1, 0, 1}, {15, 1, 15}},
    {"carpet", All("wool"), {0, 0, 0}, {16, 1, 16}},
    {"cross", {"", "", "", "", "cross", "cross"}, {0.8, 0, 8}, {15.2, 16, 8}, true},
    {"cross", {"cross", "cross"}, {8, 0, 0.8}, {8, 16, 15.2}, true},
});

Json MakeElement(const Row& row) {
  Json element;
  element.Set("from", row.from);
  element.Set("to", row.to);
  if (row.diagonal) {
    Json& rotation = element.Set("rotation", Json::Object());
    rotation.Set("origin", Point{8, 8, 8});
    rotation.Set("y", 45);
    rotation.Set("rescale", true);
  }
  Json& faces = element.Set("faces", Json::Object());
  for (std::size_t i = 0; i < kSides.size(); ++i) {
    if (row.keys[i].empty()) continue;
    Json& face = faces.Set(kSides[i].theirs, Json::Object());
    face.Set("texture", "#" + std::string(row.keys[i]));
    if (row.diagonal) face.Set("uv", Numbers<4>{0, 0, 16, 16});
  }
  return element;
}

}  // namespace

std::optional<Json> StandardParent(std::string_view name) {
  // These hold nothing but display settings, or ask for the item's layers to be made solid.
  constexpr std::array<std::string_view, 6> kEmpty{"block/block",    "block/thin_block",
                                                   "item/generated", "builtin/generated",
                                                   "item/handheld",  "item/handheld_rod"};
  if (std::ranges::count(kEmpty, name) > 0) return Json::Object();
  if (name == "block/tinted_cross") name = "block/cross";
  Json elements;
  for (const Row& row : kRows) {
    if (name == "block/" + std::string(row.name)) elements.Push(MakeElement(row));
  }
  if (elements.is_null()) return std::nullopt;
  Json model;
  model.Set("elements", std::move(elements));
  return model;
}

}  // namespace emberbox::converters::java
