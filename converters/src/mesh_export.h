#pragma once

#include <string_view>

#include "emberbox/model_pose.h"
#include "export_job.h"

/// What the glTF and OBJ writers share.
namespace emberbox::converters {

/// From world space to the output's, which the options may scale and turn round. It is diagonal.
[[nodiscard]] Affine WorldToOutput(const ExportOptions& options);

/// The vertex's place in the whole image, with the pose's frame and scroll applied.
[[nodiscard]] Vec2 PosedUv(const ModelVertex& vertex, const MaterialPose& material);

/// Warns of whatever `material` does that a file of `format` cannot.
void WarnOfMaterialLoss(const Material& material, std::string_view format, ExportJob& job);

}  // namespace emberbox::converters
