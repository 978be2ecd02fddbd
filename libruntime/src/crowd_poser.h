#pragma once

#include <vector>

#include "emberbox/animator.h"

namespace emberbox {

/// Gathers instances of any models, and poses those that share one together, which is much faster
/// than one by one and gives the same bits.
class CrowdPoser {
 public:
  /// Both must stay where they are until Flush.
  void Add(const ModelInstance& instance, ModelPose& pose);
  void Flush(Animator& animator);

 private:
  struct Entry {
    const Model* model;
    const ModelInstance* instance;
    ModelPose* pose;
  };

  void PoseTogether(std::span<const Entry> entries, Animator& animator);

  std::vector<Entry> entries_;
  std::vector<const ModelInstance*> instances_;
  ModelPose all_;  // One instance after another.
};

}  // namespace emberbox
