#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/source.h"

namespace emberbox::luanti {

/// A table that a script passed to Luanti, or returned.
struct ScriptTable {
  enum class Use : std::uint8_t { kReturned, kSpawner, kParticle };

  Use use = Use::kReturned;
  Json table;
};

/// Runs Lua with no access to files, the system or other code, and with caps on instructions,
/// memory and time. Gives the tables of its calls, or if it made none, what it returned.
[[nodiscard]] std::optional<std::vector<ScriptTable>> RunScript(const Source& source,
                                                                Diagnostics& diagnostics);

/// The Lua that makes a script's surroundings. See prelude.cpp.
[[nodiscard]] std::string Prelude();

}  // namespace emberbox::luanti
