#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "emberbox/converters/export.h"
#include "support/support.h"

namespace emberbox::test {

/// A corner of a face, in model space.
struct Corner {
  Vec3 position{};
  Vec2 uv{};
  Vec3 facing{};  ///< The unit normal that the face's winding gives.
};
using Corners = std::vector<Corner>;

/// Adds a polygon's corners and works out their facing. A sliver is left out, since tools differ on
/// the edges of a flat box.
void AddFace(Corners face, Corners& corners);

struct Tolerance {
  float pixels = 0.002F;
  float uv = 1e-5F;
};

/// Whether each has every corner of the other, and they are not empty.
::testing::AssertionResult SameCorners(const Corners& ours, const Corners& theirs,
                                       const Tolerance& tolerance = {});

/// An asset and what was said about it.
struct Opened : converters::OpenedAsset {
  std::string problems;

  /// Throws if there is no model.
  [[nodiscard]] const Model& model() const;
  [[nodiscard]] Player Play(const PlayerOptions& options = {}, double time = 0) const;
  /// What the runtime draws.
  [[nodiscard]] Corners Posed(const PlayerOptions& options = {}, double time = 0) const;
};

Opened Open(const std::filesystem::path& path, const LoadOptions& options = {});

/// Exports, and returns what was said. Fails the test unless success is as `expected`.
std::string Export(const Opened& opened, const std::filesystem::path& path,
                   const converters::ExportOptions& options = {}, bool expected = true);

/// A PNG of one shade.
std::string Png(std::uint32_t width, std::uint32_t height, int shade = 200);

/// The files below `folder`, sorted, each followed by a space.
std::string FilesIn(const std::filesystem::path& folder);

}  // namespace emberbox::test
