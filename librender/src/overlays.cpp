#include "overlays.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace emberbox::render {
namespace {

constexpr std::array<Vec3, 3> kAxisColors{
    {{0.95F, 0.38F, 0.38F}, {0.5F, 0.88F, 0.42F}, {0.4F, 0.64F, 1}}};

Vec4 WithAlpha(const Vec3& color, double alpha) {
  return {color[0], color[1], color[2], static_cast<float>(alpha)};
}

}  // namespace

void AddGrid(const OrbitCamera& camera, bool upright, float width, std::vector<Line>& lines) {
  constexpr int kPieces = 8;  // Of each line, over which its alpha follows the fade.
  const double height = camera.ViewHeight();
  const double step = std::pow(4, std::max(std::round(std::log2(height / 12) / 2), -2.0));
  const double radius = std::max(height, 4 * step);
  const std::array<std::size_t, 2> axes{0, upright ? 1U : 2U};
  for (std::size_t turn = 0; turn < 2; ++turn) {
    const std::size_t along = axes[turn];
    const std::size_t across = axes[1 - turn];
    const double nearest = std::round(camera.target[across] / step);
    const int count = static_cast<int>(radius / step);
    for (int i = -count; i <= count; ++i) {
      const double index = nearest + i;
      const double offset = (index * step - camera.target[across]) / radius;
      const Vec3 color = index == 0 ? kAxisColors[along] : Vec3{1, 1, 1};
      const double major = std::fmod(index, 4) == 0 ? 0.26 : 0.1;
      const double strength = index == 0 ? 0.75 : major;
      const auto end = [&](int piece, Position& point, Vec4& end_color) {
        const double t = 2.0 * piece / kPieces - 1;
        point[along] = camera.target[along] + t * radius;
        point[across] = index * step;
        end_color = WithAlpha(color, strength * std::max(1 - t * t - offset * offset, 0.0));
      };
      for (int piece = 0; piece < kPieces; ++piece) {
        Line line{.width = width};
        end(piece, line.from, line.from_color);
        end(piece + 1, line.to, line.to_color);
        if (line.from_color[3] + line.to_color[3] > 0) lines.push_back(line);
      }
    }
  }
}

}  // namespace emberbox::render
