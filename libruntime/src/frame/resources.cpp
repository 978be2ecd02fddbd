#include "frame/resources.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "emberbox/animator.h"
#include "frame/lens.h"

namespace emberbox::frame {
namespace {

MeshRecord MakeMesh(const Model& model) {
  MeshRecord mesh;
  mesh.vertices.resize(model.vertices().size());
  mesh.reach.assign(model.bones().size(), -1);
  for (const Face& face : model.faces()) {
    const auto corners = model.vertices().subspan(face.first_vertex, face.corners);
    const auto between = [&](std::size_t from, std::size_t to) {
      const Vec3& a = corners[from].position;
      const Vec3& b = corners[to].position;
      return Vec3{b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    };
    // The diagonals of a quad, or two sides of a triangle.
    const Vec3 flat = Cross(between(0, 2), between(1, corners.size() - 1));
    Vec4 uvs{corners[0].uv[0], corners[0].uv[1], corners[0].uv[0], corners[0].uv[1]};
    for (const ModelVertex& corner : corners) {
      uvs = {std::min(uvs[0], corner.uv[0]), std::min(uvs[1], corner.uv[1]),
             std::max(uvs[2], corner.uv[0]), std::max(uvs[3], corner.uv[1])};
    }
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const auto& [p, n, uv, bone] = corners[i];
      mesh.vertices[face.first_vertex + i] = {{p[0], p[1], p[2]},
                                              {n[0], n[1], n[2]},
                                              {uv[0], uv[1]},
                                              bone,
                                              {flat[0], flat[1], flat[2]},
                                              {uvs[0], uvs[1], uvs[2], uvs[3]}};
      mesh.reach[bone] = std::max(mesh.reach[bone], std::sqrt(Dot(p, p)));
    }
  }
  mesh.shown = {.vertices = mesh.vertices.data(),
                .indices = model.indices().data(),
                .vertex_count = static_cast<std::uint32_t>(mesh.vertices.size()),
                .index_count = static_cast<std::uint32_t>(model.indices().size()),
                .bone_count = static_cast<std::uint32_t>(model.bones().size())};
  return mesh;
}

}  // namespace

ebx_resource Resources::Issue() {
  // One count for the process, so that a renderer can draw the frames of several contexts.
  static std::atomic<std::uint64_t> last_id = 0;
  if (free_indices_.empty()) return {++last_id, next_index_++};
  const std::uint32_t index = free_indices_.back();
  free_indices_.pop_back();
  return {++last_id, index};
}

const TextureRecord& Resources::Find(const Texture& texture) {
  const std::lock_guard lock(mutex_);
  const void* address = texture.rgba.empty() ? texture.storage.get() : texture.rgba.data();
  TextureRecord& record = textures_[{address, texture.width, texture.height}];
  const bool known = record.shown.resource.id != 0;
  if (known && (!record.source.expired() || texture.storage == nullptr)) return record;
  if (known) replaced_.push_back(std::exchange(record.shown.resource, {}));
  record.name = texture.name;
  record.source = texture.storage;
  const bool whole = texture.rgba.size() >= std::size_t{4} * texture.width * texture.height;
  record.shown = {Issue(), record.name.c_str(), texture.width, texture.height,
                  whole ? texture.rgba.data() : nullptr};
  return record;
}

MeshRecord& Resources::FindMesh(const ModelPtr& model) {
  MeshRecord& record = meshes_[model.get()];
  if (!record.source.expired()) return record;
  if (record.shown.resource.id != 0) replaced_.push_back(std::exchange(record.shown.resource, {}));
  record = MakeMesh(*model);
  record.source = model;
  record.shown.resource = Issue();
  return record;
}

const MeshRecord& Resources::Find(const ModelPtr& model) {
  const std::lock_guard lock(mutex_);
  return FindMesh(model);
}

const MeshRecord& Resources::Rest(const ModelPtr& model) {
  const std::lock_guard lock(mutex_);
  MeshRecord& record = FindMesh(model);
  if (record.rest_materials.empty()) {
    ModelPose pose;
    Animator().Pose(ModelInstance(model), pose);
    record.rest_bones = std::move(pose.bones);
    record.rest_materials = std::move(pose.materials);
  }
  return record;
}

void Resources::Sweep(std::vector<ebx_resource>& released) {
  const std::lock_guard lock(mutex_);
  const auto is_gone = [&](const auto& entry) {
    if (!entry.second.source.expired()) return false;
    if (entry.second.shown.resource.id != 0) replaced_.push_back(entry.second.shown.resource);
    return true;
  };
  std::erase_if(textures_, is_gone);
  std::erase_if(meshes_, is_gone);
  for (; !replaced_.empty(); replaced_.pop_back()) {
    released.push_back(replaced_.back());
    free_indices_.push_back(replaced_.back().index);
  }
}

}  // namespace emberbox::frame
