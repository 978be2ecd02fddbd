#include "uv/uv_map.h"

#include <QPainter>

#include "document/strings.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

QColor Faded(QColor color, int alpha) {
  color.setAlpha(alpha);
  return color;
}

/// On whole pixels, so that lines are crisp.
QPolygonF OnScreen(const QPolygonF& corners, const QTransform& view) {
  return view.map(corners).toPolygon();
}

}  // namespace

UvMap::UvMap(const Document& document, const Sheet& sheet)
    : unwrap_(document.definition(), ShownModelOf(document)) {
  const QSize size = sheet.frame_size();
  std::vector<Patch> fixed;
  for (const UvBox& box : unwrap_.boxes) {
    for (const UvFace& face : box.faces) {
      if (!sheet.IsOn(face.material)) continue;
      entries_.push_back({&box, &face});
      const Patch& patch = patches_.emplace_back(unwrap_.PatchOf(face, size));
      if (unwrap_.model->materials()[face.material].wrap) continue;
      fixed.push_back(patch);
      if (!QRect({}, size).contains(patch.bounds())) ++outside_;
    }
  }
  overlaps_ = FindOverlaps(fixed);
  Select(document.selection());
}

void UvMap::Select(const Selection& selection) {
  for (Entry& entry : entries_) entry.selected = entry.box->IsIn(selection, *entry.face);
}

const UvMap::Entry* UvMap::At(const QPointF& point) const {
  const auto rank = [&](const Entry& entry) {
    const QRect& box = PatchOf(entry).bounds();
    return std::pair(!entry.selected, qint64{box.width()} * box.height());
  };
  const QPoint texel = Floor(point);
  const Entry* best = nullptr;
  for (const Entry& entry : entries_) {
    if (PatchOf(entry).Covers(texel) && (best == nullptr || rank(entry) < rank(*best)))
      best = &entry;
  }
  return best;
}

QString UvMap::Describe(const Entry& entry) const {
  const JsonPath& path = entry.box->path;
  const Model& model = *unwrap_.model;
  QString words =
      FromUtf8(model.parts()[model.bones()[model.faces()[entry.face->index].bone].part].name);
  if (path.back().index > 0) words += QObject::tr(", box %1").arg(path.back().index + 1);
  if (entry.face->side != Side::kNone) words += ": " + FromUtf8(SideName(entry.face->side));
  if (!entry.face->own && entry.box->anchor.key(0) == "mapTex") {
    words += QString(" (mapTex %1)").arg(FromUtf8(entry.box->anchor.key(1)));
  }
  return words;
}

void UvMap::DrawOutlines(QPainter& painter, const QTransform& view, bool all) const {
  const QRectF shown = view.inverted().mapRect(QRectF(painter.window()));
  const auto draw = [&](bool selected, const QPen& pen) {
    painter.setPen(pen);
    for (const Entry& entry : entries_) {
      if (entry.selected == selected && shown.intersects(PatchOf(entry).bounds())) {
        painter.drawPolygon(OnScreen(PatchOf(entry).corners(), view));
      }
    }
  };
  painter.setBrush(Qt::NoBrush);
  // Mid blue shows on light and on dark paint.
  if (all) draw(false, QColor(120, 160, 210, 190));
  draw(true, QPen(Faded(Qt::black, 150), 3));
  draw(true, theme::kAccent);
}

void UvMap::DrawOverlaps(QPainter& painter, const QTransform& view) const {
  painter.setPen(Qt::NoPen);
  for (const QBrush& brush :
       {QBrush(Faded(theme::kError, 90)), {theme::kError, Qt::BDiagPattern}}) {
    painter.setBrush(brush);
    for (const QPolygonF& clash : overlaps_.clashes) painter.drawPolygon(OnScreen(clash, view));
  }
  // A dog-ear marks a place that is shared whole.
  painter.setPen(Qt::black);
  painter.setBrush(QColor(40, 220, 110));
  for (const QPolygonF& place : overlaps_.shared) {
    const QRectF box = OnScreen(place, view).boundingRect();
    const double side = std::min({9.0, box.width(), box.height()});
    const QPointF corner = box.topLeft();
    painter.drawPolygon(QPolygonF{corner, corner + QPointF(side, 0), corner + QPointF(0, side)});
  }
}

void UvMap::DrawNames(QPainter& painter, const QTransform& view) const {
  QFont font = painter.font();
  font.setPixelSize(10);
  painter.setFont(font);
  for (const Entry& entry : entries_) {
    if (!entry.selected) continue;
    const QRectF box = view.mapRect(QRectF(PatchOf(entry).bounds()));
    QString name = FromUtf8(SideName(entry.face->side));
    if (box.width() < 12 || box.height() < 12 || !box.intersects(painter.window())) continue;
    if (painter.fontMetrics().horizontalAdvance(name) + 4 > box.width()) {
      name = name.left(1).toUpper() + name.mid(1, name.startsWith('b') ? 1 : 0);
    }
    painter.setPen(Qt::black);
    for (const QPointF step : {QPointF(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      painter.drawText(box.translated(step), Qt::AlignCenter, name);
    }
    painter.setPen(Qt::white);
    painter.drawText(box, Qt::AlignCenter, name);
  }
}

}  // namespace emberbox::editor
