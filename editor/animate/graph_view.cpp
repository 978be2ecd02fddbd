#include "animate/graph_view.h"

#include <QLineF>
#include <QMouseEvent>
#include <algorithm>
#include <cmath>
#include <utility>

#include "timeline/round_step.h"

namespace emberbox::editor::animate {

GraphView::GraphView(Hooks hooks) : hooks_(std::move(hooks)) {
  setFocusPolicy(Qt::ClickFocus);
  setMouseTracking(true);
}

void GraphView::SetGraph(Graph graph) {
  graph_ = std::move(graph);
  if (fitted_ && gesture_ == Gesture::kNone) Fit();
  update();
}

void GraphView::SetTime(double seconds) {
  if (std::exchange(time_, seconds) != seconds) update();
}

void GraphView::ShowAxis(int axis, bool shown) {
  shown_[axis] = shown;
  Fit();
}

void GraphView::Fit() {
  std::vector<double> values;
  for (int axis = 0; axis < 3; ++axis) {
    if (!shown_[axis]) continue;
    for (const GraphSample& sample : graph_.curve) values.push_back(sample.value[axis]);
    for (const GraphKey& key : graph_.keys) {
      for (const std::optional<GraphHandle>& handle : key.handles) {
        if (handle) values.push_back(key.value[axis] + handle->value[axis]);
      }
    }
  }
  if (values.empty()) values.push_back(0);
  const auto [low, high] = std::ranges::minmax(values);
  const double span = std::max({high - low, graph_.least_span, std::abs(high) * 1e-3});
  window_ = {0, (low + high - span) / 2, std::max(graph_.length, 1e-3), span};
  fitted_ = true;
  update();
}

QRectF GraphView::Plot() const {
  return {QPointF(kScale + 12, kRuler + 14),
          QPointF(std::max(width() - 14, 2 * kScale), std::max(height() - 14, 2 * kRuler))};
}

QPointF GraphView::PointAt(double time, double value) const {
  const QRectF plot = Plot();
  const double x = plot.left() + (time - window_.left()) / window_.width() * plot.width();
  const double y = plot.bottom() - (value - window_.top()) / window_.height() * plot.height();
  return {std::clamp(x, -1e5, 1e5), std::clamp(y, -1e5, 1e5)};
}

QPointF GraphView::PlaceAt(QPointF pixel) const {
  const QRectF plot = Plot();
  return {window_.left() + (pixel.x() - plot.left()) / plot.width() * window_.width(),
          window_.top() + (plot.bottom() - pixel.y()) / plot.height() * window_.height()};
}

QPointF GraphView::PointOf(const GraphGrip& grip) const {
  const GraphKey& key = graph_.keys[grip.key];
  const GraphHandle handle =
      grip.handle ? key.handles[*grip.handle].value_or(GraphHandle()) : GraphHandle();
  return PointAt(key.time + handle.time[grip.axis], key.value[grip.axis] + handle.value[grip.axis]);
}

std::vector<GraphGrip> GraphView::Grips() const {
  std::vector<GraphGrip> grips;
  for (int axis = 2; axis >= 0; --axis) {
    for (std::size_t i = 0; i < graph_.keys.size() && shown_[axis]; ++i) {
      for (int side = 0; side < 2 && graph_.keys[i].selected; ++side) {
        if (graph_.keys[i].handles[side]) grips.push_back({i, axis, side});
      }
      grips.push_back({i, axis});
    }
  }
  return grips;
}

std::optional<GraphGrip> GraphView::GripAt(QPointF pixel) const {
  std::optional<GraphGrip> nearest;
  double least = 8;  // Pixels.
  for (const GraphGrip& grip : Grips()) {
    const double distance = QLineF(PointOf(grip), pixel).length();
    if (distance > least) continue;
    least = distance;
    nearest = grip;
  }
  return nearest;
}

std::set<std::size_t> GraphView::Selected() const {
  std::set<std::size_t> keys;
  for (std::size_t i = 0; i < graph_.keys.size(); ++i) {
    if (graph_.keys[i].selected) keys.insert(i);
  }
  return keys;
}

void GraphView::PressGrip(const GraphGrip& grip, bool toggles) {
  gesture_ = Gesture::kArmed;
  drag_ = {.grip = grip};
  if (grip.handle) return;
  std::set<std::size_t> keys = Selected();
  if (!toggles && !keys.contains(grip.key)) keys.clear();
  // With Shift, a selected key is let go only on release, as it may be about to be dragged.
  if (!keys.insert(grip.key).second && toggles) drag_.modifiers = Qt::ShiftModifier;
  hooks_.select(keys);
}

void GraphView::mousePressEvent(QMouseEvent* event) {
  if (gesture_ != Gesture::kNone) return;
  pressed_ = mouse_ = event->position();
  const bool adds = event->modifiers().testFlag(Qt::ShiftModifier);
  if (event->button() == Qt::MiddleButton) gesture_ = Gesture::kPan;
  if (event->button() != Qt::LeftButton) return;
  if (pressed_.y() < kRuler) {
    gesture_ = Gesture::kScrub;
    hooks_.seek(PlaceAt(pressed_).x(), event->modifiers());
  } else if (const std::optional<GraphGrip> grip = GripAt(pressed_)) {
    PressGrip(*grip, adds);
  } else {
    gesture_ = Gesture::kBand;
    before_band_ = adds ? Selected() : std::set<std::size_t>();
    SelectBand();
  }
}

void GraphView::SelectBand() {
  std::set<std::size_t> keys = before_band_;
  for (const GraphGrip& grip : Grips()) {
    if (!grip.handle && QRectF(pressed_, mouse_).normalized().contains(PointOf(grip)))
      keys.insert(grip.key);
  }
  if (keys != Selected()) hooks_.select(keys);
}

void GraphView::DragGrip(Qt::KeyboardModifiers modifiers) {
  QPointF moved = mouse_ - pressed_;
  if (modifiers.testFlag(Qt::ShiftModifier))
    (std::abs(moved.x()) > std::abs(moved.y()) ? moved.ry() : moved.rx()) = 0;
  const QPointF change = PlaceAt(pressed_ + moved) - PlaceAt(pressed_);
  const double step = RoundStep(window_.height() / Plot().height());
  drag_ = {GraphDrag::Phase::kMove, drag_.grip, change.x(), std::round(change.y() / step) * step,
           modifiers};
  hooks_.drag(drag_);
}

void GraphView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF last = std::exchange(mouse_, event->position());
  switch (gesture_) {
    case Gesture::kNone:
      return setCursor(GripAt(mouse_) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    case Gesture::kScrub:
      return hooks_.seek(PlaceAt(mouse_).x(), event->modifiers());
    case Gesture::kArmed:
      if ((mouse_ - pressed_).manhattanLength() < 3) return;
      gesture_ = Gesture::kDrag;
      hooks_.drag(drag_);
      [[fallthrough]];
    case Gesture::kDrag:
      DragGrip(event->modifiers());
      break;
    case Gesture::kBand:
      SelectBand();
      break;
    case Gesture::kPan:
      fitted_ = false;
      window_.translate(PlaceAt(last) - PlaceAt(mouse_));
      break;
  }
  update();
}

void GraphView::mouseReleaseEvent(QMouseEvent* event) {
  if (event->buttons() != Qt::NoButton) return;
  if (std::exchange(gesture_, Gesture::kNone) == Gesture::kArmed && !drag_.grip.handle) {
    std::set<std::size_t> keys = Selected();
    if (drag_.modifiers.testFlag(Qt::ShiftModifier)) keys.erase(drag_.grip.key);
    hooks_.select(event->modifiers().testFlag(Qt::ShiftModifier) ? keys : std::set{drag_.grip.key});
  }
  if (fitted_) Fit();
  update();
}

void GraphView::mouseDoubleClickEvent(QMouseEvent* event) {
  const QPointF pixel = event->position();
  if (event->button() != Qt::LeftButton || pixel.y() < kRuler) return mousePressEvent(event);
  if (const std::optional<GraphGrip> grip = GripAt(pixel))
    return hooks_.seek(graph_.keys[grip->key].time, Qt::ControlModifier);
  hooks_.add(std::max(PlaceAt(pixel).x(), 0.0));
}

void GraphView::contextMenuEvent(QContextMenuEvent* event) {
  const std::optional<GraphGrip> grip = GripAt(event->pos());
  if (grip && !graph_.keys[grip->key].selected) hooks_.select({grip->key});
  hooks_.menu(event->globalPos());
}

void GraphView::wheelEvent(QWheelEvent* event) {
  if (gesture_ != Gesture::kNone) return;
  const double zoom = std::pow(0.8, event->angleDelta().y() / 120.0);
  const bool times =
      event->modifiers().testFlag(Qt::ControlModifier) || event->position().y() < kRuler;
  const QPointF held = PlaceAt(event->position());
  if (times) {
    window_.setWidth(std::clamp(window_.width() * zoom, 0.05, 3600.0));
  } else {
    window_.setHeight(std::clamp(window_.height() * zoom, std::abs(held.y()) * 1e-6 + 0.01, 1e39));
  }
  window_.translate(held - PlaceAt(event->position()));
  fitted_ = false;
  update();
}

void GraphView::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape && gesture_ == Gesture::kDrag) {
    gesture_ = Gesture::kNone;
    drag_.phase = GraphDrag::Phase::kCancel;
    return hooks_.drag(drag_);
  }
  if (event->key() == Qt::Key_F && gesture_ == Gesture::kNone) return Fit();
  QWidget::keyPressEvent(event);
}

bool GraphView::event(QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride) return QWidget::event(event);
  // F frames the graph here, and no shortcut may act in the middle of a drag.
  if (gesture_ == Gesture::kNone && static_cast<QKeyEvent*>(event)->key() != Qt::Key_F)
    return QWidget::event(event);
  event->accept();
  return true;
}

}  // namespace emberbox::editor::animate
