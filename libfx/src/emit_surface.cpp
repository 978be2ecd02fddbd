#include "emberbox/emit_surface.h"

#include <algorithm>
#include <utility>

#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/random.h"
#include "vectors.h"

namespace emberbox {
namespace {

constexpr std::uint32_t kAttempts = 8;

Vec3 AreaVector(const SurfaceTriangle& triangle) {
  const auto& [a, b, c] = triangle.positions;
  return fx::Cross(fx::Minus(b, a), fx::Minus(c, a));
}

}  // namespace

EmitSurface::EmitSurface(std::vector<SurfaceTriangle> triangles, TexturePtr texture)
    : triangles_(std::move(triangles)), texture_(std::move(texture)) {
  const StandardFloatMode mode;
  double total = 0;
  for (const SurfaceTriangle& triangle : triangles_) {
    const float area = std::sqrt(fx::Dot(AreaVector(triangle), AreaVector(triangle)));
    area_so_far_.push_back(total += std::isfinite(area) ? area : 0);
  }
}

SurfacePoint EmitSurface::PickAny(std::uint32_t key) const {
  const auto draw = [key](std::uint32_t which) { return random::Uniform(key, random::Mix(which)); };
  const auto found = std::ranges::upper_bound(area_so_far_, draw(1) * area_so_far_.back());
  if (found == area_so_far_.end()) return {};
  const SurfaceTriangle& triangle = triangles_[found - area_so_far_.begin()];
  // A point of the parallelogram, folded back into the triangle.
  const bool folded = draw(2) + draw(3) > 1;
  const float s = folded ? 1 - draw(2) : draw(2);
  const float t = folded ? 1 - draw(3) : draw(3);
  const auto& [a, b, c] = triangle.positions;
  SurfacePoint point{fx::Along(fx::Along(a, fx::Minus(b, a), s), fx::Minus(c, a), t),
                     fx::UnitOr(AreaVector(triangle), {})};
  if (texture_ == nullptr || texture_->rgba.empty()) return point;

  const std::array size{texture_->width, texture_->height};
  std::array<std::uint32_t, 2> texel{};
  for (std::size_t i = 0; i < 2; ++i) {
    const auto& uvs = triangle.uvs;
    const auto side = static_cast<float>(size[i]);
    const float at = (uvs[0][i] + (uvs[1][i] - uvs[0][i]) * s + (uvs[2][i] - uvs[0][i]) * t) * side;
    texel[i] = at > 0 ? static_cast<std::uint32_t>(std::min(at, side - 1)) : 0;
    point.texel[i] = 1 / side;
    point.uv[i] = (static_cast<float>(texel[i]) + 0.5F) / side;
  }
  for (std::size_t i = 0; i < 4; ++i) {
    point.color[i] =
        static_cast<float>(texture_->rgba[(std::size_t{texel[1]} * size[0] + texel[0]) * 4 + i]) /
        255;
  }
  return point;
}

SurfacePoint EmitSurface::Pick(std::uint32_t key) const {
  SurfacePoint point;
  for (std::uint32_t attempt = 0; attempt < kAttempts && !triangles_.empty(); ++attempt) {
    point = PickAny(random::Hash(key, attempt));
    if (point.color[3] > 0) break;
  }
  return point;
}

}  // namespace emberbox
