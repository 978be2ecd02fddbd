#pragma once

#include <QPointF>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace emberbox::editor {

/// A place on a face, from 0 to 1 across the image.
struct Touch {
  std::uint32_t face = 0;
  QPointF uv;
};

/// The stretch of a line that crosses one face. It is straight on the image too.
struct Crossing {
  std::uint32_t face = 0;
  QPointF from;
  QPointF to;
};

/// Follows a line of the screen over the model. `probe` says what is under a pixel. Each crossing
/// runs right to the edge of its face, even where a pixel spans many texels.
[[nodiscard]] std::vector<Crossing> Trace(
    const QPointF& from, const QPointF& to,
    const std::function<std::optional<Touch>(const QPointF&)>& probe);

}  // namespace emberbox::editor
