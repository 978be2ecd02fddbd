#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "emberbox/internal/luanti_translation.h"
#include "luanti/modifiers.h"

namespace emberbox::luanti {

/// Turns a spawner's texture or pool, with modifiers and animations, into fields of a `look`.
class SpriteTranslator {
 public:
  SpriteTranslator(LoadContext& context, MediaFinder find_media)
      : context_(&context), find_media_(std::move(find_media)) {}

  /// `single` says that it stands for a single particle.
  [[nodiscard]] Json Look(const Spawner& spawner, bool single, const Json& original);

 private:
  struct Image {
    std::string reference;
    std::optional<Texture> pixels;
  };

  Json Entry(const Sprite& sprite, bool pooled, const Span& place);
  Json Picture(const std::string& text, bool pooled, const Span& place);
  Json Frames(const Animation& animation, bool single, const Span& place);
  const Image& Find(const std::string& name, const Span& place);
  /// The name of the embedded result.
  std::string Bake(const std::string& text, std::span<const Modifier> modifiers, const Image& image,
                   const Span& place);

  LoadContext* context_;
  MediaFinder find_media_;
  std::map<std::string, Image> images_;
  std::set<std::string> baked_;
  std::size_t baked_texels_ = 0;
};

/// Where `original` has the field `key`, or else where it stands itself.
[[nodiscard]] Span PlaceOf(const Json& original, std::string_view key);

}  // namespace emberbox::luanti
