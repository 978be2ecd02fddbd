#pragma once

#include <span>
#include <vector>

#include "records.h"

namespace emberbox::model {

/// u1, v1, u2, v2 in texels, before any mirroring.
[[nodiscard]] Vec4 FaceRectangle(const BoxRecord& box, Side side);

/// Collects faces, and then lays them out by material.
class MeshBuilder {
 public:
  /// Gives a corner whose normal is zero the face's. A face is dropped if it has no area or a
  /// number that is not finite. `face.first_vertex` and `face.corners` are ignored.
  void AddFace(Face face, std::span<const ModelVertex> corners);

  /// Uses the `value` of each of the box's numbers. Returns the box's Shape::frame.
  Affine AddBox(const BoxRecord& box);

  [[nodiscard]] std::size_t face_count() const { return faces_.size(); }

  /// Fills in the vertices, indices, faces and ranges.
  void Finish(std::span<const MaterialRecord> materials, Geometry<Owned>& geometry);

 private:
  std::vector<Face> faces_;
  std::vector<ModelVertex> vertices_;
};

}  // namespace emberbox::model
