#include "uv/patch.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace emberbox::editor {
namespace {

/// In texels. UVs are floats from 0 to 1, so on the largest image they are off by up to half this.
constexpr double kTolerance = 1e-3;

double Cross(const QPointF& a, const QPointF& b) { return a.x() * b.y() - a.y() * b.x(); }

QPolygonF CornersOf(const Model& model, const Face& face, const QSizeF& size) {
  QPolygonF corners;
  for (const ModelVertex& vertex : model.vertices().subspan(face.first_vertex, face.corners)) {
    corners.push_back({vertex.uv[0] * size.width(), vertex.uv[1] * size.height()});
  }
  return corners;
}

}  // namespace

QPoint Floor(const QPointF& point) {
  // Far past any image, and safe to add to.
  constexpr double kFar = 1 << 24;
  const auto whole = [&](double value) {
    return static_cast<int>(std::floor(std::clamp(value, -kFar, kFar)));
  };
  return {whole(point.x()), whole(point.y())};
}

Patch::Patch(const Model& model, const Face& face, const QSizeF& size)
    : Patch(CornersOf(model, face, size)) {}

Patch::Patch(QPolygonF corners) : corners_(std::move(corners)) {
  const QRectF box = corners_.boundingRect();
  const QPointF margin(kTolerance, kTolerance);
  const QPoint first = Floor(box.topLeft() + margin);
  const QPoint last = Floor(box.bottomRight() - margin);
  bounds_ = QRect(first, QPoint(std::max(first.x(), last.x()), std::max(first.y(), last.y())));
  double area = 0;
  for (qsizetype i = 2; i < corners_.size(); ++i) {
    area += Cross(corners_[i - 1] - corners_[0], corners_[i] - corners_[0]);
  }
  if (std::abs(area) > kTolerance) winding_ = area > 0 ? 1 : -1;
}

bool Patch::Excludes(std::span<const QPointF> points) const {
  for (qsizetype i = 0; i < corners_.size() && winding_ != 0; ++i) {
    const QPointF edge = corners_[(i + 1) % corners_.size()] - corners_[i];
    const double length = edge.manhattanLength();
    const auto outside = [&](const QPointF& point) {
      return winding_ * Cross(edge, point - corners_[i]) <= kTolerance * length;
    };
    if (length > 0 && std::ranges::all_of(points, outside)) return true;
  }
  return false;
}

bool Patch::Covers(const QPoint& texel) const {
  const QRectF square(texel, QSizeF(1, 1));
  return bounds_.contains(texel) &&
         !Excludes(std::array{square.topLeft(), square.topRight(), square.bottomRight(),
                              square.bottomLeft()});
}

QPoint Patch::TexelAt(const QPointF& point) const {
  const QPoint texel = Floor(point);
  return {std::clamp(texel.x(), bounds_.left(), bounds_.right()),
          std::clamp(texel.y(), bounds_.top(), bounds_.bottom())};
}

bool Patch::Overlaps(const Patch& other) const {
  return winding_ != 0 && other.winding_ != 0 && !Excludes(other.corners_) &&
         !other.Excludes(corners_);
}

bool Patch::Coincides(const Patch& other) const {
  return corners_.size() == other.corners_.size() &&
         std::ranges::all_of(corners_, [&](const QPointF& corner) {
           return std::ranges::any_of(other.corners_, [&](const QPointF& theirs) {
             return (corner - theirs).manhattanLength() < 2 * kTolerance;
           });
         });
}

}  // namespace emberbox::editor
