#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"
#include "emberbox/model.h"

namespace emberbox::model {

enum Rule : std::uint8_t { kUvOutside, kUvOverlap, kThinBox, kCoplanar, kMissingPart, kRuleCount };

/// The rules that an `allow` silences.
using Allowed = std::bitset<kRuleCount>;

[[nodiscard]] Allowed ReadAllowed(const Json& allow, Diagnostics& diagnostics);

/// Where a shape is written.
struct ShapeSource {
  Span place;
  Allowed allowed;
  std::bitset<6> unwrapped;  ///< The sides whose UVs the artist did not choose one by one.
  bool thin = false;         ///< A size is between 0 and 1.
};

/// Warns of what looks accidental in the model as it stands at time 0, with its settings at their
/// defaults. `sources` has an item for each shape, and `textured` says of each material whether it
/// is meant to have a texture.
void LintShapes(const ModelPtr& model, std::span<const ShapeSource> sources,
                const std::vector<bool>& textured, Diagnostics& diagnostics);

}  // namespace emberbox::model
