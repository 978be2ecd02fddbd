#include "mesh_cache.h"

#include <cstddef>

namespace emberbox::render {

Mesh::Mesh(const Gl& gl, const ebx_mesh& source)
    : array(gl, GlObject::Kind::kVertexArray),
      vertices(gl, GlObject::Kind::kBuffer),
      indices(gl, GlObject::Kind::kBuffer) {
  using Vertex = ebx_mesh_vertex;
  gl.BindVertexArray(array.id());
  gl.Upload(GL_ELEMENT_ARRAY_BUFFER, indices.id(), std::span(source.indices, source.index_count),
            GL_STATIC_DRAW);
  gl.Upload(GL_ARRAY_BUFFER, vertices.id(), std::span(source.vertices, source.vertex_count),
            GL_STATIC_DRAW);
  gl.Attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position), false);
  gl.Attribute(1, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal), false);
  gl.Attribute(2, 2, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, uv), false);
  gl.Attribute(3, 1, GL_INT, sizeof(Vertex), offsetof(Vertex, bone), false);
  gl.Attribute(4, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, face_normal), false);
  gl.Attribute(5, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, face_uvs), false);
}

const Mesh& MeshCache::Find(const ebx_mesh& mesh, Frame& frame) {
  const auto [place, added] = meshes_.try_emplace(mesh.resource.id, gl_, mesh);
  frame.stats.uploads += added ? 1 : 0;
  return place->second;
}

}  // namespace emberbox::render
