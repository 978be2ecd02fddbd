#pragma once

#include <QPolygonF>
#include <span>
#include <vector>

#include "uv/patch.h"

namespace emberbox::editor {

struct Overlaps {
  /// Places that several faces use whole, as a pair of legs does. That is usually meant.
  std::vector<QPolygonF> shared;
  /// Where faces have only some of their texels in common. That is usually a mistake.
  std::vector<QPolygonF> clashes;
  int clashing = 0;  ///< How many places have a clash.
};

/// Lists at most one clash for each patch, so a heap of faces costs little more than a tidy layout.
[[nodiscard]] Overlaps FindOverlaps(std::span<const Patch> patches);

}  // namespace emberbox::editor
