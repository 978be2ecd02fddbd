#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/internal/graph.h"
#include "emberbox/internal/molang_names.h"

namespace emberbox::molang {

struct Call {
  vm::Graph& graph;
  std::span<const vm::Node> arguments;
  /// Set only for functions that draw: the random key, and this call's site.
  vm::Node key;
  std::uint32_t site = 0;

  vm::Node operator[](std::size_t index) const { return arguments[index]; }
};

/// One of the math.* functions.
struct Function {
  std::string name;
  std::size_t arity = 0;
  std::function<vm::Node(const Call&)> build;
  bool draws = false;
  /// The function is the sum of this many draws (its first argument) of `build` on the others.
  bool rolls = false;
};

[[nodiscard]] const Function* FindFunction(std::string_view name);

}  // namespace emberbox::molang
