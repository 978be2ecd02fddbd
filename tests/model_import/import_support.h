#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "converters/converter_support.h"

namespace emberbox::test {

/// Whether the corners reach from `min` to `max`, and no further.
::testing::AssertionResult Spans(const Corners& corners, const Vec3& min, const Vec3& max,
                                 float tolerance = 1e-3F);

/// The UV, times `texels` and to three decimals, at this corner of the face that looks that way.
Vec2 UvAt(const Corners& corners, const Vec3& facing, const Vec3& position, float texels);

/// Whether each of `parts` is in `text`.
::testing::AssertionResult Says(std::string_view text,
                                std::initializer_list<std::string_view> parts);

PartPose PoseOf(const Opened& opened, std::string_view part, const PlayerOptions& options = {},
                double time = 0);

/// The names of the assets that these arguments give, each followed by a space.
std::string AssetNames(std::initializer_list<std::filesystem::path> arguments);

class ImportTest : public ::testing::Test {
 protected:
  [[nodiscard]] Opened Import(std::string_view name, std::string_view text) const {
    return Open(folder_.Write(name, text));
  }
  /// As `emberbox convert` opens these files of the folder.
  [[nodiscard]] Opened Merge(std::initializer_list<std::string_view> names,
                             std::string_view asset = {}) const;
  /// The asset as our JSON.
  [[nodiscard]] static std::string AsOurs(const Opened& opened);

  TempFolder folder_;
};

}  // namespace emberbox::test
