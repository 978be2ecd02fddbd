#include "uv/uv_tool.h"

#include <QPainter>
#include <algorithm>

#include "shell/theme.h"

namespace emberbox::editor {
namespace {

/// In pixels of the screen.
constexpr double kGripReach = 4;
constexpr double kLeastDrag = 3;

}  // namespace

std::optional<QRectF> UvTool::LoneFace() const {
  const Selection& selection = document().selection();
  if (selection.size() != 1) return std::nullopt;
  const auto entry = std::ranges::find(map().entries(), true, &UvMap::Entry::selected);
  if (entry == map().entries().end() || entry->box->IsIn(selection)) return std::nullopt;
  if (entry->box->PathOf(*entry->face) != selection[0]) return std::nullopt;
  return map().PatchOf(*entry).corners().boundingRect();
}

Qt::Edges UvTool::GripAt(const QPointF& at) const {
  const std::optional<QRectF> face = LoneFace();
  if (!face) return {};
  const auto edge = [&](double place, double low, double high, Qt::Edge first, Qt::Edge second) {
    const double reach = kGripReach / canvas_.zoom();
    // The middle of a small face is still for moving it.
    const double inwards = std::min(reach, (high - low) / 4);
    if (place >= low - reach && place <= low + inwards) return Qt::Edges(first);
    return place >= high - inwards && place <= high + reach ? Qt::Edges(second) : Qt::Edges();
  };
  const Qt::Edges across = edge(at.x(), face->left(), face->right(), Qt::LeftEdge, Qt::RightEdge);
  const Qt::Edges down = edge(at.y(), face->top(), face->bottom(), Qt::TopEdge, Qt::BottomEdge);
  return !across || !down ? Qt::Edges() : across | down;
}

void UvTool::Press(const QPointF& at, Qt::KeyboardModifiers keys) {
  start_ = at;
  grip_ = GripAt(at);
  const bool adds = keys.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
  Selection selection = document().selection();
  if (!grip_) {
    const UvMap::Entry* entry = map().At(at);
    if (entry == nullptr) {
      kept_ = adds ? selection : Selection();
      band_ = QRectF(at, at);
      return document().Select(kept_);
    }
    // Once a face is selected, a click on another of its box takes that face.
    const bool within_box =
        !entry->box->IsIn(selection) && std::ranges::any_of(selection, [&](const JsonPath& item) {
          return item.StartsWith(entry->box->path);
        });
    const bool face = keys.testFlag(Qt::AltModifier) || within_box;
    JsonPath path = face ? entry->box->PathOf(*entry->face) : entry->box->path;
    if (adds) {
      if (std::erase(selection, path) == 0) selection.push_back(std::move(path));
      return document().Select(std::move(selection));
    }
    if (entry->selected && !keys.testFlag(Qt::AltModifier)) {
      clicked_ = std::move(path);
    } else {
      document().Select({path});
    }
  }
  drag_.emplace(document(), sheet(), easel().settings().carries_pixels);
}

void UvTool::DoubleClick(const QPointF& at, Qt::KeyboardModifiers keys) {
  Press(at, keys | Qt::AltModifier);
}

void UvTool::SelectWithin(const QRectF& area) {
  Selection selection = kept_;
  const UvBox* last = nullptr;
  for (const UvMap::Entry& entry : map().entries()) {
    if (entry.box == last || !area.intersects(map().PatchOf(entry).bounds())) continue;
    last = entry.box;
    if (!last->IsIn(kept_)) selection.push_back(last->path);
  }
  document().Select(std::move(selection));
}

void UvTool::Drag(const QPointF& at, Qt::KeyboardModifiers /*keys*/) {
  if (band_) band_ = QRectF(start_, at).normalized();
  if (!drag_ || (clicked_ && (at - start_).manhattanLength() * canvas_.zoom() < kLeastDrag)) return;
  clicked_.reset();
  if (!grip_) return drag_->MoveBy(at - start_);
  drag_->StretchBy(at - start_, grip_);
}

void UvTool::Release() {
  if (band_) SelectWithin(*band_);
  if (clicked_) document().Select({*clicked_});
  drag_.reset();
  Cancel();
}

void UvTool::Cancel() {
  if (drag_) drag_->Cancel();
  drag_.reset();
  band_.reset();
  clicked_.reset();
}

void UvTool::Nudge(const QPoint& step) {
  UvDrag drag(document(), sheet(), easel().settings().carries_pixels);
  drag.MoveBy({step.x() * drag.texel().width(), step.y() * drag.texel().height()});
}

Qt::CursorShape UvTool::Cursor(const QPointF& at) const {
  if (const Qt::Edges grip = GripAt(at)) {
    const bool falling = grip.testFlag(Qt::LeftEdge) == grip.testFlag(Qt::TopEdge);
    return falling ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
  }
  return map().At(at) != nullptr ? Qt::SizeAllCursor : Qt::ArrowCursor;
}

void UvTool::Draw(QPainter& painter, const PixelCanvas& canvas) const {
  if (easel().settings().shows_overlaps) map().DrawOverlaps(painter, canvas.view());
  map().DrawOutlines(painter, canvas.view(), true);
  map().DrawNames(painter, canvas.view());
  if (const std::optional<QRectF> face = LoneFace()) {
    const QRectF box = canvas.view().mapRect(*face);
    painter.setPen(Qt::black);
    painter.setBrush(Qt::white);
    for (const QPointF& at : {box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()}) {
      painter.drawRect(QRectF(at - QPointF(2.5, 2.5), QSizeF(5, 5)));
    }
  }
  if (band_) {
    painter.setPen(QPen(theme::kText, 1, Qt::DashLine));
    painter.setBrush(QColor(255, 255, 255, 24));
    painter.drawRect(canvas.view().mapRect(*band_));
  }
}

}  // namespace emberbox::editor
