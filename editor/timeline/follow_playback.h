#pragma once

#include <memory>

#include "document/playback.h"
#include "timeline/track_view.h"

class QMenu;

namespace emberbox::editor {

/// Ties the view's time, length, snapping and loop range to `playback`, both ways, for as long as
/// the result lives. Call it again, with null if need be, before `playback` goes.
[[nodiscard]] std::unique_ptr<QObject> FollowPlayback(TrackView& view, Playback* playback);

/// For a context menu at `time`: the loop range, and fitting the view.
void AddRangeActions(QMenu& menu, TrackView& view, Playback& playback, double time);

}  // namespace emberbox::editor
