#pragma once

#include "bedrock/geometry_file.h"

namespace emberbox::converters::bedrock {

/// Gives `model` its `parts`, and the `materials` that they name.
void ImportBones(const Geometry& geometry, const Numbers<2>& texture_size, Json& model,
                 Diagnostics& diagnostics);

}  // namespace emberbox::converters::bedrock
