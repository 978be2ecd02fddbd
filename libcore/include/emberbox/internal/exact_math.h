#pragma once

#include "emberbox/geometry.h"

/// Arithmetic that gives the same bits on every system. The C library's sin, cos, exp and pow do
/// not, so nothing that reaches an asset, a pose or a state hash may call them.
namespace emberbox {

[[nodiscard]] float SinDegrees(float degrees);
[[nodiscard]] float CosDegrees(float degrees);
[[nodiscard]] float Atan2Degrees(float y, float x);
[[nodiscard]] float ExactExp(float x);
/// 0 unless `x` is positive.
[[nodiscard]] float ExactLn(float x);

/// T(position) * Rz * Ry * Rx * S(scale).
[[nodiscard]] Affine MakeTransform(const Vec3& position, const Vec3& degrees,
                                   const Vec3& scale = {1, 1, 1});

/// While it lives, this thread rounds to nearest and keeps denormals, whatever the game has set.
/// Every public call that computes state makes one.
class StandardFloatMode {
 public:
  StandardFloatMode();
  ~StandardFloatMode();
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

 private:
  unsigned long long saved_ = 0;
};

}  // namespace emberbox
