#include "paint/painting.h"

#include <QRegion>
#include <utility>

#include "uv/unwrap.h"

namespace emberbox::editor {

QString NameOf(BrushKind kind) {
  const std::array names{QObject::tr("Pencil"),    QObject::tr("Eraser"),      QObject::tr("Line"),
                         QObject::tr("Fill Face"), QObject::tr("Fill Colour"), QObject::tr("Shade"),
                         QObject::tr("Lighten"),   QObject::tr("Pick Colour")};
  return names[static_cast<std::size_t>(kind)];
}

Painting::Painting(Document& document, Sheet sheet, const Brush& brush, const QPoint& shift,
                   const QPointF& start, bool wide)
    : document_(document),
      sheet_(std::move(sheet)),
      model_(ShownModelOf(document)),
      stroke_(PixelsOf(document, sheet_), brush, OptionsFor(brush, shift)),
      stored_(stroke_.image()),
      from_(start),
      wide_(wide),
      drag_(document.NewDrag()) {}

Stroke::Options Painting::OptionsFor(const Brush& brush, const QPoint& shift) {
  const QSize size = sheet_.frame_size();
  Stroke::Options options{.frames = sheet_.frames, .shift = shift};
  if (!model_) {
    options.mirror = [size](const QPoint& at) { return QPoint(size.width() - 1 - at.x(), at.y()); };
    return options;
  }
  if (brush.mirror) {
    symmetry_.emplace(model_, FacesOn(*model_, sheet_), size);
    options.mirror = [this](const QPoint& texel) { return symmetry_->Twin(texel, face_); };
  }
  if (brush.selection_only && !document_.selection().empty()) {
    const std::vector<bool> selected =
        Unwrap(document_.definition(), model_).Selected(document_.selection());
    QRegion region;
    for (const std::uint32_t face : FacesOn(*model_, sheet_)) {
      if (selected[face]) region += Patch(*model_, model_->faces()[face], size).bounds();
    }
    options.mask = [region](const QPoint& texel) { return region.contains(texel); };
  }
  return options;
}

void Painting::FillFace(std::uint32_t face) {
  const QSize size = stroke_.frame_size();
  if (face == kNoIndex) {
    if (!model_) stroke_.Fill(Patch(QRect({}, size)));
    return;
  }
  if (!wide_) return stroke_.Fill(Patch(*model_, model_->faces()[face], size));
  for (const std::uint32_t other : FacesOn(*model_, sheet_)) {
    if (model_->faces()[other].shape != model_->faces()[face].shape) continue;
    face_ = other;
    stroke_.Fill(Patch(*model_, model_->faces()[other], size));
  }
}

void Painting::Paint(const Crossing& crossing) {
  const QSize size = stroke_.frame_size();
  const auto pixels = [&](const QPointF& uv) {
    return QPointF(uv.x() * size.width(), uv.y() * size.height());
  };
  face_ = crossing.face;
  std::optional<Patch> patch;
  if (face_ != kNoIndex) patch.emplace(*model_, model_->faces()[face_], size);
  const QPointF from = pixels(crossing.from);
  if (stroke_.brush().kind == BrushKind::kFillFace) {
    FillFace(face_);
  } else if (stroke_.brush().kind == BrushKind::kFillColor) {
    const QPoint seed = patch ? patch->TexelAt(from) : Floor(from);
    if (!begun_) wide_ ? stroke_.Replace(seed) : stroke_.Flood(seed);
  } else {
    stroke_.Line(from, pixels(crossing.to), patch ? &*patch : nullptr);
  }
  begun_ = true;
}

void Painting::Extend(const QPointF& point, const Tracer& trace) {
  const BrushKind kind = stroke_.brush().kind;
  if (kind == BrushKind::kLine) stroke_.Restart();
  for (const Crossing& crossing : trace(from_, point)) Paint(crossing);
  if (kind != BrushKind::kLine) from_ = point;
  if (stroke_.image() == stored_) return;
  stored_ = stroke_.image();
  document_.Change(
      NameOf(kind), [&](Edit& edit) { StorePixels(document_, sheet_, stored_, edit); }, drag_);
}

}  // namespace emberbox::editor
