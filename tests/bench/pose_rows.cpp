#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/mat4x4.hpp>

#include "contender.h"
#include "emberbox/animator.h"
#include "rows.h"

namespace emberbox::bench {
namespace {

constexpr int kCrowd = 1000;
constexpr float kLoopSeconds = 4;

/// Each creature is somewhere else in its cycle.
float Phase(int frame, int creature) {
  return static_cast<float>((frame + creature * 7) % 240) / 60;
}

class Posing final : public Contender {
 public:
  /// With no clip, they walk.
  Posing(const ModelPtr& model, std::optional<std::uint32_t> clip)
      : model_(model),
        clip_(clip),
        crowd_(kCrowd, ModelInstance(model)),
        matrices_(kCrowd * model->parts().size()) {
    for (ModelInstance& creature : crowd_) {
      if (!clip) creature.Set("walk_speed", 1);
      pointers_.push_back(&creature);
    }
  }

  void Step() override {
    ++frame_;
    const std::uint32_t distance = model_->FindSetting("walk_distance").value();
    for (int i = 0; i < kCrowd; ++i) {
      clip_ ? crowd_[i].Scrub(*clip_, Phase(frame_, i)) : crowd_[i].Set(distance, Phase(frame_, i));
    }
    animator_.Pose(pointers_, {.matrices = matrices_});
  }
  std::size_t Draw() override { return matrices_.size(); }

 private:
  ModelPtr model_;
  std::optional<std::uint32_t> clip_;
  std::vector<ModelInstance> crowd_;
  std::vector<const ModelInstance*> pointers_;
  std::vector<Affine> matrices_;
  Animator animator_;
  int frame_ = 0;
};

/// A plain tree walk over the same rig. It has the walk's formulas in C++, or the clip as linear
/// keys, and none of the rig's other states.
class Recursive final : public Contender {
 public:
  Recursive(const ModelPtr& model, std::optional<std::uint32_t> clip)
      : bones_(model->parts().size()), matrices_(kCrowd * bones_.size()) {
    ModelInstance instance(model);
    ModelPose pose;
    for (int key = 0; key < (clip ? kKeys : 1); ++key) {
      if (clip) instance.Scrub(*clip, kLoopSeconds * static_cast<float>(key) / (kKeys - 1));
      Animator().Pose(instance, pose);
      for (std::size_t i = 0; i < bones_.size(); ++i) {
        const PartPose& part = pose.parts[i];
        bones_[i].keys.push_back({kLoopSeconds * static_cast<float>(key) / (kKeys - 1),
                                  {part.pos[0], part.pos[1], part.pos[2]},
                                  glm::radians(glm::vec3(part.rot[0], part.rot[1], part.rot[2]))});
      }
    }
    for (std::uint32_t i = 0; i < bones_.size(); ++i) {
      const Part& part = model->parts()[i];
      (part.parent == kNoIndex ? roots_ : bones_[part.parent].children).push_back(i);
      std::vector<Key>& keys = bones_[i].keys;
      if (std::ranges::all_of(
              keys, [&](const Key& k) { return k.pos == keys[0].pos && k.rot == keys[0].rot; }))
        keys.resize(1);
      const float side = part.name.ends_with('0') ? 1.0F : -1.0F;
      if (!clip)
        bones_[i].swing = side * (part.name.starts_with("leg")   ? 0.96F
                                  : part.name.starts_with("arm") ? -0.79F
                                                                 : 0);
    }
  }

  void Step() override {
    ++frame_;
    for (int i = 0; i < kCrowd; ++i) {
      const float time = Phase(frame_, i);
      const float stride = std::cos(glm::radians(time * 153));
      for (const std::uint32_t root : roots_)
        Visit(root, glm::mat4(1), time, stride, &matrices_[i * bones_.size()]);
    }
  }
  std::size_t Draw() override { return matrices_.size(); }

 private:
  static constexpr int kKeys = 6;

  struct Key {
    float time;
    glm::vec3 pos;
    glm::vec3 rot;
  };
  struct Joint {
    std::vector<Key> keys;
    std::vector<std::uint32_t> children;
    float swing = 0;
  };

  void Visit(std::uint32_t index, glm::mat4 matrix, float time, float stride,
             glm::mat4* out) const {
    const Joint& joint = bones_[index];
    Key key = joint.keys[0];
    if (joint.keys.size() > 1) {
      const auto next = std::ranges::upper_bound(joint.keys, time, {}, &Key::time);
      const float share = (time - next[-1].time) / (next->time - next[-1].time);
      key = {time, glm::mix(next[-1].pos, next->pos, share),
             glm::mix(next[-1].rot, next->rot, share)};
    }
    key.rot.x += joint.swing * stride;
    matrix = glm::translate(matrix, key.pos);
    if (key.rot.z != 0) matrix = glm::rotate(matrix, key.rot.z, {0, 0, 1});
    if (key.rot.y != 0) matrix = glm::rotate(matrix, key.rot.y, {0, 1, 0});
    if (key.rot.x != 0) matrix = glm::rotate(matrix, key.rot.x, {1, 0, 0});
    out[index] = matrix;
    for (const std::uint32_t child : joint.children) Visit(child, matrix, time, stride, out);
  }

  std::vector<Joint> bones_;
  std::vector<std::uint32_t> roots_;
  std::vector<glm::mat4> matrices_;
  int frame_ = 0;
};

void RunPoseRow(std::string_view work, const std::string& name, std::string_view clip_name) {
  const ModelPtr model = Load(EMBERBOX_SAMPLES "/models/" + name + ".model.json").model;
  const std::optional<std::uint32_t> clip = model->FindClip(clip_name);
  const auto costs = RaceOf(ContenderPtr(std::make_unique<Posing>(model, clip)),
                            ContenderPtr(std::make_unique<Recursive>(model, clip)));
  PrintRow(work, costs[0].step, "Recursive glm", costs[1].step);
}

}  // namespace

void RunPoseRows() {
  RunPoseRow("1,000 walking humanoids, a part", "humanoid", "");
  RunPoseRow("1,000 keyframed dragons, a part", "dragon", "breathe");
}

}  // namespace emberbox::bench
