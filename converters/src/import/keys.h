#pragma once

#include <string>

#include "emberbox/internal/json.h"
#include "emberbox/internal/result.h"

/// Writing clips from the keys that Blockbench, Bedrock and GeckoLib have in common.
namespace emberbox::converters {

[[nodiscard]] bool IsBlank(const Json& value);

/// A number, tidied, or else the Molang as it is written. Blank is 0.
[[nodiscard]] Json Expression(const Json& value);

/// Times are not tidied: a step at 7/24 s must not move past a frame that falls on it.
[[nodiscard]] Json Seconds(const Json& value);

/// Sets a clip's `clock`, `weight` and delays from an animation's.
void SetClipTiming(const Json& animation, Json& clip);

/// Games put anything on a timeline. Molang that assigns becomes the event's `script`, and the rest
/// its `name`.
void SetInstruction(const Json& text, Json& event);

/// Eases the way from `key` to `next`, which are ours, as GeckoLib's `easing` and `easingArgs` in
/// `theirs` ask. A curve that is not among our easings becomes a formula in the key's value.
[[nodiscard]] Result<> SetEasing(const Json& theirs, Json& key, const Json& next);

}  // namespace emberbox::converters
