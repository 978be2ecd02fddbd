#include "particle_models.h"

#include <utility>

#include "emberbox/animator.h"
#include "particle_pass.h"

namespace emberbox::render {

ParticleModels::Posed::Posed(const ModelPtr& model) : instance(model) {
  Animator().Pose(instance, pose);
}

void ParticleModels::Append(const ParticleDrawList& list, const Frame& frame,
                            std::vector<ModelDraw>& out) {
  for (const ParticleBatch& batch : list.batches) {
    if (batch.kind != BatchKind::kModels || !Fits(list, batch)) continue;
    Posed& posed = posed_.try_emplace(batch.model->get(), *batch.model).first->second;
    posed.used = true;
    for (std::size_t i = batch.first; i < batch.first + batch.count; ++i) {
      const ParticleInstance& particle = list.instances[i];
      const Affine matrix = ParticlePlacement(particle, batch.has_axes ? list.axes[i] : batch.axes);
      ModelDraw& draw = out.emplace_back(ModelDraw{.instance = &posed.instance,
                                                   .bones = posed.pose.bones,
                                                   .materials = posed.pose.materials});
      for (std::size_t r = 0; r < 3; ++r) {
        const Vec4& row = matrix.rows[r];
        draw.placement.position[r] = frame.camera.eye[r] + row[3];
        draw.placement.rotation[r] = {row[0], row[1], row[2]};
      }
      for (std::size_t c = 0; c < 4; ++c)
        draw.tint[c] = static_cast<float>(particle.color[c]) / 255;
    }
  }
}

void ParticleModels::Sweep() {
  for (auto entry = posed_.begin(); entry != posed_.end();) {
    entry = std::exchange(entry->second.used, false) ? std::next(entry) : posed_.erase(entry);
  }
}

}  // namespace emberbox::render
