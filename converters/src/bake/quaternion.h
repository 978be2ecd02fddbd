#pragma once

#include "emberbox/geometry.h"

/// Unit quaternions as (x, y, z, w). They use our own trigonometry, so that exports have the same
/// bytes on every system.
namespace emberbox::converters::bake {

/// Of Rz * Ry * Rx.
[[nodiscard]] Vec4 QuaternionOf(const Vec3& degrees);

/// `q` or its negative, which is the same rotation, whichever is nearer to `other`.
[[nodiscard]] Vec4 Nearest(const Vec4& q, const Vec4& other);

/// What a glTF player shows at `u`, from 0 to 1, between two keys.
[[nodiscard]] Vec4 Slerp(const Vec4& from, const Vec4& to, float u);

/// The angle between two rotations, in degrees. It is accurate only while it is small.
[[nodiscard]] float SmallAngleBetween(const Vec4& a, const Vec4& b);

}  // namespace emberbox::converters::bake
