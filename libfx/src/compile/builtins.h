#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "emberbox/internal/graph.h"

namespace emberbox::fx {

class Pass;

/// The variables that the runtime provides. docs/expressions.md describes them.
[[nodiscard]] bool IsBuiltin(std::string_view name);
[[nodiscard]] std::vector<std::string> BuiltinNames();

/// Where the name has no value, as a particle's age has none in `spawn`, it warns and gives 0.
[[nodiscard]] vm::Node ReadBuiltin(Pass& pass, const std::string& name);

}  // namespace emberbox::fx
