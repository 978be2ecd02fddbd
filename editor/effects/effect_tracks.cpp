#include "effects/effect_tracks.h"

#include <algorithm>
#include <cmath>

#include "document/strings.h"
#include "document/values.h"
#include "effects/effect_view.h"
#include "effects/value_kinds.h"

namespace emberbox::editor {
namespace {

using Grip = TrackDrag::Grip;
using Shape = TrackItem::Shape;

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr std::size_t kMostEchoes = 200;  // On a track.
constexpr double kShortest = 0.01;        // Seconds.

/// An expression's time is not known here, so it is not to be dragged.
bool IsUnknown(const Json& value) { return IsExpression(value) || value.Has("curve"); }

QString Brief(const Json& value) {
  if (value.Has("min")) return Brief(value["min"]) + "–" + Brief(value["max"]);
  if (value.Has("curve")) return QObject::tr("curve");
  return IsExpression(value) ? FromUtf8(value.string()).left(24)
                             : QStringLiteral("%L1").arg(TypicalValue(value));
}

QString Summary(const Json& action) {
  if (action.is_string()) return FromUtf8(action.string());
  for (const char* field : {"effect", "emit", "notify"}) {
    if (action.Has(field)) return FromUtf8(action[field].string());
  }
  return {};
}

/// An emitter's loops.
struct Loops {
  double delay = 0;
  double duration = kEndless;
  double period = kEndless;
  double horizon = 0;  ///< The end of the timeline.

  /// Adds `item`, and a faint echo for each time that it comes again.
  void Add(const TrackItem& item, double interval, double cycles, TrackRow& track) const {
    const double offset = item.time - delay;
    for (double start = delay; start <= horizon; start += std::max(period, kShortest)) {
      for (int n = start == delay ? 1 : 0; n == 0 || (interval > 0 && n < cycles); ++n) {
        const double within = offset + n * interval;
        if (within > duration || start + within > horizon) break;
        if (track.items.size() >= kMostEchoes) return track.items.push_back(item);
        track.items.insert(track.items.begin(), {.shape = item.shape,
                                                 .time = start + within,
                                                 .end = start + duration,
                                                 .color = item.color});
      }
      if (offset > duration) break;
    }
    track.items.push_back(item);
  }
};

}  // namespace

QColor EmitterColor(std::size_t index) {
  constexpr std::array kColors{QColor(245, 158, 84),  QColor(110, 178, 240), QColor(140, 208, 120),
                               QColor(206, 140, 236), QColor(236, 208, 96),  QColor(96, 208, 200),
                               QColor(240, 124, 148)};
  return kColors[index % kColors.size()];
}

EffectTracks::EffectTracks(const Document& document) {
  if (document.kind() == AssetKind::kModel) {
    AddAttachments(document);
    return;
  }
  const std::vector<std::string> names = document.definition().Names({"emitters"});
  for (std::size_t i = 0; i < names.size(); ++i) AddEmitter(document, {"emitters", names[i]}, i);
}

TrackRow& EffectTracks::AddTrack(const Document& document, const JsonPath& owner, QString name,
                                 int depth) {
  owners_.push_back(owner);
  return tracks_.emplace_back(
      TrackRow{.name = std::move(name),
               .depth = depth,
               .highlighted = depth == 0 && document.current().StartsWith(owner),
               .dimmed = !document.State<Audience>().Shows(owner.back().key)});
}

std::string EffectTracks::AddMark(Mark mark) {
  std::string id = mark.path.ToString();
  marks_.insert_or_assign(id, std::move(mark));
  return id;
}

void EffectTracks::AddEmitter(const Document& document, const JsonPath& emitter,
                              std::size_t index) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
  const Json whole = document.Get(emitter);
  const Json& clock = whole["clock"];
  const Json& spawn = whole["spawn"];
  const QColor color = EmitterColor(index);
  Loops loops{.delay = TypicalValue(clock["delay"]), .horizon = document.playback().length()};
  if (clock.Has("duration")) loops.duration = TypicalValue(clock["duration"]);
  if (clock["loop"].boolean()) loops.period = loops.duration + TypicalValue(clock["sleep"]);

  QString label = spawn.Has("rate") ? QObject::tr("%1 a second").arg(Brief(spawn["rate"])) : "";
  if (spawn.members().empty() && !whole.Has("weather")) label = QObject::tr("when asked");
  loops.Add({AddMark({Mark::Kind::kClock, emitter / "clock", clock["delay"], clock["duration"],
                      loops.delay}),
             Shape::kSpan, loops.delay, loops.delay + loops.duration,
             IsUnknown(clock["delay"]) || IsUnknown(clock["duration"]), color, label,
             QObject::tr("When it emits. Drag it, or either end; double-click to add a burst.")},
            0, 1, AddTrack(document, emitter, FromUtf8(emitter.back().key), 0));

  for (std::size_t i = 0; i < spawn["bursts"].items().size(); ++i) {
    if (i == 0) AddTrack(document, emitter, QObject::tr("Bursts"), 1);
    const Json& burst = spawn["bursts"][i];
    const QString count = burst.Has("count") ? Brief(burst["count"]) : "1";
    loops.Add({AddMark({Mark::Kind::kBurst, emitter / "spawn" / "bursts" / i, burst["time"]}),
               Shape::kBurst, loops.delay + TypicalValue(burst["time"]), 0,
               IsUnknown(burst["time"]), color, count, QObject::tr("A burst of %1").arg(count)},
              TypicalValue(burst["interval"]),
              burst.Has("cycles") ? TypicalValue(burst["cycles"]) : kEndless, tracks_.back());
  }

  bool any = false;
  for (std::size_t i = 0; i < whole["events"].items().size(); ++i) {
    const Json& event = whole["events"][i];
    const std::string& on = event["on"].string();
    const bool ends = on == "end" && clock.Has("duration");
    if (on != "time" && on != "start" && !ends) continue;
    if (!std::exchange(any, true)) AddTrack(document, emitter, QObject::tr("Events"), 1);
    const Json& at = event[event.Has("at") ? "at" : "every"];
    const double offset = ends ? loops.duration : on == "time" ? TypicalValue(at) : 0;
    const TrackItem flag{AddMark({Mark::Kind::kEvent, emitter / "events" / i, at}),
                         Shape::kFlag,
                         loops.delay + offset,
                         0,
                         on != "time" || IsUnknown(at),
                         color,
                         Summary(event["do"]),
                         QObject::tr("On %1").arg(FromUtf8(on))};
    if (on == "time") {
      loops.Add(flag, TypicalValue(event["every"]), kEndless, tracks_.back());
    } else {
      tracks_.back().items.push_back(flag);
    }
  }
}

void EffectTracks::AddAttachments(const Document& document) {
  const ModelPtr model = document.asset() != nullptr ? document.asset()->model : nullptr;
  if (!model) return;
  double delay = 0;
  if (const auto clip = model->FindClip(document.playback().options().clip)) {
    clip_ = model->clips()[*clip].name;
    clip_length_ = model->clips()[*clip].length;
    delay = model->clips()[*clip].start_delay;
  }
  for (const std::string& name : document.definition().Names({"effects"})) {
    const JsonPath path{"effects", name};
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
    const Json worn = document.Get(path);
    const auto compiled = std::ranges::find(model->attachments(), name, &Attachment::name);
    const bool by_event = compiled != model->attachments().end() && compiled->by_event;
    TrackItem span{.shape = Shape::kSpan, .end = kEndless, .color = EmitterColor(tracks_.size())};
    if (by_event) {
      span.label = QObject::tr("started by a clip's events");
    } else if (worn.Has("clip") && worn["clip"].string() != clip_) {
      span.label = QObject::tr("during “%1”").arg(FromUtf8(worn["clip"].string()));
    } else {
      span.id = AddMark({Mark::Kind::kAttachment, path, worn["from"], worn["to"], delay});
      span.locked = clip_.empty() || IsUnknown(worn["from"]) || IsUnknown(worn["to"]);
      span.label = worn.Has("clip") ? FromUtf8(clip_) : QObject::tr("always");
      span.tip = clip_.empty() ? QObject::tr("Choose a clip, then drag an end to key it there.")
                               : QObject::tr("Drag it, or either end, to key it on this clip.");
      if (worn.Has("clip")) span.time = delay + TypicalValue(worn["from"]);
      if (clip_length_ > 0) span.end = delay + clip_length_;
      if (worn.Has("clip") && worn.Has("to")) span.end = delay + TypicalValue(worn["to"]);
    }
    AddTrack(document, path, FromUtf8(name), 0).items.push_back(std::move(span));
  }
}

JsonPath EffectTracks::PathOf(const std::string& id) const {
  const auto found = marks_.find(id);
  return found == marks_.end() ? JsonPath() : found->second.path;
}

void EffectTracks::DragSpan(const Mark& mark, const TrackDrag& drag, Edit& edit) const {
  const bool is_clock = mark.kind == Mark::Kind::kClock;
  const JsonPath start = mark.path / (is_clock ? "delay" : "from");
  const JsonPath extent = mark.path / (is_clock ? "duration" : "to");
  const double before = is_clock ? 0 : TypicalValue(mark.start);  // What `extent` has in excess.
  const double length = mark.extent.is_null() ? kEndless : TypicalValue(mark.extent) - before;
  if (!is_clock) edit.Set(mark.path / "clip", clip_);
  if (drag.grip == Grip::kEnd) {
    return edit.Set(extent, mark.extent.is_null()
                                ? Json(Tidy(std::max(drag.time - mark.origin, before + kShortest)))
                                : Shifted(mark.extent, std::max(drag.delta, kShortest - length)));
  }
  double delta = std::max(drag.delta, -TypicalValue(mark.start));
  if (drag.grip == Grip::kStart) delta = std::min(delta, length - kShortest);
  edit.Set(start, Shifted(mark.start, delta));
  if (mark.extent.is_null() || is_clock == (drag.grip == Grip::kBody)) return;
  edit.Set(extent, Shifted(mark.extent, is_clock ? -delta : delta));
}

void EffectTracks::Drag(const TrackDrag& drag, Edit& edit) const {
  for (const std::string& id : drag.ids) {
    const auto found = marks_.find(id);
    if (found == marks_.end()) continue;
    const Mark& mark = found->second;
    if (mark.kind == Mark::Kind::kClock || mark.kind == Mark::Kind::kAttachment) {
      if (drag.phase != TrackDrag::Phase::kBegin) DragSpan(mark, drag, edit);
      continue;
    }
    // Its time counts from its emitter's start, so it already goes along with that.
    if (std::ranges::count(drag.ids, (mark.path.First(2) / "clock").ToString()) > 0) continue;
    if (drag.copy && drag.phase == TrackDrag::Phase::kBegin) {
      edit.Insert(mark.path.Parent(), Json(edit.Get(mark.path)));
    }
    if (drag.phase == TrackDrag::Phase::kBegin) continue;
    edit.Set(mark.path / (mark.kind == Mark::Kind::kBurst ? "time" : "at"),
             Shifted(mark.start, std::max(drag.delta, -TypicalValue(mark.start))));
  }
}

void EffectTracks::Remove(const std::set<std::string>& ids, Edit& edit) const {
  std::set<JsonPath, std::greater<>> doomed;  // The last of each list first.
  for (const auto& [id, mark] : marks_) {
    if (ids.contains(id) && mark.kind != Mark::Kind::kClock) doomed.insert(mark.path);
  }
  for (const JsonPath& path : doomed) edit.Remove(path);
}

}  // namespace emberbox::editor
