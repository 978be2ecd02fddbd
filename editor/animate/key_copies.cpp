#include "animate/key_copies.h"

#include <QObject>
#include <algorithm>
#include <limits>
#include <utility>

#include "document/rewrite.h"
#include "document/strings.h"
#include "document/values.h"
#include "emberbox/internal/source.h"
#include "model/mirror.h"
#include "model/targets.h"

namespace emberbox::editor::animate {
namespace {

constexpr const char* kWrapper = "emberboxKeys";

/// Replaces each of a key's values, those of its handles included.
template <typename Change>
void ChangeValues(Json& key, const Change& change) {
  for (const char* field : {"value", "pre", "post", "leftValue", "rightValue"}) {
    if (Json* value = key.Find(field)) *value = change(*value);
  }
}

/// From the clip's axes to the model's, or back.
void SwapAxes(Json& key, const Json& clip, const std::string& channel) {
  ChangeValues(key, [&](Json value) {
    for (int axis = 0; axis < 3; ++axis) {
      if (SignOf(clip, channel, axis) < 0)
        value = WithAxis(value, axis, Negate(AxisOf(value, axis)));
    }
    return value;
  });
}

std::uint32_t TwinIndex(const Model& model, std::uint32_t index) {
  constexpr double kTolerance = 0.3;  // Pixels.
  const std::span<const Part> parts = model.parts();
  const Part& part = parts[index];
  if (const auto named = model.FindPart(TwinName(std::string(part.name)))) return *named;
  const std::uint32_t parent = part.parent == kNoIndex ? kNoIndex : TwinIndex(model, part.parent);
  const auto alike = [&](std::uint32_t holder, const Point& place) {
    std::vector<std::uint32_t> found;
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
      if (parts[i].parent == holder && glm::distance(ToPoint(parts[i].pos), place) < kTolerance)
        found.push_back(i);
    }
    return found;
  };
  // Several may share a pivot, as an arm does with its sleeve: they pair off in order.
  const std::vector<std::uint32_t> here = alike(part.parent, ToPoint(part.pos));
  const std::vector<std::uint32_t> there = alike(parent, ToPoint(part.pos) * Point(-1, 1, 1));
  const auto place = static_cast<std::size_t>(std::ranges::find(here, index) - here.begin());
  return place < there.size() ? there[place] : index;
}

}  // namespace

std::string TwinOf(const Model& model, const std::string& part) {
  const std::optional<std::uint32_t> index = model.FindPart(part);
  if (index) return std::string(model.parts()[TwinIndex(model, *index)].name);
  return part;
}

Json Mirrored(const Json& value, std::string_view channel) {
  Json result = value;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == 0 ? channel == "pos" : channel == "rot")
      result = WithAxis(result, axis, Negate(AxisOf(result, axis)));
  }
  return result;
}

std::string CopyKeys(const Definition& definition, const std::string& clip, const KeySet& keys) {
  const Json& source = definition.Get(ClipPath(clip));
  std::vector<std::pair<Lane, Json>> copies;
  double first = std::numeric_limits<double>::infinity();
  for (const KeyRef& key : keys) {
    const Json& written = definition.Get(PathOf(clip, key));
    if (!written.is_object()) continue;
    copies.emplace_back(key.lane, WithoutSpans(written));
    first = std::min(first, TimeOf(written));
  }
  if (copies.empty()) return {};
  const auto member = [](Json& object, const std::string& name) -> Json& {
    return object.Has(name) ? *object.Find(name) : object.Set(name, {});
  };
  Json file;
  for (auto& [lane, key] : copies) {
    key.Set("time", Offset(key["time"], -first));
    if (lane.is_motion()) key.Set("interpolation", InterpolationOf(key, source));
    SwapAxes(key, source, lane.channel);
    Json& copy = member(file, kWrapper);
    member(lane.is_events() ? copy : member(member(copy, "parts"), lane.part), lane.channel)
        .Push(std::move(key));
  }
  return WriteJson(file);
}

KeySet PasteKeys(Edit& edit, const std::string& clip, const std::string& text,
                 const PasteOptions& options) {
  Diagnostics ignored;
  const Source source("clipboard", text, ignored);
  const Json file =
      WithoutSpans(ParseJson(source, DuplicateKeys::kAllow, ignored).value_or(Json()));
  const Json& copy = file[kWrapper];
  const Json target = edit.Get(ClipPath(clip));
  std::vector<Lane> lanes = LanesOf(copy);
  lanes.push_back(Lane::Events());
  KeySet pasted;
  for (Lane& lane : lanes) {
    Json::Array keys;
    for (Json key : KeysOf((lane.is_events() ? copy : copy["parts"][lane.part])[lane.channel])) {
      key.Set("time", Offset(key["time"], options.time));
      if (key["interpolation"].string() == InterpolationOf({}, target)) key.Erase("interpolation");
      if (options.mirror != nullptr)
        ChangeValues(key, [&](const Json& value) { return Mirrored(value, lane.channel); });
      SwapAxes(key, target, lane.channel);
      keys.push_back(std::move(key));
    }
    if (keys.empty()) continue;
    if (!lane.is_events() && options.mirror != nullptr) {
      lane.part = TwinOf(*options.mirror, lane.part);
    } else if (!lane.is_events() && !options.part.empty() && copy["parts"].members().size() == 1) {
      lane.part = options.part;
    }
    if (IsFormula(edit.Get(PathOf(clip, lane)))) {
      edit.Refuse(QObject::tr("The %1 of %2 is a formula, which keys would replace.")
                      .arg(FromUtf8(lane.channel), FromUtf8(lane.part)));
      return {};
    }
    pasted.merge(PlaceKeys(edit, clip, lane, keys));
  }
  if (pasted.empty()) edit.Refuse(QObject::tr("There are no keys on the clipboard."));
  return pasted;
}

}  // namespace emberbox::editor::animate
