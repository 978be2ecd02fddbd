// The one mapping from Luanti's parameters to our emitters, for tables and packets alike.

#include <fmt/format.h>

#include <cmath>

#include "emberbox/internal/luanti_translation.h"
#include "luanti/sprites.h"
#include "luanti/values.h"

namespace emberbox::luanti {
namespace {

constexpr double kDefaultMax = 1000;
constexpr double kLargestMax = 1e6;

Json Zero3() { return Vec3{}; }

/// Luanti's sizes are in tenths of a metre. Dividing the decimal keeps 0.7 from becoming 0.0699.
float Metres(float size) { return static_cast<float>(Json(size).number() / 10); }

/// A spawner whose particles are like this one.
Spawner AsSpawner(const Particle& particle) {
  return {.pos = {{particle.pos, particle.pos}},
          .vel = {{particle.vel, particle.vel}},
          .acc = {{particle.acc, particle.acc}},
          .drag = {{particle.drag, particle.drag}},
          .jitter = {particle.jitter},
          .exptime = {{particle.exptime, particle.exptime}},
          .size = {{particle.size, particle.size}},
          .bounce = {particle.bounce},
          .traits = particle.traits};
}

/// A value that gives the nth particle `get(*particles[n])`.
template <typename Get>
Json ByIndex(std::span<const Particle* const> particles, const Get& get) {
  Json::Array keys;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    Json value = get(*particles[i]);
    if (i == 0 || value != keys.back()[1]) keys.emplace_back(Json::Array{i, std::move(value)});
  }
  if (keys.size() == 1) return keys[0][1];
  return Json::Object{
      {"curve", std::move(keys)}, {"input", "v.particle_index"}, {"interpolation", "step"}};
}

void Place(Json& value, const Span& outer) {
  if (value.span().source == nullptr) value.set_span(outer);
  if (value.is_array()) {
    for (Json& item : value.MutableItems()) Place(item, value.span());
  } else if (value.is_object()) {
    for (JsonMember& member : value.MutableMembers()) {
      Place(member.value, value.span());
      member.key_span = member.value.span();
    }
  }
}

}  // namespace

class Translation::EmitterWriter {
 public:
  /// The values that single particles do not share.
  struct Start {
    Json position;
    Json velocity;
    Json acceleration;
    Json lifetime;
    Json size;
  };

  EmitterWriter(Translation& effect, const Spawner& spawner, const Json& original)
      : effect_(effect),
        spawner_(spawner),
        original_(original),
        live_(effect.use_ == Use::kLive),
        suffix_(effect.emitters_.empty() ? "" : std::to_string(effect.emitters_.size() + 1)) {}

  void WriteSpawner() {
    emitter_.Set("name", "spawner" + suffix_);
    Schedule();
    if (!live_ && spawner_.attached != 0) {
      Warn("attached",
           "\"attached\" names an object of the game's; start the effect on that object");
    }
    Tween<Range<float>> size = spawner_.size;
    for (float* end : {&size.first.min, &size.first.max, &size.last.min, &size.last.max}) {
      *end = Metres(*end);
    }
    Write({Value(spawner_.pos, "pos"), Value(spawner_.vel, "vel"), Value(spawner_.acc, "acc"),
           Value(spawner_.exptime, "exptime"), Value(size, "size")},
          false);
  }

  void WriteParticles(std::span<const Particle* const> all) {
    emitter_.Set("name", "particle" + suffix_);
    const Json::Array bursts{Json::Object{{"count", all.size()}}};
    Json spawn = Json::Object{{"bursts", bursts}};
    if (static_cast<double>(all.size()) > kDefaultMax) spawn.Set("max", all.size());
    emitter_.Set("spawn", std::move(spawn));
    if (live_) {
      return Write({{},
                    {},
                    Json::Array{Param("ax"), Param("ay"), Param("az")},
                    Param("lifetime"),
                    Param("size")},
                   true);
    }
    Write({ByIndex(all, [](const Particle& p) { return Json(p.pos); }),
           ByIndex(all, [](const Particle& p) { return Json(p.vel); }),
           ByIndex(all, [](const Particle& p) { return Json(p.acc); }),
           ByIndex(all, [](const Particle& p) { return Json(p.exptime); }),
           ByIndex(all, [](const Particle& p) { return Json(Metres(p.size)); })},
          true);
  }

 private:
  void Warn(std::string_view key, std::string message) {
    effect_.diagnostics_->Warning(PlaceOf(original_, key), std::move(message));
  }

  Json Param(const std::string& name, Json declaration = 0) {
    effect_.params_.Set(name, std::move(declaration));
    return "v." + name;
  }

  /// A variable that each particle gets at birth.
  std::string AtBirth(const std::string& name, std::string_view expression) {
    const std::string statement = fmt::format("v.{} = {};", name, expression);
    if (birth_.find(statement) == std::string::npos)
      birth_ += (birth_.empty() ? "" : " ") + statement;
    return "v." + name;
  }

  /// Goes from `first` to `last` over the spawner's time, as of each particle's birth.
  template <typename T, typename End>
  Json Between(const End& first, const End& last, const Tween<T>& tween, const std::string& name) {
    if (first == last || spawner_.time <= 0) {
      return AsValue(tween.style == TweenStyle::kReverse ? last : first);
    }
    const auto span = static_cast<float>(Json(spawner_.time).number() + kTweenSlack);
    const std::string input = fmt::format("{}{}", kBirthInput, span);
    if (tween.style != TweenStyle::kFlicker) {
      return Paced(Line(AsValue(first), AsValue(last), input), tween);
    }
    // Both ends of a range share one flicker, drawn at birth even where it is read on every step.
    const std::string curve = name + "_tween" + suffix_;
    effect_.curves_.Set(curve, Paced(Line(0, 1, input), tween));
    return Line(AsValue(first), AsValue(last), AtBirth(name + "_share", "v." + curve));
  }

  Json Value(const Tween<Vec3>& tween, const std::string& name) {
    return Between(tween.first, tween.last, tween, name);
  }

  template <typename T>
  Json Value(const Tween<Range<T>>& tween, const std::string& name) {
    Json min = Between(tween.first.min, tween.last.min, tween, name);
    Json max = Between(tween.first.max, tween.last.max, tween, name);
    if (min == max) return min;
    Json range = Json::Object{{"min", std::move(min)}, {"max", std::move(max)}};
    SetUnless(range, "bias", tween.first.bias, 0);  // Luanti ignores the last frame's.
    return range;
  }

  void Schedule() {
    Json spawn;
    double most = spawner_.amount;
    if (spawner_.time > 0) {
      emitter_.Set("clock", Json::Object{{"duration", spawner_.time}});
      spawn.Set("scatter", spawner_.amount);
    } else {
      const int rate = spawner_.amount + 1;  // Luanti makes one trial too many.
      spawn = Json::Object{{"rate", rate}, {"random", true}};
      const Tween<Range<float>>& life = spawner_.exptime;
      const double longest =
          std::max({life.first.min, life.first.max, life.last.min, life.last.max});
      most = std::min(std::ceil(rate * (longest + kTweenSlack) * 1.25), kLargestMax);
    }
    if (most > kDefaultMax) spawn.Set("max", most);
    spawn.Set("subStep", false);
    emitter_.Set("spawn", std::move(spawn));
  }

  void Write(Start start, bool single) {
    const bool of_node = spawner_.traits.node != Traits::kNoNode;
    Json look = of_node ? NodeLook() : effect_.sprites_->Look(spawner_, single, original_);
    if (spawner_.traits.vertical) look.Set("facing", "lookAtUpright");
    Json light = Json::Object();
    SetUnless(light, "glow", std::min<int>(spawner_.traits.glow, 15), 0);
    look.Set("light", std::move(light));
    if (of_node && spawner_.size.first.max <= 0 && spawner_.size.last.max <= 0) {
      start.size = "v.patch / 64";
    }

    SetUnless(emitter_, "shape", Shape(std::move(start.position)));
    Json init;
    SetUnless(init, "lifetime", std::move(start.lifetime), 1);
    SetUnless(init, "velocity", std::move(start.velocity), Zero3());
    SetUnless(init, "aim", Aim());
    SetUnless(init, "size", start.size, 1);
    SetUnless(emitter_, "init", std::move(init));
    SetUnless(emitter_, "motion", Motion(std::move(start.acceleration)));
    if (spawner_.traits.collides) emitter_.Set("collide", Collide(start.size));
    emitter_.Set("look", std::move(look));
    if (!birth_.empty()) emitter_.Set("vars", Json::Object{{"birth", birth_}});
    effect_.emitters_.push_back(std::move(emitter_).At(original_.span()));
  }

  Json Shape(Json position) {
    Json shape;
    if (Json radius = Value(spawner_.radius, "radius"); radius != Zero3()) {
      shape = Json::Object{{"type", "sphere"}, {"radius", std::move(radius)}, {"surface", true}};
      if (!live_) {
        Warn("radius", "\"radius\" spreads births evenly over the sphere; Luanti favours X and Y");
      }
    }
    SetUnless(shape, "offset", std::move(position), Zero3());
    return shape;
  }

  Json Aim() {
    const Attractor& attract = spawner_.attract;
    if (attract.kind == Attractor::Kind::kNone) return {};
    Json aim = Json::Object();
    const bool is_point = attract.kind == Attractor::Kind::kPoint;
    if (!is_point) aim.Set("type", attract.kind == Attractor::Kind::kLine ? "line" : "plane");
    SetUnless(aim, "origin", Value(attract.origin, "origin"), Zero3());
    if (!is_point) aim.Set("direction", Value(attract.direction, "direction"));
    aim.Set("strength", Value(attract.strength, "strength"));
    SetUnless(aim, "kill", attract.kill, true);
    const bool turns = !is_point && attract.direction_object != 0;
    if (live_) {
      // The origin of an attached spawner's attractor does not move with it.
      if (attract.origin_object != 0 || spawner_.attached != 0) aim.Set("object", Param("origin"));
      if (turns) aim.Set("directionObject", Param("direction"));
    } else if (attract.origin_object != 0 || turns) {
      Warn("attract",
           "the attractor is attached to an object of the game's, and is measured from the emitter "
           "instead; \"object\" and \"directionObject\" of \"aim\" can name one");
    }
    return aim;
  }

  Json Motion(Json acceleration) {
    Json motion;
    if (acceleration != Zero3()) {
      motion.Set("acceleration", std::move(acceleration));
      if (spawner_.attached != 0) motion.Set("frame", "birth");
      motion.Set("integrator", "midpoint");
    }
    SetUnless(motion, "drag", Value(spawner_.drag, "drag"), Zero3());
    SetUnless(motion, "jitter", Value(spawner_.jitter, "jitter"), Zero3());
    return motion;
  }

  Json Collide(const Json& size) {
    Json collide;
    collide.Set("radius", size.is_number() ? Json(std::abs(size.real()) / 2)
                                           : Json("math.abs(v.particle_size) / 2"));
    if (Json bounce = Value(spawner_.bounce, "bounce"); bounce != Json(0)) {
      collide.Set("bounce", std::move(bounce));
      collide.Set("reflect", "largestAxis");
    }
    SetUnless(collide, "kill", spawner_.traits.dies_on_collision, false);
    SetUnless(collide, "objects", spawner_.traits.collides_with_objects, false);
    return collide;
  }

  Json NodeLook() {
    const Traits& traits = spawner_.traits;
    const std::string name = "node" + suffix_;
    Json tile;
    tile.Set("id",
             Param(name, Json::Object{{"default", 1}, {"help", "The game's id of the node."}}));
    SetUnless(tile, "data", live_ ? Param("param2") : Json(traits.param2), 0);
    const bool any_face = traits.node_tile < 1 || traits.node_tile > 6;
    tile.Set("face", any_face ? Json(AtBirth("face", "math.random_integer(0, 5)"))
                              : Json(traits.node_tile - 1));
    if (!live_) {
      Warn("node", fmt::format("\"node\" takes its image from the game; set the param \"{}\" to "
                               "its id there",
                               name));
    }
    return Json::Object{{"tile", std::move(tile)},
                        {"patch", AtBirth("patch", "math.random_integer(0, 8)") + " / 32"}};
  }

  Translation& effect_;
  const Spawner& spawner_;
  const Json& original_;
  bool live_;
  std::string suffix_;  // Tells this emitter's names from those of the others.
  std::string birth_;
  Json emitter_;
};

Particle KindOf(Particle particle) {
  particle.pos = particle.vel = particle.acc = {};
  particle.exptime = 1;
  particle.size = particle.size > 0 ? 1 : 0;  // Without one, a node's pieces have random sizes.
  return particle;
}

Translation::Translation(LoadContext& context, MediaFinder find_media, Use use)
    : diagnostics_(&context.diagnostics()),
      sprites_(std::make_unique<SpriteTranslator>(context, std::move(find_media))),
      use_(use) {}

Translation::~Translation() = default;

void Translation::AddSpawner(const Spawner& spawner, const Json& original) {
  EmitterWriter(*this, spawner, original).WriteSpawner();
}

void Translation::AddParticles(std::span<const Particle> particles, const Json& original) {
  std::map<Particle, std::size_t> places;
  std::vector<std::vector<const Particle*>> kinds;
  for (const Particle& particle : particles) {
    const std::size_t place = places.try_emplace(KindOf(particle), kinds.size()).first->second;
    if (place == kinds.size()) kinds.emplace_back();
    kinds[place].push_back(&particle);
  }
  for (const std::vector<const Particle*>& kind : kinds) {
    const Spawner shared = AsSpawner(*kind.front());
    EmitterWriter(*this, shared, original).WriteParticles(kind);
  }
}

Json Translation::Finish(const Span& place) && {
  Json effect = Json::Object{{"version", 1}};
  SetUnless(effect, "params", std::move(params_));
  SetUnless(effect, "curves", std::move(curves_));
  effect.Set("emitters", std::move(emitters_));
  Place(effect, place);
  return effect;
}

}  // namespace emberbox::luanti
