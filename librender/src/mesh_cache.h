#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "emberbox/model.h"
#include "frame.h"
#include "gl.h"

namespace emberbox::render {

/// A model's geometry on the GPU. Its vertex array feeds attributes 0 to 5.
struct Mesh {
  Mesh(const Gl& gl, const ModelPtr& source);

  std::weak_ptr<const Model> model;
  GlObject array;
  GlObject vertices;
  GlObject indices;
  /// For grouping: the last call to meet this mesh, and the first of that call's draws to use it.
  std::uint64_t call = 0;
  std::uint32_t first_draw = 0;
};

/// An entry watches its model, so a new model at an old address is never mistaken for the old.
class MeshCache {
 public:
  explicit MeshCache(const Gl& gl) : gl_(gl) {}

  /// Frees the meshes of models that are gone.
  void Sweep();
  Mesh& Find(const ModelPtr& model, Frame& frame);

  [[nodiscard]] std::size_t size() const { return meshes_.size(); }

 private:
  const Gl& gl_;
  std::map<const Model*, Mesh> meshes_;
};

}  // namespace emberbox::render
