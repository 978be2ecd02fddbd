#pragma once

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"
#include "emberbox/luanti.h"

/// The tables of add_particlespawner and add_particle. In JSON, a table with both named and
/// positional entries has the keys "1", "2" and so on, and an object of the game's is any value.
namespace emberbox::luanti {

[[nodiscard]] Spawner ReadSpawnerTable(const Json& json, Diagnostics& diagnostics);
[[nodiscard]] Particle ReadParticleTable(const Json& json, Diagnostics& diagnostics);

/// Whether its keys suit add_particle better.
[[nodiscard]] bool IsParticleTable(const Json& table);

}  // namespace emberbox::luanti
