#pragma once

#include <span>

#include "bake/recording.h"
#include "editable/animation.h"

/// Makes the lists of keys that AnimatedBone holds.
namespace emberbox::converters::editable {

/// How far baked keys may be from any sample, by Channel: pixels, degrees and scale.
inline constexpr std::array<float, 3> kBakingTolerances{0.01F, 0.05F, 0.001F};

/// The track's keys with each axis multiplied. A failure names what the dialect lacks.
[[nodiscard]] Result<Json> TranslateKeys(const outline::Track& track, const Vec3& factors,
                                         const Dialect& dialect);

/// Straight keys that follow `series`, among them one at each time of `original`.
[[nodiscard]] Json BakeKeys(const bake::Series<Vec3>& series, Channel channel,
                            std::span<const bake::Sample> samples, const Json& original, bool loops,
                            const Dialect& dialect);

/// The keys as a channel of our own files.
[[nodiscard]] Json ToOurKeys(Json keys);

}  // namespace emberbox::converters::editable
