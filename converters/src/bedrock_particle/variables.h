#pragma once

#include <map>
#include <set>
#include <string>

#include "emberbox/internal/json.h"

namespace emberbox::converters::bedrock_particle {

/// What a particle file expects of the game.
struct GameInputs {
  /// The variables that become params, with their defaults.
  std::map<std::string, double> params;
  /// The names, with prefix, that read as 0 until they are set, and a field that reads each.
  std::map<std::string, Span> unset;
};

/// Finds the inputs of a checked "particle_effect", and renames the variables in it, curves
/// included, that would mean something else to us.
GameInputs AdoptVariables(Json& effect);

/// What AdoptVariables calls `v.name`.
[[nodiscard]] std::string AdoptedName(const std::string& name);

/// The variables that any text within `value` reads or assigns.
[[nodiscard]] std::set<std::string> VariablesIn(const Json& value);

/// What a list of statements does with variables.
struct ScriptUse {
  explicit ScriptUse(std::string_view script);

  /// Whether a run depends on the one before.
  [[nodiscard]] bool Accumulates() const;

  std::set<std::string> assigned;
  std::set<std::string> needed;  ///< Read before any statement has assigned them.
};

}  // namespace emberbox::converters::bedrock_particle
