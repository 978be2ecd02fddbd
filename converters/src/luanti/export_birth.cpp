// Luanti has boxes of places and of velocities, a radius, and an attractor, which also serves to
// throw particles outwards. Other shapes and directions are measured, and become the nearest box.

#include "luanti/export_birth.h"

#include <algorithm>
#include <cmath>

namespace emberbox::luanti {
namespace {

/// The radius that gives a point's particles a direction to be thrown in.
constexpr float kPointRadius = 0.01F;

template <typename Change>
void EachEnd(Ranged& value, const Change& change) {
  for (Range<Vec3>* frame : {&value.first, &value.last}) {
    for (std::size_t axis = 0; axis < 3; ++axis) change(frame->min[axis], frame->max[axis], axis);
  }
}

class BirthExporter {
 public:
  BirthExporter(ValueExporter& values, Spawner& out)
      : values_(values),
        out_(out),
        shape_(values.Field("shape")),
        init_(values.Field("init")),
        type_(shape_.Has("type") ? shape_["type"].string() : "point"),
        is_2d_(values.probe().effect()["dimensions"].integer(3) == 2) {}

  void Export() {
    if (init_.Has("aim")) Aim();
    const bool exact_place = Place();
    if (!exact_place) {
      values_.Warn("shape", "has no such shape, so births fill the box that is most like it");
      out_.pos = Measure(false);
    }
    const Ranged speed = values_.Value("init.speed", 0);
    if (speed == Ranged{} || Along(speed) || (exact_place && Outwards(speed))) {
      Add(values_.Value("init.velocity", 0));
    } else {
      values_.Warn("init.speed",
                   "has no such directions, so velocities fill the box that is most like them");
      out_.vel = Measure(true);
    }
    for (Ranged* value : {&out_.pos, &out_.radius, &out_.vel}) {
      EachEnd(*value, [&](float& min, float& max, std::size_t axis) {
        if (is_2d_ && axis == 2 && (value == &out_.radius || min != max)) min = max = 0;
      });
    }
  }

 private:
  Ranged Measure(bool velocity) {
    Json emitter = Pick(values_.emitter(), {"vars", "shape"});
    emitter.Set("init", Pick(init_, {"speed", "direction", "spread", "velocity", "size"}));
    const std::optional<EffectWorld> world = values_.probe().Start(std::move(emitter), 1000);
    if (!world) return {};
    std::vector<Vec3> samples;
    for (const ParticleState& particle : world->Particles()) {
      Vec3& sample = samples.emplace_back(particle.velocity);
      for (std::size_t i = 0; !velocity && i < 3; ++i) {
        sample[i] = static_cast<float>(particle.position[i]);
      }
    }
    return {FitRange(samples)};
  }

  void Aim() {
    const Json& aim = init_["aim"];
    values_.WarnOfOthers(aim, "init.aim", {"type", "origin", "direction", "strength", "kill"});
    Attractor& attract = out_.attract;
    const std::string& type = aim["type"].string();
    attract.kind = type == "line"    ? Attractor::Kind::kLine
                   : type == "plane" ? Attractor::Kind::kPlane
                                     : Attractor::Kind::kPoint;
    attract.strength = FirstComponent(values_.Value("init.aim.strength", 1));
    attract.origin = Fixed("init.aim.origin");
    attract.direction = aim.Has("direction") ? Fixed("init.aim.direction") : Tween<Vec3>{{0, 1, 0}};
    attract.kill = aim["kill"].boolean(true);
  }

  Tween<Vec3> Fixed(std::string_view path) {
    Ranged value = values_.Value(path, 0);
    if (value.first.min != value.first.max)
      values_.Warn(path, "takes no range, so it is the middle");
    EachEnd(value, [](float& min, float max, std::size_t) { min = min / 2 + max / 2; });
    return {value.first.min, value.last.min, value.style, value.reps, value.start};
  }

  /// False if the shape has to be measured.
  bool Place() {
    const bool surface = shape_["surface"].boolean() || type_ == "circle";
    const bool round = (type_ == "sphere" || type_ == "disc" || type_ == "circle") &&
                       shape_["angle"].number(shape_.Has("angle") ? 0 : 360) >= 360 &&
                       !shape_.Has("normal");
    if (type_ != "point" && !round && (type_ != "box" || surface)) return false;
    values_.WarnOfOthers(
        shape_, "shape",
        {"type", "offset", "radius", "angle", "axis", "flat", "exponent", "surface", "size"});
    out_.pos = values_.Value("shape.offset", 0);
    if (round) Round(surface);
    if (type_ != "box") return true;
    const Ranged size = values_.Value("shape.size", 1);
    if (!IsConstant(size) || out_.pos.first.min != out_.pos.first.max) return false;
    EachEnd(out_.pos, [&](float& min, float& max, std::size_t axis) {
      min -= size.first.min[axis] / 2;
      max += size.first.min[axis] / 2;
    });
    return true;
  }

  void Round(bool surface) {
    out_.radius = values_.Value("shape.radius", 1);
    const bool flat = !is_2d_ && shape_["flat"].boolean(type_ != "sphere");
    if (!surface || flat || is_2d_) {
      values_.Warn("shape",
                   "has only a sphere's surface, so births are spread a little differently");
    }
    EachEnd(out_.radius, [&](float& min, float& max, std::size_t axis) {
      if (!surface) min = 0;
      if (flat && axis == 1) min = max = 0;
    });
    if (!surface)
      out_.radius.first.bias = out_.radius.last.bias = -2;  // Most room is near the rim.
  }

  /// Sets `vel` if every particle goes one way.
  bool Along(const Ranged& speed) {
    const std::optional<Line> line = values_.AsLine(init_["direction"], false);
    if (!line || line->input != Line::Input::kNone || init_.Has("spread")) return false;
    const Vec3& way = line->tween.first;
    const float length = std::sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    if (std::ranges::count(way, 0.0F) < 2 && speed.first.min != speed.first.max) {
      values_.Warn("init.speed", "draws each axis separately, so directions vary a little");
    }
    out_.vel = speed;
    EachEnd(out_.vel, [&](float& min, float& max, std::size_t axis) {
      for (float* end : {&min, &max}) *end *= length > 0 ? way[axis] / length : 0;
    });
    return true;
  }

  /// Sets `attract` if particles leave a centre in all directions.
  bool Outwards(Ranged speed) {
    const std::string direction = init_.Has("direction") ? init_["direction"].string() : "out";
    const bool radial = direction == "out" || direction == "in";
    if (init_.Has("aim") || init_.Has("spread") || type_ == "box" || !IsConstant(out_.pos) ||
        !(radial || (direction == "random" && type_ == "point"))) {
      return false;
    }
    const Range<Vec3>& radius = out_.radius.first;
    float reach = radius.min[0] / 4 + radius.max[0] * 3 / 4;
    if (reach < kPointRadius) {
      reach = kPointRadius;
      out_.radius = {{{reach, reach, reach}, {reach, reach, reach}}};
    } else if (radius.min != radius.max) {
      values_.Warn("init.speed", "throws particles out faster the further out they are born");
    }
    EachEnd(speed, [&](float& min, float& max, std::size_t) {
      for (float* end : {&min, &max}) *end /= direction == "in" ? reach : -reach;
    });
    out_.attract = {.kind = Attractor::Kind::kPoint,
                    .strength = FirstComponent(speed),
                    .origin = {out_.pos.first.min},
                    .kill = false};
    return true;
  }

  void Add(const Ranged& velocity) {
    if (out_.vel == Ranged{}) {
      out_.vel = velocity;
      return;
    }
    if (!IsConstant(velocity)) values_.Warn("init.velocity", "adds it to the speed as one range");
    EachEnd(out_.vel, [&](float& min, float& max, std::size_t axis) {
      min += velocity.first.min[axis];
      max += velocity.first.max[axis];
    });
  }

  ValueExporter& values_;
  Spawner& out_;
  const Json& shape_;
  const Json& init_;
  std::string type_;
  bool is_2d_;
};

}  // namespace

void ExportBirth(ValueExporter& values, Spawner& spawner) {
  BirthExporter(values, spawner).Export();
}

}  // namespace emberbox::luanti
