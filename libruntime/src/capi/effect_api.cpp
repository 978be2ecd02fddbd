// Playing effects.

#include <utility>

#include "capi/world.h"

using namespace emberbox;
using namespace emberbox::capi;

namespace {

/// `call` gets the world and a live effect in it.
template <typename Call>
bool WithEffect(ebx_effect effect, const char* function, const Call& call) {
  return WithWorld(effect, function, [&](World& world) {
    const auto handle = world.Unwrap<EffectHandle>(effect);
    if (!world.effects().IsAlive(handle)) {
      Note(function, "the handle is stale: its effect has ended");
      return false;
    }
    Require(call(world, handle), kNotFinite);
    return true;
  });
}

std::uint32_t ParamOf(const Effect& effect, const char* name) {
  return Known(effect.FindParam(Text(name)), "param or input", name, effect.params());
}

std::shared_ptr<const EmitSurface> SurfaceOf(World& world, const ebx_effect_def& def) {
  if (EBX_IS_NULL(def.surface_model)) return nullptr;
  const Figure* figure = world.Find(def.surface_model);
  Require(figure != nullptr, "surface_model is stale, or of another world");
  const Model& model = *world.scene().model(figure->actor)->model();
  return world.scene().SurfaceOf(figure->actor, Known(model.FindPart(Text(def.surface_part)),
                                                      "part", def.surface_part, model.parts()));
}

ebx_effect Spawn(ebx_world world, ebx_asset asset, const ebx_effect_def* given,
                 const char* function) {
  return WithWorld(world, function, [&](World& own) {
    const ebx_effect_def def = Complete(given, ebx_default_effect_def());
    const Content* content = Playable(own, asset, function);
    if (content == nullptr) return ebx_effect{};
    const EffectPtr& effect = content->asset.effect;
    Require(effect != nullptr, "the asset is not an effect");
    SpawnOptions options{.placement = FromC(def.transform),
                         .velocity = FromC(def.velocity),
                         .power = def.power,
                         .scale = def.scale,
                         .color = FromC(def.color),
                         .box = FromC(def.box),
                         .object = def.follows ? std::optional(def.object) : std::nullopt,
                         .keep = def.keep,
                         .surface = SurfaceOf(own, def)};
    own.params.clear();
    for (std::size_t i = 0; i < def.param_count; ++i) {
      const ebx_param& param = (&Needed(def.params))[i];
      own.params.push_back({ParamOf(*effect, param.name), param.value});
    }
    options.params = own.params;
    Require(EffectWorld::AreUsable(*effect, options), kNotFinite);
    options.seed = own.Seed(def.seed);
    const EffectHandle handle = own.effects().Spawn(effect, options);
    if (!handle) Note(function, "the world's limit on emitters leaves no room for the effect");
    return own.Wrap<ebx_effect>(handle);
  });
}

/// Visits after the world has been let go, so that the visitor may use it.
class ParticleList {
 public:
  ParticleList(ebx_particle_visitor* visit, void* user) : visit_(visit), user_(user) {}

  bool Fill(World& world, EffectHandle effect) {
    Require(visit_ != nullptr, "the visitor is NULL");
    std::string_view emitter;
    const char* name = "";
    for (const ParticleState& p : world.effects().Particles(effect)) {
      if (std::exchange(emitter, p.emitter) != p.emitter) name = text_.Copy(emitter);
      states_.push_back({.effect = world.Wrap<ebx_effect>(p.effect),
                         .emitter = name,
                         .index = p.index,
                         .position = ToC(p.position),
                         .velocity = ToC(p.velocity),
                         .age = p.age,
                         .lifetime = p.lifetime,
                         .size = {p.size[0], p.size[1]},
                         .angle = p.angle,
                         .color = {p.color[0], p.color[1], p.color[2], p.color[3]},
                         .uv = {p.uv[0], p.uv[1], p.uv[2], p.uv[3]}});
    }
    return true;
  }

  [[nodiscard]] bool Visit() const {
    for (const ebx_particle_state& state : states_) visit_(user_, &state);
    return true;
  }

 private:
  ebx_particle_visitor* visit_;
  void* user_;
  TextArena text_;
  std::vector<ebx_particle_state> states_;
};

}  // namespace

ebx_effect ebx_effect_create(ebx_world world, ebx_asset asset, const ebx_effect_def* def) {
  return Spawn(world, asset, def, __func__);
}

ebx_effect ebx_effect_fire(ebx_world world, ebx_asset asset, ebx_position position) {
  ebx_effect_def def = ebx_default_effect_def();
  def.transform.position = position;
  return Spawn(world, asset, &def, __func__);
}

bool ebx_effect_stop(ebx_effect effect) {
  return WithEffect(effect, __func__, [](World& w, EffectHandle e) { return w.effects().Stop(e); });
}

bool ebx_effect_destroy(ebx_effect effect) {
  return WithEffect(effect, __func__,
                    [](World& w, EffectHandle e) { return w.effects().Remove(e); });
}

bool ebx_effect_is_valid(ebx_effect effect) {
  return IsValid(effect, __func__,
                 [&](World& w) { return w.effects().IsAlive(w.Unwrap<EffectHandle>(effect)); });
}

bool ebx_effect_emit(ebx_effect effect, const char* emitter, uint32_t count, ebx_position position,
                     ebx_vec3 velocity) {
  return WithEffect(effect, __func__, [&](World& w, EffectHandle e) {
    const Effect& asset = *w.effects().AssetOf(e);
    const std::uint32_t index =
        emitter != nullptr ? Known(asset.FindEmitter(emitter), "emitter", emitter, asset.emitters())
                           : 0;
    if (w.effects().Emit(e, index, count, FromC(position), FromC(velocity))) return true;
    Require(index < asset.emitters().size() && !asset.emitters()[index].in_child,
            "only an effect's own emitters take births");
    Require(w.effects().PlacementOf(e).has_value(), "the effect has ended: create it with `keep`");
    return false;
  });
}

bool ebx_effect_move(ebx_effect effect, ebx_transform transform) {
  return WithEffect(effect, __func__, [&](World& w, EffectHandle e) {
    return w.scene().MoveEffect(e, FromC(transform));
  });
}

bool ebx_effect_teleport(ebx_effect effect, ebx_transform transform) {
  return WithEffect(effect, __func__, [&](World& w, EffectHandle e) {
    return w.scene().TeleportEffect(e, FromC(transform));
  });
}

bool ebx_effect_set(ebx_effect effect, const char* name, float value) {
  return WithEffect(effect, __func__, [&](World& w, EffectHandle e) {
    return w.effects().SetParam(e, ParamOf(*w.effects().AssetOf(e), name), value);
  });
}

bool ebx_effect_set_paused(ebx_effect effect, bool paused) {
  return WithEffect(effect, __func__,
                    [&](World& w, EffectHandle e) { return w.effects().SetPaused(e, paused); });
}

bool ebx_effect_set_visible(ebx_effect effect, bool visible) {
  return WithEffect(effect, __func__,
                    [&](World& w, EffectHandle e) { return w.effects().SetVisible(e, visible); });
}

bool ebx_effect_bounds(ebx_effect effect, ebx_box* bounds) {
  return WithEffect(effect, __func__, [&](World& w, EffectHandle e) {
    Needed(bounds) = ToC(w.effects().LiveBounds(e));
    return true;
  });
}

bool ebx_effect_each_particle(ebx_effect effect, ebx_particle_visitor* visit, void* user) {
  ParticleList list(visit, user);
  return WithEffect(effect, __func__, [&](World& w, EffectHandle e) { return list.Fill(w, e); }) &&
         list.Visit();
}

bool ebx_world_each_particle(ebx_world world, ebx_particle_visitor* visit, void* user) {
  ParticleList list(visit, user);
  return WithWorld(world, __func__, [&](World& w) { return list.Fill(w, {}); }) && list.Visit();
}
