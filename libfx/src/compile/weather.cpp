// Weather's values for the shader, and the ordinary particles that stand in for that.

#include "compile/builtins.h"
#include "compile/modules.h"
#include "compile/shapes.h"

namespace emberbox::fx {
namespace {

/// Seconds to cross the box from top to bottom, or the reverse.
Node Crossing(const Fields& weather, const Node3& velocity) {
  constexpr float kLongest = 60;
  return weather["area"][1].real() / Max(Abs(velocity[1]), weather["area"][1].real() / kLongest);
}

}  // namespace

std::vector<Node> WeatherValues(Pass& clock) {
  const Fields weather(clock, "weather");
  const Fields emitter(clock, clock.build().definition, 0);
  for (const char* module : {"shape", "init"}) emitter.WarnIfGiven(module, R"(beside "weather")");
  const Node count = Max(weather.Number("count"), 0);
  const Node3 velocity = weather.Vector("velocity");
  const Node2 size = weather.Factors2("size");
  const Node4 color = weather.Color("color");
  return {count,
          velocity[0],
          velocity[1],
          velocity[2],
          size[0],
          size[1],
          color[0],
          color[1],
          color[2],
          color[3],
          count / Crossing(weather, velocity)};
}

void LaunchDrop(Pass& birth) {
  const Fields weather(birth, "weather");
  const Node factor = 1 + (weather.Draw("pace") * 2 - 1) * weather["variation"].real();
  const Node3 velocity = weather.Vector("velocity") * factor;
  const Node lifetime = Crossing(weather, velocity);
  // Half a life upwind of a point at the viewer's height.
  const Node3 middle{(weather.Draw("x") - 0.5F) * weather["area"][0].real(), birth.Constant(0),
                     (weather.Draw("z") - 0.5F) * weather["area"][2].real()};
  const Node3 offset = middle - velocity * (lifetime / 2);
  const Node2 size = weather.Factors2("size");
  birth.Set("lifetime", lifetime);
  birth.Set("width", size[0]);
  birth.Set("height", size[1]);
  birth.Set("angle", birth.Constant(0));
  birth.Set("spin", birth.Constant(0));
  birth.Set3("birth_position", offset);
  birth.Set3("birth_velocity", velocity);
  birth.Set3("velocity", velocity);
  birth.Set3("heading", UnitOr(velocity, birth.Constant3(0, -1, 0)));
  birth.Set3("position", birth.Get3("origin") + offset);
}

Node3 DropSway(Pass& draw) {
  const Fields weather(draw, "weather");
  const float sway = weather["sway"].real();
  if (sway == 0) return draw.Constant3(0, 0, 0);
  const Node phase = ReadBuiltin(draw, "particle_age") * 90 + weather.Draw("sway") * 360;
  return {Sin(phase) * sway, draw.Constant(0), Cos(phase) * sway};
}

}  // namespace emberbox::fx
