#include "mesh_cache.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "vectors.h"

namespace emberbox::render {
namespace {

struct Vertex {
  ModelVertex own;
  Vec3 face_normal;  // Of any length.
  Vec4 face_uvs;     // The least u and v of the face's corners, then the greatest.
};

std::vector<Vertex> Vertices(const Model& model) {
  std::vector<Vertex> vertices(model.vertices().size());
  for (const Face& face : model.faces()) {
    const auto corners = model.vertices().subspan(face.first_vertex, face.corners);
    // The diagonals of a quad, or two sides of a triangle.
    const Vec3 normal = Cross(Minus(corners[2].position, corners[0].position),
                              Minus(corners.back().position, corners[1].position));
    Vec4 uvs{corners[0].uv[0], corners[0].uv[1], corners[0].uv[0], corners[0].uv[1]};
    for (const ModelVertex& corner : corners) {
      uvs = {std::min(uvs[0], corner.uv[0]), std::min(uvs[1], corner.uv[1]),
             std::max(uvs[2], corner.uv[0]), std::max(uvs[3], corner.uv[1])};
    }
    for (std::size_t i = 0; i < corners.size(); ++i) {
      vertices[face.first_vertex + i] = {corners[i], normal, uvs};
    }
  }
  return vertices;
}

}  // namespace

Mesh::Mesh(const Gl& gl, const ModelPtr& source)
    : model(source),
      array(gl, GlObject::Kind::kVertexArray),
      vertices(gl, GlObject::Kind::kBuffer),
      indices(gl, GlObject::Kind::kBuffer) {
  gl.BindVertexArray(array.id());
  gl.Upload(GL_ELEMENT_ARRAY_BUFFER, indices.id(), source->indices(), GL_STATIC_DRAW);
  gl.Upload<Vertex>(GL_ARRAY_BUFFER, vertices.id(), Vertices(*source), GL_STATIC_DRAW);
  gl.Attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(ModelVertex, position), false);
  gl.Attribute(1, 3, GL_FLOAT, sizeof(Vertex), offsetof(ModelVertex, normal), false);
  gl.Attribute(2, 2, GL_FLOAT, sizeof(Vertex), offsetof(ModelVertex, uv), false);
  gl.Attribute(3, 1, GL_INT, sizeof(Vertex), offsetof(ModelVertex, bone), false);
  gl.Attribute(4, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, face_normal), false);
  gl.Attribute(5, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, face_uvs), false);
}

void MeshCache::Sweep() {
  std::erase_if(meshes_, [](const auto& entry) { return entry.second.model.expired(); });
}

Mesh& MeshCache::Find(const ModelPtr& model, Frame& frame) {
  if (const auto found = meshes_.find(model.get()); found != meshes_.end()) {
    if (!found->second.model.expired()) return found->second;
    meshes_.erase(found);
  }
  ++frame.stats.uploads;
  return meshes_.try_emplace(model.get(), gl_, model).first->second;
}

}  // namespace emberbox::render
