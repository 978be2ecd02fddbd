#pragma once

#include <array>
#include <cmath>

#include "emberbox/draw_data.h"
#include "emberbox/geometry.h"

namespace emberbox::frame {

inline Vec3 ToVec3(const ebx_vec3& v) { return {v.x, v.y, v.z}; }
inline Vec3 ToVec3(const float (&v)[3]) { return {v[0], v[1], v[2]}; }

inline float Dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

inline Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Zero stays zero.
inline Vec3 Unit(const Vec3& v) {
  const double length = std::sqrt(double{v[0]} * v[0] + double{v[1]} * v[1] + double{v[2]} * v[2]);
  if (!(length > 0)) return {};
  return {static_cast<float>(v[0] / length), static_cast<float>(v[1] / length),
          static_cast<float>(v[2] / length)};
}

/// The unit normal of a surface after the matrix with these rows has acted on it.
inline Vec3 TurnNormal(const std::array<Vec3, 3>& rows, const Vec3& normal) {
  return Unit({Dot(Cross(rows[1], rows[2]), normal), Dot(Cross(rows[2], rows[0]), normal),
               Dot(Cross(rows[0], rows[1]), normal)});
}

/// A range of distances along the line of sight.
struct Slab {
  float nearest = -EBX_FAR;
  float farthest = EBX_FAR;

  [[nodiscard]] bool Has(float depth) const { return depth >= nearest && depth < farthest; }
};

/// A view with what follows from it. Points are measured from the eye.
struct Lens {
  Lens() = default;
  explicit Lens(const ebx_view& given);

  /// Whether any of a ball may be seen. It is always so if the view does not cull.
  [[nodiscard]] bool Sees(const Vec3& centre, float radius) const {
    if (!view.cull) return true;
    const float depth = Dot(centre, forward);
    bool outside = depth + radius < view.near_plane || depth - radius > view.far_plane;
    for (const Side& side : sides) {
      outside |=
          std::abs(Dot(centre, side.axis)) > side.half + side.slope * depth + side.secant * radius;
    }
    return !outside;
  }
  [[nodiscard]] bool Sees(const ebx_quad& quad, const ebx_axes& axes) const;

  /// The view reaches `half + slope * depth` either way along `axis`.
  struct Side {
    Vec3 axis{};
    float half = 0;
    float slope = 0;
    float secant = 1;
  };

  ebx_view view{};
  Vec3 forward{};
  std::array<Side, 2> sides{};
  std::array<float, 16> view_projection{};
};

}  // namespace emberbox::frame
