#include "timeline/follow_playback.h"

#include <QMenu>

namespace emberbox::editor {

std::unique_ptr<QObject> FollowPlayback(TrackView& view, Playback* playback) {
  view.hooks.seek = {};
  view.hooks.set_loop = {};
  if (playback == nullptr) return nullptr;
  view.hooks.seek = [playback](double time) {
    if (playback->playing()) playback->SetPlaying(false);
    playback->Seek(time);
  };
  view.hooks.set_loop = [playback](std::optional<TrackView::Range> range) {
    playback->SetRange(range ? std::optional(Playback::Range{range->from, range->to})
                             : std::nullopt);
  };
  const auto show_time = [&view, playback] { view.SetTime(playback->time()); };
  const auto show_transport = [&view, playback] {
    const std::optional<Playback::Range>& range = playback->range();
    view.SetLength(playback->length());
    view.SetSnap(1 / playback->step_rate());
    view.SetLoop(range ? std::optional(TrackView::Range{range->from, range->to}) : std::nullopt);
  };
  auto link = std::make_unique<QObject>();
  QObject::connect(playback, &Playback::TimeChanged, link.get(), show_time);
  QObject::connect(playback, &Playback::TransportChanged, link.get(), show_transport);
  show_time();
  show_transport();
  return link;
}

void AddRangeActions(QMenu& menu, TrackView& view, Playback& playback, double time) {
  const Playback::Range range = playback.range().value_or(Playback::Range{0, playback.length()});
  const auto add = [&](const QString& text, std::optional<Playback::Range> next, bool enabled) {
    menu.addAction(text, &playback, [&playback, next] { playback.SetRange(next); })
        ->setEnabled(enabled);
  };
  add(QObject::tr("Loop From Here"), Playback::Range{time, range.to}, time < range.to);
  add(QObject::tr("Loop To Here"), Playback::Range{range.from, time}, time > range.from);
  add(QObject::tr("Clear the Loop Range"), std::nullopt, playback.range().has_value());
  menu.addAction(QObject::tr("Show All of the Timeline"), &view, [&view] { view.FitLength(); });
}

}  // namespace emberbox::editor
