#pragma once

#include <QImage>
#include <QTransform>
#include <QWidget>
#include <optional>

namespace emberbox::editor {

class PixelCanvas;

/// What the left button does on a PixelCanvas. Places are in pixels of the image.
class CanvasTool {
 public:
  virtual ~CanvasTool() = default;

  virtual void Press(const QPointF& at, Qt::KeyboardModifiers keys) = 0;
  virtual void Drag(const QPointF& at, Qt::KeyboardModifiers keys) = 0;
  virtual void Release() = 0;
  /// Escape was pressed during a drag. No Release follows.
  virtual void Cancel() = 0;
  virtual void DoubleClick(const QPointF& at, Qt::KeyboardModifiers keys) { Press(at, keys); }
  /// An arrow key was pressed.
  virtual void Nudge(const QPoint& /*step*/) {}
  [[nodiscard]] virtual Qt::CursorShape Cursor(const QPointF& /*at*/) const {
    return Qt::CrossCursor;
  }
  /// Words for the bottom edge, after the place of the mouse.
  [[nodiscard]] virtual QString Describe(const QPointF& /*at*/) const { return {}; }
  /// Draws over the image, in the widget's coordinates.
  virtual void Draw(QPainter& /*painter*/, const PixelCanvas& /*canvas*/) const {}
};

/// An image to zoom and pan, over a chequerboard and under a pixel grid. It knows nothing of
/// documents, so it serves unwraps, skins and sprites alike.
class PixelCanvas final : public QWidget {
 public:
  explicit PixelCanvas(QWidget* parent = nullptr);

  /// An image of another size is fitted to the widget.
  void SetImage(const QImage& image);
  [[nodiscard]] const QImage& image() const { return image_; }
  /// Shown while there is no image.
  void SetEmptyText(const QString& text);
  /// `tool` may be null, and must otherwise outlive its use here.
  void SetTool(CanvasTool* tool);
  void ShowGrid(bool shown);

  /// Shows the whole image, and goes on doing so until the user zooms or pans.
  void Fit();
  /// Keeps the pixel at `anchor` in place.
  void ZoomBy(double factor, const QPointF& anchor);
  [[nodiscard]] double zoom() const { return zoom_; }
  /// From the image's pixels to the widget's.
  [[nodiscard]] QTransform view() const { return {zoom_, 0, 0, zoom_, origin_.x(), origin_.y()}; }
  /// Where the mouse is on the image, while it is over the widget.
  [[nodiscard]] const std::optional<QPointF>& hover() const { return hover_; }

  [[nodiscard]] QSize sizeHint() const override { return {420, 320}; }
  [[nodiscard]] QSize minimumSizeHint() const override { return {160, 120}; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] QPointF ToImage(const QPointF& point) const { return (point - origin_) / zoom_; }
  [[nodiscard]] bool Takes(const QKeyEvent& key) const;
  void DrawGrid(QPainter& painter, const QRect& shown) const;
  void DrawFooter(QPainter& painter) const;

  QImage image_;
  QString empty_text_;
  CanvasTool* tool_ = nullptr;
  double zoom_ = 1;
  QPointF origin_;
  bool fitted_ = true;
  bool grid_ = true;
  bool dragging_ = false;
  std::optional<QPointF> pan_;  // From the origin to the mouse, while panning.
  std::optional<QPointF> hover_;
};

/// The backdrop of anything that may be transparent.
[[nodiscard]] QBrush Chequerboard(int square);

}  // namespace emberbox::editor
