#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/geometry.h"
#include "emberbox/texture.h"

/// Particle effects as assets. They run in world space: metres, seconds and degrees, with +Y up.
namespace emberbox {

class Model;

namespace fx {
struct EffectData;
}

/// With S the texel times the particle's colour, As its alpha and D what is already drawn. Batches
/// come in this order. Only kOpaque and kCutout write depth.
enum class ParticleBlend : std::uint8_t {
  kOpaque,         ///< S
  kCutout,         ///< S where As is at least 0.5, else D
  kMultiply,       ///< S * D + D * (1 - As)
  kAlpha,          ///< S * As + D * (1 - As)
  kPremultiplied,  ///< S + D * (1 - As)
  kSubtract,       ///< D - S * As
  kScreen,         ///< S + D * (1 - S)
  kAdd,            ///< S * As + D
};

/// A value that is set for each instance of an effect.
struct EffectParam {
  std::string name;
  std::string help;
  float initial = 0;
  float min = 0;  ///< With no range, these are the lowest and the largest float.
  float max = 0;
  bool declared = true;  ///< False for a `q.` input that the file merely reads.
};

struct EmitterInfo {
  std::string name;  ///< "child/emitter" for the emitters of a child effect.
  std::string layer;
  std::vector<std::string> modules;  ///< The modules that the file gives it.
  bool in_child = false;
  /// How many particles one instance keeps alive at most, with params at their defaults.
  std::size_t expected_particles = 0;
  std::size_t bytes_per_particle = 0;
  std::size_t step_instructions = 0;
  std::size_t draw_instructions = 0;
};

/// The surroundings that the editor and the command line show an effect in. Games ignore it.
struct StageOptions {
  enum class Motion : std::uint8_t { kStill, kCircle, kShuttle };

  bool ground = false;  ///< Solid below y = 0.
  bool blocks = false;  ///< A few blocks standing on it.
  bool water = false;   ///< A pool around the origin.
  float light = 15;     ///< The sky's level, from 0 to 15.
  float height = 0;     ///< Of the emitter.
  Motion motion = Motion::kStill;

  friend bool operator==(const StageOptions&, const StageOptions&) = default;
};

/// How the effect's author wants it shown.
struct EffectPreview {
  StageOptions stage;
  std::optional<float> time;  ///< A telling instant, for thumbnails.
};

/// An immutable effect, with its child effects, which threads may share. An EffectWorld plays it.
class EMBERBOX_API Effect {
 public:
  explicit Effect(std::unique_ptr<fx::EffectData> data);
  ~Effect();
  Effect(const Effect&) = delete;
  Effect& operator=(const Effect&) = delete;

  [[nodiscard]] std::string_view description() const;
  /// Steps a second.
  [[nodiscard]] float tick_rate() const;
  /// It lies in the XY plane, and is meant for an orthographic camera that looks along -Z.
  [[nodiscard]] bool is_2d() const;
  [[nodiscard]] const EffectPreview& preview() const;

  [[nodiscard]] std::span<const EffectParam> params() const;
  /// Its own emitters first.
  [[nodiscard]] std::span<const EmitterInfo> emitters() const;
  [[nodiscard]] std::span<const TexturePtr> textures() const;
  /// The models that its particles are drawn as.
  [[nodiscard]] std::span<const std::shared_ptr<const Model>> models() const;
  /// Whether one of its own emitters bears from SpawnOptions::surface.
  [[nodiscard]] bool uses_surface() const;

  /// In any letter case, with or without "v." or "q.".
  [[nodiscard]] std::optional<std::uint32_t> FindParam(std::string_view name) const;
  [[nodiscard]] std::optional<std::uint32_t> FindEmitter(std::string_view name) const;

  /// A box that no particle's quad can leave while the emitter stands unturned at the origin with
  /// its params at their defaults. Nothing if expressions or events make that unknowable.
  [[nodiscard]] std::optional<Bounds> predicted_bounds() const;

  /// For the library itself.
  [[nodiscard]] const fx::EffectData& data() const { return *data_; }

 private:
  std::unique_ptr<fx::EffectData> data_;
};

using EffectPtr = std::shared_ptr<const Effect>;

}  // namespace emberbox
