#pragma once

#include <map>
#include <vector>

#include "emberbox/renderer.h"
#include "frame.h"

namespace emberbox::render {

/// Turns the particles that are models into ordinary model draws, each in its pose at time 0.
class ParticleModels {
 public:
  /// What it appends lasts until the second Sweep from now.
  void Append(const ParticleDrawList& list, const Frame& frame, std::vector<ModelDraw>& out);
  /// Lets go of the models that were not drawn since the last call.
  void Sweep();

 private:
  struct Posed {
    explicit Posed(const ModelPtr& model);

    ModelInstance instance;
    ModelPose pose;
    bool used = true;
  };

  std::map<const Model*, Posed> posed_;
};

}  // namespace emberbox::render
