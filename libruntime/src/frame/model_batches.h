#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "emberbox/frame_builder.h"
#include "frame/output.h"

namespace emberbox::frame {

/// Culls and sorts a frame's models, and writes one batch for each mesh, material and texture.
class ModelBatches {
 public:
  void Reset();
  void Add(const ModelDraw& draw, Output& out);
  /// Particles that are drawn as a model, in its pose at time 0.
  void Add(const ParticleBatch& batch, const ebx_frame& streams, Output& out);

  /// Cuts the blended models into groups, from back to front, for particles to go between. Returns
  /// the depth of each: particles beyond it come before that group. There is at least one.
  std::span<const float> Arrange();

  void WriteSolid(Output& out);
  /// The groups are written in turn, after that.
  void WriteGroup(std::uint32_t group, Output& out);

 private:
  /// Each group may cost another call for every blended batch.
  static constexpr std::size_t kMostGroups = 8;

  struct Subject {
    const ModelPtr& model;
    const ModelInstance* instance;  ///< Null for the model's own textures.
    std::span<const Affine> bones;
    std::span<const MaterialPose> materials;
    Affine from_eye;
    Vec4 tint;
    Vec3 light;
  };

  /// One material of one instance.
  struct Item {
    std::uint32_t pass;  ///< 0 if it is solid, and otherwise one more than its group.
    std::uint32_t mesh_order;
    std::uint32_t range;
    std::uint32_t texture_order;
    float depth;
    const Model* model;
    const ebx_mesh* mesh;
    const ebx_texture* texture;
    ebx_mesh_instance instance;
  };

  struct Translucent {
    float depth;
    std::size_t first_item;
    std::size_t end_item;
  };

  void Add(const Subject& subject, Output& out);
  void Write(std::uint32_t pass, Output& out);
  static void WriteBatch(std::span<const Item> items, Output& out);

  std::vector<Item> items_;
  std::size_t written_ = 0;
  std::vector<Translucent> translucent_;
  std::vector<float> depths_;
};

}  // namespace emberbox::frame
