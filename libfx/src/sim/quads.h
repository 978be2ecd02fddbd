#pragma once

#include <cstddef>

#include "sim/shading.h"

/// Writes particles to the streams of draw data.
namespace emberbox::fx {

/// An aimed pool with one surface, whose quads keep their order.
struct QuadRun {
  const System& system;
  const Pool& pool;
  bool apply_light;
  const ParticleStreams& streams;
  std::size_t at;  ///< The entry for its first particle.
};

/// Writes particles `first`, a multiple of vm::kBlock, to `end`. It may spoil the instances after
/// them, up to a whole vector.
void WriteQuads(const Environment& environment, const QuadRun& run, std::size_t first,
                std::size_t end);

/// Writes the shader's last block from entry `at` on, and nothing more.
void WriteShadedQuads(const Shader& shader, std::size_t count, const ParticleStreams& out,
                      std::size_t at, bool past_cache = false);

}  // namespace emberbox::fx
