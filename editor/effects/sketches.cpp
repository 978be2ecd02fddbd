#include <algorithm>
#include <cmath>
#include <numbers>

#include "document/strings.h"
#include "effects/sketch.h"

namespace emberbox::editor {
namespace {

constexpr double kRadians = std::numbers::pi / 180;
constexpr double kArrowSeconds = 0.4;  // A velocity is drawn as the way that it goes in this time,
constexpr double kPullScale = 0.15;    // and an acceleration at this many metres to the m/s².
constexpr std::size_t kMostPoints = 64;
constexpr QColor kVelocityColor(110, 200, 255);
constexpr QColor kForceColor(200, 150, 255);
constexpr QColor kKillColor(240, 98, 98);

Point UnitOr(const Point& vector, const Point& otherwise) {
  return glm::length(vector) > 1e-6 ? glm::normalize(vector) : otherwise;
}

/// A unit vector at right angles to the unit `axis`; -X for +Y.
Point SideOf(const Point& axis) { return UnitOr(glm::cross(Axis(2), axis), -Axis(0)); }

/// The part of a ball within `opening` / 2 of `axis`. With a `normal`, only its slice in that
/// plane.
void DrawSector(const Sketch& sketch, const Point& centre, const Point& radius, const Point& axis,
                double opening, const std::optional<Point>& normal) {
  const Point side = normal ? glm::cross(*normal, axis) : SideOf(axis);
  const Point third = glm::cross(axis, side);
  const double half = std::min(opening, 360.0) / 2 * kRadians;
  for (const Point& across : {side, third}) {
    sketch.DrawArc(centre, axis * radius, across * radius, std::min(opening, 360.0));
    if (opening < 360) {
      const Point along = centre + axis * radius * std::cos(half);
      const Point out = across * radius * std::sin(half);
      sketch.DrawPath({along + out, centre, along - out});
    }
    if (normal) return;
  }
  const double rim = opening < 360 ? half : std::numbers::pi / 2;
  sketch.DrawArc(centre + axis * radius * std::cos(rim), side * radius * std::sin(rim),
                 third * radius * std::sin(rim));
}

/// A knob on the edge of that sector, which opens and closes it.
void AddOpeningKnob(const Sketch& sketch, const JsonPath& field, const Point& centre, double reach,
                    const Point& axis, const Point& side, double opening, const QString& tip) {
  const double half = std::min(opening, 360.0) / 2 * kRadians;
  sketch.AddKnob(field, centre + (axis * std::cos(half) + side * std::sin(half)) * reach,
                 side * std::cos(half) - axis * std::sin(half), tip,
                 {.gain = 2 / (reach * kRadians), .step = 5, .most = 360, .implied = opening});
}

void SketchRound(const Sketch& sketch, const std::string& type, const Point& centre) {
  const Point radius = sketch.Vector({"shape", "radius"});
  const double opening = sketch.Number({"shape", "angle"}, type == "hemisphere" ? 180
                                                           : type == "cone"     ? 60
                                                                                : 360);
  Point axis = UnitOr(sketch.Vector({"shape", "axis"}), Axis(1));
  std::optional<Point> normal;
  if (sketch.is_2d() ||
      sketch.Value({"shape", "flat"}).boolean(type == "disc" || type == "circle")) {
    normal = UnitOr(sketch.Vector({"shape", "normal"}), Axis(sketch.is_2d() ? 2 : 1));
    axis = UnitOr(axis - *normal * glm::dot(axis, *normal),
                  UnitOr({normal->z, 0, -normal->x}, Axis(0)));
  }
  DrawSector(sketch, centre, radius, axis, opening, normal);
  const Point side = normal ? glm::cross(*normal, axis) : SideOf(axis);
  if (sketch.Value({"shape", "radius"}).is_array()) {
    for (int i = 0; i < 3; ++i) {
      sketch.AddKnob({"shape", "radius"}, centre - Axis(i) * radius[i], -Axis(i),
                     QObject::tr("Radius"), {.component = i});
    }
  } else {
    // Away from the arrows that move it, and far enough out to be taken hold of.
    const double half = opening / 2 * kRadians;
    const Point out = opening < 360 ? axis * std::cos(half) - side * std::sin(half)
                      : normal      ? -axis
                                    : side;
    const Point knob = centre + out * std::max(radius.x, sketch.Pixels(centre, 26));
    sketch.AddKnob({"shape", "radius"}, knob, out, QObject::tr("Radius"), {});
  }
  if (opening >= 360) return;
  const double reach = std::max(radius.x, sketch.Pixels(centre, 130));
  sketch.DrawPath({centre, centre + axis * reach});
  DrawSector(sketch, centre, Point(reach), axis, opening, glm::cross(axis, side));
  AddOpeningKnob(sketch, {"shape", "angle"}, centre, reach, axis, side, opening,
                 QObject::tr("Angle"));
  sketch.AddTip({"shape", "axis"}, centre + axis * reach,
                std::max(glm::length(sketch.Vector({"shape", "axis"})), 0.1) / reach,
                QObject::tr("Axis"));
}

void SketchPoints(const Sketch& sketch, const Point& centre) {
  const Point scale = sketch.Vector({"shape", "size"});
  const std::size_t count = sketch.Value({"shape", "points"}).items().size();
  for (std::size_t i = 0; i < std::min(count, kMostPoints) && scale.x != 0; ++i) {
    const JsonPath point{"shape", "points", i};
    sketch.AddTip(point, centre + sketch.Vector(point) * scale, 1 / scale.x,
                  QObject::tr("Point %1").arg(i));
  }
}

void SketchForce(Sketch sketch, const JsonPath& force) {
  const std::string type = sketch.Value(force / "type").string();
  if (type == "wind") {
    sketch = sketch.Unturned();
    const Point from(0, sketch.Pixels(Point(0), 60), 0);
    const Point to = from + sketch.Vector(force / "velocity") * kArrowSeconds;
    sketch.DrawArrow(from, to);
    sketch.DrawLabel(to, QObject::tr("Wind"));
    return sketch.AddTip(force / "velocity", to, 1 / kArrowSeconds,
                         QObject::tr("The wind's velocity"));
  }
  if (type == "curl") {  // One swirl, at its size.
    const double size = sketch.Number(force / "scale");
    sketch.DrawArc({0, size / 2, 0}, Axis(0) * (size / 2), Axis(1) * (size / 2), 300);
    sketch.DrawLabel({0, size, 0}, QObject::tr("Curl"));
    return sketch.AddKnob(force / "scale", {0, size, 0}, Axis(1),
                          QObject::tr("The size of a swirl"), {.least = 0.05});
  }
  const Point centre = sketch.Vector(force / "position");
  const double radius = sketch.Number(force / "radius", sketch.Pixels(centre, 40));
  Point side = -Axis(0);
  if (type == "vortex") {
    const Point usual = Axis(sketch.is_2d() ? 2 : 1);
    const Point axis = UnitOr(sketch.Vector(force / "axis"), usual);
    const double reach = sketch.Pixels(centre, 130);
    side = SideOf(axis);
    const Point onward =
        glm::cross(axis, side) * (sketch.Number(force / "strength") < 0 ? -radius : radius);
    sketch.DrawArc(centre, side * radius, onward);
    sketch.DrawArrow(centre + side * radius, centre + side * radius + onward * 0.6);
    sketch.DrawPath({centre - axis * reach, centre + axis * reach});
    sketch.AddTip(force / "axis", centre + axis * reach, 1 / reach, QObject::tr("Axis"), usual);
  } else {
    DrawSector(sketch, centre, Point(radius), Axis(1), 360, {});
  }
  sketch.DrawLabel(centre - Axis(1) * sketch.Pixels(centre, 12),
                   type == "vortex" ? QObject::tr("Vortex") : QObject::tr("Attractor"));
  sketch.AddMove(force / "position", centre);
  sketch.AddKnob(force / "radius", centre + side * radius, side, QObject::tr("How far it reaches"),
                 {.least = 0.05, .implied = std::max(Snap(radius, 0.05, {}), 0.05)});
}

void SketchAim(const Sketch& sketch) {
  const JsonPath aim{"init", "aim"};
  const Point origin = sketch.Vector(aim / "origin");
  const std::string type = sketch.Value(aim / "type").string();
  sketch.DrawLabel(origin - Axis(1) * sketch.Pixels(origin, 12), QObject::tr("Aim"));
  sketch.AddMove(aim / "origin", origin);
  if (type == "point") return;
  const Point direction = UnitOr(sketch.Vector(aim / "direction"), Axis(1));
  const double reach = sketch.Pixels(origin, 130);
  if (type == "plane") sketch.DrawPlane(origin, direction, reach);
  sketch.DrawPath(
      {type == "line" ? origin - direction * reach : origin, origin + direction * reach});
  sketch.AddTip(aim / "direction", origin + direction * reach, 1 / reach, QObject::tr("Direction"));
}

void SketchKillPlane(const Sketch& sketch) {
  const JsonPath plane{"kill", "plane"};
  const Point written(sketch.Number(plane / 0), sketch.Number(plane / 1), sketch.Number(plane / 2));
  const double length = glm::length(written);
  if (length < 1e-6) return;
  const Point normal = written / length;
  const Point centre = normal * (-sketch.Number(plane / 3) / length);
  const double reach = sketch.Pixels(centre, 110);
  sketch.DrawPlane(centre, normal, reach);
  sketch.DrawArrow(centre, centre + normal * (reach / 2));
  sketch.DrawLabel(centre + SideOf(normal) * reach, QObject::tr("Kill plane"));
  sketch.AddKnob(plane / 3, centre, normal, QObject::tr("Moves the plane"),
                 {.gain = -length, .least = -1e9});
  sketch.AddTip(plane, centre + normal * (reach / 2), 2 * length / reach,
                QObject::tr("Tilts the plane"));
}

}  // namespace

void SketchShape(Sketch& sketch) {
  if (sketch.Has({"weather"})) return sketch.DrawBox(Point(0), sketch.Vector({"weather", "area"}));
  const std::string type = sketch.Value({"shape", "type"}).string();
  const Point centre = sketch.Vector({"shape", "offset"});
  sketch.AddMove({"shape", "offset"}, centre);
  if (type == "box" || type == "grid") {
    const Point size = sketch.Vector({"shape", "size"});
    sketch.DrawBox(centre, sketch.is_2d() ? Point(size.x, size.y, 0) : size);
    for (int i = 0; i < (sketch.is_2d() ? 2 : 3); ++i) {
      sketch.Use(kAxisColors.at(i));
      sketch.AddKnob({"shape", "size"}, centre - Axis(i) * (size[i] / 2), -Axis(i),
                     QObject::tr("Size"), {.gain = 2, .component = i});
    }
  } else if (type == "line") {
    sketch.DrawPath(
        {centre + sketch.Vector({"shape", "from"}), centre + sketch.Vector({"shape", "to"})});
    for (const char* end : {"from", "to"}) {
      sketch.AddTip({"shape", end}, centre + sketch.Vector({"shape", end}), 1,
                    QObject::tr("End of the line"));
    }
  } else if (type == "points") {
    SketchPoints(sketch, centre);
  } else if (type != "point" && type != "hostBox" && type != "surface") {
    SketchRound(sketch, type, centre);
  }
}

void SketchMotion(Sketch& sketch) {
  const Point centre = sketch.Vector({"shape", "offset"});
  if (const Json& direction = sketch.Value({"init", "direction"}); !direction.is_string()) {
    const Point written = sketch.Vector({"init", "direction"});
    const Point axis = UnitOr(written, Axis(1));
    const double speed = sketch.Number({"init", "speed"});
    const double spread = sketch.Number({"init", "spread"});
    const double reach = sketch.Pixels(centre, 130);
    sketch.DrawArrow(centre, centre + axis * reach);
    DrawSector(sketch, centre, Point(reach * 0.75), axis, spread, {});
    sketch.DrawLabel(centre + axis * reach, QObject::tr("Direction, %L1 m/s").arg(speed));
    sketch.AddTip({"init", "direction"}, centre + axis * reach,
                  std::max(glm::length(written), 0.1) / reach, QObject::tr("Direction"));
    AddOpeningKnob(sketch, {"init", "spread"}, centre, reach * 0.75, axis, SideOf(axis), spread,
                   QObject::tr("Spread"));
  }

  const auto arrow = [](const Sketch& in, const JsonPath& field, const Point& from, double scale,
                        const QString& title) {
    const Point to = from + in.Vector(field) * scale;
    in.DrawArrow(from, to);
    in.DrawLabel(to, title);
    in.AddTip(field, to, 1 / scale, title);
  };
  sketch.Use(kVelocityColor);
  arrow(sketch, {"init", "velocity"}, centre, kArrowSeconds, QObject::tr("Velocity"));
  sketch.Use(kForceColor);
  // To one side, or it would lie on the other two.
  arrow(sketch.Value({"motion", "frame"}).string() == "birth" ? sketch : sketch.Unturned(),
        {"motion", "acceleration"}, centre + Point(1, 0.5, -0.5) * sketch.Pixels(centre, 90),
        kPullScale, QObject::tr("Acceleration"));
}

void SketchForces(Sketch& sketch) {
  sketch.Use(kForceColor);
  for (std::size_t i = 0; i < sketch.Value({"motion", "forces"}).items().size(); ++i) {
    SketchForce(sketch, {"motion", "forces", i});
  }
  sketch.Use(kVelocityColor);
  if (sketch.Has({"init", "aim"})) SketchAim(sketch.Unturned());
  sketch.Use(kKillColor);
  if (sketch.Has({"kill", "plane"})) SketchKillPlane(sketch.Unturned());
}

}  // namespace emberbox::editor
