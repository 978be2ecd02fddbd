#pragma once

#include <QPoint>
#include <QSize>
#include <map>
#include <optional>
#include <vector>

#include "emberbox/model.h"
#include "uv/patch.h"
#include "viewport/space.h"

namespace emberbox::editor {

/// Finds the texel that lies across the model's middle from another. It goes by where faces are in
/// the rest pose, so it needs no names, and holds in any pose and however the UVs are laid out.
class Symmetry {
 public:
  /// `faces` are those that show the image, of which one frame has this size.
  Symmetry(ModelPtr model, std::span<const std::uint32_t> faces, const QSize& size);

  /// `face` is tried first, for where several show the texel. Nothing if no face lies across.
  [[nodiscard]] std::optional<QPoint> Twin(const QPoint& texel, std::uint32_t face = kNoIndex);

 private:
  using Corners = std::vector<Point>;

  struct Facet {
    std::uint32_t part = 0;
    Patch patch;
    Corners texels;  // With z = 0.
    Corners points;  // In model space.
  };
  /// The facets that may lie across from one, the likeliest first.
  struct Reflection {
    Corners points;
    std::vector<const Facet*> facets;
  };

  [[nodiscard]] Reflection Reflect(const Facet& facet, const Matrix& frame) const;
  [[nodiscard]] const Reflection& ReflectionOf(const Facet& facet);

  ModelPtr model_;
  std::vector<Matrix> rest_;  // For each part.
  std::map<std::uint32_t, Facet> facets_;
  std::map<const Facet*, Reflection> reflections_;
  const Facet* last_ = nullptr;
};

}  // namespace emberbox::editor
