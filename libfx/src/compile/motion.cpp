#include "compile/modules.h"

namespace emberbox::fx {
namespace {

Node3 Acceleration(const Fields& motion) {
  Pass& pass = motion.pass();
  const Node3 given = motion.Vector("acceleration");
  if (motion["frame"].string() != "birth" || pass.build().out.local) return given;
  Node3 turned = pass.Constant3(0, 0, 0);
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      if (given[column].Is(0)) continue;  // Asking for an attribute would store it.
      const std::string name{'f', 'r', 'a', 'm', 'e', "012"[row], '.', "xyz"[column]};
      turned[row] = turned[row] + pass.Get(name) * given[column];
    }
  }
  return turned;
}

void Turn(const Fields& motion, Node dt) {
  Pass& pass = motion.pass();
  if (motion.Has("angle")) {
    for (const char* field : {"spin", "spinAcceleration", "spinDrag"}) {
      motion.WarnIfGiven(field, R"(beside "angle")");
    }
    return pass.Set("angle", motion.Number("angle"));
  }
  if (motion.Has("spin")) {
    for (const char* field : {"spinAcceleration", "spinDrag"}) {
      motion.WarnIfGiven(field, R"(beside "spin")");
    }
    return pass.Set("angle", pass.Get("angle") + motion.Number("spin") * dt);
  }
  const Node kept = Max(1 - motion.Number("spinDrag") * dt, 0);
  pass.Set("spin", pass.Get("spin") * kept + motion.Number("spinAcceleration") * dt);
  pass.Set("angle", pass.Get("angle") + pass.Get("spin") * dt);
}

}  // namespace

bool StepsAngle(const format::Record& emitter) {
  const format::Record motion = emitter.Child("motion");
  return motion.Has("angle") || motion.Has("spin") || motion.Has("spinAcceleration") ||
         motion.Has("spinDrag");
}

bool KeepsPrevious(const format::Record& emitter) {
  const format::Record motion = emitter.Child("motion");
  return emitter.Has("collide") || motion.Has("damping") || motion.Has("position") ||
         motion.Has("speedScale") || motion["integrator"].string() != "euler";
}

int TrailPoints(const format::Record& emitter) {
  const format::Record look = emitter.Child("look");
  return look.Has("trail") ? look.Child("trail")["points"].integer() : 0;
}

std::string FacingOf(const format::Record& emitter) {
  const format::Record look = emitter.Child("look");
  if (look.Has("facing")) return look["facing"].string();
  if (look.Has("stretch") || emitter.Child("weather")["streak"].boolean()) return "lookAtDirection";
  return look.Has("model") ? "emitterXY" : "view";
}

bool KeepsHeading(const format::Record& emitter) {
  const format::Record look = emitter.Child("look");
  const std::string facing = FacingOf(emitter);
  return !look.Has("direction") && (facing.starts_with("direction") || facing == "lookAtDirection");
}

Move Integrate(Pass& pass, Node dt) {
  const Fields motion(pass, "motion");
  const Node3 acceleration = Acceleration(motion) + SumForces(motion);
  const Node3 jitter = motion.FreshVector("jitter");
  const Node3 drag = motion.Factors3("drag");
  Move move{.acceleration = acceleration + jitter, .speed_scale = motion.Number("speedScale")};
  for (std::size_t axis = 0; axis < 3; ++axis) move.kept[axis] = Max(1 - drag[axis] * dt, 0);
  move.dragged = pass.Get3("velocity") * move.kept;
  move.jittered = move.dragged + jitter * dt;
  const Node3 velocity = move.jittered + acceleration * dt;
  const bool midpoint = motion["integrator"].string() == "midpoint";
  const Node3 mean = midpoint ? move.jittered + acceleration * (dt * 0.5F) : velocity;
  pass.Set3("velocity", velocity);
  pass.Set3("position", motion.Has("position")
                            ? pass.Get3("origin") + motion.Vector("position")
                            : pass.Get3("position") + mean * (move.speed_scale * dt));
  if (StepsAngle(pass.build().definition)) Turn(motion, dt);
  return move;
}

}  // namespace emberbox::fx
