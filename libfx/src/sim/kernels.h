#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "emberbox/host.h"
#include "emberbox/particle_draw.h"
#include "emberbox/simd.h"
#include "light.h"
#include "sim/columns.h"

/// The loops over a block of particles that are not bytecode. Inputs have a vector of spare room.
namespace emberbox::fx {

/// Writes `base` plus each lane below `count` whose value is not 0, the highest first, and returns
/// how many there are. It may write one entry more.
std::size_t FindNonZero(Simd simd, const Lanes& values, std::size_t count, std::uint32_t base,
                        std::uint32_t* out);

struct InstanceLanes {
  std::array<const float*, 3> position;
  const float* angle;
  std::array<const float*, 2> size;
  std::array<const float*, 4> color;
  const float* light;  ///< The bits of ParticleInstance::light.
};

/// Interleaves `count` particles. It writes nothing past them. With `past_cache` it may write
/// straight to memory, and FinishWrites must follow before another thread reads them.
void WriteInstances(Simd simd, const InstanceLanes& lanes, std::size_t count, ParticleInstance* out,
                    bool past_cache);
void FinishWrites();
/// The same for the other two streams.
void WriteUvs(Simd simd, const std::array<const float*, 4>& lanes, std::size_t count, Vec4* out);
void WriteAxes(Simd simd, const std::array<const float*, 6>& lanes, std::size_t count,
               ParticleAxes* out);

/// out[i] = column[rows[i]], where `rows` holds integer bits that are at most `last`.
void Gather(Simd simd, const float* column, std::uint32_t last, const float* rows,
            std::size_t count, float* out);

/// Copies the host's answers to two columns, each as ClampLevel leaves it.
void SplitLevels(Simd simd, const LightLevel* levels, std::size_t count, float* skies,
                 float* lamps);

struct LightLanes {
  const float* sky;
  const float* block;
  const float* glow;
  const float* emissive;
  const LightCurve* curve;  ///< Null leaves the colours alone.
  std::array<float*, 3> color;
  float* bits;  ///< For ParticleInstance::light.
};

void ApplyLight(Simd simd, const LightLanes& lanes, std::size_t count);

/// A cube's move among boxes, in coordinates small enough for floats.
struct Slide {
  /// Overlaps this small are rounding, and count as touching.
  static constexpr float kSkin = 0x1p-12F;

  /// Six rows of vm::Padded(count) from `first` on: the boxes' lower sides along each axis, then
  /// their upper sides, negated. The padding is infinite.
  std::uint32_t first;
  std::uint32_t count;
  float radius;
  Vec3 position;
  Vec3 move;
  Vec3 normal{};
  std::uint32_t lane = 0;  ///< For the caller.
};

/// Moves those that a box might stop to the front, and returns how many they are.
std::size_t DropClearSlides(Simd simd, const float* sides, std::span<Slide> slides);

/// Moves each along Y, X and Z in turn, as far as it can go, and sets its `normal` where it stops.
void SlideAll(Simd simd, const float* sides, std::span<Slide> slides);

}  // namespace emberbox::fx
