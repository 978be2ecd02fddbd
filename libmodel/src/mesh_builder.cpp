#include "mesh_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "emberbox/internal/exact_math.h"
#include "vector_math.h"

namespace emberbox::model {
namespace {

/// For each side, the corners of the box (0 is the low end of an axis) that the top left, top
/// right, bottom right and bottom left of its rectangle land on.
constexpr std::uint8_t kCorners[6][4][3] = {
    {{1, 0, 0}, {1, 0, 1}, {1, 1, 1}, {1, 1, 0}}, {{0, 0, 1}, {0, 0, 0}, {0, 1, 0}, {0, 1, 1}},
    {{0, 0, 1}, {1, 0, 1}, {1, 0, 0}, {0, 0, 0}}, {{0, 1, 1}, {1, 1, 1}, {1, 1, 0}, {0, 1, 0}},
    {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {{1, 0, 1}, {0, 0, 1}, {0, 1, 1}, {1, 1, 1}}};

bool IsFinite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

float At(const BoxRecord& box, std::size_t index) { return box.numbers[index].value; }

Vec3 TripleAt(const BoxRecord& box, std::size_t first) {
  return {At(box, first), At(box, first + 1), At(box, first + 2)};
}

/// The width, height and depth that the unwrap has room for.
Vec3 UnwrapSize(const BoxRecord& box) {
  Vec3 size = TripleAt(box, BoxRecord::kSize);
  if (At(box, BoxRecord::kFloorUv) != 0) {
    // A size that was computed may be a rounding error short of a whole number.
    for (float& side : size) side = static_cast<float>(std::floor(side + 1e-6));
  }
  return size;
}

/// Applies the box's `rot` and `offset`.
Affine Placement(const BoxRecord& box) {
  const Vec3 pivot = box.centred != 0 ? Add(TripleAt(box, BoxRecord::kOrigin),
                                            Scale(TripleAt(box, BoxRecord::kSize), 0.5F))
                                      : TripleAt(box, BoxRecord::kPivot);
  const Vec3 rot = TripleAt(box, BoxRecord::kRot);
  Affine turn = rot == Vec3{} ? Affine{} : MakeTransform({}, rot);
  const Vec3 shift = Add(Subtract(pivot, turn.Direction(pivot)), TripleAt(box, BoxRecord::kOffset));
  for (std::size_t axis = 0; axis < 3; ++axis) turn.rows[axis][3] = shift[axis];
  return turn;
}

}  // namespace

Vec4 FaceRectangle(const BoxRecord& box, Side side) {
  const auto index = static_cast<std::size_t>(side);
  if (box.faces[index].mapping == BoxFace::kRectangle) {
    const std::size_t first = BoxRecord::kRectangles + 4 * index;
    return {At(box, first), At(box, first + 1), At(box, first + 2), At(box, first + 3)};
  }
  const auto [w, h, d] = UnwrapSize(box);
  const float u = At(box, BoxRecord::kTexOffs);
  const float v = At(box, BoxRecord::kTexOffs + 1);
  switch (side) {
    case Side::kPlusX:
      return {u + d + w, v + d, u + d + w + d, v + d + h};
    case Side::kMinusX:
      return {u, v + d, u + d, v + d + h};
    case Side::kMinusY:
      return {u + d, v, u + d + w, v + d};
    case Side::kPlusY:
      if (At(box, BoxRecord::kHumanoid) != 0) return {u + d + w, v + d, u + d + w + w, v};
      return {u + d + w, v, u + d + w + w, v + d};
    case Side::kMinusZ:
      return {u + d, v + d, u + d + w, v + d + h};
    default:
      return {u + d + w + d, v + d, u + d + w + d + w, v + d + h};
  }
}

void MeshBuilder::AddFace(Face face, std::span<const ModelVertex> corners) {
  std::array<Vec3, 4> points{};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const ModelVertex& corner = corners[i];
    if (!IsFinite(corner.position) || !IsFinite(corner.uv) || !IsFinite(corner.normal)) return;
    points[i] = corner.position;
  }
  const Vec3 normal = Normalize(AreaVector({points.data(), corners.size()}));
  if (normal == Vec3{} || !IsFinite(normal)) return;

  face.first_vertex = static_cast<std::uint32_t>(vertices_.size());
  face.corners = static_cast<std::uint16_t>(corners.size());
  faces_.push_back(face);
  for (ModelVertex corner : corners) {
    if (corner.normal == Vec3{}) corner.normal = normal;
    corner.bone = face.bone;
    vertices_.push_back(corner);
  }
}

Affine MeshBuilder::AddBox(const BoxRecord& box) {
  std::array<Vec3, 2> ends{};
  Affine extent;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float grow = At(box, BoxRecord::kGrow + axis) + At(box, BoxRecord::kLayerGrow);
    const float origin = At(box, BoxRecord::kOrigin + axis);
    ends[0][axis] = origin - grow;
    ends[1][axis] = origin + At(box, BoxRecord::kSize + axis) + grow;
    extent.rows[axis][axis] = ends[1][axis] - ends[0][axis];
    extent.rows[axis][3] = ends[0][axis];
  }
  const Affine placement = Placement(box);
  const Affine frame = placement * extent;
  if (!std::ranges::all_of(frame.rows, IsFinite)) return {};

  const bool mirror = At(box, BoxRecord::kMirror) != 0;
  if (mirror) std::swap(ends[0][0], ends[1][0]);
  const float wanted = At(box, BoxRecord::kVisible) != 0 ? At(box, BoxRecord::kFaceMask) : 0;
  const unsigned mask = wanted > 0 ? static_cast<unsigned>(std::min(wanted, 63.0F)) : 0;

  for (std::size_t index = 0; index < 6; ++index) {
    const BoxFace& face = box.faces[index];
    if ((mask >> index & 1) == 0 || face.mapping == BoxFace::kAbsent) continue;
    const auto side = static_cast<Side>(index);
    const float width = At(box, BoxRecord::kTexSizes + 2 * index);
    const float height = At(box, BoxRecord::kTexSizes + 2 * index + 1);
    const auto [u1, v1, u2, v2] = FaceRectangle(box, side);
    const std::array<Vec2, 4> uvs = {{{u1, v1}, {u2, v1}, {u2, v2}, {u1, v2}}};
    std::array<ModelVertex, 4> corners{};
    for (std::size_t i = 0; i < 4; ++i) {
      const auto& at = kCorners[index][i];
      corners[i].position = placement.Point({ends[at[0]][0], ends[at[1]][1], ends[at[2]][2]});
      const Vec2& uv = uvs[(i - face.turns) % 4];
      corners[i].uv = {uv[0] / width, uv[1] / height};
    }
    // Seen from outside, the table runs clockwise on every side but the bottom.
    if ((side == Side::kPlusY) == mirror) std::ranges::reverse(corners);
    AddFace({0, 0, side, box.bone, face.material, box.shape}, corners);
  }
  return frame;
}

void MeshBuilder::Finish(std::span<const MaterialRecord> materials, Geometry<Owned>& geometry) {
  std::ranges::stable_sort(faces_, {}, [&](const Face& face) {
    return std::array{materials[face.material].rank, face.material, face.shape};
  });
  // With one material they are in order already, and a large model is spared a copy.
  const bool in_order = std::ranges::is_sorted(faces_, {}, &Face::first_vertex);
  if (in_order) {
    geometry.vertices = std::move(vertices_);
  } else {
    geometry.vertices.reserve(vertices_.size());
  }
  geometry.indices.reserve(faces_.size() * 6);
  for (Face& face : faces_) {
    if (geometry.ranges.empty() || geometry.ranges.back().material != face.material) {
      geometry.ranges.push_back(
          {face.material, static_cast<std::uint32_t>(geometry.indices.size()), 0});
    }
    if (!in_order) {
      const auto corners = std::span(vertices_).subspan(face.first_vertex, face.corners);
      face.first_vertex = static_cast<std::uint32_t>(geometry.vertices.size());
      geometry.vertices.insert(geometry.vertices.end(), corners.begin(), corners.end());
    }
    const std::uint32_t first = face.first_vertex;
    for (std::uint32_t i = 2; i < face.corners; ++i) {
      geometry.indices.insert(geometry.indices.end(), {first, first + i - 1, first + i});
      geometry.ranges.back().index_count += 3;
    }
  }
  geometry.faces = std::move(faces_);
}

}  // namespace emberbox::model
