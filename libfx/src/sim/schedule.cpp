// An emitter's clock: its loops, and when births and its own events fall due. Times are counted in
// steps, where whole numbers are exact.

#include <cmath>
#include <limits>

#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/random.h"
#include "sim/emitter.h"
#include "sim/runner.h"

namespace emberbox::fx {
namespace {

constexpr double kForever = std::numeric_limits<double>::infinity();
/// Something this close after a step counts as on it.
constexpr double kSlack = 1e-4;
/// Past this many random births in one step, their number is taken to be its mean.
constexpr double kMostDraws = 4096;
constexpr std::size_t kMostScattered = 1'000'000;
constexpr std::uint32_t kDrawSite = random::HashName("schedule");

/// `seconds` in steps. A float's rounding is undone, so that 0.1 s at 60 Hz is exactly 6.
double ToSteps(float seconds, double tick_rate) {
  const double steps = std::clamp(std::isnan(seconds) ? 0 : seconds * tick_rate, -1e15, 1e15);
  const double whole = std::floor(steps + 0.5);
  return std::abs(steps - whole) <= std::abs(whole) * 2e-7 ? whole : steps;
}

/// How many of first, first + interval, ... are at most `now`.
double Passed(double now, double first, double interval) {
  if (now + kSlack < first) return 0;
  return interval > 0 ? std::floor((now + kSlack - first) / interval) + 1 : 1;
}

/// When a burst or an event fires within one loop, in steps.
struct Beat {
  /// How often it has by step `now`.
  [[nodiscard]] double Fired(double now) const {
    if (now < 0 || first > duration + kSlack) return 0;
    // A repeat at the very end belongs to the next loop, but a first firing there must happen.
    const double last = std::max(duration - 2 * kSlack, first);
    return std::min(Passed(std::min(now, last), first, interval), cycles);
  }

  double first;
  double interval;
  double cycles;
  double duration;
};

/// An emitter's stored clock and spawn tables, looked up once for all its instances.
struct Plan {
  explicit Plan(const stored::Emitter& emitter)
      : Plan(*emitter.clock(), *emitter.spawn(), emitter.weather()) {}
  Plan(const stored::Clock& clock, const stored::Spawn& spawn, const stored::Weather* drops)
      : delay(*clock.delay()),
        duration(*clock.duration()),
        sleep(*clock.sleep()),
        active(*clock.active()),
        expire(*clock.expire()),
        rate(*spawn.rate()),
        scatter(*spawn.scatter()),
        triggers(Items(clock.triggers())),
        bursts(Items(spawn.bursts())),
        weather(drops),
        endless(clock.endless()),
        loops(clock.loops()),
        random(spawn.random()),
        sub_step(spawn.sub_step()) {}

  stored::Port delay, duration, sleep, active, expire, rate, scatter;
  std::span<const stored::Trigger> triggers;
  std::span<const stored::Burst> bursts;
  const stored::Weather* weather;
  bool endless, loops, random, sub_step;
};

/// One instance of one emitter, as its clock reaches a step.
class Schedule {
 public:
  Schedule(const EmitterRef& emitter, const Plan& plan, std::uint32_t row)
      : emitter_(emitter),
        pool_(emitter.pool),
        row_(row),
        clock_(pool_.clocks[row]),
        instance_(emitter.system.instances[row]),
        plan_(plan),
        tick_rate_(emitter.system.data->tick_rate),
        duration_(plan_.endless ? kForever : std::max(Steps(plan_.duration), 0.0)) {}

  void BeginLoop() {
    clock_.ticks = 0;
    if (clock_.loop == 0) {
      clock_.ticks =
          -static_cast<std::int64_t>(std::ceil(std::max(Steps(plan_.delay), 0.0) - kSlack));
      if (plan_.random) clock_.wait = Exponential();
    } else if (Value(plan_.sleep) > 0) {
      pool_.BreakRibbon(row_);
    }
    clock_.scatter_left = ToCount(Value(plan_.scatter), plan_.endless ? 0 : kMostScattered);
    clock_.next_scatter = clock_.bursts_quiet_until = 0;
    if (clock_.scatter_left > 0) DrawScatter();
  }

  /// Returns whether a new loop must begin.
  bool Arrive() {
    const auto now = static_cast<double>(clock_.ticks);
    const bool running = now >= 0 && !instance_.stopped;
    if (running && !clock_.idle) Bear(now);
    const bool over = !plan_.loops && now + kSlack >= duration_;
    clock_.ended = instance_.stopped || (running && (over || Value(plan_.expire) != 0));
    if (clock_.idle) return false;
    const bool more_triggers = Trigger(now, running);
    clock_.idle = running && !plan_.loops && !more_triggers && !MoreBirths();
    return !clock_.ended && plan_.loops && now >= 1 &&
           now + kSlack >= duration_ + std::max(Steps(plan_.sleep), 0.0);
  }

 private:
  [[nodiscard]] float Value(const stored::Port& port) const { return pool_.values.Get(port, row_); }
  [[nodiscard]] double Steps(const stored::Port& port) const {
    return ToSteps(Value(port), tick_rate_);
  }

  [[nodiscard]] bool InShader() const {
    return plan_.weather != nullptr && emitter_.environment.shader_weather;
  }

  [[nodiscard]] Beat BeatOf(const stored::Timing& timing) const {
    return {Steps(timing.time()), Steps(timing.interval()), std::floor(Value(timing.cycles())),
            duration_};
  }

  /// A step that comes before `timing` next fires, having done so `fired` times.
  [[nodiscard]] double QuietUntil(const stored::Timing& timing, const Beat& beat,
                                  double fired) const {
    if (timing.time().column() >= 0 || timing.interval().column() >= 0 ||
        timing.cycles().column() >= 0)
      return 0;
    if (fired > 0 && (beat.interval <= 0 || fired >= beat.cycles)) return kForever;
    return std::min(beat.first + fired * beat.interval, duration_) - 1;
  }

  float Exponential() {
    const std::uint32_t key =
        random::Hash(pool_.values.GetBits(emitter::kKey, row_), clock_.draws++);
    return -ExactLn(1 - random::Uniform(key, kDrawSite));
  }

  /// The earliest of the times that are left, each of which is uniform over the rest of the loop.
  void DrawScatter() {
    const float x = Exponential() / static_cast<float>(clock_.scatter_left);
    const float share = x < 1e-3F ? x - x * x / 2 : 1 - ExactExp(-x);
    clock_.next_scatter += (duration_ - clock_.next_scatter) * share;
  }

  void Request(double count, double partial, double spacing, bool random) {
    if (!(count >= 1) || Value(plan_.active) == 0 || InShader()) return;
    if (!instance_.present) {
      clock_.born += ToCount(count);
      return;
    }
    Birth& birth = pool_.births.emplace_back();
    birth.row = row_;
    birth.count = ToCount(count);
    birth.random = random;
    birth.depth = instance_.depth;
    if (plan_.sub_step) {
      birth.partial = static_cast<float>(partial);
      birth.spacing = static_cast<float>(std::min(spacing, 1.0));
    }
  }

  /// `share` of the step lay within the emitter's duration.
  void BearSteadily(double share) {
    const double rate = Value(plan_.rate);
    if (!(rate > 0 && rate < kForever) || share == 0 || Value(plan_.active) == 0) return;
    const double mean = rate * share / tick_rate_;
    if (plan_.random && mean <= kMostDraws) {
      double count = 0;
      for (clock_.wait -= mean; clock_.wait <= 0; ++count) clock_.wait += Exponential();
      return Request(count, 1, share, true);
    }
    clock_.owed += rate * share;
    if (clock_.owed < tick_rate_ * 0.999) return;
    const double count = std::floor(clock_.owed / tick_rate_ + 1e-6);
    if (count < 1) return;
    const double oldest = std::max(clock_.owed - tick_rate_, 0.0) / rate + (1 - share);
    Request(count, oldest, tick_rate_ / rate, false);
    clock_.owed = std::clamp(clock_.owed - count * tick_rate_, 0.0, tick_rate_);
  }

  void Bear(double now) {
    const double share = now == 0 ? 0 : std::clamp(duration_ - (now - 1), 0.0, 1.0);
    if (Value(plan_.active) == 0) pool_.BreakRibbon(row_);
    if (const stored::Weather* weather = plan_.weather; weather != nullptr && now > 0) {
      for (std::uint32_t axis = 0; axis < 3; ++axis) {
        clock_.fallen[axis] +=
            Value(*weather->ports()->Get(weather::kVelocity + axis)) / tick_rate_;
      }
    }
    BearSteadily(share);
    double scattered = 0;
    for (; clock_.scatter_left > 0 && clock_.next_scatter <= now + kSlack; ++scattered) {
      if (--clock_.scatter_left > 0) DrawScatter();
    }
    if (scattered > 0) Request(scattered, now == 0 ? 0 : 1, share, true);
    if (now < clock_.bursts_quiet_until) return;
    clock_.bursts_quiet_until = kForever;
    clock_.more_bursts = false;
    for (const stored::Burst& burst : plan_.bursts) {
      const Beat beat = BeatOf(burst.timing());
      const double fired = beat.Fired(now);
      Request((fired - beat.Fired(now - 1)) * ToCount(Value(burst.count())), 0, 0, false);
      clock_.bursts_quiet_until =
          std::min(clock_.bursts_quiet_until, QuietUntil(burst.timing(), beat, fired));
      clock_.more_bursts = clock_.more_bursts || fired < beat.Fired(kForever);
    }
  }

  [[nodiscard]] bool MoreBirths() const {
    return plan_.rate.column() >= 0 || plan_.rate.value() > 0 || clock_.scatter_left > 0 ||
           clock_.more_bursts;
  }

  /// Tells the signal program what has happened. Returns whether more may.
  bool Trigger(double now, bool running) {
    bool any = false;
    bool more = false;
    for (const stored::Trigger& trigger : plan_.triggers) {
      const stored::Timing& timing = trigger.timing();
      bool fired = clock_.ended;
      if (trigger.kind() == stored::TriggerKind::Start) {
        fired = running && now == 0 && clock_.loop == 0;
      } else if (trigger.kind() == stored::TriggerKind::Time) {
        const Beat beat = BeatOf(timing);
        const double so_far = beat.Fired(now);
        fired = running && so_far > beat.Fired(now - 1);
        more = more || so_far < beat.Fired(kForever);
      } else if (trigger.kind() == stored::TriggerKind::Distance) {
        const auto passed = [&](double metres) {
          return Passed(metres, Value(timing.time()), Value(timing.interval()));
        };
        // A loop's step 0 is the same instant as the last step of the loop before.
        fired = running && now > 0 &&
                passed(instance_.distance) > passed(instance_.distance - instance_.stride);
        more = true;
      } else {
        more = true;
      }
      pool_.values[trigger.column()][row_] = fired ? 1 : 0;
      any |= fired;
    }
    if (any) emitter_.environment.work.signalled.push_back(row_);
    return more;
  }

  const EmitterRef& emitter_;
  Pool& pool_;
  std::uint32_t row_;
  Clock& clock_;
  const Instance& instance_;
  const Plan& plan_;
  double tick_rate_;
  double duration_;
};

/// Looks up the host's objects that `init.aim` names. A missing one stands at the emitter.
void LinkObjects(const EmitterRef& emitter, std::span<const std::uint32_t> rows) {
  const auto& [environment, system, pool] = emitter;
  for (const stored::ObjectLink& link : Items(pool.stored->objects())) {
    for (const std::uint32_t row : rows) {
      std::optional<Placement> object =
          environment.host().FindObject(ToCount(pool.values.Get(link.id(), row)));
      if (!object || !IsUsable(*object)) object = Placement{system.instances[row].current};
      pool.values.Set3(link.column(), row, system.FromWorld(pool, row, object->position));
      for (std::size_t r = 0; r < 3; ++r)
        pool.values.Set3(link.column() + 3 + 3 * r, row, object->rotation[r]);
    }
  }
}

/// Acts on what the schedules of `rows` have asked for.
void Deliver(const EmitterRef& emitter, std::span<const std::uint32_t> rows) {
  const auto& [environment, system, pool] = emitter;
  std::vector<std::uint32_t>& signalled = environment.work.signalled;
  RunForRows(environment, system, pool, pool.data->signal, signalled);
  const ActionList& actions = pool.data->signal_actions;
  for (const std::uint32_t row : signalled) {
    for (std::uint32_t number = 0; number < actions.size(); ++number) {
      if (pool.values.Get(*actions[number]->count(), row) == 0) continue;
      if (Event* event = QueueEvent(emitter, *actions[number], pool.values, row, row)) {
        event->seed = random::Hash(pool.values.GetBits(emitter::kStepKey, row), number);
      }
    }
  }
  signalled.clear();
  LinkObjects(emitter, rows);
  BearParticles(emitter);
}

void SetTime(const EmitterRef& emitter, std::uint32_t row, std::int64_t ticks) {
  Columns& values = emitter.pool.values;
  const auto age =
      static_cast<double>(std::max<std::int64_t>(ticks, 0)) / emitter.system.data->tick_rate;
  values[emitter::kAge][row] = static_cast<float>(age);
  values.SetBits(
      emitter::kStepKey, row,
      random::Hash(values.GetBits(emitter::kLoopKey, row), static_cast<std::uint32_t>(ticks)));
}

}  // namespace

void StartClocks(const EmitterRef& emitter, std::span<const std::uint32_t> rows) {
  const auto& [environment, system, pool] = emitter;
  for (const std::uint32_t row : rows) {
    const std::uint32_t loop = pool.clocks[row].loop;
    pool.values[emitter::kLoop][row] = static_cast<float>(loop);
    // The complement keeps a loop's key apart from those of the particles, which use Hash(key, n).
    pool.values.SetBits(emitter::kLoopKey, row,
                        random::Hash(~pool.values.GetBits(emitter::kKey, row), loop));
    SetTime(emitter, row, 0);
  }
  RunForRows(environment, system, pool, pool.data->begin, rows);
  const Plan plan(*pool.stored);
  for (const std::uint32_t row : rows) {
    Schedule schedule(emitter, plan, row);
    schedule.BeginLoop();
    schedule.Arrive();
  }
  Deliver(emitter, rows);
}

void TickClocks(const EmitterRef& emitter) {
  const auto& [environment, system, pool] = emitter;
  std::vector<std::uint32_t>& rows = environment.work.rows;
  std::vector<std::uint32_t>& looping = environment.work.looping;
  rows.clear();
  looping.clear();
  for (const std::uint32_t row : system.live) {
    const Instance& instance = system.instances[row];
    Clock& clock = pool.clocks[row];
    if (clock.ended || (instance.paused && !instance.stopped)) continue;
    rows.push_back(row);
    SetTime(emitter, row, ++clock.ticks);
  }
  RunForRows(environment, system, pool, pool.data->tick, rows);
  // An idle clock that nothing ends has only its age to keep.
  const Plan plan(*pool.stored);
  const bool open_ended = plan.endless && plan.expire.column() < 0;
  for (const std::uint32_t row : rows) {
    if (open_ended && pool.clocks[row].idle && !system.instances[row].stopped) continue;
    if (!Schedule(emitter, plan, row).Arrive()) continue;
    ++pool.clocks[row].loop;
    looping.push_back(row);
  }
  Deliver(emitter, rows);
  if (!looping.empty()) StartClocks(emitter, looping);
}

}  // namespace emberbox::fx
