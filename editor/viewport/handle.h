#pragma once

#include <QColor>
#include <QString>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "viewport/lens.h"

class QPainter;

namespace emberbox::editor {

/// How far a handle has been taken since the button went down.
struct HandleDrag {
  Point offset{0};  ///< In world space; 0 for a ring.
  /// Along `axis` and `second`, in multiples of their lengths. For a ring, `along` is degrees,
  /// anticlockwise seen from the tip of `axis`, and goes on past a whole turn.
  double along = 0;
  double along_second = 0;
  Qt::KeyboardModifiers modifiers;
};

/// One thing to take hold of in the viewport. All keep their size on screen.
struct Handle {
  enum class Kind : std::uint8_t {
    kArrow,  ///< Points from `origin` along `axis`, and slides that way.
    kStalk,  ///< The same with a square end, for sizes.
    kKnob,   ///< Sits at `origin` and slides along `axis`: a radius, or the face of a box.
    kPlane,  ///< A small square between `axis` and `second`, which slides in their plane.
    kFree,   ///< Sits at `origin` and follows the mouse across the view.
    kRing,   ///< Turns about `axis`.
  };

  Kind kind = Kind::kFree;
  /// Unique among a tool's handles, and the same from frame to frame: "move.x".
  QString id;
  Point origin{0};
  Point axis{1, 0, 0};
  Point second{0, 1, 0};
  QColor color = Qt::white;
  QString tip;  ///< Shown while the mouse is over it.
  /// Called for each move, on the copy of the handle that was pressed: capture the values to start
  /// from. What it returns is shown beside the mouse. With none, the handle is greyed out.
  std::function<QString(const HandleDrag&)> drag;
};

/// Pixels from `pixel` to the handle; nothing if it is out of reach, or seen so that it cannot be
/// dragged.
[[nodiscard]] std::optional<double> DistanceTo(const Handle& handle, const Lens& lens,
                                               QPointF pixel);
/// A pixel at which it can be pressed.
[[nodiscard]] std::optional<QPointF> GripOf(const Handle& handle, const Lens& lens);
void PaintHandle(QPainter& painter, const Handle& handle, const Lens& lens, bool lit);

/// Follows the mouse on one handle.
class HandleTracker {
 public:
  HandleTracker(Handle handle, const Lens& lens, QPointF pressed);

  [[nodiscard]] const Handle& handle() const { return handle_; }
  /// Where the mouse gives no answer, as beyond the horizon, the last one stands.
  const HandleDrag& MoveTo(QPointF pixel, Qt::KeyboardModifiers modifiers);

 private:
  void Slide(QPointF pixel);
  void Spin(QPointF pixel);

  Handle handle_;
  Lens lens_;
  QPointF pressed_;
  QPointF last_;
  HandleDrag drag_;
};

/// Three arrows, three planes and a centre, with the ids `id` + ".x", ".xy", ".free" and so on, at
/// the origin of `frame` and along its axes. `move` is given the offset in the frame's own units.
void AddMoveHandles(std::vector<Handle>& handles, const QString& id, const Matrix& frame,
                    const std::function<QString(const Point&, Qt::KeyboardModifiers)>& move);

/// A ring for each of the angles `rot` of something at `origin`, whose parent's axes are those of
/// `parent`. Each ring changes one angle alone: `turn` is given its axis and the degrees to add.
void AddRotateHandles(std::vector<Handle>& handles, const QString& id, const Point& origin,
                      const Matrix& parent, const Point& rot,
                      const std::function<QString(int, double, Qt::KeyboardModifiers)>& turn);

/// `value` to the nearest `step`; with Shift to a quarter of one, and with Ctrl to a hundredth.
[[nodiscard]] double Snap(double value, double step, Qt::KeyboardModifiers modifiers);
/// To 5 degrees; with Shift to 1, and with Ctrl to a tenth.
[[nodiscard]] double SnapAngle(double degrees, Qt::KeyboardModifiers modifiers);

}  // namespace emberbox::editor
