#pragma once

#include <QImage>
#include <functional>

#include "paint/sheet.h"
#include "uv/unwrap.h"

/// Changes to a model's images as wholes, and to the sizes that its UVs are measured against.
namespace emberbox::editor {

/// How many texels a face moves.
using FaceMoves = std::function<QPoint(const UvBox&, const UvFace&)>;

/// `image` is the sheet's, or that with a larger canvas. The pixels of each face that moves go with
/// it, in every frame. Those that no face shows stay until something covers them.
[[nodiscard]] QImage CarryPixels(const Unwrap& unwrap, const Sheet& sheet, const QImage& image,
                                 const FaceMoves& moves);
/// Why its pixels cannot follow its faces; empty if they can.
[[nodiscard]] QString CarryObstacle(const Document& document, const Sheet& sheet);

/// Crops or extends each frame at the right and the bottom, to `ratio` times its size.
[[nodiscard]] QImage ResizeCanvas(const QImage& image, int frames, const QSizeF& ratio);
/// Multiplies the `texSize` of these materials, and of the boxes that use them, and of nothing
/// else. Returns why that cannot be done, or nothing.
[[nodiscard]] QString ScaleUnits(const Unwrap& unwrap, std::span<const std::uint32_t> materials,
                                 const QSizeF& ratio, Edit& edit);

/// Makes room for `units` texels, in every skin's image, and redraws this one with `density` pixels
/// to a texel. Faces keep their texels.
bool ResizeTexture(Document& document, const Sheet& sheet, const QSize& units, double density);

/// Replaces the pixels with a guide that has `density` to a texel, and a colour for each side.
bool MakeTemplate(Document& document, const Sheet& sheet, int density);

}  // namespace emberbox::editor
