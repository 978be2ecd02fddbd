#include "import/shapes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "emberbox/internal/exact_math.h"
#include "import/import_tools.h"

namespace emberbox::converters {
namespace {

Point Unit(const Point& v) {
  const double length = std::sqrt(Dot(v, v));
  return length > 0 ? Point{v[0] / length, v[1] / length, v[2] / length} : v;
}

}  // namespace

Point AnglesOfAxes(const Point& x, const Point& y, const Point& z) {
  const auto angle = [](double sine, double cosine) {
    const double degrees = Atan2Degrees(static_cast<float>(sine), static_cast<float>(cosine));
    return std::round(degrees * 1e4) / 1e4;
  };
  const double level = std::sqrt(x[0] * x[0] + x[1] * x[1]);
  if (level < 1e-5) return {angle(-z[1], y[1]), x[2] < 0 ? 90.0 : -90.0, 0};
  return {angle(y[2], z[2]), angle(-x[2], level), angle(x[1], x[0])};
}

Point KeepFloors(Point size) {
  for (double& side : size) {
    if (std::floor(Tidy(side)) > std::floor(side + 1e-7)) side = Tidy(side) - 1e-4;
  }
  return size;
}

void SetGrow(Json& box, const Point& grow) {
  if (Tidy(grow[0]) != Tidy(grow[1]) || Tidy(grow[0]) != Tidy(grow[2])) {
    box.Set("grow", TidyList(grow));
  } else if (Tidy(grow[0]) != 0) {
    box.Set("grow", Tidy(grow[0]));
  }
}

Point Rescale(const Point& angles) {
  Point scale{1, 1, 1};
  const auto* const turned = std::ranges::find_if(angles, [](double a) { return a != 0; });
  if (turned == angles.end()) return scale;
  const double cosine = CosDegrees(static_cast<float>(std::fmod(*turned, 360)));
  if (std::abs(cosine) > 1e-3) scale.fill(1 / std::abs(cosine));
  scale[static_cast<std::size_t>(turned - angles.begin())] = 1;
  return scale;
}

void SetFaceUv(Json& face, std::string_view side, Numbers<4> uv, double rotation) {
  if (side == "top") uv = {uv[2], uv[3], uv[0], uv[1]};
  if (side == "bottom") {
    // Our corners are theirs reflected, which also reverses the sense of a turn.
    std::swap(uv[0], uv[2]);
    rotation = -rotation;
  }
  face.Set("uv", TidyList(uv).At(face.span()));
  rotation -= 360 * std::floor(rotation / 360);
  if (rotation != 0) face.Set("rotation", rotation);
}

void AddFace(Json& faces, std::string_view side, const Json& face) {
  const bool only_uv = face.members().size() == 1 && face.Has("uv");
  faces.Set(side, only_uv ? face["uv"] : face);
}

void SetFaces(Json& box, Json faces) {
  if (faces.members().empty()) {
    box.Set("faceMask", 0);
  } else {
    box.Set("faces", std::move(faces));
  }
}

void AddSprite(const Sprite& sprite, const Span& place, Json& boxes) {
  const auto add = [&](const Point& origin, const Point& size, Json faces) {
    Json& box = boxes.Push(Json(Json::Object()).At(place));
    box.Set("origin", TidyList(origin));
    box.Set("size", TidyList(size));
    if (!sprite.material.empty()) box.Set("material", sprite.material);
    box.Set("faces", std::move(faces));
  };
  const Numbers<4>& uv = sprite.uv;
  Json flat;
  flat.Set("front", TidyList(uv));
  flat.Set("back", TidyList(Numbers<4>{uv[2], uv[1], uv[0], uv[3]}));
  add(sprite.origin, sprite.size, std::move(flat));

  constexpr double kMostSlices = 256;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const int slices = static_cast<int>(std::clamp(sprite.pixels[axis], 1.0, kMostSlices));
    for (int i = 0; i < slices; ++i) {
      Point origin = sprite.origin;
      Point size = sprite.size;
      size[axis] /= slices;
      origin[axis] += i * size[axis];
      // The middle of the pixels, so that no edge samples their neighbours.
      Numbers<4> strip = uv;
      const double step = (uv[axis + 2] - uv[axis]) / slices;
      strip[axis] = uv[axis] + (i + 0.25) * step;
      strip[axis + 2] = uv[axis] + (i + 0.75) * step;
      Json edges;
      for (const std::size_t side : {2 * axis, 2 * axis + 1}) {
        edges.Set(kSides[side].ours, TidyList(strip));
      }
      add(origin, size, std::move(edges));
    }
  }
}

Point AreaVector(std::span<const PolygonCorner> corners, std::span<const Point> vertices) {
  const auto at = [&](std::size_t i) { return vertices[corners[i % corners.size()].vertex]; };
  return Cross(Subtract(at(2), at(0)), Subtract(at(3), at(1)));
}

Json MakePolygon(std::span<const PolygonCorner> corners, std::span<const Point> vertices,
                 bool has_uvs) {
  const Point flat = Unit(AreaVector(corners, vertices));
  const bool is_smooth = std::ranges::any_of(corners, [&](const PolygonCorner& corner) {
    return corner.normal != Point{} && Dot(Unit(corner.normal), flat) < 0.9999;
  });
  Json indices;
  Json uvs;
  Json normals;
  for (const PolygonCorner& corner : corners) {
    indices.Push(corner.vertex);
    if (has_uvs) uvs.Push(TidyList(corner.uv));
    if (is_smooth) normals.Push(TidyList(corner.normal == Point{} ? flat : Unit(corner.normal)));
  }
  Json polygon;
  polygon.Set("vertices", std::move(indices));
  if (has_uvs) polygon.Set("uvs", std::move(uvs));
  if (is_smooth) polygon.Set("normals", std::move(normals));
  return polygon;
}

}  // namespace emberbox::converters
