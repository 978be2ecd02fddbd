#pragma once

#include <span>
#include <string>

#include "emberbox/luanti.h"

namespace emberbox::luanti {

struct NamedSpawner {
  std::string name;
  Spawner spawner;
};

/// A Lua file that returns the spawner's table, or a list if there are several. It can also be
/// called, to start them at a position or on an object.
[[nodiscard]] std::string WriteLua(std::span<const NamedSpawner> spawners);

}  // namespace emberbox::luanti
