#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/internal/json.h"
#include "emberbox/internal/source.h"
#include "points.h"

/// Looking at the files around an input. Nothing here reports a problem.
namespace emberbox::converters {

[[nodiscard]] bool IsImagePath(const std::filesystem::path& path);
[[nodiscard]] bool IsRegularFile(const std::filesystem::path& path);

/// The files directly in `folder`, sorted.
[[nodiscard]] std::vector<std::filesystem::path> FilesIn(const std::filesystem::path& folder);

/// What the files of one model have in common: "battlemech" for both "BattleMech.animation.json"
/// and "battle_mech.geo.json".
[[nodiscard]] std::string FamilyName(const std::filesystem::path& path);

/// The first image among `companions`, or else the one named after `file` in its folder.
[[nodiscard]] std::optional<std::filesystem::path> FindImageFor(
    const std::filesystem::path& file, std::span<const std::filesystem::path> companions);

/// Width and height in pixels.
[[nodiscard]] std::optional<Numbers<2>> ImageSize(const std::filesystem::path& path);

/// The value for a path field that leads to `target` from the file that `place` lies in.
[[nodiscard]] Json PathFrom(const Span& place, const std::filesystem::path& target);

/// A JSON file that is only being considered, and so is not a dependency.
struct Glimpse {
  /// The content is null if the file is unreadable, or has none of `words` (given in lower case),
  /// which saves parsing it.
  Glimpse(const std::filesystem::path& path, std::span<const std::string> words);
  Glimpse(const std::filesystem::path& path, const std::string& word)
      : Glimpse(path, std::span(&word, 1)) {}

  std::unique_ptr<Source> source;
  Json content;
};

}  // namespace emberbox::converters
