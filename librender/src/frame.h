#pragma once

#include <array>
#include <string>

#include "emberbox/renderer.h"

namespace emberbox::render {

/// What the passes share between one BeginFrame and the next.
struct Frame {
  Camera camera;
  Viewport viewport;
  FaceShading shading;
  std::array<float, 16> view_projection{};
  RenderStats stats;
  std::string error;

  /// The subtraction is in doubles, so the result is as exact far from the origin as near it.
  [[nodiscard]] Vec3 FromEye(const Position& point) const {
    return {static_cast<float>(point[0] - camera.eye[0]),
            static_cast<float>(point[1] - camera.eye[1]),
            static_cast<float>(point[2] - camera.eye[2])};
  }
};

}  // namespace emberbox::render
