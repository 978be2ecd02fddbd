// `shape` and `init`. A shape that Bedrock has is written as that; any other, and any launch that
// is more than a speed along a direction, becomes formulas on the particle's random numbers.

#include <algorithm>
#include <utility>

#include "bedrock_particle/molang_text.h"
#include "bedrock_particle/part.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bedrock_particle {
namespace {

constexpr std::size_t kMostPoints = 256;

bool IsRound(const std::string& type) {
  return type == "sphere" || type == "hemisphere" || type == "cone" || type == "disc" ||
         type == "circle";
}

Term Sin(const Term& degrees) { return Term::Call("sin", {degrees}); }
Term Cos(const Term& degrees) { return Term::Call("cos", {degrees}); }
Term Sqrt(const Term& value) { return Term::Call("sqrt", {value}); }

class BirthWriter {
 public:
  explicit BirthWriter(Part& part)
      : part_(part),
        values_(part.values),
        sheet_(values_.sheet()),
        shape_(part.emitter.Child("shape")),
        init_(part.emitter.Child("init")),
        type_(shape_["type"].string()),
        is_2d_(values_.system().flat()),
        needs_formulas_(values_.Reads("particle_birth_position") ||
                        values_.Reads("particle_birth_velocity") || init_.Has("aim")),
        stretched_(part.emitter.json()["look"].Has("stretch")) {}

  void Write() {
    part_.lifetime = values_.Number(init_["lifetime"], When::kOnce);
    part_.size = values_.Factors2(init_["size"], When::kBirth);
    values_.Provide("particle_size", values_.Lasting(part_.size[0]));
    for (Term& side : part_.size) side = values_.Lasting(side);

    const std::string& named = init_["direction"].string();
    const bool moves = !values_.Number(init_["speed"], When::kOnce).Is(0);
    const bool is_plain = values_.Number(init_["spread"], When::kBirth).Is(0) &&
                          IsZero(values_.Vector(init_["velocity"], When::kBirth)) &&
                          !needs_formulas_;
    const bool radial = moves && (named == "out" || named == "in");
    // Bedrock's own shapes know their outward direction, but do not tell it to Molang.
    const bool native =
        !needs_formulas_ && (!radial || (is_plain && KnowsOutward())) && WriteNative();
    if (native && radial) {
      if (type_ != "point") Shape().Set("direction", named == "in" ? "inwards" : "outwards");
      const Term speed = values_.Number(init_["speed"], stretched_ ? When::kBirth : When::kOnce);
      part_["particle_initial_speed"] = sheet_.Write(speed);
      KeepSpeed(Term::Call("abs", {speed}));
    } else {
      if (!native) WriteFormulas();
      WriteLaunch(named, is_plain);
    }
    part_.Set("particle_initial_spin", "rotation", values_.Number(init_["angle"], When::kOnce));
    part_.Set("particle_initial_spin", "rotation_rate", values_.Number(init_["spin"], When::kOnce));
  }

 private:
  Json& Shape() { return part_[component_]; }
  Term Draw(std::string_view purpose) { return sheet_.Draw(&part_, purpose); }
  void KeepSpeed(const Term& speed) {
    if (stretched_) part_.speed = values_.Lasting(speed);
  }
  Term3 Share(const Term3& v) {
    return {sheet_.Share(v[0]), sheet_.Share(v[1]), sheet_.Share(v[2])};
  }

  Term3 Unit(const Term3& vector) {
    const Term3 v = Share(vector);
    const Term length = sheet_.Share(Sqrt(Dot(v, v)));
    return Share({v[0] / length, v[1] / length, v[2] / length});
  }

  Term3 UnitOr(const Term3& vector, const Term3& otherwise) {
    if (IsZero(vector)) return otherwise;
    const Term3 v = Share(vector);
    const Term is_zero = sheet_.Share(Term::Test(Dot(v, v), "<", 1e-10));
    const Term3 unit = Unit(v);
    return Share({Select(is_zero, otherwise[0], unit[0]), Select(is_zero, otherwise[1], unit[1]),
                  Select(is_zero, otherwise[2], unit[2])});
  }

  Term3 Across(const Term3& axis) { return UnitOr({axis[2], 0, 0 - axis[0]}, {1, 0, 0}); }

  Term3 InPlane(const Term3& middle, const Term3& normal, const Term& opening, const Term& draw) {
    const Term angle = (draw - 0.5) * opening;
    return Share(middle * Cos(angle) + Cross(normal, middle) * Sin(angle));
  }

  /// Evenly within a cone of this full opening.
  Term3 InCone(const std::string& purpose, const Term3& axis, const Term& opening) {
    const Term turn = Draw(purpose + ".turn");
    if (is_2d_) return InPlane(axis, {0, 0, 1}, opening, turn);
    const Term height = sheet_.Share(1 - Draw(purpose + ".height") *
                                             (1 - Cos(Term::Call("min", {opening, 360}) / 2)));
    const Term width = sheet_.Share(Sqrt(1 - height * height));
    const Term3 first = Across(axis);
    return Share(axis * height + first * (width * Cos(turn * 360)) +
                 Cross(axis, first) * (width * Sin(turn * 360)));
  }

  Term3 AnyWay(const std::string& purpose) { return InCone(purpose, {0, 1, 0}, 360); }

  [[nodiscard]] bool IsFlat() const {
    return shape_["flat"].boolean(type_ == "disc" || type_ == "circle") || is_2d_;
  }

  Term Opening() {
    if (shape_.Has("angle")) return values_.Number(shape_["angle"], When::kBirth);
    return type_ == "hemisphere" ? 180 : type_ == "cone" ? 60 : 360;
  }

  Term3 Normal() {
    if (shape_.Has("normal")) return values_.Vector(shape_["normal"], When::kBirth);
    return is_2d_ ? Term3{0, 0, 1} : Term3{0, 1, 0};
  }

  /// The share of the radius that a round shape's particle is born at.
  Term Reach(const Term& draw) {
    if (shape_["surface"].boolean() || type_ == "circle") return 1;
    const Term exponent = shape_.Has("exponent") ? values_.Number(shape_["exponent"], When::kBirth)
                                                 : Term(IsFlat() ? 1.0 / 2 : 1.0 / 3);
    return exponent.Is(1) ? draw : Term::Call("pow", {draw, exponent});
  }

  /// Bedrock takes it from the particle's place, and picks any in space where that is the centre.
  bool KnowsOutward() {
    if (IsRound(type_)) return !values_.Factors3(shape_["radius"], When::kBirth)[0].Is(0);
    return !is_2d_;
  }

  bool WriteNativeRound() {
    const Term3 radius = values_.Factors3(shape_["radius"], When::kBirth);
    const bool even = radius[0].text() == radius[1].text() && radius[0].text() == radius[2].text();
    if (!even || !Opening().Is(360)) return false;
    shape_.Skip({"axis"});
    component_ = IsFlat() ? "emitter_shape_disc" : "emitter_shape_sphere";
    // How Bedrock fills a sphere is not documented, so the fill is always our own.
    const bool filled =
        IsFlat() && !shape_.Has("exponent") && !shape_["surface"].boolean() && type_ != "circle";
    Shape().Set("radius",
                sheet_.Write(radius[0] * (filled ? 1 : Reach(Term::Call("random", {0, 1})))));
    if (!filled) Shape().Set("surface_only", true);
    if (IsFlat()) Shape().Set("plane_normal", sheet_.Write(Normal()));
    return true;
  }

  bool WriteNative() {
    if (IsRound(type_)) {
      if (!WriteNativeRound()) return false;
    } else if (type_ == "box" && !(is_2d_ && shape_["surface"].boolean())) {
      component_ = "emitter_shape_box";
      const Term3 size = values_.Factors3(shape_["size"], When::kBirth);
      Shape().Set("half_dimensions", sheet_.Write(size * Term3{0.5, 0.5, is_2d_ ? 0 : 0.5}));
    } else if (type_ == "hostBox") {
      component_ = "emitter_shape_entity_aabb";
    } else if (type_ == "surface") {
      part_.Lose(shape_["type"], "births on a model's surface", "they are on the entity's box");
      component_ = "emitter_shape_entity_aabb";
      Shape().Set("surface_only", true);
    } else if (type_ != "point") {
      return false;
    }
    Json& shape = Shape();
    if (!IsRound(type_) && shape_["surface"].boolean()) shape.Set("surface_only", true);
    if (component_ == "emitter_shape_entity_aabb") return true;  // It takes no offset.
    const Term3 offset = values_.Vector(shape_["offset"], When::kOnce);
    if (!IsZero(offset)) shape.Set("offset", sheet_.Write(offset));
    return true;
  }

  void SampleRound() {
    const Term3 axis = UnitOr(values_.Vector(shape_["axis"], When::kBirth), {0, 1, 0});
    if (IsFlat()) {
      const Term3 normal = Unit(Normal());
      const Term3 middle = UnitOr(axis - normal * Dot(axis, normal), Across(normal));
      outward_ = InPlane(middle, normal, Opening(), Draw("around"));
    } else {
      outward_ = InCone("shape", axis, Opening());
    }
    place_ = outward_ * Reach(Draw("reach")) * values_.Factors3(shape_["radius"], When::kBirth);
  }

  Term3 SampleBox(const Term3& size) {
    Term3 point{Draw("x") - 0.5, Draw("y") - 0.5, Draw("z") - 0.5};
    if (!shape_["surface"].boolean()) return point;
    const Term depth = is_2d_ ? 1 : size[2];
    const Term x_faces = size[1] * depth;
    const Term x_and_y_faces = x_faces + size[0] * depth;
    const Term pick = Draw("face") * (x_and_y_faces + size[0] * size[1] * (is_2d_ ? 0 : 1));
    const Term side = Floor(Draw("side") * 2) - 0.5;
    const Term on_x = Term::Test(pick, "<", x_faces);
    const Term on_z = Term::Test(pick, ">=", x_and_y_faces);
    return {Select(on_x, side, point[0]), Select(on_x + on_z, point[1], side),
            Select(on_z, side, point[2])};
  }

  /// A point of a `points` or `grid` shape of size 1.
  Term3 SamplePlaces() {
    if (shape_["order"].string() == "turn") {
      part_.Lose(shape_["type"], "taking places in turn", "they are taken at random");
    }
    Term3 point;
    if (type_ == "grid") {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double cells = shape_["cells"][axis].number();
        point[axis] = (Floor(Draw(std::string(1, "xyz"[axis])) * cells) + 0.5) / cells - 0.5;
      }
      return point;
    }
    std::span<const Json> points = shape_["points"].items();
    if (points.size() > kMostPoints) {
      part_.Lose(shape_["points"], "so many points", "only the first 256 are used");
      points = points.first(kMostPoints);
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double share = static_cast<double>(i) / static_cast<double>(points.size());
      const Term reached = i == 0 ? 1 : Term::Test(Draw("place"), ">=", share);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double before = i == 0 ? 0 : points[i - 1][axis].number();
        point[axis] = point[axis] + reached * (points[i][axis].number() - before);
      }
    }
    return point;
  }

  void WriteFormulas() {
    outward_ = AnyWay("any");
    if (IsRound(type_)) {
      SampleRound();
    } else if (type_ == "line") {
      const Term3 from = values_.Vector(shape_["from"], When::kBirth);
      const Term3 span = values_.Vector(shape_["to"], When::kBirth) - from;
      const Term3 along = Unit(span);
      place_ = from + span * Draw("along");
      outward_ = Unit(outward_ - along * sheet_.Share(Dot(outward_, along)));
    } else if (type_ == "box" || type_ == "points" || type_ == "grid") {
      const Term3 size = values_.Factors3(shape_["size"], When::kBirth);
      place_ = (type_ == "box" ? SampleBox(size) : SamplePlaces()) * size;
      if (is_2d_) place_[2] = 0;
      outward_ = UnitOr(place_, outward_);
    } else if (type_ != "point") {
      part_.Lose(shape_["type"], "a " + Quote(type_) + " shape with this launch", "it is a point");
    }
    place_ = Share(place_ + values_.Vector(shape_["offset"], When::kBirth));
    Provide("particle_birth_position", place_);
    Json& shape = Shape();
    if (!IsZero(place_)) shape.Set("offset", sheet_.Write(place_));
  }

  void Provide(const std::string& name, const Term3& vector) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      values_.Provide(name + "." + "xyz"[axis], values_.Lasting(vector[axis]));
    }
  }

  Term3 Aim(const Fields& aim) {
    Term3 way = values_.Vector(aim["origin"], When::kBirth) - place_;
    if (aim["type"].string() != "point") {
      const Term3 direction = Unit(values_.Vector(aim["direction"], When::kBirth));
      const Term3 along = direction * sheet_.Share(Dot(way, direction));
      way = aim["type"].string() == "line" ? way - along : along;
    }
    const Term strength = values_.Number(aim["strength"], When::kBirth);
    if (aim["kill"].boolean()) {
      part_.lifetime = Select(Term::Test(0, "<", strength),
                              Term::Call("min", {part_.lifetime, 1 / strength}), part_.lifetime);
    }
    return way * strength;
  }

  void WriteLaunch(const std::string& named, bool is_plain) {
    Term3 direction = named == "out"      ? outward_
                      : named == "in"     ? outward_ * -1
                      : named == "random" ? AnyWay("direction")
                                          : Unit(values_.Vector(init_["direction"], When::kBirth));
    const Term spread = values_.Number(init_["spread"], When::kBirth);
    if (!spread.Is(0)) direction = InCone("spread", direction, spread);
    Term speed =
        values_.Number(init_["speed"], is_plain && !stretched_ ? When::kOnce : When::kBirth);
    Term3 added = values_.Vector(init_["velocity"], When::kBirth);
    if (init_.Has("aim")) added = added + Aim(init_.Child("aim"));
    const Term3 velocity = Share(direction * speed + added);
    Provide("particle_birth_velocity", velocity);
    KeepSpeed(IsZero(added) ? Term::Call("abs", {speed}) : Sqrt(Dot(velocity, velocity)));
    if (!IsZero(added)) {
      if (DrawsAtRandom(WriteJsonLine(sheet_.Write(velocity)))) {
        part_["particle_initial_speed"] = sheet_.Write(velocity);
        return;
      }
      // Snowstorm gets a speed of three values wrong, so that form is the last resort.
      direction = Unit(velocity);
      speed = Sqrt(Dot(velocity, velocity));
    }
    if (speed.Is(0)) return;
    Shape().Set("direction", sheet_.Write(direction));
    part_["particle_initial_speed"] = sheet_.Write(speed);
  }

  Part& part_;
  Values& values_;
  Worksheet& sheet_;
  Fields shape_;
  Fields init_;
  const std::string& type_;
  bool is_2d_;
  bool needs_formulas_;
  bool stretched_;
  std::string_view component_ = "emitter_shape_point";
  Term3 place_;
  Term3 outward_;
};

}  // namespace

void WriteBirth(Part& part) { BirthWriter(part).Write(); }

}  // namespace emberbox::converters::bedrock_particle
