#include "emberbox/internal/effect_sprites.h"

#include <utility>

#include "effect_data.h"
#include "emberbox/internal/image.h"

namespace emberbox {
namespace {

Vec2 Share(std::uint32_t x, std::uint32_t y, const Texture& of) {
  return {static_cast<float>(x) / static_cast<float>(of.width),
          static_cast<float>(y) / static_cast<float>(of.height)};
}

}  // namespace

Sprite::Sprite(std::string_view name, const PixelRect& rect, const Texture& atlas)
    : name_(name),
      rect_(rect),
      offset_(Share(rect.x, rect.y, atlas)),
      scale_(Share(rect.width, rect.height, atlas)) {}

Texture Sprite::CutOut(const Texture& atlas) const {
  Bytes rgba;
  rgba.reserve(std::size_t{4} * rect_.width * rect_.height);
  for (std::size_t y = rect_.y; y < rect_.y + rect_.height; ++y) {
    const ByteView row = atlas.rgba.subspan(4 * (y * atlas.width + rect_.x), 4 * rect_.width);
    rgba.insert(rgba.end(), row.begin(), row.end());
  }
  return MakeTexture(name_, rect_.width, rect_.height, std::move(rgba));
}

std::vector<TexturePtr> SourceImages(const Effect& effect) {
  std::vector<TexturePtr> images = effect.data().textures;
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (const std::optional<Sprite>& sprite = effect.data().sprites[i]) {
      images[i] = std::make_shared<const Texture>(sprite->CutOut(*images[i]));
    }
  }
  return images;
}

std::vector<bool> SuitsAtlas(const Effect& effect) {
  std::vector<bool> suits(effect.textures().size(), true);
  for (const fx::SystemData& system : effect.data().systems) {
    for (const fx::EmitterData& emitter : system.emitters) {
      for (const fx::stored::Material* material : *emitter.stored->look()->materials()) {
        // Weather's coordinates go to the host's shader as they stand.
        const bool mapped = material->inside() && emitter.stored->weather() == nullptr;
        if (material->texture() >= 0 && !mapped) suits[material->texture()] = false;
      }
    }
  }
  return suits;
}

}  // namespace emberbox
