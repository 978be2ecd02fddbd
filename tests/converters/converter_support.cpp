#include "converter_support.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "emberbox/internal/image.h"

namespace emberbox::test {
namespace {

template <std::size_t N>
float Gap(const std::array<float, N>& a, const std::array<float, N>& b) {
  float gap = 0;
  for (std::size_t i = 0; i < N; ++i) gap = std::max(gap, std::abs(a[i] - b[i]));
  return gap;
}

const Corner* FirstUnmatched(const Corners& corners, Corners others, const Tolerance& tolerance) {
  const auto x_of = [](const Corner& corner) { return corner.position[0]; };
  std::ranges::sort(others, {}, x_of);
  for (const Corner& corner : corners) {
    const auto matches = [&](const Corner& other) {
      // The two halves of a bent quad face rather differently.
      return Gap(corner.position, other.position) <= tolerance.pixels &&
             Gap(corner.uv, other.uv) <= tolerance.uv && Gap(corner.facing, other.facing) < 0.9F;
    };
    if (std::none_of(std::ranges::lower_bound(others, x_of(corner) - tolerance.pixels, {}, x_of),
                     std::ranges::upper_bound(others, x_of(corner) + tolerance.pixels, {}, x_of),
                     matches)) {
      return &corner;
    }
  }
  return nullptr;
}

}  // namespace

void AddFace(Corners face, Corners& corners) {
  Vec3 area{};
  float longest = 0;
  const Vec3 first = face.front().position;
  for (std::size_t i = 0; i < face.size(); ++i) {
    const Vec3& a = face[i].position;
    const Vec3& b = face[(i + 1) % face.size()].position;
    longest = std::max(longest, std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
    for (std::size_t x = 0; x < 3; ++x) {
      const std::size_t y = (x + 1) % 3;
      const std::size_t z = (x + 2) % 3;
      area[x] += (a[y] - first[y]) * (b[z] - first[z]) - (a[z] - first[z]) * (b[y] - first[y]);
    }
  }
  const float size = std::hypot(area[0], area[1], area[2]);
  const float width = size / longest / (face.size() == 4 ? 2.0F : 1.0F);
  if (!(width > 0.007F)) return;
  for (Corner& corner : face) {
    corner.facing = {area[0] / size, area[1] / size, area[2] / size};
    corners.push_back(corner);
  }
}

::testing::AssertionResult SameCorners(const Corners& ours, const Corners& theirs,
                                       const Tolerance& tolerance) {
  if (ours.empty()) return ::testing::AssertionFailure() << "the first has no faces";
  const Corner* extra = FirstUnmatched(ours, theirs, tolerance);
  const Corner* odd = extra != nullptr ? extra : FirstUnmatched(theirs, ours, tolerance);
  if (odd == nullptr) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << fmt::format("only the {} has a corner at {} with UV {}, facing {}",
                        extra != nullptr ? "first" : "second", odd->position, odd->uv, odd->facing);
}

const Model& Opened::model() const {
  if (!asset || !asset->model) throw std::runtime_error("no model: " + problems);
  return *asset->model;
}

Player Opened::Play(const PlayerOptions& options, double time) const {
  Diagnostics diagnostics;
  std::optional<Player> player =
      asset ? Player::Create(*asset, options, diagnostics) : std::nullopt;
  if (!player) throw std::runtime_error(problems + diagnostics.ToString());
  player->Seek(time);
  return std::move(*player);
}

Corners Opened::Posed(const PlayerOptions& options, double time) const {
  const Player player = Play(options, time);
  const ModelPose& pose = *player.pose();
  Corners corners;
  for (const Face& face : pose.model->faces()) {
    if (!pose.IsDrawn(face)) continue;
    const Affine& matrix = pose.matrices[pose.model->bones()[face.bone].part];
    const MaterialPose& material = pose.materials[face.material];
    Corners polygon;
    for (const ModelVertex& v : pose.model->vertices().subspan(face.first_vertex, face.corners)) {
      polygon.push_back({matrix.Point(v.position),
                         {v.uv[0] * material.uv_scale[0] + material.uv_offset[0],
                          v.uv[1] * material.uv_scale[1] + material.uv_offset[1]}});
    }
    AddFace(polygon, corners);
  }
  return corners;
}

Opened Open(const std::filesystem::path& path, const LoadOptions& options) {
  Diagnostics diagnostics;
  Opened opened{converters::OpenFile(path, "", options, diagnostics)};
  opened.problems = diagnostics.ToString();
  return opened;
}

std::string Export(const Opened& opened, const std::filesystem::path& path,
                   const converters::ExportOptions& options, bool expected) {
  Diagnostics diagnostics;
  EXPECT_EQ(ExportAsset(opened, path, options, diagnostics), expected)
      << opened.problems << diagnostics.ToString();
  return diagnostics.ToString();
}

std::string Png(std::uint32_t width, std::uint32_t height, int shade) {
  return std::string(AsText(EncodePng(
      MakeTexture("", width, height,
                  Bytes(std::size_t{4} * width * height, static_cast<std::uint8_t>(shade))))));
}

std::string FilesIn(const std::filesystem::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) names.insert(PathToUtf8(entry.path().lexically_relative(folder)));
  }
  std::string text;
  for (const std::string& name : names) text += name + " ";
  return text;
}

}  // namespace emberbox::test
