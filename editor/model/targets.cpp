#include "model/targets.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "document/values.h"

namespace emberbox::editor {
namespace {

Matrix PartToWorld(const ModelPose& pose, std::uint32_t part) {
  return ToMatrix(part == kNoIndex ? kModelToWorld : kModelToWorld * pose.matrices[part]);
}

/// The angles of a box's frame, which may have no thickness.
Point AnglesOfBox(const Matrix& frame) {
  glm::dmat3 axes(frame);
  for (int axis = 0; axis < 3; ++axis) {
    if (glm::length(axes[axis]) == 0) {
      axes[axis] = glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
    }
    if (glm::length(axes[axis]) == 0) return Point(0);
    axes[axis] = glm::normalize(axes[axis]);
  }
  return AnglesOf(axes);
}

void ReadPart(const Definition& definition, const ModelPose& pose, Target& target) {
  const Part& part = pose.model->parts()[target.part];
  target.pivot = ToPoint(part.pos);
  target.rot = ToPoint(part.rot);
  target.scale = ToPoint(part.scale);
  // The frame takes up what clips add to `pos`, and at the top the file's own `scale`.
  const double size = part.parent == kNoIndex ? definition.Get({"scale"}).number(1) : 1;
  const Point shift = ToPoint(pose.parts[target.part].pos) - target.pivot * size;
  target.parent = PartToWorld(pose, part.parent) * Compose(shift, Point(0), Point(size));
}

void ReadShape(const Json& fields, const Shape& shape, Target& target) {
  target.box = ToMatrix(shape.frame);
  const Point grown(glm::length(target.box[0]), glm::length(target.box[1]),
                    glm::length(target.box[2]));
  target.size = ReadPoint(fields["size"], grown - 2.0 * ReadPoint(fields["grow"]));
  target.centred = !fields.Has("pivot");
  const Point offset = ReadPoint(fields["offset"]);
  target.pivot = ReadPoint(fields["pivot"], Transform(target.box, Point(0.5)) - offset) + offset;
  target.rot = HasExpression(fields["rot"]) ? AnglesOfBox(target.box) : ReadPoint(fields["rot"]);
}

}  // namespace

std::vector<Target> FindTargets(const Definition& definition, const ModelPose& pose,
                                std::span<const JsonPath> nodes, std::string_view favourite) {
  if (nodes.empty()) return {};
  const Model& model = *pose.model;
  const NodeMap map(definition, model);
  std::set<std::string> holders;
  std::map<JsonPath, Target> found;
  for (const JsonPath& node : nodes) {
    holders.insert(PartOf(definition, node));
    found[node] = {};
  }
  // The target to fill in, if `path` is wanted and this copy is better than the one that it has.
  const auto claim = [&](const JsonPath& path, std::uint32_t part) -> Target* {
    const auto place = found.find(path);
    if (place == found.end()) return nullptr;
    Target& target = place->second;
    const bool better = target.part != part && model.parts()[part].name == favourite;
    if (!target.path.empty() && !better) return nullptr;
    target = {path, KindOf(path), part, PartToWorld(pose, part)};
    return &target;
  };
  const auto holds = [&](std::uint32_t part) {
    return !map.written(part).empty() && holders.contains(map.written(part));
  };
  for (std::uint32_t part = 0; part < model.parts().size(); ++part) {
    if (!holds(part)) continue;
    if (Target* target = claim(map.OfPart(part), part)) ReadPart(definition, pose, *target);
  }
  for (std::uint32_t index = 0; index < model.shapes().size(); ++index) {
    const Shape& shape = model.shapes()[index];
    if (!holds(shape.part)) continue;
    if (Target* target = claim(map.OfShape(index), shape.part)) {
      ReadShape(definition.Get(target->path), shape, *target);
    }
  }
  for (std::uint32_t index = 0; index < model.locators().size(); ++index) {
    const Locator& locator = model.locators()[index];
    if (!holds(locator.part)) continue;
    if (Target* target = claim(map.OfLocator(index), locator.part)) {
      target->pivot = ToPoint(locator.pos);
      target->rot = ToPoint(locator.rot);
    }
  }
  std::vector<Target> targets;
  for (const JsonPath& node : nodes) {
    if (!found[node].path.empty()) targets.push_back(std::exchange(found[node], {}));
  }
  return targets;
}

Matrix RestMatrix(const Model& model, std::uint32_t part) {
  Matrix matrix(1);
  for (; part != kNoIndex; part = model.parts()[part].parent) {
    const Part& joint = model.parts()[part];
    matrix = Compose(ToPoint(joint.pos), ToPoint(joint.rot), ToPoint(joint.scale)) * matrix;
  }
  return matrix;
}

Point ReadPoint(const Json& value, const Point& otherwise) {
  Point point = otherwise;
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] = (value.is_array() ? value[axis] : value).number(otherwise[axis]);
  }
  return point;
}

bool HasExpression(const Json& value) {
  return IsExpression(value) || std::ranges::any_of(value.items(), IsExpression);
}

}  // namespace emberbox::editor
