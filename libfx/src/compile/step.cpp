// One step of a particle. Where the host must be asked about the move (collision and media), the
// step is two programs with the question between them.

#include <algorithm>
#include <cmath>

#include "compile/builtins.h"
#include "compile/events.h"
#include "compile/modules.h"
#include "compile/predict.h"
#include "compile/shapes.h"

namespace emberbox::fx {
namespace {

constexpr float kSlowestHeading = 0.01F;  // Metres a second.

struct Contact {
  Node hit;
  Node speed;  ///< Into the surface.
};

class StepCompiler {
 public:
  explicit StepCompiler(EmitterBuild& build)
      : build_(build),
        definition_(build.definition),
        step_(build, Phase::kStep),
        second_(build, Phase::kStep),
        settle_(AsksHost() ? second_ : step_) {}

  std::optional<Bounds> Compile() {
    KeepAttributes();
    const Node3 before = step_.Get3("position");
    if (KeepsPrevious(definition_)) step_.Set3("previous", before);
    LayTrail(before);
    if (StepsAngle(definition_)) step_.Set("previous_angle", step_.Get("angle"));
    step_.Set("ticks", step_.Get("ticks") + 1);
    const Fields vars(step_, "vars");
    step_.Run(vars["step"], vars.Site("step"), step_.Constant(1));
    const Move move = Integrate(step_, step_.Constant(step_.dt()));

    Aftermath after{.bounce = settle_.Constant(0), .ground_friction = settle_.Constant(1)};
    Contact contact{settle_.Constant(0), settle_.Constant(0)};
    if (definition_.Has("collide")) contact = Collide(move, after);
    after.damping = Fields(settle_, "motion").Factors3("damping");
    settle_.Set3("velocity", settle_.Get3("velocity") * after.damping);
    if (KeepsHeading(definition_)) UpdateHeading(before);

    const Node dead = Dead(before, contact);
    build_.out.dead = std::make_unique<stored::Port>(settle_.Publish(dead));
    for (const Fields& event : EventsOf(settle_)) {
      CompileEvent(event, Happened(event, contact, dead), build_.out.step_actions);
    }
    build_.out.step = step_.Finish();
    build_.out.settle = second_.Finish();
    return PredictTravel(step_, move, settle_, after);
  }

 private:
  [[nodiscard]] bool AsksHost() const {
    const format::Record kill = definition_.Child("kill");
    return definition_.Has("collide") || kill.Has("inside") || kill.Has("outside");
  }

  void KeepAttributes() {
    std::set<std::string>& stepped = build_.stepped_attributes;
    if (definition_.Has("collide")) stepped.insert("on_ground");
    if (StepsAngle(definition_)) stepped.insert({"angle", "previous_angle", "spin"});
    if (KeepsHeading(definition_)) stepped.insert({"heading.x", "heading.y", "heading.z"});
    if (KeepsPrevious(definition_)) build_.Keep3("previous");
    for (int i = 0; i < TrailPoints(definition_); ++i) build_.Keep3(TrailPoint(i));
    for (const std::string& attribute : stepped) build_.Keep(attribute);
  }

  /// Every so many steps the trail's points move back one, and `here` becomes the newest.
  void LayTrail(const Node3& here) {
    const int points = TrailPoints(definition_);
    if (points == 0) return;
    const float steps =
        definition_.Child("look").Child("trail")["length"].real() * build_.tick_rate();
    const float spacing = std::max(std::floor(steps / static_cast<float>(points) + 0.5F), 1.0F);
    const Node due =
        spacing == 1 ? step_.Constant(1) : Equal(Mod(Floor(step_.Get("ticks")), spacing), 0);
    for (int i = points - 1; i >= 0; --i) {
      const Node3 newer = i > 0 ? step_.Get3(TrailPoint(i - 1)) : here;
      step_.Set3(TrailPoint(i), Select(due, newer, step_.Get3(TrailPoint(i))));
    }
  }

  /// A value of the first program, in the second.
  Node3 Carry(const Node3& value) {
    if (&settle_ == &step_) return value;
    Node3 carried;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const stored::Port port = step_.Publish(value[axis]);
      carried[axis] = port.column() < 0 ? settle_.Constant(port.value())
                                        : settle_.Load(Table::kScratch, port.column());
    }
    return carried;
  }

  void DescribeCollider() {
    stored::CollideT& out = *(build_.out.collide = std::make_unique<stored::CollideT>());
    const auto port = [](Pass& pass, const char* field) {
      return std::make_unique<stored::Port>(pass.Publish(Fields(pass, "collide").Number(field)));
    };
    out.enabled = port(step_, "enabled");
    out.radius = port(step_, "radius");
    out.birth_enabled = port(*build_.birth, "enabled");
    out.birth_radius = port(*build_.birth, "radius");
    out.previous = build_.Keep3("previous");
    out.objects = definition_.Child("collide")["objects"].boolean();
  }

  /// The velocity from before the acceleration, with its fastest axis reversed (all, on a tie).
  Node3 ReflectLargest(const Move& move, Node bounce) {
    const Node3 dragged = Carry(move.dragged);
    Node3 velocity = Carry(move.jittered);
    Node3 largest;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      largest[axis] =
          Abs(dragged[axis]) > Max(Abs(dragged[(axis + 1) % 3]), Abs(dragged[(axis + 2) % 3]));
    }
    const Node tie = Not(Or(largest[0], Or(largest[1], largest[2])));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      velocity[axis] = Select(Or(largest[axis], tie), -velocity[axis] * bounce, velocity[axis]);
    }
    return velocity;
  }

  Contact Collide(const Move& move, Aftermath& after) {
    DescribeCollider();
    const Fields collide(settle_, "collide");
    // The host's boxes lie along the world's axes, so the response is worked out along those.
    const bool local = build_.out.local;
    Node3 velocity = local ? settle_.ToWorld(settle_.Get3("velocity")) : settle_.Get3("velocity");
    const Node3 normal = settle_.Load3(Table::kScratch, scratch::kNormal);
    const Node hit = Or(normal[0], Or(normal[1], normal[2]));
    const Contact contact{hit, Length(velocity * normal)};
    const Node on_ground = normal[1] > 0;
    settle_.Set("on_ground", on_ground);

    after.bounce = collide.FreshNumber("bounce");
    after.ground_friction = collide.Number("groundFriction");
    const bool by_normal = collide["reflect"].string() == "normal";
    const Node slowing = Select(hit, collide.Number("slideDrag") * settle_.dt(), 0);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Node v = velocity[axis];
      Node sliding = slowing.Is(0) ? v : CopySign(Max(Abs(v) - slowing, 0), v);
      if (axis != 1) sliding = sliding * Select(on_ground, after.ground_friction, 1);
      const Node rebound = by_normal ? Abs(v) * after.bounce * normal[axis] : settle_.Constant(0);
      velocity[axis] = Select(normal[axis], rebound, sliding);
    }
    if (local) velocity = settle_.FromWorld(velocity);
    if (!by_normal) {
      velocity = Select(And(hit, after.bounce > 0), ReflectLargest(move, after.bounce), velocity);
    }
    settle_.Set3("velocity", velocity);
    return contact;
  }

  void UpdateHeading(const Node3& before) {
    const Node3 moved = (settle_.Get3("position") - Carry(before)) * build_.tick_rate();
    const Node3 way =
        definition_.Child("motion").Has("position") ? moved : settle_.Get3("velocity");
    settle_.Set3("heading",
                 Select(Length(way) > kSlowestHeading, Normalize(way), settle_.Get3("heading")));
  }

  Node Dead(const Node3& before, const Contact& contact) {
    const Fields kill(settle_, "kill");
    Node dead =
        Or(ReadBuiltin(settle_, "particle_age") >= settle_.Get("lifetime"), kill.Number("when"));
    if (definition_.Child("collide")["kill"].boolean()) dead = Or(dead, contact.hit);
    if (kill.Has("plane")) {
      const Node3 normal{kill.Item("plane", 0), kill.Item("plane", 1), kill.Item("plane", 2)};
      const Node offset = kill.Item("plane", 3);
      const auto side = [&](const Node3& p) {
        return Dot(normal, p - settle_.EmitterPosition()) + offset;
      };
      const Node was = side(Carry(before));
      dead = Or(dead, And(was, was * side(settle_.Get3("position")) <= 0));
    }
    build_.out.inside = kill["inside"].string();
    build_.out.outside = kill["outside"].string();
    if (!build_.out.inside.empty())
      dead = Or(dead, settle_.Load(Table::kScratch, scratch::kInside));
    if (!build_.out.outside.empty())
      dead = Or(dead, Not(settle_.Load(Table::kScratch, scratch::kOutside)));
    return dead;
  }

  /// Whether the particle's age passed one of the event's instants on this step.
  Node Aged(const Fields& event) {
    const Node every = event.Number("every") * build_.tick_rate();
    const Node first = event.Has("at") ? event.Number("at") * build_.tick_rate() : every;
    const auto passed = [&](Node ticks) {
      const Node since = ticks + 1e-3F - first;
      return Select(since >= 0, Select(every > 0, Floor(since / every), 0) + 1, 0);
    };
    // The first step also answers for the time since birth.
    const Node ticks = settle_.Get("ticks");
    return passed(ticks) > Select(ticks < 2, 0, passed(ticks - 1));
  }

  Node Happened(const Fields& event, const Contact& contact, Node dead) {
    const std::string& on = event["on"].string();
    if (on == "death") return dead;
    if (on == "age") return Aged(event);
    if (on == "step") return Not(dead);
    if (!definition_.Has("collide"))
      event.WarnIfGiven("on", R"(while the emitter has no "collide")");
    return And(contact.hit, contact.speed >= event.Number("minSpeed"));
  }

  EmitterBuild& build_;
  const format::Record& definition_;
  Pass step_;
  Pass second_;
  Pass& settle_;
};

}  // namespace

std::optional<Bounds> CompileStep(EmitterBuild& build) { return StepCompiler(build).Compile(); }

}  // namespace emberbox::fx
