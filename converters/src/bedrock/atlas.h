#pragma once

#include <vector>

#include "editable/figure.h"

namespace emberbox::converters::bedrock {

/// The one texture that Bedrock geometry has. Several images stand one below another in it.
struct Atlas {
  TexturePtr image;         ///< Null if nothing is painted.
  Vec2 size{};              ///< In UV units.
  std::vector<float> tops;  ///< By material: what to add to its V.
};

/// Of the materials that `used` is true for.
[[nodiscard]] Result<Atlas> MakeAtlas(const editable::Figure& figure,
                                      const std::vector<bool>& used);

}  // namespace emberbox::converters::bedrock
