#pragma once

#include <functional>
#include <vector>

#include "document/document.h"
#include "viewport/handle.h"
#include "viewport/overlay.h"

namespace emberbox::editor {

/// Draws the fields of one emitter in the viewport, with handles that edit them. Its places are in
/// `frame`, and its paths lead from the emitter.
class Sketch {
 public:
  /// `drag` names the drag that is under way when one is moved.
  Sketch(Document& document, JsonPath emitter, const Matrix& frame, std::function<DragId()> drag,
         Overlay& overlay, std::vector<Handle>& handles);

  [[nodiscard]] bool Has(const JsonPath& field) const;
  /// As written, else the default.
  [[nodiscard]] const Json& Value(const JsonPath& field) const;
  /// The typical values of a field, or `otherwise` if it has none.
  [[nodiscard]] double Number(const JsonPath& field, double otherwise = 0) const;
  [[nodiscard]] Point Vector(const JsonPath& field, const Point& otherwise = Point(0)) const;
  [[nodiscard]] bool is_2d() const;
  /// Metres that take up this many pixels at `at`.
  [[nodiscard]] double Pixels(const Point& at, double pixels) const;

  /// The same, but along the world's axes, for what does not turn with an emitter in world space.
  [[nodiscard]] Sketch Unturned() const;
  void Use(const QColor& color) { color_ = color; }

  void DrawPath(std::vector<Point> points, bool closed = false) const;
  void DrawArrow(const Point& from, const Point& to) const;
  /// The part of the ellipse `centre + a cos t + b sin t` within `degrees` / 2 of t = 0.
  void DrawArc(const Point& centre, const Point& a, const Point& b, double degrees = 360) const;
  void DrawBox(const Point& centre, const Point& size) const;
  /// A square of the plane through `centre`, with its normal.
  void DrawPlane(const Point& centre, const Point& normal, double reach) const;
  void DrawLabel(const Point& at, const QString& text) const;

  /// Arrows and planes at `at` that move the place in `field`.
  void AddMove(const JsonPath& field, const Point& at) const;
  /// A dot at `at` that follows the mouse. The vector in `field` changes `gain` times as much;
  /// `implied` is that vector if the field has no value.
  void AddTip(const JsonPath& field, const Point& at, double gain, const QString& tip,
              const Point& implied = Point(0)) const;
  /// A knob that slides along `axis`, and changes `field` by `gain` for each metre, in steps of
  /// `step`, within `least` and `most`.
  struct Slide {
    double gain = 1;
    double step = 0.05;
    double least = 0;
    double most = 1e9;
    double implied = 0;
    int component = -1;  ///< Of three, or -1 for the whole value.
  };
  void AddKnob(const JsonPath& field, const Point& at, const Point& axis, const QString& tip,
               const Slide& slide) const;

 private:
  [[nodiscard]] JsonPath Whole(const JsonPath& field) const;
  [[nodiscard]] std::function<QString(const Point&, Qt::KeyboardModifiers)> Mover(
      const JsonPath& field, double gain, const Point& implied) const;

  Document* document_;
  JsonPath emitter_;
  Matrix frame_;
  std::function<DragId()> drag_;
  Overlay* overlay_;
  std::vector<Handle>* handles_;
  QColor color_ = kSelectionColor;
};

/// Where particles are born.
void SketchShape(Sketch& sketch);
/// The direction, spread and velocity that they start with, and their acceleration.
void SketchMotion(Sketch& sketch);
/// Forces, the target of `aim`, and the kill plane.
void SketchForces(Sketch& sketch);

}  // namespace emberbox::editor
