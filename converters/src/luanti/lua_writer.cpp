#include "luanti/lua_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "luanti/names.h"

namespace emberbox::luanti {
namespace {

constexpr std::string_view kHead =
    R"lua(-- Particles for Luanti 5.6 or later, made by Emberbox.
-- Put the images that came with this file in the mod's textures folder. Then:
--
--     local effect = dofile(core.get_modpath("MOD") .. "/THIS_FILE.lua")
--     local spawner_ids = effect(position_or_object)
--
-- Each table is also an ordinary definition for core.add_particlespawner, around (0, 0, 0).

)lua";

constexpr std::string_view kClip = R"lua(-- Servers from before 5.11 refuse this blend mode.
local features = minetest and minetest.features
local clip = type(features) == "table" and not features.particle_blend_clip and "alpha" or "clip"

)lua";

constexpr std::string_view kTail = R"lua(

local function moved(value, by)
  if type(value) ~= "table" then return value end
  if value.x then return {x = value.x + by.x, y = value.y + by.y, z = value.z + by.z} end
  local copy = {}
  for key, item in pairs(value) do copy[key] = moved(item, by) end
  return copy
end

local function start(_, where)
  local ids = {}
  for i, original in ipairs(effect.amount and {effect} or effect) do
    local spawner = table.copy(original)
    local attract = spawner.attract or {}
    if where.x then
      spawner.pos, spawner.pos_tween = moved(spawner.pos, where), moved(spawner.pos_tween, where)
      attract.origin = moved(attract.origin, where)
      attract.origin_tween = moved(attract.origin_tween, where)
    else
      spawner.attached, attract.origin_attached = where, where
    end
    ids[i] = core.add_particlespawner(spawner)
  end
  return ids
end

return setmetatable(effect, {__call = start})
)lua";

constexpr std::size_t kWidth = 92;
constexpr float kLargest = 1e6F;  // Far past Luanti's map, and safe to square.

using Entries = std::vector<std::string>;

/// On one line if that is short enough.
std::string Braced(const Entries& entries, bool break_lines = false) {
  std::string text = fmt::format("{{{}}}", fmt::join(entries, ", "));
  if (!break_lines && text.size() <= kWidth && text.find('\n') == std::string::npos) return text;
  text = "{";
  for (const std::string& entry : entries) {
    text += "\n  ";
    for (const char c : entry) text.append(c == '\n' ? "\n  " : std::string(1, c));
    text += ',';
  }
  return text + "\n}";
}

std::string Lua(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    const bool plain = c >= ' ' && c != '"' && c != '\\' && c != 127;
    quoted += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03}", c);
  }
  return quoted + '"';
}

std::string Lua(float value) {
  const float held = std::isnan(value) ? 0 : std::clamp(value, -kLargest, kLargest);
  return fmt::format("{}", held + 0.0F);  // Never "-0".
}

std::string Lua(const Vec2& v) {
  return v[0] == v[1] ? Lua(v[0]) : fmt::format("{{x = {}, y = {}}}", Lua(v[0]), Lua(v[1]));
}

std::string Lua(const Vec3& v) {
  return fmt::format("{{x = {}, y = {}, z = {}}}", Lua(v[0]), Lua(v[1]), Lua(v[2]));
}

template <typename T>
std::string Lua(const Range<T>& range) {
  if (range.min == range.max && range.bias == 0) return Lua(range.min);
  Entries entries{"min = " + Lua(range.min), "max = " + Lua(range.max)};
  if (range.bias != 0) entries.push_back("bias = " + Lua(range.bias));
  return Braced(entries);
}

template <typename Enum, std::size_t kCount>
std::string Choice(std::string_view key, const std::array<std::string_view, kCount>& names,
                   Enum value) {
  return fmt::format("{} = \"{}\"", key, names[static_cast<std::size_t>(value)]);
}

template <typename T>
void Add(Entries& entries, const std::string& key, const Tween<T>& tween) {
  if (tween.first == tween.last) return entries.push_back(key + " = " + Lua(tween.first));
  Entries parts;
  if (tween.style != TweenStyle::kForward)
    parts.push_back(Choice("style", kStyleNames, tween.style));
  if (tween.reps != 1) parts.push_back(fmt::format("reps = {}", tween.reps));
  if (tween.start != 0) parts.push_back("start = " + Lua(tween.start));
  parts.insert(parts.end(), {Lua(tween.first), Lua(tween.last)});
  entries.push_back(key + "_tween = " + Braced(parts));
}

template <typename T>
void AddUnless(Entries& entries, const std::string& key, const Tween<T>& tween,
               const Tween<T>& usual = {}) {
  if (tween.first != usual.first || tween.last != usual.last) Add(entries, key, tween);
}

std::string Lua(const Animation& animation) {
  const bool is_sheet = animation.type == Animation::Type::kSheet;
  const char* size = is_sheet ? "frames" : "aspect";
  return Braced({Choice("type", kAnimationNames, animation.type),
                 fmt::format("{0}_w = {1}, {0}_h = {2}", size, animation.width, animation.height),
                 (is_sheet ? "frame_length = " : "length = ") + Lua(animation.length)});
}

std::string Lua(const Sprite& sprite) {
  const Sprite usual;
  Entries entries{"name = " + Lua(sprite.name)};
  if (sprite.blend == Blend::kClip) {
    entries.emplace_back("blend = clip");
  } else if (sprite.blend != usual.blend) {
    entries.push_back(Choice("blend", kBlendNames, sprite.blend));
  }
  AddUnless(entries, "alpha", sprite.alpha, usual.alpha);
  AddUnless(entries, "scale", sprite.scale, usual.scale);
  if (sprite.animation != usual.animation)
    entries.push_back("animation = " + Lua(sprite.animation));
  return entries.size() > 1 ? Braced(entries) : Lua(sprite.name);
}

std::string Lua(const Attractor& attract) {
  Entries entries{Choice("kind", kAttractorNames, attract.kind)};
  Add(entries, "strength", attract.strength);
  Add(entries, "origin", attract.origin);
  if (attract.kind != Attractor::Kind::kPoint) Add(entries, "direction", attract.direction);
  if (!attract.kill) entries.emplace_back("die_on_contact = false");
  return Braced(entries);
}

std::string Lua(const NamedSpawner& named) {
  const Spawner& spawner = named.spawner;
  const Traits& traits = spawner.traits;
  Entries entries{fmt::format("-- {}\namount = {}", Lua(named.name), spawner.amount),
                  "time = " + Lua(spawner.time)};
  Add(entries, "pos", spawner.pos);
  AddUnless(entries, "radius", spawner.radius);
  AddUnless(entries, "vel", spawner.vel);
  AddUnless(entries, "acc", spawner.acc);
  AddUnless(entries, "drag", spawner.drag);
  AddUnless(entries, "jitter", spawner.jitter);
  Add(entries, "exptime", spawner.exptime);
  Add(entries, "size", spawner.size);
  if (spawner.attract.kind != Attractor::Kind::kNone) {
    entries.push_back("attract = " + Lua(spawner.attract));
  }
  if (traits.collides) entries.emplace_back("collisiondetection = true");
  if (traits.dies_on_collision) entries.emplace_back("collision_removal = true");
  if (traits.collides_with_objects) entries.emplace_back("object_collision = true");
  AddUnless(entries, "bounce", spawner.bounce);
  if (traits.vertical) entries.emplace_back("vertical = true");
  if (traits.glow != 0) entries.push_back(fmt::format("glow = {}", traits.glow));
  // With a pool too, since clients from before 5.6 know of none, and some abort with no texture.
  entries.push_back("texture = " + Lua(traits.texture));
  if (!spawner.texpool.empty()) {
    Entries pool;
    for (const Sprite& sprite : spawner.texpool) pool.push_back(Lua(sprite));
    entries.push_back("texpool = " + Braced(pool));
  }
  return Braced(entries, true);
}

}  // namespace

std::string WriteLua(std::span<const NamedSpawner> spawners) {
  Entries tables;
  for (const NamedSpawner& spawner : spawners) tables.push_back(Lua(spawner));
  const std::string effect = tables.size() == 1 ? tables[0] : Braced(tables);
  const bool clips = effect.find("blend = clip") != std::string::npos;
  return fmt::format("{}{}local effect = {}{}", kHead, clips ? kClip : "", effect, kTail);
}

}  // namespace emberbox::luanti
