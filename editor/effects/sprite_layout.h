#pragma once

#include <QRect>
#include <cstdint>
#include <optional>

#include "document/document.h"

/// How a look, or one sprite of its pool, cuts its image up.
namespace emberbox::editor {

enum class SpriteMode : std::uint8_t { kWhole, kRectangle, kSlot, kStrip, kSheet };

/// The fields of the sprite at `path`, with those that it takes from its look.
[[nodiscard]] Json SpriteAt(const Definition& definition, const JsonPath& path);
[[nodiscard]] SpriteMode ModeOf(const Json& sprite);
/// Drops the fields of other modes, and guesses this one's from the image's size.
void SetSpriteMode(Edit& edit, const JsonPath& path, SpriteMode mode, QSize image);

/// In the image's pixels: the part that `rect` picks, and its cells.
struct SpriteGrid {
  QRectF region;
  QSizeF cell;
  int columns = 1;
  int rows = 1;

  SpriteGrid(const Json& sprite, QSize image);
  /// Row by row, and held within the grid.
  [[nodiscard]] int CellAt(const QPointF& pixel) const;
  [[nodiscard]] QRectF RectOf(int index) const;
};

/// Shows cell `first`, or plays the cells from there to `last` in either direction.
void PickSlots(Edit& edit, const JsonPath& path, int first, int last);
/// `pixels` are the image's, whatever `texSize` says.
void PickRect(Edit& edit, const JsonPath& path, const QRect& pixels, QSize image);

/// Plays one particle with nothing but that sprite, so its frames are the runtime's own.
[[nodiscard]] std::optional<Player> PlaySprite(const Document& document, const JsonPath& path);

}  // namespace emberbox::editor
