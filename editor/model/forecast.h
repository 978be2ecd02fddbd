#pragma once

#include <vector>

#include "model/transforms.h"

namespace emberbox::editor {

/// Where nudges would put boxes, worked out without compiling the model.
class Forecast {
 public:
  /// `pose` is what `targets` were found in.
  Forecast(const ModelPose& pose, std::vector<Target> targets);

  /// For each box or mesh that the targets are or carry: from the unit cube to world space.
  [[nodiscard]] std::vector<Matrix> Frames(const Nudges& plan) const;

 private:
  std::vector<Target> targets_;
  std::vector<std::vector<Matrix>> carried_;  // By target, from the unit cube to its own axes.
};

}  // namespace emberbox::editor
