#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/luanti.h"

namespace emberbox::luanti {

/// Luanti adds this to the time that a tween runs over, so none quite reaches its end.
inline constexpr double kTweenSlack = 0.1;
/// The curve inputs that say so: one for a texture's tweens, and the start of a spawner's.
inline constexpr std::string_view kLifeInput = "v.particle_age / (v.particle_lifetime + 0.1)";
inline constexpr std::string_view kBirthInput = "v.particle_birth_time / ";

/// An image file, and what a definition calls it.
struct Media {
  std::string reference;
  Bytes file;
};
/// Gets a bare file name, which has the place where it is written.
using MediaFinder = std::function<std::optional<Media>(const Json& name)>;

/// Whether a Luanti client can play it. Others make one hang or divide by zero.
[[nodiscard]] bool IsPlayable(const Animation& animation, bool in_spawner);

/// What single particles must share to be borne by one emitter.
[[nodiscard]] Particle KindOf(Particle particle);

class SpriteTranslator;

/// Builds an effect definition from spawners and particles, warning of what it cannot carry. Each
/// `original` is the table that they came from, or any value that stands in their source.
class Translation {
 public:
  /// A live effect is for a Client: it has params for the server's objects and for what varies
  /// within a kind of particle. Otherwise the effect stands alone.
  enum class Use : bool { kFile, kLive };

  Translation(LoadContext& context, MediaFinder find_media, Use use);
  ~Translation();

  void AddSpawner(const Spawner& spawner, const Json& original);
  /// One emitter for each kind among them.
  void AddParticles(std::span<const Particle> particles, const Json& original);

  [[nodiscard]] Json Finish(const Span& place) &&;

 private:
  class EmitterWriter;

  Diagnostics* diagnostics_;
  std::unique_ptr<SpriteTranslator> sprites_;
  Use use_;
  Json params_;
  Json curves_;
  Json::Array emitters_;
};

}  // namespace emberbox::luanti
