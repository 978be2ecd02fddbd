#include "timeline/track_view.h"

#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace emberbox::editor {
namespace {

using Grip = TrackDrag::Grip;
using Phase = TrackDrag::Phase;

constexpr int kGrip = 6;  // Pixels.

template <typename Hook, typename... Arguments>
void Call(const Hook& hook, Arguments&&... arguments) {
  if (hook) hook(std::forward<Arguments>(arguments)...);
}

}  // namespace

TrackView::TrackView(QWidget* parent) : QAbstractScrollArea(parent) {
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFocusPolicy(Qt::ClickFocus);
  viewport()->setMouseTracking(true);
  verticalScrollBar()->setSingleStep(kRow);
}

void TrackView::SetTracks(std::vector<TrackRow> tracks) {
  tracks_ = std::move(tracks);
  std::set<std::string> kept;
  for (const TrackRow& track : tracks_) {
    for (const TrackItem& item : track.items) {
      if (selection_.contains(item.id)) kept.insert(item.id);
    }
  }
  selection_ = std::move(kept);
  UpdateScrollBar();
  viewport()->update();
}

void TrackView::SetLength(double seconds) {
  length_ = std::max(seconds, 1e-3);
  // The scale must not change under a drag that changes the length.
  if (fitted_ && gesture_ != Gesture::kItems) FitLength();
  viewport()->update();
}

void TrackView::FitLength() {
  fitted_ = true;
  first_ = 0;
  span_ = length_;
  viewport()->update();
}

void TrackView::SetTime(double seconds) {
  if (std::exchange(time_, seconds) != seconds) viewport()->update();
}

void TrackView::SetLoop(std::optional<Range> range) {
  loop_ = range;
  viewport()->update();
}

void TrackView::SetPlaceholder(const QString& text) {
  placeholder_ = text;
  viewport()->update();
}

void TrackView::SetSelection(std::set<std::string> ids) {
  selection_ = std::move(ids);
  viewport()->update();
}

QPoint TrackView::PointAt(int track, double time) const {
  return {qRound(X(time)), track < 0 ? kRuler / 2 : RowTop(track) + kRow / 2};
}

double TrackView::Scale() const {
  return std::max(viewport()->width() - kNames - 2 * kMargin, 1) / span_;
}

double TrackView::X(double time) const {
  return std::clamp(kNames + kMargin + (time - first_) * Scale(), -1e5, 1e5);
}

double TrackView::TimeAt(double x) const { return first_ + (x - kNames - kMargin) / Scale(); }

double TrackView::Snap(double time, Qt::KeyboardModifiers modifiers) const {
  const double step = snap_ > 0 && !modifiers.testFlag(Qt::ControlModifier) ? snap_ : 0.001;
  return std::max(std::round(time / step) / (1 / step), 0.0);
}

int TrackView::RowTop(int track) const {
  return kRuler + track * kRow - verticalScrollBar()->value();
}

int TrackView::TrackAt(int y) const {
  const int track = (y - RowTop(0)) / kRow;
  return y >= kRuler && track < std::ssize(tracks_) ? track : -1;
}

QRectF TrackView::BoxOf(const TrackItem& item, int track) const {
  const double x = X(item.time);
  if (item.shape != TrackItem::Shape::kSpan) return {x - 6, RowTop(track) + kRow / 2.0 - 6, 12, 12};
  const double right = std::isinf(item.end) ? viewport()->width() - 2.0 : X(item.end);
  return {x, RowTop(track) + 3.0, std::max(right - x, 3.0), kRow - 6.0};
}

TrackView::Hit TrackView::HitAt(QPoint point) const {
  const int track = TrackAt(point.y());
  if (track < 0 || point.x() < kNames) return {};
  const std::vector<TrackItem>& items = tracks_[track].items;
  for (const auto& item : std::views::reverse(items)) {
    const QRectF box = BoxOf(item, track);
    if (item.id.empty() || point.x() < box.left() - 2 || point.x() > box.right() + 2) continue;
    if (item.shape != TrackItem::Shape::kSpan) return {&item};
    if (point.x() >= box.right() - kGrip) return {&item, Grip::kEnd};
    return {&item, point.x() <= box.left() + kGrip ? Grip::kStart : Grip::kBody};
  }
  return {};
}

void TrackView::UpdateScrollBar() {
  const int room = viewport()->height() - kRuler;
  verticalScrollBar()->setRange(0, std::max(static_cast<int>(tracks_.size()) * kRow - room, 0));
  verticalScrollBar()->setPageStep(room);
}

void TrackView::resizeEvent(QResizeEvent* /*event*/) { UpdateScrollBar(); }

void TrackView::Choose(std::set<std::string> ids) {
  if (ids == selection_) return;
  SetSelection(std::move(ids));
  Call(hooks.selection_changed);
}

void TrackView::Report(Phase phase) {
  drag_.phase = phase;
  drag_.time = anchor_ + drag_.delta;
  Call(hooks.drag, drag_);
}

void TrackView::PressRuler(const QMouseEvent& event) {
  const auto near = [&](double time) {
    return std::abs(X(time) - pressed_.x()) <= kGrip && pressed_.y() < kRuler / 2;
  };
  anchor_ = Snap(TimeAt(pressed_.x()), event.modifiers());
  if (loop_ && (near(loop_->from) || near(loop_->to))) {
    anchor_ = near(loop_->to) ? loop_->from : loop_->to;
    gesture_ = Gesture::kLoop;
  } else if (event.modifiers().testFlag(Qt::ShiftModifier)) {
    gesture_ = Gesture::kLoop;
    Call(hooks.set_loop, std::nullopt);
  } else {
    gesture_ = Gesture::kScrub;
    Call(hooks.seek, anchor_);
  }
}

void TrackView::PressItem(const Hit& hit, const QMouseEvent& event) {
  const TrackItem item = *hit.item;  // A hook may replace the tracks.
  const bool toggles = event.modifiers().testFlag(Qt::ShiftModifier);
  std::set<std::string> ids = selection_;
  if (!toggles && !ids.contains(item.id)) ids.clear();
  if (!ids.insert(item.id).second && toggles) ids.erase(item.id);
  Choose(ids);
  if (item.locked || !ids.contains(item.id)) return;

  gesture_ = Gesture::kArmed;
  drag_ = {.grip = hit.grip, .ids = {item.id}, .copy = event.modifiers().testFlag(Qt::AltModifier)};
  anchor_ = hit.grip != Grip::kEnd ? item.time
            : std::isinf(item.end) ? TimeAt(pressed_.x())
                                   : item.end;
  earliest_ = anchor_;
  if (hit.grip != Grip::kBody) return;
  for (const TrackRow& track : tracks_) {
    for (const TrackItem& other : track.items) {
      if (other.id == item.id || other.locked || !ids.contains(other.id)) continue;
      drag_.ids.push_back(other.id);
      earliest_ = std::min(earliest_, other.time);
    }
  }
}

void TrackView::mousePressEvent(QMouseEvent* event) {
  if (gesture_ != Gesture::kNone) return;
  pressed_ = mouse_ = event->pos();
  if (event->button() == Qt::MiddleButton) {
    gesture_ = Gesture::kPan;
    anchor_ = first_;
  }
  if (event->button() != Qt::LeftButton) return;
  if (pressed_.x() < kNames) {
    if (pressed_.y() >= kRuler) Call(hooks.choose_track, TrackAt(pressed_.y()));
  } else if (pressed_.y() < kRuler) {
    PressRuler(*event);
  } else if (const Hit hit = HitAt(pressed_); hit.item != nullptr) {
    PressItem(hit, *event);
  } else {
    gesture_ = Gesture::kBand;
    if (!event->modifiers().testFlag(Qt::ShiftModifier)) Choose({});
    before_band_ = selection_;
  }
}

void TrackView::SelectBand() {
  const QRectF band = QRectF(pressed_, mouse_).normalized().adjusted(0, 0, 1, 1);
  std::set<std::string> ids = before_band_;
  for (int track = 0; track < std::ssize(tracks_); ++track) {
    for (const TrackItem& item : tracks_[track].items) {
      if (!item.id.empty() && band.intersects(BoxOf(item, track))) ids.insert(item.id);
    }
  }
  Choose(std::move(ids));
}

void TrackView::mouseMoveEvent(QMouseEvent* event) {
  mouse_ = event->pos();
  const double here = Snap(TimeAt(mouse_.x()), event->modifiers());
  const double moved = (mouse_.x() - pressed_.x()) / Scale();
  switch (gesture_) {
    case Gesture::kNone: {
      const Hit hit = HitAt(mouse_);
      const bool resizes = hit.item != nullptr && !hit.item->locked && hit.grip != Grip::kBody;
      return viewport()->setCursor(resizes ? Qt::SizeHorCursor : Qt::ArrowCursor);
    }
    case Gesture::kScrub:
      return Call(hooks.seek, here);
    case Gesture::kLoop:
      if (here == anchor_) return;
      return Call(hooks.set_loop, Range{std::min(here, anchor_), std::max(here, anchor_)});
    case Gesture::kArmed:
      if (std::abs(mouse_.x() - pressed_.x()) < 3) return;
      gesture_ = Gesture::kItems;
      Report(Phase::kBegin);
      [[fallthrough]];
    case Gesture::kItems:
      drag_.delta = std::max(Snap(anchor_ + moved, event->modifiers()) - anchor_, -earliest_);
      return Report(Phase::kMove);
    case Gesture::kBand:
      SelectBand();
      break;
    case Gesture::kPan:
      fitted_ = false;
      first_ = std::max(anchor_ - moved, 0.0);
      break;
  }
  viewport()->update();
}

void TrackView::mouseReleaseEvent(QMouseEvent* event) {
  if (event->buttons() != Qt::NoButton) return;
  const Gesture ended = std::exchange(gesture_, Gesture::kNone);
  if (ended == Gesture::kItems) Report(Phase::kEnd);
  if (ended == Gesture::kArmed && event->modifiers() == Qt::NoModifier) Choose({drag_.ids[0]});
  SetLength(length_);
}

void TrackView::mouseDoubleClickEvent(QMouseEvent* event) {
  const QPoint point = event->pos();
  if (event->button() != Qt::LeftButton || point.x() < kNames) return;
  if (point.y() < kRuler) return mousePressEvent(event);
  const TrackItem* item = HitAt(point).item;
  if (item != nullptr && item->shape != TrackItem::Shape::kSpan) {
    return Call(hooks.seek, double{item->time});
  }
  Call(hooks.add, TrackAt(point.y()), Snap(TimeAt(point.x()), event->modifiers()));
}

void TrackView::contextMenuEvent(QContextMenuEvent* event) {
  const TrackItem* item = HitAt(event->pos()).item;
  const std::string id = item != nullptr ? item->id : std::string();
  if (!id.empty() && !selection_.contains(id)) Choose({id});
  Call(hooks.menu, TrackAt(event->pos().y()), id, Snap(TimeAt(event->pos().x()), {}),
       event->globalPos());
}

void TrackView::wheelEvent(QWheelEvent* event) {
  const QPoint turn = event->angleDelta();
  const double notches = (turn.x() + turn.y()) / 120.0;
  if (event->modifiers().testFlag(Qt::ControlModifier) || event->position().y() < kRuler) {
    const double held = TimeAt(event->position().x());
    const double span = std::clamp(span_ * std::pow(0.8, notches), 0.05, 3600.0);
    first_ = held - (held - first_) * span / span_;
    span_ = span;
  } else if (event->modifiers().testFlag(Qt::ShiftModifier) || turn.x() != 0) {
    first_ -= notches * span_ / 10;
  } else {
    return QAbstractScrollArea::wheelEvent(event);
  }
  first_ = std::max(first_, 0.0);
  fitted_ = false;
  viewport()->update();
}

bool TrackView::Handles(const QKeyEvent& event) const {
  const bool deletes = event.key() == Qt::Key_Delete || event.key() == Qt::Key_Backspace;
  return (deletes && !selection_.empty()) || event.matches(QKeySequence::SelectAll) ||
         event.key() == Qt::Key_F || (event.key() == Qt::Key_Escape && gesture_ == Gesture::kItems);
}

void TrackView::keyPressEvent(QKeyEvent* event) {
  if (!Handles(*event)) return QAbstractScrollArea::keyPressEvent(event);
  if (event->key() == Qt::Key_Escape) {
    gesture_ = Gesture::kNone;
    drag_.delta = 0;
    Report(Phase::kCancel);
  } else if (event->key() == Qt::Key_F) {
    FitLength();
  } else if (event->matches(QKeySequence::SelectAll)) {
    std::set<std::string> ids;
    for (const TrackRow& track : tracks_) {
      for (const TrackItem& item : track.items) ids.insert(item.id);
    }
    ids.erase("");
    Choose(std::move(ids));
  } else if (gesture_ == Gesture::kNone) {
    Call(hooks.remove);
  }
}

bool TrackView::event(QEvent* event) {
  // With the focus here, these keys act on the timeline and not on the window's selection.
  if (event->type() == QEvent::ShortcutOverride && Handles(*static_cast<QKeyEvent*>(event))) {
    event->accept();
    return true;
  }
  return QAbstractScrollArea::event(event);
}

bool TrackView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const TrackItem* item = HitAt(help->pos()).item;
  QString tip = item != nullptr ? item->tip : QString();
  if (help->pos().y() < kRuler) {
    tip = tr("Drag to scrub, or with Shift to set the loop range. The wheel zooms.");
  }
  QToolTip::showText(help->globalPos(), tip, viewport());
  return true;
}

}  // namespace emberbox::editor
