#include "compile/shapes.h"

#include <algorithm>
#include <map>

namespace emberbox::fx {
namespace {

Node3 InPlane(const Node3& middle, const Node3& normal, Node opening, Node draw) {
  const Node angle = (draw - 0.5F) * opening;
  return middle * Cos(angle) + Cross(normal, middle) * Sin(angle);
}

ShapePoint Round(const Fields& shape, const std::string& type) {
  Pass& pass = shape.pass();
  const bool is_2d = pass.build().system.flat();
  const bool flat = is_2d || shape["flat"].boolean(type == "disc" || type == "circle");
  const Node opening = shape.NumberOr("angle", type == "hemisphere" ? 180
                                               : type == "cone"     ? 60
                                                                    : 360);
  const Node3 up = pass.Constant3(0, 1, 0);
  const Node3 axis = UnitOr(shape.Vector("axis"), up);
  Node3 direction;
  if (flat) {
    Node3 normal = is_2d ? pass.Constant3(0, 0, 1) : up;
    if (shape.Has("normal")) normal = UnitOr(shape.Vector("normal"), normal);
    const Node3 middle = UnitOr(axis - normal * Dot(axis, normal), Perpendiculars(normal)[0]);
    direction = InPlane(middle, normal, opening, shape.Draw("around"));
  } else {
    shape.WarnIfGiven("normal", "unless the shape is flat");
    direction = RandomDirection(shape, "direction", axis, opening);
  }
  Node reach = pass.Constant(1);
  if (type == "circle" || shape["surface"].boolean()) {
    shape.WarnIfGiven("exponent", "on a surface");
  } else {
    reach = Pow(shape.Draw("reach"), shape.NumberOr("exponent", flat ? 1.0F / 2 : 1.0F / 3));
  }
  return {direction * reach * shape.Factors3("radius"), direction};
}

/// A point of the box of edge 1, on a face picked by its area in a box of `size`.
Node3 OnSurface(const Fields& shape, Node3 point, const Node3& size) {
  const bool is_2d = shape.pass().build().system.flat();
  const Node depth = is_2d ? shape.pass().Constant(1) : Abs(size[2]);
  const Node x_faces = Abs(size[1]) * depth;
  const Node x_and_y_faces = x_faces + Abs(size[0]) * depth;
  const Node pick = shape.Draw("face") * (x_and_y_faces + Abs(size[0] * size[1]) * (is_2d ? 0 : 1));
  const Node side = Select(shape.Draw("side") < 0.5F, -0.5F, 0.5F);
  point[0] = Select(pick < x_faces, side, point[0]);
  point[1] = Select(And(pick >= x_faces, pick < x_and_y_faces), side, point[1]);
  point[2] = Select(pick >= x_and_y_faces, side, point[2]);
  return point;
}

Node3 Box(const Fields& shape, const Node3& size) {
  const Node3 inside{shape.Draw("x") - 0.5F, shape.Draw("y") - 0.5F, shape.Draw("z") - 0.5F};
  return (shape["surface"].boolean() ? OnSurface(shape, inside, size) : inside) * size;
}

/// Which of `count` places this birth takes.
Node PlaceNumber(const Fields& shape, float count) {
  if (shape["order"].string() == "random")
    return Min(Floor(shape.Draw("place") * count), count - 1);
  return Mod(Apply(vm::Op::kToFloat, shape.pass().Load(Table::kParticle, particle::kIndex)), count);
}

Node3 Points(const Fields& shape) {
  Pass& pass = shape.pass();
  const std::span<const Json> points = shape["points"].items();
  if (points.empty()) {
    pass.build().diagnostics().Error(shape["type"].span(), R"(this shape needs its "points")");
    return pass.Constant3(0, 0, 0);
  }
  const Node index = Apply(vm::Op::kToIndex, PlaceNumber(shape, static_cast<float>(points.size())));
  Node3 point;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<float> row;
    for (const Json& item : points) row.push_back(item[axis].real());
    point[axis] = pass.graph().ApplyTable(vm::Op::kLookup, row, index);
  }
  return point * shape.Factors3("size");
}

Node3 Grid(const Fields& shape) {
  const Json& cells = shape["cells"];
  Node rest = PlaceNumber(shape, cells[0].real() * cells[1].real() * cells[2].real());
  Node3 point;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float count = cells[axis].real();
    point[axis] = (Min(Mod(rest, count), count - 1) + 0.5F) / count - 0.5F;
    rest = Floor(rest / count);
  }
  return point * shape.Factors3("size");
}

void WarnOfUnusedFields(const Fields& shape, const std::string& family) {
  static const std::map<std::string, std::vector<std::string_view>> kUsed{
      {"point", {}},
      {"surface", {}},
      {"round", {"radius", "angle", "axis", "flat", "normal", "exponent", "surface"}},
      {"box", {"size", "surface"}},
      {"hostBox", {"surface"}},
      {"line", {"from", "to"}},
      {"points", {"points", "size", "order"}},
      {"grid", {"cells", "size", "order"}}};
  for (const JsonMember& member : shape.record().json().members()) {
    if (member.key == "type" || member.key == "offset") continue;
    if (std::ranges::count(kUsed.at(family), member.key) > 0) continue;
    shape.WarnIfGiven(member.key, "on a shape of type " + shape["type"].string());
  }
}

ShapePoint AboutCentre(const Fields& shape) {
  Pass& pass = shape.pass();
  const std::string& type = shape["type"].string();
  const bool round = type == "sphere" || type == "hemisphere" || type == "cone" || type == "disc" ||
                     type == "circle";
  WarnOfUnusedFields(shape, round ? "round" : type);
  if (round) return Round(shape, type);
  const Node3 any = RandomDirection(shape, "any");
  if (type == "surface") {
    return {pass.Load3(Table::kScratch, scratch::kSurfacePosition),
            UnitOr(pass.Load3(Table::kScratch, scratch::kSurfaceNormal), any)};
  }
  if (type == "line") {
    const Node3 from = shape.Vector("from");
    const Node3 span = shape.Vector("to") - from;
    const Node3 along = Normalize(span);
    return {from + span * shape.Draw("along"), UnitOr(any - along * Dot(any, along), any)};
  }
  Node3 point = pass.Constant3(0, 0, 0);
  if (type == "box") point = Box(shape, shape.Factors3("size"));
  if (type == "hostBox") point = Box(shape, pass.Load3(Table::kInstance, instance::kBox));
  if (type == "points") point = Points(shape);
  if (type == "grid") point = Grid(shape);
  if (pass.build().system.flat()) point[2] = pass.Constant(0);
  return {point, UnitOr(point, any)};
}

}  // namespace

Node3 UnitOr(const Node3& vector, const Node3& otherwise) {
  const Node length = Length(vector);
  Node3 unit;
  // The clamp changes nothing but rounding, and tells the bounds predictor the range.
  for (std::size_t axis = 0; axis < 3; ++axis) unit[axis] = Clamp(vector[axis] / length, -1, 1);
  return Select(length > 1e-6F, unit, otherwise);
}

std::array<Node3, 2> Perpendiculars(const Node3& axis) {
  const Node zero = axis[0].graph->Constant(0);
  const Node3 first = UnitOr({axis[2], zero, -axis[0]}, {zero + 1, zero, zero});
  return {first, Cross(axis, first)};
}

Node3 RandomDirection(const Fields& fields, const std::string& purpose, const Node3& axis,
                      Node opening) {
  Pass& pass = fields.pass();
  const Node turn = fields.Draw(purpose + ".turn");
  if (pass.build().system.flat()) return InPlane(axis, pass.Constant3(0, 0, 1), opening, turn);
  // Archimedes: on a sphere, equal steps of height have equal area.
  const Node height = 1 - fields.Draw(purpose + ".height") * (1 - Cos(Min(opening, 360) / 2));
  const Node width = Sqrt(1 - height * height);
  const auto [first, second] = Perpendiculars(axis);
  return axis * height + first * (width * Cos(turn * 360)) + second * (width * Sin(turn * 360));
}

Node3 RandomDirection(const Fields& fields, const std::string& purpose) {
  Pass& pass = fields.pass();
  return RandomDirection(fields, purpose, pass.Constant3(0, 1, 0), pass.Constant(360));
}

ShapePoint SampleShape(const Fields& shape) {
  ShapePoint point = AboutCentre(shape);
  point.position = point.position + shape.Vector("offset");
  return point;
}

}  // namespace emberbox::fx
