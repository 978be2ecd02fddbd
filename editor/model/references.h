#pragma once

#include <string>

#include "document/edit.h"

/// Keeps true what a model's file says of things by name.
namespace emberbox::editor {

/// Renames a part, a locator, or an entry of `params`, `variables`, `inputs`, `mapTex`,
/// `materials`, `layers`, `animations` or `effects`, and all that refers to it, expressions
/// included. A box or a mesh gets a label. Returns its new path; if it cannot, it refuses the edit.
JsonPath RenameWithReferences(Edit& edit, const JsonPath& path, const std::string& name);

/// Drops what the file says of a part or a locator that is about to go: its channels in clips, its
/// skin boxes, the effects on it and so on.
void DropReferences(Edit& edit, const JsonPath& path);

/// Removes an entry of `mapTex` or `params`, and writes its value wherever it was used.
void RemoveAndInline(Edit& edit, const JsonPath& entry);

/// `wanted`, changed if need be so that no part, or no locator, has it or makes it by `repeat`.
[[nodiscard]] std::string FreePartName(const Definition& definition, const std::string& wanted);
[[nodiscard]] std::string FreeLocatorName(const Definition& definition, const std::string& wanted);

}  // namespace emberbox::editor
