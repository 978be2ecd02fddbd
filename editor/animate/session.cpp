#include "animate/session.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "animate/posing.h"
#include "document/strings.h"
#include "document/values.h"
#include "model/selection_layer.h"

namespace emberbox::editor::animate {
namespace {

constexpr std::string_view kWeightPrefix = "clip.";  // As in PlayerOptions::settings.

void FollowPlayhead(Definition& definition, const std::string& clip) {
  const JsonPath path = ClipPath(clip);
  if (!definition.Has(path)) return;
  if (definition.Has(path / "weight")) definition.Set(path / "weight", 1);
  if (definition.Has(path / "startDelay")) definition.Set(path / "startDelay", 0);
  definition.Remove(path / "clock");
}

}  // namespace

std::string CurrentClip(const Document& document) {
  const std::string& clip = document.playback().options().clip;
  return !clip.empty() && document.definition().Has(ClipPath(clip)) ? clip : std::string();
}

double OnFrame(const Document& document, double seconds) {
  const int rate = SessionOf(document).frame_rate;
  return Tidy(rate > 0 ? std::round(seconds * rate) / rate : seconds);
}

double HoldTime(Document& document) {
  Playback& playback = document.playback();
  if (playback.playing()) playback.SetPlaying(false);
  if (Tidy(playback.time()) != playback.time()) playback.Seek(Tidy(playback.time()));
  return Tidy(playback.time());
}

void SelectPart(Document& document, const std::string& part) {
  const std::string written = WrittenFor(document.definition(), part);
  if (!document.definition().Has(PartPath(written))) return;
  const Selection selection{PartPath(written)};
  const bool another_copy = std::exchange(document.State<LastClicked>().part, part) != part;
  if (another_copy && selection == document.selection()) Q_EMIT document.SelectionChanged();
  document.Select(selection);
}

void SelectKeys(Document& document, KeySet keys) {
  Session& session = SessionOf(document);
  if (!keys.empty()) {
    const Lane& first = keys.begin()->lane;
    const Lane& last = keys.rbegin()->lane;
    if (first.part == last.part && !first.is_events()) SelectPart(document, first.part);
    if (first.channel == last.channel && first.is_motion()) session.channel = first.channel;
  }
  session.keys = std::move(keys);
  Q_EMIT document.StateChanged();
}

bool ChangeKeys(Document& document, const QString& label, const KeyChange& change, DragId drag) {
  const std::string clip = CurrentClip(document);
  if (clip.empty()) return false;
  std::optional<KeySet> keys;
  const bool changed = document.Change(label, [&](Edit& edit) { keys = change(edit, clip); }, drag);
  if (keys) SessionOf(document).keys = std::move(*keys);
  Q_EMIT document.StateChanged();
  return changed;
}

void DeleteSelectedKeys(Document& document) {
  ChangeKeys(document, QObject::tr("Delete keys"), [&](Edit& edit, const std::string& clip) {
    DeleteKeys(edit, clip, SessionOf(document).keys);
    return KeySet();
  });
}

KeyDrag::KeyDrag(Document& document)
    : document_(document), drag_(document.NewDrag()), keys_(SessionOf(document).keys) {
  const std::string clip = CurrentClip(document);
  held_[ClipPath(clip) / "length"] = document.Get(ClipPath(clip) / "length");
  for (const KeyRef& key : keys_) {
    const JsonPath lane = PathOf(clip, key.lane);
    if (!held_.contains(lane)) held_[lane] = document.Get(lane);
  }
}

void KeyDrag::Step(const QString& label, const KeyChange& change) {
  // A key that the last step covered or passed gets its comments back only by undoing that.
  const bool reshaped =
      SessionOf(document_).keys != keys_ || std::ranges::any_of(held_, [this](const auto& entry) {
        return document_.Get(entry.first).items().size() != entry.second.items().size();
      });
  if (reshaped) document_.CancelDrag(drag_);
  const auto from_start = [&](Edit& edit, const std::string& clip) {
    for (const auto& [path, value] : held_) edit.Set(path, value);
    return change(edit, clip);
  };
  ChangeKeys(document_, label, from_start, drag_);
}

void KeyDrag::Cancel() {
  document_.CancelDrag(drag_);
  SelectKeys(document_, keys_);
}

Blend BlendOf(const Document& document) {
  const PlayerOptions& options = document.playback().options();
  Blend blend;
  for (const auto& [name, value] : options.settings) {
    if (!name.starts_with(kWeightPrefix)) continue;
    std::string clip = name.substr(kWeightPrefix.size());
    if (clip != options.clip) blend = {std::move(clip), FromUtf8(value).toDouble()};
  }
  return blend;
}

void SetBlend(Document& document, const Blend& blend) {
  Playback& playback = document.playback();
  std::vector<std::string> stale;
  for (const auto& setting : playback.options().settings) {
    if (setting.first.starts_with(kWeightPrefix)) stale.push_back(setting.first);
  }
  const auto weigh = [&](const std::string& clip, double weight) {
    const std::string name = std::string(kWeightPrefix) + clip;
    std::erase(stale, name);
    playback.Set(name, WriteJsonLine(Tidy(weight)));
  };
  if (!blend.clip.empty() && !playback.options().clip.empty()) {
    weigh(blend.clip, blend.share);
    weigh(playback.options().clip, 1 - blend.share);
  }
  for (const std::string& name : stale) playback.Set(name, {});
}

void ShowClip(Document& document) {
  const std::string clip = CurrentClip(document);
  if (clip.empty()) return document.SetPreviewPatch({});
  const Session& session = SessionOf(document);
  document.SetPreviewPatch([clip, other = BlendOf(document).clip, unkeyed = session.unkeyed,
                            time = session.unkeyed_time](Definition& definition) {
    if (!definition.Has(ClipPath(clip))) return;
    FollowPlayhead(definition, clip);
    if (other.empty()) {
      // So that the end of the timeline shows the last key of a loop, and not the first.
      definition.Set(ClipPath(clip) / "loopDelay", 1);
    } else {
      FollowPlayhead(definition, other);
    }
    WritePosture(definition, clip, time, unkeyed);
  });
}

}  // namespace emberbox::editor::animate
