#include "paint/canvas_brush.h"

#include <QPainter>
#include <QPainterPath>

namespace emberbox::editor {

std::vector<Crossing> CanvasBrush::Cross(const QPointF& from, const QPointF& to) const {
  const QSize size = sheet().frame_size();
  const auto uv = [&](const QPointF& at) {
    return QPointF((at.x() - top_.x()) / size.width(), (at.y() - top_.y()) / size.height());
  };
  if (painting_->stroke().brush().kind != BrushKind::kFillFace || map().entries().empty()) {
    return {{kNoIndex, uv(from), uv(to)}};
  }
  return Trace(from, to, [&](const QPointF& at) -> std::optional<Touch> {
    const UvMap::Entry* entry = map().At(at - top_);
    if (entry == nullptr) return std::nullopt;
    return Touch{entry->face->index, uv(at)};
  });
}

void CanvasBrush::Press(const QPointF& at, Qt::KeyboardModifiers keys) {
  if (keys.testFlag(Qt::ControlModifier)) {
    const UvMap::Entry* entry = map().At(at - TopOfFrame(at));
    return document().Select(entry != nullptr ? Selection{entry->box->path} : Selection());
  }
  if (!easel().Picks(keys)) {
    const Brush& brush = easel().brush();
    const bool shift = keys.testFlag(Qt::ShiftModifier);
    top_ = TopOfFrame(at);
    const QPointF start = shift && brush.has_size() ? last_.value_or(at) : at;
    painting_.emplace(document(), sheet(), brush, top_, start, shift);
  }
  Drag(at, keys);
}

void CanvasBrush::Drag(const QPointF& at, Qt::KeyboardModifiers keys) {
  if (painting_) {
    last_ = at;
    painting_->Extend(at, std::bind_front(&CanvasBrush::Cross, this));
  } else if (easel().Picks(keys)) {
    const QImage image = PixelsOf(document(), sheet());
    if (image.valid(Floor(at))) easel().Pick(image.pixel(Floor(at)));
  }
}

void CanvasBrush::Cancel() {
  if (painting_) painting_->Cancel();
  painting_.reset();
}

void CanvasBrush::Draw(QPainter& painter, const PixelCanvas& canvas) const {
  const QPoint top = TopOfFrame(canvas.hover().value_or(QPointF()));
  const QTransform view = canvas.view().translate(top.x(), top.y());
  if (easel().settings().shows_unwrap) map().DrawOutlines(painter, view, true);
  if (!canvas.hover()) return;
  const QPointF at = *canvas.hover() - top;
  const Brush& brush = easel().brush();
  QPainterPath outline;
  if (brush.kind == BrushKind::kFillFace) {
    if (const UvMap::Entry* entry = map().At(at))
      outline.addPolygon(map().PatchOf(*entry).corners());
    outline.closeSubpath();
  } else if (brush.has_size()) {
    QRegion dab;
    for (int i = 0; i < brush.size * brush.size; ++i) {
      const QPoint texel(i % brush.size, i / brush.size);
      if (brush.Touches(texel.x(), texel.y())) dab += QRect(texel, texel);
    }
    outline.addRegion(dab.translated(DabCorner(at, brush.size)));
  } else {
    outline.addRect(QRectF(Floor(at), QSizeF(1, 1)));
  }
  outline = view.map(outline.simplified());
  painter.strokePath(outline, QPen(QColor(0, 0, 0, 160), 3));
  painter.strokePath(outline, QPen(Qt::white, 1));
}

}  // namespace emberbox::editor
