// What a script sees: Lua 5.1's safe functions as mods use them, and stand-ins for Luanti's own.
// It takes the script's chunk and script.cpp's functions, and returns a list of events.

#include "luanti/script.h"

namespace emberbox::luanti {
namespace {

/// Hooks cannot stop a library function, a finaliser or a message handler. So those that could run
/// for long are bounded beforehand, written in Lua, or left out.
constexpr std::string_view kLibrary = R"lua(
local chunk, native = ...
local error, getmetatable, next, pcall, rawget, select, setmetatable, tostring, type =
  error, getmetatable, next, pcall, rawget, select, setmetatable, tostring, type
local find, gsub, rep, unpack = string.find, string.gsub, string.rep, table.unpack
local floor, sqrt, random, number_type = math.floor, math.sqrt, math.random, math.type
local globals, events, warned, values = _G, {}, {}, 0

local function warn(name, text)
  if warned[name] or #events > 1000 then return end
  warned[name] = true
  events[#events + 1] = {kind = "warning", line = native.line(), name = name, value = text}
end
local function nothing() end

_G.dofile, _G.loadfile, _G.load, _G.warn, string.dump = nil
_G.print, _G.collectgarbage, _G.unpack = nothing, nothing, unpack

function _G.setmetatable(t, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
    error("finalisers and weak tables are not available")
  end
  return setmetatable(t, meta)
end
function _G.xpcall(f, handler, ...)
  local function finish(ok, ...)
    if ok then return true, ... end
    return false, (handler((...)))
  end
  return finish(pcall(f, ...))
end

-- With q repeats in a pattern, there are at most C(n + q + 1, q + 1) ways to try on n bytes.
for _, name in next, {"find", "match", "gmatch", "gsub"} do
  local original = string[name]
  string[name] = function(text, pattern, ...)
    if type(text) == "number" then text = tostring(text) end
    if type(text) == "string" and type(pattern) == "string" then
      local plain, repeats = name == "find" and select(2, ...), 0
      if #pattern > 1000 then error("this pattern is too long") end
      if not plain then
        local bare = find(pattern, "%%b") and pattern
          or gsub(gsub(pattern, "%%%p", "x"), "%[[^%]]*%]", "x")
        repeats = select(2, gsub(bare, "[*+?-]", "")) + select(2, gsub(bare, "%%[b%d]", ""))
      end
      local steps = #pattern
      for i = 1, repeats + 1 do steps = steps * (#text + i) / i end
      if steps > 2e8 then error("this pattern could take too long on a text of this length") end
    end
    return original(text, pattern, ...)
  end
end
function string.rep(text, count, separator)
  if count > 1e8 then error("not enough memory", 0) end
  return rep(text, count, separator)
end

local function move(from, first, last, at, to)
  to = to or from
  local shift = at - first
  if shift > 0 then first, last = last, first end
  for i = first, last, shift > 0 and -1 or 1 do to[i + shift] = from[i] end
  return to
end
table.move = move
function table.insert(t, at, ...)
  if select("#", ...) == 0 then t[#t + 1] = at return end
  move(t, at, #t, at + 1)
  t[at] = ...
end
function table.remove(t, at)
  local size = #t
  at = at or size
  local value = t[at]
  if at > 0 and at <= size then move(t, at + 1, size + 1, at) end
  return value
end
-- Lua's own sort takes pivots from the clock, and its order of keys depends on addresses.
local function sort(t, less)
  local size = #t
  if size < 2 then return end
  local left, right = move(t, 1, size // 2, 1, {}), move(t, size // 2 + 1, size, 1, {})
  sort(left, less)
  sort(right, less)
  local l, r = 1, 1
  for i = 1, size do
    local a, b = left[l], right[r]
    if a == nil or b ~= nil and (less and less(b, a) or not less and b < a) then
      t[i], r = b, r + 1
    else
      t[i], l = a, l + 1
    end
  end
end
table.sort = sort
function _G.pairs(t)
  local keys, i = {}, 0
  for key in next, t do keys[#keys + 1] = key end
  sort(keys, function(a, b)
    if type(a) ~= type(b) then return type(a) < type(b) end
    return (type(a) == "number" or type(a) == "string") and a < b
  end)
  return function()
    repeat i = i + 1 until keys[i] == nil or rawget(t, keys[i]) ~= nil
    return keys[i], rawget(t, keys[i])
  end
end
function table.getn(t) return #t end
local function copy(t, seen)
  if type(t) ~= "table" then return t end
  if seen[t] then return seen[t] end
  seen[t] = {}
  for key, value in next, t do seen[t][key] = copy(value, seen) end
  return seen[t]
end
function table.copy(t) return copy(t, {}) end

local sin, cos, atan2 = native.sin, native.cos, native.atan2
math.randomseed(1)
math.randomseed, math.sin, math.cos, math.atan2, math.exp = nothing, sin, cos, atan2, native.exp
function math.log(x, base) return native.log(x) / (base and native.log(base) or 1) end
function math.tan(x) return sin(x) / cos(x) end
function math.atan(y, x) return atan2(y, x or 1) end
function math.asin(x) return atan2(x, sqrt(1 - x * x)) end
function math.acos(x) return atan2(sqrt(1 - x * x), x) end
function math.pow(x, y) return x ^ y end
function math.hypot(x, y) return sqrt(x * x + y * y) end
function math.sign(x) return x > 0 and 1 or x < 0 and -1 or 0 end
function math.round(x) return x < 0 and -floor(0.5 - x) or floor(x + 0.5) end
function math.random(low, high)
  warn("math.random", " is drawn as the script runs, so the effect always has the same numbers")
  if not low then return random() end
  if not high then low, high = 1, low end
  return floor(random() * (high - low + 1)) + low
end
)lua";

constexpr std::string_view kVectors = R"lua(
local vector, vector_meta = {}, {}
local function new(x, y, z) return setmetatable({x = x, y = y, z = z}, vector_meta) end
local function each(operate)
  return function(a, b)
    if type(a) ~= "table" then a = new(a, a, a) end
    if type(b) ~= "table" then b = new(b, b, b) end
    return new(operate(a.x, b.x), operate(a.y, b.y), operate(a.z, b.z))
  end
end
local function turn(v, a, b, angle)
  v[a], v[b] = v[a] * cos(angle) - v[b] * sin(angle), v[a] * sin(angle) + v[b] * cos(angle)
end
function vector.new(x, y, z)
  if type(x) == "table" then return new(x.x, x.y, x.z) end
  return new(x or 0, y or 0, z or 0)
end
function vector.zero() return new(0, 0, 0) end
vector.copy = vector.new
vector.add = each(function(a, b) return a + b end)
vector.subtract = each(function(a, b) return a - b end)
vector.multiply = each(function(a, b) return a * b end)
vector.divide = each(function(a, b) return a / b end)
for _, name in next, {"floor", "ceil", "round", "abs", "sign"} do vector[name] = each(math[name]) end
function vector.apply(v, f, ...) return new(f(v.x, ...), f(v.y, ...), f(v.z, ...)) end
function vector.combine(a, b, f) return each(f)(a, b) end
function vector.sort(a, b) return each(math.min)(a, b), each(math.max)(a, b) end
function vector.offset(v, x, y, z) return new(v.x + x, v.y + y, v.z + z) end
function vector.equals(a, b) return a.x == b.x and a.y == b.y and a.z == b.z end
function vector.check(v) return getmetatable(v) == vector_meta end
function vector.dot(a, b) return a.x * b.x + a.y * b.y + a.z * b.z end
function vector.cross(a, b)
  return new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
end
function vector.length(v) return sqrt(vector.dot(v, v)) end
function vector.distance(a, b) return vector.length(vector.subtract(a, b)) end
function vector.normalize(v)
  local length = vector.length(v)
  return length > 0 and vector.divide(v, length) or new(0, 0, 0)
end
function vector.direction(from, to) return vector.normalize(vector.subtract(to, from)) end
function vector.angle(a, b) return atan2(vector.length(vector.cross(a, b)), vector.dot(a, b)) end
function vector.random_direction()
  local height = math.random() * 2 - 1
  local v = new(sqrt(1 - height * height), height, 0)
  turn(v, "x", "z", math.random() * 2 * math.pi)
  return v
end
-- Luanti's rotations are right-handed in a left-handed space: roll, then pitch, then yaw.
function vector.rotate(v, angles)
  v = vector.new(v)
  turn(v, "y", "x", angles.z)
  turn(v, "z", "y", angles.x)
  turn(v, "x", "z", angles.y)
  return v
end
function vector.rotate_around_axis(v, axis, angle)
  axis = vector.normalize(axis)
  local along = axis * vector.dot(v, axis)
  return along + vector.subtract(v, along) * cos(angle) + vector.cross(v, axis) * sin(angle)
end
function vector_meta.__index(v, key)
  return vector[key] or rawget(v, key == 1 and "x" or key == 2 and "y" or key == 3 and "z")
end
vector_meta.__add, vector_meta.__sub, vector_meta.__eq = vector.add, vector.subtract, vector.equals
vector_meta.__mul, vector_meta.__div = vector.multiply, vector.divide
function vector_meta.__unm(v) return new(-v.x, -v.y, -v.z) end
_G.vector = vector
)lua";

constexpr std::string_view kGame = R"lua(
local object = {get_pos = vector.zero, get_velocity = vector.zero}
function object.get_look_dir() return new(0, 0, 1) end
function object.get_yaw() return 0 end
function object.get_player_name() return "singleplayer" end
object.get_look_horizontal, object.object = object.get_yaw, object

-- Mods change a table and pass it again, so each call keeps a copy.
local function snapshot(value, depth)
  values = values + 1 + (type(value) == "string" and #value // 32 or 0)
  if values > 500000 then error("the tables hold too many values") end
  if depth > 12 then error("a table holds itself, or is nested too deeply") end
  if type(value) ~= "table" then return value end
  if rawget(value, "get_pos") then return {["$object"] = "entity"} end
  local result, count, is_list = {}, 0, true
  for key in next, value do
    count = count + 1
    is_list = is_list and number_type(key) == "integer" and key > 0
  end
  for i = 1, count do is_list = is_list and rawget(value, i) ~= nil end
  for key, item in next, value do
    if type(key) == "string" or type(key) == "number" then
      if not is_list then key = type(key) == "string" and key or key .. "" end
      values = values + (is_list and 0 or #key // 32)
      result[key] = snapshot(item, depth + 1)
    end
  end
  return result
end

local called = false
local function recorder(kind, old_order)
  return function(definition, ...)
    if select("#", ...) > 1 then
      local arguments = {definition, ...}
      definition = {}
      for i, key in next, old_order do definition[key] = arguments[i] end
    end
    if type(definition) ~= "table" then error("add_particle and add_particlespawner take a table") end
    events[#events + 1] = {kind = kind, line = native.line(), value = snapshot(definition, 0)}
    called = true
    return #events
  end
end

local core = {
  add_particlespawner = recorder("spawner", {"amount", "time", "minpos", "maxpos", "minvel",
    "maxvel", "minacc", "maxacc", "minexptime", "maxexptime", "minsize", "maxsize",
    "collisiondetection", "texture", "playername"}),
  add_particle = recorder("particle", {"pos", "velocity", "acceleration", "expirationtime", "size",
    "collisiondetection", "texture", "playername"}),
  log = nothing,
  features = {particlespawner_tweenable = true, particle_blend_clip = true},
}
core.settings = {}
function core.settings.get(_, name) warn(tostring(name), " is a setting, so it has its default") end
function core.settings.get_bool(self, name, default) return self:get(name) or default end
function core.has_feature(name) return core.features[name] == true end
function core.get_current_modname() return "mod" end
function core.get_player_by_name() return object end
function core.get_connected_players() return {object} end
function core.yaw_to_dir(yaw) return new(-sin(yaw), 0, cos(yaw)) end
_G.core = setmetatable(core, {__index = function(_, name)
  warn("core." .. tostring(name), " needs a running game, so it does nothing")
  return nothing
end})
_G.minetest = core

-- A call that was cut out of a mod still names the arguments of the function around it.
local objects = {player = true, PLAYER = true, object = true, obj = true, user = true, self = true}
setmetatable(globals, {__index = function(_, name)
  if objects[name] then return object end
  if name == "pos" then return new(0, 0, 0) end
  warn(tostring(name), " is not defined, so it is nil")
end})

local returned = chunk()
if not called and type(returned) == "table" then
  events[#events + 1] = {kind = "returned", line = 1, value = snapshot(returned, 0)}
end
return events
)lua";

}  // namespace

std::string Prelude() { return std::string(kLibrary).append(kVectors).append(kGame); }

}  // namespace emberbox::luanti
