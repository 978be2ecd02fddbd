#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/edit.h"

/// Which fields of an emitter's modules matter, given the rest, and what a new module starts as.
namespace emberbox::editor {

/// The fields to show first for `value`, an object of the named type. Empty for all of them.
[[nodiscard]] std::vector<std::string> MainFields(std::string_view type, const Json& value);

/// Sets the field that says which variant an object is (the `type` of a shape or a force, the `on`
/// of an event), drops the fields that then have no effect, and adds those that it needs.
void SetVariant(Edit& edit, const JsonPath& field, std::string_view type,
                const std::string& variant);

/// Something to add to an emitter.
struct Addition {
  std::string_view group;  ///< A submenu, or empty.
  std::string_view title;
  JsonPath place;  ///< From the emitter.
  std::string_view json;
  bool listed = false;  ///< `place` is a list, to which it is added.
};
[[nodiscard]] std::span<const Addition> Additions();
/// Returns where it went.
JsonPath AddToEmitter(Edit& edit, const JsonPath& emitter, const Addition& addition);

}  // namespace emberbox::editor
