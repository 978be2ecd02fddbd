// `clock` and `spawn`.

#include <algorithm>
#include <cmath>
#include <utility>

#include "bedrock_particle/part.h"
#include "bedrock_particle/variables.h"

namespace emberbox::converters::bedrock_particle {
namespace {

using Role = PartKey::Role;

/// Seconds that an emitter stays after the last thing on its timeline: one of the game's ticks.
constexpr double kLinger = 0.05;

/// A burst's timing in numbers, as a timeline needs it.
struct Timing {
  double time = 0;
  double interval = 0;
  std::optional<double> cycles;
};

bool IsEmitterEvent(const Json& event) {
  const std::string& on = event["on"].string();
  return on == "start" || on == "time" || on == "distance" || on == "end";
}

class ScheduleWriter {
 public:
  explicit ScheduleWriter(Part& part)
      : part_(part),
        values_(part.values),
        clock_(part.emitter.Child("clock")),
        spawn_(part.emitter.Child("spawn")),
        bursts_(spawn_.Children("bursts")),
        max_(values_.Number(spawn_["max"], When::kEmitter)) {}

  void Write() {
    WriteSpace();
    const Role role = part_.key.role;
    if (role == Role::kMain) return WriteMain();
    if (role == Role::kManual) {
      part_["emitter_lifetime_expression"].Set("activation_expression", 1);
      part_["emitter_rate_manual"].Set("max_particles", values_.sheet().Write(max_));
      return;
    }
    if (role == Role::kHandful) {
      WriteInstant(Term::Of("v.emit_count ?? 1"));
    } else {
      WriteBurst(bursts_[part_.key.burst]);
    }
    if (role == Role::kRepeater) {
      part_.Set("emitter_lifetime_looping", "active_time",
                ReadTiming(bursts_[part_.key.burst]).interval);
    } else {
      part_.Set("emitter_lifetime_once", "active_time", kLinger);
    }
  }

 private:
  void WriteSpace() {
    if (clock_["space"].string() == "local") {
      part_["emitter_local_space"].Set("position", true);
      part_["emitter_local_space"].Set("rotation", true);
    }
    const Term share = values_.Number(clock_["inheritVelocity"], When::kOnce);
    const bool inherits = values_.Estimate(share) >= 0.5;
    if (inherits) part_["emitter_local_space"].Set("velocity", true);
    if (!share.Is(0) && !share.Is(1)) {
      part_.Lose(clock_["inheritVelocity"], "inheriting a share of the velocity",
                 inherits ? "all of it is" : "none of it is");
    }
  }

  Timing ReadTiming(const Fields& burst) {
    Timing timing{values_.Fixed(burst, "time", When::kEmitter),
                  values_.Fixed(burst, "interval", When::kEmitter)};
    if (burst.Has("cycles")) timing.cycles = values_.Fixed(burst, "cycles", When::kEmitter);
    if (timing.interval <= 0) timing.cycles = std::min(timing.cycles.value_or(1), 1.0);
    return timing;
  }

  void WriteInstant(const Term& count) {
    const bool capped = spawn_.Has("max") || count.constant();
    part_["emitter_rate_instant"].Set(
        "num_particles", values_.sheet().Write(capped ? Term::Call("min", {count, max_}) : count));
  }

  void WriteBurst(const Fields& burst) {
    const Term active = values_.Number(clock_["active"], When::kEmitter);
    WriteInstant(Select(active, values_.Number(burst["count"], When::kFiring), 0));
  }

  /// False if it has neither a rate nor a scatter.
  bool WriteSteady(const std::optional<Term>& duration) {
    Term rate = values_.Number(spawn_["rate"], When::kEmitter);
    const Term scatter = values_.Number(spawn_["scatter"], When::kEmitter);
    if (duration && !scatter.Is(0)) {
      part_.Lose(spawn_["scatter"], "births at random times", "they come evenly");
      rate = rate + scatter / *duration;
    }
    if (rate.Is(0)) return false;
    const Term active = values_.Number(clock_["active"], When::kEmitter);
    part_["emitter_rate_steady"].Set("spawn_rate", values_.sheet().Write(Select(active, rate, 0)));
    part_["emitter_rate_steady"].Set("max_particles", values_.sheet().Write(max_));
    return true;
  }

  /// Puts a burst on the timeline, as a file of its own. Returns the time that it is last needed.
  double FireFromTimeline(std::size_t index, const Timing& timing, std::optional<double> duration) {
    const bool endless = !duration && !timing.cycles;
    const PartKey key{part_.key.system, endless ? Role::kRepeater : Role::kBurst, part_.key.emitter,
                      index};
    if (values_.Reads("emitter_") || part_.emitter.json()["vars"].Has("emitterStep") ||
        DependsOnProgress(part_.emitter.json())) {
      part_.Lose(bursts_[index].json(), "this burst within its emitter",
                 "it is an emitter of its own, whose age and variables start anew");
    }
    const std::string event = AddEvent(part_, "burst", Start(part_, key, "emitter_bound"));
    double last = 0;
    for (int firing = 0; firing + 1 <= (endless ? 1 : timing.cycles.value_or(1e9)); ++firing) {
      const double time = timing.time + firing * timing.interval;
      if (duration && (firing == 0 ? time > *duration : time >= *duration - 1e-6)) break;
      if (firing == kMostFirings) {
        part_.Lose(bursts_[index].json(), "so many firings", "only the first 256 happen");
        break;
      }
      AddAt(part_["emitter_lifetime_events"], "timeline", last = time, event);
    }
    return last;
  }

  /// Whether a curve of the birth follows the emitter's progress.
  static bool DependsOnProgress(const Json& emitter) {
    return emitter["clock"].Has("duration") &&
           (WriteJsonLine(emitter["init"]) + WriteJsonLine(emitter["shape"])).find("\"curve\"") !=
               std::string::npos;
  }

  void WriteLifetime(const std::optional<Term>& duration, bool endless, double last_needed) {
    const Term expire = values_.Number(clock_["expire"], When::kEmitter);
    const bool loops = clock_["loop"].boolean() && duration;
    if (loops) {
      if (!expire.Is(0)) part_.Lose(clock_["expire"], R"("expire" on an emitter that loops)");
      part_["emitter_lifetime_looping"].Set("active_time", values_.sheet().Write(*duration));
      part_.Set("emitter_lifetime_looping", "sleep_time",
                values_.Number(clock_["sleep"], When::kEmitter));
    } else if (expire.Is(0) && (duration || !endless)) {
      part_["emitter_lifetime_once"].Set(
          "active_time", values_.sheet().Write(duration.value_or(last_needed + kLinger)));
    } else {
      const Term over = duration ? Term::Test(Term::Of("v.emitter_age"), ">=", *duration) : 0;
      part_["emitter_lifetime_expression"].Set("activation_expression", 1);
      part_.Set("emitter_lifetime_expression", "expiration_expression",
                duration ? Term::Test(expire, "||", over) : expire);
    }
  }

  void WriteMain() {
    std::optional<Term> duration;
    std::optional<double> longest;
    if (clock_.Has("duration")) {
      duration = values_.Number(clock_["duration"], When::kEmitter);
      longest = std::max(values_.Estimate(*duration, 0), values_.Estimate(*duration, 1));
    }
    const bool has_events =
        std::ranges::any_of(part_.emitter.json()["events"].items(), IsEmitterEvent);
    const bool steady = WriteSteady(duration);
    bool bears = steady;
    double last_needed = 0;
    for (std::size_t i = 0; i < bursts_.size(); ++i) {
      const Timing timing = ReadTiming(bursts_[i]);
      const bool is_all = !bears && bursts_.size() == 1 && !has_events && !duration &&
                          !clock_.Has("expire") && !values_.Reads("emitter_");
      if (is_all && timing.time == 0 && !timing.cycles) {
        WriteBurst(bursts_[i]);
        return part_.Set("emitter_lifetime_looping", "active_time", timing.interval);
      }
      if (!bears && timing.time == 0 && timing.cycles == 1) {
        WriteBurst(bursts_[i]);
        bears = true;
      } else {
        last_needed = std::max(last_needed, FireFromTimeline(i, timing, longest));
      }
    }
    if (!bears) WriteInstant(0);
    WriteLifetime(duration, steady || has_events, last_needed);
  }

  Part& part_;
  Values& values_;
  Fields clock_;
  Fields spawn_;
  std::vector<Fields> bursts_;
  Term max_;
};

}  // namespace

bool StartsItself(const Json& emitter) {
  const Json& spawn = emitter["spawn"];
  const auto bears = [&](const char* field) {
    return spawn.Has(field) && spawn[field].ToNumber() != 0;
  };
  return bears("rate") || bears("scatter") || !spawn["bursts"].items().empty() ||
         std::ranges::any_of(emitter["events"].items(), IsEmitterEvent);
}

PartKey EntryOf(const System& system) {
  const std::span<const Json> emitters = (*system.json)["emitters"].items();
  const auto first = std::ranges::find_if(emitters, StartsItself);
  if (first == emitters.end()) return {&system, emitters.empty() ? Role::kLauncher : Role::kManual};
  const Json& delay = (*first)["clock"]["delay"];
  if (std::ranges::count_if(emitters, StartsItself) > 1 || (!delay.is_null() && delay != Json(0))) {
    return {&system, Role::kLauncher};
  }
  return {&system, Role::kMain, static_cast<std::size_t>(first - emitters.begin())};
}

void WriteSchedule(Part& part) { ScheduleWriter(part).Write(); }

void WriteLauncher(Part& part) {
  const System& system = *part.key.system;
  const std::span<const Json> emitters = (*system.json)["emitters"].items();
  double last = 0;
  for (std::size_t i = 0; i < emitters.size(); ++i) {
    if (!StartsItself(emitters[i])) continue;
    const Fields clock = part.values.ledger().Open(emitters[i], "Emitter").Child("clock");
    const double delay = std::max(part.values.Fixed(clock, "delay", When::kEmitter), 0.0);
    const std::string event =
        AddEvent(part, "start", Start(part, {&system, Role::kMain, i}, "emitter_bound"));
    if (delay == 0) AddName(part["emitter_lifetime_events"], "creation_event", event);
    if (delay > 0) AddAt(part["emitter_lifetime_events"], "timeline", delay, event);
    last = std::max(last, delay);
  }
  part["emitter_rate_instant"].Set("num_particles", 0);
  part.Set("emitter_lifetime_once", "active_time", last + kLinger);
  part["emitter_shape_point"] = Json::Object();
  part.lifetime = kLinger;
}

}  // namespace emberbox::converters::bedrock_particle
