#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "frame.h"
#include "gl.h"
#include "mesh_cache.h"
#include "surface.h"
#include "texture_cache.h"

namespace emberbox::render {

/// Draws models. Every bone of every instance goes into one buffer texture, from which the vertex
/// shader picks.
class ModelPass {
 public:
  ModelPass(const Gl& gl, MeshCache& meshes, TextureCache& textures);

  /// Copies what the frame's mesh batches share to the GPU.
  void Prepare(const ebx_frame& data);
  void Draw(const ebx_batch& batch, const ebx_frame& data, Frame& frame);

 private:
  void Upload(std::span<const ebx_bone> bones, std::span<const ebx_mesh_instance> instances) const;
  void DrawInstances(const ebx_batch& batch, std::size_t first, std::size_t count, Frame& frame);

  const Gl& gl_;
  MeshCache& meshes_;
  TextureCache& textures_;
  Surfaces surfaces_;
  GlObject bone_buffer_;
  GlObject bone_texture_;
  GlObject instance_buffer_;
  std::size_t max_bones_;
  std::vector<ebx_bone> some_bones_;  // For a frame with more bones than the GPU takes at once.
  std::vector<ebx_mesh_instance> some_instances_;
};

}  // namespace emberbox::render
