#pragma once

#include <cstdint>

#include "emberbox/model.h"
#include "pictures/picture.h"

namespace emberbox::pictures {

/// Where the faces that use a material's image lie on it: each in the colour of its side, with the
/// names of its part and side where they fit. The rest is clear. It has as many whole pixels to a
/// texel as fit within `width` by `height`, and at least one, so it can serve as the texture.
[[nodiscard]] Result<Picture> DrawUvTemplate(const Model& model, std::uint32_t material, int width,
                                             int height);

}  // namespace emberbox::pictures
