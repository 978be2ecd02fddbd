#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bedrock/resource_pack.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "points.h"

namespace emberbox::converters::bedrock {

/// One of the geometries in a file, legacy or current, as it is written.
struct GeometryEntry {
  std::string identifier;  ///< Such as "geometry.wolf".
  std::string base;        ///< The identifier that it inherits from, if any.
  std::string name;        ///< Such as "wolf"; unique in the file.
  const Json* body = nullptr;
  Span place;  ///< Of the identifier.
};

/// The entries point into `content`.
[[nodiscard]] std::vector<GeometryEntry> ListGeometries(const Json& content);

/// A geometry with all that it inherits.
struct Geometry {
  Json::Array bones;
  Numbers<2> texture_size{};  ///< 0 where it is not given.
  bool legacy = false;
};

/// Looks for bases in `content`, then in the files beside it and in the pack.
[[nodiscard]] Geometry ResolveGeometry(const GeometryEntry& entry, const Json& content,
                                       const ResourcePack& pack, LoadContext& context);

/// The files that may hold geometries for a file in `folder`, the nearest first.
[[nodiscard]] std::vector<std::filesystem::path> GeometryFiles(const std::filesystem::path& folder,
                                                               const ResourcePack& pack);

}  // namespace emberbox::converters::bedrock
