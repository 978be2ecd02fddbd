// `motion`, `collide` and `kill`.

#include <algorithm>

#include "bedrock_particle/part.h"
#include "bedrock_particle/particle_format.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bedrock_particle {
namespace {

constexpr std::string_view kDynamic = "particle_motion_dynamic";
constexpr std::string_view kParametric = "particle_motion_parametric";
constexpr double kLargestRadius = 0.5;

/// Bedrock slows all axes alike.
Term OneForAll(Part& part, const Json& value) {
  const Term3 each = part.values.Factors3(value, When::kStep);
  const bool flat = part.values.system().flat();
  if (each[0].text() == each[1].text() && (flat || each[0].text() == each[2].text()))
    return each[0];
  part.Lose(value, "slowing each axis differently", "the mean is used");
  return flat ? (each[0] + each[1]) / 2 : (each[0] + each[1] + each[2]) / 3;
}

void WriteForces(Part& part, const Fields& motion) {
  Values& values = part.values;
  const Term3 steady = values.Vector(motion["acceleration"], When::kStep);
  Term3 acceleration = steady + values.Vector(motion["jitter"], When::kFresh);
  const double tick_rate = (*values.system().json)["tickRate"].number(60);
  Term drag = OneForAll(part, motion["drag"]);
  for (const Json& json : motion["forces"].items()) {
    // The others need a particle's position, which Molang is not told.
    if (json["type"].string() != "wind") {
      part.Lose(json, "a force of type " + Quote(json["type"].string()));
      continue;
    }
    // Wind is drag, and the acceleration that balances it at the wind's own velocity.
    const Fields wind = values.ledger().Open(json, "Force");
    wind.Skip({"type"});
    const Term rate = Term::Call("min", {values.Number(wind["strength"], When::kStep), tick_rate});
    acceleration = acceleration + values.Vector(wind["velocity"], When::kStep) * rate;
    drag = drag + rate;
  }
  Json& dynamic = part[kDynamic];
  if (!IsZero(acceleration)) dynamic.Set("linear_acceleration", values.sheet().Write(acceleration));
  const Term damping = OneForAll(part, motion["damping"]);
  if (!damping.Is(1)) part.Lose(motion["damping"], "damping by the step", "it becomes drag");
  drag = drag + (1 - damping) * tick_rate;
  part.Set(kDynamic, "linear_drag_coefficient", drag);
  if (!drag.Is(0)) {
    part.speed = part.speed * Term::Call("exp", {Term::Of("v.particle_age") * (0 - drag)});
  }
}

void WriteTurning(Part& part, const Fields& motion) {
  Values& values = part.values;
  if (motion.Has("angle")) {
    part[kParametric].Set("rotation",
                          values.sheet().Write(values.Number(motion["angle"], When::kStep)));
  } else if (motion.Has("spin")) {
    const Term spin = values.Number(motion["spin"], When::kStep);
    if (!spin.constant())
      part.Lose(motion["spin"], "setting the spin on each step", "its first value holds");
    part["particle_initial_spin"].Set(
        "rotation_rate", values.sheet().Write(values.Number(motion["spin"], When::kBirth)));
  } else {
    part.Set(kDynamic, "rotation_acceleration",
             values.Number(motion["spinAcceleration"], When::kStep));
    part.Set(kDynamic, "rotation_drag_coefficient", values.Number(motion["spinDrag"], When::kStep));
  }
}

void WriteCollision(Part& part, const Fields& collide) {
  constexpr std::string_view kCollision = "particle_motion_collision";
  Values& values = part.values;
  const Term enabled = values.Number(collide["enabled"], When::kStep);
  if (enabled.Is(0)) {
    return collide.Skip(
        {"radius", "bounce", "reflect", "groundFriction", "slideDrag", "kill", "objects"});
  }
  if (!enabled.constant()) part.Set(kCollision, "enabled", enabled);
  const double radius = values.Fixed(collide, "radius", When::kStep);
  if (radius > kLargestRadius) part.Lose(collide["radius"], "a radius over 0.5", "it is 0.5");
  part[kCollision].Set("collision_radius", Term(std::min(radius, kLargestRadius)).ToJson());
  part.Set(kCollision, "coefficient_of_restitution", values.Fixed(collide, "bounce", When::kStep));
  part.Set(kCollision, "collision_drag", values.Fixed(collide, "slideDrag", When::kStep));
  if (collide["kill"].boolean()) part[kCollision].Set("expire_on_contact", true);
}

void WriteMedium(Part& part, std::string_view component, const std::string& medium) {
  if (medium.empty()) return;
  const bool has_namespace = medium.find(':') != std::string::npos;
  Json& blocks = part[component];
  blocks.Push(has_namespace ? medium : std::string(kNamespace) + medium);
  if (medium == "water" || medium == "lava")
    blocks.Push(std::string(kNamespace) + "flowing_" + medium);
}

void WriteKill(Part& part, const Fields& kill) {
  part.Set("particle_lifetime_expression", "expiration_expression",
           part.values.Number(kill["when"], When::kStep));
  for (const Json& factor : kill["plane"].items()) {
    part["particle_kill_plane"].Push(
        part.values.sheet().Write(part.values.Number(factor, When::kStep)));
  }
  WriteMedium(part, "particle_expire_if_in_blocks", kill["inside"].string());
  WriteMedium(part, "particle_expire_if_not_in_blocks", kill["outside"].string());
}

}  // namespace

void WriteMotion(Part& part) {
  const Fields motion = part.emitter.Child("motion");
  const bool spins = part.emitter.json()["init"].Has("spin") || motion.Has("spin");
  if (motion.Has("position")) {
    motion.Skip({"acceleration", "forces", "frame", "drag", "jitter", "damping", "speedScale",
                 "integrator"});
    part[kParametric].Set("relative_position", part.values.sheet().Write(part.values.Vector(
                                                   motion["position"], When::kStep)));
    if (spins) part[kDynamic] = Json::Object();
  } else if (motion.json()["speedScale"] == Json(0) && motion.json().members().size() == 1 &&
             !spins) {
    motion.Skip({"speedScale"});  // With no motion component, a particle stands still.
  } else {
    WriteForces(part, motion);
  }
  WriteTurning(part, motion);
  if (part.emitter.Has("collide")) WriteCollision(part, part.emitter.Child("collide"));
  WriteKill(part, part.emitter.Child("kill"));
}

}  // namespace emberbox::converters::bedrock_particle
