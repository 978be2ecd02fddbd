#pragma once

#include <QColor>
#include <QString>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "emberbox/model_pose.h"
#include "emberbox/renderer.h"
#include "viewport/lens.h"

class QPainter;

namespace emberbox::editor {

inline constexpr std::array<QColor, 3> kAxisColors{QColor(242, 97, 97), QColor(128, 224, 107),
                                                   QColor(102, 163, 255)};
inline constexpr QColor kSelectionColor(255, 173, 61);

/// What becomes of a line where something solid is in front of it.
enum class Behind : std::uint8_t { kHidden, kFaint, kShown };

struct LineStyle {
  QColor color = Qt::white;
  float width = 1.5F;  ///< Pixels.
  Behind behind = Behind::kFaint;
};

/// What tools draw over one frame. Places are in world space. Lines are cheap, as the GPU draws
/// them all at once; the rest is painted flat on top, in the order given.
class Overlay {
 public:
  explicit Overlay(const Lens& lens) : lens_(lens) {}

  [[nodiscard]] const Lens& lens() const { return lens_; }

  /// A line that lies on a surface is not hidden by it.
  void AddLine(const Point& from, const Point& to, const LineStyle& style);
  void AddPath(std::span<const Point> points, bool closed, const LineStyle& style);
  /// The ellipse `centre + a cos t + b sin t`.
  void AddEllipse(const Point& centre, const Point& a, const Point& b, const LineStyle& style);
  void AddArrow(const Point& from, const Point& to, const LineStyle& style);
  /// The edges of the cube from (0, 0, 0) to (1, 1, 1), as `frame` places it.
  void AddBox(const Matrix& frame, const LineStyle& style);
  /// The edges of the faces that `pose` draws, or of those that `filter` takes.
  void AddWire(const ModelPose& pose, const LineStyle& style,
               const std::function<bool(const Face&)>& filter = {});

  void AddFill(std::span<const Point> polygon, const QColor& color);
  /// `radius` is in pixels.
  void AddDot(const Point& at, const QColor& color, double radius = 4);
  void AddLabel(const Point& at, const QString& text);
  /// Anything else. The painter counts in the widget's pixels, and is restored afterwards.
  void AddPainting(std::function<void(QPainter&)> paint);

  /// For the viewport.
  [[nodiscard]] std::span<const Line> lines() const { return lines_; }
  [[nodiscard]] std::span<const Line> lines_on_top() const { return lines_on_top_; }
  void Paint(QPainter& painter) const;

 private:
  Lens lens_;
  std::vector<Line> lines_;
  std::vector<Line> lines_on_top_;
  std::vector<std::function<void(QPainter&)>> paintings_;
};

/// Light text on a dark plate, beside `at` and within the painter's device.
void PaintLabel(QPainter& painter, QPointF at, const QString& text);

}  // namespace emberbox::editor
