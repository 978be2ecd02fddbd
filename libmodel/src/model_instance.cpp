#include "emberbox/model_instance.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "emberbox/internal/limits.h"
#include "emberbox/internal/random.h"
#include "state.h"
#include "workspace.h"

namespace emberbox {
namespace model {

float Constrain(const SettingRecord& setting, float value) {
  if (static_cast<SettingType>(setting.type) == SettingType::kInteger) value = std::trunc(value);
  return std::clamp(value, setting.min, setting.max) + 0.0F;
}

float TextureAspect(const Texture* texture, std::uint32_t frames) {
  if (texture == nullptr || texture->placeholder || texture->height == 0) return 0;
  return static_cast<float>(texture->width * frames) / static_cast<float>(texture->height);
}

}  // namespace model

namespace {

using model::Playback;
using model::Rig;
using model::SettingRecord;
using model::State;

/// Returns whether the instance now needs another variant.
bool Assign(State& state, std::uint32_t setting, float value) {
  const float before = std::exchange(state.values[setting], value);
  return (state.rig->settings[setting].flags & SettingRecord::kStructural) != 0 &&
         std::bit_cast<std::uint32_t>(before) != std::bit_cast<std::uint32_t>(value);
}

void Reshape(State& state) {
  state.variant = model::FindVariant(state.base, state.values, state.skin_boxes);
}

bool FollowTexture(State& state, const TexturePtr& texture) {
  const std::uint32_t setting = state.rig->header.aspect_setting;
  return setting != kNoIndex &&
         Assign(state, setting,
                model::TextureAspect(texture.get(), state.rig->materials[0].frames));
}

bool AllFinite(std::initializer_list<float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

bool IsValid(const SkinBox& box, const Rig& rig) {
  return box.part < rig.joints.size() &&
         static_cast<std::size_t>(std::bit_width(box.hidden_by)) <= rig.layers.size() &&
         AllFinite({box.origin[0], box.origin[1], box.origin[2], box.size[0], box.size[1],
                    box.size[2], box.tex_offs[0], box.tex_offs[1], box.grow});
}

}  // namespace

ModelInstance::ModelInstance(ModelPtr model, std::uint64_t seed)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  const Rig& rig = *model->data().rig;
  state.rig = &rig;
  state.base = model->data().base;
  if (!state.base) state.base = std::move(model);
  state.variant = state.base;
  state.key = random::KeyFromSeed(seed);
  state.anim_overrides = rig.header.anim_overrides;
  state.values.reserve(rig.settings.size());
  for (const auto& setting : rig.settings) state.values.push_back(UnsetValue(setting));
  state.kept.assign(rig.kept_rows.size(), std::numeric_limits<float>::quiet_NaN());
  state.playbacks.resize(rig.clips.size());
  for (std::uint32_t clip = 0; clip < rig.clips.size(); ++clip) {
    if (state.base->clips()[clip].automatic) Play(clip);
  }
  state.directed_clips = 0;
}

ModelInstance::ModelInstance(const ModelInstance& other)
    : state_(std::make_unique<State>(*other.state_)) {}
ModelInstance::ModelInstance(ModelInstance&&) noexcept = default;
ModelInstance& ModelInstance::operator=(ModelInstance&&) noexcept = default;
ModelInstance::~ModelInstance() = default;

ModelInstance& ModelInstance::operator=(const ModelInstance& other) {
  if (this == &other) return *this;
  if (!state_) state_ = std::make_unique<State>();
  *state_ = *other.state_;
  return *this;
}

const ModelPtr& ModelInstance::model() const { return state_->variant; }
double ModelInstance::time() const { return state_->time; }

void ModelInstance::Replace(ModelPtr model) {
  ModelInstance next(std::move(model));
  const State& old = *state_;
  State& state = *next.state_;
  const Model& before = *old.base;
  const Model& after = *state.base;
  state.key = old.key;
  state.time = old.time;
  state.steps = model::StepsIn(old.time, state.rig->header.tick_rate);
  state.custom_animations = old.custom_animations;

  // What an untouched instance has in this skin came from the file, so the new file decides it.
  ModelInstance untouched(old.base);
  untouched.SetSkin(old.skin);
  if (old.skin != kNoIndex)
    next.SetSkin(after.FindSkin(before.skins()[old.skin].name).value_or(kNoIndex));
  if (old.anim_overrides != untouched.state_->anim_overrides)
    state.anim_overrides = old.anim_overrides;
  for (std::uint32_t i = 0; i < old.values.size(); ++i) {
    const Setting& setting = before.settings()[i];
    if (old.values[i] == untouched.state_->values[i] || i == old.rig->header.aspect_setting)
      continue;
    next.Set((setting.kind == SettingKind::kParam ? "v." : "q.") + std::string(setting.name),
             old.values[i]);
  }
  for (std::uint32_t i = 0; i < old.playbacks.size(); ++i) {
    const std::optional<std::uint32_t> clip = after.FindClip(before.clips()[i].name);
    if (!clip || (old.directed_clips & model::ClipBit(i)) == 0) continue;
    Playback& playback = state.playbacks[*clip] = old.playbacks[i];
    if (playback.loop == before.clips()[i].loop) playback.loop = after.clips()[*clip].loop;
    state.directed_clips |= model::ClipBit(*clip);
  }
  for (std::uint32_t i = 0; i < old.textures.size(); ++i) {
    if (old.textures[i])
      next.SetTexture(after.FindMaterial(before.materials()[i].name).value_or(kNoIndex),
                      old.textures[i]);
  }
  const auto layers_now = [&](std::uint32_t bits) {
    std::uint32_t moved = 0;
    for (std::uint32_t i = 0; i < before.layers().size(); ++i) {
      if (const auto layer = after.FindLayer(before.layers()[i].name))
        moved |= (bits >> i & 1U) << *layer;
    }
    return moved;
  };
  state.layers_shown = layers_now(old.layers_shown);
  state.layers_hidden = layers_now(old.layers_hidden);
  std::vector<SkinBox> boxes;
  for (SkinBox box : old.skin_boxes) {
    box.part = after.FindPart(before.parts()[box.part].name).value_or(kNoIndex);
    box.hidden_by = layers_now(box.hidden_by);
    if (box.part != kNoIndex) boxes.push_back(box);
  }
  if (!boxes.empty()) next.SetSkinBoxes(boxes);
  *this = std::move(next);
}

bool ModelInstance::Set(std::uint32_t setting, float value) {
  if (setting >= state_->values.size() || !std::isfinite(value)) return false;
  if (Assign(*state_, setting, Constrain(state_->rig->settings[setting], value))) Reshape(*state_);
  return true;
}

bool ModelInstance::Set(std::string_view name, float value) {
  if (const auto setting = state_->base->FindSetting(name)) return Set(*setting, value);
  constexpr float kLargestExact = 1 << 24;
  if (!(value >= -1 && value <= kLargestExact)) return false;
  const std::uint32_t whole = value < 0 ? kNoIndex : static_cast<std::uint32_t>(value);
  if (name == "skin") return SetSkin(whole);
  if (name == "anim_overrides" && value >= 0) {
    SetAnimOverrides(whole);
    return true;
  }
  if (name == "custom_animations") {
    SetCustomAnimations(value != 0);
    return true;
  }
  return false;
}

float ModelInstance::Get(std::uint32_t setting) const {
  if (setting >= state_->values.size()) return 0;
  const float value = state_->values[setting];
  return std::isnan(value) ? state_->rig->settings[setting].initial : value;
}

bool ModelInstance::Play(std::uint32_t clip, const PlayOptions& options) {
  State& state = *state_;
  if (clip >= state.playbacks.size() || options.speed < 0 ||
      !AllFinite({options.weight, options.speed, options.fade})) {
    return false;
  }
  const auto clips = state.base->clips();
  for (std::uint32_t other = 0; options.cross_fade && other < clips.size(); ++other) {
    if (other != clip && !clips[other].automatic && clips[other].layer == clips[clip].layer &&
        !state.playbacks[other].stopped) {
      Stop(other, options.fade);
    }
  }
  Playback playback;
  playback.started = true;
  playback.loop = options.loop.value_or(clips[clip].loop);
  playback.speed = options.speed;
  playback.start = playback.position_time = state.time;
  // A clip that is still showing fades on from the weight that it has.
  const Playback& before = state.playbacks[clip];
  if (IsPlaying(clip) || before.stopped) playback.to_weight = before.WeightAt(state.time);
  playback.FadeTo(options.weight, options.fade, state.time);
  state.playbacks[clip] = playback;
  state.directed_clips |= model::ClipBit(clip);
  return true;
}

bool ModelInstance::Stop(std::uint32_t clip, float fade) {
  if (!SetWeight(clip, 0, fade)) return false;
  state_->playbacks[clip].stopped = true;
  state_->playbacks[clip].scrubbed.reset();
  return true;
}

bool ModelInstance::SetWeight(std::uint32_t clip, float weight, float fade) {
  if (clip >= state_->playbacks.size() || !AllFinite({weight, fade})) return false;
  Playback& playback = state_->playbacks[clip];
  if (playback.started && (!playback.stopped || weight == 0)) {
    playback.FadeTo(weight, fade, state_->time);
    state_->directed_clips |= model::ClipBit(clip);
  }
  return true;
}

bool ModelInstance::Scrub(std::uint32_t clip, float seconds) {
  if (clip >= state_->playbacks.size() || !std::isfinite(seconds)) return false;
  Playback& playback = state_->playbacks[clip];
  if (!playback.started || playback.stopped) Play(clip);
  playback.scrubbed = seconds;
  state_->directed_clips |= model::ClipBit(clip);
  return true;
}

bool ModelInstance::IsPlaying(std::uint32_t clip) const {
  if (clip >= state_->playbacks.size()) return false;
  const Playback& playback = state_->playbacks[clip];
  if (!playback.started || playback.stopped) return false;
  const Clip& played = state_->variant->clips()[clip];
  const double at =
      played.has_clock ? playback.position.value_or(0) : playback.Elapsed(played, state_->time);
  return playback.scrubbed || playback.Wrap(played, at);
}

bool ModelInstance::WasStopped(std::uint32_t clip) const {
  return clip < state_->playbacks.size() && state_->playbacks[clip].stopped;
}

bool ModelInstance::SetSkin(std::uint32_t skin) {
  State& state = *state_;
  const auto skins = state.base->skins();
  if (skin >= skins.size() && skin != kNoIndex) return false;
  bool reshape = false;
  if (state.skin != kNoIndex) {
    for (const SkinValue& value : skins[state.skin].values) {
      reshape |= Assign(state, value.setting, UnsetValue(state.rig->settings[value.setting]));
    }
  }
  state.skin = skin;
  state.anim_overrides = state.rig->header.anim_overrides;
  if (skin != kNoIndex) {
    state.anim_overrides = skins[skin].anim_overrides;
    for (const auto& [setting, value] : skins[skin].values) {
      reshape |= Assign(state, setting, Constrain(state.rig->settings[setting], value));
    }
  }
  reshape |= FollowTexture(state, texture(0));
  if (reshape) Reshape(state);
  return true;
}

std::uint32_t ModelInstance::skin() const { return state_->skin; }

bool ModelInstance::SetTexture(std::uint32_t material, TexturePtr image) {
  State& state = *state_;
  if (material >= state.rig->materials.size()) return false;
  state.textures.resize(state.rig->materials.size());
  state.textures[material] = std::move(image);
  if (material == 0 && FollowTexture(state, texture(0))) Reshape(state);
  return true;
}

const TexturePtr& ModelInstance::texture(std::uint32_t material) const {
  static const TexturePtr kNone;
  const State& state = *state_;
  if (material >= state.rig->materials.size()) return kNone;
  if (!state.textures.empty() && state.textures[material]) return state.textures[material];
  const std::uint32_t index = state.skin == kNoIndex
                                  ? state.rig->materials[material].texture
                                  : state.base->skins()[state.skin].textures[material];
  return index == kNoIndex ? kNone : state.rig->textures[index];
}

bool ModelInstance::ShowLayer(std::uint32_t layer, std::optional<bool> shown) {
  if (layer >= state_->rig->layers.size()) return false;
  const std::uint32_t bit = 1U << layer;
  state_->layers_shown &= ~bit;
  state_->layers_hidden &= ~bit;
  if (shown) (*shown ? state_->layers_shown : state_->layers_hidden) |= bit;
  return true;
}

bool ModelInstance::SetSkinBoxes(std::span<const SkinBox> boxes) {
  State& state = *state_;
  const auto valid = [&](const SkinBox& box) { return IsValid(box, *state.rig); };
  if (boxes.size() > limits::kBoxes || !std::ranges::all_of(boxes, valid)) return false;
  state.skin_boxes.assign(boxes.begin(), boxes.end());
  Reshape(state);
  return true;
}

void ModelInstance::SetAnimOverrides(std::uint32_t mask) { state_->anim_overrides = mask; }
void ModelInstance::SetCustomAnimations(bool on) { state_->custom_animations = on; }
std::uint32_t ModelInstance::anim_overrides() const { return state_->OverridesInForce(); }

}  // namespace emberbox
