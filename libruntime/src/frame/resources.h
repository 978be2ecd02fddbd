#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "emberbox/draw_data.h"
#include "emberbox/model_pose.h"

namespace emberbox::frame {

struct TextureRecord {
  ebx_texture shown{};
  std::string name;
  std::weak_ptr<const void> source;
};

struct MeshRecord {
  ebx_mesh shown{};
  std::vector<ebx_mesh_vertex> vertices;
  std::vector<float> reach;  ///< For each bone: how far its vertices lie from it; -1 for none.
  std::weak_ptr<const void> source;

  /// The pose at time 0, in which particles are drawn. Resources::Rest fills these.
  std::vector<Affine> rest_bones;
  std::vector<MaterialPose> rest_materials;
};

/// Gives textures and meshes the ids that renderers keep their copies under. A record watches its
/// source, so new data at an old address is never mistaken for the old, and it lasts as long as the
/// source does. Any thread may call.
class Resources {
 public:
  const TextureRecord& Find(const Texture& texture);
  const MeshRecord& Find(const ModelPtr& model);
  /// The same with its pose at time 0.
  const MeshRecord& Rest(const ModelPtr& model);

  /// Appends those whose sources have gone since the last call.
  void Sweep(std::vector<ebx_resource>& released);

 private:
  ebx_resource Issue();
  MeshRecord& FindMesh(const ModelPtr& model);

  std::mutex mutex_;
  std::map<std::tuple<const void*, std::uint32_t, std::uint32_t>, TextureRecord> textures_;
  std::map<const Model*, MeshRecord> meshes_;
  std::vector<ebx_resource> replaced_;
  std::vector<std::uint32_t> free_indices_;
  std::uint32_t next_index_ = 0;
};

}  // namespace emberbox::frame
