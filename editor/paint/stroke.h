#pragma once

#include <QImage>
#include <functional>
#include <optional>

#include "paint/brush.h"
#include "uv/patch.h"

namespace emberbox::editor {

/// What one press of the mouse does to an image. A texel changes once however often it is touched.
/// Places are texels of one frame, and whatever falls outside that is left out.
class Stroke {
 public:
  struct Options {
    int frames = 1;  ///< The image is a strip of this many, top to bottom.
    QPoint shift;    ///< From a frame's texels to the image's. It wraps round.
    /// The texel to paint along with this one.
    std::function<std::optional<QPoint>(const QPoint&)> mirror;
    /// Whether a texel may be painted. Its mirror image goes with it either way.
    std::function<bool(const QPoint&)> mask;
  };

  Stroke(const QImage& image, const Brush& brush, Options options);

  [[nodiscard]] const QImage& image() const { return image_; }
  [[nodiscard]] const Brush& brush() const { return brush_; }
  [[nodiscard]] QSize frame_size() const { return frame_.size(); }
  /// The colour from before the stroke; clear outside the frame.
  [[nodiscard]] QRgb Before(const QPoint& texel) const;

  /// Dabs from one point to the other with no gap. None spill from `within`, if it is given.
  void Line(const QPointF& from, const QPointF& to, const Patch* within = nullptr);
  void Fill(const Patch& patch);
  /// Fills the texels of the colour of `seed` that join it by their sides.
  void Flood(const QPoint& seed);
  /// Fills every texel of the colour of `seed`.
  void Replace(const QPoint& seed);
  /// Takes back all that it has painted.
  void Restart() { image_ = before_; }

 private:
  [[nodiscard]] QPoint InImage(const QPoint& texel) const;
  void Dab(const QPoint& corner, const Patch* within);
  void Paint(const QPoint& texel);

  QImage before_;
  QImage image_;
  Brush brush_;
  Options options_;
  QRect frame_;
};

/// The top left texel of a dab at `point`. An even brush centres on the nearest corner of texels.
[[nodiscard]] QPoint DabCorner(const QPointF& point, int size);

}  // namespace emberbox::editor
