#include "emberbox/model_pose.h"

#include <algorithm>
#include <cmath>

#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/random.h"
#include "vector_math.h"

namespace emberbox {
namespace {

/// From a frame in metres, +Y up and +Z forward, to the same frame in model space.
constexpr Affine kMetresToPixels{{{{16, 0, 0, 0}, {0, -16, 0, 0}, {0, 0, -16, 0}}}};

float Draw(std::uint32_t key, std::uint32_t which) {
  return random::Uniform(random::Mix(key), random::Hash(random::HashName("model point"), which));
}

/// Calls `visit(face, corner, points)` for the drawn triangles that end at `corner` of a face,
/// until it returns true.
template <typename Visit>
void VisitTriangles(const Model& model, std::span<const Affine> bones, std::uint32_t part,
                    Visit visit) {
  const auto vertices = model.vertices();
  const auto owners = model.bones();
  for (const Face& face : model.faces()) {
    const Affine& bone = bones[face.bone];
    if (bone == kHiddenBone || (part != kNoIndex && owners[face.bone].part != part)) continue;
    const auto at = [&](std::uint32_t i) {
      return bone.Point(vertices[face.first_vertex + i].position);
    };
    for (std::uint32_t corner = 2; corner < face.corners; ++corner) {
      if (visit(face, corner, std::array{at(0), at(corner - 1), at(corner)})) return;
    }
  }
}

/// Calls `visit(face)` for one face of each box that is drawn, until it returns true.
template <typename Visit>
void VisitBoxes(const Model& model, std::span<const Affine> bones, Visit visit) {
  std::uint32_t last = kNoIndex;
  for (const Face& face : model.faces()) {
    if (face.shape == last || face.side == Side::kNone || bones[face.bone] == kHiddenBone) continue;
    last = face.shape;
    if (visit(face)) return;
  }
}

}  // namespace

Affine PartFrame(const Affine& matrix) {
  const StandardFloatMode float_mode;
  return kModelToWorld * matrix * kMetresToPixels;
}

Affine LocatorMatrix(const Locator& locator, std::span<const Affine> matrices) {
  if (locator.part >= matrices.size()) return {};
  const StandardFloatMode float_mode;
  return PartFrame(matrices[locator.part] * MakeTransform(locator.pos, locator.rot));
}

Bounds PosedBounds(const Model& model, std::span<const Affine> bones) {
  Bounds bounds;
  if (bones.size() < model.bones().size()) return bounds;
  const StandardFloatMode float_mode;
  const auto vertices = model.vertices();
  for (const Face& face : model.faces()) {
    if (bones[face.bone] == kHiddenBone) continue;
    for (const ModelVertex& vertex : vertices.subspan(face.first_vertex, face.corners)) {
      bounds.Include(bones[face.bone].Point(vertex.position));
    }
  }
  return bounds;
}

std::optional<ModelPoint> RandomBoxPoint(const Model& model, std::span<const Affine> bones,
                                         std::uint32_t key) {
  if (bones.size() < model.bones().size()) return std::nullopt;
  const StandardFloatMode float_mode;
  std::size_t count = 0;
  VisitBoxes(model, bones, [&](const Face&) { return ++count == 0; });
  auto skip = static_cast<std::size_t>(Draw(key, 0) * static_cast<double>(count));
  std::optional<ModelPoint> point;
  VisitBoxes(model, bones, [&](const Face& face) {
    if (skip-- != 0) return false;
    const Affine& frame = model.shapes()[face.shape].frame;
    const Vec3 inside = frame.Point({Draw(key, 1), Draw(key, 2), Draw(key, 3)});
    point = {.position = bones[face.bone].Point(inside), .shape = face.shape};
    return true;
  });
  return point;
}

std::optional<ModelPoint> RandomSurfacePoint(const Model& model, std::span<const Affine> bones,
                                             std::uint32_t key, std::uint32_t part) {
  if (bones.size() < model.bones().size()) return std::nullopt;
  const StandardFloatMode float_mode;
  using Triangle = std::array<Vec3, 3>;
  double total = 0;
  VisitTriangles(model, bones, part, [&](const Face&, std::uint32_t, const Triangle& points) {
    total += model::Length(model::AreaVector(points));
    return false;
  });

  const double wanted = total * Draw(key, 0);
  const float a = Draw(key, 1);
  const float b = Draw(key, 2);
  const Vec3 weights = {std::min(a, b), std::abs(a - b), 1 - std::max(a, b)};
  double passed = 0;
  std::optional<ModelPoint> point;
  VisitTriangles(
      model, bones, part, [&](const Face& face, std::uint32_t corner, const Triangle& points) {
        const Vec3 area = model::AreaVector(points);
        passed += model::Length(area);
        if (!(passed > wanted)) return false;
        point = {.normal = model::Normalize(area), .material = face.material, .shape = face.shape};
        const std::array<std::uint32_t, 3> corners = {0, corner - 1, corner};
        for (std::size_t i = 0; i < 3; ++i) {
          const Vec2& uv = model.vertices()[face.first_vertex + corners[i]].uv;
          point->position = model::Add(point->position, model::Scale(points[i], weights[i]));
          point->uv = {point->uv[0] + uv[0] * weights[i], point->uv[1] + uv[1] * weights[i]};
        }
        return true;
      });
  return point;
}

}  // namespace emberbox
