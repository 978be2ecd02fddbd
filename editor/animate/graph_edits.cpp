#include "animate/graph_edits.h"

#include <algorithm>
#include <cmath>

#include "animate/clip_sampler.h"
#include "document/values.h"
#include "model/targets.h"

namespace emberbox::editor::animate {
namespace {

constexpr std::array<const char*, 2> kTimeFields{"leftTime", "rightTime"};
constexpr std::array<const char*, 2> kValueFields{"leftValue", "rightValue"};

GraphHandle HandleOf(const Definition& definition, const JsonPath& key, int side) {
  return {ReadPoint(definition.Value(key / kTimeFields[side])),
          ReadPoint(definition.Value(key / kValueFields[side]))};
}

void AddToAxis(Definition& definition, const JsonPath& field, int axis, double by) {
  const Json& value = definition.Value(field);
  if (Tidy(by) != 0) definition.Set(field, WithAxis(value, axis, Offset(AxisOf(value, axis), by)));
}

}  // namespace

Graph GraphOf(const Document& document, const Lane& lane) {
  constexpr int kSamples = 240;
  const std::string clip = CurrentClip(document);
  const JsonPath path = PathOf(clip, lane);
  const std::span<const Json> keys = KeysOf(document.Get(path));
  Graph graph{.length = document.playback().length(),
              .least_span = lane.channel == "rot"   ? 20.0
                            : lane.channel == "pos" ? 2.0
                                                    : 0.5};
  std::vector<double> times;
  for (int i = 0; i <= kSamples; ++i) times.push_back(graph.length * i / kSamples);
  for (const Json& key : keys) times.insert(times.end(), {TimeOf(key) - 1e-4, TimeOf(key)});
  std::ranges::sort(times);
  ClipSampler sampler(document);
  for (const double time : times) {
    if (time >= 0) graph.curve.push_back({time, sampler.At(lane, time)});
  }
  const Json& owner = document.Get(ClipPath(clip));
  for (std::size_t i = 0; i < keys.size(); ++i) {
    GraphKey key{TimeOf(keys[i]), sampler.At(lane, TimeOf(keys[i])),
                 SessionOf(document).keys.contains({lane, i})};
    if (i > 0 && IsBezier(keys[i - 1], keys[i], owner))
      key.handles[0] = HandleOf(document.definition(), path / i, 0);
    if (i + 1 < keys.size() && IsBezier(keys[i], keys[i + 1], owner))
      key.handles[1] = HandleOf(document.definition(), path / i, 1);
    graph.keys.push_back(key);
  }
  return graph;
}

void RaiseKeys(Definition& definition, const std::string& clip, const KeySet& keys, int axis,
               double by) {
  for (const KeyRef& key : keys) {
    for (const char* field : {"value", "pre", "post"}) {
      const JsonPath path = PathOf(clip, key) / field;
      if (definition.Has(path)) AddToAxis(definition, path, axis, by);
    }
  }
}

void MoveHandle(Definition& definition, const JsonPath& key, int side, int axis, double seconds,
                double value, bool in_line) {
  constexpr double kShortest = 0.005;  // Seconds.
  const GraphHandle held = HandleOf(definition, key, side);
  const GraphHandle other = HandleOf(definition, key, 1 - side);
  const double wanted = std::round((held.time[axis] + seconds) * 1000) / 1000;
  const double time = side == 0 ? std::min(wanted, -kShortest) : std::max(wanted, kShortest);
  AddToAxis(definition, key / kTimeFields[side], axis, time - held.time[axis]);
  AddToAxis(definition, key / kValueFields[side], axis, value);
  if (!in_line) return;
  const double slope = (held.value[axis] + value) / time;
  const double opposite = std::round(slope * other.time[axis] * 100) / 100;
  if (!HasExpression(definition.Get(key / kValueFields[1 - side])))
    AddToAxis(definition, key / kValueFields[1 - side], axis, opposite - other.value[axis]);
}

}  // namespace emberbox::editor::animate
