#pragma once

#include <span>

#include "frame/output.h"

/// Does on the processor what a renderer's vertex shaders would. Each function appends triangles to
/// the output's `vertices` and `indices`.
namespace emberbox::frame {

/// `batch` is of quads, a strip or weather, and `streams` has what it refers to. Only what lies in
/// its depth range is written.
void ExpandParticles(const ebx_batch& batch, const ebx_frame& streams, Output& out);

/// One instance of a batch of kind EBX_BATCH_MESH. `faces` are those of its range of indices.
void ExpandMesh(const ebx_batch& batch, std::span<const Face> faces,
                const ebx_mesh_instance& instance, Output& out);

}  // namespace emberbox::frame
