#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "emberbox/internal/json.h"
#include "points.h"

/// Writing boxes and polygons, from the conventions that several tools share.
namespace emberbox::converters {

struct SideName {
  std::string_view theirs;
  std::string_view ours;
};

/// In the order of the bits of `faceMask`.
inline constexpr std::array<SideName, 6> kSides{{{"west", "left"},
                                                 {"east", "right"},
                                                 {"up", "top"},
                                                 {"down", "bottom"},
                                                 {"north", "front"},
                                                 {"south", "back"}}};

/// Blockbench and Java blocks have X and Y the other way round from model space, and the ground at
/// y = 0.
[[nodiscard]] inline Point ToModelPoint(const Point& p) { return {-p[0], 24 - p[1], p[2]}; }
[[nodiscard]] inline Point ToModelAngles(const Point& a) { return {-a[0], -a[1], a[2]}; }

/// The `rot` that turns the axes into these unit vectors.
[[nodiscard]] Point AnglesOfAxes(const Point& x, const Point& y, const Point& z);

/// Keeps tidying from lifting a size to a whole number that a box's unwrap falls short of.
[[nodiscard]] Point KeepFloors(Point size);

/// Sets `grow`, as one number if it can be, unless it is 0.
void SetGrow(Json& box, const Point& grow);

/// The scale with which a Java block keeps a turned cube as wide as the block.
[[nodiscard]] Point Rescale(const Point& angles);

/// Sets a face's `uv` and `rotation` from those that Blockbench, Java blocks and OptiFine give our
/// side `side`.
void SetFaceUv(Json& face, std::string_view side, Numbers<4> uv, double rotation);

/// Adds `face` to a box's `faces`, as a bare list if it holds nothing but its `uv`.
void AddFace(Json& faces, std::string_view side, const Json& face);

/// Gives the box these faces and no others, even if there are none.
void SetFaces(Json& box, Json faces);

/// A picture made solid: a front and a back, and a slice for each column and row of its pixels,
/// whose edges show wherever the next pixel is clear.
struct Sprite {
  Point origin{};
  Point size{};
  Numbers<4> uv{};  ///< As the front shows it.
  Numbers<2> pixels{};
  std::string_view material;  ///< Empty for the part's.
};
void AddSprite(const Sprite& sprite, const Span& place, Json& boxes);

struct PolygonCorner {
  std::size_t vertex = 0;
  Numbers<2> uv{};
  Point normal{};  ///< Zero if there is none.
};

/// Twice the area of a triangle or quad, along the normal that its winding gives.
[[nodiscard]] Point AreaVector(std::span<const PolygonCorner> corners,
                               std::span<const Point> vertices);

/// An entry of a mesh's `faces`. Normals that only say that it is flat are left out.
[[nodiscard]] Json MakePolygon(std::span<const PolygonCorner> corners,
                               std::span<const Point> vertices, bool has_uvs);

}  // namespace emberbox::converters
