#include "compile/builtins.h"
#include "compile/events.h"
#include "compile/modules.h"
#include "compile/shapes.h"
#include "emberbox/internal/random.h"

namespace emberbox::fx {
namespace {

void StartAttributes(Pass& pass) {
  EmitterBuild& build = pass.build();
  pass.Set("key", Hash(pass.Load(Table::kEmitter, emitter::kKey),
                       pass.Load(Table::kParticle, particle::kIndex)));
  // A column is quicker to read than a number is to draw again.
  for (const char* name : {"random_1", "random_2", "random_3", "random_4"})
    pass.Set(name, Random(pass.Get("key"), random::HashName(name)));
  pass.Set("ticks", pass.Constant(0));
  pass.Set("on_ground", pass.Constant(0));
  pass.Set("depth", pass.Load(Table::kScratch, scratch::kDepth));
  const Node early = pass.Load(Table::kScratch, scratch::kPartial) * pass.dt();
  const Node time = Max(ReadBuiltin(pass, "emitter_age") - early, 0);
  pass.Set("birth_time", time);
  pass.Set("birth_progress", Clamp(time / ReadBuiltin(pass, "emitter_lifetime"), 0, 1));
  pass.Set3("origin", pass.Load3(Table::kScratch, scratch::kOrigin));
  for (std::uint32_t row = 0; row < 3; ++row) {
    pass.Set3("frame" + std::to_string(row),
              pass.Load3(Table::kInstance, instance::kRotation + 3 * row));
  }

  const bool on_surface = build.definition.Child("shape")["type"].string() == "surface";
  std::uint32_t input = scratch::kSurfaceColor;
  for (const char* name :
       {"color.r", "color.g", "color.b", "color.a", "u", "v", "texel_u", "texel_v"}) {
    pass.Set(std::string("surface_") + name,
             on_surface ? pass.Load(Table::kScratch, input++) : pass.Constant(1));
  }

  for (const std::string& name : build.particle_variables) {
    pass.Set(VariableAttribute(name), pass.ReadShared(name));
  }
  std::uint32_t column = scratch::kArguments;
  for (const std::string& name : build.system.arguments[build.index]) {
    if (column == scratch::kArguments + kMaxArguments) break;  // The action has the error.
    const Node given = pass.Load(Table::kScratch, column++);
    pass.Set(VariableAttribute(name), Select(Equal(given, given), given, pass.ReadShared(name)));
  }
}

Node3 Direction(const Fields& init, const Node3& outward) {
  const std::string& named = init["direction"].string();
  Node3 direction = outward;
  if (named == "in") {
    direction = outward * -1;
  } else if (named == "random") {
    direction = RandomDirection(init, "direction");
  } else if (named != "out") {
    direction = UnitOr(init.Vector("direction"), init.pass().Constant3(0, 0, 0));
  }
  const Node spread = init.Number("spread");
  return spread.Is(0) ? direction : RandomDirection(init, "spread", direction, spread);
}

/// The velocity that `aim` adds to a particle at `position`. It may shorten the particle's life.
Node3 Aim(const Fields& aim, const Node3& position) {
  Pass& pass = aim.pass();
  const stored::EmitterT& out = pass.build().out;
  Node3 origin = pass.EmitterPosition();
  if (aim.Has("object")) origin = pass.Load3(Table::kEmitter, out.objects.front().column());
  Node3 way = origin + aim.Vector("origin") - position;

  const std::string& type = aim["type"].string();
  if (type == "point") {
    aim.WarnIfGiven("direction", "on a point");
    aim.WarnIfGiven("directionObject", "on a point");
  } else {
    Node3 direction = aim.Vector("direction");
    if (aim.Has("directionObject")) {
      const auto row = [&](std::uint32_t r) {
        return pass.Load3(Table::kEmitter, out.objects.back().column() + 3 + 3 * r);
      };
      direction = {Dot(row(0), direction), Dot(row(1), direction), Dot(row(2), direction)};
    }
    direction = UnitOr(direction, pass.Constant3(0, 0, 0));
    const Node3 along = direction * Dot(way, direction);
    way = type == "line" ? way - along : along;
  }
  const Node strength = aim.Number("strength");
  if (aim["kill"].boolean()) {
    const Node lifetime = pass.Get("lifetime");
    const Node arrives = And(strength > 0, Dot(way, way) > 0);
    pass.Set("lifetime", Min(lifetime, Select(arrives, 1 / strength, lifetime)));
  }
  return way * strength;
}

void Launch(Pass& pass) {
  const Fields init(pass, "init");
  pass.Set("lifetime", init.Number("lifetime"));
  const Node2 size = init.Factors2("size");
  pass.Set("width", size[0]);
  if (!size[1].SameAs(size[0])) pass.Set("height", size[1]);

  const bool local = pass.build().out.local;
  const ShapePoint point = SampleShape(Fields(pass, "shape"));
  const Node3 offset = local ? point.position : pass.ToWorld(point.position);
  pass.Set3("birth_position", offset);
  const Node3 position = pass.Get3("origin") + offset;

  const Node3 direction = Direction(init, point.outward);
  const Node3 own = direction * init.Number("speed") + init.Vector("velocity");
  const Node3 added = pass.Load3(Table::kInstance, instance::kAddedVelocity) +
                      pass.Load3(Table::kInstance, instance::kVelocity) *
                          Fields(pass, "clock").Number("inheritVelocity");
  Node3 velocity = local ? own + pass.FromWorld(added) : pass.ToWorld(own) + added;
  velocity = (velocity + pass.Load3(Table::kScratch, scratch::kBaseVelocity)) *
             pass.Load(Table::kInstance, instance::kPower);
  if (init.Has("aim")) velocity = velocity + Aim(init.Child("aim"), position);
  pass.Set3("birth_velocity", velocity);
  pass.Set3("velocity", velocity);
  pass.Set3("heading", UnitOr(velocity, local ? direction : pass.ToWorld(direction)));

  pass.Set("angle", init.Number("angle"));
  pass.Set("spin", init.Number("spin"));
  pass.Set3("position", position);
}

}  // namespace

void CompileBirth(Pass& pass) {
  EmitterBuild& build = pass.build();
  StartAttributes(pass);
  const Fields vars(pass, "vars");
  pass.Run(vars["birth"], vars.Site("birth"), pass.Constant(1));

  if (build.definition.Has("weather")) {
    LaunchDrop(pass);
  } else {
    Launch(pass);
  }
  PickSprite(pass);
  const Fields ribbon = Fields(pass, "look").Child("ribbon");
  if (ribbon.Has("across")) {
    const Node3 across = ribbon.Vector("across");
    pass.Set3("across",
              UnitOr(build.out.local ? across : pass.ToWorld(across), pass.Constant3(0, 1, 0)));
  }

  const Fields motion(pass, "motion");
  if (motion.Has("position"))
    pass.Set3("position", pass.Get3("origin") + motion.Vector("position"));
  pass.Set3("previous", pass.Get3("position"));
  for (int i = 0; i < TrailPoints(build.definition); ++i)
    pass.Set3(TrailPoint(i), pass.Get3("position"));
  pass.Set("previous_angle", motion.Has("angle") ? motion.Number("angle") : pass.Get("angle"));
  const stored::SpawnT& spawn = *build.out.spawn;
  const auto bears = [](const stored::Port& port) {
    return port.column() >= 0 || port.value() > 0;
  };
  const bool spreads = spawn.sub_step && (bears(*spawn.rate) || bears(*spawn.scatter));
  const Node partial = spreads ? pass.Load(Table::kScratch, scratch::kPartial) : pass.Constant(0);
  pass.Set("ticks", partial);
  Integrate(pass, partial * pass.dt());

  const Node stillborn = pass.Get("lifetime") <= ReadBuiltin(pass, "particle_age");
  build.out.stillborn = std::make_unique<stored::Port>(pass.Publish(stillborn));
  for (const Fields& event : EventsOf(pass)) {
    CompileEvent(event, Not(stillborn), build.out.birth_actions);
  }
}

}  // namespace emberbox::fx
