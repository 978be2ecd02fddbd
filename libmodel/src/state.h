#pragma once

#include <cstdint>
#include <vector>

#include "model_data.h"
#include "playback.h"

namespace emberbox::model {

/// Clips share bits, which costs only speed.
constexpr std::uint64_t ClipBit(std::uint32_t clip) { return std::uint64_t{1} << clip % 64; }

/// Everything that belongs to one instance.
struct State {
  ModelPtr base;
  ModelPtr variant;
  const Rig* rig = nullptr;
  std::uint32_t key = 0;

  double time = 0;
  std::uint64_t steps = 0;
  std::vector<float> values;  ///< For each setting.
  std::vector<float> kept;    ///< For each of the rig's kept rows; NaN until it is assigned.
  std::vector<Playback> playbacks;
  /// Has ClipBit set for each clip that is no longer as the instance was made with it.
  std::uint64_t directed_clips = 0;

  std::uint32_t skin = kNoIndex;
  std::vector<TexturePtr> textures;  ///< The game's, for each material; often empty.
  std::vector<SkinBox> skin_boxes;
  std::uint32_t layers_shown = 0;
  std::uint32_t layers_hidden = 0;
  std::uint32_t anim_overrides = 0;
  bool custom_animations = true;

  [[nodiscard]] std::uint32_t OverridesInForce() const {
    const bool all = custom_animations || (anim_overrides & MaskOf(AnimOverride::kForceAnim)) != 0;
    return all ? anim_overrides : anim_overrides & rig->header.always_overrides;
  }
};

}  // namespace emberbox::model
