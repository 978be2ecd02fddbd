#include "uv/uv_drag.h"

#include <algorithm>

#include "uv/texture_edits.h"
#include "uv/uv_edits.h"

namespace emberbox::editor {

UvDrag::UvDrag(Document& document, const Sheet& sheet, bool carry)
    : document_(document),
      start_(document.definition()),
      unwrap_(start_, ShownModelOf(document)),
      drag_(document.NewDrag()) {
  QSizeF units = sheet.units;
  for (const UvBox& box : unwrap_.boxes) {
    const bool whole = box.IsIn(document.selection());
    for (const UvFace& face : box.faces) {
      if (!sheet.IsOn(face.material) || !box.IsIn(document.selection(), face)) continue;
      islands_.insert(whole ? box.IslandOf(face) : box.PathOf(face));
      units = face.units;
    }
  }
  texel_ = {sheet.frame_size().width() / units.width(),
            sheet.frame_size().height() / units.height()};
  room_ = QRect({}, units.toSize());
  std::set<std::uint32_t> materials;
  for (const UvBox& box : unwrap_.boxes) {
    for (const UvFace& face : box.faces) {
      if (!Moves(box, face)) continue;
      if (sheet.IsOn(face.material)) bounds_ |= unwrap_.PatchOf(face, units).bounds();
      if (!unwrap_.model->materials()[face.material].wrap) materials.insert(face.material);
    }
  }
  if (!carry) return;
  for (const Sheet& other : SheetsOf(document)) {
    const auto moves = [&](std::uint32_t material) { return materials.contains(material); };
    if (!other.texture || std::ranges::none_of(other.materials, moves)) continue;
    if (obstacle_.isEmpty()) obstacle_ = CarryObstacle(document, other);
    carried_.emplace_back(other, PixelsOf(document, other));
  }
}

bool UvDrag::Moves(const UvBox& box, const UvFace& face) const {
  return (!face.own && islands_.contains(box.anchor)) || islands_.contains(box.PathOf(face));
}

std::optional<QPoint> UvDrag::Step(const QPointF& pixels, const QRect& range) {
  const QPoint wanted =
      Floor({pixels.x() / texel_.width() + 0.5, pixels.y() / texel_.height() + 0.5});
  // What is over the edge already may stay there.
  const QPoint by(std::clamp(wanted.x(), std::min(range.left(), 0), std::max(range.right(), 0)),
                  std::clamp(wanted.y(), std::min(range.top(), 0), std::max(range.bottom(), 0)));
  if (by == by_ || islands_.empty()) return std::nullopt;
  if (!by.isNull()) return by_ = by;
  Cancel();
  return std::nullopt;
}

void UvDrag::MoveBy(const QPointF& pixels) {
  const auto by =
      Step(pixels, QRect(-bounds_.topLeft(), room_.bottomRight() - bounds_.bottomRight()));
  if (!by) return;
  const auto move_of = [&](const UvBox& box, const UvFace& face) {
    return Moves(box, face) ? *by : QPoint();
  };
  const auto move = [&](Edit& edit) {
    if (!obstacle_.isEmpty()) return edit.Refuse(obstacle_);
    for (const JsonPath& island : islands_) {
      ShiftIsland(start_, island, *by, edit);
    }
    for (const auto& [sheet, image] : carried_) {
      StorePixels(document_, sheet, CarryPixels(unwrap_, sheet, image, move_of), edit);
    }
  };
  document_.Change(QObject::tr("Move UV"), move, drag_);
}

void UvDrag::StretchBy(const QPointF& pixels, Qt::Edges edges) {
  QRect range(QPoint(0, 0), QPoint(0, 0));
  if (edges.testFlag(Qt::LeftEdge)) range.adjust(-bounds_.left(), 0, bounds_.width() - 1, 0);
  if (edges.testFlag(Qt::TopEdge)) range.adjust(0, -bounds_.top(), 0, bounds_.height() - 1);
  const QPoint spare = room_.bottomRight() - bounds_.bottomRight();
  if (edges.testFlag(Qt::RightEdge)) range.adjust(1 - bounds_.width(), 0, spare.x(), 0);
  if (edges.testFlag(Qt::BottomEdge)) range.adjust(0, 1 - bounds_.height(), 0, spare.y());
  const auto by = Step(pixels, range);
  if (!by) return;
  const auto of = [&](Qt::Edge edge, int texels) { return edges.testFlag(edge) ? texels : 0; };
  const std::array sides{of(Qt::LeftEdge, by->x()), of(Qt::TopEdge, by->y()),
                         of(Qt::RightEdge, by->x()), of(Qt::BottomEdge, by->y())};
  document_.Change(
      QObject::tr("Resize face UV"),
      [&](Edit& edit) { StretchFace(start_, *islands_.begin(), sides, edit); }, drag_);
}

void UvDrag::Cancel() {
  document_.CancelDrag(drag_);
  drag_ = document_.NewDrag();
  by_ = {};
}

}  // namespace emberbox::editor
