#pragma once

#include <cstdint>

#include "effect_data.h"

namespace emberbox::fx {

/// The bits of ParticleInstance::light for what is not lit.
inline constexpr std::uint32_t kFullLight = 0x00ff'ffff;

/// Sets the `plan` of an emitter that has been checked. Unless its draw program's results are
/// changed or read afterwards, it also tells that program how to write ParticleInstances itself.
void PlanDrawing(const EffectData& effect, EmitterData& emitter);

}  // namespace emberbox::fx
