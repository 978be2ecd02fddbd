#pragma once

#include <QRect>
#include <optional>
#include <span>
#include <vector>

namespace emberbox::editor {

/// Rectangles that move as one, such as the faces of a box's unwrap.
struct Piece {
  std::vector<QRect> rects;
  QSize room;  ///< It must end within this much of the top left.
  bool pinned = false;
};

/// How far to move each piece so that none overlap, or nothing if they do not fit. The largest go
/// first, each to the highest free place, so small boxes fill the corners of large unwraps.
/// `gap` texels are kept free between pieces.
[[nodiscard]] std::optional<std::vector<QPoint>> PackPieces(std::span<const Piece> pieces, int gap);

}  // namespace emberbox::editor
