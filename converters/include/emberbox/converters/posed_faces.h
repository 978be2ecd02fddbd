#pragma once

#include <cstdint>

#include "emberbox/model.h"

/// For writing out faces with their matrix applied. A negative scale mirrors them.
namespace emberbox::converters {

[[nodiscard]] bool Mirrors(const Affine& matrix);

/// Corner `i` of `face`, counted so that they still wind anticlockwise after a mirroring.
[[nodiscard]] const ModelVertex& CornerOf(const Model& model, const Face& face, std::uint32_t i,
                                          bool mirrored);

/// The unit normal of a surface after `matrix`, which may stretch or mirror it. +Y if it has none.
[[nodiscard]] Vec3 TransformNormal(const Affine& matrix, const Vec3& normal);

}  // namespace emberbox::converters
