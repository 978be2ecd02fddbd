#pragma once

#include <QPoint>

#include "document/definition.h"

/// Changes to the values that place faces. Expressions stay, and gain terms.
namespace emberbox::editor {

/// Puts an island (see UvBox::IslandOf), or a single face of an unwrap, `by` texels from where
/// `start` has it.
void ShiftIsland(const Definition& start, const JsonPath& island, const QPoint& by,
                 Definition& edit);

/// Moves the sides of a face's rectangle: `by` is added to its left, top, right and bottom.
void StretchFace(const Definition& start, const JsonPath& face, const std::array<int, 4>& by,
                 Definition& edit);

/// Exchanges the ends of a face's rectangle along u (0) or v (1).
void FlipFace(const JsonPath& face, std::size_t axis, Definition& edit);
/// Turns a face's image by a quarter.
void TurnFace(const JsonPath& face, Definition& edit);

/// Whether any face of the box has a rectangle of its own.
[[nodiscard]] bool IsPerFace(const Definition& definition, const JsonPath& box);
/// Gives each face the rectangle that it has in the unwrap, so nothing looks different.
void UsePerFace(const JsonPath& box, Definition& edit);
/// Goes back to one unwrap, placed so that the front stays where it is.
void UseBoxUv(const JsonPath& box, Definition& edit);

}  // namespace emberbox::editor
