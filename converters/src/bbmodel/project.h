#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "import/import_tools.h"
#include "import/shapes.h"

namespace emberbox::converters::bbmodel {

/// A parsed project, and the facts about it that every part of the importer needs.
struct Project {
  Project(const Json& content, LoadContext& load_context);

  [[nodiscard]] bool OlderThan(int major, int minor) const {
    return version < std::pair(major, minor);
  }
  void Warning(const Json& place, std::string message) const;

  const Json& root;
  LoadContext& context;
  FieldReader read;
  std::span<const Json> elements;
  std::pair<int, int> version;
  std::string format;           ///< "free", "bedrock" and so on, or a plugin's.
  bool box_uv = false;          ///< For cubes that do not say.
  bool single_texture = false;  ///< The textures are alternative skins.
  bool own_uv_sizes = false;    ///< A texture's UV size wins over `resolution`.
  Numbers<2> resolution{16, 16};
};

/// What the outliner's entries became.
struct NodeNames {
  std::map<std::string, std::string> parts;     ///< By uuid.
  std::map<std::string, std::string> locators;  ///< By uuid.
  /// By lower-case name in the project, which is how animations find a group after a re-import.
  std::map<std::string, std::string> parts_by_name;
  std::map<std::string, std::string> locators_by_name;
};

}  // namespace emberbox::converters::bbmodel
