#pragma once

#include "emberbox/internal/json.h"
#include "emberbox/internal/result.h"
#include "report.h"
#include "scene_materials.h"

namespace emberbox::converters::mesh {

struct SceneTraits {
  bool faces_minus_z = false;
  bool is_gltf = false;
};

/// A model's `parts`: one for each node. A skinned face goes to the bone that moves it most.
[[nodiscard]] Result<Json> ImportParts(const aiScene& scene, const SceneTraits& traits,
                                       SceneMaterials& materials, Report& report);

}  // namespace emberbox::converters::mesh
