#include "luanti/probe.h"

#include "emberbox/internal/effect_io.h"

namespace emberbox::luanti {

Json Pick(const Json& object, std::initializer_list<std::string_view> keys) {
  Json picked = Json::Object();
  for (const std::string_view key : keys) {
    if (const Json* value = object.Find(key)) picked.Set(key, *value);
  }
  return picked;
}

std::optional<EffectWorld> Probe::Start(Json emitter, int count, double tick_rate) {
  const Json::Array bursts{Json::Object{{"count", count}}};
  emitter.Set("spawn", Json::Object{{"bursts", bursts}});
  Json definition = Pick(effect_, {"dimensions", "params", "curves", "colors"});
  definition.Set("tickRate", tick_rate);
  definition.Set("emitters", Json::Array{std::move(emitter)});
  const EffectPtr effect = CompileEffect(std::move(definition), context_);
  if (!effect) return std::nullopt;
  std::vector<ParamValue> params;
  for (const auto& [name, text] : settings_) {
    const Json value(text);
    if (const auto param = effect->FindParam(name)) {
      params.push_back({*param, value.real(value.boolean() ? 1 : 0)});
    }
  }
  EffectWorld world;
  world.Spawn(effect, {.params = params});
  world.Advance(0);
  return world.particle_count() > 0 ? std::optional(std::move(world)) : std::nullopt;
}

}  // namespace emberbox::luanti
