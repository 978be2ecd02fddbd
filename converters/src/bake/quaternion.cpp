#include "bake/quaternion.h"

#include <cmath>
#include <numbers>

#include "emberbox/internal/exact_math.h"

namespace emberbox::converters::bake {
namespace {

float Dot(const Vec4& a, const Vec4& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

Vec4 Mix(const Vec4& a, float of_a, const Vec4& b, float of_b) {
  Vec4 sum{};
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = a[i] * of_a + b[i] * of_b;
  return sum;
}

float Length(const Vec4& q) { return std::sqrt(Dot(q, q)); }

Vec4 Unit(const Vec4& q) {
  const float length = Length(q);
  return length > 0 ? Mix(q, 1 / length, q, 0) : Vec4{0, 0, 0, 1};
}

}  // namespace

Vec4 QuaternionOf(const Vec3& degrees) {
  Vec3 s{};
  Vec3 c{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    s[axis] = SinDegrees(degrees[axis] / 2);
    c[axis] = CosDegrees(degrees[axis] / 2);
  }
  return Unit({s[0] * c[1] * c[2] - c[0] * s[1] * s[2], c[0] * s[1] * c[2] + s[0] * c[1] * s[2],
               c[0] * c[1] * s[2] - s[0] * s[1] * c[2], c[0] * c[1] * c[2] + s[0] * s[1] * s[2]});
}

Vec4 Nearest(const Vec4& q, const Vec4& other) {
  return Dot(q, other) < 0 ? Vec4{-q[0], -q[1], -q[2], -q[3]} : q;
}

Vec4 Slerp(const Vec4& from, const Vec4& to, float u) {
  const Vec4 near = Nearest(to, from);
  const float angle =
      2 * Atan2Degrees(Length(Mix(from, 1, near, -1)), Length(Mix(from, 1, near, 1)));
  if (angle < 0.1F) return Unit(Mix(from, 1 - u, near, u));
  return Unit(Mix(from, SinDegrees((1 - u) * angle), near, SinDegrees(u * angle)));
}

float SmallAngleBetween(const Vec4& a, const Vec4& b) {
  return Length(Mix(a, 1, Nearest(b, a), -1)) * 360 / std::numbers::pi_v<float>;
}

}  // namespace emberbox::converters::bake
