#include "model/gizmos.h"

#include <QKeyEvent>
#include <algorithm>
#include <cmath>

#include "document/document.h"
#include "document/values.h"
#include "model/selection_layer.h"

namespace emberbox::editor {
namespace {

/// Pixels on screen between a face and its handle, so that those of a thin box stay apart.
constexpr double kFaceGap = 16;

Point Snapped(Point by, Qt::KeyboardModifiers modifiers) {
  for (int axis = 0; axis < 3; ++axis) by[axis] = Snap(by[axis], 1, modifiers);
  return by;
}

QString Signed(double number) { return QString::asprintf("%+g", Tidy(number)); }

QString Describe(const Point& by) {
  QStringList terms;
  for (int axis = 0; axis < 3; ++axis) {
    if (by[axis] != 0) terms << QString("%1 %2").arg(QChar('X' + axis)).arg(Signed(by[axis]));
  }
  return terms.isEmpty() ? QStringLiteral("0") : terms.join("  ");
}

/// Moves a node by a distance in world space.
void PlanShift(const Definition& definition, const Target& target, const Point& shift,
               Nudges& plan) {
  if (glm::determinant(target.parent) == 0) return;
  PlanMove(definition, target.path, Turn(glm::inverse(target.parent), shift), plan);
}

/// What resizing these means: a part that has just one box stands for that box.
std::vector<Target> Resized(const Document& document, const Selection& selection) {
  Selection nodes;
  for (const JsonPath& path : selection) {
    const JsonPath node = NodeOf(path);
    const bool single =
        KindOf(node) == NodeKind::kPart && document.Get(node / "boxes").items().size() == 1;
    if (!node.empty()) nodes.push_back(single ? node / "boxes" / 0 : node);
  }
  return TargetsInReach(document, nodes);
}

}  // namespace

std::vector<Handle> MoveTool::Handles(const ToolContext& context) {
  std::vector<Handle> handles;
  const std::optional<Target> current = CurrentTarget(context.document);
  if (!current) return handles;
  const Matrix frame = current->parent * Compose(current->pivot, Point(0));
  AddMoveHandles(handles, "move", frame,
                 [this, frame, &document = context.document](const Point& offset, auto modifiers) {
                   const Point by = Snapped(offset, modifiers);
                   Nudges plan;
                   for (const Target& target : Dragged()) {
                     PlanShift(document.definition(), target, Turn(frame, by), plan);
                   }
                   Apply(QObject::tr("Move"), std::move(plan));
                   return Describe(by);
                 });
  return handles;
}

bool MoveTool::KeyPress(const ToolContext& context, const QKeyEvent& event) {
  const int key = event.key();
  const std::optional<Target> current = CurrentTarget(context.document);
  if (key < Qt::Key_Left || key > Qt::Key_Down || !current) return false;
  Point way =
      key == Qt::Key_Left || key == Qt::Key_Right ? context.lens.right() : context.lens.up();
  if (key == Qt::Key_Left || key == Qt::Key_Down) way = -way;
  Point step(0);
  for (int axis = 0; axis < 6; ++axis) {
    const Point other = Point(current->parent[axis / 2]) * (axis % 2 == 0 ? 1.0 : -1.0);
    if (glm::dot(other, way) > glm::dot(step, way)) step = other;
  }
  if (event.modifiers().testFlag(Qt::ShiftModifier)) step /= 4;
  Nudges plan;
  for (const Target& target : SelectedTargets(context.document)) {
    PlanShift(context.document.definition(), target, step, plan);
  }
  context.document.Change(QObject::tr("Move"), [&](Edit& edit) { Nudger().Apply(edit, plan); });
  return true;
}

std::vector<Handle> RotateTool::Handles(const ToolContext& context) {
  std::vector<Handle> handles;
  const std::optional<Target> current = CurrentTarget(context.document);
  if (!current || current->kind == NodeKind::kMesh) return handles;
  const Point rot = current->rot;
  const bool part = current->kind == NodeKind::kPart;
  AddRotateHandles(handles, "rotate", current->WorldPivot(), current->parent,
                   part ? ToPoint(context.shown.pose()->parts[current->part].rot) : rot,
                   [this, rot](int axis, double degrees, auto modifiers) {
                     const double by = SnapAngle(degrees, modifiers);
                     Nudges plan;
                     for (const Target& target : Dragged()) {
                       if (target.kind != NodeKind::kMesh)
                         plan.push_back({target.path / "rot", Axis(axis) * by});
                     }
                     Apply(QObject::tr("Rotate"), std::move(plan));
                     return QString("%1 %2° (%3)")
                         .arg(QChar('X' + axis))
                         .arg(Tidy(rot[axis] + by))
                         .arg(Signed(by));
                   });
  return handles;
}

std::vector<Handle> PivotTool::Handles(const ToolContext& context) {
  std::vector<Handle> handles;
  const std::optional<Target> current = CurrentTarget(context.document);
  if (!current || !(current->kind == NodeKind::kPart || IsBox(current->kind))) return handles;
  // Two pivots may change the same field, so it moves only the one that it is on.
  AddMoveHandles(
      handles, "pivot", current->parent * current->Local(),
      [this, node = *current, &document = context.document](const Point& offset, auto modifiers) {
        const Point by = Snapped(offset, modifiers);
        Nudges plan;
        PlanPivot(document.definition(), node, by, plan);
        Apply(QObject::tr("Move pivot"), std::move(plan),
              Transform(node.parent * node.Local(), by));
        return Describe(by);
      });
  return handles;
}

std::vector<Target> ResizeTool::Choose(const Document& document) const {
  return Resized(document, document.selection());
}

std::vector<Handle> ResizeTool::Handles(const ToolContext& context) {
  std::vector<Handle> handles;
  for (const Target& current : Resized(context.document, {context.document.current()})) {
    if (IsBox(current.kind)) AddFaceHandles(context, current, handles);
    if (current.kind == NodeKind::kPart) AddScaleHandles(current, handles);
  }
  return handles;
}

void ResizeTool::AddFaceHandles(const ToolContext& context, const Target& box,
                                std::vector<Handle>& handles) {
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const int side = face % 2 == 0 ? 1 : -1;
    const Point outwards = Turn(box.parent * box.Local(), Axis(axis) * static_cast<double>(side));
    if (!(glm::length(outwards) > 0)) continue;
    const Point middle = Transform(box.parent * box.box, Point(0.5) + Axis(axis) * (side / 2.0));
    const auto resize = [=, this](const HandleDrag& drag) {
      const double by = Snap(drag.along, 1, drag.modifiers);
      Nudges plan;
      Point size = box.size;
      for (const Target& target : Dragged()) {
        if (!IsBox(target.kind)) continue;
        const double result =
            PlanResize(target, axis, drag.modifiers & Qt::AltModifier ? 0 : side, by, plan);
        if (target.path == box.path) size[axis] = result;
      }
      Apply(QObject::tr("Resize"), std::move(plan));
      return QString("%1 × %2 × %3").arg(Tidy(size.x)).arg(Tidy(size.y)).arg(Tidy(size.z));
    };
    QColor color = kAxisColors[axis];
    const bool far_side = glm::dot(glm::normalize(outwards), context.lens.Sight(middle)) > 0.05;
    if (far_side) color.setAlpha(110);
    handles.push_back(
        {.kind = Handle::Kind::kKnob,
         .id = QString("resize.%1%2").arg(side > 0 ? '+' : '-').arg(QChar('x' + axis)),
         .origin = middle + glm::normalize(outwards) * (kFaceGap * context.lens.PixelSize(middle)),
         .axis = outwards,
         .color = color,
         .drag = resize});
  }
  std::ranges::sort(handles, {}, [&](const Handle& handle) {
    return -glm::dot(handle.origin, context.lens.forward());
  });
}

void ResizeTool::AddScaleHandles(const Target& part, std::vector<Handle>& handles) {
  constexpr double kPixelsToDouble = 16;
  for (int axis = 0; axis < 3; ++axis) {
    const auto scale = [=, this](const HandleDrag& drag) {
      const double gain = Snap(drag.along, 0.1, drag.modifiers);
      const Point by = (drag.modifiers & Qt::AltModifier ? Point(1) : Axis(axis)) * gain;
      Nudges plan;
      for (const Target& target : Dragged()) {
        if (target.kind == NodeKind::kPart) plan.push_back({target.path / "scale", by, Point(1)});
      }
      Apply(QObject::tr("Scale"), std::move(plan));
      return QObject::tr("Scale %1").arg(Tidy(part.scale[axis] + gain));
    };
    handles.push_back(
        {.kind = Handle::Kind::kStalk,
         .id = QString("scale.%1").arg(QChar('x' + axis)),
         .origin = part.WorldPivot(),
         .axis = Turn(part.parent * Compose(Point(0), part.rot), Axis(axis) * kPixelsToDouble),
         .color = kAxisColors[axis],
         .tip = QObject::tr("Scales the part. Click one of its boxes to resize that."),
         .drag = scale});
  }
}

}  // namespace emberbox::editor
