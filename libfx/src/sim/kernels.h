#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "emberbox/particle_draw.h"
#include "emberbox/simd.h"
#include "sim/columns.h"

/// The loops over a block of particles that are not bytecode. Inputs have a vector of spare room.
namespace emberbox::fx {

/// Writes the lanes below `count` whose value is not 0, in order, and returns how many there are.
std::size_t FindNonZero(Simd simd, const Lanes& values, std::size_t count, std::uint16_t* lanes);

struct InstanceLanes {
  std::array<const float*, 3> position;
  const float* angle;
  std::array<const float*, 2> size;
  std::array<const float*, 4> color;
  const float* light;  ///< The bits of ParticleInstance::light.
};

/// Interleaves `count` particles. It writes nothing past them.
void WriteInstances(Simd simd, const InstanceLanes& lanes, std::size_t count,
                    ParticleInstance* out);

}  // namespace emberbox::fx
