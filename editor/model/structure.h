#pragma once

#include <string>

#include "model/nodes.h"

/// Adds and deletes nodes. What is added is selected. `model` is what `edit` last compiled to.
namespace emberbox::editor {

/// A new part on `parent`, or with "" on the ground. Its box, if any, stands on top of what is
/// there, and is unwrapped on a free spot of the texture.
void AddPart(Edit& edit, const Model& model, const std::string& parent, bool with_box);
void AddBox(Edit& edit, const Model& model, const std::string& part);
void AddSkinBox(Edit& edit, const Model& model, const std::string& part);
void AddLocator(Edit& edit, const std::string& part);

/// With all that they carry, and all that refers to them.
void DeleteNodes(Edit& edit, const Selection& selection);

/// As Definition::Reparent, but `parent` may be one copy of a repeated part.
void HangPart(Edit& edit, const std::string& part, const std::string& parent);

/// Adds `fields` last to the list that nodes of `kind` have on `part`, and returns its path.
JsonPath AppendNode(Edit& edit, NodeKind kind, const std::string& part, Json fields);

/// A node's fields as they would have to be written on `part` to mean the same: a box takes its
/// `texOffs`, `texSize`, `mirror` and `material` from its part. With "", on any part.
[[nodiscard]] Json FieldsOn(const Definition& definition, const JsonPath& node,
                            const std::string& part);

}  // namespace emberbox::editor
