// Lua reports errors with longjmp, so the functions that it calls hold nothing with a destructor.

#include "luanti/script.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <lua.hpp>
#include <memory>
#include <numbers>

#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/text.h"
#include "luanti/plain_locale.h"

namespace emberbox::luanti {
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* kChunkName = "=script";
constexpr std::size_t kMostBytes = std::size_t{64} << 20;
constexpr std::int64_t kMostInstructions = 20'000'000;
constexpr int kHookInterval = 100;
/// One instruction can copy or compare megabytes, so counting them does not bound the time.
constexpr std::chrono::seconds kMostTime{5};
constexpr double kDegrees = 180 / std::numbers::pi;

struct Budget {
  std::size_t bytes = 0;
  std::int64_t instructions = 0;
  Clock::time_point deadline = Clock::now() + kMostTime;
  bool spent = false;
  int error_line = 0;
};

Budget& BudgetOf(lua_State* lua) {
  void* budget = nullptr;
  lua_getallocf(lua, &budget);
  return *static_cast<Budget*>(budget);
}

void* Allocate(void* user, void* block, std::size_t old_size, std::size_t size) {
  Budget& budget = *static_cast<Budget*>(user);
  const std::size_t others = budget.bytes - (block != nullptr ? old_size : 0);
  if (size == 0) {
    std::free(block);
    budget.bytes = others;
    return nullptr;
  }
  void* const moved = size <= kMostBytes - others ? std::realloc(block, size) : nullptr;
  if (moved != nullptr) budget.bytes = others + size;
  return moved;
}

/// Once the budget is spent every instruction fails, so that pcall cannot carry on.
void Count(lua_State* lua, lua_Debug* event) {
  Budget& budget = BudgetOf(lua);
  budget.instructions += event->event == LUA_HOOKCOUNT ? kHookInterval : 1;
  if (budget.instructions <= kMostInstructions && Clock::now() < budget.deadline) return;
  budget.spent = true;
  lua_sethook(lua, Count, LUA_MASKCOUNT, 1);
  lua_pushnil(lua);
  lua_error(lua);
}

/// The line that the script has reached, or 0.
int CurrentLine(lua_State* lua) {
  lua_Debug frame{};
  for (int level = 0; level < 32 && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (std::string_view(frame.source) == kChunkName) return frame.currentline;
  }
  return 0;
}

int NoteErrorLine(lua_State* lua) {
  BudgetOf(lua).error_line = CurrentLine(lua);
  return 1;
}

int Return(lua_State* lua, double value) {
  lua_pushnumber(lua, value);
  return 1;
}

float Argument(lua_State* lua, int index) {
  return static_cast<float>(std::clamp(luaL_checknumber(lua, index), -1e38, 1e38));
}

float Angle(lua_State* lua) {
  return static_cast<float>(std::fmod(luaL_checknumber(lua, 1) * kDegrees, 360));
}

/// What the prelude gets. The C library's functions differ from system to system.
constexpr std::array<luaL_Reg, 7> kNative{{
    {"line",
     [](lua_State* lua) {
       lua_pushinteger(lua, CurrentLine(lua));
       return 1;
     }},
    {"sin", [](lua_State* lua) { return Return(lua, SinDegrees(Angle(lua))); }},
    {"cos", [](lua_State* lua) { return Return(lua, CosDegrees(Angle(lua))); }},
    {"atan2",
     [](lua_State* lua) {
       return Return(lua, Atan2Degrees(Argument(lua, 1), Argument(lua, 2)) / kDegrees);
     }},
    {"exp", [](lua_State* lua) { return Return(lua, ExactExp(Argument(lua, 1))); }},
    {"log", [](lua_State* lua) { return Return(lua, ExactLn(Argument(lua, 1))); }},
    {nullptr, nullptr},
}};

void Load(lua_State* lua, std::string_view text, const char* name) {
  if (luaL_loadbufferx(lua, text.data(), text.size(), name, "t") != LUA_OK) lua_error(lua);
}

struct Texts {
  std::string prelude;
  std::string_view script;
};

/// Takes the Texts, and returns the prelude's list of what happened.
int Run(lua_State* lua) {
  const auto* texts = static_cast<const Texts*>(lua_touserdata(lua, 1));
  luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
  luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
  luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
  Load(lua, texts->prelude, "=prelude");
  Load(lua, texts->script, kChunkName);
  lua_newtable(lua);
  luaL_setfuncs(lua, kNative.data(), 0);
  lua_sethook(lua, Count, LUA_MASKCOUNT | LUA_MASKCALL, kHookInterval);
  lua_call(lua, 2, 1);
  return 1;
}

/// The value on top of the stack. It comes from the prelude's `snapshot`, so it is a small, shallow
/// tree whose keys are all strings or all a sequence.
Json ToJson(lua_State* lua) {
  const int type = lua_type(lua, -1);
  if (type == LUA_TBOOLEAN) return lua_toboolean(lua, -1) != 0;
  if (type == LUA_TNUMBER) return lua_tonumber(lua, -1);
  if (type == LUA_TSTRING) return std::string(lua_tostring(lua, -1), lua_rawlen(lua, -1));
  if (type != LUA_TTABLE || lua_checkstack(lua, 3) == 0) return {};
  if (const auto size = static_cast<lua_Integer>(lua_rawlen(lua, -1)); size > 0) {
    Json::Array items;
    for (lua_Integer i = 1; i <= size; ++i, lua_pop(lua, 1)) {
      lua_rawgeti(lua, -1, i);
      items.push_back(ToJson(lua));
    }
    return items;
  }
  Json::Object members;
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    members.push_back({lua_tostring(lua, -2), ToJson(lua)});
  }
  std::ranges::sort(members, {}, &JsonMember::key);
  return members;
}

/// Lua's values do not know where they were written, so this looks for their keys in the text.
class Locator {
 public:
  explicit Locator(const Source& source) : source_(source) {
    const std::string_view text = source.text();
    for (std::uint32_t i = 0; i < text.size(); ++i) {
      if (text[i] == '\n') lines_.push_back(i + 1);
    }
  }

  /// The first character of a line, which counts from 1.
  [[nodiscard]] Span Line(int line) const {
    const std::uint32_t start = lines_[std::clamp<std::size_t>(line, 1, lines_.size()) - 1];
    const std::size_t first = source_.text().substr(start, 80).find_first_not_of(" \t");
    return At(start + (first != std::string_view::npos ? first : 0));
  }

  void Place(Json& value, const Span& place) {
    value.set_span(place);
    if (value.is_array()) {
      for (Json& item : value.MutableItems()) Place(item, place);
    } else if (value.is_object()) {
      for (JsonMember& member : value.MutableMembers()) {
        member.key_span = FindKey(member.key, place);
        Place(member.value, member.key_span);
      }
    }
  }

 private:
  [[nodiscard]] Span At(std::size_t offset) const {
    return {&source_, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(offset)};
  }

  Span FindKey(const std::string& key, const Span& from) {
    if (++searches_ > 10'000 || key.empty()) return from;
    const std::string_view text = source_.text().substr(from.begin, 4096);
    for (std::size_t at = 0; (at = text.find(key, at)) != std::string_view::npos; ++at) {
      const bool starts = at == 0 || std::string_view("{,; \t\r\n").find(text[at - 1]) != text.npos;
      const std::size_t next = text.find_first_not_of(" \t", at + key.size());
      if (starts && next < text.size() && text[next] == '=') return At(from.begin + at);
    }
    return from;
  }

  const Source& source_;
  std::vector<std::uint32_t> lines_{0};
  int searches_ = 0;
};

void ReportFailure(lua_State* lua, int status, const Locator& locator, Diagnostics& diagnostics) {
  const Budget& budget = BudgetOf(lua);
  int line = budget.error_line;
  std::string message = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "it failed";
  for (const std::string_view chunk : {"script:", "prelude:"}) {
    const std::size_t end = message.find(": ");
    if (!message.starts_with(chunk) || end == std::string::npos || end < chunk.size()) continue;
    if (line == 0) std::from_chars(&message[chunk.size()], &message[end], line);
    message.erase(0, end + 2);
  }
  message.resize(std::min<std::size_t>(message.size(), 200));
  std::ranges::replace_if(message, [](unsigned char c) { return c < ' '; }, ' ');
  if (budget.spent) {
    message = fmt::format("a script may run for at most {} instructions and {} seconds",
                          kMostInstructions, kMostTime.count());
  } else if (status == LUA_ERRMEM || message == "not enough memory") {
    message = fmt::format("a script may use at most {} MiB of memory", kMostBytes >> 20);
  }
  diagnostics.Error(locator.Line(line), "Lua: " + message);
}

}  // namespace

std::optional<std::vector<ScriptTable>> RunScript(const Source& source, Diagnostics& diagnostics) {
  const PlainLocale locale;
  Locator locator(source);
  Budget budget;
  const std::unique_ptr<lua_State, decltype(&lua_close)> state(lua_newstate(Allocate, &budget),
                                                               lua_close);
  if (!state) throw std::bad_alloc();
  lua_State* const lua = state.get();
  Texts texts{Prelude(), source.text()};
  lua_pushcfunction(lua, NoteErrorLine);
  lua_pushcfunction(lua, Run);
  lua_pushlightuserdata(lua, &texts);
  const int status = lua_pcall(lua, 1, 1, 1);
  lua_sethook(lua, nullptr, 0, 0);
  if (status != LUA_OK) {
    ReportFailure(lua, status, locator, diagnostics);
    return std::nullopt;
  }
  std::vector<ScriptTable> tables;
  const Json events = ToJson(lua);
  for (const Json& event : events.items()) {
    const Span place = locator.Line(event["line"].integer());
    const std::string& kind = event["kind"].string();
    if (kind == "warning") {
      diagnostics.Warning(place, Quote(event["name"].string()) + event["value"].string());
      continue;
    }
    using Use = ScriptTable::Use;
    const Use use = kind == "spawner"    ? Use::kSpawner
                    : kind == "particle" ? Use::kParticle
                                         : Use::kReturned;
    locator.Place(tables.emplace_back(ScriptTable{use, event["value"]}).table, place);
  }
  return tables;
}

}  // namespace emberbox::luanti
