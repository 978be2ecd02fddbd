#include "compile/builtins.h"

#include <fmt/core.h>

#include <functional>
#include <map>

#include "compile/pass.h"
#include "emberbox/internal/random.h"

namespace emberbox::fx {
namespace {

using Reader = std::function<std::optional<Node>(Pass&)>;
using Builtins = std::map<std::string, Reader, std::less<>>;

Reader Attribute(const std::string& name) {
  return [name](Pass& pass) { return pass.Find(name); };
}

Reader Column(Table table, std::uint32_t column) {
  return [=](Pass& pass) { return pass.graph().LoadFinite(SlotId(table, column)); };
}

/// `formula`, once the particle has `attribute`.
Reader Given(const std::string& attribute, const std::function<Node(Pass&)>& formula) {
  return [=](Pass& pass) {
    return pass.Find(attribute) ? std::optional(formula(pass)) : std::nullopt;
  };
}

Node Age(Pass& pass) { return pass.Get("ticks") / pass.build().tick_rate(); }
Node Sky(Pass& pass) { return pass.Load(Table::kScratch, scratch::kSky); }
Node BlockLight(Pass& pass) { return pass.Load(Table::kScratch, scratch::kBlockLight); }

/// As a loop begins, the pass has a newer value than the column.
Node Duration(Pass& pass) {
  return pass.Find("duration").value_or(pass.Load(Table::kEmitter, emitter::kDuration));
}

void AddParticleBuiltins(Builtins& all) {
  all["particle_age"] = Given("ticks", Age);
  all["particle_lifetime"] = Attribute("lifetime");
  all["particle_life"] = [](Pass& pass) -> std::optional<Node> {
    if (pass.Find("lifetime"))
      return pass.Get("ticks") / (pass.Get("lifetime") * pass.build().tick_rate());
    return pass.Find("ticks");  // Birth has only begun, so this is 0.
  };
  all["particle_index"] = Given("ticks", [](Pass& pass) {
    return Apply(vm::Op::kToFloat, pass.Load(Table::kParticle, particle::kIndex));
  });
  for (const char channel : {'r', 'g', 'b', 'a'}) {
    const std::string name = fmt::format("surface_color.{}", channel);
    all[name] = Attribute(name);
  }
  all["particle_size"] = Attribute("width");
  all["particle_speed"] = Given("velocity.x", [](Pass& p) { return Length(p.Get3("velocity")); });
  all["particle_birth_time"] = Attribute("birth_time");
  all["particle_birth_progress"] = Attribute("birth_progress");
  all["particle_on_ground"] = all["on_ground"] = Attribute("on_ground");
  all["particle_sky_light"] = Given("ticks", Sky);
  all["particle_block_light"] = Given("ticks", BlockLight);
  all["particle_light"] = Given("ticks", [](Pass& p) { return Max(Sky(p), BlockLight(p)); });
  all["camera_distance"] = Given("from_eye.x", [](Pass& p) { return Length(p.Get3("from_eye")); });
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    const std::string suffix = fmt::format(".{}", "xyz"[axis]);
    all["particle_position" + suffix] = Given("position.x", [axis](Pass& pass) {
      return pass.Get3("position")[axis] - pass.EmitterPosition()[axis];
    });
    for (const char* name : {"velocity", "birth_position", "birth_velocity"}) {
      all["particle_" + (name + suffix)] = Attribute(name + suffix);
    }
    all["emitter_velocity" + suffix] = Column(Table::kInstance, instance::kVelocity + axis);
  }
}

Builtins MakeBuiltins() {
  Builtins all;
  AddParticleBuiltins(all);
  all["emitter_age"] = Column(Table::kEmitter, emitter::kAge);
  all["emitter_lifetime"] = Duration;
  all["emitter_loop"] = Column(Table::kEmitter, emitter::kLoop);
  all["emitter_progress"] = [](Pass& pass) {
    return Clamp(pass.Load(Table::kEmitter, emitter::kAge) / Duration(pass), 0, 1);
  };
  all["entity_scale"] = Column(Table::kInstance, instance::kScale);
  all["delta_time"] = [](Pass& pass) { return pass.Constant(pass.dt()); };
  for (int i = 1; i <= 4; ++i) {
    const std::string own = fmt::format("random_{}", i);
    const std::uint32_t site = random::HashName(own);
    all["particle_" + own] = Attribute(own);
    all[fmt::format("emitter_random_{}", i)] = [site](Pass& pass) {
      return Random(pass.Load(Table::kEmitter, emitter::kLoopKey), site);
    };
  }
  return all;
}

const Builtins& AllBuiltins() {
  static const Builtins kAll = MakeBuiltins();
  return kAll;
}

}  // namespace

bool IsBuiltin(std::string_view name) { return AllBuiltins().contains(name); }

std::vector<std::string> BuiltinNames() { return KeysOf(AllBuiltins()); }

Node ReadBuiltin(Pass& pass, const std::string& name) {
  if (const std::optional<Node> value = AllBuiltins().at(name)(pass)) return *value;
  const char* reason = "the particle does not have it yet at this point of its birth";
  if (pass.phase() == Phase::kClock) reason = "this field belongs to the emitter, not a particle";
  if (name == "camera_distance") reason = "the camera can only change how particles look";
  pass.build().diagnostics().Warning(pass.place,
                                     fmt::format("v.{} reads as 0 here: {}", name, reason));
  return pass.Constant(0);
}

}  // namespace emberbox::fx
