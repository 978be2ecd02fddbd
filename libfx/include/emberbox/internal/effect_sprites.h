#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/effect.h"
#include "emberbox/internal/result.h"

/// Effects whose images lie in atlases.
namespace emberbox {

struct PixelRect {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

/// An image that is part of an atlas.
class Sprite {
 public:
  /// `rect` lies within `atlas`.
  Sprite(std::string_view name, const PixelRect& rect, const Texture& atlas);

  /// From the image's u (axis 0) or v to the atlas's. Nothing maps to a neighbour, not even NaN.
  [[nodiscard]] float Map(std::size_t axis, float coordinate) const {
    return std::min(std::max(0.0F, coordinate), 1.0F) * scale_[axis] + offset_[axis];
  }
  [[nodiscard]] Texture CutOut(const Texture& atlas) const;

 private:
  std::string name_;
  PixelRect rect_;
  Vec2 offset_;
  Vec2 scale_;
};

/// OpenEffect, where textures[i] is an atlas if there is a sprites[i].
[[nodiscard]] Result<EffectPtr> OpenEffect(Blob bytes, std::vector<TexturePtr> textures,
                                           std::vector<std::shared_ptr<const Model>> models,
                                           std::vector<std::optional<Sprite>> sprites);

/// The effect's textures as they were before any atlas.
[[nodiscard]] std::vector<TexturePtr> SourceImages(const Effect& effect);

/// For each of its textures, whether the effect would look the same with it in an atlas.
[[nodiscard]] std::vector<bool> SuitsAtlas(const Effect& effect);

}  // namespace emberbox
