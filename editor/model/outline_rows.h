#pragma once

#include <string>
#include <vector>

#include "model/nodes.h"

namespace emberbox::editor {

/// One line of the outliner. It holds nothing that a drag in the viewport changes.
struct OutlineRow {
  static constexpr std::size_t kTop = static_cast<std::size_t>(-1);

  JsonPath path;
  std::size_t parent = kTop;  ///< An earlier row.
  std::string name;           ///< For a box with no label, its `mapTex` name or nothing.
  std::string repeat;         ///< How many copies it makes, as written.
  bool inherited = false;
  bool drawn = true;  ///< False if the file hides it.

  /// For a row that only folds a part's boxes away, how many they are.
  std::size_t folded = 0;

  [[nodiscard]] bool is_part() const { return path.size() == 2 && path.key(0) == "parts"; }
  friend bool operator==(const OutlineRow&, const OutlineRow&) = default;
};

/// Each part, then its boxes, meshes and locators, and then its children.
[[nodiscard]] std::vector<OutlineRow> OutlineOf(const Definition& definition);

}  // namespace emberbox::editor
