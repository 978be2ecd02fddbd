#include "paint/pixel_canvas.h"

#include <QKeyEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

#include "shell/theme.h"
#include "uv/patch.h"

namespace emberbox::editor {
namespace {

constexpr double kLeastZoom = 1.0 / 64;
constexpr double kMostZoom = 128;
constexpr double kLeastGridZoom = 5;
constexpr double kZoomStep = 1.25;
constexpr int kMargin = 8;
constexpr int kFooter = 22;

QPoint StepOf(int key) {
  return {(key == Qt::Key_Right ? 1 : 0) - (key == Qt::Key_Left ? 1 : 0),
          (key == Qt::Key_Down ? 1 : 0) - (key == Qt::Key_Up ? 1 : 0)};
}

}  // namespace

QBrush Chequerboard(int square) {
  QImage tile(2, 2, QImage::Format_RGB32);
  tile.fill(QColor(48, 51, 60));
  for (const int i : {0, 1}) tile.setPixel(i, i, qRgb(58, 62, 72));
  return {tile.scaled(2 * square, 2 * square)};
}

PixelCanvas::PixelCanvas(QWidget* parent) : QWidget(parent) {
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  setContextMenuPolicy(Qt::PreventContextMenu);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void PixelCanvas::SetImage(const QImage& image) {
  const bool resized = image.size() != image_.size();
  image_ = image;
  if (resized) Fit();
  update();
}

void PixelCanvas::SetEmptyText(const QString& text) {
  empty_text_ = text;
  update();
}

void PixelCanvas::SetTool(CanvasTool* tool) {
  if (tool == tool_) return;
  if (std::exchange(dragging_, false)) tool_->Release();
  tool_ = tool;
  update();
}

void PixelCanvas::ShowGrid(bool shown) {
  grid_ = shown;
  update();
}

void PixelCanvas::Fit() {
  fitted_ = true;
  if (image_.isNull()) return;
  const QSizeF room(width() - 2 * kMargin, height() - 2 * kMargin - kFooter);
  zoom_ = std::min(room.width() / image_.width(), room.height() / image_.height());
  // Whole steps keep all texels the same size, which is worth a little room.
  if (zoom_ > 8) zoom_ = std::floor(zoom_);
  zoom_ = std::clamp(zoom_, kLeastZoom, kMostZoom);
  const QSizeF spare = room - QSizeF(image_.size()) * zoom_;
  origin_ = QPointF(kMargin + spare.width() / 2, kMargin + spare.height() / 2).toPoint();
  update();
}

void PixelCanvas::ZoomBy(double factor, const QPointF& anchor) {
  const QPointF pixel = ToImage(anchor);
  zoom_ = std::clamp(zoom_ * factor, kLeastZoom, kMostZoom);
  origin_ = anchor - pixel * zoom_;
  fitted_ = false;
  update();
}

void PixelCanvas::DrawGrid(QPainter& painter, const QRect& shown) const {
  const QRectF area = view().mapRect(QRectF(shown));
  const auto use = [&](int line) { painter.setPen(QColor(10, 12, 16, line % 8 == 0 ? 90 : 40)); };
  for (int x = shown.left() + 1; x <= shown.right(); ++x) {
    const double at = std::round(origin_.x() + x * zoom_);
    use(x);
    painter.drawLine(QLineF(at, area.top(), at, area.bottom()));
  }
  for (int y = shown.top() + 1; y <= shown.bottom(); ++y) {
    const double at = std::round(origin_.y() + y * zoom_);
    use(y);
    painter.drawLine(QLineF(area.left(), at, area.right(), at));
  }
}

void PixelCanvas::DrawFooter(QPainter& painter) const {
  const QRect bar(0, height() - kFooter, width(), kFooter);
  painter.fillRect(bar, theme::kBase);
  painter.setPen(theme::kDimText);
  const QRect inner = bar.adjusted(kMargin, 0, -kMargin, 0);
  const QString size =
      tr("%1 × %2 px   %3%").arg(image_.width()).arg(image_.height()).arg(qRound(zoom_ * 100));
  painter.drawText(inner, Qt::AlignRight | Qt::AlignVCenter, size);
  if (!hover_) return;
  const QPoint pixel = Floor(*hover_);
  const QString words = QString("%1, %2   %3")
                            .arg(pixel.x())
                            .arg(pixel.y())
                            .arg(tool_ != nullptr ? tool_->Describe(*hover_) : QString());
  const int room = inner.width() - fontMetrics().horizontalAdvance(size) - kMargin;
  painter.drawText(inner, Qt::AlignVCenter, fontMetrics().elidedText(words, Qt::ElideRight, room));
}

void PixelCanvas::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme::kDeep);
  if (image_.isNull()) {
    painter.setPen(theme::kDimText);
    painter.drawText(rect().adjusted(20, 20, -20, -20), Qt::AlignCenter | Qt::TextWordWrap,
                     empty_text_);
    return;
  }
  const QRect shown = view().inverted().mapRect(QRectF(rect())).toAlignedRect() & image_.rect();
  if (!shown.isEmpty()) {
    const QRectF area = view().mapRect(QRectF(shown));
    painter.setBrushOrigin(origin_);
    painter.fillRect(area, Chequerboard(8));
    painter.drawImage(area, image_, shown);
    if (grid_ && zoom_ >= kLeastGridZoom) DrawGrid(painter, shown);
  }
  if (tool_ != nullptr) {
    painter.save();
    tool_->Draw(painter, *this);
    painter.restore();
  }
  DrawFooter(painter);
}

void PixelCanvas::resizeEvent(QResizeEvent* /*event*/) {
  if (fitted_) Fit();
}

void PixelCanvas::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) {
    pan_ = event->position() - origin_;
    setCursor(Qt::ClosedHandCursor);
  } else if (tool_ != nullptr && !image_.isNull()) {
    dragging_ = true;
    if (event->type() == QEvent::MouseButtonDblClick) {
      tool_->DoubleClick(ToImage(event->position()), event->modifiers());
    } else {
      tool_->Press(ToImage(event->position()), event->modifiers());
    }
  }
  update();
}

void PixelCanvas::mouseDoubleClickEvent(QMouseEvent* event) { mousePressEvent(event); }

void PixelCanvas::mouseMoveEvent(QMouseEvent* event) {
  if (pan_) {
    origin_ = event->position() - *pan_;
    fitted_ = false;
  }
  hover_ = ToImage(event->position());
  if (dragging_) {
    tool_->Drag(*hover_, event->modifiers());
  } else if (!pan_) {
    setCursor(tool_ != nullptr && !image_.isNull() ? tool_->Cursor(*hover_) : Qt::ArrowCursor);
  }
  update();
}

void PixelCanvas::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) {
    pan_.reset();
    unsetCursor();
  } else if (std::exchange(dragging_, false)) {
    tool_->Drag(ToImage(event->position()), event->modifiers());
    tool_->Release();
  }
  update();
}

void PixelCanvas::leaveEvent(QEvent* /*event*/) {
  hover_.reset();
  update();
}

void PixelCanvas::wheelEvent(QWheelEvent* event) {
  ZoomBy(std::pow(kZoomStep, event->angleDelta().y() / 120.0), event->position());
}

bool PixelCanvas::Takes(const QKeyEvent& key) const {
  if (key.key() == Qt::Key_Escape) return dragging_;
  if (key.modifiers().testFlag(Qt::ControlModifier)) return false;
  return !StepOf(key.key()).isNull() || key.key() == Qt::Key_A || key.key() == Qt::Key_Plus ||
         key.key() == Qt::Key_Equal || key.key() == Qt::Key_Minus;
}

bool PixelCanvas::event(QEvent* event) {
  // These keys mean something else to the window.
  if (event->type() == QEvent::ShortcutOverride && Takes(*static_cast<QKeyEvent*>(event))) {
    event->accept();
    return true;
  }
  return QWidget::event(event);
}

void PixelCanvas::keyPressEvent(QKeyEvent* event) {
  if (!Takes(*event)) return QWidget::keyPressEvent(event);
  if (const QPoint step = StepOf(event->key()); !step.isNull()) {
    if (tool_ != nullptr && !dragging_) tool_->Nudge(step);
  } else if (event->key() == Qt::Key_Escape) {
    dragging_ = false;
    tool_->Cancel();
  } else if (event->key() == Qt::Key_A) {
    Fit();
  } else {
    ZoomBy(event->key() == Qt::Key_Minus ? 1 / kZoomStep : kZoomStep, rect().center());
  }
  update();
}

}  // namespace emberbox::editor
