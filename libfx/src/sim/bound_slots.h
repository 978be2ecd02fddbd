#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "emberbox/internal/program.h"

namespace emberbox::fx {

/// A program's slots, bound to one pool.
struct BoundSlots {
  struct Varying {
    std::uint32_t slot;
    const float* column;
  };

  /// All that the bindings follow from. While it stays the same, they need not be made again.
  struct Source {
    std::array<const float*, 5> tables{};
    std::array<std::size_t, 3> strides{};
  };

  Source source;
  std::vector<vm::Binding> bindings;
  std::vector<Varying> of_instances;  ///< These differ among instances, so they are gathered.
  vm::Access access;
  const vm::native::Variant* code = nullptr;  ///< For that access.
};

}  // namespace emberbox::fx
