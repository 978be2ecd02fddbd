#include "import_support.h"

#include <fmt/ranges.h>

#include <cmath>
#include <stdexcept>

namespace emberbox::test {
namespace {

bool Near(const Vec3& a, const Vec3& b, float tolerance) {
  return std::abs(a[0] - b[0]) <= tolerance && std::abs(a[1] - b[1]) <= tolerance &&
         std::abs(a[2] - b[2]) <= tolerance;
}

}  // namespace

::testing::AssertionResult Spans(const Corners& corners, const Vec3& min, const Vec3& max,
                                 float tolerance) {
  Bounds bounds;
  for (const Corner& corner : corners) bounds.Include(corner.position);
  return ::testing::AssertionResult(Near(bounds.min, min, tolerance) &&
                                    Near(bounds.max, max, tolerance))
         << fmt::format("they span {} to {}", bounds.min, bounds.max);
}

Vec2 UvAt(const Corners& corners, const Vec3& facing, const Vec3& position, float texels) {
  for (const Corner& corner : corners) {
    if (!Near(corner.facing, facing, 1e-3F) || !Near(corner.position, position, 1e-3F)) continue;
    return {std::round(corner.uv[0] * texels * 1000) / 1000,
            std::round(corner.uv[1] * texels * 1000) / 1000};
  }
  throw std::runtime_error(fmt::format("no corner at {} faces {}", position, facing));
}

::testing::AssertionResult Says(std::string_view text,
                                std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (::testing::AssertionResult result = Contains(text, part); !result) return result;
  }
  return ::testing::AssertionSuccess();
}

PartPose PoseOf(const Opened& opened, std::string_view part, const PlayerOptions& options,
                double time) {
  const std::optional<std::uint32_t> index = opened.model().FindPart(part);
  if (!index) throw std::runtime_error("no part " + std::string(part));
  return opened.Play(options, time).pose()->parts[*index];
}

std::string AssetNames(std::initializer_list<std::filesystem::path> arguments) {
  Diagnostics diagnostics;
  const std::vector<std::string> words(arguments.begin(), arguments.end());
  std::string names;
  for (const auto& asset : converters::FindAssets(words, {}, diagnostics).assets)
    names += asset.name + " ";
  return names;
}

Opened ImportTest::Merge(std::initializer_list<std::string_view> names,
                         std::string_view asset) const {
  std::vector<std::string> arguments;
  for (const std::string_view name : names) arguments.push_back(folder_ / name);
  Diagnostics diagnostics;
  const converters::Inputs inputs =
      converters::FindAssets(arguments, {.companions = true}, diagnostics);
  const auto source = ChooseAsset(inputs, asset, folder_.path(), diagnostics);
  Opened opened{source ? OpenAsset(*source, {}, diagnostics) : converters::OpenedAsset()};
  opened.problems = diagnostics.ToString();
  return opened;
}

std::string ImportTest::AsOurs(const Opened& opened) {
  const TempFolder out;
  Export(opened, out / "out.model.json");
  return ReadText(out / "out.model.json");
}

}  // namespace emberbox::test
