#pragma once

#include <span>
#include <string>
#include <vector>

#include "emberbox/model_pose.h"
#include "model/nodes.h"
#include "viewport/space.h"

namespace emberbox::editor {

/// One copy of a node, with the numbers that its fields come to. All but `parent` are in the
/// pixels of the frame that the node is written in.
struct Target {
  JsonPath path;
  NodeKind kind = NodeKind::kNone;
  std::uint32_t part = 0;  ///< The compiled part that it is, or is on.
  Matrix parent{1};        ///< From that frame to world space, as posed.
  Point pivot{0};          ///< What it turns about.
  Point rot{0};            ///< At rest.
  Point scale{1};
  Matrix box{1};        ///< For a box or a mesh, as Shape::frame.
  Point size{0};        ///< Of a box, before `grow`.
  bool centred = true;  ///< It is a box with no `pivot`.

  [[nodiscard]] Point WorldPivot() const { return Transform(parent, pivot); }
  /// From its own axes to the frame that it is written in.
  [[nodiscard]] Matrix Local() const { return Compose(pivot, rot, scale); }
};

/// Of the nodes that were compiled, in their order. A repeated one gives its copy on the compiled
/// part `favourite`, or else its first.
[[nodiscard]] std::vector<Target> FindTargets(const Definition& definition, const ModelPose& pose,
                                              std::span<const JsonPath> nodes,
                                              std::string_view favourite = {});

/// From a part to model space, with no clip applied. kNoIndex is model space itself.
[[nodiscard]] Matrix RestMatrix(const Model& model, std::uint32_t part);

/// Three numbers, or one for all three. What is not a number is taken from `otherwise`.
[[nodiscard]] Point ReadPoint(const Json& value, const Point& otherwise = Point(0));
[[nodiscard]] bool HasExpression(const Json& value);

}  // namespace emberbox::editor
