// Our effects as Luanti's spawners: one for each way in which each emitter bears particles.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "emberbox/internal/effect_io.h"
#include "export_job.h"
#include "luanti/export_birth.h"
#include "luanti/export_look.h"
#include "luanti/lua_writer.h"
#include "luanti/luanti.h"
#include "origin.h"
#include "weather_export.h"

namespace emberbox::luanti {
namespace {

constexpr float kBurstTime = 0.01F;  // A time of 0 would never end.
constexpr float kMostAmount = 65535;
constexpr float kMostAlive = 16000;  // A client draws no more of one material.
constexpr float kMostLifetime = 3600;
constexpr float kMostDrag = 30;  // Past twice the frame rate, a client's velocities overflow.
constexpr float kLargestCollider =
    4;  // Metres. A client visits each node in the box on each frame.
constexpr int kMostGlow = 14;

/// Particles a second where `time` is 0, and otherwise particles in all.
struct Schedule {
  float count = 0;
  float time = 0;
  bool follows_progress = false;
};

float Largest(const Tween<Range<float>>& value) {
  return std::max({value.first.min, value.first.max, value.last.min, value.last.max});
}

template <typename Change>
void EachNumber(Ranged& value, const Change& change) {
  for (Vec3* end : {&value.first.min, &value.first.max, &value.last.min, &value.last.max}) {
    for (float& number : *end) number = change(number);
  }
}

/// The first action within `json` that makes the emitter `name` bear.
const Json* FindEmit(const Json& json, const Json& name) {
  if (json["emit"] == name && !json.Has("effect")) return &json;
  for (const Json& item : json.items()) {
    if (const Json* found = FindEmit(item, name)) return found;
  }
  for (const JsonMember& member : json.members()) {
    if (const Json* found = FindEmit(member.value, name)) return found;
  }
  return nullptr;
}

bool NamesSurfaceColor(const Json& json) {
  return json.string() == "surface" || json.string().find(".surface_color.") != std::string::npos ||
         std::ranges::any_of(json.items(), NamesSurfaceColor) ||
         std::ranges::any_of(json.members(), [](const JsonMember& member) {
           return member.key != "type" && member.key != "name" && NamesSurfaceColor(member.value);
         });
}

class EmitterExporter {
 public:
  EmitterExporter(ValueExporter& values, ImageShelf& shelf) : values_(values), shelf_(shelf) {}

  [[nodiscard]] bool Bears() { return !Schedules().empty(); }

  /// With `on_request`, one that bears only when an event or the game asks does so at the start.
  void Export(bool on_request, std::vector<NamedSpawner>& out) {
    if (!values_.Field("look.visible").boolean(true)) {
      return values_.Warn("look.visible", "has no use for an unseen emitter, so it is left out");
    }
    std::vector<Schedule> schedules = Schedules();
    if (schedules.empty() && !on_request) {
      return values_.Warn("spawn", "has no events, so an emitter with no births is left out");
    }
    if (schedules.empty()) {
      values_.Warn("spawn", "has no events, so this emitter bears once, at the start");
      const Json* action = FindEmit(values_.probe().effect(), values_.Field("name"));
      const float count = action != nullptr ? values_.Number((*action)["count"], "spawn", 1) : 1;
      schedules.push_back({std::max(count, 1.0F), kBurstTime});
    }

    WarnOfFields();
    for (const Schedule& schedule : schedules) {
      values_.set_duration(schedule.follows_progress ? schedule.time : 0);
      Spawner spawner;
      spawner.exptime = FirstComponent(Held("init.lifetime", 1, 0, kMostLifetime));
      SetAmount(schedule, spawner);
      ExportBirth(values_, spawner);
      Move(spawner);
      Look(spawner);
      Collide(spawner);
      out.push_back({values_.Field("name").string(), std::move(spawner)});
    }
  }

 private:
  void Known(std::string_view path, std::initializer_list<std::string_view> handled) const {
    values_.WarnOfOthers(values_.Field(path), path, handled);
  }

  /// Whatever is not named here gets a warning, fields of later versions included.
  void WarnOfFields() const {
    Known("", {"name", "clock", "spawn", "shape", "init", "vars", "motion", "collide", "look"});
    Known("clock", {"duration", "loop", "sleep", "space"});
    Known("spawn", {"rate", "random", "bursts", "scatter", "max", "overflow", "subStep"});
    Known("init", {"lifetime", "speed", "direction", "spread", "velocity", "aim", "size"});
    Known("motion", {"acceleration", "forces", "frame", "drag", "jitter", "damping", "integrator"});
    Known("collide", {"enabled", "radius", "bounce", "reflect", "kill", "objects"});
    Known("look", {"visible", "size",    "color",  "alpha", "brightness", "texture", "tile",
                   "rect",    "texSize", "slot",   "sheet", "frames",     "patch",   "filter",
                   "wrap",    "blend",   "facing", "light", "sprites",    "sort"});
    Known("look.light", {"lit", "glow", "emissive"});
    if (values_.Field("look.sort").boolean()) values_.Warn("look.sort", "never sorts particles");
    if (NamesSurfaceColor(values_.emitter())) {
      values_.Warn("look.color", "cannot take the colour of a model's surface, so that is white");
    }
    if (values_.Field("clock.space").string() == "local") {
      values_.Warn("clock.space", "leaves particles behind when their emitter moves");
    }
  }

  float Number(std::string_view path, float otherwise) {
    return values_.Number(values_.Field(path), path, otherwise);
  }

  Ranged Held(std::string_view path, float otherwise, float least, float most) {
    Ranged value = values_.Value(path, otherwise, path.starts_with("motion"));
    EachNumber(value, [&](float number) { return Hold(path, number, least, most); });
    return value;
  }

  [[nodiscard]] float Hold(std::string_view path, float number, float least, float most) const {
    const float held = std::clamp(number, least, most);
    if (held != number) values_.Warn(path, fmt::format("is safe only from {} to {}", least, most));
    return held;
  }

  std::vector<Schedule> Schedules() {
    const bool timed = !values_.Field("clock.duration").is_null();
    const float duration = std::clamp(Number("clock.duration", 0), kBurstTime, 1e6F);
    const bool loops = timed && values_.Field("clock.loop").boolean();
    const float period = loops ? duration + std::max(Number("clock.sleep", 0), 0.0F) : 0;
    std::vector<Schedule> schedules;
    const auto add = [&](float count, float time, bool whole) {
      if (!(count > 0)) return;
      if (loops && (time < period || !whole)) {
        values_.Warn("clock.loop",
                     "cannot repeat a spawner, so births are steady at the mean rate");
      }
      schedules.push_back(loops ? Schedule{count / period} : Schedule{count, time, whole && timed});
    };
    const float rate = Number("spawn.rate", 0);
    add(timed ? rate * duration : rate, timed ? duration : 0, true);
    if (timed) add(Number("spawn.scatter", 0), duration, true);
    for (const Json& burst : values_.Field("spawn.bursts").items()) {
      const auto number = [&](const char* key, float otherwise) {
        return values_.Number(burst[key], "spawn.bursts", otherwise);
      };
      values_.WarnOfOthers(burst, "spawn.bursts", {"count", "time", "interval", "cycles"});
      if (number("time", 0) > 0)
        values_.Warn("spawn.bursts", "has no delays, so it starts at once");
      const float count = number("count", 1);
      const float interval = number("interval", 0);
      float firings = interval > 0 ? number("cycles", 1e9F) : 1;
      if (timed && interval > 0) firings = std::min(firings, std::ceil(duration / interval));
      if (firings <= 1) {
        add(count * firings, kBurstTime, false);
        continue;
      }
      values_.Warn("spawn.bursts", "cannot repeat a burst, so births are steady at the mean rate");
      const bool endless = firings >= 1e9F;
      add(endless ? count / interval : count * firings, endless ? 0 : firings * interval, false);
    }
    return schedules;
  }

  void SetAmount(const Schedule& schedule, Spawner& spawner) {
    const float life =
        std::max(spawner.exptime.first.min / 2 + spawner.exptime.first.max / 2, 0.01F);
    const float most = std::clamp(Number("spawn.max", 1000), 1.0F, kMostAlive);
    const float alive_share = schedule.time > 0 ? std::min(life / schedule.time, 1.0F) : life;
    float count = std::min(schedule.count, kMostAmount);
    if (count * alive_share > most * 1.001F || count != schedule.count) {
      count = std::min(most / alive_share, kMostAmount);
      values_.Warn("spawn.max",
                   fmt::format("cannot cap a spawner, so it bears fewer, to keep about "
                               "{:.0f} alive",
                               count * alive_share));
    }
    if (schedule.time == 0 && std::abs(std::max(std::round(count), 1.0F) - count) > 0.1F * count) {
      values_.Warn("spawn", "bears a whole number a second and at least 1, so the rate is rounded");
    }
    // An endless spawner bears one more a second than its amount.
    count = std::max(std::round(count), 1.0F) - (schedule.time == 0 ? 1.0F : 0.0F);
    spawner.amount = static_cast<std::uint16_t>(count);
    // A client reserves room for amount × lifetime / time.
    spawner.time =
        schedule.time > 0 ? std::max(schedule.time, std::floor(count * life / 1e4F) / 1e3F) : 0;
  }

  /// Wind is drag, and the acceleration that balances it at the wind's own velocity.
  void Blow(const Json& force, float tick_rate, Spawner& spawner) {
    constexpr std::string_view kPath = "motion.forces";
    if (force["type"].string() != "wind") {
      return values_.Warn(kPath, fmt::format(R"(has no force of type "{}", so it is left out)",
                                             force["type"].string()));
    }
    const float rate = std::min(values_.Number(force["strength"], kPath, 1), tick_rate);
    const Range<Vec3> wind = values_.Value(force["velocity"], kPath, 0, true).first;
    for (Range<Vec3>* frame : {&spawner.acc.first, &spawner.acc.last}) {
      for (std::size_t i = 0; i < 3; ++i) {
        frame->min[i] += wind.min[i] * rate;
        frame->max[i] += wind.max[i] * rate;
      }
    }
    EachNumber(spawner.drag, [&](float drag) { return drag + rate; });
  }

  void Move(Spawner& spawner) {
    spawner.acc = values_.Value("motion.acceleration", 0, true);
    spawner.jitter = values_.Value("motion.jitter", 0, true);
    spawner.drag = values_.Value("motion.drag", 0, true);
    // A factor for each of our steps is a drag at that rate.
    const Ranged damping = values_.Value("motion.damping", 1, true);
    const float tick_rate = values_.probe().effect()["tickRate"].real(60);
    for (Range<Vec3>* frame : {&spawner.drag.first, &spawner.drag.last}) {
      for (std::size_t i = 0; i < 3; ++i) {
        frame->min[i] += std::round((1 - damping.first.min[i]) * tick_rate * 1e4F) / 1e4F;
        frame->max[i] += std::round((1 - damping.first.max[i]) * tick_rate * 1e4F) / 1e4F;
      }
    }
    for (const Json& force : values_.Field("motion.forces").items())
      Blow(force, tick_rate, spawner);
    // A negative drag multiplies speed by e each 1 / -drag seconds.
    const float least = -10 / std::max(Largest(spawner.exptime), 1.0F);
    EachNumber(spawner.drag,
               [&](float drag) { return Hold("motion.drag", drag, least, kMostDrag); });
  }

  void Look(Spawner& spawner) {
    if (sprites_.empty()) sprites_ = ExportSprites(values_, spawner.exptime.first, shelf_);
    std::vector<Sprite> sprites = sprites_;
    Ranged size = Held("init.size", 1, 0, 1000);
    const float width = size.first.min[0] + size.first.max[0];
    const float height = size.first.min[1] + size.first.max[1];
    for (Sprite& sprite : sprites) {
      if (width == 0 || width == height) break;
      for (Vec2* scale : {&sprite.scale.first, &sprite.scale.last}) (*scale)[1] *= height / width;
    }
    EachNumber(size, [](float metres) { return static_cast<float>(Json(metres).number() * 10); });
    spawner.size = FirstComponent(size);
    Traits& traits = spawner.traits;
    traits.texture = sprites.size() > 1 ? Sprite{sprites.front().name} : sprites.front();
    if (sprites.size() > 1) spawner.texpool = std::move(sprites);

    const std::string& facing = values_.Field("look.facing").string();
    traits.vertical =
        facing.ends_with("Upright") || facing == "directionY" || facing == "lookAtDirection";
    if (!facing.empty() && facing != "view" && facing != "lookAt" && !facing.ends_with("Upright")) {
      values_.Warn("look.facing", "turns particles only to the player, freely or upright");
    }
    const Json& light = values_.Field("look.light");
    const float glow =
        light.is_null() || !light["lit"].boolean(true)
            ? kMostGlow
            : std::max(Number("look.light.glow", 0), kMostGlow * Number("look.light.emissive", 0));
    traits.glow = static_cast<std::uint8_t>(std::lround(std::clamp<float>(glow, 0, kMostGlow)));
  }

  void Collide(Spawner& spawner) {
    const Json& collide = values_.Field("collide");
    if (collide.is_null() || Number("collide.enabled", 1) == 0) return;
    const float edge = Largest(spawner.size) / 10;
    if (edge > kLargestCollider) {
      return values_.Warn("collide",
                          "would stall on colliding particles this large, so they do not");
    }
    spawner.traits.collides = true;
    spawner.traits.dies_on_collision = collide["kill"].boolean();
    spawner.traits.collides_with_objects = collide["objects"].boolean();
    spawner.bounce = FirstComponent(values_.Value("collide.bounce", 0, true));
    if (Largest(spawner.bounce) > 0 && collide["reflect"].string() != "largestAxis") {
      values_.Warn("collide.bounce", "reverses the fastest axis, whichever surface was hit");
    }
    const Json& radius = collide["radius"];
    if (radius.string().find("particle_size") == std::string::npos && !radius.is_null() &&
        std::abs(radius.number() - edge / 2) > 0.05) {
      values_.Warn("collide.radius", "collides with a box of the particle's own size");
    }
  }

  ValueExporter& values_;
  ImageShelf& shelf_;
  std::vector<Sprite> sprites_;
};

}  // namespace

void WriteScript(converters::ExportJob& job) {
  const converters::Origin* origin = job.opened().origin.get();
  if (origin == nullptr) {
    return job.Error("a pack holds compiled assets, which cannot be made editable again");
  }
  if (!job.Pose("", 0)) return;  // It checks the settings.
  Diagnostics ignored;           // Opening the asset has reported all of these.
  LoadContext context(origin->options, ignored, converters::ImportDefinition);
  const Json effect = converters::WithoutWeather(
      FlattenEffect(origin->Read(context).value_or(Json()), context), "Luanti", job.diagnostics());
  if (effect.is_null()) return job.Error("it changed while it was being converted");

  Probe probe(effect, context, job.options().player.settings);
  const ValueExporter file(effect, probe, job.diagnostics());
  file.WarnOfOthers(effect, "",
                    {"version", "extends", "description", "tickRate", "dimensions", "params",
                     "curves", "colors", "events", "emitters", "preview"});
  if (!effect["params"].members().empty()) {
    file.Warn("params", "has none, so they are fixed at their defaults or as --set gives them");
  }
  ImageShelf shelf(job);
  std::vector<NamedSpawner> spawners;
  const std::span<const Json> emitters = effect["emitters"].items();
  const bool none_shows_by_itself = std::ranges::none_of(emitters, [&](const Json& emitter) {
    ValueExporter values(emitter, probe, ignored);
    return emitter["look"]["visible"].boolean(true) && EmitterExporter(values, shelf).Bears();
  });
  for (const Json& emitter : emitters) {
    ValueExporter values(emitter, probe, job.diagnostics());
    EmitterExporter(values, shelf).Export(none_shows_by_itself, spawners);
  }
  if (spawners.empty()) return job.Error("none of its emitters can be a Luanti spawner");
  job.SetContent(converters::ToBytes(WriteLua(spawners)));
}

}  // namespace emberbox::luanti
