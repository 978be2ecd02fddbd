// The components that say when particles are born, where, and how they move.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bedrock_particle/bedrock_particle.h"
#include "bedrock_particle/import.h"
#include "bedrock_particle/molang_text.h"
#include "bedrock_particle/particle_format.h"
#include "bedrock_particle/term.h"
#include "bedrock_particle/variables.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters::bedrock_particle {
namespace {

using Object = Json::Object;

/// Seconds, for a particle that only its expression or the game ends.
constexpr double kUnlimitedLifetime = 1e6;
constexpr int kOurDefaultMax = 1000;
/// Bedrock does not cap an instant emitter, and we must name a number.
constexpr int kUncapped = 20'000;

/// The first of `names` that the file has, with a warning for each other. Empty if it has none.
std::string_view Choose(const Import& in, std::initializer_list<std::string_view> names) {
  std::string_view chosen;
  for (const std::string_view name : names) {
    if (in[name].is_null()) continue;
    if (chosen.empty()) {
      chosen = name;
    } else {
      in.Warn(in[name].span(), fmt::format("{} is ignored beside {}", Quote(name), Quote(chosen)));
    }
  }
  return chosen;
}

void ReadSpace(const Import& in, Json& clock) {
  const Json& space = in["emitter_local_space"];
  const bool position = space["position"].boolean();
  const bool rotation = space["rotation"].boolean();
  if (position) clock.Set("space", "local");
  if (position != rotation) {
    in.Warn(space.span(), position ? "particles that move with their emitter turn with it too"
                                   : R"(local "rotation" is ignored without "position")");
  }
  if (space["velocity"].boolean()) clock.Set("inheritVelocity", 1);
}

Json ReadClock(const Import& in) {
  Json clock;
  const std::string_view kind = Choose(
      in, {"emitter_lifetime_expression", "emitter_lifetime_looping", "emitter_lifetime_once"});
  const Json& lifetime = in[kind];
  if (kind.ends_with("expression")) {
    Carry(clock, "active", lifetime["activation_expression"], 1);
    Carry(clock, "expire", lifetime["expiration_expression"], 0);
  } else if (!kind.empty()) {
    clock.Set("duration", Or(lifetime["active_time"], 10));
    if (kind.ends_with("looping") && !IsManual(in.effect)) {
      Carry(clock, "sleep", lifetime["sleep_time"], 0);
      clock.Set("loop", true);
    }
  }
  ReadSpace(in, clock);
  return clock;
}

Json ReadSpawn(const Import& in, const Json& clock) {
  Json spawn;
  const Json& steady = in["emitter_rate_steady"];
  const Json& instant = in["emitter_rate_instant"];
  if (!steady.is_null()) spawn.Set("rate", Or(steady["spawn_rate"], 1));
  if (!instant.is_null()) {
    const Json count = Or(instant["num_particles"], 10);
    spawn.Set("bursts", Json::Array{Object{{"count", count}}});
    if (!count.is_number() || count.number() > kOurDefaultMax || clock.Has("loop")) {
      spawn.Set("max", std::max(count.number(), double{kUncapped}));
    }
  }
  if (!steady.is_null()) spawn.Set("max", Or(steady["max_particles"], 50));
  if (IsManual(in.effect)) {
    // Starting such an effect is asking it for a particle.
    spawn.Set("bursts", Json::Array{Object{{"count", 1}}});
    spawn.Set("max", Or(in["emitter_rate_manual"]["max_particles"], 50));
  }
  if (spawn.is_null()) in.Warn(in.effect.span(), "with no rate component, no particle is born");
  return spawn;
}

/// Twice a number or a piece of Molang.
Json Doubled(const Json& half) {
  if (half.is_number()) return half.number() * 2;
  const std::string& text = half.string();
  if (text.find(';') == std::string::npos) return (Term::Of(text) * 2).ToJson().At(half.span());
  return Json(ReplaceReturns(
                  text,
                  [](std::string_view value) { return "return " + (Term::Of(value) * 2).text(); }))
      .At(half.span());
}

void ReadShapeSize(std::string_view kind, const Json& theirs, Json& shape) {
  const bool surface = theirs["surface_only"].boolean();
  if (kind == "sphere" || kind == "disc") {
    shape.Set("type", kind);
    Carry(shape, "radius", theirs["radius"], 1);
    if (kind == "sphere" && !surface) shape.Set("exponent", 1);
    const Json& normal = theirs["plane_normal"];
    if (normal.is_array()) shape.Set("normal", normal);
    if (normal.string() == "x") shape.Set("normal", std::array{1, 0, 0});
    if (normal.string() == "z") shape.Set("normal", std::array{0, 0, 1});
  } else if (kind == "box") {
    Json size;
    for (const Json& half : theirs["half_dimensions"].items()) size.Push(Doubled(half));
    shape.Set("type", kind);
    Carry(shape, "size", Or(size, 0), 1);
  } else if (kind == "entity_aabb") {
    shape.Set("type", "hostBox");
  }
  if (surface) shape.Set("surface", true);
}

Json ReadShape(const Import& in, Json& init) {
  std::string_view kind =
      Choose(in, {"emitter_shape_sphere", "emitter_shape_box", "emitter_shape_disc",
                  "emitter_shape_entity_aabb", "emitter_shape_custom", "emitter_shape_point"});
  const Json& theirs = in[kind];
  if (!kind.empty()) kind.remove_prefix(std::string_view("emitter_shape_").size());
  Json shape;
  ReadShapeSize(kind, theirs, shape);
  Carry(shape, "offset", theirs["offset"], 0);

  const Json& speed = in["particle_initial_speed"];
  const Json& direction = theirs["direction"];
  Carry(init, speed.is_array() ? "velocity" : "speed", speed, 0);
  if (direction.string() == "inwards") init.Set("direction", "in");
  if (direction.is_array()) init.Set("direction", direction);
  if (direction.is_null() && kind == "custom" && init.Has("speed")) {
    init.Set("direction", std::array{0, 0, 0});
  }
  if (init.Has("velocity") && init.Has("direction")) {
    in.Warn(direction.span(),
            "an initial speed of three values is taken as the velocity, so the "
            "shape's direction does not steer it");
  }
  return shape;
}

Json ReadMotion(const Import& in, Json& init) {
  const Json& dynamic = in["particle_motion_dynamic"];
  const Json& parametric = in["particle_motion_parametric"];
  Json motion;
  Carry(motion, "acceleration", dynamic["linear_acceleration"], 0);
  Carry(motion, "drag", dynamic["linear_drag_coefficient"], 0);
  Carry(motion, "position", parametric["relative_position"]);
  // It is the dynamic component that applies a speed or a spin.
  if (dynamic.is_null() && !motion.Has("position") && (init.Has("speed") || init.Has("velocity"))) {
    motion.Set("speedScale", 0);
  }
  Carry(init, "angle", in["particle_initial_spin"]["rotation"], 0);
  Carry(motion, "angle", parametric["rotation"], 0);
  if (!dynamic.is_null() && !motion.Has("angle")) {
    Carry(init, "spin", in["particle_initial_spin"]["rotation_rate"], 0);
    Carry(motion, "spinAcceleration", dynamic["rotation_acceleration"], 0);
    Carry(motion, "spinDrag", dynamic["rotation_drag_coefficient"], 0);
  }
  return motion;
}

Json ReadCollision(const Json& theirs) {
  Json collide = ObjectAt(theirs);
  Carry(collide, "enabled", theirs["enabled"], 1);
  Carry(collide, "radius", theirs["collision_radius"], 0.05);
  Carry(collide, "bounce", theirs["coefficient_of_restitution"], 0);
  Carry(collide, "slideDrag", theirs["collision_drag"], 0);
  if (theirs["expire_on_contact"].boolean()) collide.Set("kill", true);
  return collide;
}

/// The one medium that stands for a list of blocks.
Json ReadMedium(const Import& in, const Json& blocks) {
  std::vector<std::string> media;
  std::set<std::string> seen;
  for (const Json& block : blocks.items()) {
    std::string name = ToLower(block.string());
    if (name.starts_with(kNamespace)) name.erase(0, kNamespace.size());
    if (name == "flowing_water" || name == "bubble_column") name = "water";
    if (name == "flowing_lava") name = "lava";
    if (seen.insert(name).second) media.push_back(std::move(name));
  }
  if (media.empty()) return {};
  const auto air = std::ranges::find(media, "air");
  const std::string& medium = air != media.end() ? *air : media.front();
  if (medium != "air" || media.size() > 1) {
    in.Warn(blocks.span(),
            fmt::format("this list of blocks becomes the one medium {}, which the game defines",
                        Quote(medium)));
  }
  return medium;
}

Json ReadKill(const Import& in) {
  Json kill;
  Carry(kill, "when", in["particle_lifetime_expression"]["expiration_expression"], 0);
  Carry(kill, "plane", in["particle_kill_plane"], 0);
  Carry(kill, "inside", ReadMedium(in, in["particle_expire_if_in_blocks"]));
  Carry(kill, "outside", ReadMedium(in, in["particle_expire_if_not_in_blocks"]));
  return kill;
}

/// Whether anything but the particle's appearance reads what `script` assigns.
bool SteersSimulation(const Import& in, const ScriptUse& script) {
  const auto reads = [&](const Json& value) {
    return std::ranges::any_of(VariablesIn(value), [&](const std::string& name) {
      return script.assigned.contains(name);
    });
  };
  return reads(in.effect["curves"]) || reads(in.effect["events"]) ||
         reads(in["particle_initialization"]["per_update_expression"]) ||
         std::ranges::any_of(in.effect["components"].members(), [&](const JsonMember& component) {
           return component.key != "particle_initialization" &&
                  !component.key.starts_with("particle_appearance") && reads(component.value);
         });
}

Json ReadVars(const Import& in) {
  Json vars;
  Carry(vars, "emitterStart", in["emitter_initialization"]["creation_expression"], 0);
  Carry(vars, "emitterStep", in["emitter_initialization"]["per_update_expression"], 0);

  // In Bedrock what is assigned for drawing is kept, and here only what a step assigns.
  Json step = in["particle_initialization"]["per_update_expression"];
  const Json& render = in["particle_initialization"]["per_render_expression"];
  const ScriptUse drawing(render.string());
  if (drawing.Accumulates() || (render.is_string() && SteersSimulation(in, drawing))) {
    step = step.is_null()
               ? render
               : Json(AsStatements(step.string()) + " " + render.string()).At(step.span());
  }
  // A newborn has taken no step, and would otherwise be placed and drawn without these values.
  const ScriptUse stepping(step.string());
  const bool can_run_at_birth = std::ranges::none_of(stepping.needed, [&](const std::string& name) {
    return name == "particle_lifetime" || in.effect["curves"].Has(name);
  });
  if (can_run_at_birth && !stepping.Accumulates()) Carry(vars, "birth", step, 0);
  Carry(vars, "step", step, 0);
  if (!drawing.Accumulates()) Carry(vars, "draw", render, 0);
  return vars;
}

Json ReadEmitter(const Import& in) {
  Json init;
  const Json& lifetime = in["particle_lifetime_expression"]["max_lifetime"];
  Carry(init, "lifetime",
        lifetime.is_string() || lifetime.number() != 0 ? lifetime : kUnlimitedLifetime, 1);
  const Json clock = ReadClock(in);
  Json emitter = Object{{"name", EmitterName(in.effect)}};
  SetUnlessEmpty(emitter, "clock", clock);
  SetUnlessEmpty(emitter, "spawn", ReadSpawn(in, clock));
  SetUnlessEmpty(emitter, "vars", ReadVars(in));
  SetUnlessEmpty(emitter, "shape", ReadShape(in, init));
  Json motion = ReadMotion(in, init);
  Json look = ReadLook(in, init);
  SetUnlessEmpty(emitter, "init", std::move(init));
  SetUnlessEmpty(emitter, "motion", std::move(motion));
  const Json& collision = in["particle_motion_collision"];
  if (!collision.is_null()) emitter.Set("collide", ReadCollision(collision));
  SetUnlessEmpty(emitter, "kill", ReadKill(in));
  SetUnlessEmpty(emitter, "look", std::move(look));
  SetUnlessEmpty(emitter, "events", ReadTriggers(in));
  return emitter;
}

Json ReadParams(const Import& in, const GameInputs& inputs) {
  for (const auto& [name, place] : inputs.unset) {
    in.Warn(place, fmt::format("{} comes from the game, and is 0 until it is set", Quote(name)));
  }
  Json params;
  for (const auto& [name, initial] : inputs.params) Append(params, name, initial);
  return params;
}

/// The part of the stage without which the effect makes no sense.
Json ChoosePreview(const Json& emitter) {
  if (emitter["kill"]["outside"].string() == "water") {
    return Object{{"stage", Json::Array{"water"}}, {"height", -1}};
  }
  if (emitter.Has("collide")) return Object{{"stage", Json::Array{"ground"}}, {"height", 1}};
  return {};
}

}  // namespace

void Import::Warn(const Span& place, std::string message) const {
  context.diagnostics().Warning(place, std::move(message));
}

void Carry(Json& module, std::string_view key, const Json& value, std::optional<double> usual) {
  const auto is_usual = [&](const Json& item) { return usual && item.ToNumber() == usual; };
  if (value.is_null() || is_usual(value)) return;
  if (!value.is_array() || !std::ranges::all_of(value.items(), is_usual)) module.Set(key, value);
}

void SetUnlessEmpty(Json& object, std::string_view key, Json value) {
  if (!value.members().empty() || !value.items().empty()) object.Set(key, std::move(value));
}

Json Or(const Json& value, Json otherwise) {
  if (value.is_null()) return otherwise;
  return value;
}

std::optional<double> NumberOfKey(const JsonMember& member, const Import& in) {
  const std::optional<double> number = ParseNumber(member.key);
  if (!number) {
    in.context.diagnostics().Error(member.key_span,
                                   "this key must be a number, not " + Quote(member.key));
  }
  return number;
}

std::string EmitterName(const Json& effect) {
  const std::string& identifier = effect["description"]["identifier"].string();
  const std::string name = identifier.substr(identifier.find(':') + 1);
  return name.empty() ? "particles" : name;
}

bool IsManual(const Json& effect) {
  const Json& components = effect["components"];
  return components.Has("emitter_rate_manual") && !components.Has("emitter_rate_steady") &&
         !components.Has("emitter_rate_instant");
}

bool Recognize(const Json& content) {
  const Json& effect = content["particle_effect"];
  return effect.Has("description") || effect.Has("components");
}

std::optional<Json> Read(const std::filesystem::path& path, LoadContext& context) {
  std::optional<Json> file = context.ReadJson(path, DuplicateKeys::kAllow);
  if (!file) return std::nullopt;
  std::optional<Json> effect = CheckParticleFile(std::move(*file), context.diagnostics());
  if (!effect) return std::nullopt;
  const GameInputs inputs = AdoptVariables(*effect);
  Import in{*effect, context, {path, context}};

  Json ours = ObjectAt(*effect);
  ours.Set("version", 1);
  SetUnlessEmpty(ours, "params", ReadParams(in, inputs));
  SetUnlessEmpty(ours, "curves", ReadCurves(in));
  SetUnlessEmpty(ours, "events", ReadActions(in));
  ours.Set("emitters", Json::Array{ReadEmitter(in)});
  SetUnlessEmpty(ours, "preview", ChoosePreview(ours["emitters"][0]));
  InheritSpans(ours);
  return ours;
}

}  // namespace emberbox::converters::bedrock_particle
