// The programs that run once for each instance of an emitter. sim/schedule.cpp turns their results
// into births.

#include <algorithm>

#include "compile/events.h"
#include "compile/modules.h"
#include "compile/predict.h"

namespace emberbox::fx {
namespace {

constexpr float kEndlessCycles = 1e30F;
constexpr float kMostDrops = 100'000;

std::unique_ptr<stored::Port> Own(const stored::Port& port) {
  return std::make_unique<stored::Port>(port);
}

void RunScript(Pass& pass, const char* field, Node condition) {
  const Fields vars(pass, "vars");
  pass.Run(vars[field], vars.Site(field), condition);
}

/// What is needed both as a loop begins and on each later step, in the order that CompileClock
/// takes it.
std::vector<Node> StepValues(Pass& pass) {
  const Fields clock(pass, "clock");
  const Fields spawn(pass, "spawn");
  const Fields aim = Fields(pass, "init").Child("aim");
  std::vector<Node> values{clock.Number("active"), clock.Number("expire"), spawn.Number("rate"),
                           aim.NumberOr("object", 0), aim.NumberOr("directionObject", 0)};
  for (const Fields& burst : spawn.Children("bursts")) values.push_back(burst.FreshNumber("count"));
  if (pass.build().definition.Has("weather")) {
    const std::vector<Node> weather = WeatherValues(pass);
    values[2] = values[2] + weather.back();
    values.insert(values.end(), weather.begin(), weather.end() - 1);
  }
  return values;
}

/// Ports that both programs fill.
std::vector<stored::Port> Share(Pass& begin, const std::vector<Node>& at_begin, Pass& tick) {
  const std::vector<Node> on_tick = StepValues(tick);
  std::vector<stored::Port> ports;
  for (std::size_t i = 0; i < at_begin.size(); ++i) {
    if (at_begin[i].constant() && at_begin[i].constant() == on_tick[i].constant()) {
      ports.push_back(begin.Publish(at_begin[i]));
      continue;
    }
    const std::uint32_t column = begin.build().AddEmitterColumns(1);
    begin.StoreSelected(column, at_begin[i]);
    tick.StoreSelected(column, on_tick[i]);
    ports.emplace_back(static_cast<std::int32_t>(column), 0.0F);
  }
  return ports;
}

void StartVariables(Pass& begin) {
  EmitterBuild& build = begin.build();
  const Node first = Equal(begin.Load(Table::kEmitter, emitter::kLoop), 0);
  for (const auto& [name, column] : build.emitter_variables) {
    const Node initial = build.system.params.contains(name)
                             ? *begin.Read(molang::Space::kQuery, name)
                             : begin.Constant(molang::kUnset);
    begin.Write(name, Select(first, initial, begin.ReadShared(name)));
  }
  RunScript(begin, "emitterStart", first);
  RunScript(begin, "emitterStep", first);
}

void CompileTriggers(Pass& begin, stored::ClockT& clock) {
  EmitterBuild& build = begin.build();
  Pass signal(build, Phase::kClock);
  const std::vector<Fields> timings = EventsOf(begin);
  const std::vector<Fields> events = EventsOf(signal);
  for (std::size_t i = 0; i < events.size(); ++i) {
    const std::string& on = events[i]["on"].string();
    using Kind = stored::TriggerKind;
    const Kind kind = on == "start"  ? Kind::Start
                      : on == "end"  ? Kind::End
                      : on == "time" ? Kind::Time
                                     : Kind::Distance;
    const Node every = timings[i].Number("every");
    const stored::Port at = begin.Publish(timings[i].Has("at") ? timings[i].Number("at") : every);
    const std::uint32_t column = build.AddEmitterColumns(1);
    clock.triggers.emplace_back(kind, column,
                                stored::Timing(at, begin.Publish(every), {-1, kEndlessCycles}));
    CompileEvent(events[i], signal.Load(Table::kEmitter, column), build.out.signal_actions);
  }
  build.out.signal = signal.Finish();
}

void DescribeWeather(EmitterBuild& build, std::span<const stored::Port> ports) {
  const format::Record weather = build.definition.Child("weather");
  stored::WeatherT& out = *(build.out.weather = std::make_unique<stored::WeatherT>());
  out.ports.assign(ports.begin(), ports.end());
  for (const Json& edge : weather["area"].items()) out.area.push_back(edge.real());
  out.variation = weather["variation"].real();
  out.sway = weather["sway"].real();
  out.streak = weather["streak"].boolean();
}

void WarnOfMissingDuration(const Fields& clock, const Fields& spawn) {
  if (!clock.Has("duration")) {
    if (clock["loop"].boolean()) clock.WarnIfGiven("loop", R"(without a "duration")");
    spawn.WarnIfGiven("scatter", R"(without a "duration" in "clock")");
  }
  if (!clock["loop"].boolean()) clock.WarnIfGiven("sleep", R"(without "loop")");
}

}  // namespace

BirthBound CompileClock(EmitterBuild& build) {
  Pass begin(build, Phase::kClock);
  Pass tick(build, Phase::kClock);
  const Fields clock(begin, "clock");
  const Fields spawn(begin, "spawn");
  WarnOfMissingDuration(clock, spawn);
  StartVariables(begin);
  RunScript(tick, "emitterStep", tick.Constant(1));

  stored::ClockT& timer = *(build.out.clock = std::make_unique<stored::ClockT>());
  const Node duration = Max(clock.NumberOr("duration", 0), 0);
  begin.StoreSelected(emitter::kDuration, duration);
  begin.Set("duration", duration);
  timer.endless = !clock.Has("duration");
  timer.loops = clock["loop"].boolean() && !timer.endless;
  timer.delay = Own(begin.Publish(clock.Number("delay")));
  timer.duration = Own(begin.Publish(duration));
  timer.sleep = Own(begin.Publish(clock.Number("sleep")));

  const std::vector<Node> values = StepValues(begin);
  const std::vector<stored::Port> ports = Share(begin, values, tick);
  timer.active = Own(ports[0]);
  timer.expire = Own(ports[1]);
  const Fields aim = Fields(begin, "init").Child("aim");
  if (aim.Has("object")) build.out.objects.emplace_back(ports[3], build.AddEmitterColumns(12));
  if (aim.Has("directionObject"))
    build.out.objects.emplace_back(ports[4], build.AddEmitterColumns(12));

  stored::SpawnT& births = *(build.out.spawn = std::make_unique<stored::SpawnT>());
  const bool is_weather = build.definition.Has("weather");
  if (is_weather) DescribeWeather(build, std::span(ports).last(weather::kCount));
  const Node max = is_weather ? spawn.NumberOr("max", kMostDrops) : spawn.Number("max");
  const Node scatter = timer.endless ? begin.Constant(0) : spawn.Number("scatter");
  births.rate = Own(ports[2]);
  births.max = Own(begin.Publish(max));
  births.scatter = Own(begin.Publish(scatter));
  births.random = spawn["random"].boolean();
  births.evict = spawn["overflow"].string() == "evict";
  births.sub_step = spawn["subStep"].boolean();
  Node steady = values[2];
  Node sudden = scatter;
  for (const Fields& burst : spawn.Children("bursts")) {
    const std::size_t at = 5 + births.bursts.size();
    const Node interval = burst.Number("interval");
    const stored::Timing timing{begin.Publish(burst.Number("time")), begin.Publish(interval),
                                begin.Publish(burst.NumberOr("cycles", kEndlessCycles))};
    births.bursts.emplace_back(timing, ports[at]);
    steady = steady + values[at] / interval;
    sudden = sudden + values[at];
  }
  if (timer.loops) steady = steady + sudden / Max(duration + clock.Number("sleep"), begin.dt());

  CompileTriggers(begin, timer);
  build.out.begin = begin.Finish();
  build.out.tick = tick.Finish();
  const Prediction range(begin);
  return {std::max(range(steady).high, 0.0), std::max(range(sudden).high, 0.0),
          std::max(range(max).high, 0.0)};
}

}  // namespace emberbox::fx
