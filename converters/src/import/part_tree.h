#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "emberbox/internal/json.h"

namespace emberbox::converters {

struct FlatPart {
  Json part;  ///< With its name, and no children.
  std::optional<std::size_t> parent;
};

/// A model's `parts`, with children inside their parents as deep as JSON allows and named by
/// `parent` beyond that. Parents may come after their children, but there must be no cycle.
[[nodiscard]] Json NestParts(std::vector<FlatPart> parts);

}  // namespace emberbox::converters
