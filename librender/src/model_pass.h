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

  void Draw(std::span<const ModelDraw> draws, DrawPass pass, Frame& frame);

 private:
  /// What differs between the instances of one draw call.
  struct Instance {
    std::int32_t first_bone;
    Vec4 uv_transform;  ///< Scale, then offset.
    Vec4 color;
  };

  /// One material of one instance.
  struct Item {
    const Model* model;
    const Mesh* mesh;
    std::uint32_t range;
    GLuint texture;
    bool solid;
    float depth;
    Instance instance;
  };

  void Gather(const ModelDraw& draw, std::uint32_t index, DrawPass pass, Frame& frame);
  void Flush(Frame& frame);
  void DrawItems(std::size_t first, std::size_t count, Frame& frame);

  const Gl& gl_;
  MeshCache& meshes_;
  TextureCache& textures_;
  Surfaces surfaces_;
  GlObject bone_buffer_;
  GlObject bone_texture_;
  GlObject instance_buffer_;
  std::size_t max_bones_;
  std::uint64_t call_ = 0;
  std::vector<Affine> bones_;
  std::vector<Item> items_;
};

}  // namespace emberbox::render
