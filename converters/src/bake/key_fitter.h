#pragma once

#include <span>
#include <vector>

#include "bake/recording.h"
#include "emberbox/model.h"

namespace emberbox::converters::bake {

/// How far fitted keys may be from any sample. docs/formats.md states the bounds that follow.
inline constexpr float kPixelTolerance = 0.004F;
inline constexpr float kDegreeTolerance = 0.04F;
inline constexpr float kScaleTolerance = 0.0004F;

/// The keys of one glTF sampler, in model space. Rotations are quaternions.
struct Keys {
  bool stepped = false;
  std::vector<float> times;
  std::vector<Vec4> values;
};

/// Few keys that follow `series`. Those at the times `wanted` are kept, since the artist set them.
/// If `loops`, an end that is within tolerance of the start is made the same.
[[nodiscard]] Keys FitKeys(const Series<Vec3>& series, Channel channel,
                           std::span<const Sample> samples, std::span<const float> wanted,
                           bool loops);

/// The same for a tool that interpolates each axis by itself, so angles stay angles.
[[nodiscard]] Keys FitLines(const Series<Vec3>& series, float tolerance,
                            std::span<const Sample> samples, std::span<const float> wanted,
                            bool loops);

/// Step keys of scale: 1 while `drawn`, else 0.
[[nodiscard]] Keys FitVisibility(const Series<bool>& drawn, std::span<const Sample> samples);

}  // namespace emberbox::converters::bake
