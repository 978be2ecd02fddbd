#pragma once

#include <cstdint>
#include <vector>

#include "emberbox/camera.h"
#include "emberbox/model_pose.h"
#include "emberbox/renderer.h"

/// Lines that help an artist read a scene. Each function appends to `lines`.
namespace emberbox::render {

/// A grid on the ground, or `upright` in the XY plane, that fades into the distance. Its squares
/// are a power of four metres, chosen to suit the camera.
void AddGrid(const OrbitCamera& camera, bool upright, float width, std::vector<Line>& lines);

/// The edges of a part's own faces, and its axes, `axis_length` metres long, at its pivot.
void AddPartOutline(const ModelPose& pose, std::uint32_t part, double axis_length, float width,
                    std::vector<Line>& lines);

}  // namespace emberbox::render
