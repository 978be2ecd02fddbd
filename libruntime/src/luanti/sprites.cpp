#include "luanti/sprites.h"

#include <fmt/format.h>

#include <cmath>

#include "emberbox/internal/image.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/random.h"
#include "emberbox/internal/text.h"
#include "luanti/values.h"

namespace emberbox::luanti {
namespace {

constexpr std::size_t kLargestPool = 256;
constexpr std::size_t kMostBakedTexels = std::size_t{1} << 25;

template <typename T>
Json OverLife(const Tween<T>& tween) {
  if (tween.first == tween.last) return AsValue(tween.first);
  return Paced(Line(AsValue(tween.first), AsValue(tween.last), kLifeInput), tween);
}

/// Luanti's clients count a frame's time in whole milliseconds.
float Milliseconds(float seconds) { return std::trunc(std::min(seconds, 1e6F) * 1000); }

/// Whether a slot and a colour cannot say exactly what the modifiers do. A pool has no colours.
bool NeedsBaking(std::span<const Modifier> modifiers, const Texture& image, bool pooled) {
  std::array<std::uint32_t, 2> size{image.width, image.height};
  for (const Modifier& modifier : modifiers) {
    if (modifier.kind == Modifier::Kind::kSheet) {
      for (std::size_t i = 0; i < 2; ++i) {
        if (size[i] % modifier.size[i] != 0) return true;
        size[i] /= modifier.size[i];
      }
    } else if (modifier.kind == Modifier::Kind::kResize) {
      if (modifier.size != size) return true;
    } else if (modifier.kind == Modifier::Kind::kColorize || pooled) {
      return true;
    }
  }
  return false;
}

/// Sets the slot and the colour that do to a white image what the modifiers do.
void Describe(std::span<const Modifier> modifiers, bool pooled, Json& fields) {
  std::array<std::uint32_t, 2> sheet{1, 1};
  std::array<std::uint32_t, 2> cell{};
  Texture white = MakeTexture("", 1, 1, Bytes(4, 255));
  for (const Modifier& modifier : modifiers) {
    if (modifier.kind == Modifier::Kind::kSheet) {
      for (std::size_t i = 0; i < 2; ++i) {
        if (sheet[i] * modifier.size[i] > limits::kTextureSide) continue;  // Less than a texel.
        sheet[i] *= modifier.size[i];
        cell[i] = cell[i] * modifier.size[i] + modifier.cell[i];
      }
    } else if (modifier.kind != Modifier::Kind::kResize) {
      white = Apply(modifier, white);
    }
  }
  if (sheet[0] * sheet[1] > 1) {
    fields.Set("sheet", sheet);
    fields.Set("slot", cell[1] * sheet[0] + cell[0]);
  }
  const auto channels = white.rgba.first(white.rgba[3] == 255 ? 3 : 4);
  if (!pooled)
    SetUnless(fields, "color", fmt::format("#{:02x}", fmt::join(channels, "")), "#ffffff");
}

}  // namespace

Span PlaceOf(const Json& original, std::string_view key) {
  const Json* field = original.Find(key);
  return field != nullptr ? field->span() : original.span();
}

bool IsPlayable(const Animation& animation, bool in_spawner) {
  if (animation.type == Animation::Type::kNone) return true;
  return animation.width > 0 && animation.height > 0 &&
         (Milliseconds(animation.length) >= 1 || (in_spawner && animation.length < 0));
}

Json SpriteTranslator::Look(const Spawner& spawner, bool single, const Json& original) {
  std::span<const Sprite> pool = spawner.texpool;
  const Span place = PlaceOf(original, pool.empty() ? "texture" : "texpool");
  if (pool.size() > kLargestPool) {
    context_->diagnostics().Warning(
        place, fmt::format("only the first {} textures of the pool are used", kLargestPool));
    pool = pool.first(kLargestPool);
  }
  if (pool.empty()) pool = {&spawner.traits.texture, 1};
  Json::Array entries;
  for (const Sprite& sprite : pool) {
    const Json& written = original["texpool"][entries.size()];
    const Span own = written.is_null() ? place : written.span();
    Json& entry = entries.emplace_back(Entry(sprite, pool.size() > 1, own));
    const bool has_own = sprite.animation.type != Animation::Type::kNone;
    SetUnless(entry, "frames",
              has_own ? Frames(sprite.animation, single, own)
                      : Frames(spawner.traits.animation, single, PlaceOf(original, "animation")));
  }
  if (entries.size() == 1) return std::move(entries.front());
  return Json::Object{{"sprites", std::move(entries)}};
}

Json SpriteTranslator::Entry(const Sprite& sprite, bool pooled, const Span& place) {
  constexpr std::array<std::string_view, 5> kBlends{"alpha", "add", "subtract", "screen", "cutout"};
  Json entry = Picture(sprite.name, pooled, place);
  SetUnless(entry, "blend", kBlends[static_cast<int>(sprite.blend)], "alpha");
  SetUnless(entry, "alpha", OverLife(sprite.alpha), 1);
  SetUnless(entry, pooled ? "scale" : "size", OverLife(sprite.scale), 1);
  return entry;
}

Json SpriteTranslator::Picture(const std::string& text, bool pooled, const Span& place) {
  Diagnostics& diagnostics = context_->diagnostics();
  const TextureString parsed = ParseTextureString(text);
  for (const std::string& step : parsed.unsupported) {
    diagnostics.Warning(place, fmt::format("the texture {} {} is not applied",
                                           step[0] == '[' ? "modifier" : "overlay", Quote(step)));
  }
  const std::string name = parsed.file.substr(parsed.file.find_last_of("/\\:") + 1);
  if (name != parsed.file) {
    diagnostics.Warning(place, fmt::format("textures are found by name, so the folder of {} is "
                                           "ignored",
                                           Quote(parsed.file)));
  }
  Json fields = Json(Json::Object()).At(place);
  if (name.empty()) {
    diagnostics.Warning(place, "there is no texture, so a disc is drawn as a placeholder");
    return fields;
  }
  const Image& image = Find(name, place);
  if (image.pixels && NeedsBaking(parsed.modifiers, *image.pixels, pooled)) {
    fields.Set("texture", Json(Bake(text, parsed.modifiers, image, place)).At(place));
    return fields;
  }
  fields.Set("texture", Json(image.reference).At(place));
  Describe(parsed.modifiers, pooled, fields);
  const auto needs_pixels = [&](const Modifier& modifier) {
    return modifier.kind != Modifier::Kind::kSheet &&
           (modifier.kind != Modifier::Kind::kMultiply || pooled);
  };
  if (!image.pixels && std::ranges::any_of(parsed.modifiers, needs_pixels)) {
    diagnostics.Warning(
        place,
        fmt::format("the modifiers of {} need its image to be applied in full", Quote(name)));
  }
  return fields;
}

Json SpriteTranslator::Frames(const Animation& animation, bool single, const Span& place) {
  if (animation.type == Animation::Type::kNone) return {};
  Diagnostics& diagnostics = context_->diagnostics();
  const bool is_sheet = animation.type == Animation::Type::kSheet;
  const std::array<int, 2> size{std::max<int>(animation.width, 1),
                                std::max<int>(animation.height, 1)};
  Json frames = Json::Object{{is_sheet ? "grid" : "strip", size}};
  if (!IsPlayable(animation, !single)) {
    diagnostics.Warning(place,
                        "the animation has no frame size or no frame time above 0, which hangs "
                        "or crashes Luanti; it stays on its first frame");
    frames.Set("index", 0);
  } else if (animation.length < 0) {
    if (is_sheet) {
      diagnostics.Warning(place,
                          "a negative \"frame_length\" plays as loops in a life, as documented; "
                          "Luanti itself inverts this timing");
    }
    const float loops = std::clamp(-animation.length, 1e-3F, 1e6F);
    frames.Set("duration", fmt::format("v.particle_lifetime / {} + {}", loops, kTweenSlack));
  } else if (is_sheet) {
    frames.Set("duration",
               static_cast<double>(Milliseconds(animation.length)) * size[0] * size[1] / 1000);
  } else {
    frames.Set("duration", animation.length);
  }
  return frames;
}

const SpriteTranslator::Image& SpriteTranslator::Find(const std::string& name, const Span& place) {
  const auto [known, is_new] = images_.try_emplace(name, Image{name});
  if (!is_new) return known->second;
  if (const std::optional<Media> media = find_media_(Json(name).At(place))) {
    known->second.reference = media->reference;
    // The loader reports an image that cannot be decoded.
    Result<Texture> pixels = DecodeImage(media->file, name.substr(0, name.rfind('.')));
    if (pixels) known->second.pixels = std::move(*pixels);
  }
  return known->second;
}

std::string SpriteTranslator::Bake(const std::string& text, std::span<const Modifier> modifiers,
                                   const Image& image, const Span& place) {
  std::string name = fmt::format("{}_{:08x}.png", image.pixels->name, random::HashName(text));
  if (baked_.contains(name)) return name;
  Texture texture = *image.pixels;
  for (const Modifier& modifier : modifiers) {
    if (baked_texels_ > kMostBakedTexels) {
      context_->diagnostics().Error(
          place, fmt::format("texture modifiers may make at most {} texels", kMostBakedTexels));
      return image.reference;
    }
    texture = Apply(modifier, texture);
    baked_texels_ += texture.rgba.size() / 4;
  }
  context_->Embed(*place.source, name, EncodePng(texture));
  baked_.insert(name);
  return name;
}

}  // namespace emberbox::luanti
