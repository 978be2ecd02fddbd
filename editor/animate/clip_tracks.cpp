#include "animate/clip_tracks.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "animate/posing.h"
#include "document/strings.h"
#include "document/values.h"
#include "shell/theme.h"

namespace emberbox::editor::animate {
namespace {

using Shape = TrackItem::Shape;

constexpr std::string_view kSumPrefix = "all@";

QColor ColorOf(const Lane& lane) {
  if (lane.is_events()) return theme::kWarning;
  if (lane.channel == "pos") return {120, 186, 255};
  if (lane.channel == "rot") return {134, 216, 150};
  return lane.channel == "scale" ? QColor(208, 156, 250) : theme::kDimText;
}

QString Spell(const Json& value) {
  if (!value.is_array()) return FromUtf8(ToFieldText(value));
  QStringList items;
  for (const Json& item : value.items()) items << FromUtf8(ToFieldText(item));
  return items.join(",  ");
}

TrackItem ItemFor(const Json& key, const Lane& lane, const Json& clip) {
  TrackItem item{.time = TimeOf(key), .locked = IsExpression(key["time"]), .color = ColorOf(lane)};
  const QString when = QObject::tr("At %1 s").arg(Spell(key["time"]));
  if (lane.is_events()) {
    item.shape = key["type"].string() == "particle" ? Shape::kBurst : Shape::kFlag;
    item.label = FromUtf8(key["name"].string());
    item.tip = when;
    return item;
  }
  const std::string way = lane.is_motion() ? InterpolationOf(key, clip) : "step";
  if (way != "linear" || key.Has("easing"))
    item.shape = way == "step" ? Shape::kSquare : Shape::kCircle;
  item.tip = QString("%1: %2 (%3)")
                 .arg(when, Spell(key[ValueField(key)]),
                      FromUtf8(key.Has("easing") ? key["easing"].string() : way));
  return item;
}

}  // namespace

ClipTracks::ClipTracks(const Document& document) {
  const std::string clip = CurrentClip(document);
  if (clip.empty()) return;
  rows_.push_back({QObject::tr("All keys")});
  AddLane(document, Lane::Events(), false);
  std::vector<Lane> lanes = LanesOf(document.Get(ClipPath(clip)));
  std::set<std::string> chosen;
  for (const Target& target : PosedParts(document)) {
    for (const char* channel : kChannels)
      chosen.insert(LaneOf(document, target.part, channel).part);
    Lane lane = LaneOf(document, target.part, SessionOf(document).channel);
    if (std::ranges::count(lanes, lane) == 0) lanes.push_back(std::move(lane));
  }
  for (const Lane& lane : lanes) AddLane(document, lane, chosen.contains(lane.part));
  SumUp();
}

void ClipTracks::AddLane(const Document& document, const Lane& lane, bool highlighted) {
  const std::string clip = CurrentClip(document);
  const Json& written = document.Get(PathOf(clip, lane));
  TrackRow row{.name = lane.is_events() ? QObject::tr("Events")
                                        : FromUtf8(lane.part) + " · " + FromUtf8(lane.channel),
               .highlighted = highlighted,
               .dimmed = written.is_null() && !highlighted};
  const auto add = [&](std::size_t index, TrackItem item) {
    item.id = PathOf(clip, KeyRef{lane, index}).ToString();
    item.tip = "<qt>" + item.tip.toHtmlEscaped();
    keys_[item.id] = {{lane, index}};
    row.items.push_back(std::move(item));
  };
  const std::span<const Json> keys = KeysOf(written);
  for (std::size_t i = 0; i < keys.size(); ++i)
    add(i, ItemFor(keys[i], lane, document.Get(ClipPath(clip))));
  if (IsFormula(written)) {
    add(KeyRef::kFormula, {.shape = Shape::kSpan,
                           .end = document.playback().length(),
                           .locked = true,
                           .color = ColorOf(lane),
                           .label = Spell(written),
                           .tip = QObject::tr("A formula for the whole clip. Edit it in Pose.")});
  }
  rows_.push_back(std::move(row));
  lanes_.push_back(lane);
}

void ClipTracks::SumUp() {
  for (std::size_t row = 2; row < rows_.size(); ++row) {
    for (const TrackItem& item : rows_[row].items) {
      if (item.locked) continue;
      const std::string id = std::string(kSumPrefix) + std::to_string(qRound64(item.time * 1000));
      if (!keys_.contains(id)) rows_[0].items.push_back({.id = id, .time = item.time});
      keys_[id].merge(KeySet(keys_.at(item.id)));
    }
  }
}

const Lane* ClipTracks::LaneAt(int row) const {
  return row > 0 && row <= std::ssize(lanes_) ? &lanes_[row - 1] : nullptr;
}

std::set<std::string> ClipTracks::ItemsOf(const KeySet& keys) const {
  std::set<std::string> items;
  for (const auto& [id, its] : keys_) {
    if (std::ranges::all_of(its, [&](const KeyRef& key) { return keys.contains(key); }))
      items.insert(id);
  }
  return items;
}

KeySet ClipTracks::KeysAfter(const KeySet& before, const std::set<std::string>& items) const {
  KeySet keys;
  for (const std::string& id : items) {
    if (const auto found = keys_.find(id); found != keys_.end()) keys.merge(KeySet(found->second));
  }
  // One item that is toggled off takes its keys along, though another item stands for them too.
  const std::set<std::string> shown = ItemsOf(before);
  std::vector<std::string> dropped;
  std::ranges::set_difference(shown, items, std::back_inserter(dropped));
  if (items.size() > 1 && dropped.size() == 1 && shown.size() == items.size() + 1) {
    for (const KeyRef& key : keys_.at(dropped[0])) keys.erase(key);
  }
  return keys;
}

}  // namespace emberbox::editor::animate
