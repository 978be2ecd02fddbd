#include "gltf/skin.h"

#include <utility>

#include "emberbox/internal/exact_math.h"

namespace emberbox::converters::gltf {

std::vector<Affine> BindMatrices(const ModelPose& pose, const Affine& to_output) {
  Affine from_node;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    from_node.rows[axis][axis] = 1 / to_output.rows[axis][axis];
  }
  std::vector<Affine> matrices;
  matrices.reserve(pose.parts.size());
  for (const Part& part : pose.model->parts()) {
    const PartPose& place = pose.parts[matrices.size()];
    matrices.push_back((part.parent == kNoIndex ? to_output : matrices[part.parent]) *
                       MakeTransform(place.pos, place.rot));
  }
  for (Affine& matrix : matrices) matrix = matrix * from_node;
  return matrices;
}

int AddSkin(std::span<const Joint> joints, int root, Document& document) {
  tinygltf::Skin skin;
  skin.skeleton = root;
  std::vector<float> inverses;  // Column by column.
  for (const Joint& joint : joints) {
    skin.joints.push_back(joint.node);
    Vec4 shift{0, 0, 0, 1};
    for (const Vec4& row : joint.bind.rows) {
      inverses.insert(inverses.end(), {row[0], row[1], row[2], 0});
      for (std::size_t axis = 0; axis < 3; ++axis) shift[axis] -= row[axis] * row[3];
    }
    inverses.insert(inverses.end(), shift.begin(), shift.end());
  }
  skin.inverseBindMatrices = document.AddFloats(inverses, 16, Document::Use::kKeyValues);
  return Add(document.gltf().skins, std::move(skin));
}

}  // namespace emberbox::converters::gltf
