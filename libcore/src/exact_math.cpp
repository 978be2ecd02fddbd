#include "emberbox/internal/exact_math.h"

// One lane needs no vector instructions, and these functions could not inline NEON's.
#define HWY_COMPILE_ONLY_SCALAR
#include "emberbox/internal/simd_math-inl.h"

namespace emberbox {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace math = HWY_NAMESPACE;
using OneLane = hn::CappedTag<float, 1>;

}  // namespace

float SinDegrees(float degrees) {
  return hn::GetLane(math::SinDegrees(OneLane(), hn::Set(OneLane(), degrees)));
}

float CosDegrees(float degrees) {
  return hn::GetLane(math::CosDegrees(OneLane(), hn::Set(OneLane(), degrees)));
}

float Atan2Degrees(float y, float x) {
  return hn::GetLane(math::Atan2Degrees(OneLane(), hn::Set(OneLane(), y), hn::Set(OneLane(), x)));
}

float ExactExp(float x) { return hn::GetLane(math::Exp(OneLane(), hn::Set(OneLane(), x))); }

float ExactLn(float x) { return hn::GetLane(math::Ln(OneLane(), hn::Set(OneLane(), x))); }

Affine MakeTransform(const Vec3& position, const Vec3& degrees, const Vec3& scale) {
  const float sx = SinDegrees(degrees[0]);
  const float cx = CosDegrees(degrees[0]);
  const float sy = SinDegrees(degrees[1]);
  const float cy = CosDegrees(degrees[1]);
  const float sz = SinDegrees(degrees[2]);
  const float cz = CosDegrees(degrees[2]);
  Affine out{{{{cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx, position[0]},
               {sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx, position[1]},
               {-sy, cy * sx, cy * cx, position[2]}}}};
  for (Vec4& row : out.rows) {
    for (std::size_t c = 0; c < 3; ++c) row[c] *= scale[c];
  }
  return out;
}

}  // namespace emberbox
