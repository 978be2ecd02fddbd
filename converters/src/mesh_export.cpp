#include "mesh_export.h"

#include <fmt/core.h>

#include "emberbox/internal/text.h"

namespace emberbox::converters {

Affine WorldToOutput(const ExportOptions& options) {
  const float sideways = options.face_minus_z ? -options.scale : options.scale;
  return {{{{sideways, 0, 0, 0}, {0, options.scale, 0, 0}, {0, 0, sideways, 0}}}};
}

Vec2 PosedUv(const ModelVertex& vertex, const MaterialPose& material) {
  return {vertex.uv[0] * material.uv_scale[0] + material.uv_offset[0],
          vertex.uv[1] * material.uv_scale[1] + material.uv_offset[1]};
}

void WarnOfMaterialLoss(const Material& material, std::string_view format, ExportJob& job) {
  if (material.frames > 1 || material.wrap) {
    job.Warning(fmt::format("material {} has a moving texture, which stands still in {}",
                            Quote(material.name), format));
  }
  if (material.blend == ModelBlend::kAdditive) {
    job.Warning(
        fmt::format("material {} is additive, which {} cannot say; it is written as "
                    "translucent and emissive",
                    Quote(material.name), format));
  }
}

}  // namespace emberbox::converters
