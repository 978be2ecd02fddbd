#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/asset.h"
#include "emberbox/effect_world.h"
#include "emberbox/model_instance.h"
#include "emberbox/model_pose.h"
#include "emberbox/stage.h"

namespace emberbox {

/// Where a lone effect stands, or the smooth closed loop that it travels with +Z leading.
struct EMBERBOX_API EmitterPath {
  std::vector<Position> points;  ///< One is a place to stand. With none it stays at the origin.
  double seconds = 4;            ///< For a lap, in which each point gets an equal share.

  [[nodiscard]] Placement At(double time) const;

  friend bool operator==(const EmitterPath&, const EmitterPath&) = default;
};

struct PlayerOptions {
  std::uint64_t seed = 0;
  std::string clip;  ///< Plays on top of the automatic clips.
  /// Params and inputs, by name, each with a number, true or false. A model also takes "skin" with
  /// a skin's name, "anim_overrides" with a mask, "layer.NAME" to show or hide a layer, and
  /// "clip.NAME" with a weight to play that clip too.
  std::vector<std::pair<std::string, std::string>> settings;
  std::optional<StageOptions> stage;  ///< With none there is no host: all is fully lit air.
  WorldLimits limits;
  bool shader_weather = true;  ///< As EffectWorld::SetShaderWeather.
  Simd simd = DefaultSimd();
  EmitterPath path;  ///< Added to the height and motion of `stage`.
};

/// Shows one asset at any instant, forwards or back, exactly as a game would play it. The editor
/// and the commands `dump` and `render` all look at assets through this.
class EMBERBOX_API Player {
 public:
  /// Starts at time 0. An option that the asset does not have is an error, with a hint.
  [[nodiscard]] static std::optional<Player> Create(Asset asset, const PlayerOptions& options,
                                                    Diagnostics& diagnostics);
  Player(Player&&) noexcept;
  Player& operator=(Player&&) noexcept;
  ~Player();

  /// The state depends on `time` alone, not on the way there. Going back starts from a checkpoint.
  void Seek(double time);
  /// Seek in pieces: asks `stop` after each step, and returns false if that cut it short. time()
  /// then says how far it got, and another call goes on from there.
  bool Approach(double time, const std::function<bool()>& stop);
  [[nodiscard]] double time() const;

  [[nodiscard]] const Asset& asset() const;
  /// Null for an effect. They last until the next Seek.
  [[nodiscard]] const ModelInstance* model() const;
  [[nodiscard]] const ModelPose* pose() const;
  /// The effect, or those that the model wears.
  [[nodiscard]] const EffectWorld& world() const;
  [[nodiscard]] const Stage* stage() const;
  /// Where a lone effect's stage and path have it now.
  [[nodiscard]] Placement emitter() const;

  /// Around the posed model and the live particles, in world space.
  [[nodiscard]] WorldBounds LiveBounds() const;

 private:
  struct State;
  explicit Player(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace emberbox
