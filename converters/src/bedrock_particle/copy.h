#pragma once

#include <string>

#include "emberbox/internal/load_context.h"
#include "export_job.h"

namespace emberbox::converters::bedrock_particle {

/// Writes a particle file that was read as one, and its children, as their authors wrote them:
/// comments and unknown fields stay. Only the path of a texture that is copied along changes.
void CopyParticles(ExportJob& job, LoadContext& context);

/// How a particle file names an image that is written beside it: by where it belongs in a pack.
[[nodiscard]] std::string PathOfTexture(const std::string& file_name);

}  // namespace emberbox::converters::bedrock_particle
