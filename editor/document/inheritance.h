#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "document/json_path.h"
#include "emberbox/internal/format.h"
#include "emberbox/pack.h"

/// The loaders' rules for `extends`, in the form that editing needs: by place, and on JSON as it is
/// written. A test holds them to what the loaders compile.
namespace emberbox::editor {

/// How a file's value combines with its base's.
enum class Rule : std::uint8_t {
  kReplace,
  kOverlay,  ///< Member by member.
  kByName,   ///< Item by item.
  kAppend,
  kApart,  ///< Each file has its own.
};

[[nodiscard]] const format::Type& FormatOf(AssetKind kind);
[[nodiscard]] Rule RuleAt(AssetKind kind, const JsonPath& path);

/// The field that a bare value stands for, where `type` is an object or that; else empty.
[[nodiscard]] std::string_view ShorthandField(const format::Type& type);

/// Whether `change` takes the place of the base's value, although its rule is kOverlay.
[[nodiscard]] bool Supplants(const JsonPath& path, const Json& base, const Json& change);

/// Lays `change` over `base`, which becomes null if it is removed. Not for the tree of parts.
void Merge(AssetKind kind, const JsonPath& path, Json& base, const Json& change);

/// An item's name, where `position` counts the base's items too.
[[nodiscard]] std::string ItemName(const Json& item, std::size_t position);

/// All that a file extends, merged.
struct Bases {
  /// Adds the next nearer file.
  void Add(AssetKind kind, const Json& file);
  [[nodiscard]] const Json& Part(const std::string& name) const;

  Json merged;  ///< Its parts are one flat list, each with its `parent`.
  std::unordered_map<std::string, std::size_t> part_places;
  std::set<std::string> embedded;       ///< Names of images that lie inside another tool's file.
  std::shared_ptr<const void> sources;  ///< Keeps the spans valid.
};

}  // namespace emberbox::editor
