#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "document/definition.h"

namespace emberbox::editor {

/// What a Definition works out once and keeps until a change outdates it.
struct Definition::Index {
  struct OwnPart {
    const Json* json = nullptr;
    std::string holder;  ///< The part that it is written in.
  };

  std::unordered_map<std::string, OwnPart> own_parts;
  std::vector<WrittenPart> parts;
  std::unordered_map<std::string, std::size_t> places;  ///< In `parts`.
  /// Parts and top-level fields that take something from a base.
  std::map<JsonPath, Json> merged;
};

/// A member, an item or a named item; null if there is none. `inherited` is the base's list.
[[nodiscard]] const Json* FindChild(const Json& value, const PathStep& step, const Json& inherited);

/// How many components a single number of this type stands for; 0 if it is just itself.
[[nodiscard]] std::size_t Spread(const format::Type& type);

}  // namespace emberbox::editor
