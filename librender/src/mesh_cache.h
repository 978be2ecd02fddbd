#pragma once

#include <cstdint>
#include <map>

#include "emberbox/draw_data.h"
#include "frame.h"
#include "gl.h"

namespace emberbox::render {

/// A mesh on the GPU. Its vertex array feeds attributes 0 to 5.
struct Mesh {
  Mesh(const Gl& gl, const ebx_mesh& source);

  GlObject array;
  GlObject vertices;
  GlObject indices;
};

class MeshCache {
 public:
  explicit MeshCache(const Gl& gl) : gl_(gl) {}

  const Mesh& Find(const ebx_mesh& mesh, Frame& frame);
  void Release(std::uint64_t id) { meshes_.erase(id); }

  [[nodiscard]] std::size_t size() const { return meshes_.size(); }

 private:
  const Gl& gl_;
  std::map<std::uint64_t, Mesh> meshes_;
};

}  // namespace emberbox::render
