#include "model/forecast.h"

#include <map>
#include <utility>

namespace emberbox::editor {
namespace {

Matrix About(const Point& pivot, const Point& rot) {
  return Compose(pivot, rot) * Compose(-pivot, Point(0));
}

}  // namespace

Forecast::Forecast(const ModelPose& pose, std::vector<Target> targets)
    : targets_(std::move(targets)), carried_(targets_.size()) {
  const Model& model = *pose.model;
  std::vector<std::uint32_t> carriers(model.parts().size(), kNoIndex);
  for (std::uint32_t i = 0; i < targets_.size(); ++i) {
    if (targets_[i].kind == NodeKind::kPart) carriers[targets_[i].part] = i;
  }
  for (std::size_t part = 0; part < carriers.size(); ++part) {
    const std::uint32_t parent = model.parts()[part].parent;
    if (carriers[part] == kNoIndex && parent != kNoIndex) carriers[part] = carriers[parent];
  }
  for (const Shape& shape : model.shapes()) {
    const std::uint32_t carrier = carriers[shape.part];
    if (carrier == kNoIndex) continue;
    carried_[carrier].push_back(glm::inverse(ToMatrix(pose.matrices[targets_[carrier].part])) *
                                ToMatrix(pose.matrices[shape.part] * shape.frame));
  }
}

std::vector<Matrix> Forecast::Frames(const Nudges& plan) const {
  std::map<JsonPath, Point> amounts;
  for (const Nudge& nudge : plan) amounts[nudge.field] = nudge.by;
  std::vector<Matrix> frames;
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const Target& target = targets_[i];
    const auto by = [&](const JsonPath& field) {
      const auto found = amounts.find(field);
      return found != amounts.end() ? found->second : Point(0);
    };
    const Point rot = target.rot + by(target.path / "rot");
    if (target.kind == NodeKind::kPart) {
      const Matrix part = target.parent * Compose(target.pivot + by(target.path / "pos"), rot,
                                                  target.scale + by(target.path / "scale"));
      for (const Matrix& shape : carried_[i]) frames.push_back(part * shape);
    } else if (target.kind != NodeKind::kLocator) {
      Matrix box = glm::inverse(About(target.pivot, target.rot)) * target.box;
      box[3] += glm::dvec4(by(target.path / "origin") + by(target.path / "vertices" / 0), 0);
      for (int axis = 0; axis < 3; ++axis) box[axis][axis] += by(target.path / "size")[axis];
      const Point pivot =
          target.centred ? Transform(box, Point(0.5)) : target.pivot + by(target.path / "pivot");
      frames.push_back(target.parent * About(pivot, rot) * box);
    }
  }
  return frames;
}

}  // namespace emberbox::editor
