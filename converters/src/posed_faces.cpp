#include "emberbox/converters/posed_faces.h"

#include <cmath>

#include "points.h"

namespace emberbox::converters {
namespace {

Point Row(const Affine& matrix, std::size_t r) {
  return {matrix.rows[r % 3][0], matrix.rows[r % 3][1], matrix.rows[r % 3][2]};
}

Point Cofactors(const Affine& matrix, std::size_t r) {
  return Cross(Row(matrix, r + 1), Row(matrix, r + 2));
}

}  // namespace

bool Mirrors(const Affine& matrix) { return Dot(Row(matrix, 0), Cofactors(matrix, 0)) < 0; }

const ModelVertex& CornerOf(const Model& model, const Face& face, std::uint32_t i, bool mirrored) {
  return model.vertices()[face.first_vertex + (mirrored ? (face.corners - i) % face.corners : i)];
}

Vec3 TransformNormal(const Affine& matrix, const Vec3& normal) {
  Point turned{};
  for (std::size_t r = 0; r < 3; ++r) {
    turned[r] = Dot(Cofactors(matrix, r), {normal[0], normal[1], normal[2]});
  }
  const double length = std::sqrt(Dot(turned, turned)) * (Mirrors(matrix) ? -1 : 1);
  if (!std::isnormal(length)) return {0, 1, 0};
  return {static_cast<float>(turned[0] / length), static_cast<float>(turned[1] / length),
          static_cast<float>(turned[2] / length)};
}

}  // namespace emberbox::converters
