#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "emberbox/anim_overrides.h"
#include "emberbox/api.h"
#include "emberbox/model.h"

namespace emberbox {

namespace model {
struct State;
}

struct PlayOptions {
  float weight = 1;
  float speed = 1;  ///< Not negative.
  float fade = 0;   ///< Seconds that the weight takes to get there.
  /// Fades out, over the same time, the other clips of its layer that are not automatic.
  bool cross_fade = false;
  std::optional<LoopMode> loop;  ///< In place of the clip's own.
};

/// An extra box on a part, mapped to the default material's texture.
struct SkinBox {
  std::uint32_t part = 0;
  Vec3 origin{};
  Vec3 size{};
  Vec2 tex_offs{};
  float grow = 0;
  bool mirror = false;
  bool humanoid = false;        ///< Flips the bottom face, as on 64x32 skins.
  std::uint32_t hidden_by = 0;  ///< As Bone::hidden_by.

  friend bool operator==(const SkinBox&, const SkinBox&) = default;
};

/// The state of one creature. An Animator moves it through time and poses it. A copy is a complete
/// checkpoint. Calls that return bool do nothing and return false if an index is out of range or a
/// number is not finite.
class EMBERBOX_API ModelInstance {
 public:
  /// `model` must not be null. Its automatic clips start at time 0.
  explicit ModelInstance(ModelPtr model, std::uint64_t seed = 0);
  ModelInstance(const ModelInstance&);
  ModelInstance(ModelInstance&&) noexcept;
  ModelInstance& operator=(const ModelInstance&);
  ModelInstance& operator=(ModelInstance&&) noexcept;
  ~ModelInstance();

  /// What to draw: the model that it was made from or, once a structural setting or skin boxes
  /// have changed that, a variant. Equal instances share one variant, and only its geometry, bones,
  /// UV sizes, locator places and clip lengths differ; all other indices stay valid.
  [[nodiscard]] const ModelPtr& model() const;
  [[nodiscard]] double time() const;

  /// Becomes an instance of another model, such as a newer version of its own. It keeps its time
  /// and, where the names are the same, its clips, skin, layers, textures, skin boxes and the
  /// settings that were not at their defaults. Scripts' variables start again.
  void Replace(ModelPtr model);

  /// Sets a param or an input, held within its range. Only a structural one allocates.
  bool Set(std::uint32_t setting, float value);
  /// By name, as Model::FindSetting. Unless the model has settings of those names, it also takes
  /// "skin" (an index, or -1), "anim_overrides" and "custom_animations".
  bool Set(std::string_view name, float value);
  /// What was last set, or else Setting::initial.
  [[nodiscard]] float Get(std::uint32_t setting) const;

  /// Starts `clip` from its beginning, now.
  bool Play(std::uint32_t clip, const PlayOptions& options = {});
  bool Stop(std::uint32_t clip, float fade = 0);
  bool SetWeight(std::uint32_t clip, float weight, float fade = 0);
  /// Shows `clip` at exactly `seconds`, whatever its loop, delays and clock, until the next Play or
  /// Stop. For timelines and baking.
  bool Scrub(std::uint32_t clip, float seconds);
  /// Whether it has been started, and has neither been stopped nor played once to its end.
  [[nodiscard]] bool IsPlaying(std::uint32_t clip) const;
  /// Whether Stop or a cross-fade has interrupted it since it was last started.
  [[nodiscard]] bool WasStopped(std::uint32_t clip) const;

  /// Takes the textures, settings and override bits of a skin; kNoIndex is the model's own look.
  bool SetSkin(std::uint32_t skin);
  [[nodiscard]] std::uint32_t skin() const;
  /// Puts the game's own image, such as a player's skin, on a material. Null takes it off again.
  bool SetTexture(std::uint32_t material, TexturePtr image);
  /// What to draw `material` with; null for plain white.
  [[nodiscard]] const TexturePtr& texture(std::uint32_t material) const;

  /// Overrules the layer's `visible`. With no value, the file decides again.
  bool ShowLayer(std::uint32_t layer, std::optional<bool> shown);

  /// Replaces the skin boxes that earlier calls added. The file's stay.
  bool SetSkinBoxes(std::span<const SkinBox> boxes);

  /// Replaces the file's `animOverrides`.
  void SetAnimOverrides(std::uint32_t mask);
  /// The player's setting. While it is off, only the file's `alwaysOverrides` apply, unless the
  /// skin has kForceAnim.
  void SetCustomAnimations(bool on);
  /// The bits in force, after that setting.
  [[nodiscard]] std::uint32_t anim_overrides() const;
  [[nodiscard]] bool Has(AnimOverride bit) const { return (anim_overrides() & MaskOf(bit)) != 0; }

  /// For the library itself.
  [[nodiscard]] model::State& state() { return *state_; }
  [[nodiscard]] const model::State& state() const { return *state_; }

 private:
  std::unique_ptr<model::State> state_;
};

}  // namespace emberbox
