#include "effects/module_fields.h"

#include <algorithm>
#include <map>

#include "effects/emitter_edits.h"

namespace emberbox::editor {
namespace {

using Names = std::vector<std::string>;

/// The fields that have an effect on a variant; the first `main` are shown at once.
struct Variant {
  Names fields;
  std::size_t main;
};

Variant ShapeVariant(const std::string& type) {
  if (type == "box") return {{"type", "size", "surface", "offset"}, 4};
  if (type == "hostBox") return {{"type", "surface", "offset"}, 3};
  if (type == "line") return {{"type", "from", "to", "offset"}, 4};
  if (type == "points") return {{"type", "points", "order", "offset", "size"}, 4};
  if (type == "grid") return {{"type", "cells", "size", "order", "offset"}, 5};
  if (type.empty() || type == "point" || type == "surface") return {{"type", "offset"}, 2};
  if (type == "circle") return {{"type", "radius", "offset", "normal", "angle", "axis", "flat"}, 3};
  if (type == "disc")
    return {{"type", "radius", "offset", "normal", "angle", "axis", "flat", "surface", "exponent"},
            3};
  return {{"type", "radius", "offset", "angle", "axis", "flat", "surface", "exponent"},
          type == "cone" ? 4U : 3U};
}

Variant ForceVariant(const std::string& type) {
  if (type == "vortex") return {{"type", "strength", "position", "radius", "axis", "pull"}, 6};
  if (type == "wind") return {{"type", "strength", "velocity"}, 3};
  if (type == "curl") return {{"type", "strength", "scale", "speed"}, 4};
  return {{"type", "strength", "position", "radius"}, 4};
}

Variant EventVariant(const std::string& on) {
  if (on == "collision") return {{"on", "minSpeed", "do", "chance", "when"}, 3};
  if (on == "age" || on == "time" || on == "distance")
    return {{"on", "at", "every", "do", "chance", "when"}, 4};
  return {{"on", "do", "chance", "when"}, 2};
}

std::optional<Variant> VariantOf(std::string_view type, const Json& value) {
  if (type == "Shape") return ShapeVariant(value["type"].string());
  if (type == "Force") return ForceVariant(value["type"].string());
  if (type == "Event") return EventVariant(value["on"].string());
  return std::nullopt;
}

/// Without that module, an event on a collision would never fire.
void SupplyCollide(Edit& edit, const JsonPath& emitter, const Json& event) {
  if (event["on"].string() == "collision" && !edit.Has(emitter / "collide")) {
    edit.Set(emitter / "collide", Json::Object());
  }
}

}  // namespace

std::vector<std::string> MainFields(std::string_view type, const Json& value) {
  if (std::optional<Variant> variant = VariantOf(type, value)) {
    variant->fields.resize(variant->main);
    return variant->fields;
  }
  static const std::map<std::string_view, Names> kMain{
      {"Clock", {"delay", "duration", "loop", "space"}},
      {"Spawn", {"rate"}},
      {"Init", {"lifetime", "speed", "velocity", "size"}},
      {"Motion", {"acceleration", "drag"}},
      {"Collide", {"radius", "bounce", "groundFriction", "kill"}},
      {"Look", {"size", "color", "texture", "blend"}},
      {"Sprite", {"texture", "weight"}},
      {"Frames", {"count", "fps", "loops"}},
      {"Action", {"emit", "effect", "count"}},
      {"Aim", {"type", "origin", "strength"}}};
  const auto found = kMain.find(type);
  return found == kMain.end() ? Names() : found->second;
}

void SetVariant(Edit& edit, const JsonPath& field, std::string_view type,
                const std::string& variant) {
  const Json before = edit.Get(field.Parent());
  Json after = before;
  after.Set(field.back().key, variant);
  const Names kept = VariantOf(type, after).value().fields;
  for (const JsonMember& member : before.members()) {
    const bool known = edit.Describe(field.Parent() / member.key).type != nullptr;
    if (known && std::ranges::count(kept, member.key) == 0) after.Erase(member.key);
  }
  if (after != before) after.Erase("angle");  // Each round shape has an opening of its own.
  const auto supply = [&](const char* name, Json value) {
    if (std::ranges::count(kept, name) > 0 && !after.Has(name)) after.Set(name, std::move(value));
  };
  supply("points", JsonOf("[[-0.5, 0, 0], [0.5, 0, 0]]"));
  supply("velocity", Json::Array{1, 0, 0});
  if (!after.Has("every")) supply("at", 0.5);
  SupplyCollide(edit, field.First(2), after);
  edit.Set(field.Parent(), std::move(after));
}

std::span<const Addition> Additions() {
  const JsonPath forces{"motion", "forces"};
  static const std::vector<Addition> kAdditions{
      {"", "Clock", {"clock"}, R"({"duration": 1})"},
      {"", "Spawn", {"spawn"}, R"({"rate": 20})"},
      {"", "Burst", {"spawn", "bursts"}, R"({"count": 20})", true},
      {"", "Shape", {"shape"}, R"({"type": "sphere", "radius": 0.25})"},
      {"", "Init", {"init"}, R"({"speed": 1, "size": 0.1})"},
      {"", "Motion", {"motion"}, R"({"acceleration": [0, -2, 0]})"},
      {"Force", "Attractor", forces,
       R"({"type": "attractor", "strength": 4, "position": [0, 1.5, 0]})", true},
      {"Force", "Vortex", forces, R"({"type": "vortex", "strength": 2, "pull": 2})", true},
      {"Force", "Wind", forces, R"({"type": "wind", "velocity": [1, 0, 0]})", true},
      {"Force", "Curl Noise", forces, R"({"type": "curl", "strength": 1})", true},
      {"Force", "Aim at Birth", {"init", "aim"}, R"({"origin": [0, 1, 0]})"},
      {"", "Collide", {"collide"}, R"({"bounce": 0.4})"},
      {"", "Kill Plane", {"kill", "plane"}, "[0, 1, 0, -1]"},
      {"", "Kill", {"kill"}, R"({"inside": "water"})"},
      {"", "Look", {"look"}, R"({"color": "#ffffff"})"},
      {"", "Trail", {"look", "trail"}, R"({"length": 0.25})"},
      {"", "Ribbon", {"look", "ribbon"}, "{}"},
      {"", "World Light", {"look", "light"}, R"({"glow": 0})"},
      {"Event", "When a Particle Dies", {"events"}, R"({"on": "death"})", true},
      {"Event", "When a Particle Collides", {"events"}, R"({"on": "collision"})", true},
      {"Event", "As a Particle Ages", {"events"}, R"({"on": "age", "every": 0.1})", true},
      {"Event", "At a Time", {"events"}, R"({"on": "time", "at": 0.5})", true},
      {"", "Variables", {"vars"}, "{}"},
      {"", "Weather", {"weather"}, R"({"count": 2000})"},
  };
  return kAdditions;
}

JsonPath AddToEmitter(Edit& edit, const JsonPath& emitter, const Addition& addition) {
  JsonPath path = emitter;
  for (const PathStep& step : addition.place) path = path / step;
  Json value = JsonOf(addition.json);
  if (value.Has("on")) {
    // An emitter that has no births of its own is waiting for just this.
    Json action = Json::Object{{"notify", value["on"]}};
    for (const std::string& name : edit.Names({"emitters"})) {
      if (name == emitter.back().key || edit.Has({"emitters", name, "spawn"})) continue;
      action = Json::Object{{"emit", name}, {"count", value["on"] == Json("age") ? 1 : 8}};
    }
    value.Set("do", std::move(action));
    SupplyCollide(edit, emitter, value);
  }
  if (!addition.listed) {
    edit.Set(path, std::move(value));
    return path;
  }
  const std::size_t index = edit.Get(path).items().size();
  edit.Insert(path, std::move(value));
  return path / index;
}

}  // namespace emberbox::editor
