#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "bbmodel/elements.h"
#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bbmodel {
namespace {

struct Corner {
  std::size_t vertex = 0;
  Numbers<2> uv{};
};

/// Whether `p` and `q` lie on opposite sides of the line through `a` and `b`.
bool OnOppositeSides(const Point& a, const Point& b, const Point& p, const Point& q) {
  const Point line = Subtract(b, a);
  return Dot(Cross(line, Subtract(p, a)), Cross(line, Subtract(q, a))) < 0;
}

/// A quad's corners are stored in any order. The first three give its facing.
void SortQuad(std::vector<Corner>& corners, std::span<const Point> points) {
  const auto at = [&](std::size_t i) { return points[corners[i].vertex]; };
  if (OnOppositeSides(at(1), at(2), at(0), at(3))) {
    corners = {corners[2], corners[0], corners[1], corners[3]};
  } else if (OnOppositeSides(at(0), at(1), at(2), at(3))) {
    corners = {corners[0], corners[2], corners[1], corners[3]};
  }
}

/// Unlike cubes and groups, meshes turn about Z first and X last.
Point Turn(Point p, const Point& degrees) {
  for (const std::size_t axis : {2, 1, 0}) {
    const auto angle = static_cast<float>(std::fmod(degrees[axis], 360));
    const double sine = SinDegrees(angle);
    const double cosine = CosDegrees(angle);
    double& u = p[(axis + 1) % 3];
    double& v = p[(axis + 2) % 3];
    std::tie(u, v) = std::pair(u * cosine - v * sine, u * sine + v * cosine);
  }
  return p;
}

class MeshImporter {
 public:
  MeshImporter(const Json& mesh, const Project& project)
      : mesh_(mesh), project_(project), read_(project.read) {}

  Json Import(const Point& pivot, Materials& materials) {
    Json out = ObjectAt(mesh_);
    const std::string name = read_.Text(mesh_, "name");
    if (!name.empty()) out.Set("name", name);
    Json vertices = ReadVertices(pivot);
    std::optional<std::string> common;
    Json::Array polygons;
    for (const JsonMember& face : read_.Map(mesh_, "faces")) {
      const std::vector<Corner> corners = ReadCorners(face.value);
      const std::optional<std::string> material =
          corners.empty() ? std::nullopt : materials.ForFace(face.value, false);
      if (!material) continue;
      if (!common) common = material;
      const auto add = [&](std::span<const Corner> polygon) {
        polygons.push_back(MakePolygon(face.value, polygon));
        if (material != common) polygons.back().Set("material", *material);
      };
      if (corners.size() <= 4) {
        add(corners);
        continue;
      }
      project_.Warning(
          face.value["vertices"],
          fmt::format("this face of {} corners is cut into triangles as if it were convex",
                      corners.size()));
      for (std::size_t i = 2; i < corners.size(); ++i)
        add(std::array{corners[0], corners[i - 1], corners[i]});
    }
    if (common && *common != Materials::kDefault) out.Set("material", *common);
    out.Set("vertices", std::move(vertices));
    out.Set("faces", std::move(polygons));
    if (mesh_["shading"].string() == "smooth") {
      project_.Warning(mesh_["shading"],
                       fmt::format("mesh {} is shaded flat, not smooth", Quote(name)));
    }
    return out;
  }

 private:
  Json ReadVertices(const Point& pivot) {
    const Point origin = read_.Triple(mesh_, "origin");
    const Point angles = read_.Triple(mesh_, "rotation");
    Json::Array vertices;
    for (const JsonMember& vertex : read_.Map(mesh_, "vertices")) {
      indices_[vertex.key] = points_.size();
      points_.push_back(read_.Vector<3>(vertex.value, vertex.key));
      const Point place = ToModelPoint(Add(origin, Turn(points_.back(), angles)));
      vertices.push_back(TidyList(Subtract(place, pivot)).At(vertex.value.span()));
    }
    return vertices;
  }

  /// None for a loose edge, which is not drawn, or after an error.
  std::vector<Corner> ReadCorners(const Json& face) const {
    const std::span<const Json> ids = read_.List(face, "vertices");
    if (ids.size() < 3) return {};
    std::vector<Corner> corners;
    for (const Json& id : ids) {
      const std::string key = id.is_number() ? WriteJsonLine(id) : id.string();
      const auto found = indices_.find(key);
      if (found == indices_.end()) {
        project_.context.diagnostics().Error(id.span(), "the mesh has no vertex " + Quote(key));
        return {};
      }
      corners.push_back({found->second, read_.Vector<2>(face["uv"][key], "uv")});
    }
    if (corners.size() == 4) SortQuad(corners, points_);
    return corners;
  }

  static Json MakePolygon(const Json& face, std::span<const Corner> corners) {
    Json indices;
    Json uvs;
    for (const Corner& corner : corners) {
      indices.Push(corner.vertex);
      uvs.Push(TidyList(corner.uv));
    }
    Json polygon = ObjectAt(face);
    polygon.Set("vertices", std::move(indices));
    polygon.Set("uvs", std::move(uvs));
    return polygon;
  }

  const Json& mesh_;
  const Project& project_;
  const FieldReader& read_;
  std::map<std::string, std::size_t> indices_;
  std::vector<Point> points_;  // As the project has them.
};

}  // namespace

Json ImportMesh(const Json& mesh, const Point& pivot, const Project& project,
                Materials& materials) {
  return MeshImporter(mesh, project).Import(pivot, materials);
}

}  // namespace emberbox::converters::bbmodel
