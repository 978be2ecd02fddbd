#pragma once

#include <vector>

#include "emberbox/camera.h"

#include "emberbox/renderer.h"

/// Lines that help an artist read a scene.
namespace emberbox::render {

/// Appends a grid on the ground, or `upright` in the XY plane, that fades into the distance. Its
/// squares are a power of four metres, chosen to suit the camera.
void AddGrid(const OrbitCamera& camera, bool upright, float width, std::vector<Line>& lines);

}  // namespace emberbox::render
