#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>

#include "emberbox/api.h"
#include "emberbox/draw_data.h"
#include "emberbox/host.h"
#include "emberbox/model_instance.h"
#include "emberbox/model_pose.h"
#include "emberbox/particle_draw.h"

namespace emberbox {

class EffectWorld;

namespace frame {
class Resources;
}

/// One posed creature. What it points at need only last for the call.
struct ModelDraw {
  const ModelInstance* instance = nullptr;  ///< Gives the geometry and the textures.
  std::span<const Affine> bones;            ///< As in ModelPose. With too few, it is left out.
  std::span<const MaterialPose> materials;
  Placement placement;    ///< Its matrix may also scale.
  Vec4 tint{1, 1, 1, 1};  ///< Multiplies every material.
  Vec3 light{1, 1, 1};    ///< Multiplies those that are not emissive.
};

/// Turns posed models and particles into the C API's frames, which are all that a renderer sees. A
/// frame lasts until the next call. Building allocates only for a larger frame or a new resource.
class EMBERBOX_API FrameBuilder {
 public:
  FrameBuilder();
  /// Builders that share `resources` give one texture or mesh one id, and may run at once.
  FrameBuilder(std::shared_ptr<frame::Resources> resources, std::pmr::memory_resource* memory);
  ~FrameBuilder();
  FrameBuilder(const FrameBuilder&) = delete;
  FrameBuilder& operator=(const FrameBuilder&) = delete;

  /// Lets go of the last frame, and has the next one report the resources that are gone. Those
  /// include every texture with no `storage`.
  void Sweep();

  const ebx_frame& Build(const ebx_view& view, std::span<const ModelDraw> models,
                         const EffectWorld& effects);
  /// The same for particles that have been drawn for this view. The frame points into them.
  const ebx_frame& Build(const ebx_view& view, std::span<const ModelDraw> models,
                         const ParticleDrawList& particles);

  /// Why something was left out of the last frame; or empty.
  [[nodiscard]] std::string_view error() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace emberbox
