#include <algorithm>
#include <cmath>

#include "compile/builtins.h"
#include "compile/modules.h"
#include "compile/shapes.h"
#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/random.h"

namespace emberbox::fx {
namespace {

/// A direction in the emitter's frame, as the particles measure it.
Node3 Turned(Pass& pass, const Node3& direction) {
  return pass.build().out.local ? direction : pass.ToWorld(direction);
}

Node3 FromCentre(const Fields& force) {
  Pass& pass = force.pass();
  return pass.Get3("position") - (pass.EmitterPosition() + Turned(pass, force.Vector("position")));
}

Node Falloff(const Fields& force, const Node3& away) {
  return force.Has("radius") ? Clamp(1 - Length(away) / Max(force.Number("radius"), 1e-6F), 0, 1)
                             : force.pass().Constant(1);
}

Node3 Attractor(const Fields& force) {
  const Node3 away = FromCentre(force);
  return UnitOr(away, force.pass().Constant3(0, 0, 0)) *
         (-force.Number("strength") * Falloff(force, away));
}

Node3 Vortex(const Fields& force) {
  Pass& pass = force.pass();
  const Node3 usual =
      pass.build().system.flat() ? pass.Constant3(0, 0, 1) : pass.Constant3(0, 1, 0);
  const Node3 axis = UnitOr(Turned(pass, force.Has("axis") ? force.Vector("axis") : usual), usual);
  const Node3 offset = FromCentre(force);
  const Node3 away = offset - axis * Dot(offset, axis);
  const Node3 outward = UnitOr(away, pass.Constant3(0, 0, 0));
  return (Cross(axis, outward) * force.Number("strength") - outward * force.Number("pull")) *
         Falloff(force, away);
}

Node3 Wind(const Fields& force) {
  // Any more in one step would overshoot the wind's own velocity.
  const Node rate = Min(force.Number("strength"), force.pass().build().tick_rate());
  return (force.Vector("velocity") - force.pass().Get3("velocity")) * rate;
}

/// A sum of plane waves, each of which moves at right angles to the way that it varies. That makes
/// it the curl of a smooth field, with no divergence, for one cosine a wave.
Node3 Curl(const Fields& force) {
  constexpr int kWaves = 8;
  constexpr float kGoldenAngle = 137.50776F;
  Pass& pass = force.pass();
  const bool flat = pass.build().system.flat();
  const Node3 place = pass.Get3("position") * (180 / force.Number("scale"));
  const Node time = ReadBuiltin(pass, "emitter_age") * force.Number("speed") * 360;
  Node3 sum = pass.Constant3(0, 0, 0);
  for (int wave = 0; wave < kWaves; ++wave) {
    const auto draw = [&](std::uint32_t which) {
      return random::Uniform(random::Hash(force.Site("waves"), wave), random::Mix(which));
    };
    const auto index = static_cast<float>(wave);
    const float z = flat ? 0 : (index + 0.5F) / kWaves;
    const float ring = std::sqrt(1 - z * z);
    const float x = CosDegrees(index * kGoldenAngle);
    const float y = SinDegrees(index * kGoldenAngle);
    const Node3 way = pass.Constant3(x * ring, y * ring, z);
    const Node3 level = pass.Constant3(-y, x, 0);
    const float roll = flat ? 0 : index * 75;
    const Node3 swing = level * CosDegrees(roll) + Cross(way, level) * SinDegrees(roll);
    const Node phase =
        Dot(place, way * (0.6F + draw(1))) + time * (draw(2) * 2 - 1) + draw(3) * 360;
    sum = sum + swing * Cos(phase);
  }
  // Each cosine has a mean square of a half.
  return sum * (force.Number("strength") / std::sqrt(kWaves / 2.0F));
}

struct Kind {
  std::string_view type;
  Node3 (*build)(const Fields&);
  std::array<std::string_view, 4> fields;
};

constexpr std::array<Kind, 4> kKinds{{{"attractor", Attractor, {"position", "radius"}},
                                      {"vortex", Vortex, {"position", "radius", "axis", "pull"}},
                                      {"wind", Wind, {"velocity"}},
                                      {"curl", Curl, {"scale", "speed"}}}};

}  // namespace

Node3 SumForces(const Fields& motion) {
  Node3 sum = motion.pass().Constant3(0, 0, 0);
  for (const Fields& force : motion.Children("forces")) {
    const Kind& kind = *std::ranges::find(kKinds, force["type"].string(), &Kind::type);
    for (const JsonMember& member : force.record().json().members()) {
      const bool used = member.key == "type" || member.key == "strength" ||
                        std::ranges::count(kind.fields, member.key) > 0;
      if (!used) force.WarnIfGiven(member.key, "on a force of type " + force["type"].string());
    }
    sum = sum + kind.build(force);
  }
  return sum;
}

}  // namespace emberbox::fx
