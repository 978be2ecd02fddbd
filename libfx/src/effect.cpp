#include "emberbox/effect.h"

#include <algorithm>
#include <utility>

#include "effect_data.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/effect_warm_up.h"

namespace emberbox {

Effect::Effect(std::unique_ptr<fx::EffectData> data) : data_(std::move(data)) {}
Effect::~Effect() = default;

std::string_view Effect::description() const { return fx::TextOf(data_->stored->description()); }
float Effect::tick_rate() const { return data_->systems[0].stored->tick_rate(); }
bool Effect::is_2d() const { return data_->stored->flat(); }
const EffectPreview& Effect::preview() const { return data_->preview; }
std::span<const EffectParam> Effect::params() const { return data_->systems[0].params; }
std::span<const EmitterInfo> Effect::emitters() const { return data_->emitters; }
std::span<const TexturePtr> Effect::textures() const { return data_->textures; }

std::span<const std::shared_ptr<const Model>> Effect::models() const { return data_->models; }

double WarmUpSteps(const Effect& effect) {
  return effect.data().stored->prewarm() * effect.tick_rate();
}

bool Effect::uses_surface() const {
  return std::ranges::any_of(data_->systems[0].emitters, &fx::EmitterData::reads_surface);
}

std::optional<std::uint32_t> Effect::FindParam(std::string_view name) const {
  // Without allocating, since games set params by name on every frame.
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  if (name.size() >= 2 && name[1] == '.' && (lower(name[0]) == 'v' || lower(name[0]) == 'q'))
    name.remove_prefix(2);
  for (std::uint32_t i = 0; i < params().size(); ++i) {
    if (std::ranges::equal(params()[i].name, name, {}, lower, lower)) return i;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> Effect::FindEmitter(std::string_view name) const {
  for (std::uint32_t i = 0; i < emitters().size(); ++i) {
    if (emitters()[i].name == name) return i;
  }
  return std::nullopt;
}

std::optional<Bounds> Effect::predicted_bounds() const {
  const auto* stored = data_->stored->bounds();
  if (stored == nullptr || stored->size() != 6) return std::nullopt;
  Bounds bounds;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    bounds.min[axis] = stored->Get(axis);
    bounds.max[axis] = stored->Get(axis + 3);
  }
  return bounds;
}

ByteView EffectBytes(const Effect& effect) { return effect.data().bytes.bytes; }

}  // namespace emberbox
