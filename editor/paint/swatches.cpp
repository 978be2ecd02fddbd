#include "paint/swatches.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <utility>

#include "paint/pixel_canvas.h"

namespace emberbox::editor {
namespace {

constexpr int kCell = 18;
/// Rows are a multiple of this long, which keeps the default palette's ramps whole.
constexpr int kRamp = 5;

int ColumnsIn(int width) { return std::max(width / kCell / kRamp, 1) * kRamp; }

}  // namespace

Swatches::Swatches(std::function<void(QRgb, Qt::MouseButton)> chosen) : chosen_(std::move(chosen)) {
  setMinimumSize(kRamp * kCell, kCell);
  setContextMenuPolicy(Qt::PreventContextMenu);
}

void Swatches::SetColors(Palette colors) {
  if (colors == colors_) return;
  colors_ = std::move(colors);
  updateGeometry();
  update();
}

void Swatches::Mark(QRgb color) {
  marked_ = color;
  update();
}

QRect Swatches::CellOf(int index) const {
  const int columns = ColumnsIn(width());
  const int cell = width() / columns;
  return {index % columns * cell, index / columns * kCell, cell, kCell};
}

int Swatches::heightForWidth(int width) const {
  return (std::max(static_cast<int>(colors_.size()) - 1, 0) / ColumnsIn(width) + 1) * kCell;
}

void Swatches::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QBrush backdrop = Chequerboard(4);
  for (int i = 0; i < std::ssize(colors_); ++i) {
    const QRect cell = CellOf(i).adjusted(0, 0, -1, -1);
    painter.fillRect(cell, backdrop);
    painter.fillRect(cell, QColor::fromRgba(colors_[i]));
    if (colors_[i] != marked_) continue;
    painter.setPen(Qt::white);
    painter.drawRect(cell.adjusted(0, 0, -1, -1));
    painter.setPen(Qt::black);
    painter.drawRect(cell.adjusted(1, 1, -2, -2));
  }
}

void Swatches::mousePressEvent(QMouseEvent* event) {
  for (int i = 0; i < std::ssize(colors_); ++i) {
    if (CellOf(i).contains(event->pos())) return chosen_(colors_[i], event->button());
  }
}

}  // namespace emberbox::editor
