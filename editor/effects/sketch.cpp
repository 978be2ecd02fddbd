#include "effects/sketch.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "document/strings.h"
#include "effects/value_kinds.h"

namespace emberbox::editor {
namespace {

constexpr double kStep = 0.05;

QString Brief(const Json& value) { return FromUtf8(WriteJsonLine(value)).left(60); }

}  // namespace

Sketch::Sketch(Document& document, JsonPath emitter, const Matrix& frame,
               std::function<DragId()> drag, Overlay& overlay, std::vector<Handle>& handles)
    : document_(&document),
      emitter_(std::move(emitter)),
      frame_(frame),
      drag_(std::move(drag)),
      overlay_(&overlay),
      handles_(&handles) {}

JsonPath Sketch::Whole(const JsonPath& field) const {
  JsonPath path = emitter_;
  for (const PathStep& step : field) path = path / step;
  return path;
}

bool Sketch::Has(const JsonPath& field) const { return document_->definition().Has(Whole(field)); }
const Json& Sketch::Value(const JsonPath& field) const { return document_->Value(Whole(field)); }
bool Sketch::is_2d() const { return document_->Value({"dimensions"}).integer() == 2; }

double Sketch::Number(const JsonPath& field, double otherwise) const {
  return Value(field).is_null() ? otherwise : TypicalValue(Value(field));
}

Point Sketch::Vector(const JsonPath& field, const Point& otherwise) const {
  const Json& value = Value(field);
  if (value.is_null()) return otherwise;
  return {TypicalValue(value, 0), TypicalValue(value, 1), TypicalValue(value, 2)};
}

double Sketch::Pixels(const Point& at, double pixels) const {
  return overlay_->lens().PixelSize(Transform(frame_, at)) * pixels;
}

Sketch Sketch::Unturned() const {
  Sketch unturned = *this;
  if (Value({"clock", "space"}).string() == "local") return unturned;
  unturned.frame_ = Matrix(1);
  unturned.frame_[3] = frame_[3];
  return unturned;
}

void Sketch::DrawPath(std::vector<Point> points, bool closed) const {
  for (Point& point : points) point = Transform(frame_, point);
  overlay_->AddPath(points, closed, {color_});
}

void Sketch::DrawArrow(const Point& from, const Point& to) const {
  if (from != to) overlay_->AddArrow(Transform(frame_, from), Transform(frame_, to), {color_, 2});
}

void Sketch::DrawArc(const Point& centre, const Point& a, const Point& b, double degrees) const {
  constexpr int kPieces = 48;
  std::vector<Point> points;
  for (int i = 0; i <= kPieces; ++i) {
    const double angle = (double(i) / kPieces - 0.5) * degrees * std::numbers::pi / 180;
    points.push_back(centre + a * std::cos(angle) + b * std::sin(angle));
  }
  DrawPath(std::move(points));
}

void Sketch::DrawBox(const Point& centre, const Point& size) const {
  overlay_->AddBox(frame_ * Compose(centre - size / 2.0, Point(0), size), {color_});
}

void Sketch::DrawPlane(const Point& centre, const Point& normal, double reach) const {
  const Point a =
      glm::normalize(glm::cross(normal, Axis(std::abs(normal.y) < 0.9 ? 1 : 0))) * reach;
  const Point b = glm::cross(normal, a);
  std::vector<Point> corners{centre + a + b, centre + a - b, centre - a - b, centre - a + b};
  DrawPath(corners, true);
  for (Point& corner : corners) corner = Transform(frame_, corner);
  overlay_->AddFill(corners, QColor(color_.red(), color_.green(), color_.blue(), 36));
}

void Sketch::DrawLabel(const Point& at, const QString& text) const {
  overlay_->AddLabel(Transform(frame_, at), text);
}

std::function<QString(const Point&, Qt::KeyboardModifiers)> Sketch::Mover(
    const JsonPath& field, double gain, const Point& implied) const {
  const Json start = Value(field).is_null() ? Json(ToPosition(implied)) : Value(field);
  const std::size_t width = is_2d() ? 2 : 3;
  return [document = document_, drag = drag_, path = Whole(field), start, gain, width](
             const Point& offset, Qt::KeyboardModifiers modifiers) {
    Position delta{};
    for (std::size_t i = 0; i < width; ++i) {
      delta[i] = Snap(offset[static_cast<int>(i)] * gain, kStep, modifiers);
    }
    const Json moved = Shifted(start, delta, width);
    document->Set(path, moved, drag());
    return Brief(moved);
  };
}

void Sketch::AddMove(const JsonPath& field, const Point& at) const {
  AddMoveHandles(*handles_, FromUtf8(field.ToString()), frame_ * Compose(at, Point(0)),
                 Mover(field, 1, Point(0)));
}

void Sketch::AddTip(const JsonPath& field, const Point& at, double gain, const QString& tip,
                    const Point& implied) const {
  handles_->push_back({.id = FromUtf8(field.ToString()),
                       .origin = Transform(frame_, at),
                       .color = color_,
                       .tip = tip,
                       .drag = [move = Mover(field, gain, implied),
                                back = glm::inverse(frame_)](const HandleDrag& drag) {
                         return move(Turn(back, drag.offset), drag.modifiers);
                       }});
}

void Sketch::AddKnob(const JsonPath& field, const Point& at, const Point& axis, const QString& tip,
                     const Slide& slide) const {
  const Json start = Value(field).is_null() ? Json(slide.implied) : Value(field);
  const double typical = TypicalValue(start, std::max(slide.component, 0));
  const auto change = [document = document_, drag = drag_, path = Whole(field), start, typical,
                       slide](const HandleDrag& moved) {
    const double delta = std::clamp(Snap(moved.along * slide.gain, slide.step, moved.modifiers),
                                    slide.least - typical, slide.most - typical);
    Position deltas{};
    deltas[std::max(slide.component, 0)] = delta;
    const Json value = slide.component < 0 ? Shifted(start, delta) : Shifted(start, deltas);
    document->Set(path, value, drag());
    return Brief(value);
  };
  QString id = FromUtf8(field.ToString());
  if (slide.component >= 0) id += QString('.') + "xyz"[slide.component];
  handles_->push_back({.kind = Handle::Kind::kKnob,
                       .id = id,
                       .origin = Transform(frame_, at),
                       .axis = Turn(frame_, axis),
                       .color = color_,
                       .tip = tip,
                       .drag = change});
}

}  // namespace emberbox::editor
