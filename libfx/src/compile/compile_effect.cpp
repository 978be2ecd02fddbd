#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compile/builtins.h"
#include "compile/events.h"
#include "compile/modules.h"
#include "compile/predict.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/text.h"

namespace emberbox {
namespace fx {
namespace {

using Names = std::set<std::string>;

void FindAssigned(const Json& json, const SystemDefinition& system, Names& names) {
  if (json.string().find('=') != std::string::npos) {
    for (const molang::NameUse& use : molang::FindNames(json.string())) {
      const bool reserved = IsBuiltin(use.name) || system.curves.contains(use.name);
      if (use.assigned && !reserved) names.insert(use.name);
    }
  }
  for (const Json& item : json.items()) FindAssigned(item, system, names);
  for (const JsonMember& member : json.members()) FindAssigned(member.value, system, names);
}

/// The variables that the fields of one phase assign.
Names AssignedIn(Phase phase, const Json& emitter, const SystemDefinition& system) {
  const Json& vars = emitter["vars"];
  const std::array<std::vector<const Json*>, 4> fields{{
      {&vars["emitterStart"], &vars["emitterStep"], &emitter["clock"], &emitter["spawn"]},
      {&vars["birth"], &emitter["shape"], &emitter["init"]},
      {&vars["step"], &emitter["motion"], &emitter["collide"], &emitter["kill"]},
      {&vars["draw"], &emitter["look"]},
  }};
  Names names;
  const auto search = [&](const Json& json) { FindAssigned(json, system, names); };
  for (const Json* field : fields[static_cast<std::size_t>(phase)]) search(*field);
  for (const Json& event : emitter["events"].items()) {
    if (PhaseOfEvent(event["on"].string()) != phase) continue;
    search(event);
    VisitActions(event["do"], system, search);
  }
  return names;
}

void DeclareColumns(EmitterBuild& build) {
  stored::EmitterT& out = build.out;
  out.particle_columns = particle::kFixed;
  out.scratch_columns = scratch::kFixed;
  out.emitter_columns = emitter::kFixed;
  build.attribute_columns = {{"ticks", particle::kTicks}, {"lifetime", particle::kLifetime}};
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    build.attribute_columns[fmt::format("position.{}", "xyz"[axis])] = particle::kPosition + axis;
    build.attribute_columns[fmt::format("velocity.{}", "xyz"[axis])] = particle::kVelocity + axis;
    if (!out.local) out.anchored.emplace_back(particle::kPosition + axis, axis);
  }
  const Json& json = build.definition.json();
  for (const std::string& name : AssignedIn(Phase::kClock, json, build.system)) {
    build.emitter_variables[name] = build.AddEmitterColumns(1);
  }
  build.particle_variables = build.system.arguments[build.index];
  for (const Phase phase : {Phase::kBirth, Phase::kStep, Phase::kDraw}) {
    for (const std::string& name : AssignedIn(phase, json, build.system)) {
      build.particle_variables.insert(name);
      if (phase == Phase::kStep) build.stepped_attributes.insert(VariableAttribute(name));
    }
  }
}

bool Spawns(const Actions& actions) {
  return std::ranges::any_of(actions,
                             [](const auto& a) { return a->system >= 0 || a->emitter >= 0; });
}

/// Whether the picture depends on the order of drawing, or eviction on the order of birth.
bool NeedsBirthOrder(const stored::EmitterT& out) {
  const auto commutes = [](const auto& material) {
    const auto blend = static_cast<ParticleBlend>(material->blend);
    return blend != ParticleBlend::kAlpha && blend != ParticleBlend::kPremultiplied;
  };
  return out.spawn->evict || out.look->form == stored::Form::Ribbon ||
         !std::ranges::all_of(out.look->materials, commutes);
}

/// Returns a box around all that the emitter can draw, if one can be told.
std::optional<Bounds> CompileEmitter(EmitterBuild& build) {
  stored::EmitterT& out = build.out;
  const format::Record& definition = build.definition;
  out.name = definition["name"].string();
  out.layer = definition["layer"].string();
  out.local = definition.Child("clock")["space"].string() == "local";
  for (const JsonMember& member : definition.json().members()) {
    if (member.value.is_object() || member.value.is_array()) out.modules.push_back(member.key);
  }
  DeclareColumns(build);

  const BirthBound births = CompileClock(build);
  Pass birth(build, Phase::kBirth);
  build.birth = &birth;
  CompileBirth(birth);
  std::optional<Bounds> bounds = CompileStep(build);
  const double reach = CompileLook(build);
  const bool particles_spawn = Spawns(out.birth_actions) || Spawns(out.step_actions);
  if (particles_spawn) out.depth_column = static_cast<std::int32_t>(build.Keep("depth"));
  out.birth = birth.Finish();
  out.ordered = NeedsBirthOrder(out);
  if (out.particle_columns > particle::kMost || out.scratch_columns > scratch::kMost ||
      out.emitter_columns > emitter::kMost) {
    build.diagnostics().Error(
        definition.span(), fmt::format("this emitter has too many variables or actions; a particle "
                                       "holds at most {} values",
                                       int{particle::kMost}));
  }

  const double life = std::max(Prediction(birth)(birth.Get("lifetime")).high, 0.0);
  // Either may be unbounded, and then the other must not be 0.
  const double steady = births.steady > 0 && life > 0 ? std::ceil(births.steady * life) : 0;
  const double alive = std::fmin(steady + births.sudden, births.most);
  out.expected_particles = alive > 0 ? static_cast<std::uint32_t>(std::min(alive, 1e9)) : 0;
  build.birth = nullptr;

  if (!bounds || out.weather || !(reach < 1e9) || particles_spawn || Spawns(out.signal_actions))
    return std::nullopt;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    bounds->min[axis] -= static_cast<float>(reach);
    bounds->max[axis] += static_cast<float>(reach);
  }
  return bounds;
}

std::optional<Bounds> CompileSystem(EffectDefinition& effect, SystemDefinition& system) {
  std::optional<Bounds> bounds = Bounds();
  for (const format::Record& definition : system.record().Children("emitters")) {
    EmitterBuild build{effect, system, definition,
                       static_cast<std::uint32_t>(system.out.emitters.size())};
    const std::optional<Bounds> own = CompileEmitter(build);
    if (bounds && own) bounds->Merge(*own);
    if (!own) bounds.reset();
    system.out.emitters.push_back(std::make_unique<stored::EmitterT>(std::move(build.out)));
  }
  if (system.out.emitters.empty()) {
    effect.diagnostics().Warning(system.json.span(), "the effect has no emitters");
  }
  if (system.out.params.size() > instance::kMostParams ||
      system.out.colors.size() > world::kMostColors) {
    effect.diagnostics().Error(system.json.span(),
                               fmt::format("an effect has at most {} params and {} colours",
                                           int{instance::kMostParams}, int{world::kMostColors}));
  }
  return bounds;
}

std::unique_ptr<stored::PreviewT> CompilePreview(const format::Record& preview) {
  auto out = std::make_unique<stored::PreviewT>();
  for (const Json& item : preview["stage"].items()) {
    out->ground |= item.string() == "ground";
    out->blocks |= item.string() == "blocks";
    out->water |= item.string() == "water";
  }
  out->light = preview["light"].real();
  out->height = preview["height"].real();
  const std::string& motion = preview["motion"].string();
  using Motion = StageOptions::Motion;
  out->motion = static_cast<std::uint8_t>(motion == "circle"    ? Motion::kCircle
                                          : motion == "shuttle" ? Motion::kShuttle
                                                                : Motion::kStill);
  out->time = preview["time"].real(-1);
  return out;
}

Bytes Serialize(EffectDefinition& effect, const std::optional<Bounds>& bounds) {
  const format::Record root = effect.systems().front().record();
  stored::EffectT out;
  out.description = root["description"].string();
  out.flat = effect.systems().front().flat();
  out.prewarm = root["prewarm"].real();
  out.preview = CompilePreview(root.Child("preview"));
  if (bounds && !bounds->empty()) {
    out.bounds.assign(bounds->min.begin(), bounds->min.end());
    out.bounds.insert(out.bounds.end(), bounds->max.begin(), bounds->max.end());
  }
  for (SystemDefinition& system : effect.systems()) {
    out.systems.push_back(std::make_unique<stored::SystemT>(std::move(system.out)));
  }
  flatbuffers::FlatBufferBuilder builder;
  stored::FinishEffectBuffer(builder, stored::Effect::Pack(builder, &out));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

}  // namespace
}  // namespace fx

EffectPtr CompileEffect(Json definition, LoadContext& context, const ModelLinker& linker) {
  const StandardFloatMode mode;
  Diagnostics& diagnostics = context.diagnostics();
  const std::size_t errors = diagnostics.error_count();
  const Span place = definition.span();
  fx::EffectDefinition effect(context, linker);
  if (!effect.Load(std::move(definition))) return nullptr;
  std::vector<std::optional<Bounds>> bounds;
  for (fx::SystemDefinition& system : effect.systems())
    bounds.push_back(fx::CompileSystem(effect, system));
  if (diagnostics.error_count() != errors) return nullptr;

  Result<EffectPtr> opened =
      OpenEffect(Blob::Own(fx::Serialize(effect, bounds[0])), effect.textures(), effect.models());
  if (!opened) diagnostics.Error(place, opened.error());
  return opened.value_or(nullptr);
}

}  // namespace emberbox
