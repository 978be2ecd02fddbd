#include "pictures/uv_template.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "pictures/font.h"

namespace emberbox::pictures {
namespace {

struct SideLook {
  std::string_view name;
  Color color;
};

/// By Side.
constexpr std::array<SideLook, 7> kSides{{{"left", {150, 214, 140, 255}},
                                          {"right", {240, 150, 140, 255}},
                                          {"top", {214, 236, 244, 255}},
                                          {"bottom", {176, 160, 200, 255}},
                                          {"front", {130, 184, 240, 255}},
                                          {"back", {246, 214, 130, 255}},
                                          {"", {200, 200, 200, 255}}}};
constexpr Color kInk{24, 28, 40, 255};
constexpr double kMostPixels = 1 << 26;
/// With fewer pixels to a texel, outlines would hide what they outline.
constexpr int kLeastOutlined = 4;

/// A face on the picture, in pixels.
struct Patch {
  std::vector<Vec2> corners;
  std::array<int, 4> box{};  ///< Left, top, right and bottom.
  Side side = Side::kNone;
  std::string_view part;

  [[nodiscard]] int width() const { return box[2] - box[0]; }
  [[nodiscard]] int height() const { return box[3] - box[1]; }

  [[nodiscard]] bool Covers(int column, int row) const {
    const float x = static_cast<float>(column) + 0.5F;
    const float y = static_cast<float>(row) + 0.5F;
    bool inside = false;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec2& a = corners[i];
      const Vec2& b = corners[(i + 1) % corners.size()];
      if ((a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])) {
        inside = !inside;
      }
    }
    return inside;
  }
};

Color Shade(Color color, int percent) {
  for (std::size_t i = 0; i < 3; ++i)
    color[i] = static_cast<std::uint8_t>(color[i] * percent / 100);
  return color;
}

/// The largest first, so that a face within another shows. Of those in one place, the first.
std::vector<Patch> FindPatches(const Model& model, std::uint32_t material, const Picture& picture) {
  const Vec2 size{static_cast<float>(picture.width), static_cast<float>(picture.height)};
  const std::uint32_t image = model.materials()[material].texture;
  std::vector<Patch> patches;
  std::set<std::vector<Vec2>> places;
  for (const Face& face : model.faces()) {
    const bool shares = image != kNoIndex && model.materials()[face.material].texture == image;
    if (face.material != material && !shares) continue;
    Patch patch{.side = face.side, .part = model.parts()[model.bones()[face.bone].part].name};
    Bounds bounds;
    for (const ModelVertex& vertex : model.vertices().subspan(face.first_vertex, face.corners)) {
      const Vec2& corner =
          patch.corners.emplace_back(Vec2{vertex.uv[0] * size[0], vertex.uv[1] * size[1]});
      bounds.Include(
          {std::clamp(corner[0], 0.0F, size[0]), std::clamp(corner[1], 0.0F, size[1]), 0});
    }
    const auto whole = [](float value) { return static_cast<int>(std::lround(value)); };
    patch.box = {whole(bounds.min[0]), whole(bounds.min[1]), whole(bounds.max[0]),
                 whole(bounds.max[1])};
    std::vector<Vec2> place = patch.corners;
    std::ranges::sort(place);
    if (places.insert(std::move(place)).second) patches.push_back(std::move(patch));
  }
  std::ranges::stable_sort(patches, {}, [](const Patch& p) { return -p.width() * p.height(); });
  return patches;
}

/// A chequer of texels, with an outline that stays inside the face.
void Paint(const Patch& patch, int texel, Picture& picture) {
  const Color& color = kSides.at(static_cast<std::size_t>(patch.side)).color;
  for (int y = patch.box[1]; y < patch.box[3]; ++y) {
    for (int x = patch.box[0]; x < patch.box[2]; ++x) {
      if (!patch.Covers(x, y)) continue;
      const bool edge =
          texel >= kLeastOutlined && !(patch.Covers(x - 1, y) && patch.Covers(x + 1, y) &&
                                       patch.Covers(x, y - 1) && patch.Covers(x, y + 1));
      picture.Fill(x, y, 1, 1,
                   Shade(color, edge                               ? 55
                                : (x / texel + y / texel) % 2 == 0 ? 100
                                                                   : 94));
    }
  }
}

/// Writes `lines` in the middle of the face, across or else downwards. False if they do not fit.
bool Write(std::span<const std::string_view> lines, int scale, const Patch& patch,
           Picture& picture) {
  int length = 0;
  for (const std::string_view line : lines) length = std::max(length, TextWidth(line, scale));
  const int depth = static_cast<int>(lines.size()) * (kFontHeight + 1) * scale;
  const auto fits = [&](int across, int down) {
    return across + 4 <= patch.width() && down + 2 <= patch.height();
  };
  const bool turned = !fits(length, depth);
  if (turned && !fits(depth, length + 2)) return false;
  Picture label = Picture::Filled(length, depth, {});
  int top = scale;
  for (const std::string_view line : lines) {
    DrawText(label, line, (length - TextWidth(line, scale)) / 2, top, scale, kInk);
    top += (kFontHeight + 1) * scale;
  }
  const int middle_x = (patch.box[0] + patch.box[2]) / 2;
  const int middle_y = (patch.box[1] + patch.box[3]) / 2;
  for (int i = 0; i < length * depth; ++i) {
    const int along = i % length - length / 2;
    const int below = i / length - depth / 2;
    const int x = middle_x + (turned ? -below : along);
    const int y = middle_y + (turned ? along : below);
    if (label.rgba[4 * i + 3] != 0 && patch.Covers(x, y)) picture.Fill(x, y, 1, 1, kInk);
  }
  return true;
}

void Label(const Patch& patch, Picture& picture) {
  const std::array lines{patch.part, kSides.at(static_cast<std::size_t>(patch.side)).name};
  for (std::size_t count = patch.side == Side::kNone ? 1 : 2; count > 0; --count) {
    for (const int scale : {2, 1}) {
      if (Write(std::span(lines).first(count), scale, patch, picture)) return;
    }
  }
}

}  // namespace

Result<Picture> DrawUvTemplate(const Model& model, std::uint32_t material, int width, int height) {
  const double columns = model.materials()[material].tex_size[0];
  const double rows = model.materials()[material].tex_size[1];
  const double texel = std::max(std::floor(std::min(width / columns, height / rows)), 1.0);
  if (columns * rows * texel * texel > kMostPixels) {
    return Failure(
        fmt::format("a template of {}x{} px is too large", columns * texel, rows * texel));
  }
  const auto pixels = [&](double texels) { return static_cast<int>(std::ceil(texels * texel)); };
  Picture picture = Picture::Filled(pixels(columns), pixels(rows), {});
  for (const Patch& patch : FindPatches(model, material, picture)) {
    Paint(patch, static_cast<int>(texel), picture);
    if (texel >= kLeastOutlined) Label(patch, picture);
  }
  return picture;
}

}  // namespace emberbox::pictures
