#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "emberbox/model.h"

namespace emberbox::editor {

class Definition;

/// Parts, by their written names. A mark holds for all that a part carries, too.
using PartSet = std::set<std::string, std::less<>>;

/// What the artist has put out of the way while working: a Document::State, and never saved.
struct PartMarks {
  PartSet hidden;  ///< Out of the viewport.
  PartSet locked;  ///< Not to be clicked or dragged there.
};

/// For each compiled part, whether it or an ancestor is in `marked`. Empty if that is.
[[nodiscard]] std::vector<bool> FlagParts(const PartSet& marked, const Definition& definition,
                                          const Model& model);

}  // namespace emberbox::editor
