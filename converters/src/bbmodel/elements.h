#pragma once

#include "bbmodel/materials.h"
#include "bbmodel/project.h"

/// Each of these gives our form of one element. `pivot` is that of its part, in model space.
namespace emberbox::converters::bbmodel {

[[nodiscard]] Json ImportCube(const Json& cube, const Point& pivot, const Project& project,
                              Materials& materials);

[[nodiscard]] Json ImportMesh(const Json& mesh, const Point& pivot, const Project& project,
                              Materials& materials);

}  // namespace emberbox::converters::bbmodel
