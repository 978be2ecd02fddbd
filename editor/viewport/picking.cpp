#include "viewport/picking.h"

#include <cmath>

namespace emberbox::editor {

Point CornerOf(const ModelPose& pose, const Face& face, std::uint32_t index) {
  const ModelVertex& vertex = pose.model->vertices()[face.first_vertex + index % face.corners];
  return ToPoint(pose.bones[face.bone].Point(vertex.position));
}

Picker::Picker(const ModelPose& pose) : pose_(&pose) {
  const std::span<const Face> faces = pose.model->faces();
  const std::span<const ModelVertex> vertices = pose.model->vertices();
  for (std::uint32_t first = 0, end = 0; first < faces.size(); first = end) {
    Bounds bounds;
    for (; end < faces.size() && faces[end].shape == faces[first].shape; ++end) {
      for (const ModelVertex& vertex :
           vertices.subspan(faces[end].first_vertex, faces[end].corners)) {
        bounds.Include(vertex.position);
      }
    }
    if (!pose.IsDrawn(faces[first])) continue;
    const Matrix bone = ToMatrix(pose.bones[faces[first].bone]);
    const Point half = (ToPoint(bounds.max) - ToPoint(bounds.min)) / 2.0;
    double radius = 0;
    for (int axis = 0; axis < 3; ++axis) radius += glm::length(Point(bone[axis])) * half[axis];
    runs_.push_back({Transform(bone, ToPoint(bounds.min) + half), radius, first, end});
  }
}

std::optional<Hit> Picker::Pick(const Ray& ray,
                                const std::function<bool(const Hit&)>& accept) const {
  std::optional<Hit> nearest;
  for (const Run& run : runs_) {
    const Point offset = run.centre - ray.origin;
    const double along = glm::dot(offset, ray.direction);
    const Point aside = offset - ray.direction * along;
    if (glm::dot(aside, aside) > run.radius * run.radius) continue;
    if (nearest && along - run.radius > nearest->distance) continue;
    for (std::uint32_t face = run.first; face < run.end; ++face) {
      const std::optional<Hit> hit = Meet(ray, face);
      if (!hit || (nearest && hit->distance >= nearest->distance)) continue;
      if (!accept || accept(*hit)) nearest = hit;
    }
  }
  return nearest;
}

std::optional<Hit> Picker::Meet(const Ray& ray, std::uint32_t index) const {
  // Leaves no crack along an edge that two triangles share.
  constexpr double kSlack = 1e-7;
  // The two faces of a box with no thickness lie in one plane, and the one that faces us wins.
  constexpr double kBackFacePenalty = 1e-5;
  const Model& model = *pose_->model;
  const Face& face = model.faces()[index];
  const ModelVertex* corners = &model.vertices()[face.first_vertex];
  const Point first = CornerOf(*pose_, face, 0);
  const Point offset = ray.origin - first;
  for (std::uint32_t last = 2; last < face.corners; ++last) {
    const Point a = CornerOf(*pose_, face, last - 1) - first;
    const Point b = CornerOf(*pose_, face, last) - first;
    const Point normal = glm::cross(a, b);
    const double facing = -glm::dot(ray.direction, normal);
    if (facing == 0 || (facing < 0 && !model.materials()[face.material].double_sided)) continue;
    const Point across = glm::cross(offset, ray.direction);
    const double u = glm::dot(b, across) / facing;
    const double v = -glm::dot(a, across) / facing;
    const double distance = glm::dot(offset, normal) / facing;
    if (!(u >= -kSlack && v >= -kSlack && u + v <= 1 + kSlack && distance >= 0)) continue;
    const auto uv = [&](std::size_t i) {
      return static_cast<float>((1 - u - v) * corners[0].uv[i] + u * corners[last - 1].uv[i] +
                                v * corners[last].uv[i]);
    };
    return Hit{.face = index,
               .shape = face.shape,
               .part = model.bones()[face.bone].part,
               .point = ray.At(distance),
               .normal = glm::normalize(facing > 0 ? normal : -normal),
               .uv = {uv(0), uv(1)},
               .distance = facing > 0 ? distance : distance + kBackFacePenalty};
  }
  return std::nullopt;
}

}  // namespace emberbox::editor
