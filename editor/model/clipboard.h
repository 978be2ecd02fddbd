#pragma once

#include <string>
#include <string_view>

#include "model/nodes.h"

namespace emberbox::editor {

/// The nodes, with all that they carry, as JSON for PasteNodes: in this model or another. It holds
/// the `mapTex` names, settings, materials and layers that they use. Empty if there are no nodes.
[[nodiscard]] std::string CopyNodes(const Definition& definition, const Selection& selection);

/// Adds them to `part`, or with "" to the top, under names that are free, and selects them.
void PasteNodes(Edit& edit, std::string_view text, const std::string& part);

/// Adds a copy of each beside it, and selects the copies.
void DuplicateNodes(Edit& edit, const Selection& selection);

/// A part's own fields, merged, with nothing about its place in the tree.
[[nodiscard]] Json PartFields(const Definition& definition, const std::string& part);

}  // namespace emberbox::editor
