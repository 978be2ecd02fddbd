#include "viewport/shown_model.h"

#include <utility>

namespace emberbox::editor {

void ShownModel::Update(const Player* player, const std::vector<bool>& hidden) {
  ModelPose pose = player != nullptr && player->pose() != nullptr ? *player->pose() : ModelPose{};
  for (std::size_t bone = 0; bone < pose.bones.size() && !hidden.empty(); ++bone) {
    if (hidden[pose.model->bones()[bone].part]) pose.bones[bone] = kHiddenBone;
  }
  if (pose.model != pose_.model || pose.bones != pose_.bones) picker_.reset();
  pose_ = std::move(pose);
}

Matrix ShownModel::PartToWorld(std::uint32_t part) const {
  return ToMatrix(part < pose_.matrices.size() ? kModelToWorld * pose_.matrices[part]
                                               : kModelToWorld);
}

std::optional<Hit> ShownModel::Pick(const Ray& ray, const std::function<bool(const Hit&)>& accept) {
  if (!pose_.model) return std::nullopt;
  if (!picker_) picker_.emplace(pose_);
  return picker_->Pick(ray, accept);
}

}  // namespace emberbox::editor
