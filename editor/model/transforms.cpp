#include "model/transforms.h"

#include <algorithm>
#include <cmath>

#include "document/values.h"

namespace emberbox::editor {
namespace {

bool IsNothing(double delta) { return Tidy(delta) == 0; }

/// What hangs from a part, as opposed to being it.
Selection ContentsOf(const Definition& definition, const std::string& part) {
  Selection nodes;
  const JsonPath path = PartPath(part);
  for (const char* list : {"boxes", "meshes"}) {
    const std::size_t count = definition.Get(path / list).items().size();
    for (std::size_t i = 0; i < count; ++i) nodes.push_back(path / list / i);
  }
  for (const std::string& name : definition.Names(path / "locators")) {
    nodes.push_back(path / "locators" / name);
  }
  for (const WrittenPart& child : definition.parts()) {
    if (WrittenFor(definition, child.parent) == part) nodes.push_back(PartPath(child.name));
  }
  for (const JsonPath& box : AttachedBoxes(definition)) {
    if (PartOf(definition, box) == part) nodes.push_back(box);
  }
  for (const std::string& name : definition.Names({"effects"})) {
    const Json& effect = definition.Get({"effects", name});
    if (effect["part"].string() == part && !effect.Has("locator")) {
      nodes.push_back({"effects", name});
    }
  }
  return nodes;
}

}  // namespace

Json Nudged(const Json& value, const Nudge& nudge) {
  Json::Array items;
  for (int axis = 0; axis < 3; ++axis) {
    Json item = value.is_array() ? value[axis] : value;
    if (item.is_null()) item = Tidy(nudge.unwritten[axis]);
    items.push_back(IsNothing(nudge.by[axis]) ? item : Offset(item, nudge.by[axis]));
  }
  const bool alike = items[0] == items[1] && items[1] == items[2];
  return alike && !value.is_array() && !value.is_null() ? items[0] : Json(std::move(items));
}

void Nudger::Apply(Definition& definition, std::span<const Nudge> nudges) {
  // Everything is read before anything is written, as a write makes the next read costly.
  std::vector<Start*> starts;
  for (const Nudge& nudge : nudges) {
    const auto [place, added] = starts_.try_emplace(nudge.field);
    if (added) {
      place->second = {definition.Get(nudge.field), definition.FindOwn(nudge.field) != nullptr};
    }
    starts.push_back(&place->second);
  }
  for (std::size_t i = 0; i < nudges.size(); ++i) {
    const Nudge& nudge = nudges[i];
    Start& start = *starts[i];
    const bool changes = !IsNothing(nudge.by.x) || !IsNothing(nudge.by.y) || !IsNothing(nudge.by.z);
    if (changes) {
      definition.Set(nudge.field, Nudged(start.value, nudge));
    } else if (start.changed && start.own) {
      definition.Set(nudge.field, start.value);
    } else if (start.changed) {
      definition.Revert(nudge.field);
    }
    start.changed = changes;
  }
}

void PlanMove(const Definition& definition, const JsonPath& node, const Point& by, Nudges& plan) {
  if (IsBox(KindOf(node))) {
    plan.push_back({node / "origin", by});
    if (definition.Has(node / "pivot")) plan.push_back({node / "pivot", by});
  } else if (KindOf(node) == NodeKind::kMesh) {
    const std::size_t count = definition.Get(node / "vertices").items().size();
    for (std::size_t i = 0; i < count; ++i) plan.push_back({node / "vertices" / i, by});
  } else {
    plan.push_back({node / "pos", by});
  }
}

void PlanPivot(const Definition& definition, const Target& target, const Point& by, Nudges& plan) {
  const Point outside = Turn(target.Local(), by);
  if (IsBox(target.kind)) {
    const Point written = target.pivot - ReadPoint(definition.Get(target.path / "offset"));
    plan.push_back({target.path / "pivot", outside, written});
    plan.push_back({target.path / "origin", outside - by});
  } else if (target.kind == NodeKind::kPart) {
    plan.push_back({target.path / "pos", outside});
    for (const JsonPath& node : ContentsOf(definition, target.path[1].key)) {
      PlanMove(definition, node, -by, plan);
    }
  }
}

double PlanResize(const Target& box, int axis, int side, double by, Nudges& plan) {
  const double size = box.size[axis];
  double gain = side == 0 ? 2 * by : by;
  if (size >= 0) gain = std::max(gain, -size);
  const Point half = Axis(axis) * (gain / 2);
  Point centre = half * static_cast<double>(side);
  // With no pivot it turns about its centre, which must therefore move along the turned axis.
  if (box.centred) centre = Turn(box.Local(), centre);
  plan.push_back({box.path / "origin", centre - half});
  plan.push_back({box.path / "size", Axis(axis) * gain});
  return Tidy(size + gain);
}

Point WayToCentre(const Model& model, const Target& target) {
  if (IsBox(target.kind)) {
    return Transform(glm::inverse(target.Local()), Transform(target.box, Point(0.5)));
  }
  WorldBounds bounds;
  for (const Shape& shape : model.shapes()) {
    if (shape.part != target.part) continue;
    for (int corner = 0; corner < 8; ++corner) {
      const Point unit(corner & 1, corner >> 1 & 1, corner >> 2);
      bounds.Include(ToPosition(Transform(ToMatrix(shape.frame), unit)));
    }
  }
  return bounds.empty() ? Point(0) : (ToPoint(bounds.min) + ToPoint(bounds.max)) / 2.0;
}

}  // namespace emberbox::editor
