#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "emberbox/api.h"

namespace emberbox {

/// The bits by which a skin changes how a humanoid moves and what of it is drawn. A model reads
/// them as `q.override.NAME`; kNoBobbing is for the game alone.
enum class AnimOverride : std::uint8_t {
  kArmsDown,
  kArmsOutFront,
  kNoLegAnim,
  kHasIdle,
  kForceAnim,
  kSingleLegs,
  kSingleArms,
  kStatueOfLiberty,
  kDontRenderArmour,
  kNoBobbing,
  kDisableRenderHead,
  kDisableRenderArm0,
  kDisableRenderArm1,
  kDisableRenderTorso,
  kDisableRenderLeg0,
  kDisableRenderLeg1,
  kDisableRenderHair,
};

inline constexpr std::uint32_t kAnimOverrideCount = 17;

constexpr std::uint32_t MaskOf(AnimOverride bit) { return 1U << static_cast<std::uint32_t>(bit); }

/// The name that files use, such as "ArmsDown".
[[nodiscard]] EMBERBOX_API std::string_view AnimOverrideName(AnimOverride bit);

/// Ignores letter case, underscores and a leading "eAnim_".
[[nodiscard]] EMBERBOX_API std::optional<AnimOverride> FindAnimOverride(std::string_view name);

}  // namespace emberbox
