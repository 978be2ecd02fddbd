#include "animate/posing.h"

#include <algorithm>
#include <utility>

#include "animate/clip_sampler.h"
#include "animate/key_copies.h"
#include "document/values.h"
#include "model/selection_layer.h"

namespace emberbox::editor::animate {
namespace {

const Model& ShownModelOf(const Document& document) {
  return *document.playback().player()->pose()->model;
}

const Json& Written(const Document& document, const Lane& lane) {
  return document.Get(PathOf(CurrentClip(document), lane));
}

/// For `visible` and `hideBoxes`, which hold from key to key.
Json SwitchAt(const Document& document, const Lane& lane, double time) {
  const Json* held = nullptr;
  for (const Json& key : KeysOf(Written(document, lane))) {
    if (held == nullptr || TimeOf(key) <= time) held = &key;
  }
  if (held != nullptr) return (*held)[ValueField(*held)];
  return document.Value(PartPath(WrittenFor(document.definition(), lane.part)) / lane.channel);
}

/// Poses the twins of `sources`. Formulas hold for the whole clip, so they are no part of a pose.
void Reflect(Document& document, const QString& label, std::vector<Lane> sources) {
  const double time = HoldTime(document);
  const Model& model = ShownModelOf(document);
  const auto twin = [&](const Lane& lane) { return Lane{TwinOf(model, lane.part), lane.channel}; };
  const auto in_use = [&](const Lane& lane) {
    return !Written(document, lane).is_null() || SessionOf(document).unkeyed.contains(lane);
  };
  std::erase_if(sources, [&](const Lane& lane) {
    return (!in_use(lane) && !in_use(twin(lane))) || IsFormula(Written(document, lane)) ||
           IsFormula(Written(document, twin(lane)));
  });
  Posture mirrored;
  for (const auto& [lane, value] : ReadPosture(document, sources, time))
    mirrored[twin(lane)] = Mirrored(value, lane.channel);
  if (!mirrored.empty()) return Pose(document, label, mirrored);
  Q_EMIT document.Refused(
      QObject::tr("There is no pose to mirror. Formulas are left as they are."));
}

}  // namespace

std::vector<Target> PosedParts(const Document& document) {
  Selection parts;
  for (const JsonPath& path : document.selection()) {
    const std::string part = PartOf(document.definition(), path);
    if (!part.empty()) parts.push_back(PartPath(part));
  }
  return parts.empty() ? std::vector<Target>() : TargetsInReach(document, parts);
}

Lane LaneOf(const Document& document, std::uint32_t part, const std::string& channel) {
  const Lane own{std::string(ShownModelOf(document).parts()[part].name), channel};
  const Lane shared{document.definition().WrittenName(own.part), channel};
  return Written(document, own).is_null() && !Written(document, shared).is_null() ? shared : own;
}

std::vector<Lane> LanesInHand(const Document& document) {
  const std::vector<Target> parts = PosedParts(document);
  if (parts.empty()) return LanesOf(document.Get(ClipPath(CurrentClip(document))));
  std::vector<Lane> lanes;
  for (const Target& target : parts) {
    for (const char* channel : kChannels) {
      Lane lane = LaneOf(document, target.part, channel);
      if (!Written(document, lane).is_null()) lanes.push_back(std::move(lane));
    }
  }
  return lanes;
}

Posture ReadPosture(const Document& document, std::span<const Lane> lanes, double time) {
  const Session& session = SessionOf(document);
  std::optional<ClipSampler> sampler;
  Posture posture;
  for (const Lane& lane : lanes) {
    const Json& written = Written(document, lane);
    Json& value = posture[lane];
    if (session.unkeyed.contains(lane) && SameTime(session.unkeyed_time, time)) {
      value = session.unkeyed.at(lane);
    } else if (IsFormula(written)) {
      value = written;
    } else if (const std::optional<std::size_t> key = KeyAt(written, time)) {
      value = written[*key][ValueField(written[*key])];
    } else if (!lane.is_motion()) {
      value = SwitchAt(document, lane, time);
    } else if (written.items().empty()) {
      value = Json::Array(3, Json(lane.channel == "scale" ? 1 : 0));
    } else {
      if (!sampler) sampler.emplace(document);
      value = ToPosition(sampler->At(lane, time));
    }
  }
  return posture;
}

KeySet WritePosture(Definition& definition, const std::string& clip, double time,
                    const Posture& posture) {
  KeySet keys;
  for (const auto& [lane, value] : posture) {
    const JsonPath path = PathOf(clip, lane);
    if (definition.Has(path) ? IsFormula(definition.Get(path)) : HasExpression(value)) {
      definition.Set(path, value);
    } else {
      keys.insert(SetKey(definition, clip, lane, time, value));
    }
  }
  return keys;
}

void SetUnkeyed(Document& document, Posture posture) {
  Session& session = SessionOf(document);
  if (session.unkeyed == posture) return;
  session.unkeyed = std::move(posture);
  session.unkeyed_time = Tidy(document.playback().time());
  ShowClip(document);
  Q_EMIT document.StateChanged();
}

void Pose(Document& document, const QString& label, const Posture& posture, DragId drag) {
  const double time = HoldTime(document);
  Posture unkeyed = SessionOf(document).unkeyed;
  if (!SessionOf(document).auto_key) {
    for (const auto& [lane, value] : posture) unkeyed[lane] = value;
    return SetUnkeyed(document, std::move(unkeyed));
  }
  for (const auto& entry : posture) unkeyed.erase(entry.first);
  SetUnkeyed(document, std::move(unkeyed));
  ChangeKeys(
      document, label,
      [&](Edit& edit, const std::string& clip) { return WritePosture(edit, clip, time, posture); },
      drag);
}

void AddKeys(Document& document, std::span<const Lane> lanes, double time) {
  const Posture posture = ReadPosture(document, lanes, time);
  Posture unkeyed = SessionOf(document).unkeyed;
  for (const Lane& lane : lanes) unkeyed.erase(lane);
  SetUnkeyed(document, std::move(unkeyed));
  ChangeKeys(document, QObject::tr("Add key"), [&](Edit& edit, const std::string& clip) {
    KeySet keys;
    for (const auto& [lane, value] : posture) keys.insert(SetKey(edit, clip, lane, time, value));
    return keys;
  });
}

void KeyPose(Document& document) {
  const double time = HoldTime(document);
  std::vector<Lane> lanes = LanesInHand(document);
  for (const Target& target : PosedParts(document))
    lanes.push_back(LaneOf(document, target.part, SessionOf(document).channel));
  std::erase_if(lanes, [&](const Lane& lane) { return IsFormula(Written(document, lane)); });
  Posture posture = ReadPosture(document, lanes, time);
  posture.merge(Posture(SessionOf(document).unkeyed));
  if (posture.empty()) {
    Q_EMIT document.Refused(QObject::tr("Select a part to key. A formula takes no keys."));
    return;
  }
  SetUnkeyed(document, {});
  ChangeKeys(document, QObject::tr("Key pose"), [&](Edit& edit, const std::string& clip) {
    return WritePosture(edit, clip, time, posture);
  });
}

void AddEvent(Document& document, double time) {
  ChangeKeys(document, QObject::tr("Add event"), [&](Edit& edit, const std::string& clip) {
    Json event;
    event.Set("time", Tidy(time));
    event.Set("name", "event");
    return PlaceKeys(edit, clip, Lane::Events(), Json::Array{std::move(event)});
  });
}

void MirrorPose(Document& document) {
  std::vector<Lane> lanes;
  for (const Target& target : PosedParts(document)) {
    for (const char* channel : kChannels) lanes.push_back(LaneOf(document, target.part, channel));
  }
  Reflect(document, QObject::tr("Mirror pose"), std::move(lanes));
}

void FlipPose(Document& document) {
  std::vector<Lane> lanes = LanesOf(document.Get(ClipPath(CurrentClip(document))));
  for (const auto& entry : SessionOf(document).unkeyed) lanes.push_back(entry.first);
  for (const Lane& lane : std::vector(lanes))
    lanes.push_back({TwinOf(ShownModelOf(document), lane.part), lane.channel});
  Reflect(document, QObject::tr("Flip pose"), std::move(lanes));
}

}  // namespace emberbox::editor::animate
