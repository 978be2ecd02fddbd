#include "paint/symmetry.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace emberbox::editor {
namespace {

/// In pixels. Artists nudge one of a pair by up to this to stop it flickering.
constexpr double kPlaneTolerance = 0.2;
constexpr double kLeastCosine = 0.995;

Point NormalOf(std::span<const Point> corners) {
  return glm::normalize(glm::cross(corners[2] - corners[0], corners.back() - corners[1]));
}

Point CentreOf(std::span<const Point> corners) {
  Point sum(0);
  for (const Point& corner : corners) sum += corner;
  return sum / static_cast<double>(corners.size());
}

struct Carried {
  Point point{0};
  double depth = std::numeric_limits<double>::lowest();  ///< Negative outside the polygon.
};

/// The place on `to` that matches `point` on `from`.
Carried Carry(const Point& point, std::span<const Point> from, std::span<const Point> to) {
  Carried best{CentreOf(to)};
  for (std::size_t last = 2; last < from.size(); ++last) {
    const Point a = from[last - 1] - from[0];
    const Point b = from[last] - from[0];
    const Point normal = glm::cross(a, b);
    const double area = glm::dot(normal, normal);
    if (area == 0) continue;
    const double u = glm::dot(glm::cross(point - from[0], b), normal) / area;
    const double v = glm::dot(glm::cross(a, point - from[0]), normal) / area;
    if (const double depth = std::min({u, v, 1 - u - v}); depth > best.depth) {
      best = {to[0] + (to[last - 1] - to[0]) * u + (to[last] - to[0]) * v, depth};
    }
  }
  return best;
}

}  // namespace

Symmetry::Symmetry(ModelPtr model, std::span<const std::uint32_t> faces, const QSize& size)
    : model_(std::move(model)) {
  for (const Part& part : model_->parts()) {
    const Matrix own = Compose(ToPoint(part.pos), ToPoint(part.rot), ToPoint(part.scale));
    rest_.push_back(part.parent == kNoIndex ? own : rest_[part.parent] * own);
  }
  for (const std::uint32_t index : faces) {
    const Face& face = model_->faces()[index];
    Facet& facet = facets_[index];
    facet.part = model_->bones()[face.bone].part;
    facet.patch = Patch(*model_, face, size);
    for (const QPointF& at : facet.patch.corners()) facet.texels.emplace_back(at.x(), at.y(), 0);
    for (const ModelVertex& vertex : model_->vertices().subspan(face.first_vertex, face.corners)) {
      facet.points.push_back(Transform(rest_[facet.part], ToPoint(vertex.position)));
    }
  }
}

Symmetry::Reflection Symmetry::Reflect(const Facet& facet, const Matrix& frame) const {
  Matrix flip(1);
  flip[0][0] = -1;
  flip = frame * flip * glm::inverse(frame);
  Reflection reflection;
  for (const Point& point : facet.points) reflection.points.push_back(Transform(flip, point));
  const Point normal = -NormalOf(reflection.points);  // A reflection reverses the winding.
  const Point centre = CentreOf(reflection.points);
  for (const auto& [index, other] : facets_) {
    if (std::abs(glm::dot(CentreOf(other.points) - centre, normal)) <= kPlaneTolerance &&
        glm::dot(NormalOf(other.points), normal) >= kLeastCosine) {
      reflection.facets.push_back(&other);
    }
  }
  std::ranges::stable_sort(reflection.facets, {}, [&](const Facet* other) {
    return glm::distance(CentreOf(other->points), centre);
  });
  return reflection;
}

const Symmetry::Reflection& Symmetry::ReflectionOf(const Facet& facet) {
  const auto [place, added] = reflections_.try_emplace(&facet);
  Reflection& reflection = place->second;
  if (!added) return reflection;
  reflection = Reflect(facet, Matrix(1));
  // A head or a tail that is turned aside is mirrored across its own middle.
  for (std::uint32_t part = facet.part; part != kNoIndex && reflection.facets.empty();
       part = model_->parts()[part].parent) {
    if (std::abs(rest_[part][3].x) <= kPlaneTolerance) reflection = Reflect(facet, rest_[part]);
  }
  return reflection;
}

std::optional<QPoint> Symmetry::Twin(const QPoint& texel, std::uint32_t face) {
  if (const auto given = facets_.find(face); given != facets_.end()) last_ = &given->second;
  if (last_ == nullptr || !last_->patch.Covers(texel)) {
    const auto found = std::ranges::find_if(
        facets_, [&](const auto& entry) { return entry.second.patch.Covers(texel); });
    if (found == facets_.end()) return std::nullopt;
    last_ = &found->second;
  }
  const Reflection& reflection = ReflectionOf(*last_);
  const Point middle(texel.x() + 0.5, texel.y() + 0.5, 0);
  const Carried across = Carry(middle, last_->texels, reflection.points);
  // The middle of a texel on a slanted edge may be off the face, and then off its twin too.
  const double slack = std::clamp(across.depth, -1.0, 0.0) - 1e-4;
  for (const Facet* other : reflection.facets) {
    const Carried twin = Carry(across.point, other->points, other->texels);
    if (twin.depth >= slack) return other->patch.TexelAt({twin.point.x, twin.point.y});
  }
  return std::nullopt;
}

}  // namespace emberbox::editor
