#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"

namespace emberbox::model {

struct PartDefinition {
  Json fields;  ///< Without `children`, and with `addBoxes` at the end of `boxes`.
  std::vector<std::size_t> children;
};

/// A model file with all that it extends merged in.
struct Definition {
  Json fields;  ///< Without `parts`, with shorthands spelt out, and with each script a list.
  std::vector<PartDefinition> parts;
  std::vector<std::size_t> roots;
  /// Parts whose `parent` names one copy of a repeated part, by that name. None is in `children`.
  std::map<std::string, std::vector<std::size_t>> on_copies;
  std::set<std::string> removed_parts;  ///< What a base says of these is dropped in silence.
};

/// `chain` comes from LoadContext::ReadChain.
[[nodiscard]] Definition MergeChain(std::vector<Json> chain, Diagnostics& diagnostics);

}  // namespace emberbox::model
