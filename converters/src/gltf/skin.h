#pragma once

#include <span>
#include <vector>

#include "emberbox/model_pose.h"
#include "gltf/document.h"

namespace emberbox::converters::gltf {

/// For each part, from its node's frame to the scene's, in the pose but with no scale, so that each
/// can be inverted. `to_output` is from model space.
[[nodiscard]] std::vector<Affine> BindMatrices(const ModelPose& pose, const Affine& to_output);

struct Joint {
  int node = 0;
  Affine bind;  ///< A rotation and a translation.
};

/// Returns the skin's index.
int AddSkin(std::span<const Joint> joints, int root, Document& document);

}  // namespace emberbox::converters::gltf
