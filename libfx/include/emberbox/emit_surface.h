#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/geometry.h"
#include "emberbox/texture.h"

namespace emberbox {

/// In the emitter's frame, anticlockwise seen from outside.
struct SurfaceTriangle {
  std::array<Vec3, 3> positions{};
  std::array<Vec2, 3> uvs{};
};

struct SurfacePoint {
  Vec3 position{};
  Vec3 normal{};
  Vec4 color{1, 1, 1, 1};
  Vec2 uv{0.5F, 0.5F};  ///< The middle of its texel.
  Vec2 texel{1, 1};     ///< The size of that.
};

/// Textured triangles for the `surface` shape to bear particles from. Immutable.
class EMBERBOX_API EmitSurface {
 public:
  /// `texture` may be null.
  EmitSurface(std::vector<SurfaceTriangle> triangles, TexturePtr texture);

  /// A point spread evenly by area, avoiding clear texels. The same `key` gives the same point.
  [[nodiscard]] SurfacePoint Pick(std::uint32_t key) const;
  [[nodiscard]] const TexturePtr& texture() const { return texture_; }

 private:
  [[nodiscard]] SurfacePoint PickAny(std::uint32_t key) const;

  std::vector<SurfaceTriangle> triangles_;
  std::vector<double> area_so_far_;
  TexturePtr texture_;
};

}  // namespace emberbox
