#include "model/reparent.h"

#include <QObject>
#include <algorithm>
#include <cmath>

#include "model/structure.h"
#include "model/transforms.h"

namespace emberbox::editor {
namespace {

/// What makes a node the same after its frame has become `change` of what it was.
void PlanChangeOfFrame(const Definition& definition, const Target& target, const Matrix& change,
                       Nudges& plan) {
  if (target.kind == NodeKind::kMesh) {
    const auto add = [&](const JsonPath& list, bool places) {
      const std::span<const Json> points = definition.Get(list).items();
      for (std::size_t i = 0; i < points.size(); ++i) {
        const Point point = ReadPoint(points[i]);
        plan.push_back(
            {list / i, (places ? Transform(change, point) : Turn(change, point)) - point});
      }
    };
    add(target.path / "vertices", true);
    const std::size_t faces = definition.Get(target.path / "faces").items().size();
    for (std::size_t i = 0; i < faces; ++i) add(target.path / "faces" / i / "normals", false);
    return;
  }
  glm::dmat3 axes(change * Compose(Point(0), target.rot));
  Point stretch(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  if (glm::determinant(axes) < 0) stretch.x = -stretch.x;
  PlanMove(definition, target.path, Transform(change, target.pivot) - target.pivot, plan);
  if (stretch.x * stretch.y * stretch.z == 0) return;
  for (int axis = 0; axis < 3; ++axis) axes[axis] /= stretch[axis];
  plan.push_back({target.path / "rot", AnglesOf(axes, target.rot) - target.rot});
  if (target.kind == NodeKind::kPart) {
    plan.push_back({target.path / "scale", target.scale * (stretch - 1.0), Point(1)});
  }
}

/// Returns the node's new path. One that changes lists is left in the old one too.
JsonPath Rehang(Edit& edit, const Target& target, const std::string& parent,
                const std::string& before) {
  if (target.kind == NodeKind::kPart) {
    if (target.path[1].key != before) edit.Reparent(target.path[1].key, parent, before);
  } else if (target.path.key(0) != "parts") {
    edit.Set(target.path / "part", parent);
  } else if (target.path[1].key != parent) {
    return AppendNode(edit, target.kind, parent, FieldsOn(edit, target.path, parent));
  }
  return target.path;
}

}  // namespace

void ReparentNodes(Edit& edit, const ModelPose& pose, const Selection& selection,
                   const std::string& parent, const std::string& before) {
  const Model& model = *pose.model;
  const std::vector<Target> holder = FindTargets(edit, pose, Selection{PartPath(parent)});
  const Matrix into = RestMatrix(model, holder.empty() ? kNoIndex : holder[0].part);
  if ((holder.empty() && !parent.empty()) || !(std::abs(glm::determinant(into)) > 0)) {
    return edit.Refuse(QObject::tr("That part has no size, or no copies, to hold anything"));
  }
  const std::vector<Target> targets = FindTargets(edit, pose, Outermost(edit, selection));
  Nudges plan;
  for (const Target& target : targets) {
    const bool part = target.kind == NodeKind::kPart;
    if (!part && parent.empty()) return edit.Refuse(QObject::tr("Only a part can be at the top"));
    if (part &&
        std::ranges::count(BranchOf(edit, target.path[1].key), parent, &WrittenPart::name)) {
      return edit.Refuse(QObject::tr("A part cannot hang from itself, or from what it carries"));
    }
    const Matrix from = RestMatrix(model, part ? model.parts()[target.part].parent : target.part);
    PlanChangeOfFrame(edit, target, glm::inverse(into) * from, plan);
  }
  Nudger().Apply(edit, plan);
  Selection moved;
  Selection left;
  for (const Target& target : targets) {
    moved.push_back(Rehang(edit, target, parent, before));
    if (moved.back() != target.path) left.push_back(target.path);
  }
  std::ranges::sort(left, std::greater());
  for (const JsonPath& node : left) edit.Remove(node);
  edit.Select(std::move(moved));
}

}  // namespace emberbox::editor
