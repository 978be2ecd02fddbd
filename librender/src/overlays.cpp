#include "overlays.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "vectors.h"

namespace emberbox::render {
namespace {

constexpr std::array<Vec3, 3> kAxisColors{
    {{0.95F, 0.38F, 0.38F}, {0.5F, 0.88F, 0.42F}, {0.4F, 0.64F, 1}}};
constexpr Vec4 kOutlineColor{1, 0.68F, 0.24F, 1};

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

void AddPartOutline(const ModelPose& pose, std::uint32_t part, double axis_length, float width,
                    std::vector<Line>& lines) {
  const Model& model = *pose.model;
  if (part >= model.parts().size()) return;
  for (const Face& face : model.faces()) {
    if (model.bones()[face.bone].part != part || !pose.IsDrawn(face)) continue;
    const auto corner = [&](std::uint32_t i) {
      const ModelVertex& vertex = model.vertices()[face.first_vertex + i % face.corners];
      return ToPosition(pose.bones[face.bone].Point(vertex.position));
    };
    for (std::uint32_t i = 0; i < face.corners; ++i) {
      lines.push_back({corner(i), corner(i + 1), kOutlineColor, kOutlineColor, width});
    }
  }
  // The axes are the file's own, so Y points down.
  const Affine frame = kModelToWorld * pose.matrices[part];
  const Position pivot = ToPosition(frame.Point({}));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 direction{frame.rows[0][axis], frame.rows[1][axis], frame.rows[2][axis]};
    const double length = std::sqrt(Dot(direction, direction));
    if (!(length > 0)) continue;
    const Vec4 color = WithAlpha(kAxisColors[axis], 1);
    lines.push_back(
        {pivot, Along(pivot, direction, axis_length / length), color, color, width * 1.5F});
  }
}

}  // namespace emberbox::render
