#include "paint/stroke.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace emberbox::editor {
namespace {

/// Clear texels are all alike, whatever colour they hide.
bool SameColor(QRgb a, QRgb b) { return a == b || (qAlpha(a) == 0 && qAlpha(b) == 0); }

int Wrap(int value, int size) { return (value % size + size) % size; }

}  // namespace

QPoint DabCorner(const QPointF& point, int size) {
  return Floor(point - QPointF(size - 1, size - 1) / 2);
}

Stroke::Stroke(const QImage& image, const Brush& brush, Options options)
    : before_(image.convertToFormat(QImage::Format_RGBA8888)),
      image_(before_),
      brush_(brush),
      options_(std::move(options)),
      frame_(0, 0, image.width(), image.height() / options_.frames) {}

QPoint Stroke::InImage(const QPoint& texel) const {
  const QPoint moved = texel + options_.shift;
  return {Wrap(moved.x(), before_.width()), Wrap(moved.y(), before_.height())};
}

QRgb Stroke::Before(const QPoint& texel) const {
  return frame_.contains(texel) ? before_.pixel(InImage(texel)) : 0;
}

void Stroke::Paint(const QPoint& texel) {
  if (!frame_.contains(texel) || (options_.mask && !options_.mask(texel))) return;
  const auto put = [&](const QPoint& at) { image_.setPixel(InImage(at), brush_.Over(Before(at))); };
  put(texel);
  if (!brush_.mirror || !options_.mirror) return;
  if (const auto twin = options_.mirror(texel); twin && frame_.contains(*twin)) put(*twin);
}

void Stroke::Dab(const QPoint& corner, const Patch* within) {
  if (!frame_.intersects({corner, QSize(brush_.size, brush_.size)})) return;
  for (int dy = 0; dy < brush_.size; ++dy) {
    for (int dx = 0; dx < brush_.size; ++dx) {
      const QPoint texel = corner + QPoint(dx, dy);
      if (brush_.Touches(dx, dy) && (within == nullptr || within->Covers(texel))) Paint(texel);
    }
  }
}

void Stroke::Line(const QPointF& from, const QPointF& to, const Patch* within) {
  const auto corner = [&](const QPointF& point) {
    const bool single = within != nullptr && brush_.size == 1;
    return single ? within->TexelAt(point) : DabCorner(point, brush_.size);
  };
  const QPoint first = corner(from);
  const QPoint span = corner(to) - first;
  const int steps = std::max({std::abs(span.x()), std::abs(span.y()), 1});
  for (int step = 0; step <= steps; ++step) {
    Dab(first + Floor(QPointF(span) * step / steps + QPointF(0.5, 0.5)), within);
  }
}

void Stroke::Fill(const Patch& patch) {
  const QRect box = patch.bounds() & frame_;
  for (int y = box.top(); y <= box.bottom(); ++y) {
    for (int x = box.left(); x <= box.right(); ++x) {
      if (patch.Covers({x, y})) Paint({x, y});
    }
  }
}

void Stroke::Flood(const QPoint& seed) {
  const QRgb color = Before(seed);
  std::vector<bool> seen(static_cast<std::size_t>(frame_.width()) * frame_.height());
  std::vector<QPoint> open;
  const auto reach = [&](const QPoint& texel) {
    if (!frame_.contains(texel)) return;
    auto mark = seen[static_cast<std::size_t>(texel.y()) * frame_.width() + texel.x()];
    if (!mark && SameColor(Before(texel), color)) open.push_back(texel);
    mark = true;
  };
  for (reach(seed); !open.empty();) {
    const QPoint texel = open.back();
    open.pop_back();
    Paint(texel);
    for (const QPoint step : {QPoint(1, 0), {-1, 0}, {0, 1}, {0, -1}}) reach(texel + step);
  }
}

void Stroke::Replace(const QPoint& seed) {
  if (!frame_.contains(seed)) return;
  const QRgb color = Before(seed);
  for (int y = 0; y < frame_.height(); ++y) {
    for (int x = 0; x < frame_.width(); ++x) {
      if (SameColor(Before({x, y}), color)) Paint({x, y});
    }
  }
}

}  // namespace emberbox::editor
